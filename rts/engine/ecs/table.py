"""Packed tables with stable handles.

A *row* is an entity's place in the columns. Removal swaps the last row in, so rows are valid only until the
next removal. A *handle* is for keeping: its low bits are a slot, which maps to the current row, and its high
bits are a generation that the table never gives out twice. So a dead entity's handle never reads as the one
that reused its slot, and sorting handles puts entities in the order of their birth.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.engine.ecs import kernels
from rts.engine.ecs.component import ColumnDefaults
from rts.engine.ecs.handles import SLOT_MASK
from rts.engine.ecs.layout import DIRECTORY_COLUMN, Layout
from rts.engine.ecs.plain_data import Snapshot, Stored
from rts.engine.ecs.sparse import Directory, SideTable, SparseColumn
from rts.engine.jit.columns import Moves, ViewT

Array = NDArray[Any]

_FIRST_CAPACITY = 24
_UNUSED_CAPACITY = 8
"""That of a table which has never had a row. Nothing is written to its memory, so its copies share that."""
_NO_ROWS = np.zeros(0, np.int64)


class Template(NamedTuple):
    """One row's values. The dense ones are given lane by lane: see `rts.engine.ecs.kernels`."""

    words: Array
    flags: Array
    sparse: list[tuple[SideTable, dict[str, Array]]]


class _Column:
    """Reads as a view of a column's live rows, which then stands in for it until their number changes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, table: "Table", _: object) -> Array:
        view = table.__dict__[self._name] = table.buffers[self._name][: table.size]
        table._views.append(self._name)
        return view


class _SideColumn:
    """Reads as a side table's column, which then stands in for it."""

    def __init__(self, name: str, side_table: str) -> None:
        self._name = name
        self._side_table = side_table

    def __get__(self, table: "Table", _: object) -> SparseColumn:
        column = table.__dict__[self._name] = table.side_tables[self._side_table].column(self._name)
        return column


@cache
def _with_columns(dense: tuple[str, ...], sparse: tuple[tuple[str, str], ...]) -> type:
    """A `__getattr__` would do the same, and slow every other attribute of a table down."""
    columns = {name: _Column(name) for name in dense if not hasattr(Table, name)}
    return type("Table", (Table,), columns | {name: _SideColumn(name, side_table) for name, side_table in sparse})


@dataclass(frozen=True)
class LazyColumn:
    """A column of a snapshot that is not copied until it is read. The table must not change meanwhile."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    read: Callable[[], Array]

    @property
    def nbytes(self) -> int:
        return self.dtype.itemsize * math.prod(self.shape)


class Table:
    """Columns of equal length, read as attributes: `table.position` is a writable view of the live rows.

    `buffers` has them as they run on past the last row, which spares making a view where rows are picked anyway.
    Their very last row is never used, so there row -1 reads as 0.

    A sparse column lies in one of the `side_tables` and not in `buffers`, and its attribute is a `SparseColumn`.
    `defaults` and snapshots have every column, dense or sparse, and have narrow whole numbers at their full width.
    """

    _layout: Layout

    def __new__(cls, defaults: ColumnDefaults) -> "Table":
        layout = Layout(defaults)
        sparse = tuple((name, side_table) for side_table, columns in layout.side_tables.items() for name in columns)
        table: Table = super().__new__(_with_columns(tuple(layout.dense), sparse))
        table._layout = layout
        return table

    def __init__(self, defaults: ColumnDefaults) -> None:
        self._start_empty()
        self._directory = Directory(len(self._layout.side_tables), self._directory_entries())
        for number, (name, columns) in enumerate(self._layout.side_tables.items()):
            self.side_tables[name] = SideTable(columns, self._directory, number)
        self._allocate(_UNUSED_CAPACITY)

    def copy(self) -> "Table":
        """An independent table with the same rows. It has none of this one's scratch."""
        twin = object.__new__(type(self))
        twin._layout = self._layout
        twin._start_empty()
        twin._directory = self._directory.copy(twin._directory_entries()) if self.side_tables else self._directory
        for name, side_table in self.side_tables.items():
            twin.side_tables[name] = side_table.copy(twin._directory)
        if len(self.row_of) == _UNUSED_CAPACITY:
            twin.row_of = self.row_of
            twin.buffers = self.buffers
            twin._storage = self._storage
        else:
            words, word_lanes, flags, flag_lanes, _, row_of = self._storage
            twin._use_memory(words.copy(), word_lanes, flags.copy(), flag_lanes, row_of.copy())
            twin.spawn_order = self.spawn_order.copy()
            moves = Moves((words, twin._storage.words), (flags, twin._storage.flags), (row_of, twin.row_of))
            twin._kernel_views = {kind: view.in_copy(twin.buffers, moves) for kind, view in self._kernel_views.items()}
        twin.size = self.size
        twin.births = self.births
        twin._aside = self._aside
        return twin

    def _start_empty(self) -> None:
        self.defaults = self._layout.defaults
        self.side_tables: dict[str, SideTable] = {}
        self.size = 0
        self.births = 0
        self.version = 0  # goes up when rows come or go, and with `invalidate`
        self.edits = 0  # the same, but a removal does not count
        self.spawn_order: Array = _NO_ROWS
        """Every row, oldest first. Unlike row order, this order does not depend on who else has died."""
        self._aside = _NO_ROWS
        self._views: list[str] = []
        self._kernel_views: dict[type, Any] = {}
        self._scratch: dict[tuple[type, int], Any] = {}
        self._indexes: dict[object, Array] = {}  # the answers of `having` and `where`
        self._empty_indexes: dict[object, Array] = {}  # those that a removal cannot change

    def _directory_entries(self) -> Callable[[], Array]:
        return partial(getattr, self, DIRECTORY_COLUMN)

    def __len__(self) -> int:
        return self.size

    @property
    def row_bytes(self) -> int:
        """The room that every entity takes, with its link to the side tables and its entry in `row_of`."""
        return sum(buffer[0].nbytes for buffer in self.buffers.values())

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...

    def __getitem__(self, name: str) -> Array:
        return getattr(self, name)

    def template(self, values: Mapping[str, ArrayLike]) -> Template:
        sparse = []
        for side_table in self.side_tables.values():
            defaults = side_table.defaults
            given = {name: np.full_like(defaults[name], values[name]) for name in defaults if name in values}
            if changed := {name: value for name, value in given.items() if value.tobytes() != defaults[name].tobytes()}:
                sparse.append((side_table, changed))
        return Template(self._layout.words.row(values), self._layout.flags.row(values), sparse)

    def add(self, count: int, template: Template | None = None, /, **columns: ArrayLike) -> Array:
        """Append rows, and return them. They start as the template, except for the columns given.

        With a `handle` column, they are entities that were set aside, coming back.
        """
        start, end = self.size, self.size + count
        self._reserve(end + len(self._aside))
        words, flags, sparse = template or Template(self._layout.words.default_row, self._layout.flags.default_row, [])
        kernels.fill(self._storage, words, flags, start, end)
        rows = np.arange(start, end)
        self._resize(end)
        for side_table, values in sparse:
            side_table.add(rows, values)
        for name, value in columns.items():
            if name in self.buffers:
                self.buffers[name][start:end] = value
            else:
                self[name][rows] = value
        if "handle" in columns:
            self._find_rows()
        else:
            kernels.allocate_handles(self._storage, start, end, self.births, self._aside)
            self.spawn_order = np.concatenate((self.spawn_order, rows))
            self.births = self.births + count
        self.invalidate()
        return rows

    def reserve_slots(self, handles: Array) -> None:
        """Keep the slots of just these entities free while they are gone, so that they can come back."""
        self._aside = np.unique(handles & SLOT_MASK)
        self._reserve(int(self._aside.max(initial=0)))

    def remove(self, rows: Array) -> None:
        """Remove these distinct rows, and fill the holes from the end."""
        if len(rows):
            before = self.spawn_order
            self.spawn_order = np.empty(self.size - len(rows), np.int64)
            kernels.remove(self._storage, np.ascontiguousarray(rows, np.int64), before, self.spawn_order)
            self._resize(len(self.spawn_order))
            self._indexes = self._empty_indexes.copy()
            self.version = self.version + 1

    def rows_of(self, handles: Array) -> Array:
        """Each handle's row, or -1 where the entity is gone."""
        rows = np.empty(len(handles), np.int64)
        kernels.find_all(self.buffers["handle"], self.row_of, handles, rows)
        return rows

    def live_rows(self, handles: Array) -> Array:
        """The rows of those that are still there."""
        rows = np.empty(len(handles), np.int64)
        return rows[rows >= 0] if kernels.find_all(self.buffers["handle"], self.row_of, handles, rows) else rows

    def having(self, name: str) -> Array:
        """The rows, oldest first, where a column is set. Whoever changes that column calls `invalidate`."""
        rows = self._indexes.get(name)
        if rows is None:
            rows = self._indexes[name] = self.spawn_order[self[name][self.spawn_order].nonzero()[0]]
            if not len(rows):
                self._empty_indexes[name] = rows
        return rows

    def where(self, name: str, value: int) -> Array:
        """`having`, for the rows where a column of whole numbers has a value."""
        rows = self._indexes.get((name, value))
        if rows is None:
            rows = np.empty(self.size, np.int64)
            rows = self._indexes[name, value] = rows[
                : kernels.select(self.spawn_order, self.buffers[name], value, rows)
            ]
            if not len(rows):
                self._empty_indexes[name, value] = rows
        return rows

    def view(self, view_type: type[ViewT]) -> ViewT:
        """Some columns, in the form that a kernel takes. It follows the table as that grows, so it can be kept."""
        if view_type not in self._kernel_views:
            self._kernel_views[view_type] = view_type(self.buffers)
        return self._kernel_views[view_type]

    def scratch(self, view_type: type[ViewT], user: int = 0) -> ViewT:
        """Columns for kernels to work in, which grow with the table and lose their contents as they do.

        Each `user` has its own, for work that goes on side by side.
        """
        columns = self._scratch.get((view_type, user))
        if columns is None:
            columns = self._scratch[view_type, user] = view_type.zeros(len(self.row_of))
        return columns

    def invalidate(self) -> None:
        """Count a change to a column that an index or a cached result may have read."""
        self.version += 1
        self.edits += 1
        self._indexes.clear()
        self._empty_indexes.clear()

    def snapshot(self) -> Snapshot:
        if not self.size:
            return {"births": self.births, "columns": self._layout.empty_columns.copy()}
        return {"births": self.births, "columns": {name: self._copy_of(name) for name in self.defaults}}

    def lazy_snapshot(self) -> Snapshot:
        """A snapshot of `LazyColumn`s, for writing out one column at a time."""
        columns = {
            name: LazyColumn(default.dtype, (self.size, *default.shape), partial(self._copy_of, name))
            for name, default in self.defaults.items()
        }
        return {"births": self.births, "columns": columns}

    def _copy_of(self, name: str) -> Array:
        if name in self.buffers:
            return self.buffers[name][: self.size].astype(self.defaults[name].dtype)
        return self[name].__array__()

    def restore(self, state: Stored) -> None:
        """Take on a snapshot's rows. A column that it lacks starts at its default."""
        columns = state["columns"]
        handles = columns["handle"]
        self.births = state["births"]
        if not self.size and not len(handles):
            return
        self._resize(0)
        self._reserve(int((handles & SLOT_MASK).max(initial=0)))
        self._resize(len(handles))
        for name, default in self._layout.dense.items():
            self.buffers[name][: self.size] = columns.get(name, default) if name in self.defaults else default
        for name in self._layout.narrow:
            if name in columns and np.count_nonzero(self.buffers[name][: self.size] != columns[name]):
                raise ValueError(f"{name} holds an impossible value")
        for side_table in self.side_tables.values():
            side_table.restore(columns)
        self._find_rows()
        self.invalidate()

    def can_copy_from(self, other: "Table") -> bool:
        """Whether `copy_from` would work: neither has used a side table, and the other's rows fit as they lie."""
        fits = not other.size or len(self.row_of) == len(other.row_of)
        return fits and (not self.side_tables or (self._directory.is_unused and other._directory.is_unused))

    def copy_from(self, other: "Table") -> None:
        """Take on the rows of a table that has the same columns. Unlike `copy`, it needs no new memory or views."""
        self.births = other.births
        self._aside = other._aside
        if not self.size and not other.size:
            return
        if other.size:
            self._storage.words[:] = other._storage.words
            self._storage.flags[:] = other._storage.flags
            self.row_of[:] = other.row_of
        else:
            self.row_of.fill(-1)
        self._resize(other.size)
        self.spawn_order = other.spawn_order.copy()
        self.invalidate()

    def _find_rows(self) -> None:
        self.row_of.fill(-1)
        self.row_of[self.handle & SLOT_MASK] = np.arange(self.size)
        self.spawn_order = self.handle.argsort()

    def _reserve(self, size: int) -> None:
        """Make room for this many rows, and for slots up to this one."""
        capacity = len(self.row_of)
        if size >= capacity or (size and capacity == _UNUSED_CAPACITY):
            old = self.buffers
            # An odd number of 64-byte cache lines to a column keeps the columns from sharing the cache's sets.
            self._allocate(max(2 * capacity, size) // 16 * 16 + _FIRST_CAPACITY)
            for name in self._layout.dense:
                self.buffers[name][: self.size] = old[name][: self.size]
            self.row_of[:capacity] = old["row_of"]
            self._resize(self.size)

    def _allocate(self, capacity: int) -> None:
        words = self._layout.words
        flags = self._layout.flags
        row_of = np.full(capacity, -1)
        self._use_memory(
            words.zeros(capacity), words.lanes(capacity), flags.zeros(capacity), flags.lanes(capacity), row_of
        )
        for view in self._kernel_views.values():
            view.point_at(self.buffers)
        for scratch in self._scratch.values():
            scratch.reset(capacity)

    def _use_memory(self, words: Array, word_lanes: Array, flags: Array, flag_lanes: Array, row_of: Array) -> None:
        self.row_of = row_of  # by slot; slot 0 is never used, so handle 0 is nobody
        self.buffers = {"row_of": row_of}
        self.buffers |= self._layout.words.columns(words, len(row_of))
        self.buffers |= self._layout.flags.columns(flags, len(row_of))
        self._storage = kernels.Storage(words, word_lanes, flags, flag_lanes, self.buffers["handle"], row_of)

    def _resize(self, size: int) -> None:
        self.size = size
        attributes = self.__dict__
        for name in self._views:
            attributes.pop(name, None)  # two threads may have listed it
        self._views.clear()
