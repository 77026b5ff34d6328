"""Geometry that several kernels use.

Walls are read from one grid, `room`, which has a border of zeros. `room[y + 1, x + 1]` is the side of the
largest open square whose top left tile is (x, y). A body that is `size` tiles wide may stand at the *nodes*
where the room is at least `size`. Shifted by `(size - 1) / 2`, every body is then a circle of at most half a tile
on a grid of its own, and one piece of code serves all sizes.
"""

import math
from typing import TypeVar

from rts.engine.constants import SUBTILES
from rts.engine.jit.arrays import Bytes2, Floats
from rts.engine.jit.compiler import inline, shared

Size = TypeVar("Size", float, Floats)

_THINNEST = 1 / 16
_INSCRIBED = 0.7  # half the side of the square inside a circle of radius 1, rounded down
_LONGEST_STRIDE = 0.5


@inline
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@inline
def snapped(value: float) -> float:
    return math.floor(value * SUBTILES + 0.5) / SUBTILES


@shared
def node_shift(size: Size) -> Size:
    """Add this to the position of a body that is `size` tiles wide, and round down, to get its node."""
    return 1 - (size - 1) / 2


@inline
def shape_of(radius: float) -> tuple[int, float, float]:
    """A body's size in tiles, what to add to its position to get to its grid, and its radius there."""
    size = math.ceil(2 * radius)
    shift = node_shift(size)
    return size, shift, max(radius - (1 - shift), _THINNEST)


@inline
def is_open(room: Bytes2, size: int, x: float, y: float) -> bool:
    """Whether a point on a body's grid is at a node where it may stand."""
    return 0 <= x < room.shape[1] and 0 <= y < room.shape[0] and room[int(y), int(x)] >= size


@inline
def off_walls(room: Bytes2, size: int, radius: float, x: float, y: float) -> tuple[float, float]:
    """Push a circle at an open node clear of the walls round it. It stays at that node."""
    col = int(x)
    row = int(y)
    if room[row - 1, col - 1] >= size + 2:
        return x, y
    side_x, side_y = (1 if x - col >= 0.5 else -1), (1 if y - row >= 0.5 else -1)
    edge_x, edge_y = col + 0.5 + 0.5 * side_x, row + 0.5 + 0.5 * side_y
    if room[row, col + side_x] < size and abs(x - edge_x) < radius:
        x = edge_x - side_x * radius
    if room[row + side_y, col] < size and abs(y - edge_y) < radius:
        y = edge_y - side_y * radius
    if room[row + side_y, col + side_x] < size:
        dx, dy = abs(x - edge_x) + 1e-6, abs(y - edge_y) + 1e-6
        away = radius / length(dx, dy)
        if away > 1:
            x, y = edge_x - side_x * dx * away, edge_y - side_y * dy * away
    return x, y


@inline
def is_by_wall(room: Bytes2, radius: float, x: float, y: float) -> bool:
    """Whether any of the nine nodes round a body's is closed to it."""
    size, shift, _ = shape_of(radius)
    return room[int(y + shift) - 1, int(x + shift) - 1] < size + 2


@inline
def has_clearance(room: Bytes2, radius: float, x: float, y: float) -> bool:
    """Whether a body could go a tile in any direction, and still not be by a wall."""
    size, shift, _ = shape_of(radius)
    return room[max(int(y + shift) - 2, 0), max(int(x + shift) - 2, 0)] >= size + 4


@inline
def slide(room: Bytes2, radius: float, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """Move a body by (dx, dy), sliding along walls. It never enters or crosses one."""
    if max(abs(dx), abs(dy)) <= _LONGEST_STRIDE and not is_by_wall(room, radius, x, y):
        return x + dx, y + dy
    size, shift, core = shape_of(radius)
    x, y = x + shift, y + shift
    strides = int(max(abs(dx), abs(dy)) / _LONGEST_STRIDE) + 1
    for _ in range(strides):
        if room[int(y), int(x + dx / strides)] >= size:
            x += dx / strides
        if room[int(y + dy / strides), int(x)] >= size:
            y += dy / strides
        x, y = off_walls(room, size, core, x, y)
    return x - shift, y - shift


@inline
def is_clear(room: Bytes2, radius: float, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether a body can walk straight between two points on the map, at most brushing a corner."""
    size, shift, core = shape_of(radius)
    half = core * _INSCRIBED
    x0, y0, x1, y1 = x0 + shift, y0 + shift, x1 + shift, y1 + shift
    if not (is_open(room, size, x0, y0) and is_open(room, size, x1, y1)):
        return False
    left, top = int(min(x0, x1) - half), int(min(y0, y1) - half)
    right, bottom = int(max(x0, x1) + half), int(max(y0, y1) + half)
    if room[top, left] >= max(right - left, bottom - top) + size:
        return True
    slope = (x1 - x0) / (y1 - y0) if y1 != y0 else 0.0
    for step in range(bottom - top + 1):
        row = top + step if y0 <= y1 else bottom - step
        xa = x0 + slope * (max(row - half, min(y0, y1)) - y0)
        xb = x1 + slope * (min(row + 1 + half, max(y0, y1)) - y1)
        for col in range(int(min(xa, xb) - half), int(max(xa, xb) + half) + 1):
            if room[row, col] < size:
                return False
    return True
