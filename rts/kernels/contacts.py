"""Which bodies touch, or may touch by the end of this tick."""

from typing import NamedTuple

from rts.kernels.codes import TICK_RATE, WALKING
from rts.kernels.jit import Bools, Cells, Cells2, Floats, Floats2, Ints, helper, kernel

CONTACTS_EACH = 12  # how many pairs a body of ordinary size adds at most, which bounds the cost of a pile
_CELL = 1.25
_SLACK = 0.12


class Bodies(NamedTuple):
    position: Floats2
    radius: Floats
    flying: Bools
    navigation_speed: Floats
    navigation_gait: Ints


class Bins(NamedTuple):
    """Scratch: bodies sorted into a grid that wraps round, so that its size follows their number, not the map's."""

    starts: Cells  # (side * side + 2,)
    cells: Cells  # by body
    members: Cells  # rows, sorted by cell
    shapes: Floats2  # x, y and reach of each member


@kernel
def find_contacts(u: Bodies, rows: Ints, bins: Bins, side: int, pairs: Cells2) -> int:
    """Write each near pair of rows once, and return how many. `side` is a power of two.

    The pairs' order follows the order of `rows` and the geometry, and not the size of the grid.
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
        shapes[place, 0], shapes[place, 1], shapes[place, 2] = (u.position[i, 0], u.position[i, 1], _reach(u, i))
    count = 0
    for index in range(len(rows)):
        count = _add_contacts(u, bins, side, bins.cells[index], pairs, count)
    return count


@helper
def _reach(u: Bodies, i: int) -> float:
    stride = u.navigation_speed[i] / TICK_RATE if u.navigation_gait[i] == WALKING else 0.0
    return u.radius[i] + max(stride, _SLACK)


@helper
def _add_contacts(u: Bodies, bins: Bins, side: int, place: int, pairs: Cells2, count: int) -> int:
    """A pair is found by its body of longer reach, so one giant does not make everyone look far."""
    shapes, i = bins.shapes, bins.members[place]
    x, y, reach = shapes[place, 0], shapes[place, 1], shapes[place, 2]
    most = min(count + int(CONTACTS_EACH * max(1.0, 2 * reach - 0.5)), len(pairs))
    left, top = int(max(x - 2 * reach, 0.0) / _CELL), int(max(y - 2 * reach, 0.0) / _CELL)
    right = min(int((x + 2 * reach) / _CELL), left + side - 1)
    for row in range(top, min(int((y + 2 * reach) / _CELL), top + side - 1) + 1):
        base, col = (row & (side - 1)) * side, left
        while col <= right:
            stop = min(right, col | (side - 1))  # cells up to the wrap lie in one run
            for other in range(bins.starts[base + (col & (side - 1))], bins.starts[base + (stop & (side - 1)) + 1]):
                dx, dy, their_reach = shapes[other, 0] - x, shapes[other, 1] - y, shapes[other, 2]
                if dx * dx + dy * dy >= (reach + their_reach) ** 2 or their_reach > reach:
                    continue
                if their_reach == reach and (dy, dx, other) <= (0.0, 0.0, place):
                    continue
                if count == most:
                    return count
                if u.flying[i] == u.flying[bins.members[other]]:
                    pairs[count, 0], pairs[count, 1] = i, bins.members[other]
                    count += 1
            col = stop + 1
    return count
