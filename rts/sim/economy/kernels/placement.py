"""Marking the tiles that buildings cover."""

from rts.engine.jit.arrays import Bools2, Ints, Ints2
from rts.engine.jit.compiler import kernel


@kernel
def cover_squares(is_open: Bools2, corners: Ints2, sides: Ints) -> None:
    """Close the tiles of each square, which is given by its top left tile and its side."""
    height, width = is_open.shape
    for square in range(len(sides)):
        left, top = corners[square, 0], corners[square, 1]
        for y in range(max(top, 0), min(top + sides[square], height)):
            for x in range(max(left, 0), min(left + sides[square], width)):
                is_open[y, x] = False
