"""Choosing a target by a tower's rule."""

import math

from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, kernel
from rts.sim.combat.kernels.damage import weapon_factor
from rts.sim.combat.kernels.weapon_range import is_in_range
from rts.sim.core.kernels.units import UnitColumns, gap
from rts.sim.targeting.components import FIRST, LAST, STRONGEST


@inline
def _appeal(u: UnitColumns, j: int, rule: int, way_left: float) -> float:
    if rule == FIRST:
        return -way_left
    if rule == LAST:  # one that is going nowhere is in no race
        return way_left if way_left < math.inf else -math.inf
    if rule == STRONGEST:
        return u.health_current[j]
    return 0.0


@kernel
def choose(
    u: UnitColumns,
    rows: Ints,
    rules: Ints,
    offsets: Ints,
    candidates: Ints,
    way_left: Floats,
    bonus: Floats2,
    has_effects: Bools,
) -> None:
    """Give each tower the best of its candidates that it can hit. Ties go to the nearest, and then to the oldest.

    `way_left` is by row. `bonus` and `has_effects` are as in `weapon_factor`.
    """
    for tower in range(len(rows)):
        i = rows[tower]
        target = -1
        best = (0.0, 0.0, 0)
        for j in candidates[offsets[tower] : offsets[tower + 1]]:
            away = gap(u, i, j)
            if is_in_range(u, i, away) and weapon_factor(u, i, j, bonus, has_effects) > 0:
                rank = (_appeal(u, j, rules[tower], way_left[j]), -away, -u.handle[j])
                if target < 0 or rank > best:
                    target = j
                    best = rank
        if target >= 0:
            u.attack_target[i] = u.attack_chase_target[i] = u.handle[target]
