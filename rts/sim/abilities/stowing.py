"""What becomes of a unit's powers while it has been taken off the map.

Its buffs wait in a table of their own, where their times count from the tick at which it left, and so stand still.
Its skills stay where they are, and their cooldowns run on.
"""

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array, Table
from rts.engine.sets import is_among
from rts.sim.abilities import buffs, tables
from rts.sim.core.world import World

TABLE = "stowed_buffs"
_TIMES = ("ends", "pulses")


def stow(world: World, rows: Array) -> None:
    """These units are leaving the map. A shove that they are in ends."""
    _move(world.buffs, tables.stacks_on(world, rows), world.tables[TABLE], -world.tick)
    world.shoves.remove(np.flatnonzero(is_among(world.shoves.unit, world.units.handle[rows])))


def unstow(world: World, rows: Array) -> None:
    """These units are back on the map."""
    stowed = world.tables[TABLE]
    is_theirs = is_among(stowed.target, world.units.handle[rows])
    if len(stacks := stowed.spawn_order[is_theirs[stowed.spawn_order]]):
        numbers = np.unique(stowed.buff[stacks]).tolist()
        _move(stowed, stacks, world.buffs, world.tick)
        buffs.recompute(world, rows, numbers)


def change_hands(world: World, handles: Array, player: int) -> None:
    """These units have changed owner while off the map, and so have the buffs that they gave themselves."""
    stowed = world.tables[TABLE]
    is_own = (stowed.source == stowed.target) | (stowed.source == NOBODY)
    stowed.owner[is_own & is_among(stowed.target, handles)] = player


def discard(world: World, handles: Array) -> None:
    """These units are off the map, and will never be back."""
    stowed = world.tables[TABLE]
    stowed.remove(np.flatnonzero(is_among(stowed.target, handles)))
    world.skills.remove(np.flatnonzero(is_among(world.skills.unit, handles)))


def _move(source: Table, stacks: Array, destination: Table, ticks: int) -> None:
    columns = {name: source[name][stacks] for name in source.defaults if name != "handle"}
    for name in _TIMES:
        columns[name] += ticks
    destination.add(len(stacks), **columns)
    source.remove(stacks)
