"""Components: declared fields that become columns."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.engine.ecs.schema import Definition, Field, Schema, is_built_in, snake_case

Array = NDArray[Any]
ColumnDefaults = dict[str, Array]
"""For each column, the value that a new row starts with. It also gives the column's type and shape."""

_NUMBERS = (bool, int, float)


class StoredDefault(np.ndarray[Any, Any]):
    """A column's default that also tells a table how to store the column."""

    side_table: str | None = None
    bits: int = 64


def in_side_table(name: str, columns: ColumnDefaults) -> ColumnDefaults:
    """The same columns, marked to be stored together in a side table."""
    marked: ColumnDefaults = {}
    for column, blank in columns.items():
        marked[column] = default = blank.view(StoredDefault)
        default.side_table = name
    return marked


def widened(blank: Array, places: int) -> Array:
    """A column's default with a last axis added. It is stored in the same way."""
    wide = blank[..., None].repeat(places, axis=-1)
    if isinstance(blank, StoredDefault):
        vars(wide).update(vars(blank))
    return wide


class Component(Definition):
    """A part of a prefab.

    `class HeatSink(Component)` is set in TOML as `heat_sink = {...}`. Its numeric settings and its saved fields
    become columns (`heat_sink_rate`), with one value a unit, and `has_heat_sink` says which units have it.
    With `class HeatSink(Component, sparse=True)`, the other units have no room set aside for any of that.
    """

    key: ClassVar[str]
    prefix: ClassVar[str]
    is_flag_dense: ClassVar[bool] = False
    """Though it is sparse, its `has_` column is in every unit's row, where the hot kernels read it."""

    def __init_subclass__(cls, sparse: bool = False) -> None:
        super().__init_subclass__(sparse)
        cls.key = snake_case(cls.__name__)
        cls.prefix = vars(cls).get("prefix", cls.key + "_")
        fields = dict(cls.declared)
        for name, field in cls.declared.items():
            if field.survives_death is None and not field.stat and not is_built_in(cls):
                fields[name] = replace(field, survives_death=True)
        cls._declare_fields(fields)

    @classmethod
    def column_defaults(cls) -> ColumnDefaults:
        """The columns, as they are for a unit that lacks this component."""
        numbers = {name: f for name, f in cls.settings().items() if f.hint in _NUMBERS}
        columns = {cls.prefix + name: np.zeros((), f.hint) for name, f in numbers.items()}
        flag = {f"has_{cls.key}": np.array(False)}
        if not cls.is_flag_dense:
            flag = _as_declared(cls, flag)
        return flag | _as_declared(cls, columns) | saved_defaults(cls, cls.prefix)

    @classmethod
    def has_column(cls, name: str) -> bool:
        field = cls.declared[name]
        return field.is_saved or field.hint in _NUMBERS

    @classmethod
    def stats(cls) -> dict[str, "StatColumn"]:
        """Its stats, each by its full name, such as `attack.damage`."""
        fields = {name: field for name, field in cls.settings().items() if field.stat}
        return {f"{cls.key}.{name}": StatColumn(cls.prefix + name, field) for name, field in fields.items()}

    def starting_values(self) -> dict[str, ArrayLike]:
        """The columns that differ for a new unit that has this component."""
        numbers = [name for name, field in self.settings().items() if field.hint in _NUMBERS]
        return {f"has_{self.key}": True, **{self.prefix + name: getattr(self, name) for name in numbers}}

    def validate(self) -> Iterator[tuple[str, str]]:
        return not_numbers(self, [name for name, field in self.settings().items() if field.hint in _NUMBERS])

    def conflicts(self, parts: Mapping[str, Any]) -> Iterator[str]:
        """Yield each reason why this component does not fit with the prefab's others."""
        return iter(())


class StatColumn(NamedTuple):
    column: str
    field: Field


def column_fields(declared: type[Schema], prefix: str = "") -> dict[str, Field]:
    """The declaration behind each of a class's columns. A component's numeric settings are columns too."""
    if issubclass(declared, Component):
        return {prefix + name: field for name, field in declared.declared.items() if declared.has_column(name)}
    return {prefix + name: field for name, field in declared.saved_fields().items()}


def not_numbers(declared: Schema, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Faults for those of these settings whose default, which no file's check has seen, is not a number."""
    for name in names:
        value = getattr(declared, name)
        if not isinstance(value, Real) or math.isnan(value):
            yield name, f"should be a number, not {value!r}"


def saved_defaults(declared: type[Schema], prefix: str = "") -> ColumnDefaults:
    """A column for each saved field."""
    columns = {prefix + name: _default(declared, name, field) for name, field in declared.saved_fields().items()}
    return _as_declared(declared, columns)


def _as_declared(declared: type[Schema], columns: ColumnDefaults) -> ColumnDefaults:
    return in_side_table(snake_case(declared.__name__), columns) if declared._is_sparse else columns


def _default(declared: type[Schema], name: str, field: Field) -> Array:
    blank = np.array(field.default)
    if blank.dtype.kind not in "bif":
        raise TypeError(
            f"{declared.__name__}.{name} has one value for each unit, so it must be a number, true or false, "
            f"or a point, not {field.default!r}"
        )
    wants_floats = field.hint in (float, tuple[float, float])
    if wants_floats:
        return blank.astype(float)
    if blank.dtype.kind == "i" and field.bits < StoredDefault.bits:
        blank = narrow = blank.view(StoredDefault)
        narrow.bits = field.bits
    return blank
