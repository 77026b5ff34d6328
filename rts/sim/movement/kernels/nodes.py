"""From points and squares to the nodes of a ground. `passable` has a value a node, in rows of `width`."""

import math

from rts.engine.constants import POSITION_EPSILON
from rts.engine.jit.arrays import Bytes, Ints, Ints2, ReadFloats, ReadFloats2
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.geometry import node_shift


@kernel
def list_touching(
    passable: Bytes, width: int, size: int, centres: ReadFloats2, halves: ReadFloats, found: Ints2
) -> int:
    """Write the open nodes at which a body touches each square to `found[0]`, and the square's index to `found[1]`.

    Return how many there are, which may be more than there was room for.
    """
    count = 0
    for place in range(len(centres)):
        left, right = _span(centres[place, 0], halves[place], size, width)
        top, bottom = _span(centres[place, 1], halves[place], size, len(passable) // width)
        for y in range(top, bottom + 1):
            for node in range(y * width + left, y * width + right + 1):
                if passable[node]:
                    if count < found.shape[1]:
                        found[0, count] = node
                        found[1, count] = place
                    count += 1
    return count


@kernel
def find_nodes(passable: Bytes, width: int, size: int, points: ReadFloats2, nodes: Ints) -> None:
    """A point on the line between two open nodes counts as at the outer one, so that opposite seats fare alike."""
    height = len(passable) // width
    for index in range(len(points)):
        x, outer_x = _lines(points[index, 0], size, width)
        y, outer_y = _lines(points[index, 1], size, height)
        plain = y * width + x
        outer = outer_y * width + outer_x
        nodes[index] = outer if passable[plain] and passable[outer] else plain


@inline
def _span(centre: float, half: float, size: int, lines: int) -> tuple[int, int]:
    """Along one axis, the first and the last line of nodes at which a body touches a square."""
    return _within(math.ceil(centre - half) + 1 - size, lines), _within(math.floor(centre + half) + 1, lines)


@inline
def _lines(at: float, size: int, lines: int) -> tuple[int, int]:
    """Along one axis, the line of nodes that a body is on, and the one that it would be on a hair further out."""
    middle = (lines - 2) / 2  # the nodes run one past each edge of the map
    outer = at - POSITION_EPSILON / 2 if at < middle else at
    return _within(int(at + node_shift(size)), lines), _within(int(outer + node_shift(size)), lines)


@inline
def _within(line: int, lines: int) -> int:
    return min(max(line, 0), lines - 1)
