"""After the walkers' steps, bodies that overlap push each other apart."""

import numpy as np

from rts.engine.jit.arrays import Bytes2, Rows
from rts.engine.jit.compiler import inline, noinline
from rts.engine.pathing.geometry import length, snapped
from rts.sim.core.constants import CONTACT_SLACK
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.avoidance import (
    DEEPEST_SQUEEZE,
    RESTING_OVERLAP,
    STANDING_OVERLAP,
    WORST_JAM,
    Bodies,
    follow_link,
    shift,
    stride_of,
)
from rts.sim.movement.kernels.broadphase import Contacts
from rts.sim.movement.modes import ANCHORED, IDLE, MOVING

_PASSES = 3
_LARGEST_PUSH = 0.15  # in one pass


@noinline
def separate(u: UnitColumns, rows: Rows, c: Contacts, turns: int, s: Bodies, room: Bytes2, tick: int) -> bool:
    """Push overlapping bodies apart, and return whether anyone has moved in this tick."""
    for i in rows:
        s.mark[i, 0], s.mark[i, 1] = u.position[i, 0], u.position[i, 1]
    for sweep in range(_PASSES):
        pushed = 0
        for index in range(turns):
            turn = index if (sweep + tick) & 1 else turns - 1 - index  # so that no seat always goes first
            pushed += _push_turn(u, c, c.turn_ends[turn], c.turn_ends[turn + 1])
        if not pushed:
            break
        for i in rows:
            dx, dy = u.position[i, 0] - s.mark[i, 0], u.position[i, 1] - s.mark[i, 1]
            if s.is_free[i] or dx or dy:  # the first is easier to predict
                share = 1.0 if dx * dx + dy * dy <= _LARGEST_PUSH**2 else _LARGEST_PUSH / length(dx, dy)
                shift(u, i, s, room, s.mark[i, 0], s.mark[i, 1], dx * share, dy * share)
                s.mark[i, 0], s.mark[i, 1] = u.position[i, 0], u.position[i, 1]
    moved = False
    for i in rows:
        dx, dy = u.position[i, 0] - s.before[i, 0], u.position[i, 1] - s.before[i, 1]
        farthest = max(stride_of(u, i) * (u.navigation_move_state[i] == MOVING), CONTACT_SLACK) + CONTACT_SLACK
        if dx * dx + dy * dy > farthest * farthest:  # any further, and it could meet a blocker that it did not know of
            share = farthest / length(dx, dy)
            shift(u, i, s, room, s.before[i, 0], s.before[i, 1], dx * share, dy * share)
        x, y = snapped(u.position[i, 0]), snapped(u.position[i, 1])
        u.navigation_subtile_remainder[i, 0], u.navigation_subtile_remainder[i, 1] = (
            u.position[i, 0] - x,
            u.position[i, 1] - y,
        )
        if u.navigation_move_state[i] != MOVING:
            u.navigation_subtile_remainder[i, 0] = u.navigation_subtile_remainder[i, 1] = 0.0
        if _is_squeezed(u, i, c, s, x, y):
            x, y = s.before[i, 0], s.before[i, 1]
        u.position[i, 0], u.position[i, 1] = x, y
        dx, dy = x - s.before[i, 0], y - s.before[i, 1]
        moved |= dx != 0 or dy != 0
        _count_jostling(u, i, dx != 0 or dy != 0)
        is_jammed = dx * u.facing[i, 0] + dy * u.facing[i, 1] < 0.25 * stride_of(u, i)
        jam = u.navigation_blocked_ticks[i] + (2 if is_jammed else -1)
        u.navigation_blocked_ticks[i] = max(0, min(jam, WORST_JAM)) if u.navigation_move_state[i] == MOVING else 0
    return moved


@inline
def _count_jostling(u: UnitColumns, i: int, has_moved: bool) -> None:
    if u.navigation_move_state[i] != IDLE:
        u.navigation_jostled[i] = 0
    elif has_moved:
        x, y = u.position[i, 0], u.position[i, 1]
        if length(x - u.navigation_spot[i, 0], y - u.navigation_spot[i, 1]) > 2 * u.radius[i]:
            u.navigation_spot[i, 0], u.navigation_spot[i, 1] = x, y
            u.navigation_jostled[i] = 0
        else:
            u.navigation_jostled[i] += 1


@inline
def _push_turn(u: UnitColumns, c: Contacts, start: int, end: int) -> int:
    """Return how many pairs overlapped. They are listed first, because a branch on each would be mispredicted."""
    count = 0
    for pair in range(start, end):
        i, j = c.sorted_ends[pair, 0], c.sorted_ends[pair, 1]
        c.overlapping[np.uint64(count)] = pair
        dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
        count += dx * dx + dy * dy < c.sorted_terms[pair, 0] ** 2
    for index in range(count):
        pair = c.overlapping[index]
        _push_apart(u, c.sorted_ends[pair, 0], c.sorted_ends[pair, 1], c.sorted_terms[pair, 0], c.sorted_terms[pair, 1])
    return count


@inline
def _push_apart(u: UnitColumns, i: int, j: int, nearest: float, share: float) -> None:
    dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
    distance = size = length(dx, dy)
    # Going a little past what they put up with lets them come to rest.
    depth = min(nearest + RESTING_OVERLAP * (u.radius[i] + u.radius[j]), u.radius[i] + u.radius[j]) - distance
    if distance == 0:  # on one spot: part along a line that differs from pair to pair
        dx, dy = (
            (u.owner_spawn_index[i] * 7 + u.owner_spawn_index[j] * 3) % 11 - 5.5,
            (u.owner_spawn_index[i] * 5 + u.owner_spawn_index[j] * 11) % 13 - 6.5,
        )
        size = length(dx, dy)
    elif u.navigation_move_state[i] + u.navigation_move_state[j] == IDLE + MOVING and 0 < share < 1:
        # A resting friend gives way to the side, or it would be swept along.
        walker = i if u.navigation_move_state[i] == MOVING else j
        side_x, side_y = -u.facing[walker, 1], u.facing[walker, 0]
        aside = distance if dx * side_x + dy * side_y >= 0 else -distance
        dx, dy = dx + 0.5 * aside * side_x, dy + 0.5 * aside * side_y
        size = length(dx, dy)
    depth /= size
    u.position[i, 0] -= dx * depth * share
    u.position[i, 1] -= dy * depth * share
    u.position[j, 0] += dx * depth * (1 - share)
    u.position[j, 1] += dy * depth * (1 - share)


@inline
def _is_squeezed(u: UnitColumns, i: int, c: Contacts, s: Bodies, x: float, y: float) -> bool:
    """Whether the way to (x, y) goes too deep into a blocker. One that was put inside a crowd of friends, or of
    enemies, is let through them, or it could never get out."""
    dx, dy = x - s.before[i, 0], y - s.before[i, 1]
    is_planted = u.navigation_move_state[i] == ANCHORED
    link = s.first_link[i] if dx or dy else -1
    squeezed = 0
    inside = 0
    while link >= 0:
        j, link = follow_link(c, link)
        to_x, to_y = s.before[j, 0] - s.before[i, 0], s.before[j, 1] - s.before[i, 1]
        along = max(0.0, min((to_x * dx + to_y * dy) / (dx * dx + dy * dy), 1.0))
        was = to_x * to_x + to_y * to_y
        nearest = (to_x - along * dx) ** 2 + (to_y - along * dy) ** 2
        touching = u.radius[i] + u.radius[j]
        side = 1 if u.team[i] == u.team[j] else 2
        if nearest < min(was, ((1 - DEEPEST_SQUEEZE) * touching) ** 2):
            squeezed |= side
        if was < ((1 - STANDING_OVERLAP) * touching) ** 2 and u.navigation_move_state[j] != MOVING:
            inside |= 3 if was < ((1 - 2 * STANDING_OVERLAP) * touching) ** 2 and is_planted else side
    return squeezed & ~inside != 0
