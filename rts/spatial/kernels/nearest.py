"""The nearest points. A quick way is tried first, and a walk that always works takes the queries that it leaves."""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2
from rts.engine.jit.compiler import inline, noinline, select
from rts.engine.jit.extras import LANES, count_below, greater, lesser, nogil_kernel
from rts.spatial.kernels.layout import (
    BOTTOM,
    LEFT,
    LOT,
    NO_ROW,
    RIGHT,
    SIDE,
    SIZE,
    SLICES,
    TINY,
    TOP,
    WIDER,
    Grids,
    Keys,
    cell_at,
    cells_of,
    column_at,
    farthest,
    gaps,
    line_at,
    queue_links,
    start_of,
)

GLANCE = 3.0  # squares; a nearest point that may be farther off than this is found by walking outward
AHEAD = 64  # queries that are bounded together
CELL_MARGIN = 1e-6
NET = 128  # the most points that are gathered for one query
NET_SIZE = NET + LANES
MOST_NETTED = 48  # for a larger k, the walk is used at once
CASTS = 4  # sizes of net that are tried
LONGEST_RUN = 4 * NET  # entries in one line of a net; a longer run means that the net is far too large


class Net(NamedTuple):
    """Scratch for the points that are gathered around a query, each `NET_SIZE` long."""

    rows: Ints
    squares: Floats
    keys: Keys
    order: Ints


@nogil_kernel
def nearest(
    grids: Grids, queries: Floats2, radii: Floats, order: Ints, queue: Ints, best: Ints2, distances: Floats2
) -> None:
    """Fill `best` and `distances`, both (queries, 1), with the nearest row and its distance, or -1 and inf.

    Query i is answered in line `order[i]`. Until then, that line holds squared distances.
    """
    for first in range(0, len(queries), AHEAD):
        end = min(first + AHEAD, len(queries))
        # A loop with no hard branches, so the processor works on several queries at once.
        for query in range(np.uint64(first), np.uint64(end)):
            line = np.uint64(order[query])
            best[line, 0], distances[line, 0] = bound(grids, queries[query, 0], queries[query, 1], radii[query])
        for query in range(np.uint64(first), np.uint64(end)):
            x = queries[query, 0]
            y = queries[query, 1]
            line = np.uint64(order[query])
            is_sure, best[line, 0], distances[line, 0] = glance(grids, best[line, 0], x, y, distances[line, 0], queue)
            if not is_sure:
                walk(grids, x, y, distances[line, 0], queue, best[line], distances[line])
            distances[line, 0] = math.sqrt(distances[line, 0])


@nogil_kernel
def k_nearest(
    grids: Grids, queries: Floats2, radii: Floats, order: Ints, queue: Ints, net: Net, best: Ints2, distances: Floats2
) -> None:
    """Like `nearest`, with two or more rows in each line, padded with -1 and inf.

    The quick way gathers the points in a circle that should hold a few more than k.
    """
    k = best.shape[1]
    wanted = k + 1.5 * math.sqrt(k)
    for query in range(len(queries)):
        if query % AHEAD == 0:  # sizing a net is a long chain of sums, and here the processor works on several at once
            for later in range(query, min(query + AHEAD, len(queries))):
                sizes = _net_size(grids, queries[later, 0], queries[later, 1], wanted)
                distances[order[later], 0], distances[order[later], 1] = sizes
                best[order[later], 0] = -1  # fetches the line's memory early
        x = queries[query, 0]
        y = queries[query, 1]
        limit = radii[query] * radii[query]
        line = np.uint64(order[query])
        outside = distances[line, 0]
        depth = distances[line, 1]
        count = 0
        square = limit
        is_enough = False
        for _ in range(CASTS if k <= MOST_NETTED else 0):
            square = lesser((outside + depth) * (outside + depth), limit)
            count = _gather(grids, x, y, square, queue, net)
            is_enough = count < NET and (count >= k or square == limit)
            if is_enough:
                break
            depth *= 0.4 if count >= NET else math.sqrt((wanted + 2) / (count + 1))
        if is_enough:
            _pick(net, count, square, best[line], distances[line])
        else:
            walk(grids, x, y, limit, queue, best[line], distances[line])
            _take_roots(distances[line])


@inline
def _finest(grids: Grids, x: float, y: float) -> tuple[int, int]:
    """The finest grid at a place, and the place's cell in it."""
    starts = grids.starts
    grid = 0
    while True:
        cell = np.uint64(cell_at(cells_of(grids, grid), x, y))
        # An empty cell's start is some other cell's entry, or a spare one after the last.
        if grids.rows[starts[cell]] >= 0 or starts[cell] == starts[cell + np.uint64(1)]:
            return grid, int(np.int64(cell))
        grid = -grids.rows[starts[cell]]


@inline
def _net_size(grids: Grids, x: float, y: float, wanted: float) -> tuple[float, float]:
    """How far a place is from the points, and how much farther a circle must reach to hold about `wanted` of them."""
    grid = _finest(grids, x, y)[0]
    frame = grids.frames[np.uint64(grid)]
    cells = cells_of(grids, grid)
    side = frame[SIDE]
    # The density is judged in a box that lies among the grid's points.
    near_x = greater(lesser(x, frame[RIGHT] - 1.5 * side), frame[LEFT] + 1.5 * side)
    near_y = greater(lesser(y, frame[BOTTOM] - 1.5 * side), frame[TOP] + 1.5 * side)
    column = column_at(cells, x)
    line = line_at(cells, y)
    count = _count(grids, grid, line, line + 1, column - 2, column + 3)
    area = 5 / SLICES
    if count < 8:
        column = column_at(cells, near_x)
        line = line_at(cells, near_y)
        count = _count(grids, grid, line - 1, line + 2, column - 6, column + 7)
        area = 3 * 13 / SLICES
    depth = side * math.sqrt(wanted / math.pi * area / (count + 0.5))
    out_x, out_y = gaps(grids.frames, 0, x, y)
    outside = math.sqrt(out_x * out_x + out_y * out_y)
    if outside > 0:  # only a cap of the circle holds points, and the farther off its centre is, the wider the cap
        depth *= math.sqrt(2 / math.sqrt(1 + outside / depth))
    return outside, depth


@inline
def _count(grids: Grids, grid: int, top: int, bottom: int, low: int, high: int) -> int:
    """The entries in a block of cells."""
    cells = cells_of(grids, grid)
    count = 0
    low, high = max(low, 0), min(high, cells.columns)
    for line in range(max(top, 0), min(bottom, cells.lines)):
        count += int(start_of(grids.starts, cells, line, high)) - int(start_of(grids.starts, cells, line, low))
    return count


@inline
def _gather(grids: Grids, x: float, y: float, limit: float, queue: Ints, net: Net) -> int:
    """Put the points within a squared distance into the net, and count them. `NET` or more means too many."""
    frames, _, starts, entries, rows = grids
    queue[0] = 0
    waiting = 1
    count = 0
    while waiting:
        waiting -= 1
        grid = queue[np.uint64(waiting)]
        out_x, out_y = gaps(frames, grid, x, y)
        if out_x * out_x + out_y * out_y > limit:
            continue
        across, down = _half_chord(limit, out_y), _half_chord(limit, out_x)
        cells = cells_of(grids, grid)
        low, high = column_at(cells, x - across), column_at(cells, x + across) + 1
        for line in range(line_at(cells, y - down), line_at(cells, y + down) + 1):
            start, end = start_of(starts, cells, line, low), start_of(starts, cells, line, high)
            if count >= NET or end - start > LONGEST_RUN:
                return NET
            first = np.uint64(start)
            signs = 0
            while first < end:
                count = min(count, NET)
                for step in range(LOT):
                    entry = min(first + np.uint64(step), np.uint64(end))
                    dx = entries[entry, 0] - x
                    dy = entries[entry, 1] - y
                    row = rows[entry]
                    place = np.uint64(count)
                    square = dx * dx + dy * dy
                    net.rows[place] = row
                    net.squares[place] = square
                    count += (square <= limit) & (entry < end)
                    signs |= row
                first += np.uint64(LOT)
            if signs < 0:
                waiting = queue_links(rows, np.uint64(start), np.uint64(end), queue, waiting)
    return count


@inline
def _half_chord(limit: float, gap: float) -> float:
    """How far a circle reaches along a line that passes `gap` from its centre, or a little more."""
    return math.sqrt(greater(limit * WIDER - gap * gap, 0.0)) * WIDER + TINY


@inline
def _pick(net: Net, count: int, limit: float, best: Ints, distances: Floats) -> None:
    """The nearest of the gathered points. A point's place is the number of nearer ones, which needs no branches."""
    k = len(best)
    keys = net.keys
    scale = 1 / max(limit, TINY * TINY)
    for i in range(LANES):  # a loop of fixed length needs no branch, and it is usually all
        keys[i] = net.squares[i] * scale if i < count else 2.0
    if count > LANES:
        for i in range(LANES, count):
            keys[i] = net.squares[i] * scale
        for i in range(LANES):
            keys[np.uint64(count + i)] = 2.0
    places = 0
    for i in range(count):
        place = count_below(keys, 0, keys[i])
        start = LANES
        while start < count:
            place += count_below(keys, start, keys[i])
            start += LANES
        places += place
        net.order[np.uint64(place)] = i
    # Keys that tie share a place. They are rounded, so the exact squares and the rows then settle the order.
    is_tied = places != count * (count - 1) // 2
    for place in range(0 if is_tied else min(count, k)):
        chosen = np.uint64(net.order[place])
        best[place] = net.rows[chosen]
        distances[place] = math.sqrt(net.squares[chosen])
    for place in range(0 if is_tied else count, k):
        best[place] = -1
        distances[place] = math.inf
    if is_tied:
        for i in range(count):
            _rank(best, distances, net.rows[i], net.squares[i])
        _take_roots(distances)


@inline
def _take_roots(squares: Floats) -> None:
    for place in range(len(squares)):
        squares[place] = math.sqrt(squares[place])


@inline
def bound(grids: Grids, x: float, y: float, radius: float) -> tuple[int, float]:
    """A grid that holds a place's nearest point, and a limit to its squared distance, from the entries beside it."""
    frames, _, starts, entries, _ = grids
    grid, cell = _finest(grids, x, y)
    limit = radius * radius
    last = len(entries) - 1
    for step in range(-2, 4):
        beside = np.uint64(min(max(int(np.int64(starts[np.uint64(cell)])) + step, 0), last))
        dx, dy = entries[beside, 0] - x, entries[beside, 1] - y
        limit = lesser(limit, dx * dx + dy * dy)
    if grid:  # no other grid has a point inside this one's frame
        room = min(x - frames[grid, LEFT], frames[grid, RIGHT] - x, y - frames[grid, TOP], frames[grid, BOTTOM] - y)
        grid = grid if room > math.sqrt(limit) * WIDER + TINY else 0
    return grid, limit


@inline
def glance(grids: Grids, grid: int, x: float, y: float, limit: float, queue: Ints) -> tuple[bool, int, float]:
    """The quick way to one nearest point: look at everything in the box that the limit allows.

    Returns True, the row and its squared distance. If the box is too large, returns False and a limit.
    """
    frames, _, starts, entries, rows = grids
    queue[0] = grid
    waiting = 1
    best = NO_ROW
    while waiting:
        waiting -= 1
        grid = queue[np.uint64(waiting)]
        out_x, out_y = gaps(frames, grid, x, y)
        if out_x * out_x + out_y * out_y > limit:
            continue
        across = _half_chord(limit, out_y)
        down = _half_chord(limit, out_x)
        side = frames[np.uint64(grid), SIDE]
        if (across - out_x) * (down - out_y) > (GLANCE * side) * (GLANCE * side) or side == TINY:
            return False, -1, limit
        cells = cells_of(grids, grid)
        low, high = column_at(cells, x - across), column_at(cells, x + across) + 1
        for line in range(line_at(cells, y - down), line_at(cells, y + down) + 1):
            for entry in range(start_of(starts, cells, line, low), start_of(starts, cells, line, high)):
                dx = entries[entry, 0] - x
                dy = entries[entry, 1] - y
                row = rows[entry]
                if row < 0:
                    queue[waiting] = -row
                    waiting += 1
                    continue
                square = dx * dx + dy * dy
                best = select((square < limit) | ((square == limit) & (row < best)), row, best)
                limit = lesser(limit, square)
    return (True, -1, math.inf) if best == NO_ROW else (True, best, limit)


@noinline
def walk(grids: Grids, x: float, y: float, limit: float, queue: Ints, best: Ints, squares: Floats) -> None:
    """Fill `best` and `squares` for one query, whatever the spread of the points.

    The search goes outward, up and down through a grid's lines and left and right along each, until nothing farther
    out can be within `limit`, which shrinks as points are found.
    """
    frames, layouts, starts, entries, rows = grids
    k = len(best)
    for place in range(k):
        best[place] = -1
        squares[place] = math.inf
    queue[0] = 0
    visited = 0
    queued = 1
    while visited < queued:
        grid = queue[visited]
        visited += 1
        out_x, out_y = gaps(frames, grid, x, y)
        if out_x * out_x + out_y * out_y > limit:
            continue
        cells = cells_of(grids, grid)
        if frames[grid, LEFT] == frames[grid, RIGHT] and frames[grid, TOP] == frames[grid, BOTTOM]:
            # All on one spot, in the order of their rows: only the first k can matter.
            entry = np.int64(starts[cells.first])
            left = min(k, layouts[grid, SIZE])
            while left:
                if rows[entry] != NO_ROW:
                    limit = min(limit, _rank(best, squares, rows[entry], farthest(frames, grid, x, y)))
                    left -= 1
                entry += 1
            continue
        side = frames[grid, SIDE]
        column = column_at(cells, x)
        home = line_at(cells, y)
        level = (y - cells.y) * cells.scale
        for up in range(2):
            line = home - up
            while 0 <= line < cells.lines:
                gap_y = max(max(line - level, level - line - 1) - CELL_MARGIN, 0.0) * side
                if out_x * out_x + gap_y * gap_y > limit * WIDER + TINY * TINY:
                    break
                first = start_of(starts, cells, line, 0)
                end = start_of(starts, cells, line + 1, 0)
                for back in range(2):
                    entry = np.int64(start_of(starts, cells, line, column)) - back
                    step = 1 - 2 * back
                    while first <= entry < end:
                        at = np.uint64(entry)
                        dx = entries[at, 0] - x
                        dy = entries[at, 1] - y
                        row = rows[at]
                        # A cell's entries are in no order, so the next may be up to one cell nearer.
                        gap_x = max(dx * step - side * (1 / SLICES + CELL_MARGIN), 0.0)
                        if gap_x * gap_x + gap_y * gap_y > limit * WIDER + TINY * TINY:
                            break
                        if row < 0:
                            queue[queued] = -row
                            queued += 1
                            if layouts[-row, SIZE] >= k:
                                limit = min(limit, farthest(frames, -row, x, y))
                        elif dx * dx + dy * dy <= limit:
                            limit = min(limit, _rank(best, squares, row, dx * dx + dy * dy))
                        entry += step
                line += 1 - 2 * up


@inline
def _rank(best: Ints, squares: Floats, row: int, square: float) -> float:
    """Put a point in its place among a query's best. Returns the squared distance of the last of them."""
    k = place = len(best)
    while place > 0:
        ahead = squares[place - 1]
        if ahead < square or (ahead == square and best[place - 1] < row):
            break
        if place < k:
            best[place] = best[place - 1]
            squares[place] = ahead
        place -= 1
    if place < k:
        best[place] = row
        squares[place] = square
    return float(squares[k - 1])
