"""How buffs change stats: all of them add, and then all of them multiply."""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import tables
from rts.sim.abilities.effect import at_level
from rts.sim.core.stats import changes
from rts.sim.core.world import World


class BuffModifiers:
    """The buffs on some units. Each stack in force counts, oldest first."""

    def __init__(self, world: World, rows: Array) -> None:
        stacks = tables.in_force(world, tables.stacks_on(world, rows))
        places = np.empty(len(world.units), np.int64)
        places[rows] = np.arange(len(rows))
        self._world = world
        self._whose = places[tables.holders(world, stacks)]
        self._buffs = world.buffs.buff[stacks]
        self._levels = world.buffs.level[stacks]

    def __call__(self, stat: str, values: Array) -> Array:
        for key, operation in (("add", np.add), ("multiply", np.multiply)):
            if len(self._whose) and (table := _buff_table(self._world, key, stat, operation.identity)) is not None:
                operation.at(values, self._whose, table[self._buffs, np.minimum(self._levels, table.shape[1]) - 1])
        return values


@cached()
def _buff_table(world: World, key: str, stat: str, nothing: float) -> Array | None:
    """By buff and level; or None, if no buff changes the stat in this way."""
    buffs = world.ability_catalog.buffs
    amounts = [dict(changes(getattr(buff, key))).get(stat, nothing) for buff in buffs]
    levels = np.arange(max(buff.levels for buff in buffs)) + 1
    table = np.array([at_level(amount, levels) for amount in amounts])
    return table if (table != nothing).any() else None
