"""Packed tables with stable handles.

A *row* is an entity's place in the columns. Removal swaps the last row in, so rows are valid only until the
next removal. A *handle* is for keeping: its low bits are a slot, which maps to the current row, and its high
bits are a generation that the table never gives out twice. So a dead entity's handle never reads as the one
that reused its slot, and sorting handles puts entities in the order of their birth.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rts.ecs.component import Blanks
from rts.kernels.codes import SLOT_BITS, SLOT_MASK

Array = NDArray[Any]
T = TypeVar("T")
Template = list[Array]
"""One row's values, laid out so that `Table.add` copies them in a few steps."""

_FIRST_CAPACITY = 24  # Doubling never makes it a power of two, at which columns would share cache sets.


class _Column:
    """Reads as a view of a column's live rows, which then stands in for it until their number changes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, table: "Table", _: object) -> Array:
        view = table.__dict__[self._name] = table._whole[self._name][: table.size]
        table._views.append(self._name)
        return view


@cache
def _with_columns(names: tuple[str, ...]) -> type:
    """A `__getattr__` would do the same, and slow every other attribute of a table down."""
    return type("Table", (Table,), {name: _Column(name) for name in names if not hasattr(Table, name)})


class Table:
    """Columns of equal length, read as attributes: `table.position` is a writable view of the live rows."""

    def __new__(cls, blanks: Blanks) -> "Table":
        return super().__new__(_with_columns(("handle", *blanks)))

    def __init__(self, blanks: Blanks) -> None:
        self.blanks = {"handle": np.array(0), **blanks}
        self.size = 0
        self.births = 0
        self.version = 0  # goes up whenever what `derived` kept is dropped
        self.row_of = np.full(_FIRST_CAPACITY + 1, -1)  # by slot; slot 0 is never used, so handle 0 is nobody
        self._living: Array | None = None  # the handles in order, from when `by_age` is first asked for
        self._aside = np.zeros(0, np.int64)
        self._views: list[str] = []
        self._bundles: dict[type, Any] = {}
        self._derived: dict[object, Any] = {}
        # Columns of one type and shape share a block, so adding or moving a row costs a step a block.
        groups: dict[object, list[str]] = {}
        for name, blank in self.blanks.items():
            groups.setdefault((blank.dtype, blank.shape), []).append(name)
        self._groups = list(groups.values())
        self._blank = self.template({})
        self._blocks = [np.repeat(values, _FIRST_CAPACITY, axis=1) for values in self._blank]
        self._gather_columns()

    def __len__(self) -> int:
        return self.size

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...

    def __getitem__(self, name: str) -> Array:
        return getattr(self, name)

    def template(self, values: Mapping[str, Any]) -> Template:
        def value(name: str) -> Array:
            return np.asarray(values[name], self.blanks[name].dtype) if name in values else self.blanks[name]

        return [np.array([value(name) for name in names])[:, None] for names in self._groups]

    def add(self, count: int, template: Template | None = None, /, **columns: Any) -> Array:
        """Append rows, and return them. They start as the template, except for the columns given.

        With a `handle` column, they are entities that were set aside, coming back.
        """
        start, end = self.size, self.size + count
        self._reserve(end + len(self._aside))
        for block, values in zip(self._blocks, template or self._blank, strict=True):
            block[:, start:end] = values
        rows = np.arange(start, end)
        handles = columns["handle"] if "handle" in columns else self._new_handles(count)
        self.row_of[handles & SLOT_MASK] = rows
        if self._living is not None:
            self._living = None if "handle" in columns else np.concatenate((self._living, handles))
        self._resize(end)
        for name, value in {"handle": handles, **columns}.items():
            self._whole[name][start:end] = value
        return rows

    def set_aside(self, handles: Array) -> None:
        """Keep the slots of just these entities free while they are gone, so that they can come back."""
        self._aside = handles & SLOT_MASK
        self._reserve(int(self._aside.max(initial=0)))

    def remove(self, rows: Array) -> None:
        """Remove these distinct rows, and fill the holes from the end."""
        if not len(rows):
            return
        size = self.size - len(rows)
        slots = self._whole["handle"][: self.size] & SLOT_MASK
        self.row_of[slots.take(rows)] = -1
        if len(holes := rows[rows < size]):
            movers = size + (self.row_of.take(slots[size:]) >= 0).nonzero()[0]
            self.row_of[slots.take(movers)] = holes
            holes, movers = (holes.item(), movers.item()) if len(holes) == 1 else (holes, movers)  # five times as fast
            for block in self._blocks:
                block[:, holes] = block[:, movers] if type(movers) is int else block.take(movers, axis=1)
        if self._living is not None:
            self._living = self._living[self.row_of.take(self._living & SLOT_MASK) >= 0]
        self._resize(size)

    def rows_of(self, handles: Array) -> Array:
        """Each handle's row, or -1 where the entity is gone."""
        rows = self.row_of.take(handles & SLOT_MASK, mode="clip")
        if self.size:
            rows[self.handle.take(rows) != handles] = -1
        return rows

    def living(self, handles: Array) -> Array:
        """The rows of those that are still there."""
        rows = self.rows_of(handles)
        return rows[rows >= 0] if len(rows) and rows[rows.argmin()] < 0 else rows

    @property
    def by_age(self) -> Array:
        """Every row, oldest first. Unlike row order, this order does not depend on who else has died."""
        return self.derived("by_age", self._find_by_age)

    def having(self, name: str) -> Array:
        """The rows, oldest first, where a column is set. Whoever changes that column calls `touch`."""
        if name not in self._derived:
            rows = self.by_age
            self._derived[name] = rows.take(self._whole[name].take(rows).nonzero()[0])
        return self._derived[name]

    def view(self, bundle: type[T]) -> T:
        """The columns that a named tuple's fields name, in the form that a kernel takes.

        They run on past the last row, so that they need not be gathered again whenever a row comes or goes.
        """
        if bundle not in self._bundles:
            self._bundles[bundle] = bundle(*map({**self._whole, "row_of": self.row_of}.get, bundle._fields))  # type: ignore[attr-defined]
        return self._bundles[bundle]

    def derived(self, key: object, compute: Callable[[], T]) -> T:
        """Compute something once, and keep it until rows come or go, or `touch` is called."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    def forget(self, key: object) -> None:
        """Drop one thing that `derived` has kept."""
        self._derived.pop(key, None)

    def touch(self) -> None:
        self.version += 1
        self._derived.clear()

    def snapshot(self) -> dict[str, Any]:
        return {"births": self.births, "columns": {name: self._whole[name][: self.size].copy() for name in self.blanks}}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take on a snapshot's rows. A column that it lacks starts blank."""
        columns = state["columns"]
        handles = columns["handle"]
        self._resize(0)
        self._reserve(int((handles & SLOT_MASK).max(initial=0)))
        self._resize(len(handles))
        for name, blank in self.blanks.items():
            self._whole[name][: self.size] = columns.get(name, blank)
        self.births = state["births"]
        self.row_of[:] = -1
        self.row_of[handles & SLOT_MASK] = np.arange(len(handles))
        self._living = None

    def _find_by_age(self) -> Array:
        if self._living is None:
            self._living = np.sort(self.handle)
        return self.row_of.take(self._living & SLOT_MASK)

    def _new_handles(self, count: int) -> Array:
        slots = (self.row_of[1 : self.size + count + len(self._aside) + 1] < 0).nonzero()[0] + 1
        if len(self._aside):
            slots = slots[~np.isin(slots, self._aside)]
        self.births += count
        return (np.arange(self.births - count, self.births) << SLOT_BITS) | slots[:count]

    def _reserve(self, size: int) -> None:
        capacity = len(self.row_of) - 1
        if size <= capacity:
            return
        self._bundles.clear()
        extra = max(capacity, size + _FIRST_CAPACITY - capacity)
        self.row_of = np.concatenate((self.row_of, np.full(extra, -1)))
        for index, old in enumerate(self._blocks):
            self._blocks[index] = np.zeros((len(old), capacity + extra, *old.shape[2:]), old.dtype)
            self._blocks[index][:, : self.size] = old[:, : self.size]
        self._gather_columns()

    def _gather_columns(self) -> None:
        groups = zip(self._groups, self._blocks, strict=True)
        self._whole = {name: column for names, block in groups for name, column in zip(names, block, strict=True)}

    def _resize(self, size: int) -> None:
        self.size = size
        attributes = vars(self)
        for name in self._views:
            del attributes[name]
        self._views.clear()
        self.touch()
