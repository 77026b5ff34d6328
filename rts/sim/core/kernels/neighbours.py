"""Range queries among units that are too small for a spatial index, and what comes before and after one that is not."""

import math

import numpy as np

from rts.engine.jit.arrays import AnyFloats2, Floats, Floats2, Ints, Ints2, ReadFloats, ReadFloats2, ReadInts
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.sim.core.kernels.units import UnitColumns

_ROUNDING = 0.01  # far more than it can be

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Gathered(Columns):
    """The units that a question is about."""

    rows: Ints
    points: Floats2


@inline
def _radius(radii: ReadFloats, point: int) -> float:
    """`radii` has one for each point, or one for them all."""
    return radii[min(point, len(radii) - 1)]


@inline
def _squared_distance(near: Gathered, place: int, x: float, y: float) -> float:
    dx, dy = near.points[place, 0] - x, near.points[place, 1] - y
    return dx * dx + dy * dy


@nogil_kernel
def gather(u: UnitColumns, rows: ReadInts, points: ReadFloats2, radii: ReadFloats, near: Gathered) -> tuple[int, Box]:
    """Write those of the rows that are in the box round the circles. Return their number, and that box."""
    left, top = math.inf, math.inf
    right, bottom = -math.inf, -math.inf
    count = 0
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        radius = _radius(radii, point) + _ROUNDING
        left = min(left, x - radius)
        right = max(right, x + radius)
        top = min(top, y - radius)
        bottom = max(bottom, y + radius)
    for i in rows:
        x, y = u.position[i, 0], u.position[i, 1]
        near.rows[count] = i
        near.points[count, 0], near.points[count, 1] = x, y
        count += (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return count, (left, top, right, bottom)


@unchecked_kernel
def nearest(near: Gathered, count: int, points: ReadFloats2, radii: ReadFloats, found: Ints, distances: Floats) -> None:
    """For each point, the first of the nearest rows in range and its distance; or -1 and infinity."""
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        best = -1
        least = _in_order(math.inf)
        for place in range(count):
            squared = _in_order(_squared_distance(near, place, x, y))
            best = place if squared < least else best
            least = min(least, squared)
        found[point] = -1
        distances[point] = math.inf
        if best >= 0 and _squared_distance(near, best, x, y) <= _radius(radii, point) ** 2:
            found[point] = near.rows[best]
            distances[point] = math.sqrt(_squared_distance(near, best, x, y))


@inline
def _in_order(square: float) -> int:
    """The bits of floats that are not negative are in the same order, and are compared twice as fast."""
    return int(np.float64(square).view(np.int64))


@unchecked_kernel
def within(near: Gathered, count: int, points: ReadFloats2, radii: ReadFloats, offsets: Ints, found: Ints) -> int:
    """Write each point's run of the rows in range, in their order. Return how many there are in all."""
    total = offsets[0] = 0
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        limit = _radius(radii, point) ** 2
        for place in range(count):
            found[np.uint64(total)] = place
            total += _squared_distance(near, place, x, y) <= limit
        offsets[point + 1] = total
    for match in range(total):
        found[match] = near.rows[found[match]]
    return total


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


@kernel
def k_nearest(among: AnyFloats2, points: AnyFloats2, squares: Floats, found: Ints2) -> None:
    """For each point, write the places of its nearest, the nearest first and then the first. `squares` is scratch."""
    most = found.shape[1]
    for point in range(len(points)):
        for place in range(len(among)):
            dx, dy = among[place, 0] - points[point, 0], among[place, 1] - points[point, 1]
            squares[place] = dx * dx + dy * dy
            rank = min(place, most)
            while rank and squares[found[point, rank - 1]] > squares[place]:
                if rank < most:
                    found[point, rank] = found[point, rank - 1]
                rank -= 1
            if rank < most:
                found[point, rank] = place
