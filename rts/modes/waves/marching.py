"""Keeping a wave's units on their way: what they go for, and what they do when they cannot get to it."""

import math
from typing import NamedTuple

import numpy as np

from rts.api.arguments import Where
from rts.api.units import Units
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.modes.waves import breaching, maze_running, routes, stops
from rts.modes.waves.config import Destination, Wave
from rts.sim.abilities import states
from rts.sim.combat import health
from rts.sim.core import nearby
from rts.sim.core.authority import SCENARIO
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import formations, nearest
from rts.sim.orders import orders
from rts.sim.orders.kinds import AI_LAYER, ATTACK, ATTACK_MOVE, ESCORT, HOLD, MOVE, NO_ORDER, PLAYER_LAYER
from rts.sim.waves import wave_members

_THERE = 3.0  # tiles beyond the crowd round a goal
_MOST_JUDGED = 64  # of targets that nobody can walk up to, only the nearest are tried with a weapon's range
_MOST_BREACHES = 4


class Progress(NamedTuple):
    is_cut_off: bool
    """Some of the wave's units have no way to its goal."""
    to_go: float | None
    """The mean distance to where they are marching, in which those with no way count as 0. None if one has arrived,
    or has another task."""


def send(world: World, wave: Wave, units: Units, together: bool) -> None:
    """Give units that have just come out their orders."""
    if maze_running.applies_to(world, wave):
        units = Units.of_rows(world, maze_running.send(world, wave, units._rows, together=together), SCENARIO)
        if not units:
            return
    first = units._rows[0]
    if isinstance(wave.to, tuple):
        goal = np.array(wave.to)
    else:
        start = routes.standing_near(world, first, np.array(wave.via[-1] if wave.via else units.center))
        target = choose_targets(world, first, start[None], wave.to).rows[0]
        goal = world.units.position[target] if target >= 0 else start
    route: list[Where] = [*wave.via, goal.copy()]
    leaks = _leaks(world, wave)
    if leaks:  # each has to get to the very place, and not to its own in a formation round it
        route[-1] = np.tile(goal, (len(units), 1))
    for leg, point in enumerate(route):
        formation = None if leaks and leg == len(wave.via) else wave.formation
        units.attack_move(point, queue=leg > 0, formation=formation, together=together)


def _leaks(world: World, wave: Wave) -> bool:
    return world.scene.keys.lives is not None and stops.has_goal(world, wave)


def steer(world: World, number: int, wave: Wave, was_cut_off: bool) -> Progress:
    """Let those hurry who were waiting for one that has died, and find a way on for those that have none."""
    units = world.units
    rows = wave_members.members(world, number)
    orders.keep_pace(world, rows)
    if maze_running.applies_to(world, wave):
        maze_running.send_idle(world, wave, rows)
    blocked = breaching.open_ways(world, rows)
    walkers = rows[units.navigation_speed[rows] > 0]
    is_free = (units.order_kind[walkers, PLAYER_LAYER] == NO_ORDER) | is_among(walkers, blocked)
    free = walkers[is_free & (units.order_queued[walkers] == 0)]
    is_marching = np.zeros(len(units), bool)
    is_marching[walkers] = _is_marching(world, walkers)
    is_stranded = np.zeros(len(units), bool)
    is_cut_off = False
    for alike in breaching.alike_groups(world, free):
        if isinstance(wave.to, tuple):
            crowd = None if _leaks(world, wave) else formations.packed_radius(world, rows)
            if _go_to_place(world, alike, np.array(wave.to), crowd, was_cut_off):
                continue
            is_cut_off = True
        is_stranded[alike] = not _hunt(world, alike, wave.to)
    if not len(walkers) or not (is_marching | is_stranded)[walkers].all():
        return Progress(is_cut_off, None)
    distances = lengths(units.order_group_goal[walkers, PLAYER_LAYER] - units.position[walkers]) * ~is_stranded[walkers]
    return Progress(is_cut_off, math.fsum(distances.tolist()) / len(walkers))


def _is_marching(world: World, rows: Array) -> Array:
    """Whether each is under way, and neither a buff nor its own brain holds it back."""
    units = world.units
    given = units.order_kind[rows, PLAYER_LAYER]
    urged = units.order_kind[rows, AI_LAYER]
    is_held = (urged == HOLD) | (units.states[rows] & (states.HALTED | states.ROOTED) != 0)
    runs_a_maze = (given == MOVE) & world.scene.keys.mazing
    return ((given == ATTACK_MOVE) | (given == ATTACK) | (given == ESCORT) | runs_a_maze) & ~is_held


def is_fighting(world: World, number: int) -> bool:
    """Whether one of a wave's units has dealt or taken damage in the last few seconds."""
    handles = world.units.handle[wave_members.members(world, number)]
    since = world.tick - health.MEMORY * TICK_RATE
    recent = [party for tick, *parties in world.damage_log if tick >= since for party in parties]
    return bool(recent) and bool(is_among(np.concatenate(recent), handles).any())


class Targets(NamedTuple):
    rows: Array
    """For each point, the row of a target, or -1 if there is none at all."""
    needs_breach: bool = False
    is_hopeless: bool = False
    """There is no way to any, and these are only the nearest."""


def choose_targets(world: World, row: int, points: Array, goal: Destination) -> Targets:
    """What a unit would go for from each of some connected points: its quarry, or else any enemy that it can hurt."""
    units = world.units
    foes = nearby.foes(world, int(units.team[row]), seen=False)[0].rows
    prey = foes[breaching.can_hurt(world, row, foes)]
    if isinstance(goal, tuple):
        wanted = NO_ROWS
        choices = [prey]
    elif isinstance(goal, dict) and len(tagged := routes.tagged(world, goal["tag"])):
        # A tag may also mark a friend or a flag, which is a place to go to.
        is_enemy = is_among(tagged, foes) & units.has_health[tagged]
        wanted = tagged[~is_enemy | is_among(tagged, prey)]
        choices = [wanted, prey] if len(wanted) else [prey, tagged]
        wanted = wanted if len(wanted) else tagged
    else:
        wanted = prey if len(prey) else foes
        choices = [wanted]
    for candidates in choices:
        if len(candidates) and (found := _nearest_with_a_way(world, row, points, candidates)):
            return found
    is_hopeless = len(wanted) > 0 or isinstance(goal, tuple)
    return Targets(nearby.Nearby(world, wanted).nearest(points)[0], is_hopeless=is_hopeless)


def _nearest_with_a_way(world: World, row: int, points: Array, candidates: Array) -> Targets | None:
    """The nearest by the walk. Failing that, one that can be shot from afar, and then one behind buildings."""
    units = world.units
    start = points[0]
    centres = units.position[candidates]
    halves = units.half_extent[candidates]
    chosen = nearest.for_points(world, points, units.radius[row], units.flying[row], centres, halves)[0]
    if units.flying[row]:
        return Targets(candidates[chosen])
    now = breaching.reach_of(world, row, start)
    if chosen.min() >= 0:
        is_open = now.has(now.nodes_at(centres[chosen]))
        doubtful = np.unique(candidates[chosen[~is_open]]).tolist()
        if all(now.meets(breaching.goal_at_unit(world, row, target)) for target in doubtful):
            return Targets(candidates[chosen])
    by_distance = candidates[lengths(centres - start).argsort(kind="stable")]
    later = breaching.reach_by_breaking(world, row, start)
    is_behind_buildings = later.has(later.nodes_at(units.position[by_distance]))
    likeliest = np.concatenate((by_distance[:_MOST_JUDGED], by_distance[is_behind_buildings][:_MOST_JUDGED]))
    goals = {target: breaching.goal_at_unit(world, row, target) for target in likeliest.tolist()}
    for target, goal in goals.items():
        if now.meets(goal):
            return Targets(np.full(len(points), target))
    for target in [target for target, goal in goals.items() if later.meets(goal)][:_MOST_BREACHES]:
        if breaching.find_breach(world, row, start, goals[target]):
            return Targets(np.full(len(points), target), needs_breach=True)
    return None


def _hunt(world: World, rows: Array, goal: Destination) -> bool:
    """Send alike units after their targets. Return False if they have a way to none."""
    units = world.units
    targets = choose_targets(world, rows[0], units.position[rows], goal)
    if targets.rows[0] < 0:
        points = np.tile(goal, (len(rows), 1)) if isinstance(goal, tuple) else units.position[rows]
    else:
        points = units.position[targets.rows]
    is_to_go = (points != units.position[rows]).any(axis=1)
    if not targets.needs_breach:
        is_new = (points != units.order_group_goal[rows, PLAYER_LAYER]).any(axis=1)
        is_idle = units.order_kind[rows, PLAYER_LAYER] == NO_ORDER
        is_to_go &= is_new | (is_idle & (not targets.is_hopeless))
    _attack_move(world, rows[is_to_go], points[is_to_go])
    if targets.needs_breach:
        breaching.break_through(world, rows, breaching.goal_at_unit(world, rows[0], targets.rows[0]))
    return not targets.is_hopeless


def _go_to_place(world: World, rows: Array, place: Array, crowd: float | None, was_cut_off: bool) -> bool:
    """Send on those of some alike units that have stopped short of a place. Return False if they have no way there.

    `crowd` is the radius of those who gather there, or None if each has to get to the very place.
    """
    units = world.units
    first = rows[0]
    start = units.position[first]
    goal = breaching.goal_at_point(world, first, place)
    if units.flying[first] or breaching.reach_of(world, first, start).meets(goal):
        # An unarmed unit stops when the armed ones that it kept behind are gone, and a summoned one has had no order.
        has_had_order = units.order_group_goal[rows, PLAYER_LAYER].any(axis=1)
        may_be_short = was_cut_off | ~units.has_attack[rows] | ~has_had_order
        short = rows
        if crowd is not None:
            is_far = lengths(units.position[rows] - place) > crowd + goal.half + _THERE
            short = rows[may_be_short & is_far]
        _attack_move(world, short, np.tile(place, (len(short), 1)))
        return True
    if not breaching.find_breach(world, first, start, goal):
        return False
    _attack_move(world, rows, np.tile(place, (len(rows), 1)))
    return breaching.break_through(world, rows, goal)


def _attack_move(world: World, rows: Array, points: Array) -> None:
    if len(rows):
        Units.of_rows(world, rows, SCENARIO).attack_move(points)
