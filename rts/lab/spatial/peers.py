"""Outside indexes, each called in its fastest way. One has only the queries that its library offers.

A method may return `Later`: the library's work is done, and converting its answer to our format is not timed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts.spatial.arrays import Floats, Ints, offsets_of

_MANY_QUERIES, _FEW_NEIGHBOURS = 1000, 20  # with both, listing the matches is the quicker way to count them


class Later(NamedTuple):
    finish: Callable[[], object]


class Scipy:
    """`cKDTree`, with none of `KDTreeIndex`'s checks and none of its care over ties."""

    def __init__(self, points: Floats) -> None:
        from scipy.spatial import cKDTree

        self._grow = partial(cKDTree, balanced_tree=False, compact_nodes=False)
        self._tree = self._grow(points)

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        return _bounded(self._tree, queries, max_distance)

    def k_nearest(self, queries: Floats, k: int) -> Later:
        return _ranked(*self._tree.query(queries, k))

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        met = self._meet(queries, np.max(radius))
        if isinstance(radius, np.ndarray):
            met = met.compress(met["v"] <= radius.take(met["i"]))
        return Later(lambda: (offsets_of(np.bincount(met["i"], minlength=len(queries))), met["j"][met["i"].argsort()]))

    def count(self, queries: Floats, radius: float) -> Ints:
        if len(queries) >= _MANY_QUERIES and self._count_each(queries[1:16], radius).mean() < _FEW_NEIGHBOURS:
            return np.bincount(self._meet(queries, radius)["i"], minlength=len(queries))
        return self._count_each(queries, radius)

    def pairs(self, radius: float) -> Ints:
        return self._tree.query_pairs(radius, output_type="ndarray")

    def _count_each(self, queries: Floats, radius: float) -> Ints:
        return np.asarray(self._tree.query_ball_point(queries, radius, return_length=True))

    def _meet(self, queries: Floats, radius: float) -> NDArray[np.void]:
        """Walking two trees together is several times faster than `query_ball_point`, which builds Python lists."""
        return self._grow(queries).sparse_distance_matrix(self._tree, radius, output_type="ndarray")


class Pykdtree:
    def __init__(self, points: Floats) -> None:
        from pykdtree.kdtree import KDTree

        self._tree = KDTree(points)

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        return _bounded(self._tree, queries, max_distance)

    def k_nearest(self, queries: Floats, k: int) -> Later:
        return _ranked(*self._tree.query(queries, k))


class SklearnKD:
    kind = "KDTree"

    def __init__(self, points: Floats) -> None:
        import sklearn.neighbors

        sklearn.set_config(assume_finite=True)
        self._tree = getattr(sklearn.neighbors, self.kind)(points, leaf_size=20)

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        distances, rows = self._tree.query(queries, 1)
        return Later(lambda: _in_range(distances.ravel(), rows.ravel(), max_distance))

    def k_nearest(self, queries: Floats, k: int) -> Later:
        return _ranked(*self._tree.query(queries, k))

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        lists = self._tree.query_radius(queries, radius)
        return Later(lambda: (offsets_of(np.array(list(map(len, lists)))), np.concatenate(lists)))

    def count(self, queries: Floats, radius: float) -> Ints:
        return self._tree.query_radius(queries, radius, count_only=True)


class SklearnBall(SklearnKD):
    kind = "BallTree"


def _bounded(tree: Any, queries: Floats, max_distance: float) -> Later:
    """The trees leave the bound itself out, so they get a slightly larger one."""
    bound = {"distance_upper_bound": max_distance * (1 + 1e-9) + 1e-150} if max_distance < np.inf else {}
    distances, rows = tree.query(queries, 1, **bound)
    return Later(lambda: _in_range(distances, rows, max_distance))


def _in_range(distances: Floats, rows: Ints, max_distance: float) -> tuple[Ints, Floats]:
    found = distances <= max_distance
    return np.where(found, rows.astype(np.int64), -1), np.where(found, distances, np.inf)


def _ranked(distances: Floats, rows: Ints) -> Later:
    return Later(lambda: (rows.reshape(len(rows), -1), distances.reshape(len(rows), -1)))
