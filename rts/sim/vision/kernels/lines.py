"""Lines of sight and of fire, over a map that `rts.sim.vision.obstacles` describes.

A line runs between the centres of two tiles. It is blocked by any other tile that it touches, even at a corner, and
whose top is above the line's level. A point that lies exactly between tiles counts as being on each of them, so a
mirrored or turned map gives mirrored or turned answers.
"""

import math

from rts.engine.jit.arrays import Shorts3
from rts.engine.jit.compiler import inline, noinline
from rts.sim.core.kernels.units import UnitColumns

# The last axis of the array of obstacles.
HEIGHT = 0
TOP = 1  # the height, or more than any height where there is rock or a tree
RUN_END = 2  # the last column of the run of tiles in this row that have the same top
CLEARANCE = 3  # no tile that is fewer columns and rows away than this has a top above this tile's height

DOWNHILL_RANGE = 2.0  # how much further a ranged weapon reaches toward lower ground
MELEE_RANGE = 1.0  # a weapon with no more than this is for fighting hand to hand

_TOUCHING = 0.3  # bodies with no more than this between them have no room for an obstacle there


@inline
def tiles_at(coordinate: float, count: int) -> tuple[int, int]:
    """The first and the last column, or row, that a coordinate touches. They differ only on the line between two."""
    return min(max(math.ceil(coordinate) - 1, 0), count - 1), min(max(int(coordinate), 0), count - 1)


@inline
def has_line_of_fire(u: UnitColumns, i: int, j: int, gap: float, obstacles: Shorts3) -> bool:
    """Whether the terrain lets unit i shoot at unit j, across a gap between their bodies."""
    if not len(obstacles) or gap <= _TOUCHING:
        return True
    return has_line_of_fire_from(u, i, u.position[i, 0], u.position[i, 1], j, obstacles)


@noinline
def has_line_of_fire_from(u: UnitColumns, i: int, x: float, y: float, j: int, obstacles: Shorts3) -> bool:
    """Whether it would, if i stood at a point. A building is shot at on its nearest tile."""
    if not len(obstacles) or u.attack_lobs[i] or u.flying[i] or u.flying[j]:
        return True
    inside = max(u.half_extent[j] - 0.5, 0.0)
    aim_x = min(max(x, u.position[j, 0] - inside), u.position[j, 0] + inside)
    aim_y = min(max(y, u.position[j, 1] - inside), u.position[j, 1] + inside)
    height = obstacles.shape[0]
    width = obstacles.shape[1]
    left, right = tiles_at(x, width)
    top, bottom = tiles_at(y, height)
    if max(abs(aim_x - x), abs(aim_y - y)) + 1 < obstacles[top, left, CLEARANCE]:
        return True
    aim_left, aim_right = tiles_at(aim_x, width)
    aim_top, aim_bottom = tiles_at(aim_y, height)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            for aim_row in range(aim_top, aim_bottom + 1):
                for aim_column in range(aim_left, aim_right + 1):
                    if _is_line_clear(obstacles, column, row, aim_column, aim_row):
                        return True
    return False


@inline
def _is_line_clear(obstacles: Shorts3, x: int, y: int, end_x: int, end_y: int) -> bool:
    """Walk the tiles that a line touches. Its level is that of the higher end."""
    level = max(obstacles[y, x, HEIGHT], obstacles[end_y, end_x, HEIGHT])
    across = abs(end_x - x)
    down = abs(end_y - y)
    step_x = 1 if end_x > x else -1
    step_y = 1 if end_y > y else -1
    lead = across - down  # above 0 the line leaves this tile by a side, below 0 by the top or bottom
    while x != end_x or y != end_y:
        if lead == 0:
            if obstacles[y, x + step_x, TOP] > level or obstacles[y + step_y, x, TOP] > level:
                return False
            x += step_x
            y += step_y
            lead += 2 * (across - down)
        elif lead > 0:
            x += step_x
            lead -= 2 * down
        else:
            y += step_y
            lead += 2 * across
        if obstacles[y, x, TOP] > level:
            return False
    return True


@inline
def is_uphill(u: UnitColumns, i: int, j: int, obstacles: Shorts3) -> bool:
    """Whether both units are on the ground, and j stands higher than i."""
    if not len(obstacles) or u.flying[i] or u.flying[j]:
        return False
    return height_under(u, j, obstacles) > height_under(u, i, obstacles)


@inline
def gap_for_range(u: UnitColumns, i: int, j: int, gap: float, obstacles: Shorts3) -> float:
    """The gap to compare with i's range. A target that only a shot downhill can reach counts as just within range."""
    is_just_beyond = MELEE_RANGE < u.attack_range[i] < gap <= u.attack_range[i] + DOWNHILL_RANGE
    if len(obstacles) and is_just_beyond and is_uphill(u, j, i, obstacles):
        return u.attack_range[i]
    return gap


@inline
def height_under(u: UnitColumns, i: int, obstacles: Shorts3) -> int:
    left, right = tiles_at(u.position[i, 0], obstacles.shape[1])
    top, bottom = tiles_at(u.position[i, 1], obstacles.shape[0])
    upper = max(obstacles[top, left, HEIGHT], obstacles[top, right, HEIGHT])
    return int(max(upper, obstacles[bottom, left, HEIGHT], obstacles[bottom, right, HEIGHT]))
