"""Whether unit i's weapon reaches across a gap between bodies."""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Bools, Floats, Ints
from rts.engine.jit.compiler import inline, kernel
from rts.sim.core.kernels.units import UnitColumns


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
def find_in_range(u: UnitColumns, rows: Ints, gaps: Floats, found: Bools) -> None:
    """Write `is_in_range` for each row and its gap."""
    for place in range(len(rows)):
        found[place] = is_in_range(u, rows[place], gaps[place])
