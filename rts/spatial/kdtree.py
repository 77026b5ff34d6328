"""The default index: scipy's KD-tree.

The tree rounds in its own way, leaves the boundary out of some searches and breaks ties as it likes. So it
is asked for slightly too much, and the exact rule picks among what it finds.
"""

from itertools import chain
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from rts.spatial.arrays import Floats, Ints, largest, offsets_of
from rts.spatial.index import SpatialIndex, batches

Length = TypeVar("Length", float, Floats)

_ROUNDING = 1e-12  # far more than the tree's relative error in a distance
_UNDERFLOW = 1e-150  # the square of a shorter distance loses its digits


class KDTreeIndex(SpatialIndex):
    """Adapts to any spread of points, and needs nothing compiled."""

    def __init__(self, points: ArrayLike) -> None:
        super().__init__(points)
        self._tree = _tree_of(self._points)

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        rows, squares = self._closest(queries, k, k + 1, _widened(largest(radii)))
        beyond = squares > np.square(radii)[:, None]
        rows[beyond], squares[beyond] = -1, np.inf
        return rows, np.sqrt(squares)

    def _closest(self, queries: Floats, k: int, asked: int, reach: float) -> tuple[Ints, Floats]:
        rough, rows = self._tree.query(queries, asked, distance_upper_bound=reach)
        squares = _squares(self._points.take(rows, axis=0, mode="clip"), queries[:, None])
        squares[rows == len(self)] = np.inf
        order = np.lexsort((rows, squares))[:, :k]
        rows, squares = np.take_along_axis(rows, order, 1), np.take_along_axis(squares, order, 1)
        tied = (rough[:, -1] < _widened(rough[:, k - 1])).nonzero()[0]
        for part in batches(len(tied), 4 * asked):
            again = tied[part]
            rows[again], squares[again] = self._closest(queries[again], k, 4 * asked, reach)
        return rows, squares

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        owners, rows = self._candidates(queries, _widened(radii), 2)
        squares = _squares(self._points.take(rows, axis=0), queries.take(owners, axis=0))
        keep = squares <= np.square(radii)[owners]
        return offsets_of(np.bincount(owners[keep], minlength=len(queries))), rows[keep]

    def _candidates(self, queries: Floats, radii: Floats, norm: float) -> tuple[Ints, Ints]:
        lists = self._tree.query_ball_point(queries, radii, norm, return_sorted=False).tolist()
        owners = np.arange(len(queries)).repeat(list(map(len, lists)))
        return owners, np.fromiter(chain.from_iterable(lists), np.int64, len(owners))

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return np.diff(self._within(queries, radii)[0])

    def _pairs(self, radius: float) -> Ints:
        pairs = self._tree.query_pairs(_widened(radius), output_type="ndarray")
        return pairs[_squares(self._points[pairs[:, 0]], self._points[pairs[:, 1]]) <= radius * radius]

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        centres = (lows + highs) / 2
        reach = _widened(np.maximum(highs - centres, centres - lows).max(axis=1))
        owners, rows = self._candidates(centres, reach, np.inf)
        points = self._points[rows]
        keep = ((lows[owners] <= points) & (points <= highs[owners])).all(axis=1)
        return offsets_of(np.bincount(owners[keep], minlength=len(lows))), rows[keep]


def _tree_of(points: Floats) -> "cKDTree[None, None]":
    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def _widened(length: Length) -> Length:
    return length * (1 + _ROUNDING) + _UNDERFLOW


def _squares(gathered: Floats, others: Floats) -> Floats:
    """Squared distances by the exact rule. It overwrites `gathered`."""
    gathered -= others
    gathered *= gathered
    return gathered[..., 0] + gathered[..., 1]
