"""The interface of every index. It checks input and sizes, so a subclass only searches."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rts.spatial.arrays import Floats, Ints, as_points, as_radii, no_neighbours, offsets_of

MAX_RESULT = 250_000_000  # numbers in one result: 2 GB
BATCH = 4_000_000  # a larger result is found in parts of about this size, to bound the scratch memory

_SAMPLE_EVERY = 64, 256  # queries: the fewer the points, the less that one query left out can hide
_FEW_POINTS = 200_000
_USUAL = 32  # results a query
_TELLING = 32  # queries
_GOLDEN = (math.sqrt(5) - 1) / 2

Search = Callable[[Floats, Floats], tuple[Ints, Ints]]
Count = Callable[[Floats, Floats], Ints]


class SpatialIndex(ABC):
    """A fixed set of points, each known by its row in the (n, 2) array that was given.

    In range means `dx*dx + dy*dy <= r*r` in float64, and ties go to the lowest row. A subclass fills in
    the abstract methods, which get checked arrays and are never called without points or queries.
    """

    pays_from: ClassVar[int] = 20_000
    """Queries times points. For fewer, a compiled look at every pair is quicker than building and asking this."""

    def __init__(self, points: ArrayLike) -> None:
        self._points = as_points(points, "points")

    def __len__(self) -> int:
        return len(self._points)

    def nearest(self, queries: ArrayLike, max_distance: ArrayLike = math.inf) -> tuple[Ints, Floats]:
        """The row of each query's nearest point, and its distance: -1 and inf where none is in range."""
        queries = as_points(queries, "queries")
        radii = as_radii(max_distance, len(queries), "max_distance")
        if len(queries) and len(self._points):
            rows, distances = self._k_nearest(queries, 1, radii)
        else:
            rows, distances = no_neighbours(len(queries), 1)
        return rows.ravel(), distances.ravel()

    def k_nearest(self, queries: ArrayLike, k: int, max_distance: ArrayLike = math.inf) -> tuple[Ints, Floats]:
        """Rows and distances of shape (queries, k), nearest first, padded with -1 and inf."""
        queries = as_points(queries, "queries")
        radii = as_radii(max_distance, len(queries), "max_distance")
        if not isinstance(k, int | np.integer) or k < 0:
            raise ValueError(f"k must be a whole number, zero or more, not {k!r}")
        _require_room(2 * len(queries) * int(k))
        found = min(int(k), len(self))
        if len(queries) and 0 < found == k:
            return self._k_nearest(queries, found, radii)
        rows, distances = no_neighbours(len(queries), k)
        if len(queries) and found:
            rows[:, :found], distances[:, :found] = self._k_nearest(queries, found, radii)
        return rows, distances

    def within(self, queries: ArrayLike, radius: ArrayLike) -> tuple[Ints, Ints]:
        """Offsets and rows: query i has `rows[offsets[i]:offsets[i + 1]]` in range, in any order."""
        queries = as_points(queries, "queries")
        return self._collect(self._within, self._count, queries, as_radii(radius, len(queries), "radius"))

    def count(self, queries: ArrayLike, radius: ArrayLike) -> Ints:
        """How many points are in range of each query."""
        queries = as_points(queries, "queries")
        radii = as_radii(radius, len(queries), "radius")
        return self._count(queries, radii) if len(queries) and len(self) else np.zeros(len(queries), np.int64)

    def estimate(self, queries: ArrayLike, radius: ArrayLike, enough: float = math.inf) -> float:
        """About how many rows `within` would give, judged from a sample. It stops counting once past `enough`."""
        queries = as_points(queries, "queries")
        radii = as_radii(radius, len(queries), "radius")
        return self._estimate(self._count, queries, radii, enough) if len(queries) and len(self) else 0.0

    def pairs(self, radius: float) -> Ints:
        """Each pair of rows (i, j) in range of each other, with i < j, in any order. Shape (m, 2)."""
        if np.ndim(radius):
            raise ValueError(f"radius must be one number, not an array of shape {np.shape(radius)}")
        radius = as_radii(radius, 1, "radius").item()
        if len(self) < 2:
            return np.empty((0, 2), np.int64)
        may_not_fit = len(self) ** 2 > MAX_RESULT
        expected = self._estimate(self._count, self._points, np.full(len(self), radius)) if may_not_fit else 0.0
        _require_room(expected)
        return self._pairs(radius, expected)

    def box(self, lows: ArrayLike, highs: ArrayLike) -> tuple[Ints, Ints]:
        """Offsets and rows, as `within` gives them, of the points with `low <= point <= high`."""
        lows, highs = as_points(lows, "lows"), as_points(highs, "highs")
        if len(lows) != len(highs):
            raise ValueError(f"lows and highs must have the same shape, not {lows.shape} and {highs.shape}")
        if (lows > highs).any():
            row = np.argmax(lows > highs) // 2
            raise ValueError(f"lows[{row}] is {lows[row].tolist()}, past highs[{row}], {highs[row].tolist()}")
        return self._collect(self._box, self._count_boxes, lows, highs)

    @abstractmethod
    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        """`k` is from 1 to the number of points."""

    @abstractmethod
    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]: ...

    @abstractmethod
    def _count(self, queries: Floats, radii: Floats) -> Ints: ...

    @abstractmethod
    def _pairs(self, radius: float, expected: float) -> Ints:
        """`expected` is about how many numbers the result holds, or 0 where there are too few points to judge it."""

    @abstractmethod
    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]: ...

    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints:
        parts = batches(len(lows), len(self))
        return np.concatenate([np.diff(self._box(lows[part], highs[part])[0]) for part in parts])

    def _collect(self, search: Search, count: Count, places: Floats, extents: Floats) -> tuple[Ints, Ints]:
        """Search circles (centres and radii) or boxes (lows and highs), in parts if the result is large."""
        most = len(places) * len(self._points)
        if most == 0:
            return np.zeros(len(places) + 1, np.int64), np.empty(0, np.int64)
        budget = room_for(len(places))
        if most <= budget or (expected := self._estimate(count, places, extents)) <= budget:
            return search(places, extents)
        _require_room(expected)
        counts, rows, total = [], [], 0
        for part in batches(len(places), expected / len(places), budget):
            offsets, found = search(places[part], extents[part])
            total += len(found)
            _require_room(total)
            counts.append(np.diff(offsets))
            rows.append(found)
        return offsets_of(np.concatenate(counts)), np.concatenate(rows)

    def _estimate(self, count: Count, places: Floats, extents: Floats, enough: float = MAX_RESULT) -> float:
        every = _SAMPLE_EVERY[len(self) <= _FEW_POINTS]
        # Steps of the golden ratio spread evenly, and never fall in step with a pattern in the queries.
        steps = np.arange(len(places) // every + 1) * _GOLDEN
        sample = (steps % 1 * len(places)).astype(np.int64)
        expected, done = 0.0, 0
        # In parts that double, so that a result far too large is known for one after the first.
        while done < len(sample) and expected <= enough:
            rows = sample[done : 2 * done + max(1, BATCH // len(self))]
            done += len(rows)
            counts = count(places[rows], extents[rows])
            expected += int(counts.sum()) * len(places) / len(sample)
            # Half of all the queries find about the median, or more.
            if _TELLING <= len(rows) < len(sample) and (least := float(np.median(counts)) * len(places) / 2) > enough:
                return least
        return expected


def room_for(queries: int) -> int:
    """How many results are found in one go."""
    return max(BATCH, _USUAL * queries)


def batches(queries: int, cost_of_each: float, budget: int = BATCH) -> list[slice]:
    """Slices of the queries that each cost about the budget."""
    step = max(1, int(budget / cost_of_each))
    return [slice(start, start + step) for start in range(0, queries, step)]


def _require_room(size: float) -> None:
    if size > MAX_RESULT:
        raise ValueError(
            f"the result would be too large for memory, at over {MAX_RESULT:,} numbers: "
            "ask for fewer neighbours, send the queries in parts, or use count()"
        )
