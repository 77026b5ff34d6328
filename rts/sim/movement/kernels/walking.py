"""Each walker's step: toward its aim, and round whatever blocks it."""

import math

import numpy as np

from rts.engine.jit.arrays import Bytes2, Rows
from rts.engine.jit.compiler import inline, noinline
from rts.engine.pathing.geometry import length, slide
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.avoidance import BRUSH, CRUSH, Bodies, follow_link, shift, stride_of
from rts.sim.movement.kernels.broadphase import Contacts
from rts.sim.movement.modes import MOVING

# A walker turns aside in notches of 30 degrees. To get out of a cup it may have to turn by more than half.
_HALF_TURN = 6
_WIDEST_TURN = 10
_COSINES = np.tile((1.0, 0.8660254, 0.5, 0.0, -0.5, -0.8660254, -1.0, -0.8660254, -0.5, 0.0, 0.5, 0.8660254), 4)
_VEER = 0.70710678
_SIDE_MEMORY = 8  # ticks of free walking before it forgets which way round it was going


@noinline
def walk(u: UnitColumns, rows: Rows, c: Contacts, s: Bodies, room: Bytes2) -> None:
    for i in rows:
        if u.navigation_move_state[i] != MOVING:
            continue
        left = length(u.navigation_aim[i, 0] - u.position[i, 0], u.navigation_aim[i, 1] - u.position[i, 1])
        eagerness = max(0.0, min(1.0, 2 - 2 * s.pressure[i] / CRUSH))
        stride = min(stride_of(u, i) * eagerness, left)
        if s.first_link[i] >= 0:  # with a longer one, a wall could turn it past a blocker that it was clear of
            stride = min(stride, 2 * u.radius[i])
        dx, dy = u.facing[i, 0] * stride, u.facing[i, 1] * stride
        if s.veers[i] and left > 2 * u.radius[i]:
            dx, dy = (dx - dy) * _VEER, (dx + dy) * _VEER
        if stride > 0 and (s.first_link[i] >= 0 or u.navigation_side[i]):
            dx, dy = _feel_the_way(u, i, c, s, room, dx, dy)
        if stride < left:  # what snapping took from its last step, or slow units would walk at the wrong speed
            dx, dy = dx + u.navigation_subtile_remainder[i, 0], dy + u.navigation_subtile_remainder[i, 1]
        shift(u, i, s, room, u.position[i, 0], u.position[i, 1], dx, dy)


@inline
def _feel_the_way(
    u: UnitColumns, i: int, c: Contacts, s: Bodies, room: Bytes2, dx: float, dy: float
) -> tuple[float, float]:
    """Turn a step aside as little as will pass the blockers.

    A walker keeps to the side that it chose, and turns back one notch a tick. So it follows the outline of a whole
    line or ring, and does not fall back into each hollow.
    """
    turn = abs(u.navigation_turn[i])
    memory = u.navigation_side[i]
    side = 1 if memory > 0 or (memory == 0 and u.owner_spawn_index[i] & 1) else -1
    notches = side * max(turn - 1, 0)
    for attempt in range(_WIDEST_TURN + _HALF_TURN + 1):
        cosine = _COSINES[notches + 24]
        sine = _COSINES[notches + 21]
        step_x, step_y = dx * cosine - dy * sine, dx * sine + dy * cosine
        free = _free_share(u, i, c, s, step_x, step_y)
        if notches == 0 and (free == 1 or (free > 0.1 and memory == 0)):
            u.navigation_turn[i] = 0
            u.navigation_side[i] = side * max(abs(memory) - 1, 0)
            return step_x * free, step_y * free
        if free == 1 and (s.is_free[i] or not _is_into_wall(u, i, room, step_x, step_y)):
            u.navigation_turn[i] = notches
            u.navigation_side[i] = _SIDE_MEMORY if notches > 0 else -_SIDE_MEMORY
            return step_x, step_y
        if memory == 0:  # each side in turn
            notches = (attempt + 2) // 2 * (-side if attempt % 2 else side)
        elif notches * side < 0:
            notches -= side
        elif free == 1 or abs(notches) == _WIDEST_TURN:  # the blockers reach a wall, so try the other way round
            notches = -side
        else:
            notches += side
        if abs(notches) > (_WIDEST_TURN if notches * memory > 0 else _HALF_TURN):
            break
    u.navigation_turn[i] = u.navigation_side[i] = 0
    return 0.0, 0.0


@inline
def _free_share(u: UnitColumns, i: int, c: Contacts, s: Bodies, dx: float, dy: float) -> float:
    """How much of a step can be taken before it meets a blocker."""
    free = 1.0
    link = s.first_link[i]
    squared = dx * dx + dy * dy
    while link >= 0:
        j, link = follow_link(c, link)
        to_x, to_y = s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1]
        toward = to_x * dx + to_y * dy
        outside = to_x * to_x + to_y * to_y - ((1 - BRUSH) * (u.radius[i] + u.radius[j])) ** 2
        if toward > 0 and toward * toward > squared * outside:
            free = min(free, max((toward - math.sqrt(toward * toward - squared * outside)) / squared, 0.0))
    return free


@inline
def _is_into_wall(u: UnitColumns, i: int, room: Bytes2, dx: float, dy: float) -> bool:
    if u.flying[i]:
        return False
    x, y = slide(room, u.radius[i], u.position[i, 0], u.position[i, 1], dx, dy)
    return (x - u.position[i, 0]) * dx + (y - u.position[i, 1]) * dy < 0.5 * (dx * dx + dy * dy)
