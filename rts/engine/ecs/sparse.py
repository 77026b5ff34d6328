"""Side tables, which hold the columns that few of a table's rows use.

The main table keeps one small column, however many side tables there are. That leads to an entry in a directory, which
has a link for each side table. A link of 0 leads to the side table's first row, which holds the defaults and is shared
by all who have never been given a value. The first write gives an entity a row of its own. The directory works in the
same way. What removed entities had is reclaimed when the room runs out, so a removal costs nothing here.

Who has a row of its own is no fact of the game: snapshots hold a value for every entity, as for any other column.
"""

from collections.abc import Callable, Iterator, Mapping
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike, NDArray

from rts.engine.ecs.component import Array, ColumnDefaults
from rts.engine.jit.columns import Columns, ViewT

Places = NDArray[np.int64]
"""Rows of a side table. They are valid until the next write to it."""
Key: TypeAlias = int | np.integer[Any] | slice | EllipsisType | list[int] | Array

_FIRST_CAPACITY = 16
_SMALL_TABLE = 1024  # rows
_NO_LINKS = np.zeros(0, np.int32)


class Directory:
    """For the entities that have a row in any side table, their link to each."""

    def __init__(self, side_tables: int, entries: Callable[[], Array], links: Array | None = None) -> None:
        self.entries = entries
        """Gives each live row of the main table its entry here, as a view that is made anew when rows come or go."""
        self._links = np.zeros((side_tables, _FIRST_CAPACITY), np.int32) if links is None else links
        self._used = 1

    def copy(self, entries: Callable[[], Array]) -> "Directory":
        twin = Directory(len(self._links), entries, self._links.copy())
        twin._used = self._used
        return twin

    @property
    def is_unused(self) -> bool:
        return self._used == 1

    def links(self, side_table: int) -> Array:
        """A copy of the links to one side table, by the main table's rows."""
        return self._links[side_table].take(self.entries())

    def link(self, side_table: int, rows: Array, places: Array) -> None:
        """Link these distinct rows of the main table to their places in a side table."""
        entries = self.entries()
        new = rows[entries[rows] == 0]
        if self._used + len(new) > self._links.shape[1]:
            self._compact(len(new))
        entries[new] = np.arange(self._used, self._used + len(new))
        self._used += len(new)
        self._links[side_table, entries[rows]] = places

    def _compact(self, room: int) -> None:
        entries = self.entries()
        rows = entries.nonzero()[0]
        self._used = 1 + len(rows)
        links = np.zeros((len(self._links), _capacity_for(self._used, room, len(entries))), np.int32)
        links[:, 1 : self._used] = self._links[:, entries[rows]]
        entries[rows] = np.arange(1, self._used)
        self._links = links


def _capacity_for(used: int, room: int, main_rows: int) -> int:
    """The main table's length counts too, so that scanning it costs little for each place that is given out."""
    return 2 * used + room + main_rows // 16 + _FIRST_CAPACITY


class SideTable:
    """Some columns of a table, stored only for the entities that have been given a value in one of them."""

    def __init__(
        self, defaults: ColumnDefaults, directory: Directory, number: int, buffers: dict[str, Array] | None = None
    ) -> None:
        self.defaults = defaults
        self._directory = directory
        self._number = number
        self._entries = directory.entries
        self.buffers = buffers or {name: np.array(blank[None]) for name, blank in defaults.items()}
        self._columns: dict[str, SparseColumn] = {}
        self.capacity = 1
        self._used = 1
        self._views: dict[type, Any] = {}
        self._read_from: Array | None = None  # the directory's entries, as they were when these two were worked out
        self._links: Array = _NO_LINKS
        self._places: Array = _NO_LINKS

    def copy(self, directory: Directory) -> "SideTable":
        """The same values, for a copy of the main table. The row of defaults is never written, so it can be shared."""
        if self.capacity == 1:
            return SideTable(self.defaults, directory, self._number, self.buffers)
        buffers = {name: buffer.copy() for name, buffer in self.buffers.items()}
        twin = SideTable(self.defaults, directory, self._number, buffers)
        twin.capacity = self.capacity
        twin._used = self._used
        return twin

    def column(self, name: str) -> "SparseColumn":
        return self._columns.setdefault(name, SparseColumn(self, name))

    def __len__(self) -> int:
        """How many entities have a row of their own."""
        return int(np.count_nonzero(self.links()))

    def links(self) -> Array:
        """Each live row of the main table's place here, in 32 bits. It is for reading, until the next write."""
        self.places()
        return self._links

    def places(self) -> Array:
        """The links. numpy indexes by a few numbers of 64 bits twice as fast, so a small table keeps a wide copy."""
        entries = self._entries()
        if entries is not self._read_from:
            self._links = links = self._directory.links(self._number)
            self._places = links.astype(np.int64) if len(links) <= _SMALL_TABLE else links
            self._read_from = entries
        return self._places

    def claim(self, rows: Key) -> Places:
        """The places of these rows of the main table, each of which is given one of its own if it has none."""
        places = self.places()[rows]
        if np.count_nonzero(places) == places.size:
            return places.astype(np.int64, copy=False)
        links = self.links()
        wanted = np.asarray(rows).ravel()
        if wanted.dtype.kind != "i":  # a mask or a slice
            wanted = np.arange(len(links))[rows]
        self._give_places(np.unique(wanted[links[wanted] == 0] % len(links)))
        return self.links()[rows].astype(np.int64)

    def add(self, rows: Array, values: Mapping[str, Array]) -> None:
        """Give places to these new rows of the main table, with these values where they are not the defaults."""
        places = self._give_places(rows)
        for name, value in values.items():
            self.buffers[name][places] = value

    def view(self, columns: type[ViewT]) -> ViewT:
        """Some columns, in the form that a kernel takes. It may write only to places that `claim` gave."""
        if columns not in self._views:
            self._views[columns] = columns(self.buffers)
        return self._views[columns]

    def restore(self, stored: Mapping[str, Array]) -> None:
        """Take on a value for each row of the main table, whose links are all 0. A column left out has its default."""
        count = len(self._entries())
        given = {}
        has_value = np.zeros(count, bool)
        for name in self.defaults.keys() & stored.keys():
            # Bytes are compared, because 0.0 and -0.0 are equal and yet have different digests.
            blank = self.defaults[name].tobytes()
            values = stored[name].tobytes()
            if values != blank * count:
                given[name] = stored[name]
                by_row = np.frombuffer(values, np.uint8).reshape(count, -1)
                has_value |= (by_row != np.frombuffer(blank, np.uint8)).any(axis=1)
        if given:
            rows = has_value.nonzero()[0]
            self.add(rows, {name: column[rows] for name, column in given.items()})

    def _give_places(self, rows: Array) -> slice:
        if self._used + len(rows) > self.capacity:
            self._compact(len(rows))
        start = self._used
        self._used += len(rows)
        self._link(rows, np.arange(start, self._used))
        return slice(start, self._used)

    def _link(self, rows: Array, places: Array) -> None:
        self._directory.link(self._number, rows, places)
        self._read_from = None

    def _compact(self, room: int) -> None:
        """Move the rows in use into new buffers with room for at least this many more."""
        links = self.links()
        rows = links.nonzero()[0]
        places = links[rows]
        self._used = 1 + len(rows)
        self.capacity = _capacity_for(self._used, room, len(links))
        old = self.buffers
        self.buffers = {name: np.full((self.capacity, *blank.shape), blank) for name, blank in self.defaults.items()}
        for name, values in self.buffers.items():
            values[1 : self._used] = old[name][places]
        for name, column in self._columns.items():
            column.values = self.buffers[name]
        self._link(rows, np.arange(1, self._used))
        view: Columns
        for view in self._views.values():
            view.point_at(self.buffers)


class SparseColumn(NDArrayOperatorsMixin):
    """A side table's column, which is read and written by the main table's rows, as a dense one is.

    Reading gives a copy and never a view. So write `column[rows, 0] = x`, and not `column[:, 0][rows] = x`: where
    numpy would have given a view, the copy is read-only, and that mistake is an error.
    """

    __slots__ = ("_places", "side_table", "values")

    def __init__(self, side_table: SideTable, name: str) -> None:
        self.side_table = side_table
        self.values = side_table.buffers[name]
        self._places = side_table.places

    def take(self, rows: Array, axis: int = 0) -> Array:
        places = self._places()[rows]
        return self.values[places] if self.values.ndim == 1 else self.values.take(places, axis)

    def item(self, row: int, *rest: int) -> Any:
        return self.values.item(self._places().item(row), *rest)

    def __getitem__(self, key: Key | tuple[Key, ...]) -> Any:
        if isinstance(key, np.ndarray):
            values = self.values
            return values[self._places()[key]] if values.ndim == 1 else values.take(self._places()[key], 0)
        rows, *rest = key if isinstance(key, tuple) else (key,)
        found = self.values[self._places()[rows], *rest]
        if isinstance(found, np.ndarray) and not isinstance(rows, np.ndarray | list):
            found = found.copy()
            found.flags.writeable = False
        return found

    def __setitem__(self, key: Key | tuple[Key, ...], value: ArrayLike) -> None:
        if isinstance(key, tuple):
            index = (self.side_table.claim(key[0]), *key[1:])  # first, because a claim may replace `values`
            self.values[index] = value
        else:
            places = self.side_table.claim(key)
            self.values[places] = value

    def __len__(self) -> int:
        return len(self.side_table.links())

    def __iter__(self) -> Iterator[Array]:
        return iter(self[:])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.values.take(self._places(), 0), dtype)

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return self.values.dtype

    if TYPE_CHECKING:

        def __array_ufunc__(self, *args: object, **kwargs: object) -> Any: ...  # operators need only `__array__`

    else:

        def __getattr__(self, name: str) -> Any:
            """An array's other attributes, such as `shape` and `min`, are those of a read-only copy."""
            if name.startswith("_"):
                raise AttributeError(name)
            return getattr(self[:], name)
