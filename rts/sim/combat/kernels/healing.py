"""Whom each healer heals."""

import math

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, gap
from rts.sim.core.status_bits import HIDDEN


@unchecked_kernel
def list_parties(
    u: UnitColumns, healers: Ints, team_rows: Ints, team: int, halted: int, able: Ints, hurt: Ints
) -> tuple[int, int]:
    """List a team's healers that are in none of the `halted` states, and its units that need one. Count both."""
    able_count = hurt_count = 0
    for i in healers:
        able[able_count] = i
        able_count += u.team[i] == team and not u.unfinished[i] and not u.states[i] & halted
    for i in team_rows:
        hurt[hurt_count] = i
        hurt_count += u.health_current[i] < u.health_max[i] and u.half_extent[i] == 0 and not u.states[i] & HIDDEN
    return able_count, hurt_count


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
