"""One tick of movement: walkers step, bodies push each other apart, and those that are there stop.

Walkers push resting friends aside. Enemies, and friends that are planted, block: a walker feels its way
round them, and no crowd behind can press it through.
"""

from typing import NamedTuple

from rts.kernels.codes import PLANTED, RESTING, STRAIGHT, TICK_RATE, UNPLANNED, WALKING
from rts.kernels.geometry import length, slide, snapped
from rts.kernels.jit import Bools, Bytes2, Cells, Cells2, Floats, Floats2, Ints, helper, kernel

PASSES = 3
_LARGEST_PUSH = 0.15  # in one pass
# Overlaps, as shares of the two radii together
_RESTING_OVERLAP = 0.05  # resting friends put up with this much
_DEEPEST_SQUEEZE = 0.12  # nobody is pressed further than this into a blocker
_STANDING_OVERLAP = 0.15  # so blockers that overlap by more were put there, and make room

_NOTCHES = 6  # a walker turns aside in steps of 30 degrees, up to a half turn
_COSINES = (1.0, 0.8660254, 0.5, 0.0, -0.5, -0.8660254, -1.0)
_SINES = (0.0, 0.5, 0.8660254, 1.0, 0.8660254, 0.5, 0.0)
_VEER = 0.70710678

_PATIENCE = TICK_RATE // 2  # ticks without progress before a walker settles for less
_FARTHEST_SETTLING = 8.0
_SAME_END = 0.3
_PACKING = 0.8  # the share of a disc that a resting group covers
_AREA_UNIT = 256


class Crowd(NamedTuple):
    position: Floats2
    facing: Floats2
    radius: Floats
    flying: Bools
    team: Ints
    serial: Ints
    navigation_speed: Floats
    navigation_pace: Floats
    navigation_gait: Ints
    navigation_slips: Bools
    navigation_settles: Bools
    navigation_course: Ints
    navigation_aim: Floats2
    navigation_end: Floats2
    navigation_home: Floats2
    navigation_remaining: Floats
    navigation_turn: Ints
    navigation_bumped: Bools
    navigation_best: Floats
    navigation_stall: Ints
    navigation_arrived: Bools


class Scratch(NamedTuple):
    before: Floats2  # by row: where it stood at the start of the tick
    mark: Floats2  # and at the start of the pass
    veers: Bools
    first: Cells  # by row: its first link, or -1
    links: Cells2  # (blocker, next link)
    rested: Cells2  # by tile: the area of those who rest with their home there; all zeros between ticks


@kernel
def walk(u: Crowd, rows: Ints, pairs: Cells2, s: Scratch, room: Bytes2) -> None:
    """Step each walker toward its aim, round whatever blocks it."""
    for i in rows:
        s.before[i, 0], s.before[i, 1], s.veers[i], s.first[i] = u.position[i, 0], u.position[i, 1], False, -1
        u.navigation_arrived[i] = False
        if u.navigation_gait[i] == WALKING:
            dx, dy = u.navigation_aim[i, 0] - u.position[i, 0], u.navigation_aim[i, 1] - u.position[i, 1]
            left = length(dx, dy)
            if left > 0:
                u.facing[i, 0], u.facing[i, 1] = dx / left, dy / left
    for link in range(2 * len(pairs)):
        i, j = pairs[link >> 1, link & 1], pairs[link >> 1, 1 - (link & 1)]
        if _blocks(u, j, i):
            s.links[link, 0], s.links[link, 1], s.first[i] = j, s.first[i], link
        elif _is_oncoming(u, i, j):
            s.veers[i] = True
    for i in rows:
        if u.navigation_gait[i] != WALKING:
            continue
        left = length(u.navigation_aim[i, 0] - u.position[i, 0], u.navigation_aim[i, 1] - u.position[i, 1])
        stride = min(min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE, left)
        dx, dy = u.facing[i, 0] * stride, u.facing[i, 1] * stride
        if s.veers[i] and left > 2 * u.radius[i]:
            dx, dy = (dx - dy) * _VEER, (dx + dy) * _VEER
        if stride > 0 and (s.first[i] >= 0 or u.navigation_turn[i]):
            dx, dy = _feel_the_way(u, i, s, room, dx, dy)
        _shift(u, i, room, u.position[i, 0], u.position[i, 1], dx, dy)


@helper
def _blocks(u: Crowd, j: int, i: int) -> bool:
    if u.team[i] != u.team[j] or u.navigation_speed[j] == 0:
        return True
    return u.navigation_gait[j] == PLANTED and not u.navigation_slips[i]


@helper
def _is_oncoming(u: Crowd, i: int, j: int) -> bool:
    if u.navigation_gait[i] != WALKING or u.navigation_gait[j] != WALKING or u.navigation_slips[i]:
        return False
    if u.facing[i, 0] * u.facing[j, 0] + u.facing[i, 1] * u.facing[j, 1] > -0.5:
        return False
    ahead = (u.position[j, 0] - u.position[i, 0]) * u.facing[i, 0]
    ahead += (u.position[j, 1] - u.position[i, 1]) * u.facing[i, 1]
    apart = abs(u.navigation_end[i, 0] - u.navigation_end[j, 0]) + abs(u.navigation_end[i, 1] - u.navigation_end[j, 1])
    return ahead > 0 and apart > _SAME_END


@helper
def _feel_the_way(u: Crowd, i: int, s: Scratch, room: Bytes2, dx: float, dy: float) -> tuple[float, float]:
    """Turn a step aside as little as will pass the blockers.

    A walker keeps to the side that it chose, and turns back one notch a tick. So it follows the outline of a
    whole line or ring, and does not fall back into each hollow.
    """
    turn = u.navigation_turn[i]
    side = 1 if turn > 0 or (turn == 0 and u.serial[i] & 1) else -1
    for attempt in range(2 * _NOTCHES + 1):
        if turn == 0:
            notches = (attempt + 1) // 2 * (side if attempt % 2 else -side)
        else:
            notches = abs(turn) - 1 + attempt
            notches = side * (notches if notches <= _NOTCHES else max(_NOTCHES - notches, -_NOTCHES))
        cosine, sine = _COSINES[abs(notches)], _SINES[abs(notches)] * (1 if notches > 0 else -1)
        step_x, step_y = dx * cosine - dy * sine, dx * sine + dy * cosine
        free = _free_share(u, i, s, step_x, step_y)
        if notches == 0 and free > 0.1:
            u.navigation_turn[i] = 0
            return step_x * free, step_y * free
        if free == 1 and not _is_into_wall(u, i, room, step_x, step_y):
            u.navigation_turn[i] = notches
            return step_x, step_y
    u.navigation_turn[i] = 0
    return 0.0, 0.0


@helper
def _free_share(u: Crowd, i: int, s: Scratch, dx: float, dy: float) -> float:
    """How much of a step can be taken before it meets a blocker."""
    free, link, squared = 1.0, s.first[i], dx * dx + dy * dy
    while link >= 0:
        j, link = s.links[link, 0], s.links[link, 1]
        to_x, to_y = s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1]
        toward = to_x * dx + to_y * dy
        outside = to_x * to_x + to_y * to_y - (0.98 * (u.radius[i] + u.radius[j])) ** 2
        if toward > 0 and toward * toward > squared * outside:
            free = min(free, max((toward - (toward * toward - squared * outside) ** 0.5) / squared, 0.0))
    return free


@helper
def _is_into_wall(u: Crowd, i: int, room: Bytes2, dx: float, dy: float) -> bool:
    if u.flying[i]:
        return False
    x, y = slide(room, u.radius[i], u.position[i, 0], u.position[i, 1], dx, dy)
    return (x - u.position[i, 0]) * dx + (y - u.position[i, 1]) * dy < 0.5 * (dx * dx + dy * dy)


@helper
def _shift(u: Crowd, i: int, room: Bytes2, x: float, y: float, dx: float, dy: float) -> None:
    if u.flying[i]:
        new_x, new_y = (max(0.0, min(x + dx, room.shape[1] - 2.01)), max(0.0, min(y + dy, room.shape[0] - 2.01)))
    else:
        new_x, new_y = slide(room, u.radius[i], x, y, dx, dy)
        u.navigation_bumped[i] |= abs(new_x - x - dx) + abs(new_y - y - dy) > 1e-6
    u.position[i, 0], u.position[i, 1] = new_x, new_y


@kernel
def separate(u: Crowd, rows: Ints, pairs: Cells2, s: Scratch, room: Bytes2, tick: int) -> bool:
    """Push overlapping bodies apart, and return whether anyone has moved in this tick."""
    for sweep in range(PASSES):
        for i in rows:
            s.mark[i, 0], s.mark[i, 1] = u.position[i, 0], u.position[i, 1]
        pushed = False
        for index in range(len(pairs)):
            pair = index if (sweep + tick) & 1 else len(pairs) - 1 - index  # so that no seat always goes first
            pushed |= _push_apart(u, pairs[pair, 0], pairs[pair, 1])
        if not pushed:
            break
        for i in rows:
            dx, dy = u.position[i, 0] - s.mark[i, 0], u.position[i, 1] - s.mark[i, 1]
            if dx or dy:
                share = min(1.0, _LARGEST_PUSH / length(dx, dy))
                _shift(u, i, room, s.mark[i, 0], s.mark[i, 1], dx * share, dy * share)
    moved = False
    for i in rows:
        x, y = snapped(u.position[i, 0]), snapped(u.position[i, 1])
        if _is_squeezed(u, i, s, x, y):
            x, y = s.before[i, 0], s.before[i, 1]
        u.position[i, 0], u.position[i, 1] = x, y
        moved |= x != s.before[i, 0] or y != s.before[i, 1]
    return moved


@helper
def _push_apart(u: Crowd, i: int, j: int) -> bool:
    dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
    touching = u.radius[i] + u.radius[j]
    if dx * dx + dy * dy >= touching * touching:
        return False
    distance = length(dx, dy)
    share, tolerance = _share_of_push(u, i, j)
    depth = touching - distance
    if share < 0 or depth <= tolerance * touching:
        return False
    if distance == 0:  # on one spot: part along a line that differs from pair to pair
        dx, dy = ((u.serial[i] * 7 + u.serial[j] * 3) % 11 - 5.5, (u.serial[i] * 5 + u.serial[j] * 11) % 13 - 6.5)
    elif u.team[i] == u.team[j] and u.navigation_gait[i] + u.navigation_gait[j] == RESTING + WALKING:
        # A resting friend gives way to the side, or it would be swept along.
        walker = i if u.navigation_gait[i] == WALKING else j
        side_x, side_y = -u.facing[walker, 1], u.facing[walker, 0]
        aside = distance if dx * side_x + dy * side_y >= 0 else -distance
        dx, dy = dx + 0.5 * aside * side_x, dy + 0.5 * aside * side_y
    depth /= length(dx, dy)
    u.position[i, 0] -= dx * depth * share
    u.position[i, 1] -= dy * depth * share
    u.position[j, 0] += dx * depth * (1 - share)
    u.position[j, 1] += dy * depth * (1 - share)
    return True


@helper
def _share_of_push(u: Crowd, i: int, j: int) -> tuple[float, float]:
    """How much of a push i takes (negative if they ignore each other), and the overlap that they allow."""
    gait_i, gait_j, friends = u.navigation_gait[i], u.navigation_gait[j], u.team[i] == u.team[j]
    if u.navigation_speed[i] == 0 or u.navigation_speed[j] == 0:
        return (1.0 if u.navigation_speed[i] else 0.0 if u.navigation_speed[j] else -1.0), _RESTING_OVERLAP
    if friends and ((u.navigation_slips[i] and gait_i == WALKING) or (u.navigation_slips[j] and gait_j == WALKING)):
        return -1.0, 0.0
    by_weight = u.radius[j] ** 2 / (u.radius[i] ** 2 + u.radius[j] ** 2)
    if gait_i != WALKING and gait_j != WALKING:
        if friends and gait_i != gait_j:
            return (1.0 if gait_i == RESTING else 0.0), _RESTING_OVERLAP
        return by_weight, (_RESTING_OVERLAP if friends and gait_i == RESTING else _STANDING_OVERLAP)
    if gait_i == gait_j:
        return by_weight, 0.0
    walkers_share = 0.1 if friends and gait_i + gait_j == RESTING + WALKING else 1.0
    return (walkers_share if gait_i == WALKING else 1 - walkers_share), (0.0 if friends else 0.03)


@helper
def _is_squeezed(u: Crowd, i: int, s: Scratch, x: float, y: float) -> bool:
    link = s.first[i]
    while link >= 0:
        j, link = s.links[link, 0], s.links[link, 1]
        now = length(s.before[j, 0] - x, s.before[j, 1] - y)
        was = length(s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1])
        touching = u.radius[i] + u.radius[j]
        if now < min(was, (1 - _DEEPEST_SQUEEZE) * touching) and was > touching / 2:
            return True
    return False


@kernel
def arrive(u: Crowd, rows: Ints, pairs: Cells2, s: Scratch) -> None:
    """Mark the walkers that are at their end, or as near as the crowd lets them come."""
    for i in rows:
        if u.navigation_gait[i] == RESTING:
            s.rested[_tile(s, u.navigation_home, i)] += int(u.radius[i] ** 2 * _AREA_UNIT) + 1
        elif u.navigation_gait[i] == WALKING and u.navigation_course[i] != UNPLANNED:
            left = _left(u, i)
            if left < u.navigation_best[i] - 0.25 * min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE:
                u.navigation_best[i], u.navigation_stall[i] = left, 0
            else:
                u.navigation_stall[i] += 1
            if u.navigation_course[i] == STRAIGHT:
                u.navigation_remaining[i] = left
            enough = 0.01
            if u.navigation_settles[i] and u.navigation_stall[i] >= _PATIENCE:
                enough = min(u.radius[i] + u.navigation_stall[i] / TICK_RATE, _FARTHEST_SETTLING)
            u.navigation_arrived[i] = left <= enough and u.navigation_remaining[i] <= enough + 2
    for link in range(2 * len(pairs)):
        i, j = pairs[link >> 1, link & 1], pairs[link >> 1, 1 - (link & 1)]
        if u.navigation_gait[j] == RESTING and u.navigation_gait[i] == WALKING and _meets_its_group(u, i, j):
            disc = (s.rested[_tile(s, u.navigation_home, j)] / _AREA_UNIT / _PACKING) ** 0.5 + u.radius[i]
            u.navigation_arrived[i] |= _left(u, i) <= disc or u.navigation_stall[i] >= _PATIENCE
    for i in rows:
        if u.navigation_gait[i] == RESTING:
            s.rested[_tile(s, u.navigation_home, i)] = 0


@helper
def _left(u: Crowd, i: int) -> float:
    return length(u.navigation_end[i, 0] - u.position[i, 0], u.navigation_end[i, 1] - u.position[i, 1])


@helper
def _tile(s: Scratch, points: Floats2, i: int) -> tuple[int, int]:
    height, width = s.rested.shape
    return max(0, min(int(points[i, 1]), height - 1)), max(0, min(int(points[i, 0]), width - 1))


@helper
def _meets_its_group(u: Crowd, i: int, j: int) -> bool:
    """Whether walker i touches a friend who has come to rest at the same end."""
    if not u.navigation_settles[i] or u.team[i] != u.team[j] or u.navigation_course[i] == UNPLANNED:
        return False
    apart = length(u.navigation_home[j, 0] - u.navigation_end[i, 0], u.navigation_home[j, 1] - u.navigation_end[i, 1])
    distance = length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
    return apart <= _SAME_END and distance <= 1.1 * (u.radius[i] + u.radius[j])
