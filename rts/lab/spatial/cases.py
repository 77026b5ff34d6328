"""A case is one kind of query on one set of points: all that an index is given, and nothing of the answer."""

import math
from typing import Any, NamedTuple

import numpy as np

from rts.spatial.arrays import Floats, Ints

METHODS = {
    "nearest": "nearest",
    "nearest_within": "nearest",
    "k_nearest": "k_nearest",
    "within": "within",
    "within_each": "within",
    "count": "count",
    "pairs": "pairs",
    "box": "box",
}
"""Each query, and the method of an index that answers it."""
UNBOUNDED = ("nearest", "k_nearest")
MOST_FOUND = 100_000_000  # numbers in one answer; some peers need 50 bytes for each


class Case(NamedTuple):
    query: str
    points: Floats
    arguments: tuple[Any, ...]
    """The method's arguments. An array among them has a row for each query, and there is a query for each point."""

    @classmethod
    def of(cls, query: str, points: Floats, places: Floats, radius: float, k: int) -> "Case":
        """Radii that differ, and the half-sides of boxes, are from a half to one and a half times `radius`."""
        reaches = radius * (np.random.default_rng(0).integers(4, 13, (len(places), 2)) / 8)
        arguments = {
            "nearest": (places, math.inf),
            "k_nearest": (places, min(k, len(points))),
            "within_each": (places, reaches[:, 0].copy()),
            "pairs": (radius,),
            "box": (places - reaches, places + reaches),
        }
        return cls(query, points, arguments.get(query, (places, radius)))

    @property
    def method(self) -> str:
        return METHODS[self.query]

    def asking(self, rows: Ints | slice) -> "Case":
        """The same case, with only the queries in `rows`."""
        return self._replace(arguments=tuple(each[rows] if np.ndim(each) else each for each in self.arguments))

    def first(self, size: int) -> "Case":
        """A smaller case of the same kind."""
        if self.query == "k_nearest":
            size = max(size, self.arguments[1])
        return self.asking(slice(size))._replace(points=self.points[:size])

    def at(self, tick: int) -> "Case":
        """A copy. On odd ticks the points are shifted by one row, which changes the answer but not the work."""
        arguments = tuple(each.copy() if np.ndim(each) else each for each in self.arguments)
        return Case(self.query, np.roll(self.points, tick % 2, axis=0), arguments)

    def moved(self) -> "Case":
        """A copy in which the points have moved, so that even the answers to `count` change.

        Every third point leaves its place and joins the one before it. The answer stays about as large.
        """
        case = self.at(1)
        case.points[1::3] = case.points[:-1:3]
        return case
