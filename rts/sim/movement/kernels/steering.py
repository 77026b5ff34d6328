"""From a walker's goal to its aim: the point that it walks straight at.

The *goal* is where its order wants it. The *end* is the nearest place to that which it can reach. Where the
straight way to the end is blocked, the aim is the farthest visible node on a shortest path.
"""

import math

from rts.engine.constants import TICK_RATE
from rts.engine.jit.arrays import Bools, Bytes2, Cells2, Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.engine.pathing.geometry import is_clear, is_open, length, off_walls, shape_of
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.modes import BY_FIELD, BY_SEARCH, MOVING, STRAIGHT, UNPLANNED

_NEW_GOAL = 2.0  # a moving goal this far from the planned one is planned again at once
_MOVED_GOAL = 0.75  # and this far, on the next beat
_CORNER_AHEAD = 1.5  # how near its aim a lone walker looks for the next one
_WIDEST_SWING = 0.6  # as a share of the distance to the corner
_HELD_UP = 30  # a walker this jammed is queueing for a gap, and does not swing
_GOLDEN_RATIO = 0.618034  # its multiples spread evenly


@nogil_kernel
def steer(u: UnitColumns, rows: Ints, room: Bytes2, on_beat: bool, lost: Ints) -> int:
    """Aim the walkers that can go straight. Write those that need a path to `lost`, and return their number."""
    count = 0
    for i in rows:
        if u.navigation_move_state[i] != MOVING or u.navigation_speed[i] == 0:
            continue
        x, y = u.position[i, 0], u.position[i, 1]
        goal_x, goal_y = u.navigation_goal[i, 0], u.navigation_goal[i, 1]
        moved = length(goal_x - u.navigation_planned[i, 0], goal_y - u.navigation_planned[i, 1])
        settles = u.navigation_settles[i]
        course = u.navigation_path_mode[i]
        if moved > (0.0 if settles else _NEW_GOAL):
            course = UNPLANNED
            u.navigation_path_budget_spent[i] = 0
            u.navigation_turn[i] = 0
            u.navigation_best[i] = 1e9
            u.navigation_stall[i] = 0
            u.navigation_aim[i, 0], u.navigation_aim[i, 1] = x, y
        u.navigation_detours[i] &= course == BY_SEARCH
        if u.navigation_detours[i]:  # the straight way may look clear, but units bar it
            has_new_end = on_beat and moved > _MOVED_GOAL and _follow_goal(u, i, room)
            if has_new_end or (on_beat and _needs_path(u, i, room, on_beat)):
                lost[count] = i
                count += 1
            continue
        look = course == UNPLANNED or (on_beat and (course != STRAIGHT or not settles or u.navigation_bumped[i]))
        if look or (course == STRAIGHT and not settles):
            end_x, end_y = _approach(u, i, room)
            if not look or u.flying[i] or is_clear(room, u.radius[i], x, y, end_x, end_y):
                course = STRAIGHT
                u.navigation_aim[i, 0] = u.navigation_end[i, 0] = end_x
                u.navigation_aim[i, 1] = u.navigation_end[i, 1] = end_y
            elif course == STRAIGHT or moved > _MOVED_GOAL:
                course = UNPLANNED
        if course == UNPLANNED or course == STRAIGHT:
            u.navigation_planned[i, 0], u.navigation_planned[i, 1] = goal_x, goal_y
        u.navigation_path_mode[i] = course
        u.navigation_bumped[i] &= not look
        if course != STRAIGHT and _needs_path(u, i, room, on_beat):
            lost[count] = i
            count += 1
    return count


@inline
def _follow_goal(u: UnitColumns, i: int, room: Bytes2) -> bool:
    """Move a detour's end along with its goal, if the walker could stand there."""
    x, y = _approach(u, i, room)
    size, shift, _ = shape_of(u.radius[i])
    if not is_open(room, size, x + shift, y + shift):
        return False
    u.navigation_end[i, 0], u.navigation_end[i, 1] = x, y
    u.navigation_planned[i, 0], u.navigation_planned[i, 1] = u.navigation_goal[i, 0], u.navigation_goal[i, 1]
    return True


@inline
def _needs_path(u: UnitColumns, i: int, room: Bytes2, on_beat: bool) -> bool:
    course = u.navigation_path_mode[i]
    if course == UNPLANNED or (course == BY_FIELD and on_beat):
        return True
    x, y = u.position[i, 0], u.position[i, 1]
    aim_x, aim_y = u.navigation_aim[i, 0], u.navigation_aim[i, 1]
    if aim_x != u.navigation_end[i, 0] or aim_y != u.navigation_end[i, 1]:
        left = length(aim_x - x, aim_y - y)
        if left < (_CORNER_AHEAD if on_beat else min(u.navigation_speed[i] / TICK_RATE, 0.5)):
            return True
    return on_beat and course == BY_SEARCH and not is_clear(room, u.radius[i], x, y, aim_x, aim_y)


@inline
def _approach(u: UnitColumns, i: int, room: Bytes2) -> tuple[float, float]:
    """Where the walker would stand if nothing were in between: at its goal, or against a square one."""
    x, y = u.navigation_goal[i, 0], u.navigation_goal[i, 1]
    square = u.navigation_goal_half_extent[i]
    if square > 0:
        reach = square + u.radius[i]
        dx, dy = u.position[i, 0] - x, u.position[i, 1] - y
        across, along = (reach, square) if abs(dx) > abs(dy) else (square, reach)
        x, y = x + max(-across, min(dx, across)), y + max(-along, min(dy, along))
    size, shift, core = shape_of(u.radius[i])
    if u.flying[i] or not is_open(room, size, x + shift, y + shift):
        return x, y
    x, y = off_walls(room, size, core, x + shift, y + shift)
    return x - shift, y - shift


@unchecked_kernel
def find_ends(u: UnitColumns, rows: Ints, room: Bytes2, regions: Cells2, starts: Ints, ends: Ints) -> None:
    """Choose a reachable end for each walker that lacks one, and write its first and last node.

    The walkers are all of one size.
    """
    width = room.shape[1]
    known, known_node = (-1.0, -1.0, -1), 0  # a group shares one search for the way to an unreachable point
    for index in range(len(rows)):
        i = rows[index]
        size, shift, core = shape_of(u.radius[i])
        col = int(u.position[i, 0] + shift)
        row = int(u.position[i, 1] + shift)
        region = regions[row, col]
        if (
            u.navigation_path_mode[i] == UNPLANNED
            or regions[int(u.navigation_end[i, 1] + shift), int(u.navigation_end[i, 0] + shift)] != region
        ):
            square = u.navigation_goal_half_extent[i]
            x, y = _approach(u, i, room) if square > 0 else (u.navigation_via[i, 0], u.navigation_via[i, 1])
            x, y = x + shift, y + shift
            if not is_open(room, size, x, y) or regions[int(y), int(x)] != region:
                if square > 0:
                    x, y = u.navigation_goal[i, 0] + shift, u.navigation_goal[i, 1] + shift
                if square > 0 or known != (x, y, region):
                    pull = 1e-3 if square > 0 else 0.0
                    known_node = _nearest_node(regions, region, x, y, square, col, row, pull)
                    known = (x, y, -1 if square > 0 else region)
                left, top = known_node % width, known_node // width
                x, y = max(left + core, min(x, left + 1 - core)), max(top + core, min(y, top + 1 - core))
            x, y = off_walls(room, size, core, x, y)
            u.navigation_end[i, 0], u.navigation_end[i, 1] = x - shift, y - shift
        starts[index] = row * width + col
        ends[index] = int(u.navigation_end[i, 1] + shift) * width + int(u.navigation_end[i, 0] + shift)


@inline
def _nearest_node(
    regions: Cells2, region: int, x: float, y: float, square: float, from_col: int, from_row: int, pull: float
) -> int:
    """The node of a region nearest to a square round (x, y). `pull` breaks ties toward the walker."""
    height, width = regions.shape
    centre_col = max(0, min(int(x), width - 1))
    centre_row = max(0, min(int(y), height - 1))
    best = 1e18
    best_node = from_row * width + from_col
    for ring in range(max(width, height)):
        if ring - square - 1 > best:
            break
        for row in range(max(centre_row - ring, 0), min(centre_row + ring, height - 1) + 1):
            stride = 1 if abs(row - centre_row) == ring else 2 * ring
            for col in range(centre_col - ring, centre_col + ring + 1, stride):
                if 0 <= col < width and regions[row, col] == region:
                    away = length(max(abs(col + 0.5 - x) - square, 0.0), max(abs(row + 0.5 - y) - square, 0.0))
                    away += pull * length(float(col - from_col), float(row - from_row))
                    if away < best:
                        best = away
                        best_node = row * width + col
    return best_node


@unchecked_kernel
def take_aim(u: UnitColumns, rows: Ints, room: Bytes2, trails: Ints, distances: Floats, course: int) -> None:
    """Aim each walker at the farthest node that it can see on its share of `trails`.

    Shortest paths all touch the same corners, which would draw an army out into single file. So at a corner each
    walker that goes `BY_FIELD` swings wide by its own share of the group's breadth, where there is room.
    """
    width = room.shape[1]
    share = len(trails) // len(rows)
    breadth = u.radius[rows[0]] * math.sqrt(len(rows)) if course == BY_FIELD else 0.0
    for walker in range(len(rows)):
        i = rows[walker]
        u.navigation_path_mode[i] = course
        u.navigation_remaining[i] = distances[walker]
        shift = shape_of(u.radius[i])[1]
        end_x, end_y = u.navigation_end[i, 0], u.navigation_end[i, 1]
        last = int(end_y + shift) * width + int(end_x + shift)
        tried = -1
        x = y = beyond_x = beyond_y = -1.0
        for index in range(share - 1, -1, -1):
            node = trails[walker * share + index]
            if node != tried:
                tried = node
                beyond_x, beyond_y = x, y
                x, y = (end_x, end_y) if node == last else (node % width + 0.5 - shift, node // width + 0.5 - shift)
                if is_clear(room, u.radius[i], u.position[i, 0], u.position[i, 1], x, y):
                    break
        if breadth and beyond_x >= 0 and u.navigation_blocked_ticks[i] < _HELD_UP:
            x, y = _swung_wide(
                u, i, room, x, y, beyond_x, beyond_y, breadth * (u.owner_spawn_index[i] * _GOLDEN_RATIO % 1)
            )
        u.navigation_aim[i, 0], u.navigation_aim[i, 1] = x, y


@inline
def _swung_wide(
    u: UnitColumns, i: int, room: Bytes2, x: float, y: float, beyond_x: float, beyond_y: float, lane: float
) -> tuple[float, float]:
    """A point beside (x, y), on the outside of the turn that the way takes there."""
    dx, dy = x - u.position[i, 0], y - u.position[i, 1]
    swing = min(lane / max(length(dx, dy), 1.0), _WIDEST_SWING)
    swing *= -1 if dx * (beyond_y - y) > dy * (beyond_x - x) else 1
    for _ in range(3):
        if is_clear(room, u.radius[i], u.position[i, 0], u.position[i, 1], x - dy * swing, y + dx * swing):
            return x - dy * swing, y + dx * swing
        swing /= 2
    return x, y


@kernel
def mark_clear(room: Bytes2, radii: Floats, origins: Floats2, points: Floats2, clear: Bools) -> None:
    """Whether each body could walk straight from its origin to its point."""
    for i in range(len(radii)):
        clear[i] = is_clear(room, radii[i], origins[i, 0], origins[i, 1], points[i, 0], points[i, 1])
