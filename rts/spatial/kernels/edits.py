"""Changing a built grid. A point that leaves makes a hole, and one that comes pushes entries toward the nearest hole.

So the entries stay sorted by cell, and a search of an edited grid is the same as that of a new one.
"""

import math

import numpy as np

from rts.engine.jit.arrays import Bools, Cells, Floats2, Ints
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.spatial.kernels.layout import (
    BOTTOM,
    CROWD,
    LEFT,
    LINK,
    NO_ROW,
    PARENT,
    RIGHT,
    SIDE,
    SIZE,
    SLICES,
    TINY,
    TOP,
    Grids,
    cell_at,
    cells_of,
    start_of,
)

HOLE_EVERY = 4  # entries
FARTHEST_HOLE = 400  # entries that one point may push aside
FULLEST_CELL = 3 * CROWD


@unchecked_kernel
def find_rising(rows: Ints, numbers: Ints, is_present: Bools, used: int) -> bool:
    """Turn rows into their slots. False, with `rows` spoilt, unless they rise and are all in the table.

    `numbers` holds each slot's row, or is empty if they are the same.
    """
    last_row = last_slot = -1
    for i in range(len(rows)):
        row = rows[i]
        if row <= last_row:
            return False
        # Rows rise at least as fast as slots, so this is the slot unless some between have been dropped.
        slot = min(row - (last_row - last_slot), used - 1)
        if slot < 0:
            return False
        found = numbers[np.uint64(slot)] if len(numbers) else slot
        if found > row:
            slot = _bisect(numbers, row, max(slot - (found - row), last_slot + 1), slot)
            found = numbers[slot]
        if found != row or not is_present[np.uint64(slot)]:
            return False
        rows[i] = slot
        last_row = row
        last_slot = slot
    return True


@inline
def _bisect(numbers: Ints, row: int, low: int, high: int) -> int:
    """The first place from `low` to `high` whose number is at least `row`."""
    while low < high:
        middle = (low + high) // 2
        if numbers[middle] < row:
            low = middle + 1
        else:
            high = middle
    return low


@unchecked_kernel
def place(points: Floats2, slots: Ints, places: Floats2) -> None:
    for i in range(len(slots)):
        slot = np.uint64(slots[i])
        points[slot, 0], points[slot, 1] = places[i, 0], places[i, 1]


@unchecked_kernel
def make_holes(grids: Grids, places: Floats2, rows: Ints, entry_of: Cells) -> None:
    """Copy the entries into longer arrays, with a hole after every few, and note in `entry_of` where each row is."""
    for old in range(len(grids.rows) - 1):
        entry = old + old // HOLE_EVERY
        x = grids.places[old, 0]
        places[entry, 0] = x
        places[entry, 1] = grids.places[old, 1]
        rows[entry] = grids.rows[old]
        places[entry + 1, 0] = x
        places[entry + 1, 1] = math.inf
        rows[entry + 1] = NO_ROW
        _note(grids, entry_of, grids.rows[old], entry)
    places[-1, 0] = 0.0
    places[-1, 1] = math.inf
    rows[-1] = NO_ROW
    for cell in range(len(grids.starts)):
        grids.starts[cell] += grids.starts[cell] // HOLE_EVERY


@unchecked_kernel
def update(grids: Grids, entry_of: Cells, points: Floats2, changed: Ints, belongs: Bools) -> bool:
    """Take the changed rows out, and put in those that belong. A row may be named twice.

    False means that the grid must be built again.
    """
    for row in changed:
        if entry_of[row] >= 0:
            _take_out(grids, entry_of[row])
            entry_of[row] = -1
    for i in range(len(changed)):
        row = changed[i]
        if belongs[i] and entry_of[row] < 0 and not _put_in(grids, entry_of, row, points[row, 0], points[row, 1]):
            return False
    return True


@inline
def _note(grids: Grids, entry_of: Cells, row: int, entry: int) -> None:
    if row < 0:
        grids.layouts[-row, LINK] = entry
    else:
        entry_of[row] = entry


@inline
def _take_out(grids: Grids, entry: int) -> None:
    grids.places[entry, 1] = math.inf
    grids.rows[entry] = NO_ROW
    grid = 0
    end = len(grids.frames)
    while end - grid > 1:  # the grids' entries are in the order of the grids
        middle = (grid + end) // 2
        if grids.starts[cells_of(grids, middle).first] <= entry:
            grid = middle
        else:
            end = middle
    grids.layouts[grid, SIZE] -= 1
    while grid:
        grid = grids.layouts[grid, PARENT]
        grids.layouts[grid, SIZE] -= 1


@inline
def _covers(grids: Grids, grid: int, x: float, y: float) -> bool:
    """Whether a grid has a cell at a place. One whose points are all on one spot takes no more."""
    cells = cells_of(grids, grid)
    across, down = (x - cells.x) * (cells.scale * SLICES), (y - cells.y) * cells.scale
    return bool(0 <= across < cells.columns and 0 <= down < cells.lines and grids.frames[grid, SIDE] > TINY)


@inline
def _put_in(grids: Grids, entry_of: Cells, row: int, x: float, y: float) -> bool:
    """A point goes into the finest grid that has a cell for it."""
    frames, layouts, starts, places, rows = grids
    if not _covers(grids, 0, x, y):
        return False
    grid = -1
    finer = 0
    cell = 0
    while finer != grid:
        grid = finer
        frame = frames[grid]
        frame[LEFT], frame[TOP] = min(frame[LEFT], x), min(frame[TOP], y)
        frame[RIGHT], frame[BOTTOM] = max(frame[RIGHT], x), max(frame[BOTTOM], y)
        layouts[grid, SIZE] += 1
        cell = cell_at(cells_of(grids, grid), x, y)
        if starts[cell + 1] - starts[cell] > FULLEST_CELL:
            return False
        for other in range(starts[cell], starts[cell + 1]):
            if rows[other] < 0 and _covers(grids, -rows[other], x, y):
                finer = -rows[other]
    entry = _open_entry(grids, entry_of, grid, cell)
    if entry >= 0:
        places[entry, 0] = x
        places[entry, 1] = y
        rows[entry] = row
        entry_of[row] = entry
    return entry >= 0


@inline
def _open_entry(grids: Grids, entry_of: Cells, grid: int, cell: int) -> int:
    """Bring the grid's nearest hole into a cell. Returns where it now is, or -1 if none is near."""
    starts = grids.starts
    rows = grids.rows
    cells = cells_of(grids, grid)
    first = np.int64(starts[cells.first])
    end = np.int64(start_of(starts, cells, cells.lines, 0))
    start, stop = np.int64(starts[cell]), np.int64(starts[cell + 1])
    for entry in range(start, stop):
        if rows[entry] == NO_ROW:
            return entry
    for step in range(FARTHEST_HOLE):
        hole = stop + step
        if hole < end and rows[hole] == NO_ROW:
            for entry in range(hole, stop, -1):
                _shift(grids, entry_of, entry - 1, entry)
            while starts[cell + 1] <= hole:
                cell += 1
                starts[cell] += 1
            return int(stop)
        hole = start - 1 - step
        if hole >= first and rows[hole] == NO_ROW:
            for entry in range(hole, start - 1):
                _shift(grids, entry_of, entry + 1, entry)
            while starts[cell] > hole:
                starts[cell] -= 1
                cell -= 1
            return int(start - 1)
    return -1


@inline
def _shift(grids: Grids, entry_of: Cells, source: int, entry: int) -> None:
    places = grids.places
    rows = grids.rows
    places[entry, 0], places[entry, 1], rows[entry] = places[source, 0], places[source, 1], rows[source]
    _note(grids, entry_of, rows[entry], entry)
