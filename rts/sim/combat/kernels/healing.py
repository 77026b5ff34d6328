"""Whom each healer heals."""

import math

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, gap


@unchecked_kernel
def choose_patients(u: UnitColumns, healers: Ints, offsets: Ints, candidates: Ints, reached: Ints) -> None:
    """Give each healer the most hurt of its candidates, from those in range if any are, and the first on a tie.

    `reached` gets the row of a patient that is in range, or -1.
    """
    for index in range(len(healers)):
        i = healers[index]
        best = -math.inf
        reached[index] = -1
        for j in candidates[offsets[index] : offsets[index + 1]]:
            is_in_range = gap(u, i, j) <= u.healer_range[i] + POSITION_EPSILON
            need = is_in_range - u.health_current[j] / u.health_max[j]
            if j != i and need > best:
                best = need
                u.healer_patient[i] = u.handle[j]
                reached[index] = j if is_in_range else -1
