"""Questions about walks that nobody has set out on: whether there is a way, and how long it is.

With `as_known`, the answer for each unit is on the terrain that its team knows, and otherwise on the true one.
"""

from collections.abc import Iterator

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.movement.terrain import NavGrid
from rts.sim.vision import known_terrain


def can_reach(world: World, rows: Array, points: Array, *, as_known: bool = False) -> Array:
    """Whether each unit could get to its point and stand there."""
    is_inside = (points >= 0) & (points < (world.terrain.width, world.terrain.height))
    reachable: Array = is_inside[:, 0] & is_inside[:, 1]
    for ground, alike, starts, ends in _by_ground(world, rows, points, reachable, as_known):
        regions = ground.regions.ravel()
        reachable[alike] = (regions[starts] == regions[ends]) & (regions[ends] > 0)
    return reachable


def regions(world: World, rows: Array, *, as_known: bool = False) -> Array:
    """The number of the connected ground that each walker is on, for its size; 0 for those that fly."""
    found = np.zeros(len(rows), np.int64)
    everyone = np.ones(len(rows), bool)
    for ground, alike, starts, _ in _by_ground(world, rows, world.units.position[rows], everyone, as_known):
        found[alike] = ground.regions.ravel()[starts]
    return found


def distances(world: World, rows: Array, others: Array, gaps: Array) -> Array:
    """How far each unit has to walk to touch another, which is `gaps` away in a straight line, as its team knows."""
    units = world.units
    lengths = gaps.copy()
    here = units.position[rows]
    there = units.position[others]
    half = (units.half_extent[others] + units.radius[rows] * (units.half_extent[others] > 0))[:, None]
    ends = there + np.clip(here - there, -half, half)  # a building is met at its side
    reachable = can_reach(world, rows, ends, as_known=True) & (units.navigation_speed[rows] > 0)
    winding = reachable.copy()
    for terrain, is_theirs in known_terrain.by_team(world, rows):
        asked = reachable & is_theirs
        winding[asked] = ~navigation.clear_ways(world, units.radius[rows[asked]], here[asked], ends[asked], terrain)
    touching = np.where(half[:, 0] > 0, 0.0, units.radius[rows] + units.radius[others])
    for ground, alike, starts, goals in _by_ground(world, rows, ends, winding, as_known=True):
        lengths[alike] = np.maximum(ground.paths(starts, goals, 1)[1] - touching[alike], gaps[alike])
    return np.where(reachable | (gaps == 0), lengths, np.inf)


def _by_ground(
    world: World, rows: Array, points: Array, asked: Array, as_known: bool
) -> Iterator[tuple[NavGrid, Array, Array, Array]]:
    """Group the walkers among those asked about by their ground. Yield it, their places, and their two nodes."""
    units = world.units
    sizes = np.ceil(2 * units.radius[rows]) * (asked & ~units.flying[rows])
    terrains = known_terrain.by_team(world, rows) if as_known else [(world.terrain, np.ones(len(rows), bool))]
    for terrain, is_theirs in terrains:
        for size in sorted(set(sizes[is_theirs].tolist()) - {0}):
            ground = terrain.ground(int(size))
            alike = (is_theirs & (sizes == size)).nonzero()[0]
            shift = node_shift(size)
            starts, ends = (
                np.maximum(at + shift, 0).astype(np.int64) @ (1, ground.width)
                for at in (units.position[rows[alike]], points[alike])
            )
            yield ground, alike, starts, ends
