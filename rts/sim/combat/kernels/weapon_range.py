"""Whether unit i's weapon reaches across a gap between bodies."""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Bools, Floats, Ints, Shorts3
from rts.engine.jit.compiler import inline, kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.vision.kernels.lines import gap_for_range, has_line_of_fire


@inline
def is_too_far(u: UnitColumns, i: int, gap: float) -> bool:
    return gap > u.attack_range[i] + POSITION_EPSILON


@inline
def is_too_near(u: UnitColumns, i: int, gap: float) -> bool:
    return u.attack_min_range[i] > 0 and gap < u.attack_min_range[i] - POSITION_EPSILON


@inline
def is_in_range(u: UnitColumns, i: int, gap: float) -> bool:
    return not is_too_far(u, i, gap) and not is_too_near(u, i, gap)


@kernel
def find_in_range(u: UnitColumns, rows: Ints, targets: Ints, gaps: Floats, obstacles: Shorts3, found: Bools) -> None:
    """Write whether each row has its target within range across its gap, and a line of fire to it."""
    for place in range(len(rows)):
        i, j = rows[place], targets[place]
        found[place] = False
        if min(i, j) >= 0:
            gap = gap_for_range(u, i, j, gaps[place], obstacles)
            found[place] = is_in_range(u, i, gap) and has_line_of_fire(u, i, j, gap, obstacles)
