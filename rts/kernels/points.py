"""Arithmetic on (n, 2) arrays that is asked for so often, and of so few, that numpy's several steps would show."""

from rts.kernels.codes import HAIR
from rts.kernels.geometry import length, snapped
from rts.kernels.jit import AnyFloats2, Floats, Floats2, kernel


@kernel
def measure(vectors: AnyFloats2, lengths: Floats) -> None:
    for index in range(len(vectors)):
        lengths[index] = length(vectors[index, 0], vectors[index, 1])


@kernel
def put_on_map(points: Floats2, width: int, height: int) -> None:
    for index in range(len(points)):
        points[index, 0] = snapped(min(max(points[index, 0], 0.0), width - HAIR))
        points[index, 1] = snapped(min(max(points[index, 1], 0.0), height - HAIR))
