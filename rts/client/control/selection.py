"""What is selected, and the control groups. It is the window's state, and no part of the match."""

import numpy as np
from numpy.typing import ArrayLike

from rts.client.battlefield.visible_units import bodies_in
from rts.client.battlefield.world_view import Battlefield
from rts.engine.ecs.table import Array

NOTHING = np.zeros(0, np.int64)


class Selection:
    """Any number of a seat's own units, or one thing of anybody else's. With no seat, anything."""

    def __init__(self, field: Battlefield, seat: int | None) -> None:
        self._field = field
        self._seat = seat
        self.handles: Array = NOTHING
        self.groups: dict[str, Array] = {}

    @property
    def rows(self) -> Array:
        """The selected rows of the battlefield's `shown`."""
        return self._field.shown.rows_of(self.handles)

    def select(self, handles: Array, *, add: bool = False) -> None:
        if add and len(self._own(self._field.shown.rows_of(handles))):
            handles = np.concatenate((self._field.shown.handle[self._own(self.rows)], handles))
        elif add and len(self._own(self.rows)):
            return
        self.handles = np.unique(handles)

    def click(self, row: int | None, *, shift: bool) -> None:
        handles = NOTHING if row is None else self._field.shown.handle[[row]]
        if shift and np.isin(handles, self.handles).any():
            self.handles = np.setdiff1d(self.handles, handles)
        else:
            self.select(handles, add=shift)

    def box(self, corner: ArrayLike, opposite: ArrayLike, *, shift: bool) -> None:
        """Own units in the box; with none, own buildings; with none of those, one thing to look at."""
        shown = self._field.shown
        looks = self._field.looks
        rows = bodies_in(shown, looks, corner, opposite)
        own = self._own(rows)
        movers = own[~looks.is_building[shown.kind[own]]]
        self.select(shown.handle[movers if len(movers) else own if len(own) else rows[:1]], add=shift)

    def alike(self, row: int, area: tuple[float, float, float, float], *, shift: bool) -> None:
        """Everything in an area of the same kind and owner as one body."""
        shown = self._field.shown
        rows = self._own(bodies_in(shown, self._field.looks, area[:2], area[2:]))
        rows = rows[(shown.kind[rows] == shown.kind[row]) & (shown.owner[rows] == shown.owner[row])]
        self.select(shown.handle[np.append(rows, row)], add=shift)

    def narrow(self, handles: Array, *, remove: bool) -> None:
        self.handles = np.setdiff1d(self.handles, handles) if remove else handles

    def set_group(self, digit: str, *, add: bool) -> None:
        handles = self._field.shown.handle[self._own(self.rows)]
        self.groups[digit] = np.union1d(self.members(digit) if add else NOTHING, handles)

    def members(self, digit: str) -> Array:
        shown = self._field.shown
        return shown.handle[self._own(shown.rows_of(self.groups.get(digit, NOTHING)))]

    def prune(self) -> None:
        """Deselect whatever has died or gone under the fog."""
        self.handles = self._field.shown.handle[self.rows]

    def _own(self, rows: Array) -> Array:
        return rows if self._seat is None else rows[self._field.shown.owner[rows] == self._seat]
