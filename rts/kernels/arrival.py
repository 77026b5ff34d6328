"""When a walker is there: at its end, or as near to it as the crowd lets it come.

Without the second case a group would orbit its goal for ever. A walker stops on touching a friend who has come to
rest at the same end, once it is inside a disc large enough for all who have, or once there is no getting nearer.
"""

import math

from rts.kernels.codes import RESTING, TICK_RATE, UNPLANNED, WALKING
from rts.kernels.contacts import Bins, Contacts
from rts.kernels.geometry import length
from rts.kernels.jit import Cells2, helper, stage
from rts.kernels.units import Units

PACKING = 0.8  # the share of a disc that a resting group covers
_PATIENCE = TICK_RATE // 2  # ticks without progress before a walker settles for less
_FARTHEST_SETTLING = 8.0
_SAME_END = 0.3
_AREA_UNIT = 1024


@stage
def arrive(u: Units, b: Bins, bodies: int, c: Contacts, pairs: int, rested: Cells2) -> None:
    """`rested` is scratch, by tile: the area of those who rest with their home there. It is left all zeros."""
    for i in b.rows[:bodies]:
        u.navigation_arrived[i] = False
        if u.navigation_gait[i] == RESTING:
            rested[_home_tile(u, i, rested)] += int(u.radius[i] ** 2 * _AREA_UNIT) + 1
        elif u.navigation_gait[i] == WALKING and u.navigation_course[i] != UNPLANNED:
            _check_progress(u, i)
    for pair in range(pairs):
        i, j = c.ends[pair, 0], c.ends[pair, 1]
        if u.navigation_gait[i] + u.navigation_gait[j] == RESTING + WALKING:
            i, j = (i, j) if u.navigation_gait[i] == WALKING else (j, i)
            if _meets_its_group(u, i, j):
                disc = math.sqrt(rested[_home_tile(u, j, rested)] / _AREA_UNIT / PACKING) + u.radius[i]
                u.navigation_arrived[i] |= _left(u, i) <= disc or u.navigation_stall[i] >= _PATIENCE
    for i in b.rows[:bodies]:
        if u.navigation_gait[i] == RESTING:
            rested[_home_tile(u, i, rested)] = 0


@helper
def _check_progress(u: Units, i: int) -> None:
    if u.navigation_aim[i, 0] != u.navigation_end[i, 0] or u.navigation_aim[i, 1] != u.navigation_end[i, 1]:
        # The way may lead away from the end, so only a jam counts as getting no nearer.
        u.navigation_best[i], u.navigation_stall[i] = 1e9, u.navigation_jam[i] // 2
        return
    left, enough = _left(u, i), 0.01
    if left < u.navigation_best[i] - 0.25 * min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE:
        u.navigation_best[i], u.navigation_stall[i] = left, 0
    else:
        u.navigation_stall[i] += 1
    if u.navigation_settles[i] and u.navigation_stall[i] >= _PATIENCE:  # something is standing on the end
        enough = min(u.radius[i] + u.navigation_stall[i] / TICK_RATE, _FARTHEST_SETTLING)
    u.navigation_arrived[i] = left <= enough


@helper
def _left(u: Units, i: int) -> float:
    return length(u.navigation_end[i, 0] - u.position[i, 0], u.navigation_end[i, 1] - u.position[i, 1])


@helper
def _home_tile(u: Units, i: int, rested: Cells2) -> tuple[int, int]:
    x, y = int(u.navigation_home[i, 0]), int(u.navigation_home[i, 1])
    return max(0, min(y, rested.shape[0] - 1)), max(0, min(x, rested.shape[1] - 1))


@helper
def _meets_its_group(u: Units, i: int, j: int) -> bool:
    """Whether walker i touches a friend who has come to rest at the same end."""
    if not u.navigation_settles[i] or u.team[i] != u.team[j] or u.navigation_course[i] == UNPLANNED:
        return False
    apart = length(u.navigation_home[j, 0] - u.navigation_end[i, 0], u.navigation_home[j, 1] - u.navigation_end[i, 1])
    distance = length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
    return apart <= _SAME_END and distance <= 1.1 * (u.radius[i] + u.radius[j])
