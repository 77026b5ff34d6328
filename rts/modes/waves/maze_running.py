"""In a mazing scene, a wave that has a goal walks to it without fighting, for as long as it has a way.

Meanwhile its units have the state `RUNS_MAZE`, so that a defender cannot shut the way by standing in it.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.modes.waves import breaching, stops
from rts.modes.waves.config import Wave
from rts.sim.core import spawn_placement
from rts.sim.core.body import Body
from rts.sim.core.status_bits import RUNS_MAZE
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import formations, ways
from rts.sim.movement.terrain import size_of
from rts.sim.movement.ways import Ways
from rts.sim.orders import orders
from rts.sim.orders.kinds import ATTACK, ATTACK_MOVE, MOVE, NO_ORDER, PLAYER_LAYER
from rts.sim.orders.orders import Order

_BY_A_WAYPOINT = 0.9  # tiles beyond its radius; less than a tile, so that no waypoint is passed from behind a wall
_THERE = 3.0  # tiles beyond the crowd round a goal


def applies_to(world: World, wave: Wave) -> bool:
    return world.scene.keys.mazing and stops.has_goal(world, wave)


def door(world: World, wave: Wave, source: Array, body: Body) -> Array | None:
    """The place at a spawn point from which the way is shortest. None if there is no way, or no need of one."""
    if body.flying or not applies_to(world, wave):
        return None
    size = size_of(body.radius)
    buildings = stops.standing_buildings(world)
    course = [stops.stop_at_source(world, source, size, buildings), *stops.stops_of(world, wave, size, buildings)]
    route = ways.route_between(world.terrain, size, course)
    return None if route is None else Ways(world.terrain, size).points_at(route.legs[0][:1])[0]


def send(world: World, wave: Wave, rows: Array, *, first_stop: int = 0, together: bool = False) -> Array:
    """Send units through a wave's stops, from one of them on. Return the rows of those that have no way."""
    units = world.units
    rows = rows[units.navigation_speed[rows] > 0]
    pace = units.navigation_speed[rows].min(initial=orders.FULL_SPEED) if together else orders.FULL_SPEED
    cut_off = [NO_ROWS]
    for alike in breaching.alike_groups(world, rows):
        waypoints = _waypoints(world, wave, alike[0], first_stop)
        if not waypoints:
            cut_off.append(alike)
        for leg, point in enumerate(waypoints):
            order = Order(MOVE, point, point, arrive_radius=units.radius[alike] + _BY_A_WAYPOINT, pace=pace)
            orders.give(world, alike, order, queue=leg > 0)
            units.states[alike] |= RUNS_MAZE
    return np.concatenate(cut_off)


def send_idle(world: World, wave: Wave, members: Array) -> None:
    """Send to the goal those of a wave's units that have been summoned on the way, have stopped short, or have
    broken a way open."""
    units = world.units
    given = units.order_kind[members, PLAYER_LAYER]
    is_breaching = (given == ATTACK_MOVE) | ((given == ATTACK) & (units.order_queued[members] > 0))
    idle = members[((given == NO_ORDER) | is_breaching) & (units.navigation_speed[members] > 0)]
    if len(idle) and not world.scene.keys.lives:  # those that have arrived stay, and crowd round the goal
        idle = idle[stops.way_left(world, wave, idle) > formations.packed_radius(world, members) + _THERE]
    if len(idle):
        send(world, wave, idle, first_stop=len(wave.via))


def mark_runners(world: World, members: Array) -> None:
    """Of these units, those that are on their way run the maze. Nobody else does."""
    units = world.units
    units.states[:] &= ~RUNS_MAZE
    units.states[members[units.order_kind[members, PLAYER_LAYER] == MOVE]] |= RUNS_MAZE


def _waypoints(world: World, wave: Wave, row: int, first_stop: int) -> list[Array]:
    """The point at which each leg of a unit's way ends, or none if it has no way."""
    units = world.units
    if units.flying[row]:
        points = [spawn_placement.on_map(world, point) for point in wave.via[first_stop:]]
        last = points[-1] if points else units.position[row]
        return [*points, stops.flight_goals(world, wave, last[None])[0]]
    size = size_of(units.radius[row])
    walker = Ways(world.terrain, size)
    course = stops.stops_of(world, wave, size, stops.standing_buildings(world))[first_stop:]
    route = walker.route(walker.nodes_at(units.position[[row]]), course)
    return [] if route is None else [walker.points_at(leg[-1:])[0] for leg in route.legs]
