"""The rule of a mazing scene: a building may stand anywhere, unless it takes a way from the attackers.

Every wave that is still to come out must keep a way from each of its spawn points, through its waypoints, to its goal,
for each width of walker that it has. So must every attacker that is on the map, from where it is. A way that is shut
already does not count against a building.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.modes.tower_defence.creeps import tables_out, waves_with_goals
from rts.modes.waves import breaching, maze_running, routes, stops
from rts.modes.waves.composition import prefabs_from
from rts.modes.waves.config import Wave
from rts.modes.waves.stops import Buildings
from rts.modes.world import ModeWorld, mode_world
from rts.sim.core import nearby
from rts.sim.core.constants import EVERYONE
from rts.sim.core.placement_grid import PlacementGrid
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import navigation, ways
from rts.sim.movement.terrain import Terrain, size_of
from rts.sim.movement.ways import Stop, Ways
from rts.sim.orders.kinds import ATTACK_MOVE, MOVE, PLAYER_LAYER
from rts.sim.waves import wave_members

_MOST_DRAWINGS = 4
_FLIES = 0  # in place of a walker's size
_BESIDE = 2  # a wider walker's route that keeps within this many tiles of others is not drawn


class Course(NamedTuple):
    """Stops that walkers of one size have to pass, in order."""

    size: int
    stops: tuple[Stop, ...]


def can_place(world: World, plan: PlacementGrid, centre: Array, half: float) -> CommandResult:
    """Whether a building on open tiles would leave every way open."""
    world = mode_world(world)
    buildings = Buildings(plan.centres, plan.halves)
    before = ways.terrain_of(world, plan.is_open)
    after = Terrain(ways.with_building(plan.is_open, centre, half))
    for size, passed in _wave_courses(world, _still_to_spawn(world), buildings):
        if not Ways(after, size).regions_joining(passed) and Ways(before, size).regions_joining(passed):
            if size == 1:
                return CommandResult("It would block the way")
            return CommandResult(f"It would leave no way for creeps that are {size} tiles wide")
    for course, points in _creep_courses(world, plan.known_to, buildings):
        walker = Ways(after, course.size)
        is_cut_off = ~_have_way(walker, course, points)
        if not is_cut_off.any():
            continue
        points = points[is_cut_off]
        points = points[_have_way(Ways(before, course.size), course, points)]
        if walker.regions_at(walker.nodes_at(points)).any():
            return CommandResult("It would shut a creep in")
        if len(points) and plan.known_to is None:  # they are on the site, which matters only when work is to begin
            return CommandResult("An enemy is in the way")
    return YES


def _have_way(walker: Ways, course: Course, points: Array) -> Array:
    regions = walker.regions_at(walker.nodes_at(points))
    has_way = np.zeros(len(points), bool)
    for region in walker.regions_joining(course.stops):
        has_way |= regions == region
    return has_way


def _still_to_spawn(world: ModeWorld) -> set[tuple[int, int]]:
    """The creeps that are to come, each as the index of a table of `[[waves]]` that has their way, and a size."""
    script = world.script_host.data_waves
    if script is None:
        return set()
    coming = set(_in_waves_to_begin(world, script.next_repeats(world.script_host.game)))
    for number, key in tables_out(world).items():
        coming |= _creeps(world, key, {squad["prefab"] for squad in script.live[number]["squads"]})
    return coming


@cached(keep=1)
def _in_waves_to_begin(world: World, next_repeats: tuple[int | None, ...]) -> set[tuple[int, int]]:
    coming: set[tuple[int, int]] = set()
    for key, (wave, repeat) in enumerate(zip(world.scene.mission.waves, next_repeats, strict=True)):
        if repeat is not None:
            coming |= _creeps(world, key, prefabs_from(wave, repeat))
    return coming


def _creeps(world: World, key: int, names: set[str]) -> set[tuple[int, int]]:
    prefabs = [world.scene.prefabs[name] for name in names if name in world.scene.prefabs]
    bodies = [prefab.body for prefab in prefabs if prefab.navigation]
    return {(_first_alike(world)[key], _FLIES if body.flying else size_of(body.radius)) for body in bodies}


@cached()
def _first_alike(world: World) -> list[int]:
    """For each table of `[[waves]]`, the index of the first that takes the same way."""
    first: dict[str, int] = {}
    return [
        first.setdefault(repr((wave.player, wave.origins, wave.via, wave.to)), key)
        for key, wave in enumerate(world.scene.mission.waves)
    ]


def _wave_courses(world: World, creeps: set[tuple[int, int]], buildings: Buildings) -> Iterator[Course]:
    """A course from each spawn point of these creeps, the narrowest first. Flyers need none."""
    players = [seat.name for seat in world.scene.players]
    for key, size in sorted(creeps, key=lambda creep: creep[::-1]):
        wave = world.scene.mission.waves[key]
        if size != _FLIES and stops.has_goal(world, wave):
            onward = stops.stops_of(world, wave, size, buildings)
            for source in routes.sources(world, wave.origins, players.index(wave.player)):
                yield Course(size, (stops.stop_at_source(world, source, size, buildings), *onward))


def _creep_courses(world: ModeWorld, team: int | None, buildings: Buildings) -> Iterator[tuple[Course, Array]]:
    """What is left of the ways of the attackers that a team sees, or of them all, with where those attackers are."""
    units = world.units
    is_known = (units.navigation_speed > 0) & ~units.flying
    if team is not None:
        is_known &= (units.seen_by >> team) & 1 == 1
    table_of_wave = np.full(world.waves.wave + 1, -1)
    for number, key in tables_out(world).items():
        table_of_wave[number] = _first_alike(world)[key]
    tables = table_of_wave[wave_members.wave_of(world, np.arange(len(units)))]
    for key in sorted(set(table_of_wave.tolist()) - {-1}):
        wave = world.scene.mission.waves[key]
        if stops.has_goal(world, wave):
            yield from _member_courses(world, wave, np.flatnonzero(is_known & (tables == key)), buildings)
    is_attacker = np.zeros(len(world.team_of), bool)
    is_attacker[world.script_host.attackers()] = True
    yield from _ordered_courses(world, np.flatnonzero(is_known & (tables < 0) & is_attacker[units.owner]), buildings)


def _member_courses(world: World, wave: Wave, rows: Array, buildings: Buildings) -> Iterator[tuple[Course, Array]]:
    heading_for = stops.next_stops(world, wave, rows)
    for size, is_alike in stops.by_size(world, rows):
        course = stops.stops_of(world, wave, size, buildings)
        for index in np.flatnonzero(np.bincount(heading_for[is_alike])).tolist():
            points = world.units.position.take(rows[is_alike & (heading_for == index)], axis=0)
            yield Course(size, tuple(course[index:])), points


def _ordered_courses(world: World, rows: Array, buildings: Buildings) -> Iterator[tuple[Course, Array]]:
    """Units that a script has sent have to be able to get to each point that they were sent to."""
    if not len(rows):
        return
    units = world.units
    queued = world.queued
    waiting = np.flatnonzero(is_among(queued.unit, units.handle[rows]))
    who = np.concatenate((rows, units.rows_of(queued.unit[waiting])))
    kinds = np.concatenate((units.order_kind[rows, PLAYER_LAYER], queued.kind[waiting]))
    tiles = np.floor(np.concatenate((units.order_group_goal[rows, PLAYER_LAYER], queued.group_goal[waiting])))
    legs = np.flatnonzero((kinds == MOVE) | (kinds == ATTACK_MOVE))
    for alike in breaching.groups_by(legs, *tiles[legs].T, np.ceil(2 * units.radius[who[legs]])):
        size = size_of(units.radius[who[alike[0]]])
        yield Course(size, (stops.stop_at(world, tiles[alike[0]], size, buildings),)), units.position[who[alike]]


def drawn_routes(world: World, plan: PlacementGrid, is_open: Array) -> list[Array]:
    """The corners of the ways of the waves that are out or to come, over the plan's open tiles or some fewer.

    A wider walker's way is left out if it runs beside narrower ones all along.
    """
    creeps = _out_or_to_come(mode_world(world), plan.known_to)
    courses = tuple(_wave_courses(world, creeps, Buildings(plan.centres, plan.halves)))
    return _corners(world, is_open.tobytes(), courses)


def drawn_flights(world: World, team: int | None) -> list[Array]:
    """The corners of the ways of the flyers that are out or to come. No building changes them."""
    players = [seat.name for seat in world.scene.players]
    flights = []
    for key, size in sorted(_out_or_to_come(mode_world(world), team)):
        wave = world.scene.mission.waves[key]
        if size == _FLIES and stops.has_goal(world, wave):
            for source in routes.sources(world, wave.origins, players.index(wave.player)):
                corners = np.array([source[:2], *wave.via], float)
                flights.append(np.concatenate((corners, stops.flight_goals(world, wave, corners[-1:]))))
    return flights


def _out_or_to_come(world: ModeWorld, team: int | None) -> set[tuple[int, int]]:
    """As `_still_to_spawn`, with the creeps that a team sees."""
    creeps = _still_to_spawn(world)
    for number, key in tables_out(world).items():
        kinds = np.unique(world.units.kind[_seen_members(world, number, team)]).tolist()
        creeps |= _creeps(world, key, {world.catalog.names[kind] for kind in kinds})
    return creeps


def _seen_members(world: World, number: int, team: int | None) -> Array:
    rows = wave_members.members(world, number)
    return rows if team is None else nearby.seen(world, team, rows)


@cached(keep=_MOST_DRAWINGS)
def _corners(world: World, tiles: bytes, courses: tuple[Course, ...]) -> list[Array]:
    terrain = ways.terrain_of(world, np.frombuffer(tiles, bool))
    is_by_a_route = np.zeros((terrain.height + 2 * _BESIDE, terrain.width + 2 * _BESIDE), bool)
    drawn = []
    for size, course in courses:
        if route := ways.route_between(terrain, size, course):
            walker = Ways(terrain, size)
            x, y = walker.points_at(route.nodes).astype(np.int64).T + _BESIDE
            if size == courses[0].size or not is_by_a_route[y, x].all():
                drawn.append(walker.corners(route))
                for dx, dy in product(range(-_BESIDE, _BESIDE + 1), repeat=2):
                    is_by_a_route[y + dy, x + dx] = True
    return drawn


def keep_running(world: ModeWorld) -> None:
    members = [NO_ROWS]
    for number, wave in waves_with_goals(world).items():
        members.append(wave_members.members(world, number))
        maze_running.send_idle(world, wave, members[-1])
    maze_running.mark_runners(world, np.concatenate(members))


def reroute_on_spawn(world: World, rows: Array, is_new: bool) -> None:
    """Creeps know the whole maze, so they need not see a building come or go."""
    if world.units.half_extent[rows[0]]:
        _reroute(mode_world(world))


def reroute_on_removal(world: World, rows: Array) -> None:
    if world.units.half_extent[rows].any():
        _reroute(mode_world(world))


def _reroute(world: ModeWorld) -> None:
    navigation.notice_change(world, EVERYONE & ~(1 << int(world.team_of[world.waves.defender])))
