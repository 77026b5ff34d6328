"""One tick of movement: walkers step, and then bodies push each other apart.

Walkers push resting friends aside. Enemies, and friends that are planted, block: a walker feels its way round them,
and no crowd behind can press it through.
"""

import math
from typing import NamedTuple

from rts.kernels.codes import BY_FIELD, CONTACT_SLACK, PLANTED, RESTING, TICK_RATE, WALKING
from rts.kernels.geometry import is_by_wall, length, slide, snapped
from rts.kernels.jit import Bools, Bytes2, Cells, Cells2, Floats, Floats2, Rows, Rows2, helper, steady_kernel
from rts.kernels.units import Units

_PASSES = 3
_LARGEST_PUSH = 0.15  # in one pass

# Overlaps, as shares of the two radii together
_BRUSH = 0.02  # a walker may come this far into a blocker by itself
_RESTING_OVERLAP = 0.05  # resting friends put up with this much
_DEEPEST_SQUEEZE = 0.12  # nobody is pressed further than this into a blocker
_STANDING_OVERLAP = 0.15  # so blockers that overlap by more were put there, and make room
_CRUSH = 0.2  # a walker waits for a friend ahead who is held up and this hard pressed, or crowds would only tighten
_PASSING_OVERLAP = 0.15  # oncoming friends turn their shoulders this much, and more the longer they are jammed

# A walker turns aside in notches of 30 degrees. To get out of a cup it may have to turn by more than half.
_HALF_TURN, _WIDEST_TURN = 6, 10
_COSINES = (1.0, 0.8660254, 0.5, 0.0, -0.5, -0.8660254, -1.0, -0.8660254, -0.5, 0.0, 0.5, 0.8660254)
_VEER = 0.70710678
_SIDE_MEMORY = 8  # ticks of free walking before it forgets which way round it was going
_WEDGED = 3 * TICK_RATE  # ticks at the mouth of a gap
_WORST_JAM = 60


class Scratch(NamedTuple):
    before: Floats2  # by row: where it stood at the start of the tick
    mark: Floats2  # and at the start of the pass
    veers: Bools
    eagerness: Floats  # the share of its stride that the friends ahead let it take
    crush: Floats  # the deepest overlap that it has, if it rests
    first: Cells  # its first link, or -1
    links: Cells2  # (blocker, next link)
    terms: Floats2  # by pair: how near they may be, and the share of a push that the first takes


@steady_kernel
def walk(u: Units, rows: Rows, pairs: Rows2, s: Scratch, room: Bytes2) -> None:
    """Step each walker toward its aim, round whatever blocks it."""
    for i in rows:
        s.before[i, 0], s.before[i, 1] = u.position[i, 0], u.position[i, 1]
        s.veers[i], s.eagerness[i], s.crush[i], s.first[i] = False, 1.0, 0.0, -1
        lingers = False
        if u.navigation_gait[i] == WALKING:
            dx, dy = u.navigation_aim[i, 0] - u.position[i, 0], u.navigation_aim[i, 1] - u.position[i, 1]
            left = length(dx, dy)
            if left > 0:
                u.facing[i, 0], u.facing[i, 1] = dx / left, dy / left
            lingers = _is_at_gap(u, i, room, left)
        u.navigation_linger[i] = (
            min(u.navigation_linger[i] + 1, 3 * _WEDGED) if lingers else max(u.navigation_linger[i] - 3, 0)
        )
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        if u.navigation_gait[i] + u.navigation_gait[j] == RESTING:
            depth = _overlap(u, i, j)
            s.crush[i], s.crush[j] = max(s.crush[i], depth), max(s.crush[j], depth)
    for pair in range(len(pairs)):
        s.terms[pair, 0], s.terms[pair, 1] = _terms(u, pairs[pair, 0], pairs[pair, 1])
        for end in range(2):
            i, j = pairs[pair, end], pairs[pair, 1 - end]
            if _blocks(u, j, i):
                link = 2 * pair + end
                s.links[link, 0], s.links[link, 1], s.first[i] = j, s.first[i], link
            elif u.navigation_gait[i] == WALKING and s.terms[pair, 0] > 0:
                _heed_friend(u, i, j, s)
    for i in rows:
        if u.navigation_gait[i] != WALKING:
            continue
        left = length(u.navigation_aim[i, 0] - u.position[i, 0], u.navigation_aim[i, 1] - u.position[i, 1])
        stride = min(_stride(u, i) * s.eagerness[i], left)
        if s.first[i] >= 0:  # with a longer one, a wall could turn it past a blocker that it was clear of
            stride = min(stride, 2 * u.radius[i])
        dx, dy = u.facing[i, 0] * stride, u.facing[i, 1] * stride
        if s.veers[i] and left > 2 * u.radius[i]:
            dx, dy = (dx - dy) * _VEER, (dx + dy) * _VEER
        if stride > 0 and (s.first[i] >= 0 or u.navigation_side[i]):
            dx, dy = _feel_the_way(u, i, s, room, dx, dy)
        if stride < left:  # what snapping took from its last step, or slow units would walk at the wrong speed
            dx, dy = dx + u.navigation_carry[i, 0], dy + u.navigation_carry[i, 1]
        _shift(u, i, room, u.position[i, 0], u.position[i, 1], dx, dy)


@helper
def _stride(u: Units, i: int) -> float:
    return min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE


@helper
def _overlap(u: Units, i: int, j: int) -> float:
    distance = length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
    return 1 - distance / (u.radius[i] + u.radius[j])


@helper
def _blocks(u: Units, j: int, i: int) -> bool:
    if u.team[i] != u.team[j] or u.navigation_speed[j] == 0:
        return True
    return u.navigation_gait[j] == PLANTED and not u.navigation_slips[i]


@helper
def _are_opposed(u: Units, i: int, j: int) -> bool:
    """Whether two walkers have to get past each other, and are not just closing on one point from two sides."""
    if u.facing[i, 0] * u.facing[j, 0] + u.facing[i, 1] * u.facing[j, 1] >= -0.3:
        return False
    return u.navigation_aim[i, 0] != u.navigation_aim[j, 0] or u.navigation_aim[i, 1] != u.navigation_aim[j, 1]


@helper
def _is_at_gap(u: Units, i: int, room: Bytes2, left: float) -> bool:
    """Whether a walker is beside a wall, and can see no further along its way than the next few steps."""
    if u.flying[i] or left > 2 * u.radius[i] + 2 or u.navigation_course[i] < BY_FIELD:
        return False
    return is_by_wall(room, u.radius[i], u.position[i, 0], u.position[i, 1])


@helper
def _wedge(u: Units, i: int, j: int) -> float:
    """Friends who reach a gap abreast could hold each other out of it for ever, so the younger slowly gives."""
    return max(max(u.navigation_linger[i], u.navigation_linger[j]) / _WEDGED - 1, 0.0)


@helper
def _terms(u: Units, i: int, j: int) -> tuple[float, float]:
    """How near two bodies may be before they push (0 if they ignore each other), and the share that i takes."""
    gait_i, gait_j, friends = u.navigation_gait[i], u.navigation_gait[j], u.team[i] == u.team[j]
    share = u.radius[j] ** 2 / (u.radius[i] ** 2 + u.radius[j] ** 2)
    slips = (u.navigation_slips[i] and gait_i == WALKING) or (u.navigation_slips[j] and gait_j == WALKING)
    if u.navigation_speed[i] == 0 or u.navigation_speed[j] == 0:
        share = 1.0 if u.navigation_speed[i] else 0.0
        overlap = _RESTING_OVERLAP if u.navigation_speed[i] or u.navigation_speed[j] else 1.0
    elif friends and slips:
        overlap = 1.0
    elif gait_i == WALKING and gait_j == WALKING:
        jam = max(u.navigation_jam[i], u.navigation_jam[j])
        overlap = min(_PASSING_OVERLAP + jam / _WORST_JAM, 1.0) if friends and _are_opposed(u, i, j) else 0.0
        if friends and _wedge(u, i, j) > overlap:
            share, overlap = (0.0 if u.serial[i] < u.serial[j] else 1.0), min(_wedge(u, i, j), 1.0)
    elif friends and gait_i != gait_j and (gait_i == RESTING or gait_j == RESTING):
        firm_share = 0.1 if gait_i == WALKING or gait_j == WALKING else 0.0
        share, overlap = (1 - firm_share if gait_i == RESTING else firm_share), _BRUSH
    elif gait_i == WALKING or gait_j == WALKING:
        share, overlap = (1.0 if gait_i == WALKING else 0.0), 2 * _BRUSH
    else:
        overlap = _RESTING_OVERLAP if friends and gait_i == RESTING else _STANDING_OVERLAP
    return (u.radius[i] + u.radius[j]) * (1 - overlap), share


@helper
def _heed_friend(u: Units, i: int, j: int, s: Scratch) -> None:
    """Walker i keeps right of an oncoming friend, and does not crush one that is in front."""
    dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
    ahead, aside = dx * u.facing[i, 0] + dy * u.facing[i, 1], dy * u.facing[i, 0] - dx * u.facing[i, 1]
    walks = u.navigation_gait[j] == WALKING
    if walks and aside < 0 and u.navigation_side[i] < 0 < u.navigation_side[j]:
        # They are going round the same blockers in opposite ways, and have met. The same way always wins.
        u.navigation_side[i], u.navigation_turn[i] = -u.navigation_side[i], -u.navigation_turn[i]
    elif ahead > 0 and walks and _are_opposed(u, i, j):
        s.veers[i] = True
    elif ahead > abs(aside) and u.navigation_turn[i] == 0 and u.navigation_linger[i] < _WEDGED:
        depth = max(_overlap(u, i, j), s.crush[j]) - (_CRUSH if walks and not u.navigation_jam[j] else 0.0)
        s.eagerness[i] = max(0.0, min(s.eagerness[i], 2 - 2 * depth / _CRUSH))


@helper
def _feel_the_way(u: Units, i: int, s: Scratch, room: Bytes2, dx: float, dy: float) -> tuple[float, float]:
    """Turn a step aside as little as will pass the blockers.

    A walker keeps to the side that it chose, and turns back one notch a tick. So it follows the outline of a whole
    line or ring, and does not fall back into each hollow.
    """
    turn, memory = abs(u.navigation_turn[i]), u.navigation_side[i]
    side = 1 if memory > 0 or (memory == 0 and u.serial[i] & 1) else -1
    notches = side * max(turn - 1, 0)
    for attempt in range(_WIDEST_TURN + _HALF_TURN + 1):
        cosine, sine = _COSINES[notches % 12], _COSINES[(notches - 3) % 12]
        step_x, step_y = dx * cosine - dy * sine, dx * sine + dy * cosine
        free = _free_share(u, i, s, step_x, step_y)
        if notches == 0 and (free == 1 or (free > 0.1 and memory == 0)):
            u.navigation_turn[i], u.navigation_side[i] = 0, side * max(abs(memory) - 1, 0)
            return step_x * free, step_y * free
        if free == 1 and not _is_into_wall(u, i, room, step_x, step_y):
            u.navigation_turn[i], u.navigation_side[i] = notches, _SIDE_MEMORY if notches > 0 else -_SIDE_MEMORY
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


@helper
def _free_share(u: Units, i: int, s: Scratch, dx: float, dy: float) -> float:
    """How much of a step can be taken before it meets a blocker."""
    free, link, squared = 1.0, s.first[i], dx * dx + dy * dy
    while link >= 0:
        j, link = s.links[link, 0], s.links[link, 1]
        to_x, to_y = s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1]
        toward = to_x * dx + to_y * dy
        outside = to_x * to_x + to_y * to_y - ((1 - _BRUSH) * (u.radius[i] + u.radius[j])) ** 2
        if toward > 0 and toward * toward > squared * outside:
            free = min(free, max((toward - math.sqrt(toward * toward - squared * outside)) / squared, 0.0))
    return free


@helper
def _is_into_wall(u: Units, i: int, room: Bytes2, dx: float, dy: float) -> bool:
    if u.flying[i]:
        return False
    x, y = slide(room, u.radius[i], u.position[i, 0], u.position[i, 1], dx, dy)
    return (x - u.position[i, 0]) * dx + (y - u.position[i, 1]) * dy < 0.5 * (dx * dx + dy * dy)


@helper
def _shift(u: Units, i: int, room: Bytes2, x: float, y: float, dx: float, dy: float) -> None:
    if u.flying[i]:
        new_x, new_y = max(0.0, min(x + dx, room.shape[1] - 2.01)), max(0.0, min(y + dy, room.shape[0] - 2.01))
    else:
        new_x, new_y = slide(room, u.radius[i], x, y, dx, dy)
        u.navigation_bumped[i] |= abs(new_x - x - dx) + abs(new_y - y - dy) > 1e-6
    u.position[i, 0], u.position[i, 1] = new_x, new_y


@steady_kernel
def separate(u: Units, rows: Rows, pairs: Rows2, s: Scratch, room: Bytes2, tick: int) -> bool:
    """Push overlapping bodies apart, and return whether anyone has moved in this tick."""
    for i in rows:
        s.mark[i, 0], s.mark[i, 1] = u.position[i, 0], u.position[i, 1]
    for sweep in range(_PASSES):
        pushed = False
        for index in range(len(pairs)):
            pair = index if (sweep + tick) & 1 else len(pairs) - 1 - index  # so that no seat always goes first
            i, j = pairs[pair, 0], pairs[pair, 1]
            dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
            if dx * dx + dy * dy < s.terms[pair, 0] ** 2:
                _push_apart(u, i, j, dx, dy, s.terms[pair, 0], s.terms[pair, 1])
                pushed = True
        if not pushed:
            break
        for i in rows:
            dx, dy = u.position[i, 0] - s.mark[i, 0], u.position[i, 1] - s.mark[i, 1]
            if dx or dy:
                share = 1.0 if dx * dx + dy * dy <= _LARGEST_PUSH**2 else _LARGEST_PUSH / length(dx, dy)
                _shift(u, i, room, s.mark[i, 0], s.mark[i, 1], dx * share, dy * share)
                s.mark[i, 0], s.mark[i, 1] = u.position[i, 0], u.position[i, 1]
    moved = False
    for i in rows:
        dx, dy = u.position[i, 0] - s.before[i, 0], u.position[i, 1] - s.before[i, 1]
        farthest = max(_stride(u, i) * (u.navigation_gait[i] == WALKING), CONTACT_SLACK) + CONTACT_SLACK
        if dx * dx + dy * dy > farthest * farthest:  # any further, and it could meet a blocker that it did not know of
            share = farthest / length(dx, dy)
            _shift(u, i, room, s.before[i, 0], s.before[i, 1], dx * share, dy * share)
        x, y = snapped(u.position[i, 0]), snapped(u.position[i, 1])
        u.navigation_carry[i, 0], u.navigation_carry[i, 1] = u.position[i, 0] - x, u.position[i, 1] - y
        if u.navigation_gait[i] != WALKING:
            u.navigation_carry[i, 0] = u.navigation_carry[i, 1] = 0.0
        if _is_squeezed(u, i, s, x, y):
            x, y = s.before[i, 0], s.before[i, 1]
        u.position[i, 0], u.position[i, 1] = x, y
        dx, dy = x - s.before[i, 0], y - s.before[i, 1]
        moved |= dx != 0 or dy != 0
        is_jammed = dx * u.facing[i, 0] + dy * u.facing[i, 1] < 0.25 * _stride(u, i)
        jam = u.navigation_jam[i] + (2 if is_jammed else -1)
        u.navigation_jam[i] = max(0, min(jam, _WORST_JAM)) if u.navigation_gait[i] == WALKING else 0
    return moved


@helper
def _push_apart(u: Units, i: int, j: int, dx: float, dy: float, nearest: float, share: float) -> None:
    distance = size = length(dx, dy)
    # Going a little past what they put up with lets them come to rest.
    depth = min(nearest + _RESTING_OVERLAP * (u.radius[i] + u.radius[j]), u.radius[i] + u.radius[j]) - distance
    if distance == 0:  # on one spot: part along a line that differs from pair to pair
        dx, dy = (u.serial[i] * 7 + u.serial[j] * 3) % 11 - 5.5, (u.serial[i] * 5 + u.serial[j] * 11) % 13 - 6.5
        size = length(dx, dy)
    elif u.navigation_gait[i] + u.navigation_gait[j] == RESTING + WALKING and 0 < share < 1:
        # A resting friend gives way to the side, or it would be swept along.
        walker = i if u.navigation_gait[i] == WALKING else j
        side_x, side_y = -u.facing[walker, 1], u.facing[walker, 0]
        aside = distance if dx * side_x + dy * side_y >= 0 else -distance
        dx, dy = dx + 0.5 * aside * side_x, dy + 0.5 * aside * side_y
        size = length(dx, dy)
    depth /= size
    u.position[i, 0] -= dx * depth * share
    u.position[i, 1] -= dy * depth * share
    u.position[j, 0] += dx * depth * (1 - share)
    u.position[j, 1] += dy * depth * (1 - share)


@helper
def _is_squeezed(u: Units, i: int, s: Scratch, x: float, y: float) -> bool:
    """Whether the way to (x, y) goes too deep into a blocker. One that was put inside a crowd of friends, or of
    enemies, is let through them, or it could never get out."""
    dx, dy = x - s.before[i, 0], y - s.before[i, 1]
    is_planted = u.navigation_gait[i] == PLANTED
    link, squeezed, inside = s.first[i] if dx or dy else -1, 0, 0
    while link >= 0:
        j, link = s.links[link, 0], s.links[link, 1]
        to_x, to_y = s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1]
        along = max(0.0, min((to_x * dx + to_y * dy) / (dx * dx + dy * dy), 1.0))
        was, nearest = to_x * to_x + to_y * to_y, (to_x - along * dx) ** 2 + (to_y - along * dy) ** 2
        touching, side = u.radius[i] + u.radius[j], 1 if u.team[i] == u.team[j] else 2
        if nearest < min(was, ((1 - _DEEPEST_SQUEEZE) * touching) ** 2):
            squeezed |= side
        if was < ((1 - _STANDING_OVERLAP) * touching) ** 2 and u.navigation_gait[j] != WALKING:
            inside |= 3 if was < ((1 - 2 * _STANDING_OVERLAP) * touching) ** 2 and is_planted else side
    return squeezed & ~inside != 0
