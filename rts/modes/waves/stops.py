"""The stops on a wave's way, which are its `via` and its `to`, and how far its units still have to go."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.table import Array
from rts.modes.waves import routes
from rts.modes.waves.config import Wave
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import ways
from rts.sim.movement.terrain import Terrain
from rts.sim.movement.ways import Stop, Ways

_ROUND_A_BODY = 0.5  # tiles beyond a unit's radius at which a walker has reached it
_MOST_POINTS = 1024


class Buildings(NamedTuple):
    centres: Array
    halves: Array


def standing_buildings(world: World) -> Buildings:
    rows = world.units.having("half_extent")
    return Buildings(world.units.position[rows], world.units.half_extent[rows])


def goal_units(world: World, wave: Wave) -> Array:
    """The rows of the units that a wave's `to` names, if it is a tag."""
    return routes.tagged(world, wave.to["tag"]) if isinstance(wave.to, dict) else NO_ROWS


def has_goal(world: World, wave: Wave) -> bool:
    """Whether a wave is going to a place or to tagged units, and not just after the nearest enemy."""
    return isinstance(wave.to, tuple) or len(goal_units(world, wave)) > 0


def stop_at(world: World, point: Array | tuple[float, float], size: int, buildings: Buildings) -> Stop:
    x, y = spawn_placement.on_map(world, point)
    return _clear_of_rock(world, ways.stop_at((x, y), *buildings), size)


def stops_of(world: World, wave: Wave, size: int, buildings: Buildings) -> list[Stop]:
    """For a wave that has a goal, each waypoint and then that goal."""
    stops = [stop_at(world, point, size, buildings) for point in wave.via]
    if isinstance(wave.to, tuple):
        return [*stops, stop_at(world, wave.to, size, buildings)]
    return [*stops, tuple(box for row in goal_units(world, wave).tolist() for box in _stop_at_unit(world, row))]


def stop_at_source(world: World, source: Array, size: int, buildings: Buildings) -> Stop:
    """Where units can come out of one of `routes.sources`."""
    if source[2]:
        return ways.stop_beside(source[:2], source[2])
    return stop_at(world, source[:2], size, buildings)


def _stop_at_unit(world: World, row: int) -> Stop:
    units = world.units
    if units.half_extent[row]:
        return ways.stop_beside(units.position[row], units.half_extent[row])
    left, top = np.floor(units.position[row] - units.radius[row] - _ROUND_A_BODY).astype(int).tolist()
    right, bottom = np.ceil(units.position[row] + units.radius[row] + _ROUND_A_BODY).astype(int).tolist()
    return ((left, top, right, bottom),)


@cached(keep=_MOST_POINTS)
def _clear_of_rock(world: World, stop: Stop, size: int) -> Stop:
    """A place that the map leaves no room to stand on is reached from as near as a body can get."""
    bare = Ways(_bare_terrain(world), size)
    for margin in range(size + 3):
        wider = tuple(
            (left - margin, top - margin, right + margin, bottom + margin) for left, top, right, bottom in stop
        )
        if len(bare.nodes_of(wider)):
            return wider
    return stop


@cached("stumps.version", agrees=interchangeable)
def _bare_terrain(world: World) -> Terrain:
    return Terrain(world.terrain.static_walkable)


def next_stops(world: World, wave: Wave, rows: Array) -> Array:
    """For each of a wave's units, the index of the stop that it is making for. Each later one is a queued order."""
    return np.maximum(len(wave.via) - world.units.order_queued[rows].astype(np.int64), 0)


def by_size(world: World, rows: Array) -> Iterator[tuple[int, Array]]:
    """Each size of walker among some units, with a mask of those that have it."""
    sizes = np.ceil(2 * world.units.radius[rows]).astype(np.int64) * ~world.units.flying[rows]
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        if size:
            yield size, sizes == size


def way_left(world: World, wave: Wave, rows: Array) -> Array:
    """How far each unit of a wave that has a goal still has to walk or fly. It is infinite for one with no way."""
    units = world.units
    points = units.position[rows]
    heading_for = next_stops(world, wave, rows)
    left = np.zeros(len(rows))
    if (flies := units.flying[rows]).any():
        left[flies] = _flight_left(world, wave, rows[flies], heading_for[flies])
    buildings = standing_buildings(world)
    for size, is_alike in by_size(world, rows):
        walker = Ways(world.terrain, size)
        stops = stops_of(world, wave, size, buildings)
        beyond = 0.0
        for index in range(len(stops) - 1, heading_for[is_alike].min() - 1, -1):
            is_on_leg = is_alike & (heading_for == index)
            left[is_on_leg] = walker.distances(points[is_on_leg], stops[index]) + beyond
            if index:
                starts = walker.points_at(walker.nodes_of(stops[index - 1]))
                beyond += walker.distances(starts, stops[index]).min(initial=math.inf)
    return left


def flight_goals(world: World, wave: Wave, points: Array) -> Array:
    """Where a flyer's last leg ends, from each of some points."""
    if isinstance(wave.to, tuple):
        return np.tile(spawn_placement.on_map(world, wave.to), (len(points), 1))
    return world.units.position[nearby.Nearby(world, goal_units(world, wave)).nearest(points)[0]]


def _flight_left(world: World, wave: Wave, rows: Array, heading_for: Array) -> Array:
    points = world.units.position[rows]
    left = lengths(flight_goals(world, wave, points) - points)
    if wave.via:
        waypoints = np.array(wave.via, float)
        course = [*waypoints, flight_goals(world, wave, waypoints[-1:])[0]]
        legs = [float(lengths((end - start)[None])[0]) for start, end in pairwise(course)]
        for index, waypoint in enumerate(waypoints):
            is_on_leg = heading_for == index
            left[is_on_leg] = lengths(waypoint - points[is_on_leg]) + sum(legs[index:])
    return left
