"""A grid of narrow cells over a set of points, in which a crowded cell holds a finer grid of its own.

Each grid fits its own points tightly, so piles, outliers and far-apart camps cost little more than an even
spread. A grid's entries are sorted by cell, line after line, which makes a run of cells one run of entries.
An entry is a point, or a link that stands for all the points of a crowded cell. Grid 0 is the outermost.

numba tests a signed index for being negative, so the hottest ones are unsigned.
"""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2, Rows
from rts.engine.jit.compiler import inline, unchecked_kernel

CROWD = 32  # a cell with more points than this gets its own grid
SLICES = 4  # cells in a square, which holds one point on average. A run of cells costs no more than one does.
GLANCE = 3.0  # squares; a nearest point that may be farther off than this is found by walking outward
AHEAD = 64  # queries that are bounded together

# Cells are ruled out with this much to spare, so that rounding never loses a point.
WIDER = 1 + 1e-12
TINY = 1e-150
CELL_MARGIN = 1e-6

LEFT, TOP, RIGHT, BOTTOM, SIDE, SCALE = range(6)
FIRST_MEMBER, SIZE, FIRST_CELL, COLUMNS, LINES, PARENT, LINK = range(7)
CIRCLE, BOX, PAIR = range(3)
NO_ROW = 2**62  # it loses every tie


class Grids(NamedTuple):
    """The arrays that `build` fills."""

    frames: Floats2  # (grids, 6): LEFT to SIDE, which is a square's, and SCALE, which is 1 / SIDE
    layouts: Ints2  # (grids, 7): FIRST_MEMBER to LINK, which is the PARENT grid's entry for this one
    starts: Rows  # each cell's first entry; one more ends each grid
    places: Floats2  # (entries, 2); a link lies on one of its points
    rows: Ints  # each entry's row or, for a link, minus its grid's number


@unchecked_kernel
def build(points: Floats2, grids: Grids, scratch: Ints2) -> int:
    """Fill `grids` and return the number of entries. `scratch` is (3, n).

    Where `starts` or `frames` runs out of room, a crowded cell just stays crowded.
    """
    frames, layouts, starts, _, _ = grids
    members = scratch[2]
    for row in range(len(points)):
        members[row] = row
    layouts[0, FIRST_MEMBER], layouts[0, SIZE], layouts[0, FIRST_CELL] = 0, len(points), 0
    used = _fit(points, members, frames, layouts, 0)
    grid, made, entries = 0, 1, 0
    while grid < made:
        _sort_by_cell(points, members, grids, grid, scratch)
        member = entered = layouts[grid, FIRST_MEMBER]
        first_cell, cells = layouts[grid, FIRST_CELL], layouts[grid, COLUMNS] * layouts[grid, LINES]
        for cell in range(first_cell, first_cell + cells):
            end, starts[cell] = np.int64(starts[cell]), entries + member - entered
            if end - member > CROWD and cells > 1 and made < len(frames):
                layouts[made, FIRST_MEMBER], layouts[made, SIZE] = member, end - member
                layouts[made, FIRST_CELL] = used
                needed = used + _fit(points, members, frames, layouts, made)
                if needed <= len(starts):
                    entries = _enter(points, members, grids, entered, member + 1, entries)
                    grids.rows[entries - 1], layouts[made, PARENT], layouts[made, LINK] = -made, grid, entries - 1
                    used, made, entered = needed, made + 1, end
            member = end
        entries = _enter(points, members, grids, entered, member, entries)
        starts[first_cell + cells] = entries
        grid += 1
    return entries


@inline
def _enter(points: Floats2, members: Ints, grids: Grids, first: int, end: int, entries: int) -> int:
    """Make entries of a run of members. Returns how many entries there now are."""
    for member in range(first, end):
        row = grids.rows[entries] = members[member]
        grids.places[entries, 0], grids.places[entries, 1] = points[row, 0], points[row, 1]
        entries += 1
    return entries


@inline
def _fit(points: Floats2, members: Ints, frames: Floats2, layouts: Ints2, grid: int) -> int:
    """Lay a grid's cells over its members. Returns how many `starts` it needs."""
    first, size = layouts[grid, FIRST_MEMBER], layouts[grid, SIZE]
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for i in range(first, first + size):
        x, y = points[members[i], 0], points[members[i], 1]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    width, height = right - left, bottom - top
    # A thin grid gets larger cells, so that no search walks through very many empty lines.
    side = max(math.sqrt(width * height / size), max(width, height) / 4 / math.sqrt(size))
    side = max(side, TINY)
    frames[grid, LEFT], frames[grid, TOP], frames[grid, RIGHT] = left, top, right
    frames[grid, BOTTOM], frames[grid, SIDE], frames[grid, SCALE] = bottom, side, 1 / side
    columns, lines = int(width / side * SLICES) + 1, int(height / side) + 1
    layouts[grid, COLUMNS], layouts[grid, LINES] = columns, lines
    return columns * lines + 1


@inline
def _sort_by_cell(points: Floats2, members: Ints, grids: Grids, grid: int, scratch: Ints2) -> None:
    """A stable counting sort of a grid's members. It leaves in `starts` where each cell's members end."""
    layouts, starts = grids.layouts, grids.starts
    first, first_cell = layouts[grid, FIRST_MEMBER], layouts[grid, FIRST_CELL]
    end_cell = first_cell + layouts[grid, COLUMNS] * layouts[grid, LINES]
    for cell in range(first_cell, end_cell):
        starts[cell] = 0
    for i in range(layouts[grid, SIZE]):
        row = members[first + i]
        cell = _line_start(grids, grid, _line(grids, grid, points[row, 1]))
        cell += _column(grids, grid, points[row, 0])
        scratch[0, i], scratch[1, i] = row, cell
        starts[cell] += 1
    for cell in range(first_cell, end_cell):
        starts[cell], first = first, first + starts[cell]
    for i in range(layouts[grid, SIZE]):
        members[starts[scratch[1, i]]] = scratch[0, i]
        starts[scratch[1, i]] += 1


@inline
def _column(grids: Grids, grid: int, x: float) -> int:
    column = (x - grids.frames[grid, LEFT]) * (grids.frames[grid, SCALE] * SLICES)
    return int(min(max(column, 0.0), grids.layouts[grid, COLUMNS] - 1.0))


@inline
def _line(grids: Grids, grid: int, y: float) -> int:
    line = (y - grids.frames[grid, TOP]) * grids.frames[grid, SCALE]
    return int(min(max(line, 0.0), grids.layouts[grid, LINES] - 1.0))


@inline
def _line_start(grids: Grids, grid: int, line: int) -> int:
    return int(grids.layouts[grid, FIRST_CELL] + line * grids.layouts[grid, COLUMNS])


@inline
def _gaps(frames: Floats2, grid: int, x: float, y: float) -> tuple[float, float]:
    """How far a place lies outside a grid, along each axis."""
    return (
        max(frames[grid, LEFT] - x, x - frames[grid, RIGHT], 0.0),
        max(frames[grid, TOP] - y, y - frames[grid, BOTTOM], 0.0),
    )


@inline
def _farthest(frames: Floats2, grid: int, x: float, y: float) -> float:
    """The squared distance to a grid's farthest corner."""
    dx = max(x - frames[grid, LEFT], frames[grid, RIGHT] - x)
    dy = max(y - frames[grid, TOP], frames[grid, BOTTOM] - y)
    return float(dx * dx + dy * dy)


@unchecked_kernel
def search(
    grids: Grids, shape: int, places: Floats2, extents: Floats2, queue: Ints, offsets: Ints, found: Ints
) -> None:
    """Find the rows in each CIRCLE (a centre, and a radius in one column) or BOX (a low and a high corner).

    For PAIR the circles are centred on the entries. Each climbs from its own grid to the outermost, and looks
    only at what comes after it, so a pair is found once, and it takes two places in `found`: lower row first.
    `offsets` is always complete, and `found` is too with two places to spare. `queue` has room for every grid.
    """
    frames, layouts, starts, entries, rows = grids
    total, last, home = 0, len(found) - 2, 0
    offsets[0], second = 0, found[1:]
    for query in range(len(places)):
        x, y, limit = places[query, 0], places[query, 1], extents[query, 0] * extents[query, 0]
        if shape == BOX:
            left, top, right, bottom = x, y, extents[query, 0], extents[query, 1]
        else:
            reach = extents[query, 0] * WIDER + TINY
            left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
        if shape == PAIR and query == starts[_line_start(grids, home, layouts[home, LINES])]:
            home += 1
        own, after, asker = home, query + 1 if shape == PAIR else 0, rows[query] if shape == PAIR else 0
        queue[0], waiting = own, 0 if asker < 0 else 1
        while waiting:
            waiting -= 1
            grid = queue[waiting]
            if left > frames[grid, RIGHT] or right < frames[grid, LEFT]:
                continue
            if top > frames[grid, BOTTOM] or bottom < frames[grid, TOP]:
                continue
            if last == 0 and shape == CIRCLE and _farthest(frames, grid, x, y) <= limit:
                total += layouts[grid, SIZE]
                continue
            skipped = after if grid == own else 0
            if grid == own and own > 0:
                own, after = layouts[grid, PARENT], layouts[grid, LINK] + 1
                queue[waiting] = own
                waiting += 1
            low, high = _column(grids, grid, left), _column(grids, grid, right) + 1
            for line in range(_line(grids, grid, y if skipped else top), _line(grids, grid, bottom) + 1):
                cell = _line_start(grids, grid, line)
                for entry in range(np.uint32(max(starts[cell + low], skipped)), starts[cell + high]):
                    row, px, py = rows[entry], entries[entry, 0], entries[entry, 1]
                    if row < 0:
                        queue[waiting] = -row
                        waiting += 1
                        continue
                    # Write every row and keep only the hits: a branch here would be mispredicted.
                    place = np.uint64(min(total, last))
                    if shape == PAIR:
                        found[place], second[place] = min(asker, row), max(asker, row)
                        total += 2 * ((px - x) * (px - x) + (py - y) * (py - y) <= limit)
                    elif shape == BOX:
                        found[place] = row
                        total += (left <= px) & (px <= right) & (top <= py) & (py <= bottom)
                    else:
                        found[place] = row
                        total += (px - x) * (px - x) + (py - y) * (py - y) <= limit
        offsets[query + 1] = total


@unchecked_kernel
def copy_runs(found: Ints, sources: Ints, offsets: Ints, rows: Ints) -> None:
    """Fill each query's run of `rows` from where it starts in `found`."""
    for query in range(len(sources)):
        source, run = found[sources[query] :], rows[offsets[query] : offsets[query + 1]]
        for i in range(len(run)):
            run[i] = source[i]


@unchecked_kernel
def k_nearest(grids: Grids, queries: Floats2, radii: Floats, queue: Ints, best: Ints2, squares: Floats2) -> None:
    """Fill `best` and `squares`, both (queries, k), with the nearest rows and their squared distances.

    They are padded with -1 and inf. The search walks outward, up and down through a grid's lines and left and right
    along each, until nothing farther out can be within `limit`, which shrinks as points are found.
    """
    frames, layouts, starts, entries, rows = grids
    k = best.shape[1]
    for query in range(len(queries)):
        x, y, limit = queries[query, 0], queries[query, 1], radii[query] * radii[query]
        if k == 1:
            if query % AHEAD == 0:  # a loop with no hard branches, so the processor works on several at once
                for later in range(query, min(query + AHEAD, len(queries))):
                    best[later, 0], squares[later, 0] = _bound(
                        grids, queries[later, 0], queries[later, 1], radii[later]
                    )
            is_sure, row, square = _glance(grids, best[query, 0], x, y, squares[query, 0], queue)
            if is_sure:
                best[query, 0], squares[query, 0] = row, square
                continue
            limit = square
        for place in range(k):
            best[query, place], squares[query, place] = -1, math.inf
        queue[0], visited, queued = 0, 0, 1
        while visited < queued:
            grid = queue[visited]
            visited += 1
            out_x, out_y = _gaps(frames, grid, x, y)
            if out_x * out_x + out_y * out_y > limit:
                continue
            if frames[grid, LEFT] == frames[grid, RIGHT] and frames[grid, TOP] == frames[grid, BOTTOM]:
                # All on one spot, in the order of their rows: only the first k can matter.
                first = starts[layouts[grid, FIRST_CELL]]
                for entry in range(first, first + min(k, layouts[grid, SIZE])):
                    limit = min(limit, _rank(best, squares, query, rows[entry], _farthest(frames, grid, x, y)))
                continue
            side, column, home = frames[grid, SIDE], _column(grids, grid, x), _line(grids, grid, y)
            level = (y - frames[grid, TOP]) * frames[grid, SCALE]
            for up in range(2):
                line = home - up
                while 0 <= line < layouts[grid, LINES]:
                    gap_y = max(max(line - level, level - line - 1) - CELL_MARGIN, 0.0) * side
                    if out_x * out_x + gap_y * gap_y > limit * WIDER + TINY * TINY:
                        break
                    cell = _line_start(grids, grid, line)
                    first, end = starts[cell], starts[cell + layouts[grid, COLUMNS]]
                    for back in range(2):
                        entry, step = starts[cell + column] - back, 1 - 2 * back
                        while first <= entry < end:
                            dx, dy, row = entries[entry, 0] - x, entries[entry, 1] - y, rows[entry]
                            # A cell's entries are in no order, so the next may be up to one cell nearer.
                            gap_x = max(dx * step - side * (1 / SLICES + CELL_MARGIN), 0.0)
                            if gap_x * gap_x + gap_y * gap_y > limit * WIDER + TINY * TINY:
                                break
                            if row < 0:
                                queue[queued] = -row
                                queued += 1
                                if layouts[-row, SIZE] >= k:
                                    limit = min(limit, _farthest(frames, -row, x, y))
                            elif dx * dx + dy * dy <= limit:
                                limit = min(limit, _rank(best, squares, query, row, dx * dx + dy * dy))
                            entry += step
                    line += 1 - 2 * up


@inline
def _bound(grids: Grids, x: float, y: float, radius: float) -> tuple[int, float]:
    """A grid that holds a place's nearest point, and a limit to its squared distance, from the entries beside it."""
    frames, layouts, starts, entries, rows = grids
    grid, limit = 0, radius * radius
    while True:  # down to the finest grid that is here
        cell = _line_start(grids, grid, _line(grids, grid, y)) + _column(grids, grid, x)
        last = starts[_line_start(grids, grid, layouts[grid, LINES])] - 1
        if rows[min(starts[cell], last)] >= 0 or starts[cell] == starts[cell + 1]:
            break
        grid = -rows[starts[cell]]
    for step in range(-2, 4):
        beside = np.uint64(min(max(starts[cell] + step, 0), last))
        dx, dy = entries[beside, 0] - x, entries[beside, 1] - y
        limit = min(limit, dx * dx + dy * dy)
    if grid:  # no other grid has a point inside this one's frame
        room = min(x - frames[grid, LEFT], frames[grid, RIGHT] - x, y - frames[grid, TOP], frames[grid, BOTTOM] - y)
        grid *= room > math.sqrt(limit) * WIDER + TINY
    return grid, limit


@inline
def _glance(grids: Grids, grid: int, x: float, y: float, limit: float, queue: Ints) -> tuple[bool, int, float]:
    """The quick way to one nearest point: look at everything in the box that the limit allows.

    Returns True, the row and its squared distance. If the box is too large, returns False and a limit.
    """
    frames, _, starts, entries, rows = grids
    queue[0], waiting, best = grid, 1, NO_ROW
    while waiting:
        waiting -= 1
        grid = queue[waiting]
        out_x, out_y = _gaps(frames, grid, x, y)
        if out_x * out_x + out_y * out_y > limit:
            continue
        reach = math.sqrt(limit) * WIDER + TINY
        if reach > GLANCE * frames[grid, SIDE] or frames[grid, SIDE] == TINY:
            return False, -1, limit
        low, high = _column(grids, grid, x - reach), _column(grids, grid, x + reach) + 1
        for line in range(_line(grids, grid, y - reach), _line(grids, grid, y + reach) + 1):
            cell = _line_start(grids, grid, line)
            for entry in range(starts[cell + low], starts[cell + high]):
                dx, dy, row = entries[entry, 0] - x, entries[entry, 1] - y, rows[entry]
                if row < 0:
                    queue[waiting] = -row
                    waiting += 1
                    continue
                square = dx * dx + dy * dy
                best = row if (square < limit) | ((square == limit) & (row < best)) else best
                limit = min(limit, square)
    return (True, -1, math.inf) if best == NO_ROW else (True, best, limit)


@inline
def _rank(best: Ints2, squares: Floats2, query: int, row: int, square: float) -> float:
    """Put a point in its place among a query's best. Returns the squared distance of the last of them."""
    k = place = best.shape[1]
    while place > 0:
        ahead = squares[query, place - 1]
        if ahead < square or (ahead == square and best[query, place - 1] < row):
            break
        if place < k:
            best[query, place], squares[query, place] = best[query, place - 1], ahead
        place -= 1
    if place < k:
        best[query, place], squares[query, place] = row, square
    return float(squares[query, k - 1])
