"""Lighting the tiles that one unit sees. Tile (x, y) is bit `x % 64` of `lit[y, x // 64]`.

Among obstacles, sight spreads a row at a time, up the map and then down it, as a list of beams. A beam is an open
range of slopes, in columns a row, from the centre of the unit's tile. Each run of clear tiles that a beam meets lets
a narrower beam through to the next row. That lights just the tiles to which `rts.sim.vision.kernels.lines` has a line.

What can be seen from a tile, its viewshed, changes only when a tree falls. So it is kept, and a unit then has only to
cut its circle out of it. A tile's slot is its number, modulo the number of slots. By slot, `keys` has the tile's number
times `_REACHES` plus how far the viewshed reaches, or 0 for none, and `viewsheds` has a word for each row, in which the
tile itself is bit `VIEWSHED_REACH` of row `VIEWSHED_REACH`. `canvas` is scratch like `lit`, and is left blank.
"""

import math

import numpy as np

from rts.engine.jit.arrays import Floats3, Ints, Ints2, Shorts3
from rts.engine.jit.compiler import inline, noinline
from rts.sim.vision.kernels.lines import CLEARANCE, HEIGHT, RUN_END, TOP, tiles_at

# Slopes are ratios of small whole numbers. Two that differ do so by far more than this, and rounding by far less.
_ROUNDING = 1e-9

VIEWSHED_REACH = 15  # the most columns and rows that a kept viewshed reaches from its tile
_REACHES = VIEWSHED_REACH + 1


@inline
def light_circle(lit: Ints2, width: int, x: float, y: float, radius: float) -> None:
    """Light every tile that a circle reaches into."""
    for row in range(int(max(y - radius, 0.0)), min(math.ceil(y + radius), len(lit))):
        left, right = _chord(row, width, x, y, radius)
        _light_run(lit, row, left, right)


@noinline
def light_from_ground(
    lit: Ints2,
    obstacles: Shorts3,
    beams: Floats3,
    keys: Ints,
    viewsheds: Ints2,
    canvas: Ints2,
    x: float,
    y: float,
    radius: float,
) -> None:
    """Light those of a circle's tiles that are in line of sight of its centre. Obstacles themselves stay dark."""
    width = obstacles.shape[1]
    left, right = tiles_at(x, width)
    top, bottom = tiles_at(y, len(lit))
    if radius + 1 < obstacles[top, left, CLEARANCE]:
        light_circle(lit, width, x, y, radius)
    elif radius > 0:
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                if radius > VIEWSHED_REACH:
                    _light_from_tile(lit, obstacles, beams, column, row, x, y, radius)
                else:
                    slot = _find_viewshed(obstacles, beams, keys, viewsheds, canvas, column, row, math.ceil(radius))
                    _light_viewshed(lit, width, viewsheds, slot, column, row, x, y, radius)


@inline
def _find_viewshed(
    obstacles: Shorts3, beams: Floats3, keys: Ints, viewsheds: Ints2, canvas: Ints2, column: int, row: int, reach: int
) -> int:
    """The slot of a tile's viewshed, which holds any circle of this radius whose centre is on the tile."""
    tile = row * obstacles.shape[1] + column
    slot = tile if tile < len(keys) else tile % len(keys)
    if reach <= keys[slot] - tile * _REACHES < _REACHES:
        return slot
    keys[slot] = tile * _REACHES + reach
    radius = reach + 0.75  # no point on a tile is further than that from its centre
    _light_from_tile(canvas, obstacles, beams, column, row, column + 0.5, row + 0.5, radius)
    first_word = max(column - reach - 1, 0) >> 6
    last_word = min((column + reach + 1) >> 6, canvas.shape[1] - 1)
    for lit_row in range(max(row - reach - 1, 0), min(row + reach + 2, len(canvas))):
        bits = np.int64(0)
        for word in range(first_word, last_word + 1):
            bits |= _shifted(canvas[lit_row, word], 64 * word - column + VIEWSHED_REACH)
            canvas[lit_row, word] = 0
        if abs(lit_row - row) <= reach:
            viewsheds[slot, lit_row - row + VIEWSHED_REACH] = bits
    return slot


@inline
def _light_viewshed(
    lit: Ints2, width: int, viewsheds: Ints2, slot: int, column: int, row: int, x: float, y: float, radius: float
) -> None:
    """Light the part of a viewshed that a circle reaches into. A row that has nothing new to light is passed over."""
    origin = column - VIEWSHED_REACH  # the column of a viewshed's bit 0
    first_row = int(max(y - radius, 0.0))
    end_row = min(math.ceil(y + radius), len(lit))
    for word in range(int(max(x - radius, 0.0)) >> 6, ((min(math.ceil(x + radius), width) - 1) >> 6) + 1):
        for lit_row in range(first_row, end_row):
            seen = _shifted(viewsheds[np.uint64(slot), np.uint64(lit_row - row + VIEWSHED_REACH)], origin - 64 * word)
            if seen & ~lit[np.uint64(lit_row), np.uint64(word)]:
                left, right = _chord(lit_row, width, x, y, radius)
                if left >> 6 <= word <= right >> 6:
                    lit[np.uint64(lit_row), np.uint64(word)] |= seen & bits_between(word, left, right)


@inline
def _shifted(bits: np.int64, places: int) -> np.int64:
    """Move bits up, or down for a negative number, by fewer than 64 places. Zeros come in at both ends."""
    return bits << places if places >= 0 else (bits >> -places) & _span(0, 63 + places)


@noinline
def _light_from_tile(
    lit: Ints2, obstacles: Shorts3, beams: Floats3, column: int, row: int, x: float, y: float, radius: float
) -> None:
    """`beams` is scratch for two lists of beams: those that reach a row, and those that pass it."""
    level = obstacles[row, column, HEIGHT]
    width = obstacles.shape[1]
    left, right = _chord(row, width, x, y, radius)
    first = last = column
    while first > left and obstacles[row, first - 1, TOP] <= level:
        first -= 1
    while last < right and obstacles[row, last + 1, TOP] <= level:
        last += 1
    _light_run(lit, row, first, last)

    rows_above = row - int(max(y - radius, 0.0))
    rows_below = min(math.ceil(y + radius), len(lit)) - 1 - row
    for step, rows in ((-1, rows_above), (1, rows_below)):
        distance = 1
        if first == left and last == right:
            distance += _light_open_rows(lit, obstacles, level, row, step, rows, x, y, radius)
        beams[distance & 1, 0, 0] = 2 * (first - column) - 1
        beams[distance & 1, 0, 1] = 2 * (last - column) + 1
        count = 1
        while count and distance <= rows:
            reached = row + step * distance
            start, stop = _chord(reached, width, x, y, radius)
            count = _cross_row(lit, obstacles, beams, count, level, column, reached, distance, start, stop)
            distance += 1


@inline
def _light_open_rows(
    lit: Ints2, obstacles: Shorts3, level: int, row: int, step: int, rows: int, x: float, y: float, radius: float
) -> int:
    """Light the circle's rows, from the one after this, until one has an obstacle. They need no beams. Count them."""
    for done in range(rows):
        row += step
        left, right = _chord(row, obstacles.shape[1], x, y, radius)
        tile = obstacles[np.uint64(row), np.uint64(left)]
        if tile[TOP] > level or tile[RUN_END] < right:
            return done
        _light_run(lit, row, left, right)
    return rows


@inline
def _cross_row(
    lit: Ints2,
    obstacles: Shorts3,
    beams: Floats3,
    count: int,
    level: int,
    column: int,
    row: int,
    distance: int,
    left: int,
    right: int,
) -> int:
    """Light what the beams reach from column `left` to `right` of a row. Return how many beams pass the row."""
    reaching = distance & 1
    passed = 0
    for beam in range(count):
        low, high = beams[reaching, beam, 0], beams[reaching, beam, 1]
        start = max(left, column + math.floor(low * distance - 0.5 * abs(low)))
        stop = min(right, column + math.ceil(high * distance + 0.5 * abs(high)))
        near = 1 / (distance - 0.5)  # these turn an offset in columns into a slope, at the row's two edges
        far = 1 / (distance + 0.5)
        while start <= stop:
            end = int(obstacles[np.uint64(row), np.uint64(start), RUN_END])
            if obstacles[np.uint64(row), np.uint64(start), TOP] <= level:
                while end < stop and obstacles[row, end + 1, TOP] <= level:
                    end = int(obstacles[row, end + 1, RUN_END])
                left_edge = start - column - 0.5
                right_edge = min(end, stop) - column + 0.5
                entering_low = max(low, left_edge * near)
                entering_high = min(high, right_edge * near)
                first = max(start, column + math.floor(entering_low * distance + _ROUNDING) + 1)
                last = min(end, stop, column + math.ceil(entering_high * distance - _ROUNDING) - 1)
                if first <= last:
                    _light_run(lit, row, first, last)
                leaving_low = max(entering_low, left_edge * far)
                leaving_high = min(entering_high, right_edge * far)
                if leaving_high - leaving_low > _ROUNDING:
                    beams[1 - reaching, passed, 0] = leaving_low
                    beams[1 - reaching, passed, 1] = leaving_high
                    passed += 1
            start = end + 1
    return passed


@inline
def _chord(row: int, width: int, x: float, y: float, radius: float) -> tuple[int, int]:
    """The first and the last column of a row that a circle reaches into."""
    rise = max(row - y, y - row - 1, 0.0)
    run = math.sqrt(max(radius * radius - rise * rise, 0.0))
    return int(max(x - run, 0.0)), min(math.ceil(x + run), width) - 1


@inline
def _light_run(lit: Ints2, row: int, left: int, right: int) -> None:
    if left >> 6 == right >> 6:
        lit[np.uint64(row), np.uint64(left >> 6)] |= _span(left & 63, right & 63)
    else:
        for word in range(left >> 6, (right >> 6) + 1):
            lit[row, word] |= bits_between(word, left, right)


@inline
def bits_between(word: int, left: int, right: int) -> np.int64:
    """The bits of a word that lie from column `left` to column `right`."""
    return _span(max(left - 64 * word, 0), min(right - 64 * word, 63))


@inline
def _span(first: int, last: int) -> np.int64:
    """A word with these bits set. Python's own integers would grow past 64 bits, where a kernel runs uncompiled."""
    return (np.int64(-1) << first) & ~(np.int64(-2) << last)
