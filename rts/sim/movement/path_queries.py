"""Questions about walks that nobody has set out on: whether there is a way, and how long it is."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.movement.terrain import NavGrid


def can_reach(world: World, rows: Array, points: Array) -> Array:
    """Whether each unit could get to its point and stand there."""
    reachable: Any = ((points >= 0) & (points < (world.terrain.width, world.terrain.height))).all(axis=1)
    for ground, alike, starts, ends in _by_size(world, rows, points, reachable):
        regions = ground.regions.ravel()
        reachable[alike] = (regions[starts] == regions[ends]) & (regions[ends] > 0)
    return reachable


def regions(world: World, rows: Array) -> Array:
    """The number of the connected ground that each walker is on, for its size; 0 for those that fly."""
    found = np.zeros(len(rows), np.int64)
    for ground, alike, starts, _ in _by_size(world, rows, world.units.position[rows], np.ones(len(rows), bool)):
        found[alike] = ground.regions.ravel()[starts]
    return found


def distances(world: World, rows: Array, others: Array, gaps: Array) -> Array:
    """How far each unit has to walk to touch another, which is `gaps` away in a straight line."""
    units, lengths = world.units, gaps.copy()
    here, there = units.position[rows], units.position[others]
    half = (units.half_extent[others] + units.radius[rows] * (units.half_extent[others] > 0))[:, None]
    ends = there + np.clip(here - there, -half, half)  # a building is met at its side
    reachable = can_reach(world, rows, ends) & (units.navigation_speed[rows] > 0)
    winding = reachable.copy()
    winding[winding] = ~navigation.clear_ways(world, units.radius[rows[winding]], here[winding], ends[winding])
    touching = np.where(half[:, 0] > 0, 0.0, units.radius[rows] + units.radius[others])
    for ground, alike, starts, goals in _by_size(world, rows, ends, winding):
        lengths[alike] = np.maximum(ground.paths(starts, goals, 1)[1] - touching[alike], gaps[alike])
    return np.where(reachable | (gaps == 0), lengths, np.inf)


def _by_size(world: World, rows: Array, points: Array, asked: Array) -> Iterator[tuple[NavGrid, Array, Array, Array]]:
    """For the walkers of each size among those asked about: their ground, their places, and their two nodes."""
    units = world.units
    sizes = np.ceil(2 * units.radius[rows]) * (asked & ~units.flying[rows])
    for size in np.unique(sizes[sizes > 0]).tolist():
        ground = world.terrain.ground(int(size))
        alike = (sizes == size).nonzero()[0]
        shift = node_shift(size)
        starts, ends = (
            np.maximum(at + shift, 0).astype(np.int64) @ (1, ground.width)
            for at in (units.position[rows[alike]], points[alike])
        )
        yield ground, alike, starts, ends
