"""A fighter's footing: the height of the ground under it, as it has been over the last few seconds.

Hand to hand, both sides nearly always stand on one level, so a slope would count for nothing if only the present
height did. Footing lags behind: those who have just climbed fight as if from below, and those who have just run down
as if from above.
"""

from rts.engine.jit.arrays import Ints, Shorts3
from rts.engine.jit.compiler import inline, kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.vision.kernels.lines import MELEE_RANGE, height_under

STEPS_A_LEVEL = 12  # so that the highest ground fits a byte
STEP_PERIOD = 10  # ticks
NO_FOOTING = -1


@kernel
def settle(u: UnitColumns, rows: Ints, obstacles: Shorts3) -> None:
    """Move each one's footing a step toward the ground that it is on."""
    for i in rows:
        ground = STEPS_A_LEVEL * height_under(u, i, obstacles)
        if u.flying[i]:
            u.attack_footing[i] = NO_FOOTING
        elif u.attack_footing[i] == NO_FOOTING:
            u.attack_footing[i] = ground
        elif u.attack_footing[i] < ground:
            u.attack_footing[i] += 1
        elif u.attack_footing[i] > ground:
            u.attack_footing[i] -= 1


@inline
def has_worse_footing(u: UnitColumns, i: int, j: int) -> bool:
    """Whether i fights hand to hand, and j's footing is at least half a level above its own."""
    if u.attack_range[i] > MELEE_RANGE or u.attack_footing[i] == NO_FOOTING:
        return False
    return u.attack_footing[j] - u.attack_footing[i] >= STEPS_A_LEVEL // 2
