"""What each unit's order asks of it this tick: where to walk, whether to stand firm, and whom to shoot."""

from rts.engine.constants import POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints, Shorts3
from rts.engine.jit.compiler import inline, kernel
from rts.engine.jit.extras import nogil_kernel
from rts.engine.pathing.geometry import length
from rts.sim.combat.kernels.damage import weapon_factor
from rts.sim.combat.kernels.weapon_range import is_too_far, is_too_near
from rts.sim.core.constants import BOARDING_GAP, WORK_REACH
from rts.sim.core.kernels.units import UnitColumns, gap, gap_to, row_of, sees
from rts.sim.core.status_bits import ROOTED
from rts.sim.movement.modes import ANCHORED, BY_FIELD, IDLE, MOVING
from rts.sim.orders.kinds import (
    AGGRESSIVE,
    AI_LAYER,
    ATTACK,
    ATTACK_MOVE,
    AUTO,
    BOARD,
    DEFENSIVE,
    ENGAGE,
    ESCORT,
    FOCUS,
    FOLLOW,
    GATHER,
    HOLD,
    IS_CHORE,
    IS_DIRECT,
    LOAD,
    MOVE,
    NO_ORDER,
    PASSIVE,
    PATROL,
    PLAYER_LAYER,
    STAND,
    UNLOAD,
)
from rts.sim.vision.kernels.lines import gap_for_range, has_line_of_fire, has_line_of_fire_from

CHASE_COOLDOWN = 2 * TICK_RATE  # ticks before a unit tries again, after prey that it could not get in range
BACK_OFF_DEPTH = 2.0  # a unit backs off to a place at most this far beyond its minimum range

_NEEDS_PLACE = -1  # in place of a gait, within `execute_orders`: the unit wants somewhere to back off to
_FOLLOW_GAP = 0.75
_ESCORT_GAP = 1.75
_NO_LIMIT = 1e9


@nogil_kernel
def execute_orders(
    u: UnitColumns,
    rows: Ints,
    bonus: Floats2,
    has_effects: Bools,
    obstacles: Shorts3,
    tick: int,
    finished: Ints,
    too_near: Ints,
) -> tuple[int, int, bool]:
    """Write the rows whose given order is over to `finished`, and those that need a place to back off to to `too_near`.

    Return their numbers, and whether anyone walks or has changed its gait. `bonus` and `has_effects` are as in
    `weapon_factor`.
    """
    count = 0
    backing = 0
    stirring = False
    for i in rows:
        if not u.has_navigation[i] and not u.has_attack[i]:
            continue
        by_brain = not IS_DIRECT[u.order_kind[i, PLAYER_LAYER]] and u.order_kind[i, AI_LAYER] != NO_ORDER
        layer = AI_LAYER if by_brain else PLAYER_LAYER
        gait = u.navigation_move_state[i]
        u.navigation_move_state[i] = IDLE
        u.order_at_work[i] = False
        u.navigation_ignores_allies[i] = u.order_kind[i, layer] == GATHER
        u.navigation_pace[i] = _NO_LIMIT
        if _carry_out(u, i, layer, rows, bonus, has_effects, obstacles, tick):
            u.navigation_move_state[i] = IDLE
            if by_brain and u.order_kind[i, AI_LAYER] != ENGAGE:  # what ends under `engage` is the march beneath it
                u.order_kind[i, AI_LAYER] = NO_ORDER
            else:
                finished[count] = i
                count += 1
        if u.navigation_move_state[i] == _NEEDS_PLACE:
            u.navigation_move_state[i] = IDLE
            too_near[backing] = i
            backing += 1
        if u.navigation_move_state[i] == IDLE and u.attack_target[i] != NOBODY:
            u.navigation_move_state[i] = ANCHORED
        if gait == MOVING != u.navigation_move_state[i]:
            u.navigation_planned[i, 0] = -_NO_LIMIT  # its next walk starts afresh, even if it is to the same goal
        stirring |= gait == MOVING or gait != u.navigation_move_state[i]
    return count, backing, stirring


@inline
def _carry_out(
    u: UnitColumns, i: int, layer: int, rows: Ints, bonus: Floats2, has_effects: Bools, obstacles: Shorts3, tick: int
) -> bool:
    """Return whether the order is over."""
    kind = u.order_kind[i, layer]
    given = u.order_kind[i, PLAYER_LAYER]
    stance = u.navigation_posture[i]
    if kind == HOLD:
        u.navigation_move_state[i] = ANCHORED
        return layer == PLAYER_LAYER and u.order_queued[i] > 0
    if IS_CHORE[kind]:
        return _go_to_work(u, i)
    if kind == BOARD:
        return _go_to_carrier(u, i)
    if kind == UNLOAD or kind == LOAD:
        return False
    if kind == ATTACK or kind == FOCUS or kind == FOLLOW:
        is_over = _pursue(u, i, layer, bonus, has_effects, obstacles, tick)
        on_guard = kind == FOCUS or (kind == ATTACK and (stance == DEFENSIVE or stance == STAND))
        if not (on_guard and given == NO_ORDER and u.navigation_move_state[i] != IDLE):
            return is_over
        # Its brain chose whom to shoot, but how far it chases is for its stance and leash to say.
        u.order_kind[i, AI_LAYER] = ENGAGE
        u.navigation_move_state[i] = IDLE
        kind = ENGAGE
    if given == ESCORT and (kind == ESCORT or kind == ENGAGE):
        is_fighting = stance != PASSIVE and _fight(u, i, _NO_LIMIT, obstacles, tick)
        return not is_fighting and _escort(u, i, rows)
    if kind != MOVE:
        marching = given == ATTACK_MOVE or given == PATROL or kind == ATTACK_MOVE
        leashed = not marching and (stance == DEFENSIVE or (stance == AUTO and kind == ENGAGE))
        may_chase = stance != PASSIVE and (marching or leashed or stance == AGGRESSIVE)
        if may_chase and _fight(u, i, u.navigation_leash[i] if leashed else _NO_LIMIT, obstacles, tick):
            u.navigation_strayed[i] |= leashed and u.navigation_move_state[i] == MOVING
            return False
        if not marching:
            _keep_post(u, i)
            return False
        layer = PLAYER_LAYER if kind == ENGAGE else layer
    return _travel(u, i, layer)


@inline
def _travel(u: UnitColumns, i: int, layer: int) -> bool:
    x, y = u.order_point[i, layer, 0], u.order_point[i, layer, 1]
    goes_on = u.order_kind[i, PLAYER_LAYER] != NO_ORDER if layer == AI_LAYER else u.order_queued[i] > 0
    passes = goes_on or u.order_kind[i, layer] == PATROL  # a group need not squeeze through the very point
    if passes and length(x - u.position[i, 0], y - u.position[i, 1]) <= u.order_arrive_radius[i, layer]:
        if layer == PLAYER_LAYER:
            u.navigation_end[i, 0], u.navigation_end[i, 1] = x, y
        return True
    if _has_arrived(u, i, x, y):
        return True
    _head_for(u, i, x, y, 0.0, True)
    u.navigation_via[i, 0], u.navigation_via[i, 1] = u.order_group_goal[i, layer, 0], u.order_group_goal[i, layer, 1]
    if layer == PLAYER_LAYER:
        u.navigation_pace[i] = u.order_pace[i]
    return False


@inline
def _has_arrived(u: UnitColumns, i: int, x: float, y: float) -> bool:
    if u.navigation_speed[i] == 0:
        return True
    return u.navigation_arrived[i] and u.navigation_goal[i, 0] == x and u.navigation_goal[i, 1] == y


@inline
def _head_for(u: UnitColumns, i: int, x: float, y: float, square: float, settles: bool) -> None:
    if u.navigation_speed[i] > 0:
        u.navigation_move_state[i] = MOVING
        u.navigation_goal_half_extent[i] = square
        u.navigation_settles[i] = settles
        u.navigation_goal[i, 0] = u.navigation_via[i, 0] = x
        u.navigation_goal[i, 1] = u.navigation_via[i, 1] = y


@kernel
def head_for(u: UnitColumns, rows: Ints, points: Floats2, squares: Floats, settles: Bools) -> None:
    """Send units toward points, for an order that is carried out elsewhere, such as a cast."""
    for index in range(len(rows)):
        _head_for(u, rows[index], points[index, 0], points[index, 1], squares[index], settles[index])


@kernel
def find_arrived(u: UnitColumns, rows: Ints, points: Floats2, has_arrived: Bools) -> None:
    """Whether each unit is as near to its point as it can get."""
    for index in range(len(rows)):
        has_arrived[index] = _has_arrived(u, rows[index], points[index, 0], points[index, 1])


@inline
def _keep_post(u: UnitColumns, i: int) -> None:
    """With nobody to chase, a unit that has left its post walks back."""
    x, y = u.navigation_home[i, 0], u.navigation_home[i, 1]
    if u.navigation_returns[i] and not u.navigation_strayed[i]:
        u.navigation_strayed[i] = length(x - u.position[i, 0], y - u.position[i, 1]) > u.radius[i] / 3
        u.navigation_returns[i] -= u.navigation_strayed[i]
    if u.navigation_strayed[i]:
        if _has_arrived(u, i, x, y):
            u.navigation_strayed[i] = False
        else:
            _head_for(u, i, x, y, 0.0, True)


@inline
def _fight(u: UnitColumns, i: int, leash: float, obstacles: Shorts3, tick: int) -> bool:
    """Shoot or chase what the last scan chose. Return whether that takes up the tick."""
    if u.attack_chase_target[i] == NOBODY:
        return False
    j = row_of(u, u.attack_chase_target[i])
    if j < 0 or not sees(u, i, j):
        if tick % TICK_RATE == 0:
            u.attack_chase_target[i] = NOBODY
        return True  # it waits for its next scan, or a second at most
    x, y = u.position[j, 0], u.position[j, 1]
    away = gap(u, i, j)
    if is_too_near(u, i, away):
        from_home = length(u.position[i, 0] - u.navigation_home[i, 0], u.position[i, 1] - u.navigation_home[i, 1])
        return from_home < leash and _back_off(u, i, j, tick)
    must_approach = _must_approach(u, i, j, away, obstacles)
    if must_approach:
        home_x, home_y = u.navigation_home[i, 0], u.navigation_home[i, 1]
        too_far = length(x - home_x, y - home_y) - u.radius[j] - u.radius[i] - u.attack_range[i] > leash
        slack = leash - length(u.position[i, 0] - home_x, u.position[i, 1] - home_y)
        if too_far or slack < u.navigation_speed[i] / TICK_RATE:
            u.attack_chases_from[i] = tick + CHASE_COOLDOWN
        if (
            u.navigation_path_mode[i] >= BY_FIELD
            and length(x - u.navigation_planned[i, 0], y - u.navigation_planned[i, 1]) < 2
        ):
            short = length(x - u.navigation_end[i, 0], y - u.navigation_end[i, 1]) - u.radius[i] - 1.5 * u.radius[j]
            is_out_of_reach = short > u.attack_range[i] + 1 or _ends_out_of_range(u, i, j, obstacles)
            if is_out_of_reach or u.navigation_remaining[i] > 3 * away + 12:
                u.attack_chases_from[i] = tick + CHASE_COOLDOWN
        if tick < u.attack_chases_from[i]:
            return u.attack_target[i] != NOBODY
    _close_on(u, i, j, away, must_approach, tick)
    return True


@inline
def _must_approach(u: UnitColumns, i: int, j: int, away: float, obstacles: Shorts3) -> bool:
    """Whether i has to walk toward j, to get within range or round an obstacle."""
    if is_too_far(u, i, gap_for_range(u, i, j, away, obstacles)):
        return True
    return not is_too_near(u, i, away) and not has_line_of_fire(u, i, j, away, obstacles)


@inline
def _ends_out_of_range(u: UnitColumns, i: int, j: int, obstacles: Shorts3) -> bool:
    """Whether j still stands where i's path was planned to, and the weapon cannot hit it from where that path ends."""
    if u.navigation_planned[i, 0] != u.position[j, 0] or u.navigation_planned[i, 1] != u.position[j, 1]:
        return False
    x, y = u.navigation_end[i, 0], u.navigation_end[i, 1]
    if gap_to(u, j, x, y, u.radius[i], 0.0) > u.attack_range[i] + 2 * POSITION_EPSILON:
        return True
    return not has_line_of_fire_from(u, i, x, y, j, obstacles)


@inline
def _close_on(u: UnitColumns, i: int, j: int, away: float, must_approach: bool, tick: int) -> None:
    """Get a target within the weapon's reach, and shoot it."""
    x, y = u.position[j, 0], u.position[j, 1]
    if must_approach:
        _head_for(u, i, x, y, u.half_extent[j], False)
    elif is_too_near(u, i, away):
        _back_off(u, i, j, tick)
    else:
        u.attack_target[i] = u.handle[j]


@inline
def _back_off(u: UnitColumns, i: int, j: int, tick: int) -> bool:
    """Walk out to the minimum range from j, and return True; unless that is impossible, or j would only keep up."""
    is_outrun = (
        u.attack_chase_target[j] == u.handle[i]
        and u.attack_target[j] == u.handle[i]
        and u.navigation_speed[j] >= u.navigation_speed[i]
    )
    if is_outrun:
        u.attack_chases_from[i] = tick + CHASE_COOLDOWN
    if u.navigation_speed[i] == 0 or u.states[i] & ROOTED or tick < u.attack_chases_from[i]:
        return False
    x, y = u.navigation_goal[i, 0], u.navigation_goal[i, 1]
    is_under_way = x == u.navigation_planned[i, 0] and y == u.navigation_planned[i, 1]
    beyond = gap_to(u, j, x, y, u.radius[i], 0.0) - u.attack_min_range[i]
    if not (is_under_way and 0 <= beyond <= BACK_OFF_DEPTH):
        u.navigation_move_state[i] = _NEEDS_PLACE
    elif u.navigation_arrived[i]:  # other bodies have stopped it short
        u.attack_chases_from[i] = tick + CHASE_COOLDOWN
        return False
    else:
        _head_for(u, i, x, y, 0.0, True)
    return True


@inline
def _head_away(u: UnitColumns, i: int, x: float, y: float, from_x: float, from_y: float, distance: float) -> None:
    """Head for the point that lies a distance beyond (x, y), seen from another."""
    scale = distance / max(length(x - from_x, y - from_y), POSITION_EPSILON)
    _head_for(u, i, x + (x - from_x) * scale, y + (y - from_y) * scale, 0.0, False)


@inline
def _pursue(
    u: UnitColumns, i: int, layer: int, bonus: Floats2, has_effects: Bools, obstacles: Shorts3, tick: int
) -> bool:
    """Attack or follow one unit. Out of sight, living or dead, it is sought where it was last seen."""
    j = row_of(u, u.order_target[i, layer])
    if j < 0 and not u.order_lost[i, layer]:
        return True
    u.order_lost[i, layer] = j < 0 or not sees(u, i, j)
    if u.order_lost[i, layer]:
        x, y = u.order_point[i, layer, 0], u.order_point[i, layer, 1]
        if _has_arrived(u, i, x, y):
            return True
        _head_for(u, i, x, y, 0.0, True)
        return False
    u.order_point[i, layer, 0], u.order_point[i, layer, 1] = u.position[j, 0], u.position[j, 1]
    away = gap(u, i, j)
    if u.order_kind[i, layer] == FOLLOW:
        if away > _FOLLOW_GAP + u.order_arrive_radius[i, layer]:
            _head_for(u, i, u.position[j, 0], u.position[j, 1], u.half_extent[j], False)
            return False
        return layer == PLAYER_LAYER and u.order_queued[i] > 0
    if u.team[j] == u.team[i] or bonus[u.kind[i], u.kind[j]] == 0:
        return True
    if weapon_factor(u, i, j, bonus, has_effects) == 0:  # immunity may end, so a last order waits for that
        return layer == AI_LAYER or u.order_queued[i] > 0
    u.attack_chase_target[i] = u.handle[j]
    _close_on(u, i, j, away, _must_approach(u, i, j, away, obstacles), tick)
    return u.navigation_speed[i] == 0 and u.attack_target[i] != u.handle[j]


@inline
def _escort(u: UnitColumns, i: int, rows: Ints) -> bool:
    """A unit that cannot hit the target keeps behind one that can, and finds another if that falls."""
    j = row_of(u, u.order_target[i, PLAYER_LAYER])
    if j < 0 or u.team[j] != u.team[i]:
        j = _nearest_leader(u, i, rows)
        if j < 0:
            return True
        u.order_target[i, PLAYER_LAYER] = u.handle[j]
    x, y = u.position[j, 0], u.position[j, 1]
    behind = _ESCORT_GAP + u.radius[i] + u.radius[j]
    foe = row_of(u, u.attack_chase_target[j])
    if foe >= 0 and sees(u, i, foe) and gap(u, i, foe) < gap(u, j, foe) + _ESCORT_GAP / 2:
        _head_away(u, i, x, y, u.position[foe, 0], u.position[foe, 1], behind)
    elif gap(u, i, j) > _ESCORT_GAP + u.order_arrive_radius[i, PLAYER_LAYER]:
        _head_for(u, i, x, y, 0.0, False)
    else:
        return not _shares_order(u, i, j) and u.order_queued[j] <= u.order_queued[i]  # it may yet come to that order
    return False


@inline
def _shares_order(u: UnitColumns, i: int, j: int) -> bool:
    if u.order_kind[j, PLAYER_LAYER] == NO_ORDER:
        return False
    return (
        u.order_group_goal[j, PLAYER_LAYER, 0] == u.order_group_goal[i, PLAYER_LAYER, 0]
        and u.order_group_goal[j, PLAYER_LAYER, 1] == u.order_group_goal[i, PLAYER_LAYER, 1]
    )


@inline
def _nearest_leader(u: UnitColumns, i: int, rows: Ints) -> int:
    best = (_NO_LIMIT, 0)
    leader = -1
    for j in rows:
        can_lead = u.has_attack[j] and u.order_kind[j, PLAYER_LAYER] != ESCORT
        if can_lead and u.team[j] == u.team[i] and _shares_order(u, i, j) and (gap(u, i, j), u.handle[j]) < best:
            best = (gap(u, i, j), u.handle[j])
            leader = j
    return leader


@inline
def _go_to_carrier(u: UnitColumns, i: int) -> bool:
    """Walk up to a carrier, or as near as can be, and wait there. The order is over if the carrier is gone."""
    j = row_of(u, u.order_target[i, PLAYER_LAYER])
    if j < 0 or u.owner[j] != u.owner[i]:
        return True
    x, y = u.position[j, 0], u.position[j, 1]
    u.order_point[i, PLAYER_LAYER, 0], u.order_point[i, PLAYER_LAYER, 1] = x, y
    away = gap(u, i, j)
    is_stuck = _has_arrived(u, i, x, y)
    u.order_at_work[i] = away <= BOARDING_GAP or is_stuck
    if away > WORK_REACH:
        _head_for(u, i, x, y, u.half_extent[j], False)
    return False


@inline
def _go_to_work(u: UnitColumns, i: int) -> bool:
    """Walk up to the square that a chore is at. The chore is over if it cannot be reached."""
    x, y = u.order_group_goal[i, PLAYER_LAYER, 0], u.order_group_goal[i, PLAYER_LAYER, 1]
    square = u.order_arrive_radius[i, PLAYER_LAYER]
    if gap_to(u, i, x, y, square, square) <= WORK_REACH:
        u.order_at_work[i] = True
        return False
    if _has_arrived(u, i, x, y):
        return True
    _head_for(u, i, x, y, square, False)
    return False
