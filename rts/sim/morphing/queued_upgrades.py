"""Upgrades that wait in a unit's queue of orders. One is judged and paid for only when its turn comes."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import states
from rts.sim.abilities.effect import groups
from rts.sim.core import events
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.morphing import lineage, upgrades
from rts.sim.orders import orders
from rts.sim.orders.kernels import casts
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER, UPGRADE
from rts.sim.orders.orders import Order


def can_enqueue(world: World, rows: Array, kind: int) -> CommandResult:
    return YES if len(_with_later_turn(world, rows, kind)) else upgrades.can_upgrade(world, rows, kind, only_free=False)


def enqueue(world: World, rows: Array, kind: int) -> CommandResult:
    """Units with nothing to wait for start at once."""
    waiting = _with_later_turn(world, rows, kind)
    answer = upgrades.upgrade(world, rows[~is_among(rows, waiting)], kind, only_free=False)
    if not len(waiting):
        return answer
    world.bring_in_abilities()  # which has orders keep their `ability`, and here that holds the prefab's number
    orders.give(world, waiting, Order(UPGRADE, ability=kind), queue=True)
    return YES


def update(world: World) -> Dormancy | None:
    """Complete the upgrades that are due, and start those whose turn has come."""
    if not world.uses_abilities:
        return DORMANT
    upgrades.update(world)
    units = world.units
    found = world.row_scratch.rows
    if not (count := casts.list_given(world.columns, units.spawn_order, UPGRADE, found)):
        return None
    rows = found[:count]
    rows = states.lacking(world, rows[~units.unfinished[rows]], upgrades.UNABLE)
    for kind, places in groups(units.order_ability[rows, PLAYER_LAYER]):
        if not (answer := upgrades.upgrade(world, rows[places], kind, only_free=False)):
            events.emit(world, "refused", rows[places], reason=answer.reason)
    orders.finish(world, rows)
    return None


def _with_later_turn(world: World, rows: Array, kind: int) -> Array:
    """Those that are busy, and that can become a kind through any number of upgrades."""
    units = world.units
    is_busy = (units.order_kind[rows, PLAYER_LAYER] != NO_ORDER) | units.unfinished[rows]
    is_busy |= units.states[rows] & upgrades.UNABLE != 0
    ancestors = [old for old in np.unique(units.kind[rows]).tolist() if kind in lineage.descendants(world, old)]
    return rows[is_busy & np.isin(units.kind[rows], ancestors)]
