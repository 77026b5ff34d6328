"""Shields, which take what is left of a hit after `rts.sim.combat.kernels.damage`; and predictions that count both."""

from collections.abc import Mapping

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.table import Array
from rts.sim.abilities import kernels, tables
from rts.sim.abilities.effect import groups
from rts.sim.combat.damage_kinds import MAGICAL
from rts.sim.combat.kernels import damage
from rts.sim.core import nearby
from rts.sim.core.optional import rows_having
from rts.sim.core.world import World
from rts.sim.shields import kernels as shield_kernels
from rts.sim.shields.components import Shield, ShieldColumns


def codes_of(count: int, code: int, pierces: bool | Array) -> Array:
    """Each hit's damage code. Magical hits that pierce immunity have a code of their own."""
    return np.full(count, np.where(pierces, damage.PIERCING, MAGICAL) if code == MAGICAL else code, np.int64)


def before_shields(world: World, rows: Array, blows: Mapping[int, Array], pierces: bool | Array) -> Array:
    """The total of several kinds of damage after each unit's armour, resistance and immunity, but before shields."""
    lost = np.zeros(len(rows))
    for code, amounts in blows.items():
        if np.count_nonzero(amounts):
            amounts = amounts.astype(float)
            damage.mitigate(world.columns, rows, amounts, codes_of(len(rows), code, pierces))
            lost += amounts
    return lost * world.units.has_health.take(rows)


def past_shields(world: World, rows: Array, amounts: Array) -> Array:
    """What each unit's shields would leave of an amount."""
    return np.maximum(amounts - shields(world)[rows], 0.0) if has_shields(world) else amounts


def landing(world: World, rows: Array, blows: Mapping[int, Array], pierces: bool | Array) -> Array:
    """The health that each unit would lose to amounts of several kinds of damage at once."""
    return past_shields(world, rows, before_shields(world, rows, blows, pierces))


def has_shields(world: World) -> bool:
    """Whether any unit may have one."""
    return bool(world.buffs.size or len(rows_having(world, Shield)))


def shields(world: World) -> Array:
    """For every unit, how much its own shield and those of its buffs will still absorb."""
    units = world.units
    totals = np.zeros(units.size)
    if world.buffs.size:
        kernels.total_shields(world.columns, world.buffs.view(kernels.Stacks), world.buffs.size, totals)
    if len(rows := rows_having(world, Shield)):
        side_table = units.side_tables["shield"]
        shield_kernels.add_own(world.columns, side_table.view(ShieldColumns), side_table.links(), rows, totals)
    return totals


def _shielding(world: World) -> Array:
    stacks = world.buffs.shield.nonzero()[0]
    return tables.in_force(world, stacks[world.buffs.shield[stacks] > 0]) if len(stacks) else stacks


def absorb(world: World, victims: Array, amounts: Array) -> None:
    """Lessen these hits, in place. Shields are used up oldest first, and all of a unit's hits share in them."""
    buffs = world.buffs
    if not len(shields := _shielding(world)):
        return
    if not len(shields := tables.among(world, victims[amounts > 0], shields)):
        return
    harm = np.bincount(victims, np.maximum(amounts, 0.0), len(world.units))
    left = harm.copy()
    rows = tables.holders(world, shields)
    if np.bincount(rows).max() == 1:
        turns = np.zeros(len(rows), np.int64)
    else:
        order = np.lexsort((buffs.handle[shields], rows))
        shields, rows, turns = shields[order], rows[order], nearby.rank_in_group(rows[order])
    for _, places in groups(turns):
        stacks = shields[places]
        theirs = rows[places]
        absorbed = np.minimum(buffs.shield[stacks], left[theirs])
        buffs.shield[stacks] -= absorbed
        left[theirs] -= absorbed
    softened = ((amounts > 0) & (left[victims] < harm[victims])).nonzero()[0]
    amounts[softened] = amounts[softened] / harm[victims[softened]] * left[victims[softened]]
    if len(broken := shields[buffs.shield[shields] <= EPSILON]):
        buffs.ends[broken] = world.tick
        world.buff_timer_version += 1
