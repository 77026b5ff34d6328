"""The index that compares every query with every point: the plain statement of what the others must find."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from rts.spatial.arrays import Floats, Ints, in_range, offsets_of
from rts.spatial.index import SpatialIndex
from rts.spatial.limits import batches
from rts.spatial.query_order import Scalar

Mask = NDArray[np.bool_]

_TABLE_SIZE = 16_000  # distances worked out at a time: few enough to stay in the CPU's cache
_MOST_PICKED = 32  # for more neighbours, sorting is faster than picking them one by one


class BruteIndex(SpatialIndex):
    """Nothing to build, and a query takes time in proportion to the number of points."""

    _looks_at_every_point = True

    def _nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        dx, dy = self._points[:, 0] - x, self._points[:, 1] - y
        squares = dx * dx + dy * dy
        row = int(squares.argmin())
        return (row, math.sqrt(squares[row])) if squares[row] <= radius * radius else (-1, math.inf)

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        rows, squares = _joined([_least(table, k) for _, table in self._squares(queries)])
        return in_range(rows, squares, radii)

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        return _listed(self._in_range(queries, radii))

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return np.concatenate([mask.sum(axis=1) for mask in self._in_range(queries, radii)])

    def _pairs(self, radius: float, expected: float) -> Ints:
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
        x, y = self._points.T.copy()
        for part in batches(len(queries), len(x), _TABLE_SIZE):
            dx, dy = x - queries[part, :1], y - queries[part, 1:]
            dx *= dx
            dy *= dy
            dx += dy
            yield part, dx

    def _in_range(self, queries: Floats, radii: Floats) -> Iterator[Mask]:
        return (squares <= np.square(radii[part, None]) for part, squares in self._squares(queries))


def _least(table: Floats, k: int) -> tuple[Ints, Floats]:
    """The columns of each line's k least values, and those values. It overwrites the table."""
    if k > _MOST_PICKED:
        columns = table.argsort(kind="stable")[:, :k].copy()
        return columns, np.take_along_axis(table, columns, axis=1)
    columns = np.empty((len(table), k), np.int64)
    values = np.empty((len(table), k))
    starts = np.arange(0, table.size, table.shape[1])
    for place in range(k):
        columns[:, place] = least = table.argmin(axis=1)
        least += starts
        values[:, place] = table.take(least)
        table.put(least, np.inf)
    return columns, values


def _listed(masks: Iterable[Mask]) -> tuple[Ints, Ints]:
    counts, rows = _joined([_hits(mask) for mask in masks])
    return offsets_of(counts), rows


def _hits(mask: Mask) -> tuple[Ints, Ints]:
    lines, columns = np.divmod(mask.ravel().nonzero()[0], mask.shape[1])
    return np.bincount(lines, minlength=len(mask)), columns


def _joined(parts: list[tuple[Ints, NDArray[Scalar]]]) -> tuple[Ints, NDArray[Scalar]]:
    if len(parts) == 1:
        return parts[0]
    firsts, seconds = zip(*parts, strict=True)
    return np.concatenate(firsts), np.concatenate(seconds)
