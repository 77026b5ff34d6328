"""Whom each healer heals."""

import math

from rts.kernels.codes import HAIR
from rts.kernels.jit import Ints, steady_kernel
from rts.kernels.units import Units, gap


@steady_kernel
def choose_patients(u: Units, healers: Ints, offsets: Ints, candidates: Ints, reached: Ints) -> None:
    """Give each healer the most hurt of its candidates, from those in range if any are, and the first on a tie.

    `reached` gets the row of a patient that is in range, or -1.
    """
    for index in range(len(healers)):
        i, best, reached[index] = healers[index], -math.inf, -1
        for j in candidates[offsets[index] : offsets[index + 1]]:
            is_in_range = gap(u, i, j) <= u.healer_range[i] + HAIR
            need = is_in_range - u.health_current[j] / u.health_max[j]
            if j != i and need > best:
                best, u.healer_patient[i], reached[index] = need, u.handle[j], j if is_in_range else -1
