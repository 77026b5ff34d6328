"""Shortest ways from stop to stop, on ground that has buildings on it, or that might have.

A *stop* is some tiles, and a walker is at it when its body covers one of them. See `rts.engine.pathing.geometry` for
sizes and nodes.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement.terrain import FlowField, Terrain, footprint, size_of

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in tiles. The last two are excluded."""
Stop = tuple[Box, ...]

_MOST_TERRAINS = 4


def stop_beside(centre: Array, half: float) -> Stop:
    """The tiles along the four sides of a building."""
    rows, columns = footprint(centre, half)
    return (
        (columns.start - 1, rows.start, columns.stop + 1, rows.stop),
        (columns.start, rows.start - 1, columns.stop, rows.stop + 1),
    )


def stop_at(point: Sequence[float] | Array, centres: Array, halves: Array) -> Stop:
    """A point's tile or, if one of these buildings stands on it, the tiles beside that building."""
    x, y = math.floor(point[0]), math.floor(point[1])
    covers = (np.abs(centres[:, 0] - (x + 0.5)) < halves) & (np.abs(centres[:, 1] - (y + 0.5)) < halves)
    if covers.any():
        building = covers.argmax()
        return stop_beside(centres[building], float(halves[building]))
    return ((x, y, x + 1, y + 1),)


def terrain_of(world: World, is_open: Array) -> Terrain:
    """A terrain with these open tiles. The latest few are kept, with the paths that have been found on them."""
    return _terrain_of(world, is_open.tobytes())


@cached(keep=_MOST_TERRAINS, agrees=lambda kept, fresh: np.array_equal(kept.open, fresh.open))
def _terrain_of(world: World, tiles: bytes) -> Terrain:
    return Terrain(np.frombuffer(tiles, bool).reshape(world.terrain.static_walkable.shape))


def with_building(is_open: Array, centre: Array, half: float) -> Array:
    """A copy of the open tiles, less those under one more building."""
    built_on = is_open.copy()
    built_on[footprint(centre, half)] = False
    return built_on


class Route(NamedTuple):
    legs: list[Array]
    """For each leg, every node from its start to its end."""
    length: float

    @property
    def nodes(self) -> Array:
        return np.concatenate([self.legs[0][:1], *(leg[1:] for leg in self.legs)])


class Ways:
    """The ways of a body of one size over one terrain."""

    def __init__(self, terrain: Terrain, size: int) -> None:
        self.size = size
        self._ground = terrain.ground(size)
        self._shift = node_shift(size)

    def nodes_at(self, points: Array) -> Array:
        height, width = self._ground.fits.shape
        x = np.clip(points[:, 0] + self._shift, 0, width - 1).astype(np.int64)
        y = np.clip(points[:, 1] + self._shift, 0, height - 1).astype(np.int64)
        return y * width + x

    def points_at(self, nodes: Array) -> Array:
        y, x = np.divmod(nodes, self._ground.width)
        return np.column_stack((x, y)) + 0.5 - self._shift

    def nodes_of(self, stop: Stop) -> Array:
        """The nodes at which the body can stand, and is at the stop."""
        found = [NO_ROWS]
        for left, top, right, bottom in stop:
            first_x, first_y = max(left + 2 - self.size, 0), max(top + 2 - self.size, 0)
            y, x = self._ground.fits[first_y : max(bottom + 1, 0), first_x : max(right + 1, 0)].nonzero()
            found.append((y + first_y) * self._ground.width + x + first_x)
        return found[1] if len(stop) == 1 else np.unique(np.concatenate(found))

    def regions_at(self, nodes: Array) -> Array:
        """The number of the connected ground that each node is on, or 0 where the body cannot stand."""
        return self._ground.regions.ravel()[nodes]

    def regions_joining(self, stops: Sequence[Stop]) -> set[int]:
        """The numbers of the connected grounds on which the body can get to every one of the stops."""
        return set.intersection(*(set(self.regions_at(self.nodes_of(stop)).tolist()) for stop in stops))

    def distances(self, points: Array, stop: Stop) -> Array:
        """How far a body at each point has to walk to a stop. It is infinite for one that has no way."""
        field = self._field(stop)
        nodes = self.nodes_at(points)
        distances = field.distances(nodes)
        has_way = np.isfinite(distances)
        if has_way.any():  # counting from the next node on tells apart those who share a tile
            following = field.trails(nodes[has_way], 1)
            distances[has_way] = field.distances(following) + lengths(self.points_at(following) - points[has_way])
        return distances

    def route(self, starts: Array, stops: Sequence[Stop]) -> Route | None:
        """The way from the best of some nodes to each stop in turn, or None if there is none."""
        starts = starts[np.isin(self.regions_at(starts), list(self.regions_joining(stops)))]
        if not len(starts):
            return None
        legs = []
        length = 0.0
        for stop in stops:
            field = self._field(stop)
            distances = field.distances(starts)
            start = starts[[distances.argmin()]]
            trail = np.concatenate((start, field.trails(start, int(distances.min()) + 1)))
            legs.append(trail[: (trail == trail[-1]).argmax() + 1])
            length += float(distances.min())
            starts = trail[-1:]
        return Route(legs, length)

    def corners(self, route: Route) -> Array:
        """A route as (n, 2) points: its start, each place where it turns, and its end."""
        nodes = route.nodes
        is_corner = np.ones(len(nodes), bool)
        is_corner[1:-1] = np.diff(nodes, 2) != 0
        return self.points_at(nodes[is_corner])

    def _field(self, stop: Stop) -> FlowField:
        field = self._ground.field(*self.nodes_of(stop).tolist())
        field.reach(NO_ROWS)
        return field


def route_between(terrain: Terrain, size: int, stops: Sequence[Stop]) -> Route | None:
    ways = Ways(terrain, size)
    return ways.route(ways.nodes_of(stops[0]), stops[1:])


def lengths_with(terrain: Terrain, size: int, stops: Sequence[Stop], centres: Array, half: float) -> Array:
    """The length of the way through some stops, if a building stood at each of these centres in turn.

    A building that is clear of the present way leaves it as it is, so only the others cost a search.
    """
    route = route_between(terrain, size, stops)
    if route is None:
        return np.full(len(centres), np.inf)
    is_on_way = np.zeros(terrain.room.shape, bool)
    is_on_way.ravel()[route.nodes] = True
    sums = np.pad(is_on_way.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    # A building closes some nodes, and also the diagonal steps between their neighbours.
    corners = np.rint(centres - half).astype(np.int64)
    left, top = np.maximum(corners + 1 - size, 0).T
    right, bottom = np.minimum(corners + size_of(half) + 2, is_on_way.shape[::-1]).T
    touches = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0
    found = np.full(len(centres), route.length)
    for site in np.flatnonzero(touches).tolist():
        changed = route_between(Terrain(with_building(terrain.open, centres[site], half)), size, stops)
        found[site] = changed.length if changed else np.inf
    return found
