"""What an index holds: each point's place, radius and layers.

A caller knows a point by its row, which is never given to another. Inside, it has a slot in the table's arrays.
Slots are in the order of rows, so the lowest slot wins the same ties as the lowest row. Slots of removed points are
dropped whenever the arrays are full, so memory follows the number of points, however many have come and gone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rts.spatial.arrays import Bits, Bools, Floats, Ints, as_rows

FIRST_LAYER = 1  # of a point that is given none
_SPARE_SLOTS = 16


class Filter(NamedTuple):
    """Which points a part of an index holds: those in one of some layers, with `narrower < radius <= widest`."""

    mask: int | None = None
    narrower: float = -1.0
    widest: float = np.inf


EVERYTHING = Filter()


class PointTable:
    def __init__(self, points: Floats, radii: Floats | None, layers: Bits | None) -> None:
        self.points = points
        self.size = self._used = self._next_row = len(points)
        self.numbers: Ints | None = None
        """Each slot's row, once they differ."""
        # Each of these is made when it is first needed.
        self._radii = radii
        self._layers = layers
        self._is_present: Bools | None = None

    @property
    def radii(self) -> Floats:
        if self._radii is None:
            self._radii = np.zeros(len(self.points))
        return self._radii

    @property
    def layers(self) -> Bits:
        if self._layers is None:
            self._layers = np.full(len(self.points), FIRST_LAYER, np.uint64)
        return self._layers

    @property
    def is_present(self) -> Bools:
        if self._is_present is None:
            self._is_present = np.ones(len(self.points), np.bool_)
        return self._is_present

    def slots(self, wanted: Filter) -> Ints:
        """Those of the points that pass a filter, in order."""
        if self.size == self._used and wanted == EVERYTHING:
            return np.arange(self.size)
        return self.passes(wanted, slice(self._used)).nonzero()[0]

    def passes(self, wanted: Filter, slots: Ints | slice) -> Bools:
        passing = self.is_present[slots]
        if wanted.mask is not None:
            passing = passing & (self.layers[slots] & np.uint64(wanted.mask) != 0)
        if wanted.widest < np.inf:
            radii = self.radii[slots]
            passing = passing & (wanted.narrower < radii) & (radii <= wanted.widest)
        return passing

    def rows_of(self, slots: Ints) -> Ints:
        """-1 stays -1."""
        return slots if self.numbers is None else renumbered(slots, self.numbers)

    def find(self, rows: Ints) -> Ints:
        """Each row's slot, or -1 if it is not in the index."""
        if not self._used:
            return np.full(len(rows), -1)
        if self.numbers is None:
            slots = rows
            is_known = rows.view(np.uint64) < self._used
        else:
            slots = self.numbers[: self._used - 1].searchsorted(rows)
            is_known = self.numbers.take(slots) == rows
        if self._is_present is not None:
            is_known &= self._is_present.take(slots, mode="clip")
        return slots if is_known.all() else np.where(is_known, slots, -1)

    def require(self, values: ArrayLike) -> Ints:
        """The slots of rows that a caller names. Each must be in the index, and be named once."""
        rows = as_rows(values, "rows")
        slots = self.find(rows)
        if len(slots) and slots[place := slots.argmin()] < 0:
            cause = "has been removed" if 0 <= rows[place] < self._next_row else "the index has never had"
            raise ValueError(f"rows[{place}] is row {rows[place]}, which {cause}")
        if not (rows[1:] > rows[:-1]).all():
            ordered = np.sort(rows)
            if (is_repeat := ordered[1:] == ordered[:-1]).any():
                raise ValueError(f"rows names row {ordered[is_repeat.argmax()]} twice")
        return slots

    def move(self, slots: Ints, points: Floats) -> None:
        # With a point as one number, numpy copies it several times as fast.
        self.points.view(np.complex128)[:, 0][slots] = points.view(np.complex128)[:, 0]

    def remove(self, slots: Ints) -> None:
        self.is_present[slots] = False
        self.size -= len(slots)

    def has_room(self, more: int) -> bool:
        return self._used + more <= len(self.points)

    def make_room(self, more: int) -> None:
        """Move to longer arrays. Slots change."""
        slots = self.slots(EVERYTHING)
        length = (self.size + more) * 3 // 2 + _SPARE_SLOTS
        if self.size < self._next_row:
            self.numbers = np.resize(self.rows_of(slots), length)
        self.points = np.resize(self.points.take(slots, axis=0), (length, 2))
        if self._radii is not None:
            self._radii = np.resize(self._radii.take(slots), length)
        if self._layers is not None:
            self._layers = np.resize(self._layers.take(slots), length)
        self._is_present = None
        self._used = self.size

    def append(self, points: Floats, radii: Floats | None, layers: Bits | None) -> Ints:
        """Returns the new points' slots. There must be room."""
        slots = np.arange(self._used, self._used + len(points))
        self.move(slots, points)
        if radii is not None or self._radii is not None:
            self.radii[slots] = 0 if radii is None else radii
        if layers is not None or self._layers is not None:
            self.layers[slots] = FIRST_LAYER if layers is None else layers
        if self.numbers is not None:
            self.numbers[slots] = np.arange(self._next_row, self._next_row + len(points))
        self.size += len(points)
        self._used += len(points)
        self._next_row += len(points)
        return slots


def renumbered(values: Ints, numbers: Ints) -> Ints:
    """`numbers[values]`, where -1 stays -1."""
    result = numbers.take(values, mode="clip")
    np.putmask(result, values < 0, -1)
    return result
