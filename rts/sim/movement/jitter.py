"""The small seeded shift of the starting units, which makes each seed another match even on a fixed map."""

import numpy as np

from rts.engine.ecs import rng
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.movement import motion


def jitter(world: World, rows: Array, tiles: float) -> None:
    """Shift those of these units that can move by up to `tiles` along each axis, stopping at walls.

    Every direction is as likely, and each unit has a draw of its own, so no seat is favoured.
    """
    units = world.units
    rows = rows[units.has_navigation[rows] & (units.navigation_speed[rows] > 0)]
    if not len(rows):
        return
    draws = rng.uniform(
        world.seed, "jitter", units.owner[rows, None], units.owner_spawn_index[rows, None], np.arange(2)
    )
    points, _ = motion.farthest_open(world, rows, units.position[rows] + (2 * draws - 1) * tiles)
    motion.displace(world, rows, points)
    units.navigation_home[rows] = points
