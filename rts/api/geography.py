"""What a player can work out from the map as its team knows it: expansions, chokes, ramps and routes."""

import math
from typing import TYPE_CHECKING

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.influence import influence
from rts.api.paths import Paths
from rts.api.places import Choke, Expansion, Ramp
from rts.content.validation import Point
from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.intel import geography, routes
from rts.sim.movement.terrain import Terrain
from rts.sim.vision import fog_memory

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CLAIM = 10.0  # a drop-off that is this near a site has taken it
_USUAL_BASE = 2.0  # the half-side of a drop-off, for a player who has none
_DETOUR = 0.5  # the tiles that are worth walking to miss one tile under 1 damage a second
_DEAREST_TILE = 10_000


class Geography(Paths):
    _player: int
    _team: int

    @property
    def expansions(self) -> list[Expansion]:
        """A site for a base at each group of fields that has anything left, the nearest by the walk first.

        Those at the starts are among them. The next to take is the first that has no `owner`.
        """
        world = self._world
        known = fog_memory.known_structures(world, self._team)
        fields = known[known["resource_left"] > 0]
        if not len(fields):
            return []
        shapes = np.column_stack((fields["position"], fields["radius"])).tobytes()
        sites = _sites(world, self._tiles(), shapes, self._player)
        bases, owners = self._bases(known)
        names = [*(seat.name for seat in world.scene.players), ""]
        yields = world.catalog.yields[fields["kind"]].tolist()
        amounts = fields["resource_left"]
        apart = np.square(np.array([site for site, _, _ in sites]).reshape(-1, 1, 2) - bases).sum(axis=2).tolist()
        found = []
        for (site, distance, members), squares in zip(sites, apart, strict=True):
            least = min(squares, default=math.inf)
            owner = names[owners[squares.index(least)]] if least <= _CLAIM**2 else ""
            resources = tuple(world.catalog.resources[kind] for kind in sorted({yields[field] for field in members}))
            amount = float(amounts.take(members).sum())
            found.append(
                Expansion(site, distance=distance, owner=owner, fields=len(members), amount=amount, resources=resources)
            )
        return found

    @property
    def chokes(self) -> list[Choke]:
        """The narrow places between wider areas, the nearest to the player's start by the walk first."""
        return list(_chokes(self._world, self._tiles(), self._player))

    @property
    def ramps(self) -> list[Ramp]:
        """The places where walkers can change height, the nearest to the player's start by the walk first."""
        return list(_ramps(self._world, self._tiles(), self._player))

    def route(self, start: Where, goal: Where, *, avoid_threat: bool = False, flying: bool = False) -> Array:
        """Waypoints from one place to another, as (n, 2), with a clear straight line from each to the next.

        It is the shortest way over the map, and is empty if there is none. With `avoid_threat`, it goes round what
        `me.influence("threat")` shows, where a detour costs less than the fire would.
        """
        world = self._world
        is_open = np.ones_like(self._map().static_walkable) if flying else self._map().static_walkable
        ends = [arguments.destination(world, place) for place in (start, goal)]
        first, last = (_open_tile(is_open, end) for end in ends)
        way = _line(first, last) if flying else self.path(first + 0.5, last + 0.5)
        if avoid_threat and len(way) and (threat := influence(world, self._team, "threat")).at(np.array(way)).any():
            height, width = is_open.shape
            danger = threat.grid.repeat(threat.cell, axis=0).repeat(threat.cell, axis=1)[:height, :width]
            costs = np.minimum(1 + np.ceil(_DETOUR * danger), _DEAREST_TILE).ravel()
            tiles = routes.cheapest(_graph(world, is_open.tobytes()), costs, *(y * width + x for x, y in (first, last)))
            way = np.column_stack(np.divmod(tiles, width)[::-1]) + 0.5
        elif flying:
            return read_only(np.array(ends))
        return read_only(routes.corners(way))

    def _tiles(self) -> bytes:
        return self._map().static_walkable.tobytes()

    def _bases(self, known: Array) -> tuple[Array, Array]:
        """The positions and owners of the drop-offs that the team knows of, or has ordered."""
        world = self._world
        sites = world.sites
        is_base = np.asarray(world.catalog.takes.any(axis=1))
        standing = known[is_base[known["kind"]]]
        ordered = is_base[sites.kind] & (world.team_of[sites.owner] == self._team)
        return (
            np.concatenate((standing["position"], sites.position[ordered])),
            np.concatenate((standing["owner"], sites.owner[ordered])),
        )


def _line(first: Array, last: Array) -> Array:
    return np.linspace(first + 0.5, last + 0.5, np.abs(last - first).max() + 1)


def _open_tile(is_open: Array, point: Array) -> Array:
    """The (x, y) of the tile under a point or, if that is blocked, of the nearest open one."""
    tile = np.minimum(point.astype(np.int64), np.array(is_open.shape[::-1]) - 1)
    if is_open[tile[1], tile[0]] or not is_open.any():
        return tile
    tiles = np.argwhere(is_open)[:, ::-1]
    return tiles[np.square(tiles + 0.5 - point).sum(axis=1).argmin()]


def _is_open(world: World, tiles: bytes) -> Array:
    return np.frombuffer(tiles, bool).reshape(world.terrain.height, world.terrain.width)


@cached(keep=2, agrees=interchangeable)
def _graph(world: World, tiles: bytes) -> "csr_array":
    return routes.step_graph(_is_open(world, tiles))


def _walks(world: World, tiles: bytes, player: int, points: list[Point]) -> list[float]:
    """From the player's start to each point."""
    is_open = _is_open(world, tiles)
    ground = Terrain(is_open).static_grid
    places = [world.scene.players[player].start, *points]
    nodes = np.array([(_open_tile(is_open, np.array(place)) + 1) @ (1, ground.width) for place in places])
    field = ground.field(int(nodes[0]))
    field.reach(nodes[:0])
    return field.distances(nodes[1:]).tolist()


@cached(keep=16)
def _chokes(world: World, tiles: bytes, player: int) -> list[Choke]:
    found = [Choke(middle, width=width) for middle, width in geography.chokes(_is_open(world, tiles))]
    return [found[index] for index in np.argsort(_walks(world, tiles, player, list(found)), kind="stable")]


@cached(keep=16)
def _ramps(world: World, tiles: bytes, player: int) -> list[Ramp]:
    slopes = geography.ramps(_is_open(world, tiles), world.scene.layout.heights)
    found = [Ramp(middle, top=top, bottom=bottom) for middle, top, bottom in slopes]
    return [found[index] for index in np.argsort(_walks(world, tiles, player, list(found)), kind="stable")]


@cached(keep=16)
def _sites(world: World, tiles: bytes, shapes: bytes, player: int) -> list[tuple[Point, float, list[int]]]:
    """Each site, the walk to it, and the positions of its fields in `shapes`, which has their x, y and radius."""
    is_open = _is_open(world, tiles)
    table = np.frombuffer(shapes).reshape(-1, 3)
    regions = Terrain(is_open).static_grid.regions[1:-1, 1:-1]
    groups = geography.field_groups(table[:, :2])
    half = _base_size(world, player)
    found = {}
    for group in range(groups.max() + 1):
        if site := geography.base_site(is_open, regions, table[:, :2], table[:, 2], groups == group, half):
            found[site] = np.flatnonzero(groups == group).tolist()
    walks = _walks(world, tiles, player, list(found))
    return sorted(zip(found, walks, found.values(), strict=True), key=lambda site: site[1])


def _base_size(world: World, player: int) -> float:
    """The half-side of the largest drop-off that the player starts with."""
    name = world.scene.players[player].name
    prefabs = (world.scene.prefabs[placed.prefab] for placed in world.scene.placements if placed.player == name)
    return max((prefab.body.radius for prefab in prefabs if prefab.dropoff and prefab.building), default=_USUAL_BASE)
