"""How buffs change stats: all of them add, and then all of them multiply."""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import kernels, tables
from rts.sim.abilities.effect import at_level
from rts.sim.core.stats import changes
from rts.sim.core.world import World


def apply_buffs(world: World, rows: Array, stats: Array, values: Array) -> None:
    """Each stack in force counts, oldest first."""
    if world.buffs.size and len(stacks := tables.stacks_on(world, rows)):
        places = np.empty(world.units.size, np.int64)
        held = world.buffs.view(kernels.Stacks)
        kernels.modify_stats(world.columns, rows, places, held, stacks, *_amounts(world), stats, values)


@cached()
def _amounts(world: World) -> tuple[Array, Array]:
    """What is added, and the factors: by buff, level and stat."""
    buffs = world.ability_catalog.buffs
    stats = list(world.scene.registry.stats)
    levels = np.arange(max(buff.levels for buff in buffs)) + 1
    added = np.zeros((len(buffs), len(levels), len(stats)))
    factors = np.ones_like(added)
    for number, buff in enumerate(buffs):
        for table, written in ((added, buff.add), (factors, buff.multiply)):
            for stat, amount in changes(written):
                table[number, :, stats.index(stat)] = at_level(amount, levels)
    return added, factors
