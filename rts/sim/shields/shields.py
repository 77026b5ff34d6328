"""The rules of a unit's own shield. Those that buffs give are used up first, in `rts.sim.abilities.mitigation`.

A hit that a shield takes whole is still a hit on its unit: it is a `damaged` event with an amount of 0.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.combat import health
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.optional import rows_having
from rts.sim.core.world import World
from rts.sim.shields import kernels
from rts.sim.shields.components import Shield, ShieldColumns


def bearers(world: World) -> Array:
    return rows_having(world, Shield)


def capacities(world: World, rows: Array) -> Array:
    """How much each unit's own shield holds when it is full."""
    return world.units.shield_max[rows] if len(bearers(world)) else np.zeros(len(rows))


def absorb(world: World, victims: Array, amounts: Array) -> None:
    if not len(bearers(world)):
        return
    side_table = world.units.side_tables["shield"]
    journal = world.events
    notes = journal.reserve(len(victims))
    start = journal.size
    shields = side_table.view(ShieldColumns)
    end = kernels.absorb(
        world.columns, shields, side_table.links(), world.hits.columns, amounts, world.tick, notes, start
    )
    if end > start:
        health.note_hits(world, end)


def recharge(world: World) -> Dormancy | None:
    if not len(rows := bearers(world)):
        return DORMANT
    side_table = world.units.side_tables["shield"]
    shields = side_table.view(ShieldColumns)
    kernels.recharge(world.columns, shields, side_table.links(), rows, world.tick + 1, SLOW_TICK_PERIOD)
    return None
