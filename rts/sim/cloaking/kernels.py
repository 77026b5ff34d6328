"""Whom cloaks hide their wearers from."""

from rts.engine.jit.arrays import Floats, Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, gap_to


@unchecked_kernel
def detect(u: UnitColumns, detectors: Ints, ranges: Floats, offsets: Ints, candidates: Ints, blind: Ints) -> None:
    """Clear each detector's team's bit in `blind`, for those of its candidates that are in its range."""
    for index in range(len(detectors)):
        i = detectors[index]
        for j in candidates[offsets[index] : offsets[index + 1]]:
            if gap_to(u, j, u.position[i, 0], u.position[i, 1], 0.0, 0.0) <= ranges[index]:
                blind[j] &= ~(1 << u.team[i])
