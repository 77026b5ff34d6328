"""Listing and counting the points in circles and boxes, and the pairs that are near each other.

The inner loops write every row and keep only the hits, because a branch there would be mispredicted.
"""

import numpy as np

from rts.engine.jit.arrays import Floats2, Ints
from rts.engine.jit.compiler import inline
from rts.engine.jit.extras import nogil_kernel, prefetch
from rts.spatial.kernels.layout import (
    BOTTOM,
    LEFT,
    LINK,
    LOT,
    PARENT,
    RIGHT,
    SIZE,
    TINY,
    TOP,
    WIDER,
    Cells,
    Grids,
    cell_at,
    cells_of,
    column_at,
    farthest,
    line_at,
    queue_links,
    start_of,
)

CIRCLE, BOX = range(2)
AHEAD = 4  # queries
FETCHED_LINES, FETCHED_CELLS = 4, 10  # about what a circle with a few points in it spans


@nogil_kernel
def search(
    grids: Grids,
    shape: int,
    places: Floats2,
    extents: Floats2,
    step: int,
    is_cold: bool,
    queue: Ints,
    offsets: Ints,
    found: Ints,
) -> int:
    """Find the rows in each CIRCLE (a centre, and a radius in one column) or BOX (a low and a high corner).

    It asks every `step`th query, and returns how many rows they find. With a step of 1 `offsets` is complete, and
    `found` is too if it has two places to spare. `queue` has room for every grid. `is_cold` means that circles will
    not find their entries in the processor's cache.
    """
    frames, layouts, starts, entries, rows = grids
    total = 0
    last = len(found) - 2
    offsets[0] = 0
    for query in range(0, len(places), step):
        if is_cold and query + 2 * AHEAD < len(places):
            _fetch_ahead(grids, places, extents, query)
        x = places[query, 0]
        y = places[query, 1]
        limit = extents[query, 0] * extents[query, 0]
        if shape == BOX:
            left, top, right, bottom = x, y, extents[query, 0], extents[query, 1]
        else:
            reach = extents[query, 0] * WIDER + TINY
            left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
        queue[0] = 0
        waiting = 1
        while waiting:
            waiting -= 1
            grid = queue[np.uint64(waiting)]
            if _misses(frames, grid, left, top, right, bottom):
                continue
            if last == 0 and shape == CIRCLE and farthest(frames, grid, x, y) <= limit:
                total += layouts[grid, SIZE]
                continue
            cells = cells_of(grids, grid)
            low, high = column_at(cells, left), column_at(cells, right) + 1
            for line in range(line_at(cells, top), line_at(cells, bottom) + 1):
                start = np.uint64(start_of(starts, cells, line, low))
                end = np.uint64(start_of(starts, cells, line, high))
                first = start
                signs = 0
                while first < end:
                    for offset in range(LOT):
                        entry = min(first + np.uint64(offset), end)
                        row = rows[entry]
                        px = entries[entry, 0]
                        py = entries[entry, 1]
                        found[np.uint64(min(total, last))] = row
                        if shape == BOX:
                            total += (left <= px) & (px <= right) & (top <= py) & (py <= bottom) & (entry < end)
                        else:
                            total += ((px - x) * (px - x) + (py - y) * (py - y) <= limit) & (entry < end)
                        signs |= row
                    first += np.uint64(LOT)
                if signs < 0:
                    waiting = queue_links(rows, start, end, queue, waiting)
        offsets[query + 1] = total
    return total


@inline
def _fetch_ahead(grids: Grids, centres: Floats2, radii: Floats2, query: int) -> None:
    """Send for a later circle's cells, and for the entries of a sooner one, whose cells have come by now."""
    cells = cells_of(grids, 0)
    sooner = np.uint64(query + AHEAD)
    later = np.uint64(query + 2 * AHEAD)
    cell = cell_at(cells, centres[later, 0] - radii[later, 0], centres[later, 1] - radii[later, 0])
    x = centres[sooner, 0]
    y = centres[sooner, 1]
    radius = radii[sooner, 0]
    column = column_at(cells, x - radius)
    top = line_at(cells, y - radius)
    bottom = line_at(cells, y + radius)
    for down in range(FETCHED_LINES):
        prefetch(grids.starts, cell + down * cells.columns)
        prefetch(grids.starts, cell + down * cells.columns + FETCHED_CELLS)
        entry = int(np.int64(start_of(grids.starts, cells, min(top + down, bottom), column)))
        prefetch(grids.places, 2 * entry)
        prefetch(grids.places, 2 * (entry + LOT))
        prefetch(grids.rows, entry)


@nogil_kernel
def pairs(grids: Grids, first: int, end: int, step: int, radius: float, queue: Ints, found: Ints) -> int:
    """Pair each entry in `range(first, end, step)` with the points in range that come after it.

    Each climbs from its own grid to the outermost. A pair is found once, and takes two places in `found`, lower row
    first. Returns how many places they take, and `found` is complete if it has two to spare.
    """
    frames, layouts, starts, entries, _ = grids
    total = 0
    reach = radius * WIDER + TINY
    for home in range(len(frames)):
        cells = cells_of(grids, home)
        while first < min(end, int(np.int64(start_of(starts, cells, cells.lines, 0)))):
            query = np.uint64(first)
            first += step
            x, y = entries[query, 0], entries[query, 1]
            if y == np.inf:
                continue
            total, waiting = _pair_in(grids, cells, query, int(np.int64(query)) + 1, radius, queue, 0, found, total)
            own = home
            while own or waiting:
                if waiting:
                    waiting -= 1
                    grid = queue[waiting]
                    after = 0
                else:
                    grid = layouts[own, PARENT]
                    after = layouts[own, LINK] + 1
                    own = grid
                if after or not _misses(frames, grid, x - reach, y - reach, x + reach, y + reach):
                    other = cells_of(grids, grid)
                    total, waiting = _pair_in(grids, other, query, after, radius, queue, waiting, found, total)
    return total


@inline
def _pair_in(
    grids: Grids,
    cells: Cells,
    query: np.uint64,
    after: int,
    radius: float,
    queue: Ints,
    waiting: int,
    found: Ints,
    total: int,
) -> tuple[int, int]:
    """Pair an entry with one grid's points from `after` on, and queue its links. Returns `total` and `waiting`."""
    _, _, starts, entries, rows = grids
    x = entries[query, 0]
    y = entries[query, 1]
    asker = rows[query]
    limit = radius * radius
    reach = radius * WIDER + TINY
    last = len(found) - 2
    low, high = column_at(cells, x - reach), column_at(cells, x + reach) + 1
    for line in range(line_at(cells, y if after else y - reach), line_at(cells, y + reach) + 1):
        entry = np.uint64(max(int(np.int64(start_of(starts, cells, line, low))), after))
        end = np.uint64(start_of(starts, cells, line, high))
        while entry < end:
            row = rows[entry]
            dx = entries[entry, 0] - x
            dy = entries[entry, 1] - y
            entry += np.uint64(1)
            if row < 0:
                queue[waiting] = -row
                waiting += 1
                continue
            place = np.uint64(min(total, last))
            found[place] = min(asker, row)
            found[place + np.uint64(1)] = max(asker, row)
            total += 2 * (dx * dx + dy * dy <= limit)
    return total, waiting


@inline
def _misses(frames: Floats2, grid: int, left: float, top: float, right: float, bottom: float) -> bool:
    frame = frames[np.uint64(grid)]
    return bool(left > frame[RIGHT] or right < frame[LEFT] or top > frame[BOTTOM] or bottom < frame[TOP])


@nogil_kernel
def copy_runs(found: Ints, sources: Ints, offsets: Ints, rows: Ints) -> None:
    """Fill each query's run of `rows` from where it starts in `found`."""
    for query in range(len(sources)):
        source = found[sources[query] :]
        run = rows[offsets[query] : offsets[query + 1]]
        for i in range(len(run)):
            run[i] = source[i]
