"""Sorting points into grids: a counting sort for the outermost, and then one for each crowded cell."""

import math

import numpy as np

from rts.engine.jit.arrays import Floats2, Ints, Ints2, Rows
from rts.engine.jit.compiler import inline
from rts.engine.jit.extras import nogil_kernel
from rts.spatial.kernels.layout import (
    BOTTOM,
    COLUMNS,
    CORNER_X,
    CORNER_Y,
    CROWD,
    DEPTH,
    FIRST_CELL,
    FIRST_MEMBER,
    LEFT,
    LINES,
    LINK,
    PARENT,
    RIGHT,
    SCALE,
    SIDE,
    SIZE,
    SLICES,
    TINY,
    TOP,
    Grids,
    cell_at,
    cells_of,
)

# The outermost grid has empty cells around its points, for them to move into: so many squares, and a share of its span.
BORDER, BORDER_SHARE = 2.0, 1 / 64
CROWDED = 2**31  # while a grid is being sorted, a crowded cell's start is this plus the number of its finer grid


@nogil_kernel
def build(points: Floats2, members: Ints2, homes: Rows, grids: Grids) -> tuple[int, int, int]:
    """Fill `grids` with the points whose rows are in `members[0]`. Returns how many entries, starts and grids it used.

    `members[1]` and `homes` are scratch of the same length. A finer grid's members lie in the other line of `members`
    than its parent's. Where `starts` or `frames` runs out of room, a crowded cell just stays crowded.
    """
    frames, layouts, starts, places, rows = grids
    layouts[0, FIRST_MEMBER], layouts[0, SIZE], layouts[0, DEPTH] = 0, members.shape[1], 0
    grid, made, entries, used, promised = 0, 1, 0, 0, 0
    while grid < made:
        first, depth = layouts[grid, FIRST_MEMBER], layouts[grid, DEPTH]
        own, handed_down = members[depth % 2, first : first + layouts[grid, SIZE]], members[1 - depth % 2]
        _fit(points, own, grids, grid, used)
        cells = cells_of(grids, grid)
        counts = starts[used : used + cells.columns * cells.lines]
        used += len(counts) + 1
        promised = max(promised, used)
        for cell in range(len(counts)):
            counts[cell] = 0
        for i in range(len(own)):
            row = np.uint64(own[i])
            homes[i] = cell_at(cells, points[row, 0], points[row, 1])
            starts[homes[i]] += 1

        # Each cell's count becomes its end. Filling it from the back then leaves its start, and keeps rows in order.
        first_child = made
        for cell in range(len(counts)):
            count = int(np.int64(counts[cell]))
            if count > CROWD and len(counts) > 1 and made < len(frames) and promised + _most(count) <= len(starts):
                promised += _most(count)
                first += count
                child = layouts[made]
                child[FIRST_MEMBER], child[SIZE], child[DEPTH] = first, count, depth + 1
                child[PARENT], child[LINK] = grid, entries
                counts[cell], rows[entries] = CROWDED + made, -made
                made += 1
                entries += 1
            else:
                entries += count
                counts[cell] = entries
        starts[used - 1] = entries
        for back in range(len(own)):
            member = np.uint64(len(own) - 1 - back)
            row, end = np.uint64(own[member]), starts[homes[member]]
            if end < CROWDED:
                entry = starts[homes[member]] = np.uint32(end - 1)
                places[entry, 0], places[entry, 1], rows[entry] = points[row, 0], points[row, 1], row
            else:
                layouts[end - CROWDED, FIRST_MEMBER] -= 1
                handed_down[layouts[end - CROWDED, FIRST_MEMBER]] = row
        for finer in range(first_child, made):
            point, link = points[handed_down[layouts[finer, FIRST_MEMBER]]], layouts[finer, LINK]
            starts[cell_at(cells, point[0], point[1])] = link
            places[link, 0], places[link, 1] = point[0], math.inf
        grid += 1
    return entries, used, made


@inline
def _most(size: int) -> int:
    """The most `starts` that `_fit` takes for a finer grid of so many points."""
    return SLICES * size + 4 * (SLICES + 1) * int(math.sqrt(size) + 1) + 3


@inline
def _fit(points: Floats2, members: Ints, grids: Grids, grid: int, first_cell: int) -> None:
    """Lay a grid's cells over its members."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for i in range(len(members)):
        x, y = points[np.uint64(members[i]), 0], points[np.uint64(members[i]), 1]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    width, height = right - left, bottom - top
    # A thin grid gets larger cells, so that no search walks through very many empty lines.
    side = max(math.sqrt(width * height / len(members)), max(width, height) / 4 / math.sqrt(len(members)), TINY)
    frame, layout = grids.frames[grid], grids.layouts[grid]
    frame[LEFT], frame[TOP], frame[RIGHT], frame[BOTTOM] = left, top, right, bottom
    frame[SIDE], frame[SCALE] = side, 1 / side
    border_x = border_y = 0.0
    if grid == 0 and side > TINY:
        border_x, border_y = BORDER * side + BORDER_SHARE * width, BORDER * side + BORDER_SHARE * height
    frame[CORNER_X], frame[CORNER_Y] = left - border_x, top - border_y
    layout[FIRST_CELL] = first_cell
    layout[COLUMNS] = int((right - frame[CORNER_X] + border_x) / side * SLICES) + 1
    layout[LINES] = int((bottom - frame[CORNER_Y] + border_y) / side) + 1
