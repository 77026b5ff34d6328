"""The one rule for "nearest by the walk", for every choice of a place that a unit has to walk to.

A place is a square, given by its centre and half its side. A walk ends as soon as the body touches that square, on
any side. Its length is the straight gap where the way is clear, and otherwise that of a shortest path over the
tiles that the body fits on. Flyers go straight.

A choice that a player asks for goes by the terrain that its team knows. Every answer follows from saved state, so it
is the same after a save or a fork. The searches are flow fields, which are kept until a building comes or goes.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.movement.kernels import nodes as kernels
from rts.sim.movement.kernels import straight_walks
from rts.sim.movement.terrain import NavGrid, Terrain, size_of
from rts.sim.vision.known_terrain import known_terrain

_SHORTLIST = 8  # the places with the nearest centres, among which the nearest side is sought
_NODES_A_PLACE = 32  # a first guess at how many nodes touch one
_ROUND_AN_OBSTACLE = 1.5  # tiles past the nearest open ground that still count as at a blocked rally point


def for_units(
    world: World, rows: Array, centres: Array, halves: Array, *, as_known: bool = True
) -> tuple[Array, Array]:
    """For each unit, the index of the nearest place and the walk's length; -1 and infinity if it can reach none."""
    units = world.units
    chosen = np.empty(len(rows), np.int64)
    walks = np.empty(len(rows))
    radii = units.radius[rows]
    flies = units.flying[rows]
    teams = units.team[rows]
    sorts = sorted(set(zip(radii.tolist(), flies.tolist(), teams.tolist(), strict=True)))
    for radius, flying, team in sorts:
        alike = (radii == radius) & (flies == flying) & (teams == team) if len(sorts) > 1 else slice(None)
        terrain = known_terrain(world, team) if as_known else world.terrain
        points = units.position.take(rows[alike], axis=0)
        chosen[alike], walks[alike] = for_points(world, points, radius, flying, centres, halves, terrain)
    return chosen, walks


def for_points(
    world: World,
    points: Array,
    radius: float,
    flying: bool,
    centres: Array,
    halves: Array,
    terrain: Terrain | None = None,
) -> tuple[Array, Array]:
    """`for_units`, for bodies of one kind at these points, on the true terrain or on another."""
    terrain = terrain or world.terrain
    if not len(centres) or not len(points):
        return np.full(len(points), -1), np.full(len(points), np.inf)
    points = np.ascontiguousarray(points, float)
    chosen, walks, ends = _straight(world, points, radius, centres, halves)
    if flying:
        return chosen, walks
    # No walk is shorter than the straight way to the nearest place, so only those who lack that need a search.
    winding = ~navigation.clear_ways(world, np.full(len(points), radius), points, ends, terrain)
    if np.count_nonzero(winding):
        chosen[winding], found = _search(world, terrain, points[winding], size_of(radius), centres, halves)
        walks[winding] = np.maximum(found, walks[winding])
    return chosen, walks


def can_reach(world: World, row: int, centres: Array, halves: Array) -> Array:
    """Whether a unit can get to each of the places."""
    if world.units.flying[row]:
        return np.ones(len(centres), bool)
    ground, size, region = _footing(world, row)
    nodes, places = _touching(ground, size, centres, halves)
    return np.bincount(places[ground.regions.take(nodes) == region], minlength=len(centres)) > 0


def between(world: World, row: int, centre: Array, half: float, centres: Array, halves: Array) -> Array:
    """How far a unit would walk from one place to each of some others; infinite where it cannot get to both."""
    if world.units.flying[row]:
        return lengths(np.maximum(np.abs(centre - centres) - (halves + half)[:, None], 0.0))
    ground, size, region = _footing(world, row)
    starts, _ = _touching(ground, size, centre[None], np.array([half]))
    starts = starts[ground.regions.take(starts) == region]
    nodes, places = _touching(ground, size, centres, halves)
    is_joined = ground.regions.take(nodes) == region
    walks = np.full(len(centres), np.inf)
    if len(starts) and np.count_nonzero(is_joined):
        field = ground.field(*starts.tolist())
        field.reach(nodes[is_joined])
        np.minimum.at(walks, places[is_joined], field.distances(nodes[is_joined]))
    return walks


def exit_toward(world: World, centre: Array, half: float, radius: float, goal: Array) -> Array:
    """The point against a building from which the walk to a goal is shortest.

    If no side leads there, it is the point that `spawn_placement.beside` gives.
    """
    size = size_of(radius)
    ground = world.terrain.ground(size)
    doors, _ = _touching(ground, size, centre[None], np.array([half]))
    ends = _ends_at(world, ground, radius, goal)
    regions = sorted(set(ground.regions.take(doors).tolist()) & set(ground.regions.take(ends).tolist()))
    if not regions:
        return spawn_placement.beside(world, centre, half, radius, goal)
    region = regions[0] if len(regions) == 1 else regions[np.bincount(ground.regions.ravel())[regions].argmax()]
    doors = doors[ground.regions.take(doors) == region]
    ends = ends[ground.regions.take(ends) == region]
    points = _points_of(ground, size, doors)
    order = spawn_placement.by_nearness(world, points, goal)
    if navigation.clear_ways(world, np.array([radius], float), points[order[:1]], np.array([goal], float))[0]:
        return points[order[0]]
    field = ground.field(*ends.tolist())
    field.reach(doors)
    return points[order[field.distances(doors[order]).argmin()]]


def _ends_at(world: World, ground: NavGrid, radius: float, goal: Array) -> Array:
    """The nodes at which a walk to a point ends: its own, or those round whatever stands on it."""
    size = size_of(radius)
    goal = spawn_placement.on_map(world, goal)
    node = _nodes_of(ground, size, goal[None])
    if ground.passable[node[0]]:
        return node
    half = np.abs(spawn_placement.nearest_open(world, goal, radius) - goal).max() - size / 2 + _ROUND_AN_OBSTACLE
    return _touching(ground, size, goal[None], np.array([half]))[0]


def _straight(world: World, points: Array, radius: float, centres: Array, halves: Array) -> tuple[Array, Array, Array]:
    """The place whose side is nearest to each body in a straight line, the gap, and where that walk would end."""
    if len(centres) > _SHORTLIST:
        shortlist = nearby.nearest_few(world, np.asarray(centres, float), points, _SHORTLIST)
    else:
        shortlist = np.arange(len(centres))[None]
    chosen = np.empty(len(points), np.int64)
    gaps = np.empty(len(points))
    ends = np.empty((len(points), 2))
    squares = np.ascontiguousarray(centres, float), np.ascontiguousarray(halves, float)
    straight_walks.choose(points, float(radius), *squares, shortlist, chosen, gaps, ends)
    return chosen, gaps, ends


def _search(
    world: World, terrain: Terrain, points: Array, size: int, centres: Array, halves: Array
) -> tuple[Array, Array]:
    """One flow field spreads from all of the places at once, until it has met every body that it can."""
    ground = terrain.ground(size)
    chosen = np.full(len(points), -1)
    walks = np.full(len(points), np.inf)
    nodes, places = _touching(ground, size, centres, halves)
    place_at = dict(zip(nodes[::-1].tolist(), places[::-1].tolist(), strict=True))  # the first, where several touch
    starts = _nodes_of(ground, size, points)
    is_joined = is_among(ground.regions.take(starts), ground.regions.take(nodes))
    if len(starts := starts[is_joined]):
        field = ground.field(*sorted(place_at))
        field.reach(starts)
        chosen[is_joined] = [place_at[goal] for goal in field.goals_of(starts).tolist()]
        walks[is_joined] = field.distances(starts)
    return chosen, walks


def _touching(ground: NavGrid, size: int, centres: Array, halves: Array) -> tuple[Array, Array]:
    """The open nodes at which a body touches a square, each beside the index of that square, in order of index."""
    squares = np.ascontiguousarray(centres, float), np.ascontiguousarray(halves, float)
    room = _NODES_A_PLACE * len(centres)
    while True:
        found = np.empty((2, room), np.int64)
        count = kernels.list_touching(ground.passable, ground.width, size, *squares, found)
        if count <= room:
            return found[0, :count], found[1, :count]
        room = count


def _footing(world: World, row: int) -> tuple[NavGrid, int, int]:
    """A walker's ground as its team knows it, its size, and the region that it stands in."""
    size = size_of(world.units.radius[row])
    ground = known_terrain(world, world.units.team.item(row)).ground(size)
    node = _nodes_of(ground, size, world.units.position[[row]])[0]
    return ground, size, int(ground.regions.take(node))


def _nodes_of(ground: NavGrid, size: int, points: Array) -> Array:
    nodes = np.empty(len(points), np.int64)
    kernels.find_nodes(ground.passable, ground.width, size, np.ascontiguousarray(points, float), nodes)
    return nodes


def _points_of(ground: NavGrid, size: int, nodes: Array) -> Array:
    points = np.empty((len(nodes), 2))
    points[:, 1], points[:, 0] = np.divmod(nodes, ground.width)
    return points + (size / 2 - 1)
