"""The peers that are KD-trees, and answer whole arrays of queries."""

import math
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts.lab.spatial.later import Later
from rts.lab.spatial.peers.shaping import Tour, by_query, nearest, padded, ranked, squares_to
from rts.spatial.arrays import Floats, Ints, offsets_of

_MANY_QUERIES, _FEW_NEIGHBOURS = 1000, 20  # with both, listing the matches is the quicker way to count them
_HUGE = 300_000  # queries, from which their own tree grows faster in order of place
_POINTS_A_QUERY = 64  # among queries that are spread more thinly, a second tree does not pay


class Scipy:
    """`cKDTree`, with none of `KDTreeIndex`'s checks and none of its care over ties."""

    def __init__(self, points: Floats, threads: int = 1) -> None:
        from scipy.spatial import cKDTree

        self._grow = partial(cKDTree, balanced_tree=False, compact_nodes=False)
        self._tree = self._grow(points)
        self._points = points
        self._threads = threads

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        tour = Tour(queries)
        rows = self._tree.query(tour.queries, distance_upper_bound=padded(max_distance), workers=self._threads)[1]
        return Later(lambda: nearest(self._points, queries, tour.home(np.asarray(rows)), max_distance))

    def k_nearest(self, queries: Floats, k: int) -> Later:
        tour = Tour(queries)
        rows = self._tree.query(tour.queries, k, workers=self._threads)[1]
        return Later(lambda: ranked(self._points, queries, tour.home(np.asarray(rows))))

    def nearest_one(self, x: float, y: float) -> tuple[object, object]:
        distance, row = self._tree.query((x, y))
        return row, distance

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        if len(queries) * _POINTS_A_QUERY < len(self._points):
            lists: Any = self._tree.query_ball_point(queries, radius, return_sorted=False)
            return Later(lambda: (offsets_of(np.array(list(map(len, lists)))), list(chain.from_iterable(lists))))
        tour = Tour(queries if len(queries) >= _HUGE else queries[:0])
        met = self._meet(tour.out(queries), np.max(radius))
        if isinstance(radius, np.ndarray):
            met = met.compress(met["v"] <= tour.out(radius).take(met["i"]))
        return Later(lambda: by_query(tour.askers(met["i"]), met["j"], len(queries)))

    def count(self, queries: Floats, radius: float) -> Ints | Later:
        if len(queries) >= _MANY_QUERIES and self._count_each(queries[1:16], radius).mean() < _FEW_NEIGHBOURS:
            return np.bincount(self._meet(queries, radius)["i"], minlength=len(queries))
        tour = Tour(queries)
        counts = self._count_each(tour.queries, radius)
        return Later(lambda: tour.home(counts))

    def pairs(self, radius: float) -> Ints:
        return self._tree.query_pairs(radius, output_type="ndarray")

    def _count_each(self, queries: Floats, radius: float) -> Ints:
        return np.asarray(self._tree.query_ball_point(queries, radius, workers=self._threads, return_length=True))

    def _meet(self, queries: Floats, radius: float) -> NDArray[np.void]:
        """Walking two trees together is several times faster than `query_ball_point`, which builds Python lists."""
        return self._grow(queries).sparse_distance_matrix(self._tree, radius, output_type="ndarray")


class Pykdtree:
    takes_float32 = True

    def __init__(self, points: Floats, threads: int = 1) -> None:
        """Its threads are OpenMP's, whose number is set when the process starts."""
        from pykdtree.kdtree import KDTree

        self._tree = KDTree(points)
        self._points = points

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        tour = Tour(queries)
        bound = padded(max_distance) if max_distance < math.inf else None
        rows = self._tree.query(tour.queries, distance_upper_bound=bound, sqr_dists=True)[1]
        return Later(lambda: nearest(self._points, queries, tour.home(rows), max_distance))

    def k_nearest(self, queries: Floats, k: int) -> Later:
        tour = Tour(queries)
        rows = self._tree.query(tour.queries, k, sqr_dists=True)[1]
        return Later(lambda: ranked(self._points, queries, tour.home(rows)))


class Napf:
    """nanoflann. It has no bounded nearest search, and takes a radius squared."""

    takes_float32 = True

    def __init__(self, points: Floats, threads: int = 1) -> None:
        from napf import KDT

        self._tree = KDT(points, leaf_size=20, nthread=threads)
        self._points = points

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        tour = Tour(queries)
        rows = self._tree.knn_search(tour.queries, 1)[1]
        return Later(lambda: nearest(self._points, queries, tour.home(rows), max_distance))

    def k_nearest(self, queries: Floats, k: int) -> Later:
        tour = Tour(queries)
        rows = self._tree.knn_search(tour.queries, k)[1]
        return Later(lambda: ranked(self._points, queries, tour.home(rows)))

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        """It searches as far as the largest radius, because `radii_search` puts all its matches in one list."""
        tour = Tour(queries)
        lists = self._tree.query_ball_point(tour.queries, padded(float(np.max(radius))) ** 2, False)

        def finish() -> tuple[Ints, Ints]:
            runs = list(lists)
            rows = np.fromiter(chain.from_iterable(runs), np.int64)
            askers = tour.askers(np.arange(len(runs)).repeat([len(run) for run in runs]))
            reaches = np.broadcast_to(radius, len(queries))[askers]
            is_near = squares_to(self._points, rows, queries.take(askers, axis=0)) <= reaches * reaches
            return by_query(askers[is_near], rows[is_near], len(queries))

        return Later(finish)


class SklearnKD:
    kind = "KDTree"

    def __init__(self, points: Floats) -> None:
        import sklearn.neighbors

        sklearn.set_config(assume_finite=True)
        self._tree = getattr(sklearn.neighbors, self.kind)(points, leaf_size=20)
        self._points = points

    def nearest(self, queries: Floats, max_distance: float) -> Later:
        tour = Tour(queries)
        rows = self._tree.query(tour.queries, 1)[1]
        return Later(lambda: nearest(self._points, queries, tour.home(rows), max_distance))

    def k_nearest(self, queries: Floats, k: int) -> Later:
        tour = Tour(queries)
        rows = self._tree.query(tour.queries, k)[1]
        return Later(lambda: ranked(self._points, queries, tour.home(rows)))

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        tour = Tour(queries)
        toured = self._tree.query_radius(tour.queries, tour.out(radius) if isinstance(radius, np.ndarray) else radius)

        def finish() -> tuple[Ints, Ints]:
            lists = tour.home(toured)
            return offsets_of(np.array(list(map(len, lists)))), np.concatenate(lists)

        return Later(finish)

    def count(self, queries: Floats, radius: float) -> Later:
        tour = Tour(queries)
        counts = self._tree.query_radius(tour.queries, radius, count_only=True)
        return Later(lambda: tour.home(counts))


class SklearnBall(SklearnKD):
    kind = "BallTree"
