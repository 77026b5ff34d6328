"""A part is the search structure over those of an index's points that pass one filter, such as a mask of layers.

A query with a mask searches a part that holds only those layers, so a rare layer is found as quickly as a common one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from rts.spatial import limits, rays
from rts.spatial.arrays import Floats, Ints, no_neighbours, squares_between
from rts.spatial.table import Filter, PointTable, renumbered

if TYPE_CHECKING:
    from rts.spatial.index import SpatialIndex


class Part(ABC):
    """Its methods take checked arrays and answer with slots. The abstract ones need points, and queries."""

    def __init__(self, table: PointTable, wanted: Filter, size: int) -> None:
        self.table = table
        self.wanted = wanted
        self.size = size

    def update(self, slots: Ints) -> bool:
        """Follow a change to these slots of the table. False means that the part is of no more use."""
        return False

    def k_nearest(self, queries: Floats, radii: Floats, k: int) -> tuple[Ints, Floats]:
        found = min(k, self.size)
        if len(queries) and 0 < found == k:
            return self._k_nearest(queries, k, radii)
        slots, distances = no_neighbours(len(queries), k)
        if len(queries) and found:
            slots[:, :found], distances[:, :found] = self._k_nearest(queries, found, radii)
        return slots, distances

    def within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        return limits.collect(self._within, self._count, self.size, queries, radii)

    def box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        return limits.collect(self._box, self._count_boxes, self.size, lows, highs)

    def count(self, queries: Floats, radii: Floats) -> Ints:
        return self._count(queries, radii) if len(queries) and self.size else np.zeros(len(queries), np.int64)

    def estimate(self, queries: Floats, radii: Floats, enough: float) -> float:
        return limits.estimate(self._count, self.size, queries, radii, enough) if len(queries) and self.size else 0.0

    def pairs(self, radius: float, threads: int) -> Ints:
        if self.size < 2:
            return np.empty((0, 2), np.int64)
        expected = 0.0
        if self.size**2 > limits.MAX_RESULT:
            expected = self.estimate(self.centres(), np.broadcast_to(radius, self.size), limits.MAX_RESULT)
            limits.require_room(expected)
        return self._pairs(radius, expected, threads)

    def centres(self) -> Floats:
        if self.size == len(self.table.points):
            return self.table.points
        return self.table.points.take(self.table.slots(self.wanted), axis=0)

    def keep_touching(self, pairs: Ints) -> Ints:
        """Those of the pairs of slots whose circles touch. It may overwrite `pairs`."""
        first, second = pairs.T
        reach = self.table.radii.take(first) + self.table.radii.take(second)
        squares = squares_between(self.table.points.take(first, axis=0), self.table.points.take(second, axis=0))
        return pairs.compress(squares <= reach * reach, axis=0)

    @abstractmethod
    def nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        """The answer is a row, not a slot. The part may be empty."""

    @abstractmethod
    def cast(self, cast: rays.Cast, widest: float) -> None:
        """Improve on each ray's hit with the part's circles, of which none is wider than `widest`."""

    @abstractmethod
    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]: ...

    @abstractmethod
    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]: ...

    @abstractmethod
    def _count(self, queries: Floats, radii: Floats) -> Ints: ...

    @abstractmethod
    def _pairs(self, radius: float, expected: float, threads: int) -> Ints: ...

    @abstractmethod
    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]: ...

    @abstractmethod
    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints: ...


class FixedPart(Part):
    """An index that is never edited, whose rows stand for `slots`. With None, its rows are the slots."""

    def __init__(self, table: PointTable, wanted: Filter, index: SpatialIndex, slots: Ints | None) -> None:
        super().__init__(table, wanted, len(index._points))
        self._index = index
        self._slots = slots

    def nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        found, distance = self._index._nearest_one(x, y, radius) if self.size else (-1, np.inf)
        for numbers in (self._slots, self.table.numbers):
            if found >= 0 and numbers is not None:
                found = numbers.item(found)
        return found, distance

    def cast(self, cast: rays.Cast, widest: float) -> None:
        if self._index._looks_at_every_point or self.size * len(cast.origins) <= rays.SMALL_TABLE:
            rays.try_every_circle(cast, self.table, self.table.slots(self.wanted))
        else:
            rays.march(cast, self, widest)

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        found, distances = self._index._k_nearest(queries, k, radii)
        return self._as_slots(found), distances

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        offsets, found = self._index._within(queries, radii)
        return offsets, self._as_slots(found)

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return self._index._count(queries, radii)

    def _pairs(self, radius: float, expected: float, threads: int) -> Ints:
        return self._as_slots(self._index._pairs(radius, expected))

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        offsets, found = self._index._box(lows, highs)
        return offsets, self._as_slots(found)

    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints:
        return self._index._count_boxes(lows, highs)

    def _as_slots(self, found: Ints) -> Ints:
        return found if self._slots is None else renumbered(found, self._slots)
