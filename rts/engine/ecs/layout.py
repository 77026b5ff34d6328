"""Where a table's columns lie in memory. A layout never changes, so a table and its copies share one.

The dense columns lie in two blocks: one of 8-byte words, and one of bytes for all that is narrower. See
`rts.engine.ecs.kernels` for lanes.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.ecs.component import Array, ColumnDefaults, StoredDefault

_WORD = 8  # bytes

DIRECTORY_COLUMN = "directory/entry"
"""It leads to all of an entity's rows in side tables."""


class Block:
    """Columns that lie one after another in one array."""

    def __init__(self, defaults: ColumnDefaults, dtype: type) -> None:
        self._dtype = np.dtype(dtype)
        self._defaults = defaults
        self._columns = []  # each with its name, the shape and type of a value, and the bytes of a row before it
        lanes = []
        start = 0
        for name, default in defaults.items():
            self._columns.append((name, default.shape, default.dtype, start * self._dtype.itemsize))
            width = default.nbytes // self._dtype.itemsize
            lanes += [(start, lane, width) for lane in range(width)]
            start += width
        self._lanes = np.array(lanes, np.int64).reshape(-1, 3)
        self.default_row: Array = np.frombuffer(bytearray().join(value.tobytes() for value in defaults.values()), dtype)
        self._offsets = {name: offset for name, _, _, offset in self._columns}

    def zeros(self, capacity: int) -> Array:
        return np.zeros(len(self._lanes) * capacity, self._dtype)

    def columns(self, memory: Array, capacity: int) -> dict[str, Array]:
        """A view of each column in this memory."""
        return {
            name: np.ndarray((capacity, *shape), dtype, memory, offset * capacity)
            for name, shape, dtype, offset in self._columns
        }

    def lanes(self, capacity: int) -> Array:
        """For each lane, where it starts in the memory, and the step from one row to the next."""
        lanes = self._lanes[:, 1:].copy()
        lanes[:, 0] += self._lanes[:, 0] * capacity
        return lanes

    def row(self, values: Mapping[str, ArrayLike]) -> Array:
        """One row, lane by lane. It has the defaults but for those of these values that belong to the block."""
        row = self.default_row.copy()
        for name, value in values.items():
            if name in self._defaults:
                default = self._defaults[name]
                np.ndarray(default.shape, default.dtype, row, self._offsets[name])[...] = value
        return row


class Layout:
    def __init__(self, declared: ColumnDefaults) -> None:
        self.defaults: ColumnDefaults = {"handle": np.array(0)}
        """Every column, dense or sparse, with narrow whole numbers at their full width."""
        self.dense: ColumnDefaults = {"handle": np.array(0)}
        """What a row itself holds, in the types that are stored: the dense columns, and one link for the rest."""
        self.narrow: list[str] = []
        self.side_tables: dict[str, ColumnDefaults] = {}
        for name, default in declared.items():
            self.defaults[name] = np.asarray(default)
            if not isinstance(default, StoredDefault):
                self.dense[name] = default
            elif default.side_table:
                self.dense[DIRECTORY_COLUMN] = np.array(0, np.int32)
                self.side_tables.setdefault(default.side_table, {})[name] = self.defaults[name]
            else:
                self.dense[name] = np.array(default, f"int{default.bits}")
                self.narrow.append(name)
        self.words = Block({name: value for name, value in self.dense.items() if value.itemsize == _WORD}, np.int64)
        self.flags = Block({name: value for name, value in self.dense.items() if value.itemsize != _WORD}, np.uint8)

    @cached_property
    def empty_columns(self) -> dict[str, Array]:
        """Every column with no rows. There is nothing in them to change, so snapshots share them."""
        return {name: np.zeros((0, *default.shape), default.dtype) for name, default in self.defaults.items()}
