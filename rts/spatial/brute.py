"""The index that compares every query with every point: the plain statement of what the others must find."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from rts.spatial.arrays import Floats, Ints, no_neighbours, offsets_of
from rts.spatial.index import SpatialIndex, batches

Mask = NDArray[np.bool_]

_TABLE_SIZE = 65_536  # distances worked out at a time: few enough to stay in the CPU's cache


class BruteIndex(SpatialIndex):
    """Nothing to build, and a query takes time in proportion to the number of points."""

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        rows, distances = no_neighbours(len(queries), k)
        for part, squares in self._squares(queries):
            best = squares.argmin(axis=1)[:, None] if k == 1 else squares.argsort(kind="stable")[:, :k]
            squares = np.take_along_axis(squares, best, axis=1)
            in_range = squares <= np.square(radii[part, None])
            np.copyto(rows[part], best, where=in_range)
            np.sqrt(squares, out=distances[part], where=in_range)
        return rows, distances

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        return _listed(self._in_range(queries, radii))

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return np.concatenate([mask.sum(axis=1) for mask in self._in_range(queries, radii)])

    def _pairs(self, radius: float) -> Ints:
        pairs = []
        for part, squares in self._squares(self._points):
            first, second = np.nonzero(squares <= radius * radius)
            first += part.start
            pairs.append(np.column_stack((first, second))[first < second])
        return np.concatenate(pairs)

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        x, y = self._points.T
        return _listed(
            (lows[part, :1] <= x) & (x <= highs[part, :1]) & (lows[part, 1:] <= y) & (y <= highs[part, 1:])
            for part in batches(len(lows), len(self), _TABLE_SIZE)
        )

    def _squares(self, queries: Floats) -> Iterator[tuple[slice, Floats]]:
        """Slices of the queries, each with its (queries, points) table of squared distances."""
        x, y = self._points.T
        for part in batches(len(queries), len(self), _TABLE_SIZE):
            dx, dy = x - queries[part, :1], y - queries[part, 1:]
            yield part, dx * dx + dy * dy

    def _in_range(self, queries: Floats, radii: Floats) -> Iterator[Mask]:
        return (squares <= np.square(radii[part, None]) for part, squares in self._squares(queries))


def _listed(masks: Iterable[Mask]) -> tuple[Ints, Ints]:
    counts, rows = zip(*((mask.sum(axis=1), mask.nonzero()[1].copy()) for mask in masks), strict=True)
    return offsets_of(np.concatenate(counts)), np.concatenate(rows)
