"""The tables of what units hold: stacks of buffs, and skills. Everything here only reads."""

from typing import Any

import numpy as np

from rts.content.effects import MOST_LEVELS
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY, SLOT_MASK
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.abilities import kernels
from rts.sim.abilities.effect import ImpactColumns
from rts.sim.core.world import World

MOST_TRIGGERS = 4


class Stack(ImpactColumns):
    """One stack of a buff. Its `target` is its holder, who is alive."""

    level: int = saved(1, least=1, most=MOST_LEVELS)
    buff: int = saved(0, indexes="buffs")
    suppressed: bool = saved(False, "stronger stacks fill the buff's limit, so this one only runs down its time")
    first_tick: float = saved(float("-inf"), "the first tick on which a brain could see it")
    ends: float = saved(float("inf"), "the tick at which it runs out")
    pulses: float = saved(float("inf"), "the tick of its next pulse")
    shield: float = saved(0.0, "how much more it absorbs")
    data: float = saved(0.0, "a number of a script's own")
    ready: Any = saved((0.0,) * MOST_TRIGGERS, "the tick from which each of its triggers can fire again")


class Skill(Schema):
    """One ability of one unit. It stays when the ability is taken away, so that its cooldown does."""

    unit: int = saved(NOBODY)
    ability: int = saved(0, indexes="abilities")
    owned: bool = saved(False, "the unit has it, or can learn it")
    learnt: int = saved(0, "its own level")
    lent: int = saved(0, "the level at which a buff grants it")
    ready: float = saved(0.0, "the tick at which its cooldown ends")
    called: bool = saved(False, "it is instant, and is to be used or switched in this tick")
    autocast_flipped: bool = saved(False, "its autocast is not as the ability's starts")


def holders(world: World, stacks: Array) -> Array:
    """The row of each stack's holder."""
    return world.units.row_of.take(world.buffs.target.take(stacks) & SLOT_MASK)


def stacks_on(world: World, rows: Array, buff: int | None = None) -> Array:
    """These units' stacks, of one buff or of all, oldest first."""
    buffs = world.buffs
    found = np.empty(buffs.size, np.int64)
    is_chosen = np.zeros(len(world.units.row_of), bool)
    number = kernels.ANY_BUFF if buff is None else buff
    stacks = buffs.view(kernels.Stacks), buffs.spawn_order
    return found[: kernels.list_stacks_on(world.columns, rows, *stacks, number, is_chosen, found)]


def own_stacks(world: World, rows: Array, buff: int) -> Array:
    """The stacks of a buff that these units have given themselves for good, as a passive or a toggle does."""
    buffs = world.buffs
    stacks = stacks_on(world, rows, buff)
    return stacks[(buffs.source[stacks] == buffs.target[stacks]) & np.isinf(buffs.ends[stacks])]


def in_force(world: World, stacks: Array) -> Array:
    """Those of some stacks that are not suppressed."""
    return stacks[~world.buffs.suppressed.take(stacks)]


def among(world: World, rows: Array, stacks: Array | None) -> Array:
    """Those of some stacks, or of all, that these units hold."""
    targets = world.buffs.target
    chosen = np.zeros(len(world.units.row_of), bool)
    chosen[world.units.handle.take(rows) & SLOT_MASK] = True
    found = chosen.take((targets if stacks is None else targets.take(stacks)) & SLOT_MASK).nonzero()[0]
    return found if stacks is None else stacks.take(found)


def total(world: World, rows: Array, stacks: Array, values: Array | None = None) -> Array:
    """For each unit, the sum of its stacks' values, or else their number."""
    return np.bincount(holders(world, stacks), values, len(world.units))[rows]


def skills_of(world: World, rows: Array, ability: int) -> Array:
    """Each unit's row in `world.skills` for an ability, or -1."""
    return _skill_rows(world, ability)[rows]


@cached("units.version", "skills.version")
def _skill_rows(world: World, ability: int) -> Array:
    units = world.units
    skills = world.skills
    alike = (skills.ability == ability).nonzero()[0]
    found = np.full(len(units) + 1, -1)
    found[units.rows_of(skills.unit[alike])] = alike  # a fallen hero's go to the spare place at the end
    found[-1] = -1
    return found


def skill_column(world: World, skills: Array, name: str) -> Array:
    """A column's values for what `skills_of` gave, with 0 for -1."""
    return world.skills.buffers[name][skills]


def levels_of(world: World, skills: Array) -> Array:
    return np.maximum(skill_column(world, skills, "learnt"), skill_column(world, skills, "lent"))
