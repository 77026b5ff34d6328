"""When a walker is there: at its end, or as near to it as the crowd lets it come.

Without the second case a group would orbit its goal for ever. A walker stops on touching a friend who has come to
rest at the same end, once it is inside a disc with open ground enough for all who have, or once there is no getting
nearer. Walls make that disc wider, so those who do not fit in a pocket stop outside it. A walker with an end
of its own stops when it is held up by friends who were sent near there, and who are crushed already.
"""

import math
from typing import NamedTuple

from rts.engine.constants import TICK_RATE
from rts.engine.jit.arrays import Bools, Bytes2, Cells, Cells2, Rows
from rts.engine.jit.compiler import inline, noinline, unchecked_kernel
from rts.engine.pathing.geometry import length
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.avoidance import STANDING_OVERLAP, Bodies
from rts.sim.movement.kernels.broadphase import Bins, Contacts
from rts.sim.movement.modes import IDLE, MOVING, UNPLANNED

PACKING = 0.8  # the share of a disc that a resting group covers
_PATIENCE = TICK_RATE // 2  # ticks without progress before a walker settles for less
_FARTHEST_SETTLING = 8.0
_SAME_END = 0.3
_LOST_PLACE = 2.0  # one that a crowd stops this far from its place in a formation gives that up
_AREA_UNIT = 1024
_SMALL_DISC = 1.0  # a group this small has room anywhere
_WIDENING = 0.25  # tiles, at each step of the search for a disc with ground enough


class Camps(NamedTuple):
    """Scratch for the groups that rest round an end. All but `found` is left as zeros."""

    area: Cells2  # by tile: the area of those who rest with their home there
    reach: Cells2  # by tile: the radius of their disc, in steps of widening, once that has been worked out
    found: Cells  # the nodes that a search for open ground has met
    is_found: Bools  # by node


@noinline
def check_progress(u: UnitColumns, rows: Rows) -> None:
    """Say which walkers have arrived by themselves."""
    for i in rows:
        u.navigation_arrived[i] = False
        if u.navigation_move_state[i] == MOVING and u.navigation_path_mode[i] != UNPLANNED:
            _check_progress(u, i)


@unchecked_kernel
def stop_at_camps(
    u: UnitColumns, b: Bins, bodies: int, c: Contacts, pairs: int, s: Bodies, room: Bytes2, camps: Camps
) -> None:
    """Say which walkers have arrived because resting friends fill the ground at their end."""
    for i in b.rows[:bodies]:
        if u.navigation_move_state[i] == IDLE:
            camps.area[_home_tile(u, i, camps)] += int(u.radius[i] ** 2 * _AREA_UNIT) + 1
    for pair in range(pairs):
        i, j = c.ends[pair, 0], c.ends[pair, 1]
        if u.navigation_move_state[i] + u.navigation_move_state[j] == IDLE + MOVING:
            i, j = (i, j) if u.navigation_move_state[i] == MOVING else (j, i)
            if _is_stopped_by(u, i, j, s, room, camps):
                u.navigation_arrived[i] = True
                if _left(u, i) > _LOST_PLACE:
                    u.navigation_returns[i] = 0
    for i in b.rows[:bodies]:
        if u.navigation_move_state[i] == IDLE:
            home = _home_tile(u, i, camps)
            camps.area[home] = camps.reach[home] = 0


@inline
def _camp_radius(u: UnitColumns, i: int, room: Bytes2, camps: Camps) -> float:
    """How far from their home the units that rest with this one need to spread."""
    home = _home_tile(u, i, camps)
    disc = math.sqrt(camps.area[home] / _AREA_UNIT / PACKING)
    if u.flying[i] or disc <= _SMALL_DISC:
        return disc
    top = max(int(home[0] - disc) + 1, 0)
    left = max(int(home[1] - disc) + 1, 0)
    if room[top, left] > 2 * disc + 1:  # no wall is near
        return disc
    if camps.reach[home] == 0:
        camps.reach[home] = _widen(room, camps, home[1] + 1, home[0] + 1, disc)
    return max(disc, camps.reach[home] * _WIDENING)


@inline
def _widen(room: Bytes2, camps: Camps, col: int, row: int, disc: float) -> int:
    """Widen a disc round a node until the open ground that is joined up inside it has the area that the disc had.

    Return its radius, in steps of widening.
    """
    width = room.shape[1]
    found = camps.found
    steps = int(disc / _WIDENING)
    needed = math.pi * disc * disc
    found[0] = row * width + col
    camps.is_found[row * width + col] = True
    inside, count = 0, 1  # `found` has those inside the disc first, and then their open neighbours
    while True:
        place = inside
        while place < count and inside < needed:
            node = found[place]
            if length(float(node % width - col), float(node // width - row)) <= steps * _WIDENING:
                found[place] = found[inside]
                found[inside] = node
                inside += 1
                for other in (node - 1, node + 1, node - width, node + width):
                    if room[other // width, other % width] and not camps.is_found[other]:
                        found[count] = other
                        camps.is_found[other] = True
                        count += 1
            place += 1
        if inside >= needed or inside == count:
            break
        steps += 1
    for node in found[:count]:
        camps.is_found[node] = False
    return steps


@inline
def _check_progress(u: UnitColumns, i: int) -> None:
    if u.navigation_aim[i, 0] != u.navigation_end[i, 0] or u.navigation_aim[i, 1] != u.navigation_end[i, 1]:
        # The way may lead away from the end, so only a jam counts as getting no nearer.
        u.navigation_best[i] = 1e9
        u.navigation_stall[i] = u.navigation_blocked_ticks[i] // 2
        return
    left = _left(u, i)
    enough = 0.01
    if left < u.navigation_best[i] - 0.25 * min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE:
        u.navigation_best[i] = left
        u.navigation_stall[i] = 0
    else:
        u.navigation_stall[i] += 1
    if u.navigation_settles[i] and u.navigation_stall[i] >= _PATIENCE:  # something is standing on the end
        enough = min(u.radius[i] + u.navigation_stall[i] / TICK_RATE, _FARTHEST_SETTLING)
    u.navigation_arrived[i] = left <= enough


@inline
def _left(u: UnitColumns, i: int) -> float:
    return length(u.navigation_end[i, 0] - u.position[i, 0], u.navigation_end[i, 1] - u.position[i, 1])


@inline
def _home_tile(u: UnitColumns, i: int, camps: Camps) -> tuple[int, int]:
    x, y = int(u.navigation_home[i, 0]), int(u.navigation_home[i, 1])
    return max(0, min(y, camps.area.shape[0] - 1)), max(0, min(x, camps.area.shape[1] - 1))


@inline
def _is_stopped_by(u: UnitColumns, i: int, j: int, s: Bodies, room: Bytes2, camps: Camps) -> bool:
    """Whether walker i touches a resting friend who shows that there is no room nearer to its end."""
    if not u.navigation_settles[i] or u.team[i] != u.team[j] or u.navigation_path_mode[i] == UNPLANNED:
        return False
    distance = length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
    if distance > 1.1 * (u.radius[i] + u.radius[j]):
        return False
    apart = length(u.navigation_home[j, 0] - u.navigation_end[i, 0], u.navigation_home[j, 1] - u.navigation_end[i, 1])
    is_stalled = u.navigation_stall[i] >= _PATIENCE
    if apart <= _SAME_END:
        return is_stalled or _left(u, i) <= _camp_radius(u, j, room, camps) + u.radius[i]
    return is_stalled and apart <= _FARTHEST_SETTLING and s.crush[j] > STANDING_OVERLAP
