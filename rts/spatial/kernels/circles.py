"""Circles on a grid of their centres: rays, and the exact test of touching."""

import math

import numpy as np

from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2
from rts.engine.jit.compiler import inline
from rts.engine.jit.extras import nogil_kernel
from rts.spatial.kernels.layout import (
    BOTTOM,
    LEFT,
    RIGHT,
    ROUNDING,
    SIDE,
    TINY,
    TOP,
    WIDER,
    Grids,
    cells_of,
    column_at,
    line_at,
    start_of,
)

STRIDE = 2.5  # squares that a ray goes at a time


@nogil_kernel
def keep_touching(points: Floats2, radii: Floats, pairs: Ints2) -> int:
    """Move to the front the pairs whose circles touch, and count them."""
    kept = 0
    for pair in range(len(pairs)):
        i, j = np.uint64(pairs[pair, 0]), np.uint64(pairs[pair, 1])
        dx = points[i, 0] - points[j, 0]
        dy = points[i, 1] - points[j, 1]
        reach = radii[i] + radii[j]
        pairs[np.uint64(kept), 0], pairs[np.uint64(kept), 1] = i, j
        kept += dx * dx + dy * dy <= reach * reach
    return kept


@nogil_kernel
def cast(
    grids: Grids,
    radii: Floats,
    widest: float,
    origins: Floats2,
    directions: Floats2,
    ignored: Ints,
    stack: Ints,
    progress: Floats2,
    best: Ints,
    distances: Floats,
) -> None:
    """Improve on each ray's `best` row and its distance, which begins as how far the ray goes.

    A ray strides through a grid, and looks at the box around each stride. It goes through a finer grid as soon as it
    meets one. For each grid, `progress` holds the last ray that entered it, at first -1, and how far that has come.
    """
    frames, _, starts, entries, rows = grids
    for ray in range(len(origins)):
        x, y, dx, dy = origins[ray, 0], origins[ray, 1], directions[ray, 0], directions[ray, 1]
        hit = best[ray]
        limit = distances[ray]
        stack[0] = 0
        waiting = 1
        progress[0, 1] = 0.0
        while waiting:
            grid = stack[waiting - 1]
            frame = frames[grid]
            cells = cells_of(grids, grid)
            depth = waiting
            span = max(-frame[LEFT], frame[RIGHT]) + max(-frame[TOP], frame[BOTTOM])
            margin = widest * WIDER + (abs(x) + abs(y) + span) * ROUNDING + TINY
            enter_x, leave_x = _between(x, dx, frame[LEFT] - margin, frame[RIGHT] + margin)
            enter_y, leave_y = _between(y, dy, frame[TOP] - margin, frame[BOTTOM] + margin)
            gone = max(enter_x, enter_y, progress[grid, 1])
            leave = min(leave_x, leave_y)
            stride = max(STRIDE * frame[SIDE], 2 * margin)
            while waiting == depth and gone <= min(leave, limit):
                end = min(gone + stride, limit)
                x0, x1, y0, y1 = x + dx * gone, x + dx * end, y + dy * gone, y + dy * end
                gone += stride
                low, high = column_at(cells, min(x0, x1) - margin), column_at(cells, max(x0, x1) + margin) + 1
                for line in range(line_at(cells, min(y0, y1) - margin), line_at(cells, max(y0, y1) + margin) + 1):
                    for entry in range(start_of(starts, cells, line, low), start_of(starts, cells, line, high)):
                        row = rows[entry]
                        to_x = entries[entry, 0] - x
                        to_y = entries[entry, 1] - y
                        if row < 0:
                            if progress[-row, 0] != ray:
                                progress[-row, 0] = ray
                                progress[-row, 1] = 0.0
                                stack[waiting] = -row
                                waiting += 1
                        elif abs(to_x * dy - to_y * dx) <= margin and row != ignored[ray]:
                            distance = _distance(to_x, to_y, dx, dy, radii[row])
                            if distance < limit or (distance == limit and (hit < 0 or row < hit)):
                                hit = row
                                limit = distance
            progress[grid, 1] = gone
            if waiting == depth:
                waiting -= 1
        best[ray] = hit
        distances[ray] = limit


@inline
def _between(start: float, step: float, low: float, high: float) -> tuple[float, float]:
    """The distances along a ray between which one of its coordinates is from `low` to `high`."""
    if step == 0:
        return (0.0, math.inf) if low <= start <= high else (math.inf, 0.0)
    one = (low - start) / step
    other = (high - start) / step
    return min(one, other), max(one, other)


@inline
def _distance(to_x: float, to_y: float, dx: float, dy: float, radius: float) -> float:
    """`rts.spatial.rays.distances_to` for one circle, step for step, so that the two round alike."""
    if to_x * to_x + to_y * to_y <= radius * radius:
        return 0.0
    along = to_x * dx + to_y * dy
    aside = to_x * dy - to_y * dx
    half_chord = radius * radius - aside * aside
    return max(along - math.sqrt(half_chord), 0.0) if half_chord >= 0 and along > 0 else math.inf
