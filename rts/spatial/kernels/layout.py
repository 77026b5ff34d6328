"""A grid of narrow cells over a set of points, in which a crowded cell holds a finer grid of its own.

Each grid fits its own points tightly, so piles, outliers and far-apart camps cost little more than an even
spread. A grid's entries are sorted by cell, line after line, which makes a run of cells one run of entries.
Grid 0 is the outermost. An entry is one of three things:

- a point;
- a link, which stands for the finer grid in its cell;
- a hole, into which an edit can put a point. Its y is infinite, so no search has to test for one.

numba tests a signed index for being negative, so the hottest ones are unsigned.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from rts.engine.jit.arrays import Floats2, Ints, Ints2, Rows
from rts.engine.jit.compiler import inline
from rts.engine.jit.extras import greater, lesser

Keys = Annotated[NDArray[np.float32], types.float32[::1]]

CROWD = 32  # a cell with more points than this gets its own grid
SLICES = 4  # cells in a square, which holds one point on average. A run of cells costs no more than one does.

# Inner loops take so many entries at a time, which makes their ends easier to predict. Any surplus is not counted.
LOT = 4

# Cells are ruled out with this much to spare, so that rounding never loses a point.
ROUNDING = 1e-12
WIDER = 1 + ROUNDING
TINY = 1e-150

# The columns of `frames`: a box around the grid's points, a square's side and 1 over that, and the cells' corner.
LEFT, TOP, RIGHT, BOTTOM, SIDE, SCALE, CORNER_X, CORNER_Y = range(8)
# The columns of `layouts`. SIZE counts finer grids' points too, and LINK is the PARENT grid's entry for this one.
SIZE, FIRST_CELL, COLUMNS, LINES, PARENT, LINK, FIRST_MEMBER, DEPTH = range(8)
FIELDS = 8
NO_ROW = 2**62  # a hole's row; it loses every tie


class Grids(NamedTuple):
    """The arrays that `build` fills."""

    frames: Floats2  # (grids, FIELDS)
    layouts: Ints2  # (grids, FIELDS)
    starts: Rows  # each cell's first entry; one more ends each grid
    places: Floats2  # (entries, 2); a link has the x of one of its points, and an infinite y
    rows: Ints  # each entry's row or, for a link, minus its grid's number


class Cells(NamedTuple):
    """One grid's cells, as numbers that can stay in registers."""

    x: float
    y: float
    scale: float
    first: int
    columns: int
    lines: int


@inline
def cells_of(grids: Grids, grid: int) -> Cells:
    frame = grids.frames[np.uint64(grid)]
    layout = grids.layouts[np.uint64(grid)]
    return Cells(frame[CORNER_X], frame[CORNER_Y], frame[SCALE], layout[FIRST_CELL], layout[COLUMNS], layout[LINES])


@inline
def column_at(cells: Cells, x: float) -> int:
    return int(lesser(greater((x - cells.x) * (cells.scale * SLICES), 0.0), cells.columns - 1.0))


@inline
def line_at(cells: Cells, y: float) -> int:
    return int(lesser(greater((y - cells.y) * cells.scale, 0.0), cells.lines - 1.0))


@inline
def cell_at(cells: Cells, x: float, y: float) -> int:
    return cells.first + line_at(cells, y) * cells.columns + column_at(cells, x)


@inline
def start_of(starts: Rows, cells: Cells, line: int, column: int) -> np.uint32:
    """A cell's first entry. The column may be one past the last, and so may the line if the column is 0."""
    return np.uint32(starts[np.uint64(cells.first + line * cells.columns + column)])


@inline
def gaps(frames: Floats2, grid: int, x: float, y: float) -> tuple[float, float]:
    """How far a place lies outside a grid's points, along each axis."""
    frame = frames[np.uint64(grid)]
    across, down = greater(frame[LEFT] - x, x - frame[RIGHT]), greater(frame[TOP] - y, y - frame[BOTTOM])
    return greater(across, 0.0), greater(down, 0.0)


@inline
def farthest(frames: Floats2, grid: int, x: float, y: float) -> float:
    """The squared distance to a grid's farthest corner."""
    frame = frames[np.uint64(grid)]
    dx = max(x - frame[LEFT], frame[RIGHT] - x)
    dy = max(y - frame[TOP], frame[BOTTOM] - y)
    return float(dx * dx + dy * dy)


@inline
def queue_links(rows: Ints, start: np.uint64, end: np.uint64, queue: Ints, waiting: int) -> int:
    """Add the finer grids among some entries to those that are waiting, and return how many then are."""
    for entry in range(start, end):
        if rows[entry] < 0:
            queue[waiting] = -rows[entry]
            waiting += 1
    return waiting
