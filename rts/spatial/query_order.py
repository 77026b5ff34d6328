"""Queries in order of place. Each then finds what it needs in the CPU's cache, where its neighbour left it."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rts.spatial.arrays import Floats, Ints

Scalar = TypeVar("Scalar", bound=np.generic)

_SQUARES = 255  # along each axis, so that a square's number has 16 bits, which numpy sorts by radix
_SAMPLE = 400
_STRAYS = 2
_NARROWEST = 1e-150


class QueryOrder:
    def __init__(self, queries: Floats) -> None:
        x, y = (_squares_along(axis.copy()) for axis in queries.T[:2])
        self.order: Ints = (y << 8 | x).argsort(kind="stable")

    def out(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """Put something of each query's into this order."""
        return values.take(self.order, axis=0)

    def home(self, *answers: NDArray[Any]) -> list[NDArray[Any]]:
        """Put answers back into the queries' own order."""
        back = np.empty(len(self.order), np.int64)
        back[self.order] = np.arange(len(back))
        return [each.take(back, axis=0) for each in answers]


def _squares_along(axis: Floats) -> NDArray[np.uint16]:
    """The squares span nearly all the queries, so that a few strays do not leave the rest in one."""
    sample = np.sort(axis[:: len(axis) // _SAMPLE + 1])
    low, high = sample[_STRAYS], sample[-1 - _STRAYS]
    axis.clip(low, high, out=axis)
    axis -= low
    axis *= _SQUARES / (high - low + _NARROWEST)
    return axis.astype(np.uint16)
