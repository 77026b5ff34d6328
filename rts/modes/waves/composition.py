"""Who comes with a wave. It is a pure function of the seed, the wave's place in the scene and its repeat."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rts.content.placements import MOST_UNITS
from rts.content.prefabs import Prefab
from rts.engine.constants import EPSILON
from rts.engine.ecs import rng
from rts.modes.waves.config import Group, Pick, Wave
from rts.sim.core.stats import changes

_ENDLESS = 1e15
_DrawKey = tuple[int, str, int, int, int]
"""Seeds a group's draws: the match's seed, a label, and the numbers of the table, the repeat and the group."""


class Squad(NamedTuple):
    group: int
    prefab: str
    count: int  # type: ignore[assignment]


class Composition(NamedTuple):
    """One repeat of a wave, from 1. `size` scales it, and `favour` makes some prefabs more common."""

    wave: Wave
    repeat: int
    size: float
    favour: Mapping[str, float]

    def squads(self, prefabs: Mapping[str, Prefab], seed: int, entry: int) -> list[Squad]:
        squads = []
        for index, group in enumerate(self.wave.groups):
            if group.first <= self.repeat <= (group.last or math.inf) and not (self.repeat - group.first) % group.every:
                counts = self._counts(group, prefabs, (seed, "waves", entry, self.repeat, index))
                squads += [Squad(index, prefab, count) for prefab, count in counts.items() if count]
        return squads

    def factors(self, group: Group) -> dict[str, float]:
        """What a group's stats are multiplied by."""
        factors = dict(changes(group.stats))
        for stat, share in changes(self.wave.growth):
            factors[stat] = factors.get(stat, 1.0) * min(1 + share * (self.repeat - 1), self.wave.most_growth)
        if group.boss:
            factors["health.max"] = factors.get("health.max", 1.0) * self.size
        return {stat: factor for stat, factor in factors.items() if factor != 1}

    def _counts(self, group: Group, prefabs: Mapping[str, Prefab], key: _DrawKey) -> dict[str, int]:
        steps = self.repeat - group.first
        cap = _ENDLESS if group.most is None else group.most
        factor = round(math.exp(min(steps * math.log(group.compound), math.log(_ENDLESS))), 6)
        amount = max((group.budget if group.pool else group.count) + group.grow * steps, 0) * factor
        if group.pool:
            return self._drawn(group, min(amount * self.size, cap), prefabs, key)
        assert group.prefab
        count = math.floor(amount + EPSILON)
        if count and not group.boss:
            count = max(math.floor(count * self.size * self.favour.get(group.prefab, 1.0) + 0.5), 1)
        return {group.prefab: int(min(count, cap))}

    def _drawn(self, group: Group, budget: float, prefabs: Mapping[str, Prefab], key: _DrawKey) -> dict[str, int]:
        """Draw by weight from what the rest of the budget pays for, until it pays for nothing."""
        picks = [pick for pick in group.pool if pick.first <= self.repeat]
        prices = np.array([points_of(pick, prefabs) for pick in picks])
        weights = np.array([pick.weight * self.favour.get(pick.prefab, 1.0) for pick in picks])
        counts = np.zeros(len(picks), np.int64)
        while counts.sum() <= MOST_UNITS and (odds := (weights * (prices <= budget + EPSILON)).cumsum()).any():
            sure = min(max(int(budget / prices[prices <= budget + EPSILON].max()), 1), MOST_UNITS + 1)
            draws = rng.uniform(*key, counts.sum() + np.arange(sure))
            drawn = np.bincount(odds.searchsorted(draws * odds[-1], "right"), minlength=len(picks))
            counts = counts + drawn
            budget = budget - math.fsum(drawn * prices)
        totals = dict.fromkeys((pick.prefab for pick in picks), 0)
        for pick, count in zip(picks, counts.tolist(), strict=True):
            totals[pick.prefab] += count
        return totals


def points_of(pick: Pick, prefabs: Mapping[str, Prefab]) -> float:
    cost = prefabs[pick.prefab].cost
    return pick.points or (cost and cost.credits + sum(cost.resources.values())) or 1.0


def prefabs_of(group: Group) -> list[str]:
    return [group.prefab] if group.prefab else [pick.prefab for pick in group.pool]


def prefabs_from(wave: Wave, repeat: int) -> set[str]:
    """The prefabs that this repeat of a wave, or a later one, may have."""
    names = set()
    for group in wave.groups:
        last = min(wave.total, group.last or math.inf)
        if last < math.inf:
            last -= (last - group.first) % group.every
        if last >= max(repeat, group.first) and group.most != 0 and (group.grow > 0 or _lasts(group, repeat - 1)):
            names |= {group.prefab} if group.prefab else {p.prefab for p in group.pool if p.weight and p.first <= last}
    return names


def is_spent(wave: Wave, repeat: int) -> bool:
    """Whether no repeat after this one, which was empty, can have a unit."""
    return not any(
        (group.last or math.inf) > repeat
        and group.most != 0
        and (group.grow > 0 or ((group.first > repeat or group.every > 1 or group.pool) and _lasts(group, repeat)))
        for group in wave.groups
    )


def _lasts(group: Group, repeat: int) -> bool:
    return (group.budget if group.pool else group.count) + group.grow * max(repeat + 1 - group.first, 0) > 0
