"""Questions about ways over the map and round buildings, for scenarios and for players' views."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.engine.ecs.table import Array
from rts.engine.pathing.flow_field import LARGEST_ROOM
from rts.sim.core import spawning
from rts.sim.core.world import World
from rts.sim.economy import building_placement
from rts.sim.movement import ways
from rts.sim.movement.terrain import Terrain
from rts.sim.vision.known_terrain import known_map


class Paths:
    """Ways go from tile to tile, in 8 directions and with no cut corners, for a walker that is `width` tiles wide.

    With `buildings`, they go round buildings, and a place that a building stands on is reached at that building's side.
    A player's buildings are those that its team sees or remembers, and those that the team has ordered.
    """

    _world: World
    _player: int | None = None

    def path_length(
        self, start: Where, goal: Where, *, buildings: bool = False, via: Iterable[Where] = (), width: int = 1
    ) -> float:
        """The length of the shortest way, over the map alone or round `buildings` too. Infinite if there is none."""
        points = self._points(start, via, goal)
        size = _size(width)
        if not buildings and size == 1 and len(points) == 2:
            return self._map().path_length(*points)
        terrain, stops = self._ground(points, buildings)
        route = ways.route_between(terrain, size, stops)
        return route.length if route else math.inf

    def path(
        self, start: Where, goal: Where, *, buildings: bool = False, via: Iterable[Where] = (), width: int = 1
    ) -> Array:
        """The shortest way as (n, 2) points, one for each step. It is empty if there is no way."""
        size = _size(width)
        terrain, stops = self._ground(self._points(start, via, goal), buildings)
        route = ways.route_between(terrain, size, stops)
        if route is None:
            return read_only(np.zeros((0, 2)))
        return read_only(ways.Ways(terrain, size).points_at(route.nodes))

    def path_lengths_with(
        self, building: str, sites: ArrayLike, start: Where, goal: Where, *, via: Iterable[Where] = (), width: int = 1
    ) -> Array:
        """For each of (n, 2) sites, how long the way round buildings would be if this building stood there too.

        It is infinite where the building would close the way. Sites that are clear of the present way cost no search.
        """
        world = self._world
        size = _size(width)
        prefab = world.catalog.prefabs[world.catalog.kind(building)]
        if not prefab.building:
            raise ValueError(f"{building!r} is not a building")
        terrain, stops = self._ground(self._points(start, via, goal), True)
        if not np.size(sites):
            return read_only(np.zeros(0))
        points = arguments.destination(world, sites, len(np.atleast_2d(sites))).reshape(-1, 2)
        centres = spawning.aligned(world, points, prefab.body.radius)
        return read_only(ways.lengths_with(terrain, size, stops, centres, prefab.body.radius))

    def _points(self, start: Where, via: Iterable[Where], goal: Where) -> list[Array]:
        if isinstance(via, str):
            raise TypeError(f"`via` should be a list of places, such as [{via!r}]")
        return [arguments.points(self._world, place) for place in (start, *via, goal)]

    def _map(self) -> Terrain:
        return known_map(self._world, None if self._player is None else self._world.team_of.item(self._player))

    def _ground(self, points: list[Array], buildings: bool) -> tuple[Terrain, list[ways.Stop]]:
        world = self._world
        if not buildings:
            is_open = self._map().static_walkable
            centres = np.zeros((0, 2))
            halves = np.zeros(0)
        elif self._player is None:
            rows = world.units.having("half_extent")
            is_open = world.terrain.open
            centres = world.units.position[rows]
            halves = world.units.half_extent[rows]
        else:
            known = building_placement.known_grid(world, self._player)
            is_open = known.is_open
            centres = known.centres
            halves = known.halves
        return ways.terrain_of(world, is_open), [ways.stop_at(point, centres, halves) for point in points]


def _size(width: int) -> int:
    if not 1 <= arguments.whole(width, "the width") <= LARGEST_ROOM:
        raise ValueError(f"the width should be from 1 to {LARGEST_ROOM} tiles, not {width}")
    return int(width)
