"""Where a unit goes when its target is inside its weapon's minimum range."""

import math

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core import nearby
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.movement.modes import MOVING
from rts.sim.movement.terrain import FlowField, size_of
from rts.sim.orders.kernels.orders import BACK_OFF_DEPTH, CHASE_COOLDOWN

_MOST_A_TICK = 16  # the rest ask again on the next tick
_MARGIN = 0.25  # how far beyond the minimum range a place has to be


def set_off(world: World, rows: Array) -> None:
    """Send each unit to the nearest place that is far enough from its prey. With none, it stays and shoots others."""
    units = world.units
    for row in rows[:_MOST_A_TICK].tolist():
        place = _nearest_place(world, row, int(units.rows_of(units.attack_chase_target[[row]])[0]))
        if place is None:
            units.attack_chases_from[row] = world.tick + CHASE_COOLDOWN
            continue
        units.navigation_goal[row] = units.navigation_via[row] = place
        units.navigation_move_state[row] = MOVING
        units.navigation_goal_half_extent[row] = 0.0
        units.navigation_settles[row] = True
        world.movement_asleep = False


def _nearest_place(world: World, row: int, prey: int) -> Array | None:
    """Of the nodes in a ring just outside the minimum range, the nearest by the walk."""
    units = world.units
    size = 1 if units.flying[row] else size_of(units.radius[row])
    ground = world.terrain.ground(size)
    shift = node_shift(size)
    least = units.attack_min_range[row]
    centre = units.position[prey]
    reach = math.ceil(least + BACK_OFF_DEPTH + units.radius[row] + units.radius[prey])
    first = np.maximum((centre + shift).astype(np.int64) - reach, 1)
    last = np.minimum((centre + shift).astype(np.int64) + reach, (world.terrain.width, world.terrain.height))
    cells = np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1].reshape(2, -1).T
    places = np.ascontiguousarray(cells + 0.5 - shift)
    radii = np.full(len(places), units.radius[row])
    squares = np.zeros(len(places))
    gaps = nearby.gaps_to(world, np.full(len(places), prey), places, radii, squares)
    is_open = (gaps >= least + _MARGIN) & (gaps <= least + BACK_OFF_DEPTH)
    start = int((units.position[row] + shift).astype(np.int64) @ (1, ground.width))
    nodes: Array = cells @ (1, ground.width)
    if not units.flying[row]:
        regions = ground.regions.ravel()
        is_open &= (regions[nodes] == regions[start]) & (regions[nodes] > 0)
    if not is_open.any():
        return None
    nodes = nodes[is_open]
    places = places[is_open]
    if units.flying[row]:
        return places[lengths(places - units.position[row]).argmin()]
    field = FlowField(ground, start)
    field.reach(nodes)
    return places[field.distances(nodes).argmin()]
