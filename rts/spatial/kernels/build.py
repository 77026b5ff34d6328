"""Sorting points into grids: a counting sort for the outermost, and then one for each crowded cell."""

import math

import numpy as np

from rts.engine.jit.arrays import Floats2, Ints, Ints2, Rows
from rts.engine.jit.compiler import inline
from rts.engine.jit.extras import greater, lesser, nogil_kernel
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
BORDER = 2.0
BORDER_SHARE = 1 / 64
# Its squares are wider than usual for points that are evenly spread, and narrower for those that lie in clumps.
WIDEST = 1.4
NARROWEST = 0.8
MANY = 2000  # points; for fewer, finding that out does not pay
CROWDED = 2**31  # while a grid is being sorted, a crowded cell's start is this plus the number of its finer grid


@nogil_kernel
def build(points: Floats2, members: Ints2, homes: Rows, grids: Grids) -> tuple[int, int, int]:
    """Fill `grids` with the points whose rows are in `members[0]`. Returns how many entries, starts and grids it used.

    `members[1]` and `homes` are scratch of the same length. A finer grid's members lie in the other line of `members`
    than its parent's. Where `starts` or `frames` runs out of room, a crowded cell just stays crowded.
    """
    frames, layouts, starts, places, rows = grids
    layouts[0, FIRST_MEMBER] = 0
    layouts[0, SIZE] = members.shape[1]
    layouts[0, DEPTH] = 0
    grid = 0
    made = 1
    entries = 0
    used = 0
    promised = 0
    while grid < made:
        first = layouts[grid, FIRST_MEMBER]
        depth = layouts[grid, DEPTH]
        own = members[depth % 2, first : first + layouts[grid, SIZE]]
        handed_down = members[1 - depth % 2]
        _fit(points, own, homes, grids, grid, used)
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
                child[FIRST_MEMBER] = first
                child[SIZE] = count
                child[DEPTH] = depth + 1
                child[PARENT] = grid
                child[LINK] = entries
                counts[cell] = CROWDED + made
                rows[entries] = -made
                made += 1
                entries += 1
            else:
                entries += count
                counts[cell] = entries
        starts[used - 1] = entries
        for back in range(len(own)):
            member = np.uint64(len(own) - 1 - back)
            row = np.uint64(own[member])
            end = starts[homes[member]]
            if end < CROWDED:
                entry = starts[homes[member]] = np.uint32(end - 1)
                places[entry, 0] = points[row, 0]
                places[entry, 1] = points[row, 1]
                rows[entry] = row
            else:
                layouts[end - CROWDED, FIRST_MEMBER] -= 1
                handed_down[layouts[end - CROWDED, FIRST_MEMBER]] = row
        for finer in range(first_child, made):
            point = points[handed_down[layouts[finer, FIRST_MEMBER]]]
            link = layouts[finer, LINK]
            starts[cell_at(cells, point[0], point[1])] = link
            places[link, 0], places[link, 1] = point[0], math.inf
        grid += 1
    return entries, used, made


@inline
def _most(size: int) -> int:
    """The most `starts` that `_fit` takes for a finer grid of so many points."""
    return SLICES * size + 4 * (SLICES + 1) * int(math.sqrt(size) + 1) + 3


@inline
def _fit(points: Floats2, members: Ints, scratch: Rows, grids: Grids, grid: int, first_cell: int) -> None:
    """Lay a grid's cells over its members."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for i in range(len(members)):
        x, y = points[np.uint64(members[i]), 0], points[np.uint64(members[i]), 1]
        left, top, right, bottom = lesser(left, x), lesser(top, y), greater(right, x), greater(bottom, y)
    width, height = right - left, bottom - top
    # A thin grid gets larger cells, so that no search walks through very many empty lines.
    side = max(math.sqrt(width * height / len(members)), max(width, height) / 4 / math.sqrt(len(members)), TINY)
    if grid == 0 and side > TINY and len(members) >= MANY:
        crowding = _crowding(points, members, left, top, width + side, height + side, scratch)
        side = max(side * min(max(WIDEST / crowding ** (1 / 3), NARROWEST), WIDEST), TINY)
    frame = grids.frames[grid]
    layout = grids.layouts[grid]
    frame[LEFT] = left
    frame[TOP] = top
    frame[RIGHT] = right
    frame[BOTTOM] = bottom
    frame[SIDE] = side
    frame[SCALE] = 1 / side
    border_x = border_y = 0.0
    if grid == 0 and side > TINY:
        border_x, border_y = BORDER * side + BORDER_SHARE * width, BORDER * side + BORDER_SHARE * height
    frame[CORNER_X] = left - border_x
    frame[CORNER_Y] = top - border_y
    layout[FIRST_CELL] = first_cell
    layout[COLUMNS] = int((right - frame[CORNER_X] + border_x) / side * SLICES) + 1
    layout[LINES] = int((bottom - frame[CORNER_Y] + border_y) / side) + 1


@inline
def _crowding(
    points: Floats2, members: Ints, left: float, top: float, width: float, height: float, counts: Rows
) -> float:
    """How many times as many neighbours a point has as in an even spread, from how often a sample shares a patch."""
    patches, draws = int(math.sqrt(len(members) / 8)), int(4 * math.sqrt(len(members)))  # the first is along each axis
    for patch in range(patches * patches):
        counts[patch] = 0
    across, down = patches / width, patches / height
    meetings = 0
    random = 1
    for _ in range(draws):
        random = random * 16807 % (2**31 - 1)  # Lehmer's generator
        point = points[members[random * len(members) >> 31]]
        patch = int((point[1] - top) * down) * patches + int((point[0] - left) * across)
        meetings += int(counts[patch])
        counts[patch] += 1
    chance = 1 / (patches * patches) + 1 / len(members)  # a point may also be drawn twice
    return (meetings + 1) / (chance * draws * draws / 2)
