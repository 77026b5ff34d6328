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
        """The selected rows of the battlefield's `visible_units`."""
        return self._field.visible_units.rows_of(self.handles)

    def select(self, handles: Array, *, add: bool = False) -> None:
        if add and len(self._own(self._field.visible_units.rows_of(handles))):
            handles = np.concatenate((self._field.visible_units.handle[self._own(self.rows)], handles))
        elif add and len(self._own(self.rows)):
            return
        self.handles = np.unique(handles)

    def click(self, row: int | None, *, shift: bool) -> None:
        handles = NOTHING if row is None else self._field.visible_units.handle[[row]]
        if shift and np.isin(handles, self.handles).any():
            self.handles = np.setdiff1d(self.handles, handles)
        else:
            self.select(handles, add=shift)

    def box(self, corner: ArrayLike, opposite: ArrayLike, *, shift: bool) -> None:
        """Own units in the box; with none, own buildings; with none of those, one thing to look at."""
        visible_units = self._field.visible_units
        visuals = self._field.visuals
        rows = bodies_in(visible_units, visuals, corner, opposite)
        own = self._own(rows)
        movers = own[~visuals.is_building[visible_units.kind[own]]]
        self.select(visible_units.handle[movers if len(movers) else own if len(own) else rows[:1]], add=shift)

    def alike(self, row: int, area: tuple[float, float, float, float], *, shift: bool) -> None:
        """Everything in an area of the same kind and owner as one body."""
        visible_units = self._field.visible_units
        rows = self._own(bodies_in(visible_units, self._field.visuals, area[:2], area[2:]))
        rows = rows[
            (visible_units.kind[rows] == visible_units.kind[row])
            & (visible_units.owner[rows] == visible_units.owner[row])
        ]
        self.select(visible_units.handle[np.append(rows, row)], add=shift)

    def narrow(self, handles: Array, *, remove: bool) -> None:
        self.handles = np.setdiff1d(self.handles, handles) if remove else handles

    def set_group(self, digit: str, *, add: bool) -> None:
        handles = self._field.visible_units.handle[self._own(self.rows)]
        self.groups[digit] = np.union1d(self.members(digit) if add else NOTHING, handles)

    def members(self, digit: str) -> Array:
        visible_units = self._field.visible_units
        return visible_units.handle[self._own(visible_units.rows_of(self.groups.get(digit, NOTHING)))]

    def prune(self) -> None:
        """Deselect whatever has died or gone under the fog."""
        self.handles = self._field.visible_units.handle[self.rows]

    def _own(self, rows: Array) -> Array:
        return rows if self._seat is None else rows[self._field.visible_units.owner[rows] == self._seat]
