"""Range queries among units that are too small for a spatial index, and what comes before and after one that is not."""

import math

from rts.kernels.jit import (
    Floats,
    Ints,
    ReadFloats,
    ReadFloats2,
    ReadInts,
    helper,
    kernel,
    steady_kernel,
)
from rts.kernels.units import Units

Box = tuple[float, float, float, float]


@helper
def _radius(radii: ReadFloats, point: int) -> float:
    """`radii` has one for each point, or one for them all."""
    return radii[min(point, len(radii) - 1)]


@helper
def _squared_distance(u: Units, i: int, x: float, y: float) -> float:
    dx, dy = u.position[i, 0] - x, u.position[i, 1] - y
    return dx * dx + dy * dy


@steady_kernel
def nearest(u: Units, rows: ReadInts, points: ReadFloats2, radii: ReadFloats, found: Ints, distances: Floats) -> None:
    """For each point, the first of the nearest rows in range and its distance; or -1 and infinity."""
    for point in range(len(points)):
        x, y, best, least = points[point, 0], points[point, 1], -1, math.inf
        for i in rows:
            squared = _squared_distance(u, i, x, y)
            best, least = i if squared < least else best, min(least, squared)
        is_in_range = least <= _radius(radii, point) ** 2
        found[point], distances[point] = (best, math.sqrt(least)) if is_in_range else (-1, math.inf)


@steady_kernel
def within(u: Units, rows: ReadInts, points: ReadFloats2, radii: ReadFloats, offsets: Ints, found: Ints) -> int:
    """Write each point's run of the rows in range, in their order. Return how many there are in all."""
    count = offsets[0] = 0
    for point in range(len(points)):
        x, y, limit = points[point, 0], points[point, 1], _radius(radii, point) ** 2
        for i in rows:
            found[count] = i
            count += _squared_distance(u, i, x, y) <= limit
        offsets[point + 1] = count
    return count


@steady_kernel
def box_round(points: ReadFloats2, radii: ReadFloats) -> Box:
    """Left, top, right and bottom, with a tile to spare for rounding."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for point in range(len(points)):
        x, y, radius = points[point, 0], points[point, 1], _radius(radii, point) + 1
        left, top, right, bottom = (
            min(left, x - radius),
            min(top, y - radius),
            max(right, x + radius),
            max(bottom, y + radius),
        )
    return left, top, right, bottom


@steady_kernel
def list_in_box(u: Units, rows: ReadInts, left: float, top: float, right: float, bottom: float, kept: Ints) -> int:
    count = 0
    for i in rows:
        x, y, kept[count] = u.position[i, 0], u.position[i, 1], i
        count += (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return count


@kernel
def sort_runs(offsets: Ints, found: Ints, rows: ReadInts, scratch: Ints, askers: Ints) -> None:
    """Sort each run of `found`, which are places in `rows`, and turn them into those rows. It takes linear time.

    `scratch` is zeros, with a place for each row, each run and two more. `askers` is as long as `found`.
    """
    starts, ends = scratch[: len(rows) + 2], scratch[len(rows) + 2 :]
    for place in found:
        starts[place + 2] += 1
    for place in range(len(rows)):
        starts[place + 2] += starts[place + 1]
    for asker in range(len(offsets) - 1):
        ends[asker] = offsets[asker]
        for place in found[offsets[asker] : offsets[asker + 1]]:
            askers[starts[place + 1]] = asker
            starts[place + 1] += 1
    for place in range(len(rows)):
        for asker in askers[starts[place] : starts[place + 1]]:
            found[ends[asker]] = rows[place]
            ends[asker] += 1
