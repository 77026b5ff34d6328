"""A coarse model of a fight. Units of a prefab form a group, and the groups walk at each other along a line.

Each step, every group spreads its fire over the enemy groups in range. What the line cannot show, such as crowding, is
in a `Model`, whose numbers are fitted to real fights. Only `+ - * /` and square roots are used, so the answer is the
same on every machine.
"""

import math
from typing import NamedTuple

from rts.engine.jit.arrays import Floats, Floats2
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.combat.damage_kinds import MAGICAL
from rts.sim.combat.kernels.damage import protected
from rts.sim.prediction.columns import (
    ALIVE,
    ARMOUR,
    CLOAKED,
    COOLDOWN,
    COUNT,
    DAMAGE,
    DAMAGE_CODE,
    DETECTS,
    ENGAGED,
    FLYING,
    GROUP_WIDTH,
    HANDLED,
    HEALING,
    HEALTH,
    HEIGHT,
    KIND,
    KITES,
    LEFT,
    MAX_HEALTH,
    MIN_RANGE,
    ON_THE_MOVE,
    PLACE,
    PROJECTILE,
    RADIUS,
    RANGE,
    REGEN,
    RESISTANCE,
    SHY,
    SIDE,
    SPEED,
    SPELL_BURST,
    SPELL_RATE,
    SPELL_SPREAD,
    SPLASH,
    STEP,
    STUNS,
    TAKEN,
    WIDTH,
)

_FIRST_STEP = 0.4  # seconds
_STEP_GROWTH = 1.04  # later steps are longer, so that a slow fight ends too
_MOST_STEPS = 90
_SPELL_RANGE = 6.0
_TINY = 1e-9


class Model(NamedTuple):
    """What the line leaves out. `benchmarks/predict.py` fits these."""

    approach: float  # tiles that both walk before the longest weapon is in range
    depth: float  # how deep a group stands, for each tile of its width
    crowding: float  # how much friends get in the way of a shooter
    front: float  # the room that a unit with no range has, in tiles of range
    surround: float  # how many units with no range can work on one enemy
    scatter: float  # how far damage is spread over a group, instead of killing one at a time
    last_stand: float  # how much of a wounded unit still counts
    overkill: float  # the share of a hit that is wasted on each kill
    shell_overkill: float  # and more, for each shooter whose shots take time to land
    splash: float  # how many more a splash hits, for each victim's radius that it reaches
    splash_crowd: float  # the size of a group in which a splash does half of that
    nearness: float  # how much less a target is shot for each tile that it stands behind the nearest
    suitability: float  # how much more one is shot that the weapon has a bonus against
    unarmed: float  # how much an unarmed one is shot
    too_close: float  # the fire that is left with an enemy inside the minimum range
    kiting: float  # the fire that is lost against a faster unit that keeps its distance
    healing: float
    healed_share: float  # the most of the damage that healing undoes
    spell_burst: float
    spell_rate: float
    uphill: float  # the fire that is lost against higher ground
    ambush: float  # the fire that is lost against a cloak that lifts with each shot
    brawl: float  # how much more a unit with no range is shot, since it runs in among them
    stagger: float  # seconds that it takes the rear of a group to come up, for each tile of its width
    air_splash: float  # the splash against flyers, as a share of that on the ground
    bunching: float  # how much more a splash hits of units with no range, which bunch
    stuns: float
    footwork: float  # the share of its speed at which a handled gun backs away from a shorter one, as it fires
    stutter: float  # the same, for one that has to stop for each shot
    healer_focus: float  # how much an unarmed unit is shot by those that are handled
    rotation: float  # how much more is healed of those that are handled, since the hurt step back
    chasing: float  # the fire that is lost against a handled unit, by a weapon that has little range


@unchecked_kernel
def fight(
    ours: Floats2, theirs: Floats2, bonus: Floats2, model: Model, groups: Floats2, rates: Floats2, result: Floats
) -> None:
    """Write the share of each side's health that is left, and the seconds that the fight takes.

    `groups` is (n, GROUP_WIDTH) and `rates` is (n + 1, n), where n is at least the number of groups.
    """
    split = _group(ours, groups, 0, 0)
    count = _group(theirs, groups, split, 1)
    _line_up(groups, count, model)
    _find_rates(groups, count, bonus, model, rates)
    seconds = 0.0
    step = _FIRST_STEP
    for _ in range(_MOST_STEPS):
        is_on = _attack(groups, 0, split, split, count, bonus, model, rates, step)
        is_on |= _attack(groups, split, count, 0, split, bonus, model, rates, step)
        if not is_on:
            break
        _suffer(groups, 0, split, model, step)
        _suffer(groups, split, count, model, step)
        seconds += step
        step *= _STEP_GROWTH
    result[0] = _share_left(groups, 0, split)
    result[1] = _share_left(groups, split, count)
    result[2] = seconds


@inline
def _group(force: Floats2, groups: Floats2, first: int, side: int) -> int:
    """Add a force's groups from row `first` on, each with the means of its units. Return where they end."""
    end = first
    for row in range(len(force)):
        if force[row, COUNT] <= 0 or force[row, HEALTH] <= 0:
            continue
        g = first
        while g < end and (groups[g, KIND] != force[row, KIND] or groups[g, CLOAKED] != force[row, CLOAKED]):
            g += 1
        if g == end:
            end += 1
            for column in range(GROUP_WIDTH):
                groups[g, column] = 0.0
            groups[g, KIND] = force[row, KIND]
            groups[g, CLOAKED] = force[row, CLOAKED]
            groups[g, SIDE] = side
        groups[g, COUNT] += force[row, COUNT]
        groups[g, HEALTH] += force[row, HEALTH]
        share = force[row, COUNT] / groups[g, COUNT]
        for column in range(MAX_HEALTH, WIDTH):
            groups[g, column] += share * (force[row, column] - groups[g, column])
    return end


@inline
def _line_up(groups: Floats2, count: int, model: Model) -> None:
    longest = 0.0
    for g in range(count):
        longest = max(longest, groups[g, RANGE])
    for g in range(count):
        groups[g, PLACE] = groups[g, SIDE] * (longest + model.approach)
        groups[g, ALIVE] = groups[g, COUNT]
        groups[g, LEFT] = groups[g, HEALTH]


@inline
def _find_rates(groups: Floats2, count: int, bonus: Floats2, model: Model, rates: Floats2) -> None:
    """The damage a second that one unit of each group does to each enemy group."""
    for a in range(count):
        for v in range(count):
            rates[a, v] = 0.0
            if groups[a, SIDE] == groups[v, SIDE] or groups[a, DAMAGE] <= 0:
                continue
            hit = groups[a, DAMAGE] * bonus[int(groups[a, KIND]), int(groups[v, KIND])]
            hit = protected(hit, int(groups[a, DAMAGE_CODE]), groups[v, ARMOUR], groups[v, RESISTANCE])
            hit = min(hit, groups[v, MAX_HEALTH])
            waste = model.overkill + model.shell_overkill * groups[a, PROJECTILE] * math.sqrt(groups[a, COUNT])
            rate = hit / groups[a, COOLDOWN] / (1 + waste * hit / groups[v, MAX_HEALTH])
            if groups[v, KITES] and groups[v, SPEED] > groups[a, SPEED] and groups[v, RANGE] > groups[a, RANGE]:
                rate /= 1 + model.kiting
            if groups[v, HANDLED] and groups[a, SPEED] > 0:
                rate /= 1 + model.chasing / (1 + groups[a, RANGE])
            if groups[v, HEIGHT] > groups[a, HEIGHT] + 1 and not groups[a, FLYING] and not groups[v, FLYING]:
                rate /= 1 + model.uphill
            if groups[v, CLOAKED] == SHY and not _has_detector(groups, count, groups[a, SIDE]):
                rate /= 1 + model.ambush
            rates[a, v] = rate


@inline
def _has_detector(groups: Floats2, count: int, side: float) -> bool:
    found = False
    for g in range(count):
        found |= groups[g, SIDE] == side and groups[g, DETECTS] > 0
    return found


@inline
def _attack(
    groups: Floats2,
    first: int,
    end: int,
    foes: int,
    foes_end: int,
    bonus: Floats2,
    model: Model,
    rates: Floats2,
    step: float,
) -> bool:
    """One side walks and fires for a step. Return whether any of it can still do harm."""
    detects = False
    standing = 0.0
    for a in range(first, end):
        detects |= groups[a, DETECTS] > 0 and groups[a, ALIVE] > 0
        standing += groups[a, ALIVE]
    stunned = 0.0
    for v in range(foes, foes_end):
        stunned += groups[v, ALIVE] * groups[v, STUNS]
    awake = standing / (standing + model.stuns * stunned + _TINY)
    shares = rates[len(rates) - 1]
    is_on = False
    for a in range(first, end):
        if groups[a, ALIVE] <= 0:
            continue
        nearest = math.inf
        nearest_foe = math.inf
        targets = 0.0
        for v in range(foes, foes_end):
            shares[v] = 0.0
            if groups[v, ALIVE] > 0 and (detects or groups[v, CLOAKED] < 1):
                nearest_foe = min(nearest_foe, _gap(groups, a, v))
                if rates[a, v] > 0:
                    shares[v] = groups[v, ALIVE]
                    targets += groups[v, ALIVE]
                    nearest = min(nearest, _gap(groups, a, v))
        if groups[a, SPELL_RATE] > 0 and nearest_foe < math.inf:
            is_on = True
            if nearest_foe <= _SPELL_RANGE:
                _cast(groups, a, foes, foes_end, detects, model, step)
        if nearest == math.inf:  # it has nothing to shoot, and keeps behind the others
            groups[a, STEP] = min(max(nearest_foe - _SPELL_RANGE, 0.0), groups[a, SPEED] * step)
            continue
        way = max(nearest - groups[a, RANGE], 0.0)
        groups[a, STEP] = min(way, groups[a, SPEED] * step)
        if groups[a, HANDLED] and way == 0:
            groups[a, STEP] = -_step_back(groups, a, foes, foes_end, model, rates, step)
        is_on |= groups[a, SPEED] > 0 or way == 0
        firing = step - (way / groups[a, SPEED] if groups[a, SPEED] > 0 else step * (way > _TINY))
        if firing > 0:
            shooters = awake * _shooters(groups, a, first, end, targets, model)
            groups[a, ENGAGED] += firing
            shooters *= groups[a, ENGAGED] / (groups[a, ENGAGED] + model.stagger * _width(groups, a))
            if nearest < groups[a, MIN_RANGE]:
                shooters *= model.too_close
            _fire(groups, a, foes, foes_end, bonus, model, rates, nearest, shooters * firing)
    return is_on


@inline
def _step_back(groups: Floats2, a: int, foes: int, foes_end: int, model: Model, rates: Floats2, step: float) -> float:
    """How far a handled group backs away from those that are coming at it with shorter weapons."""
    room = 0.0
    for v in range(foes, foes_end):
        is_chasing = groups[v, ALIVE] > 0 and groups[v, SPEED] > 0 and rates[v, a] > 0
        if is_chasing and groups[v, RANGE] < groups[a, RANGE] - 1:
            room = max(room, groups[a, RANGE] - _gap(groups, a, v))
    share = model.footwork if groups[a, ON_THE_MOVE] else model.stutter
    return min(room, share * groups[a, SPEED] * step)


@inline
def _width(groups: Floats2, g: int) -> float:
    return groups[g, RADIUS] * math.sqrt(groups[g, COUNT])


@inline
def _gap(groups: Floats2, a: int, v: int) -> float:
    ahead = groups[v, PLACE] - groups[a, PLACE]
    return max(ahead if groups[a, SIDE] == 0 else -ahead, 0.0)


@inline
def _shooters(groups: Floats2, a: int, first: int, end: int, targets: float, model: Model) -> float:
    """How many of a group find room to fire."""
    if groups[a, SPEED] == 0:
        return groups[a, ALIVE]
    crowd = 0.0
    for friend in range(first, end):
        if groups[friend, FLYING] == groups[a, FLYING]:
            apart = groups[friend, RANGE] - groups[a, RANGE]
            crowd += groups[friend, ALIVE] * groups[friend, RADIUS] / (1 + model.depth * apart * apart)
    shooters = groups[a, ALIVE] / (1 + model.crowding * crowd / (groups[a, RANGE] + model.front))
    room = model.surround * targets * (1 + groups[a, RANGE]) / max(groups[a, RADIUS], 0.1)
    return shooters * room / math.sqrt(shooters * shooters + room * room)


@inline
def _fire(
    groups: Floats2,
    a: int,
    foes: int,
    foes_end: int,
    bonus: Floats2,
    model: Model,
    rates: Floats2,
    nearest: float,
    effort: float,
) -> None:
    """Spread `effort`, in shooters times seconds, over the targets. The last row of `rates` has their numbers."""
    shares = rates[len(rates) - 1]
    unarmed = model.healer_focus if groups[a, HANDLED] else model.unarmed
    total = 0.0
    for v in range(foes, foes_end):
        if shares[v] > 0:
            gap = _gap(groups, a, v)
            beyond = max(gap - max(groups[a, RANGE], nearest), 0.0)
            factor = bonus[int(groups[a, KIND]), int(groups[v, KIND])]
            shares[v] *= (1 + model.suitability * factor * factor) / (1 + model.nearness * (gap - nearest))
            shares[v] *= (1.0 if groups[v, DAMAGE] > 0 else unarmed) / (1 + beyond * beyond)
            shares[v] *= 1 + model.brawl / (1 + groups[v, RANGE])
            total += shares[v]
    for v in range(foes, foes_end):
        if shares[v] > 0:
            others = max(groups[v, ALIVE] - 1, 0.0)
            reach = groups[a, SPLASH] / max(groups[v, RADIUS], 0.1)
            reach *= model.air_splash if groups[v, FLYING] else 1 + model.bunching / (1 + groups[v, RANGE])
            splashed = min(model.splash * reach * (1 + reach) * others / (others + model.splash_crowd), others)
            groups[v, TAKEN] += effort * shares[v] / total * rates[a, v] * (1 + splashed)


@inline
def _cast(groups: Floats2, a: int, foes: int, foes_end: int, detects: bool, model: Model, step: float) -> None:
    targets = 0.0
    for v in range(foes, foes_end):
        if detects or groups[v, CLOAKED] < 1:
            targets += groups[v, ALIVE]
    damage = model.spell_burst * groups[a, SPELL_BURST] + model.spell_rate * groups[a, SPELL_RATE] * step
    groups[a, SPELL_BURST] = 0.0
    hit = 1 + min(groups[a, SPELL_SPREAD], max(targets - 1, 0.0) / 2)
    for v in range(foes, foes_end):
        if detects or groups[v, CLOAKED] < 1:
            each = min(protected(damage, MAGICAL, 0.0, groups[v, RESISTANCE]), groups[v, MAX_HEALTH])
            groups[v, TAKEN] += groups[a, ALIVE] * each * hit * groups[v, ALIVE] / targets


@inline
def _suffer(groups: Floats2, first: int, end: int, model: Model, step: float) -> None:
    """One side takes this step's damage, less what it heals, and moves."""
    healing = 0.0
    taken = _TINY
    for g in range(first, end):
        healing += groups[g, ALIVE] * groups[g, HEALING] * (1 + model.rotation * groups[g, HANDLED])
        taken += groups[g, TAKEN]
    healed = model.healing * healing * step / taken
    healed /= math.sqrt(1 + healed * healed / (model.healed_share * model.healed_share))
    for g in range(first, end):
        if groups[g, ALIVE] <= 0:
            continue
        groups[g, PLACE] += groups[g, STEP] if groups[g, SIDE] == 0 else -groups[g, STEP]
        regrown = groups[g, REGEN] * step * math.sqrt(groups[g, ALIVE])  # only the wounded regain anything
        groups[g, LEFT] = max(groups[g, LEFT] - max(groups[g, TAKEN] * (1 - healed) - regrown, 0.0), 0.0)
        groups[g, TAKEN] = 0.0
        share = groups[g, LEFT] / groups[g, HEALTH]
        standing = groups[g, COUNT] * share * (1 + model.scatter * (1 - share)) + model.last_stand
        groups[g, ALIVE] = min(standing, groups[g, COUNT]) if share > 0 else 0.0


@inline
def _share_left(groups: Floats2, first: int, end: int) -> float:
    """Of the health of those that can do harm or, in a force that has none, of all."""
    left = 0.0
    full = 0.0
    for g in range(first, end):
        counts = 1.0 if groups[g, DAMAGE] > 0 or groups[g, SPELL_RATE] > 0 else 0.01
        left += counts * groups[g, LEFT]
        full += counts * groups[g, HEALTH]
    return left / full if full > 0 else 0.0
