"""Felling trees. A felled tree leaves a stump, which is open ground that hides nothing.

Walkers use the true ground, as they do with buildings. What a team is told of the map follows the stumps that it has
seen, which `rts.sim.vision.fog` keeps up to date.
"""

import numpy as np

from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.vision import fog


class Stump(Schema):
    position: tuple[float, float] = saved((0.0, 0.0), "the centre of its tile")
    seen_by: int = saved(0, "a bit for each team that has seen that the tree is gone")


def fell(world: World, points: Array, radii: Array) -> int:
    """Fell every tree whose tile one of these circles touches. Return how many that is."""
    found = [
        _trees_touching(world, x, y, radius) for (x, y), radius in zip(points.tolist(), radii.tolist(), strict=True)
    ]
    if not any(map(len, found)):
        return 0
    centres = np.unique(np.concatenate(found), axis=0) + 0.5
    # A tree's own tile is never in line of sight, so those who see the ground beside it see it fall.
    seen_by = fog.teams_seeing(world, centres, np.full(len(centres), 1.0 if len(world.obstacles) else 0.5))
    world.stumps.add(len(centres), position=centres, seen_by=seen_by)
    world.clear_stumps(centres)
    navigation.notice_change(world, int(np.bitwise_or.reduce(seen_by)))
    return len(centres)


def _trees_touching(world: World, x: float, y: float, radius: float) -> Array:
    """The column and the row of each."""
    left, top = (max(int(np.ceil(middle - radius)) - 1, 0) for middle in (x, y))
    area = slice(top, max(int(y + radius) + 1, 0)), slice(left, max(int(x + radius) + 1, 0))
    is_standing = world.scene.layout.trees[area] & ~world.terrain.static_walkable[area]
    if not is_standing.any():
        return np.zeros((0, 2), np.int64)
    tiles = np.argwhere(is_standing)[:, ::-1] + (left, top)
    gaps = np.clip((x, y), tiles, tiles + 1) - (x, y)
    return tiles[np.square(gaps).sum(axis=1) <= radius * radius]
