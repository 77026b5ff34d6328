"""Choosing targets for passengers, who shoot from where their carrier is."""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Bools, Floats2, Ints, Shorts3
from rts.engine.jit.compiler import kernel
from rts.sim.core.kernels.units import UnitColumns, gap
from rts.sim.core.status_bits import UNHURT
from rts.sim.vision.kernels.lines import has_line_of_fire, is_uphill


@kernel
def choose_targets(
    u: UnitColumns,
    carriers: Ints,
    kinds: Ints,
    ranges: Floats2,
    offsets: Ints,
    candidates: Ints,
    bonus: Floats2,
    obstacles: Shorts3,
    targets: Ints,
    are_uphill: Bools,
) -> None:
    """Write each passenger's target, or -1. Its `ranges` are the least and the most gap from its carrier.

    Best is: a fighter; then the one that the weapon is strongest against; then the nearest; then the oldest.
    """
    for place in range(len(carriers)):
        i = carriers[place]
        target = -1
        best = (False, 0.0, 0.0, 0)
        for j in candidates[offsets[place] : offsets[place + 1]]:
            away = gap(u, i, j)
            factor = bonus[kinds[place], u.kind[j]]
            if factor == 0 or u.states[j] & UNHURT or away > ranges[place, 1] + POSITION_EPSILON:
                continue
            if ranges[place, 0] > 0 and away < ranges[place, 0]:
                continue
            rank = (u.has_attack[j] and not u.has_worker[j] and not u.unfinished[j], factor, -away, -u.handle[j])
            if (target < 0 or rank > best) and has_line_of_fire(u, i, j, away, obstacles):
                target = j
                best = rank
        targets[place] = target
        are_uphill[place] = target >= 0 and is_uphill(u, i, target, obstacles)
