"""Arithmetic on (n, 2) arrays that is asked for so often, and of so few, that numpy's several steps would show."""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import AnyFloats2, Floats, Floats2
from rts.engine.jit.compiler import kernel
from rts.engine.pathing.geometry import length, snapped


@kernel
def measure(vectors: AnyFloats2, lengths: Floats) -> None:
    for index in range(len(vectors)):
        lengths[index] = length(vectors[index, 0], vectors[index, 1])


@kernel
def measure_between(points: AnyFloats2, others: AnyFloats2, distances: Floats) -> None:
    """`others` has one for each point, or one for them all."""
    for index in range(len(points)):
        other = min(index, len(others) - 1)
        distances[index] = length(points[index, 0] - others[other, 0], points[index, 1] - others[other, 1])


@kernel
def find_middle(points: AnyFloats2) -> tuple[float, float]:
    x = y = 0.0
    for index in range(len(points)):
        x += points[index, 0]
        y += points[index, 1]
    return x / len(points), y / len(points)


@kernel
def put_on_map(points: Floats2, width: int, height: int) -> None:
    for index in range(len(points)):
        points[index, 0] = snapped(min(max(points[index, 0], 0.0), width - POSITION_EPSILON))
        points[index, 1] = snapped(min(max(points[index, 1], 0.0), height - POSITION_EPSILON))
