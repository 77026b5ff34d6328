"""Choosing targets, and firing at them."""

import math

from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints, Shorts3
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel
from rts.engine.jit.extras import nogil_kernel
from rts.engine.pathing.geometry import length
from rts.sim.combat.kernels.damage import weapon_damage, weapon_factor
from rts.sim.combat.kernels.footing import has_worse_footing
from rts.sim.combat.kernels.hits import HitRows, add_hit
from rts.sim.combat.kernels.weapon_range import is_in_range
from rts.sim.core.constants import CORNER, DEFAULT_SCAN
from rts.sim.core.kernels.event_rows import EventRows, write_event
from rts.sim.core.kernels.units import UnitColumns, acquisition_range, gap, row_of, sees
from rts.sim.movement.modes import MOVING
from rts.sim.orders.kinds import AI_LAYER, ATTACK, IS_DIRECT, PASSIVE, PLAYER_LAYER
from rts.sim.vision.kernels.lines import DOWNHILL_RANGE, gap_for_range, has_line_of_fire, is_uphill

EXPOSURE_TICKS = 3 * TICK_RATE // 2  # with line of sight, how long a shot shows its shooter to the victim's team

_AWKWARD = -1  # in place of a menace, for an enemy inside the minimum range or behind an obstacle


class Scanners(Columns):
    rows: Ints
    points: Floats2
    radii: Floats


class Shots(Columns):
    shooters: Ints
    victims: Ints
    amounts: Floats


@inline
def _target_row(u: UnitColumns, i: int, bonus: Floats2, has_effects: Bools, obstacles: Shorts3) -> int:
    """The row of the unit's target while it is alive, hostile, seen, in range and open to the weapon; else -1."""
    j = row_of(u, u.attack_target[i])
    if j < 0 or u.team[j] == u.team[i] or not sees(u, i, j):
        return -1
    away = gap_for_range(u, i, j, gap(u, i, j), obstacles)
    if not is_in_range(u, i, away) or not has_line_of_fire(u, i, j, away, obstacles):
        return -1
    return j if weapon_factor(u, i, j, bonus, has_effects) > 0 else -1


@inline
def _threat_class(u: UnitColumns, j: int) -> int:
    """2 for fighters, 1 for other units, and 0 for buildings that do not shoot."""
    if u.has_attack[j] and not u.has_worker[j] and not u.unfinished[j]:
        return 2
    return 0 if u.has_building[j] else 1


@inline
def _is_delayed(u: UnitColumns, i: int) -> bool:
    return u.attack_projectile_speed[i] > 0 or u.attack_windup[i] > 0


@inline
def _takes_aim(u: UnitColumns, i: int) -> bool:
    return u.has_attack[i] and u.navigation_posture[i] != PASSIVE


@inline
def _is_in_sight(u: UnitColumns, i: int, j: int) -> bool:
    return gap(u, i, j) + u.radius[i] <= acquisition_range(u, i) + POSITION_EPSILON


@inline
def _nearest_in_sight(u: UnitColumns, i: int, candidates: Ints) -> int:
    """The handle of the one whose centre is nearest, and then of the oldest."""
    least = math.inf
    best = NOBODY
    for j in candidates:
        squared = (u.position[j, 0] - u.position[i, 0]) ** 2 + (u.position[j, 1] - u.position[i, 1]) ** 2
        if (squared, u.handle[j]) < (least, best) and _is_in_sight(u, i, j):
            least = squared
            best = u.handle[j]
    return best


@inline
def _is_ideal(u: UnitColumns, i: int, j: int, factor: float, best: Floats) -> bool:
    """Whether only being nearer, or being the target already, could make another a better target than j."""
    return _threat_class(u, j) == 2 and factor == best[u.kind[i]] and not _is_delayed(u, i)


@nogil_kernel
def list_scanners(u: UnitColumns, spawn_order: Ints, team: int, due: Floats, s: Scanners) -> tuple[int, float]:
    """Write a team's units that have one of these scan intervals. Return their number, and the widest scope.

    Each forgets the enemies that its last scan found.
    """
    count = 0
    widest = 0.0
    for i in spawn_order:
        if u.team[i] == team:
            for seconds in due:
                if seconds == (u.attack_scan[i] if u.has_attack[i] else DEFAULT_SCAN):
                    s.rows[count] = i
                    s.points[count, 0], s.points[count, 1] = u.position[i, 0], u.position[i, 1]
                    u.vision_enemy[i] = u.attack_chase_target[i] = NOBODY
                    count += 1
                    widest = max(widest, acquisition_range(u, i))
    return count, widest


@nogil_kernel
def first_look(
    u: UnitColumns,
    s: Scanners,
    nearest: Ints,
    distances: Floats,
    girth: float,
    bonus: Floats2,
    has_effects: Bools,
    best: Floats,
    obstacles: Shorts3,
) -> int:
    """Note each scanner's nearest enemy (-1 for none), and settle what that is enough to settle.

    `bonus` and `has_effects` are as in `weapon_factor`, and `best` is the largest bonus of each kind of attacker.
    Keep only the scanners that have to look for a better choice, each with a radius, and return their number.
    """
    unsure = 0
    for index in range(len(nearest)):
        i, j = s.rows[index], nearest[index]
        wider = acquisition_range(u, i)
        if j >= 0 and not _is_in_sight(u, i, j):
            j = -1
        u.vision_enemy[i] = u.handle[j] if j >= 0 else NOBODY
        if nearest[index] < 0:
            continue
        target = _target_row(u, i, bonus, has_effects, obstacles) if _takes_aim(u, i) else -1
        is_content = target >= 0 and _is_ideal(u, i, target, weapon_factor(u, i, target, bonus, has_effects), best)
        if is_content:
            u.attack_chase_target[i] = u.handle[target]
        if j >= 0 and (is_content or not _takes_aim(u, i)):  # with none in sight, a larger body behind it may yet be
            continue
        factor = weapon_factor(u, i, j, bonus, has_effects) if j >= 0 else 0.0
        is_good_prey = factor > 0 and _threat_class(u, j) == 2 and u.attack_min_range[i] == 0
        if is_good_prey and has_line_of_fire(u, i, j, gap(u, i, j), obstacles):
            u.attack_chase_target[i] = u.handle[j]
            reach = u.attack_range[i] + (DOWNHILL_RANGE if is_uphill(u, j, i, obstacles) else 0.0)
            widest_gap = min(reach, gap(u, i, j)) if _is_ideal(u, i, j, factor, best) else reach
            wider = widest_gap + u.radius[i] + CORNER * u.half_extent[i] + 2 * POSITION_EPSILON
        s.rows[unsure] = i
        s.radii[unsure] = wider + girth
        s.points[unsure, 0], s.points[unsure, 1] = u.position[i, 0], u.position[i, 1]
        unsure += distances[index] <= wider + girth
    return unsure


@nogil_kernel
def choose_targets(
    u: UnitColumns,
    s: Scanners,
    offsets: Ints,
    candidates: Ints,
    bonus: Floats2,
    has_effects: Bools,
    claimed: Floats,
    obstacles: Shorts3,
) -> None:
    """Give each scanner a target, the best candidate in range, and prey, the best in sight. One that has no nearest
    enemy yet gets that too.

    Best is: not already doomed by the damage in `claimed`; then the most menacing; then the one that the weapon is
    strongest against; then the present target; then the nearest; then the oldest. A shot that is to be
    fired before the next scan, and that takes time to land, is added to `claimed`. One that is inside the
    minimum range, or behind an obstacle, is prey only when there is nobody else.
    """
    for index in range(len(offsets) - 1):
        i = s.rows[index]
        if u.vision_enemy[i] == NOBODY:
            u.vision_enemy[i] = _nearest_in_sight(u, i, candidates[offsets[index] : offsets[index + 1]])
        if not _takes_aim(u, i):
            continue
        sight = acquisition_range(u, i)
        target = -1
        target_rank = (False, 0, 0.0, False, 0.0, 0)
        prey = -1
        prey_rank = (_AWKWARD - 1, 0.0, 0)
        for j in candidates[offsets[index] : offsets[index + 1]]:
            away = gap(u, i, j)
            factor = weapon_factor(u, i, j, bonus, has_effects)
            if factor == 0:
                continue
            if is_in_range(u, i, gap_for_range(u, i, j, away, obstacles)):
                worth_it = not _is_delayed(u, i) or claimed[j] < u.health_current[j] - EPSILON
                rank = (worth_it, _threat_class(u, j), factor, u.handle[j] == u.attack_target[i], -away, -u.handle[j])
                if target >= 0 and rank <= target_rank:
                    continue
                if has_line_of_fire(u, i, j, away, obstacles):
                    target = j
                    target_rank = rank
                    continue
            if away <= sight - u.radius[i] + POSITION_EPSILON:
                appeal = (_threat_class(u, j) if away > u.attack_range[i] else _AWKWARD, -away, -u.handle[j])
                if appeal > prey_rank and not has_line_of_fire(u, i, j, away, obstacles):
                    appeal = (_AWKWARD, -away, -u.handle[j])
                if appeal > prey_rank:
                    prey = j
                    prey_rank = appeal
        u.attack_target[i] = u.handle[target] if target >= 0 else NOBODY
        fires_soon = u.attack_cooldown_left[i] < (u.attack_windup[i] + u.attack_scan[i]) * TICK_RATE
        if target >= 0 and _is_delayed(u, i) and fires_soon:
            claimed[target] += weapon_damage(u, i, target, bonus)
        if target >= 0 and _threat_class(u, target) >= prey_rank[0]:
            prey = target
        if prey >= 0:
            u.attack_chase_target[i] = u.handle[prey]


@nogil_kernel
def fire(
    u: UnitColumns,
    rows: Ints,
    barred: int,
    bonus: Floats2,
    has_effects: Bools,
    notes: EventRows,
    noted: int,
    hits: HitRows,
    end: int,
    launched: Shots,
    count: int,
    obstacles: Shorts3,
    uphill_damage: float,
) -> tuple[int, int, int]:
    """Run the clocks of the weapons of those in none of the `barred` states, and note each shot.

    A plain instant shot adds a hit, and any other is to be `launched`. The three lists go on from `noted`, `end`
    and `count`. Return where they now end.
    """
    for i in rows:
        if u.attack_exposed_ticks[i]:
            u.attack_exposed_ticks[i] -= 1
            if not u.attack_exposed_ticks[i]:
                u.attack_exposed_to[i] = 0
        if not u.has_attack[i] or u.states[i] & barred:
            continue
        j = _target_row(u, i, bonus, has_effects, obstacles) if u.attack_target[i] != NOBODY else -1
        if j >= 0 and u.navigation_posture[i] == PASSIVE:
            layer = PLAYER_LAYER if IS_DIRECT[u.order_kind[i, PLAYER_LAYER]] else AI_LAYER
            j = j if u.order_kind[i, layer] == ATTACK else -1
        if j < 0 or u.unfinished[i]:
            j = -1
            u.attack_target[i] = NOBODY
        busy = u.navigation_move_state[i] == MOVING and not (u.attack_on_the_move[i] or u.navigation_arrived[i])
        if j < 0 or busy:  # the wind-up is the part of the clock that runs only while aiming
            u.attack_cooldown_left[i] = max(u.attack_cooldown_left[i] - 1, u.attack_windup[i] * TICK_RATE)
            continue
        if u.attack_cooldown_left[i] <= EPSILON:
            period = u.attack_cooldown[i] * TICK_RATE
            rounds = int((EPSILON - u.attack_cooldown_left[i]) / period) + 1
            u.attack_cooldown_left[i] += rounds * period
            write_event(notes, noted, u, i)
            notes.target[noted] = u.handle[j]
            notes.aim_seen_by[noted] = u.seen_by[j]
            notes.aim[noted, 0], notes.aim[noted, 1] = u.position[j, 0], u.position[j, 1]
            noted = noted + 1
            amount = rounds * u.attack_damage[i]
            if len(obstacles):
                u.attack_exposed_to[i] |= 1 << u.team[j]
                u.attack_exposed_ticks[i] = EXPOSURE_TICKS
                if is_uphill(u, i, j, obstacles) or has_worse_footing(u, i, j):
                    amount *= uphill_damage
            if u.attack_projectile_speed[i] or u.attack_splash[i]:
                launched.shooters[count] = i
                launched.victims[count] = j
                launched.amounts[count] = amount
                count += 1
            else:
                amount *= bonus[u.kind[i], u.kind[j]]
                add_hit(hits, end, j, amount, u.attack_damage_code[i], u.handle[i], u.owner[i], u.kind[i])
                end += 1
            dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
            if dx or dy:
                u.facing[i, 0], u.facing[i, 1] = dx / length(dx, dy), dy / length(dx, dy)
        u.attack_cooldown_left[i] -= 1
    return noted, end, count


@kernel
def pick_pairs(
    u: UnitColumns, rows: Ints, askers: Ints, others: Ints, scores: Floats, bonus: Floats2, claimed: Floats, picks: Ints
) -> None:
    """For each run of equal `askers`, write the other of its best pair with a score above 0.

    Unless `claimed` is empty, a pick adds the asker's hit to it, and others that it already dooms come last.
    """
    best = (False, 0.0)
    for pair in range(len(askers)):
        asker = askers[pair]
        j = others[pair]
        rank = (not len(claimed) or claimed[j] < u.health_current[j] - EPSILON, scores[pair])
        if scores[pair] > 0 and (picks[asker] < 0 or rank > best):
            picks[asker] = j
            best = rank
        if len(claimed) and picks[asker] >= 0 and (pair == len(askers) - 1 or askers[pair + 1] != asker):
            claimed[picks[asker]] += weapon_damage(u, rows[asker], picks[asker], bonus)
