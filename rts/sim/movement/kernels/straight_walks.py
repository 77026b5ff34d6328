"""The place that is nearest in a straight line. See `rts.sim.movement.nearest`."""

import math

from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2, ReadFloats, ReadFloats2
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.geometry import length


@kernel
def choose(
    points: ReadFloats2,
    radius: float,
    centres: ReadFloats2,
    halves: ReadFloats,
    shortlist: Ints2,
    chosen: Ints,
    gaps: Floats,
    ends: Floats2,
) -> None:
    """For each body, write the square with the nearest side, the gap to it, and where the body would touch it.

    `shortlist` has a line of squares to try for each body, or one line for them all. Ties go to the first.
    """
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        tried = shortlist[min(index, len(shortlist) - 1)]
        best = tried[0]
        least = math.inf
        for place in tried:
            across = max(abs(x - centres[place, 0]) - halves[place], 0.0)
            down = max(abs(y - centres[place, 1]) - halves[place], 0.0)
            if length(across, down) < least:
                best = place
                least = length(across, down)
        chosen[index] = best
        gaps[index] = max(least - radius, 0.0)
        reach = halves[best] + radius if halves[best] > 0 else 0.0
        ends[index, 0] = _toward(centres[best, 0], x, reach)
        ends[index, 1] = _toward(centres[best, 1], y, reach)


@inline
def _toward(start: float, goal: float, most: float) -> float:
    return start + min(max(goal - start, -most), most)
