"""Choosing targets, firing, and landing hits."""

import math
from typing import Any, NamedTuple

from rts.kernels.codes import (
    ATTACK,
    BRAIN,
    CORNER,
    EPSILON,
    GIVEN,
    HAIR,
    HEALING,
    MAGICAL,
    MOVE,
    NOBODY,
    PASSIVE,
    PHYSICAL,
    TICK_RATE,
    WALKING,
)
from rts.kernels.geometry import gap, gap_to, length, row_of, sees
from rts.kernels.jit import Bools, Floats, Floats2, Ints, Ints2, helper, kernel, steady_kernel

ARMOUR_FACTOR = 0.06


class Shapes(NamedTuple):
    position: Floats2
    radius: Floats
    square: Floats


class Guards(NamedTuple):
    health_armour: Floats
    health_magic_resistance: Floats


class Victims(NamedTuple):
    health_current: Floats
    health_max: Floats
    hit_at: Floats
    hit_by: Ints


class Missiles(NamedTuple):
    position: Floats2
    aim: Floats2
    target: Ints
    speed: Floats
    splash: Floats


class Watched(NamedTuple):
    position: Floats2
    handle: Ints
    row_of: Ints
    team: Ints
    seen_by: Ints


class Fighters(NamedTuple):
    handle: Ints
    row_of: Ints
    position: Floats2
    facing: Floats2
    radius: Floats
    square: Floats
    kind: Ints
    team: Ints
    seen_by: Ints
    unfinished: Bools
    has_attack: Bools
    has_worker: Bools
    has_building: Bools
    attack_range: Floats
    attack_min_range: Floats
    attack_damage: Floats
    attack_damage_code: Ints
    attack_cooldown: Floats
    attack_scan: Floats
    attack_windup: Floats
    attack_projectile_speed: Floats
    attack_on_the_move: Bools
    attack_reload: Floats
    attack_target: Ints
    attack_prey: Ints
    vision_enemy: Ints
    health_current: Floats
    health_armour: Floats
    health_magic_resistance: Floats
    order_kind: Ints2
    navigation_gait: Ints
    navigation_posture: Ints
    navigation_arrived: Bools


@helper
def _landing(u: Any, j: int, amount: float, code: int) -> float:
    """How much of a hit gets through."""
    if code == PHYSICAL:
        return amount / (1 + ARMOUR_FACTOR * u.health_armour[j])
    return amount * (1 - u.health_magic_resistance[j]) if code == MAGICAL else amount


@helper
def _is_in_range(u: Fighters, i: int, away: float) -> bool:
    return away <= u.attack_range[i] + HAIR and (u.attack_min_range[i] == 0 or away >= u.attack_min_range[i] - HAIR)


@helper
def _target_row(u: Fighters, i: int) -> int:
    """The row of the unit's target while it is alive, hostile, seen and in range; else -1."""
    j = row_of(u, u.attack_target[i])
    return j if j >= 0 and u.team[j] != u.team[i] and sees(u, i, j) and _is_in_range(u, i, gap(u, i, j)) else -1


@helper
def _menace(u: Fighters, j: int) -> int:
    """2 for fighters, 1 for other units, and 0 for buildings that do not shoot."""
    if u.has_attack[j] and not u.has_worker[j] and not u.unfinished[j]:
        return 2
    return 0 if u.has_building[j] else 1


@helper
def _is_delayed(u: Fighters, i: int) -> bool:
    return u.attack_projectile_speed[i] > 0 or u.attack_windup[i] > 0


@steady_kernel
def first_look(
    u: Fighters, rows: Ints, nearest: Ints, sight: Floats, bonus: Floats2, best: Floats, wider: Floats
) -> None:
    """Note each row's nearest enemy (-1 for none), and settle what that is enough to settle.

    `bonus` is the damage factor by attacker's and victim's kind, and `best` is the largest of each attacker's.
    `wider` gets how far a row has to look for a better choice, or -1.
    """
    for index in range(len(rows)):
        i, j = rows[index], nearest[index]
        if j >= 0 and gap(u, i, j) + u.radius[i] > sight[index] + HAIR:
            j = -1
        u.vision_enemy[i] = u.handle[j] if j >= 0 else NOBODY
        wider[index], u.attack_prey[i] = -1.0, NOBODY
        if not u.has_attack[i] or u.navigation_posture[i] == PASSIVE:
            continue
        target, top = _target_row(u, i), best[u.kind[i]]
        if (
            target >= 0
            and _menace(u, target) == 2
            and bonus[u.kind[i], u.kind[target]] == top
            and not _is_delayed(u, i)
        ):
            u.attack_prey[i] = u.handle[target]
        elif nearest[index] >= 0:
            wider[index] = sight[index]
            if j >= 0 and _menace(u, j) == 2 and bonus[u.kind[i], u.kind[j]] > 0 and u.attack_min_range[i] == 0:
                u.attack_prey[i] = u.handle[j]
                wider[index] = u.attack_range[i] + u.radius[i] + CORNER * u.square[i] + 2 * HAIR


@steady_kernel
def choose_targets(
    u: Fighters, rows: Ints, sight: Floats, offsets: Ints, candidates: Ints, bonus: Floats2, claimed: Floats
) -> None:
    """Give each row a target, the best candidate in range, and prey, the best in sight.

    Best is: not already doomed by the damage in `claimed`; then the most menacing; then the one that the weapon is
    strongest against; then the present target; then the nearest; then the oldest. A shot that is to be
    fired before the next scan, and that takes time to land, is added to `claimed`.
    """
    for index in range(len(rows)):
        i = rows[index]
        target, target_rank = -1, (False, 0, 0.0, False, 0.0, 0)
        prey, prey_rank = -1, (-1, 0.0, 0)
        for j in candidates[offsets[index] : offsets[index + 1]]:
            away, factor = gap(u, i, j), bonus[u.kind[i], u.kind[j]]
            if factor == 0:
                continue
            if _is_in_range(u, i, away):
                worth_it = not _is_delayed(u, i) or claimed[j] < u.health_current[j] - EPSILON
                rank = (worth_it, _menace(u, j), factor, u.handle[j] == u.attack_target[i], -away, -u.handle[j])
                if target < 0 or rank > target_rank:
                    target, target_rank = j, rank
            elif u.attack_range[i] < away <= sight[index] - u.radius[i] + HAIR:
                appeal = (_menace(u, j), -away, -u.handle[j])
                if appeal > prey_rank:
                    prey, prey_rank = j, appeal
        u.attack_target[i] = u.handle[target] if target >= 0 else NOBODY
        fires_soon = u.attack_reload[i] < (u.attack_windup[i] + u.attack_scan[i]) * TICK_RATE
        if target >= 0 and _is_delayed(u, i) and fires_soon:
            amount = u.attack_damage[i] * bonus[u.kind[i], u.kind[target]]
            claimed[target] += _landing(u, target, amount, u.attack_damage_code[i])
        if target >= 0 and _menace(u, target) >= prey_rank[0]:
            prey = target
        if prey >= 0:
            u.attack_prey[i] = u.handle[prey]


@steady_kernel
def fire(u: Fighters, rows: Ints, shots: Ints2, amounts: Floats) -> int:
    """Run the weapons' clocks. Write each shot's shooter and victim to `shots`, (2, n), and return their number."""
    count = 0
    for i in rows:
        j = _target_row(u, i) if u.attack_target[i] != NOBODY else -1
        if j >= 0 and u.navigation_posture[i] == PASSIVE:
            layer = GIVEN if u.order_kind[i, GIVEN] >= MOVE else BRAIN
            j = j if u.order_kind[i, layer] == ATTACK else -1
        if j < 0 or u.unfinished[i]:
            j, u.attack_target[i] = -1, NOBODY
        busy = u.navigation_gait[i] == WALKING and not (u.attack_on_the_move[i] or u.navigation_arrived[i])
        if j < 0 or busy:  # the wind-up is the part of the clock that runs only while aiming
            u.attack_reload[i] = max(u.attack_reload[i] - 1, u.attack_windup[i] * TICK_RATE)
            continue
        if u.attack_reload[i] <= EPSILON:
            period = u.attack_cooldown[i] * TICK_RATE
            rounds = int((EPSILON - u.attack_reload[i]) / period) + 1
            u.attack_reload[i] += rounds * period
            shots[0, count], shots[1, count], amounts[count] = i, j, rounds * u.attack_damage[i]
            count += 1
            dx, dy = u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1]
            if dx or dy:
                u.facing[i, 0], u.facing[i, 1] = dx / length(dx, dy), dy / length(dx, dy)
        u.attack_reload[i] -= 1
    return count


@kernel
def reduce_hits(u: Guards, victims: Ints, amounts: Floats, codes: Ints) -> None:
    """Turn each hit's amount into the health that it takes, which is negative for healing."""
    for hit in range(len(victims)):
        amount = amounts[hit]
        amounts[hit] = -amount if codes[hit] == HEALING else _landing(u, victims[hit], amount, codes[hit])


@kernel
def land(u: Victims, victims: Ints, amounts: Floats, sources: Ints, tick: int) -> tuple[int, int]:
    """Take reduced hits off their victims, all together. Return how many did harm, and how many of those were fatal."""
    harmful = fatal = 0
    for hit in range(len(victims)):
        u.health_current[victims[hit]] -= amounts[hit]
    for hit in range(len(victims)):
        j = victims[hit]
        u.health_current[j] = min(u.health_current[j], u.health_max[j])
        if amounts[hit] > 0:
            u.hit_at[j], u.hit_by[j] = tick, sources[hit]
            harmful, fatal = harmful + 1, fatal + (u.health_current[j] <= EPSILON)
    return harmful, fatal


@steady_kernel
def fly(shots: Missiles, u: Watched, rows: Ints, landed: Ints) -> int:
    """Move each shot on. Write the rows of those that arrive to `landed`, and return their number."""
    count = 0
    for i in rows:
        j = row_of(u, shots.target[i])
        if j >= 0 and shots.splash[i] == 0:
            shots.aim[i, 0], shots.aim[i, 1] = u.position[j, 0], u.position[j, 1]
        dx, dy = shots.aim[i, 0] - shots.position[i, 0], shots.aim[i, 1] - shots.position[i, 1]
        left, stride = length(dx, dy), shots.speed[i] / TICK_RATE
        share = min(stride / max(left, 1e-9), 1.0)
        shots.position[i, 0] += dx * share
        shots.position[i, 1] += dy * share
        landed[count] = i
        count += left <= stride
    return count


@kernel
def measure_gaps(u: Shapes, rows: Ints, points: Floats2, radii: Floats, squares: Floats, gaps: Floats) -> None:
    """The distance from each row's body to a body of the given shape."""
    for index in range(len(rows)):
        gaps[index] = gap_to(u, rows[index], points[index, 0], points[index, 1], radii[index], squares[index])


@kernel
def measure_pairs(u: Shapes, rows: Ints, others: Ints, gaps: Floats) -> None:
    """The distance between the bodies of each pair of rows; infinite where the other is -1."""
    for index in range(len(rows)):
        gaps[index] = gap(u, rows[index], others[index]) if others[index] >= 0 else math.inf


@kernel
def find_seen(u: Watched, rows: Ints, handles: Ints, others: Ints) -> None:
    """For each row, the row of its entry in a column of handles, if that unit is alive and seen; else -1."""
    for index in range(len(rows)):
        j = row_of(u, handles[rows[index]])
        others[index] = j if j >= 0 and sees(u, rows[index], j) else -1


@kernel
def pick_pairs(
    u: Fighters, rows: Ints, askers: Ints, others: Ints, scores: Floats, bonus: Floats2, claimed: Floats, picks: Ints
) -> None:
    """For each run of equal `askers`, write the other of its best pair with a score above 0.

    Unless `claimed` is empty, a pick adds the asker's hit to it, and others that it already dooms come last.
    """
    best = (False, 0.0)
    for pair in range(len(askers)):
        asker, j = askers[pair], others[pair]
        rank = (not len(claimed) or claimed[j] < u.health_current[j] - EPSILON, scores[pair])
        if scores[pair] > 0 and (picks[asker] < 0 or rank > best):
            picks[asker], best = j, rank
        if len(claimed) and picks[asker] >= 0 and (pair == len(askers) - 1 or askers[pair + 1] != asker):
            i, j = rows[asker], picks[asker]
            claimed[j] += _landing(u, j, u.attack_damage[i] * bonus[u.kind[i], u.kind[j]], u.attack_damage_code[i])
