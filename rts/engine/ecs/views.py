"""Kernels' views that are made from declarations."""

from typing import TYPE_CHECKING

import numpy as np
from numba import from_dtype, types

from rts.engine.ecs.component import Component, StoredDefault, saved_defaults
from rts.engine.ecs.schema import Schema
from rts.engine.ecs.table import Array
from rts.engine.jit.columns import Columns


class ColumnsOf(Columns):
    """A kernel's view of the columns that a class declares, under the names that they have in their table.

        class BarrierColumns(ColumnsOf, declared=Barrier): ...

        @kernel
        def recharge(b: BarrierColumns, rows: Ints) -> None:
            for row in rows:
                b.barrier_left[row] += b.barrier_regen[row]

        recharge(world.units.view(BarrierColumns), world.units.having("has_barrier"))

    A sparse class's view is taken of its side table. A field that is neither one value nor
    a pair, such as a queue, is left out. `prefix` is for a class that is not a component, and so does not know its own.
    """

    def __init_subclass__(cls, declared: type[Schema], prefix: str = "") -> None:
        defaults = declared.column_defaults() if issubclass(declared, Component) else saved_defaults(declared, prefix)
        if declared._is_sparse:
            defaults = {name: blank for name, blank in defaults.items() if getattr(blank, "side_table", None)}
        cls.declare({name: _array_type(blank) for name, blank in defaults.items() if set(blank.shape) <= {2}})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...


def _array_type(blank: Array) -> types.Array:
    dtype = blank.dtype
    if isinstance(blank, StoredDefault) and not blank.side_table:  # so it is a narrow whole number
        dtype = np.dtype(f"int{blank.bits}")
    return types.Array(from_dtype(dtype), blank.ndim + 1, "C")
