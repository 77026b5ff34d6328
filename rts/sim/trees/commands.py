"""A scenario's power over trees. See `rts.sim.core.commands`."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.commands import scenario_power
from rts.sim.core.world import World
from rts.sim.trees import trees
from rts.sim.vision import fog


@scenario_power()
def fell_trees(world: World, at: Array, radius: float) -> int:
    count = trees.fell(world, at[None], np.array([radius]))
    if count and not world.in_tick:
        fog.update_fog(world)
    return count
