"""Which bodies touch, or may touch by the end of this tick."""

import math
from typing import NamedTuple

from rts.kernels.codes import CONTACT_SLACK, PLANTED, SNAP, TICK_RATE, WALKING
from rts.kernels.jit import Floats2, Rows, Rows2, helper, steady_kernel
from rts.kernels.units import Units

# These bound the cost of a pile. Past so many pairs a body adds only blockers, and looks at only so many more bodies.
_CONTACTS_EACH = 24
_EXTRA_LOOKS = 2000
_CELL = 1.25
_SKY = 8192.0


class Bins(NamedTuple):
    """Scratch: bodies sorted into a grid that wraps round, so that its size follows their number, not the map's."""

    starts: Rows  # (side * side + 2,)
    cells: Rows  # by body
    members: Rows  # rows, sorted by cell
    shapes: Floats2  # of each member: x, y (far off for a flyer), reach, and a rank that no two share


@steady_kernel
def find_contacts(u: Units, rows: Rows, bins: Bins, side: int, pairs: Rows2) -> int:
    """Write each near pair of rows once, and return how many, which is all of `pairs` if that is too small.

    `side` is a power of two. The pairs' order follows that of `rows` and the geometry, and not the grid's size.
    """
    wrap = side - 1
    starts, shapes = bins.starts, bins.shapes
    for cell in range(side * side + 2):
        starts[cell] = 0
    for index in range(len(rows)):
        i = rows[index]
        cell = (int(u.position[i, 1] / _CELL) & wrap) * side + (int(u.position[i, 0] / _CELL) & wrap)
        bins.cells[index] = cell
        starts[cell + 2] += 1
    for cell in range(side * side):
        starts[cell + 2] += starts[cell + 1]
    for index in range(len(rows)):
        i, place = rows[index], starts[bins.cells[index] + 1]
        starts[bins.cells[index] + 1] += 1
        bins.cells[index], bins.members[place] = place, i
        reach = _reach(u, i)
        shapes[place, 0], shapes[place, 1] = u.position[i, 0], u.position[i, 1] + _SKY * u.flying[i]
        shapes[place, 2], shapes[place, 3] = reach, math.ceil(reach * SNAP) * len(rows) + index
    count = 0
    for index in range(len(rows)):
        count = _add_contacts(u, bins, side, bins.cells[index], pairs, count)
    return count


@helper
def _reach(u: Units, i: int) -> float:
    stride = u.navigation_speed[i] / TICK_RATE if u.navigation_gait[i] == WALKING else 0.0
    return u.radius[i] + max(stride, CONTACT_SLACK)


@helper
def _may_block(u: Units, i: int, j: int) -> bool:
    is_firm = u.navigation_gait[j] == PLANTED or u.navigation_speed[j] == 0
    return u.team[i] != u.team[j] or is_firm or u.navigation_gait[i] == PLANTED


@helper
def _add_contacts(u: Units, bins: Bins, side: int, place: int, pairs: Rows2, count: int) -> int:
    """A pair is found by its body of longer reach, so one giant does not make everyone look far."""
    shapes, i = bins.shapes, bins.members[place]
    x, y, height, reach, rank = shapes[place, 0], u.position[i, 1], shapes[place, 1], shapes[place, 2], shapes[place, 3]
    most = min(count + int(_CONTACTS_EACH * max(1.0, 2 * reach - 0.5)), len(pairs))
    spare = _EXTRA_LOOKS
    left, top = int(max(x - 2 * reach, 0.0) / _CELL), int(max(y - 2 * reach, 0.0) / _CELL)
    right = min(int((x + 2 * reach) / _CELL), left + side - 1)
    for row in range(top, min(int((y + 2 * reach) / _CELL), top + side - 1) + 1):
        base, col = (row & (side - 1)) * side, left
        while col <= right:
            stop = min(right, col | (side - 1))  # cells up to the wrap lie in one run
            for other in range(bins.starts[base + (col & (side - 1))], bins.starts[base + (stop & (side - 1)) + 1]):
                if count >= most:
                    spare -= 1
                    if not spare or count == len(pairs):
                        return count
                    if not _may_block(u, i, bins.members[other]):
                        continue
                # Written always and kept sometimes, which spares the processor a branch that it cannot predict.
                pairs[count, 0], pairs[count, 1] = i, bins.members[other]
                squared = (shapes[other, 0] - x) ** 2 + (shapes[other, 1] - height) ** 2
                count += (squared < (reach + shapes[other, 2]) ** 2) & (shapes[other, 3] < rank)
            col = stop + 1
    return count
