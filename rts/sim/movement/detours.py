"""Ways round units that bar a passage.

Paths ignore units, since most soon move. A walker that is held up at a door by units who stay there takes a detour:
for the rest of that walk, its paths count them as walls. With no other way, it waits at the door.
"""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core.nearby import Nearby
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement.kernels import blockers as kernels
from rts.sim.movement.kernels.avoidance import WORST_JAM
from rts.sim.movement.terrain import NavGrid, Terrain, size_of
from rts.sim.orders.kinds import IS_DIRECT, PLAYER_LAYER
from rts.spatial.arrays import largest

_HELD_UP = WORST_JAM * 2 // 3  # a jam this bad, or as many ticks without getting nearer
_QUEUE = 8.0  # tiles from a barred door within which it is taken to be what holds a walker up
_HORIZON = 64.0  # blockers further than this from every walker are left until they are met
_TILES_A_SECOND = 250_000  # a larger map looks for detours less often, since each look costs more


def held_up(world: World) -> Array:
    """The walkers that are to look for a detour in this tick."""
    if world.tick % (TICK_RATE * (1 + world.terrain.static_walkable.size // _TILES_A_SECOND)):
        return NO_ROWS
    units = world.units
    rows = np.empty(units.size, np.int64)
    if not (count := kernels.list_held_up(world.columns, units.spawn_order, _HELD_UP, rows)):
        return NO_ROWS
    rows = rows[:count]
    widest = 2 * largest(world.columns.radius[rows]) + 1
    if not kernels.keep_by_walls(world.columns, units.spawn_order.copy(), world.terrain.room, widest):
        return NO_ROWS  # the whole fight is in the open
    teams = units.team[rows]
    at_doors = [_at_doors(world, rows[teams == team]) for team in sorted(set(teams.tolist()))]
    return np.concatenate([NO_ROWS, *at_doors])


def routes(world: World, rows: Array) -> tuple[Terrain, Array, Array, Array]:
    """For walkers of one team and size: the terrain with their blockers as walls, their first and last nodes on it,
    and whether a way joins the two."""
    units = world.units
    size = size_of(world.units.radius[rows[0]])
    points = units.position[rows]
    terrain = _with_blockers(world, rows)
    ground = terrain.ground(size)
    starts, ends = _nodes(ground, size, points), _nodes(ground, size, units.navigation_end[rows])
    # One that touches a blocker may share a tile with it, and then starts from a step further back.
    behind = points - units.facing[rows]
    starts = np.where(ground.passable[starts], starts, _nodes(ground, size, behind))
    regions = ground.regions.ravel()
    return terrain, starts, ends, (regions[starts] == regions[ends]) & (regions[ends] > 0)


def _blockers(world: World, team: int) -> Array:
    """The bodies that a team's walkers cannot push, and that show no sign of leaving: friends who hold or cannot
    move, and the enemies that it sees standing."""
    rows = np.empty(world.units.size, np.int64)
    return rows[: kernels.list_blockers(world.columns, world.units.spawn_order, team, rows)]


def _at_doors(world: World, rows: Array) -> Array:
    """Those of one team's walkers that are near a blocker with too little room between it and a wall.

    Enemies do not count for one that is chasing of its own accord, since it will fight them.
    """
    units = world.units
    room = world.terrain.room
    team = int(world.units.team[rows[0]])
    blockers = _blockers(world, team)
    by_walls = blockers[: kernels.keep_by_walls(world.columns, blockers, room, 2 * largest(units.radius[rows]))]
    if not len(by_walls):
        return NO_ROWS
    by_any, by_friend = (
        Nearby(world, among).nearest(units.position[rows], _QUEUE)[0] >= 0
        for among in (by_walls, by_walls[units.team[by_walls] == team])
    )
    is_sent = units.navigation_settles[rows] | IS_DIRECT[units.order_kind[rows, PLAYER_LAYER]]
    return rows[np.where(is_sent, by_any, by_friend)]


def _with_blockers(world: World, walkers: Array) -> Terrain:
    """The terrain, less the tiles under some walkers' blockers. It is kept while those tiles stay the same."""
    units = world.units
    team = int(units.team[walkers[0]])
    points = units.position[walkers]
    rows = _blockers(world, team)
    at = units.position[rows]
    rows = rows[((at >= points.min(axis=0) - _HORIZON) & (at <= points.max(axis=0) + _HORIZON)).all(axis=1)]
    # Whoever stands at the end of a walk is what it is for, and would otherwise wall that end off.
    clearance = 1.5 * (units.radius[rows] + np.ceil(2 * units.radius[walkers[0]]))
    rows = rows[world.index(units.navigation_end[walkers]).nearest(units.position[rows], clearance)[0] < 0]
    at = units.position[rows]
    radii = units.radius[rows, None]
    boxes = np.maximum(np.hstack((np.floor(at - radii), np.ceil(at + radii))), 0).astype(np.int64)
    return _without_boxes(world, boxes.tobytes())


@cached("terrain", "terrain.version", keep=4, agrees=lambda kept, fresh: np.array_equal(kept.open, fresh.open))
def _without_boxes(world: World, boxes: bytes) -> Terrain:
    is_free = world.terrain.open.copy()
    for left, top, right, bottom in np.frombuffer(boxes, np.int64).reshape(-1, 4).tolist():
        is_free[top:bottom, left:right] = False
    return Terrain(is_free)


def _nodes(ground: NavGrid, size: int, points: Array) -> Array:
    last = np.array(ground.fits.shape[::-1]) - 1
    return np.clip(points + node_shift(size), 0, last).astype(np.int64) @ (1, ground.width)
