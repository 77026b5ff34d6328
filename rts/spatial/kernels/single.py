"""One nearest point a call. Handing over the arrays would cost more than the search, so they come as one address."""

import math

import numpy as np
from numba import types

from rts.engine.jit.arrays import Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.engine.jit.extras import Packed, unpack
from rts.spatial.arrays import MAX_COORDINATE, MAX_RADIUS
from rts.spatial.kernels.layout import Grids
from rts.spatial.kernels.nearest import bound, glance, walk

FLOATS, FLOATS2 = types.float64[::1], types.float64[:, ::1]
INTS = types.int64[::1]
INTS2 = types.int64[:, ::1]
STARTS = types.uint32[::1]


def pack(grids: Grids, numbers: Ints | None) -> Packed:
    """A grid, scratch, and the `numbers` that its rows stand for, if any."""
    queue = np.empty(len(grids.frames), np.int64)
    best = np.empty(1, np.int64)
    square = np.empty(1)
    return Packed(*grids, queue, best, square, np.empty(0, np.int64) if numbers is None else numbers)


@unchecked_kernel
def nearest_one(address: int, x: float, y: float, radius: float) -> tuple[int, float]:
    """`address` is from `pack`. This keeps the GIL, so threads cannot meet in the scratch."""
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and radius >= 0):
        raise ValueError("out of range")
    frames = unpack(address, 0, FLOATS2)
    layouts = unpack(address, 1, INTS2)
    starts = unpack(address, 2, STARTS)
    grids = Grids(frames, layouts, starts, unpack(address, 3, FLOATS2), unpack(address, 4, INTS))
    queue = unpack(address, 5, INTS)
    numbers = unpack(address, 8, INTS)
    grid, limit = bound(grids, x, y, min(radius, MAX_RADIUS))
    is_sure, row, square = glance(grids, grid, x, y, limit, queue)
    if not is_sure:
        best = unpack(address, 6, INTS)
        squares = unpack(address, 7, FLOATS)
        walk(grids, x, y, square, queue, best, squares)
        row = best[0]
        square = squares[0]
    return numbers[row] if row >= 0 and len(numbers) else row, math.sqrt(square)
