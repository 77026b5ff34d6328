"""How bodies that meet treat each other. `walking` and then `pushing` act on what is worked out here.

Walkers push resting friends aside. Enemies, and friends that are planted, block: a walker feels its way round them,
and no crowd behind can press it through.

Who meets whom is hard to predict, so the loops over pairs use a table and `&`, where branches would be plainer.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.jit.arrays import Bools, Bytes2, Cells, Floats, Floats2, Rows
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, noinline, select
from rts.engine.pathing.geometry import has_clearance, is_by_wall, length, slide
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.broadphase import Contacts
from rts.sim.movement.modes import ANCHORED, BY_FIELD, IDLE, MOVING

# Overlaps, as shares of the two radii together
BRUSH = 0.02  # a walker may come this far into a blocker by itself
RESTING_OVERLAP = 0.05  # resting friends put up with this much
DEEPEST_SQUEEZE = 0.12  # nobody is pressed further than this into a blocker
STANDING_OVERLAP = 0.15  # so blockers that overlap by more were put there, and make room
CRUSH = 0.2  # a walker waits for a friend ahead who is held up and this hard pressed, or crowds would only tighten
_PASSING_OVERLAP = 0.15  # oncoming friends turn their shoulders this much, and more the longer they are jammed

# Resting friends with no room to part would shuffle for ever, so those who are jostled on the spot put up with more.
_JOSTLING_GRACE = 2 * TICK_RATE  # ticks before they start to
_YIELD_A_TICK = 0.0008

WORST_JAM = 60
_WEDGED = 3 * TICK_RATE  # ticks at the mouth of a gap
_SHORT_STRIDE = 0.37  # with its pushes, this takes a body less than a tile, and less than half of one at a time
_PAIRS_A_TURN = 64  # or so, which keeps a turn's bodies near each other in memory
_BY_SIZE = -1.0
# How a pair of bodies, i and j, treat each other, as bits. Those abreast are friends who both walk.
_I_BLOCKED = 1
_J_BLOCKED = 2
_I_HEEDS = 4
_J_HEEDS = 8
_ABREAST = 16


class Bodies(Columns):
    """Scratch, by row."""

    before: Floats2  # where it stood at the start of the tick
    mark: Floats2  # and at the start of the pass
    manner: Rows  # its place in `_MANNERS`
    is_free: Bools  # it can meet no wall in this tick
    veers: Bools
    may_wait: Bools  # for a friend ahead
    passing: Floats  # the overlap that it puts up with from an oncoming one
    slack: Floats  # the overlap that one behind need not wait for
    crush: Floats  # the deepest overlap that it has, if it rests
    pressure: Floats  # the deepest that it is to wait for, if it walks
    first_link: Cells  # to a blocker, or -1. A link is twice a contact's number, plus the end that is blocked.
    next_turn: Rows


class _Manner(NamedTuple):
    is_fixed: bool
    slips: bool
    gait: int


def _terms(one: _Manner, other: _Manner, friends: bool) -> tuple[float, float]:
    """The overlap that two bodies put up with, and the share of a push that the first takes."""
    gaits = {one.gait, other.gait}
    if one.is_fixed or other.is_fixed:
        return 1.0 if one.is_fixed and other.is_fixed else RESTING_OVERLAP, not one.is_fixed
    if friends and any(each.slips and each.gait == MOVING for each in (one, other)):
        return 1.0, _BY_SIZE
    if gaits == {MOVING}:
        return 0.0, _BY_SIZE  # for friends, see `_meet`
    if friends and IDLE in gaits and len(gaits) == 2:
        firm_share = 0.1 if MOVING in gaits else 0.0
        return BRUSH, 1 - firm_share if one.gait == IDLE else firm_share
    if MOVING in gaits:
        return 2 * BRUSH, one.gait == MOVING
    return RESTING_OVERLAP if friends and one.gait == IDLE else STANDING_OVERLAP, _BY_SIZE


def _ways(i: _Manner, j: _Manner, friends: bool) -> int:
    overlap = _terms(i, j, friends)[0]
    ways = _ABREAST * (friends and overlap == 0)
    for one, other, blocked, heeds in ((i, j, _I_BLOCKED, _I_HEEDS), (j, i, _J_BLOCKED, _J_HEEDS)):
        if not friends or other.is_fixed or (other.gait == ANCHORED and not one.slips):
            ways |= blocked
        elif one.gait == MOVING and overlap < 1:
            ways |= heeds
    return ways


_MANNERS = [_Manner(*each) for each in product((False, True), (False, True), (IDLE, MOVING, ANCHORED))]
_MANNER_COUNT = len(_MANNERS)
_MEETINGS = list(product(_MANNERS, _MANNERS, (False, True)))
_TERMS = np.array([_terms(*meeting) for meeting in _MEETINGS], float)
_WAYS = np.array([_ways(*meeting) for meeting in _MEETINGS])


@noinline
def meet(u: UnitColumns, rows: Rows, c: Contacts, pairs: int, s: Bodies, room: Bytes2) -> int:
    """Face each walker toward its aim, link bodies to their blockers, and settle the terms of each contact.

    Return the number of turns.
    """
    for i in rows:
        _get_ready(u, i, s, room)
    turns = _take_turns(c, pairs, s)
    for pair in range(pairs):
        i, j = c.ends[pair, 0], c.ends[pair, 1]
        if u.navigation_move_state[i] + u.navigation_move_state[j] == IDLE:
            depth = _overlap(u, i, j) - _yielded(u, i, j)
            s.crush[i], s.crush[j] = max(s.crush[i], depth), max(s.crush[j], depth)
    for pair in range(pairs):
        _meet(u, c, pair, s)
    return turns


@inline
def _meet(u: UnitColumns, c: Contacts, pair: int, s: Bodies) -> None:
    i, j = c.ends[pair, 0], c.ends[pair, 1]
    meeting = np.uint32((s.manner[i] * _MANNER_COUNT + s.manner[j]) * 2 + (u.team[i] == u.team[j]))
    overlap = _TERMS[meeting, 0]
    share = _TERMS[meeting, 1]
    ways = _WAYS[meeting]
    share = select(share == _BY_SIZE, u.radius[j] ** 2 / (u.radius[i] ** 2 + u.radius[j] ** 2), share)
    are_opposed = _are_opposed(u, i, j) & (ways & _ABREAST != 0)
    depth = _overlap(u, i, j)
    touching = u.radius[i] + u.radius[j]
    dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
    overlap = select(are_opposed, max(s.passing[i], s.passing[j]), overlap)
    if u.navigation_move_state[i] + u.navigation_move_state[j] == IDLE and u.team[i] == u.team[j]:
        overlap = min(overlap + _yielded(u, i, j), 1.0)
    linger = max(u.navigation_choke_ticks[i], u.navigation_choke_ticks[j])
    if linger > _WEDGED and ways & _ABREAST and linger / _WEDGED - 1 > overlap:
        # Friends who reach a gap abreast could hold each other out of it for ever, so the younger slowly gives.
        share = 0.0 if u.owner_spawn_index[i] < u.owner_spawn_index[j] else 1.0
        overlap = min(linger / _WEDGED - 1, 1.0)
    ways = select(overlap < 1, ways, ways & ~(_I_HEEDS | _J_HEEDS))
    if u.navigation_side[i] * u.navigation_side[j] < 0 and ways & _ABREAST:
        ways = _agree_on_a_side(u, i, j, ways)
    _heed_friend(u, i, j, s, ways & _I_HEEDS != 0, are_opposed, dx, dy, depth)
    _heed_friend(u, j, i, s, ways & _J_HEEDS != 0, are_opposed, -dx, -dy, depth)
    c.next_link[pair, 0], c.next_link[pair, 1] = s.first_link[i], s.first_link[j]
    s.first_link[i] = select(ways & _I_BLOCKED != 0, 2 * pair, c.next_link[pair, 0])
    s.first_link[j] = select(ways & _J_BLOCKED != 0, 2 * pair + 1, c.next_link[pair, 1])
    place = c.turn_ends[c.turns[pair] + 1]
    c.turn_ends[c.turns[pair] + 1] += 1
    c.sorted_ends[place, 0], c.sorted_ends[place, 1] = i, j
    c.sorted_terms[place, 0], c.sorted_terms[place, 1] = touching * (1 - overlap), share


@inline
def _get_ready(u: UnitColumns, i: int, s: Bodies, room: Bytes2) -> None:
    x, y = u.position[i, 0], u.position[i, 1]
    radius = u.radius[i]
    lingers = False
    s.before[i, 0], s.before[i, 1] = x, y
    s.manner[i] = 6 * (u.navigation_speed[i] == 0) + 3 * u.navigation_ignores_allies[i] + u.navigation_move_state[i]
    s.is_free[i] = (
        ~u.flying[i] & (u.navigation_speed[i] <= _SHORT_STRIDE * TICK_RATE) & has_clearance(room, radius, x, y)
    )
    s.veers[i] = False
    s.crush[i] = 0.0
    s.pressure[i] = 0.0
    s.first_link[i] = -1
    s.next_turn[i] = 0
    if u.navigation_move_state[i] == MOVING:
        dx, dy = u.navigation_aim[i, 0] - x, u.navigation_aim[i, 1] - y
        left = length(dx, dy)
        if left > 0:
            u.facing[i, 0], u.facing[i, 1] = dx / left, dy / left
        # It is at a gap if it is beside a wall, and can see no further along its way than the next few steps.
        if u.navigation_path_mode[i] >= BY_FIELD and not u.flying[i] and left <= 2 * radius + 2:
            lingers = is_by_wall(room, radius, x, y)
    linger = u.navigation_choke_ticks[i]
    linger = u.navigation_choke_ticks[i] = min(linger + 1, 3 * _WEDGED) if lingers else max(linger - 3, 0)
    s.may_wait[i] = (u.navigation_turn[i] == 0) & (linger < _WEDGED)
    s.passing[i] = min(_PASSING_OVERLAP + u.navigation_blocked_ticks[i] / WORST_JAM, 1.0)
    s.slack[i] = CRUSH * ((u.navigation_move_state[i] == MOVING) & (u.navigation_blocked_ticks[i] == 0))


@inline
def _take_turns(c: Contacts, pairs: int, s: Bodies) -> int:
    """Give each contact a turn, and write where turn t starts to `turn_ends[t + 1]`. Return the number of turns.

    No body has two contacts in one turn, and each body's keep their order. So pushing turn by turn changes no
    result, and lets the processor work on several pushes at once.
    """
    starts = c.turn_ends
    for turn in range(pairs + 2):
        starts[turn] = 0
    turns = 0
    for pair in range(pairs):
        i, j = c.ends[pair, 0], c.ends[pair, 1]
        turn = max(s.next_turn[i], s.next_turn[j], pair // _PAIRS_A_TURN)
        c.turns[pair] = turn
        s.next_turn[i] = turn + 1
        s.next_turn[j] = turn + 1
        turns = max(turns, turn + 1)
        starts[turn + 2] += 1
    for turn in range(turns):
        starts[turn + 2] += starts[turn + 1]
    return turns


@inline
def _overlap(u: UnitColumns, i: int, j: int) -> float:
    distance = length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
    return 1 - distance / (u.radius[i] + u.radius[j])


@inline
def _yielded(u: UnitColumns, i: int, j: int) -> float:
    """The further overlap that two resting bodies have come to put up with."""
    return max(max(u.navigation_jostled[i], u.navigation_jostled[j]) - _JOSTLING_GRACE, 0) * _YIELD_A_TICK


@inline
def _are_opposed(u: UnitColumns, i: int, j: int) -> bool:
    """Whether two walkers have to get past each other, and are not just closing on one point from two sides."""
    aims = u.navigation_aim
    aims_differ = (aims[i, 0] != aims[j, 0]) | (aims[i, 1] != aims[j, 1])
    return aims_differ & (u.facing[i, 0] * u.facing[j, 0] + u.facing[i, 1] * u.facing[j, 1] < -0.3)


@inline
def _agree_on_a_side(u: UnitColumns, i: int, j: int, ways: int) -> int:
    """Friends are going round the same blockers in opposite ways. If they have met, the same way always wins."""
    i, j, heeds = (i, j, _I_HEEDS) if u.navigation_side[i] < 0 else (j, i, _J_HEEDS)
    dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
    if ways & heeds and dy * u.facing[i, 0] - dx * u.facing[i, 1] < 0:
        u.navigation_side[i] = -u.navigation_side[i]
        u.navigation_turn[i] = -u.navigation_turn[i]
        return ways & ~heeds
    return ways


@inline
def _heed_friend(
    u: UnitColumns, i: int, j: int, s: Bodies, heeds: bool, oncoming: bool, dx: float, dy: float, depth: float
) -> None:
    """A walker that `heeds` keeps right of an oncoming friend, and does not crush one that is in front."""
    ahead = dx * u.facing[i, 0] + dy * u.facing[i, 1]
    aside = dy * u.facing[i, 0] - dx * u.facing[i, 1]
    waits = heeds & ~oncoming & (ahead > abs(aside)) & s.may_wait[i]
    s.veers[i] |= heeds & oncoming & (ahead > 0)
    s.pressure[i] = max(s.pressure[i], select(waits, max(depth, s.crush[j]) - s.slack[j], 0.0))


@inline
def follow_link(c: Contacts, link: int) -> tuple[int, int]:
    """The blocker that a link leads to, and the next link."""
    pair = np.uint32(link >> 1)
    end = link & 1
    return c.ends[pair, 1 - end], c.next_link[pair, end]


@inline
def stride_of(u: UnitColumns, i: int) -> float:
    return min(u.navigation_speed[i], u.navigation_pace[i]) / TICK_RATE


@inline
def shift(u: UnitColumns, i: int, s: Bodies, room: Bytes2, x: float, y: float, dx: float, dy: float) -> None:
    """Put a body at (x + dx, y + dy), or as near to that as walls let it come from (x, y)."""
    if s.is_free[i]:
        new_x, new_y = x + dx, y + dy
    elif u.flying[i]:
        new_x, new_y = max(0.0, min(x + dx, room.shape[1] - 2.01)), max(0.0, min(y + dy, room.shape[0] - 2.01))
    else:
        new_x, new_y = slide(room, u.radius[i], x, y, dx, dy)
        u.navigation_bumped[i] |= abs(new_x - x - dx) + abs(new_y - y - dy) > 1e-6
    u.position[i, 0], u.position[i, 1] = new_x, new_y
