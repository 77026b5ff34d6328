"""How fast units are going, as anyone who sees them can tell."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.movement.modes import MOVING


def velocities(world: World, rows: Array) -> Array:
    """Tiles a second, as (n, 2). It is 0 for a unit that is not walking, and for row -1."""
    units = world.columns
    speeds = units.navigation_speed[rows] * (units.navigation_move_state[rows] == MOVING)
    return units.facing[rows] * np.minimum(speeds, units.navigation_pace[rows])[:, None]
