"""Checks raw TOML values against declared settings."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args

import pydantic
from pydantic import AfterValidator, PlainValidator, TypeAdapter, ValidationError, ValidationInfo

from rts.content.diagnostics import CREDITS, Diagnostics, SourceLocation, nearest, quote, unknown
from rts.content.to_json import plain
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.engine.ecs.schema import REQUIRED, Field, Schema, is_built_in

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

D = TypeVar("D", bound=Schema)
Mark = TypeVar("Mark")
Point = tuple[float, float]

LARGEST_NUMBER = 1e9
INVALID: Any = object()
"""Stands for a value whose fault is already reported, so that it is not also reported as missing."""


def name_of(kind: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        known = _diagnostics(info).names[kind]
        if name not in known and not _diagnostics(info).excuses(name, known):
            raise ValueError(unknown(kind, name, known))
        return name

    return AfterValidator(check)


def _spot(value: object, info: ValidationInfo) -> Point:
    diagnostics = _diagnostics(info)
    if isinstance(value, str):
        if value not in diagnostics.places and {f"{value} 1", f"{value} 2"} <= diagnostics.places.keys():
            raise ValueError(f"several places are called {value!r}; rename one, or choose one, such as '{value} 1'")
        if value not in diagnostics.places and not diagnostics.excuses(value, diagnostics.places):
            raise ValueError(unknown("place", value, diagnostics.places))
        return diagnostics.places.get(value, INVALID)
    if not (isinstance(value, list) and len(value) == 2 and all(type(n) in (int, float) for n in value)):
        raise ValueError(f"should be a place's name or a point such as [12, 8.5], not {quote(value)}")
    width, height = diagnostics.map_size or (LARGEST_NUMBER, LARGEST_NUMBER)
    if not (0 <= value[0] <= width and 0 <= value[1] <= height):
        limits = f"x runs from 0 to {width} and y from 0 to {height}" if diagnostics.map_size else "it starts at [0, 0]"
        raise ValueError(f"{quote(value)} is off the map; {limits}")
    return float(value[0]), float(value[1])


def _diagnostics(info: ValidationInfo) -> Diagnostics:
    assert isinstance(info.context, Diagnostics)
    return info.context


PrefabName = Annotated[str, name_of("prefab")]
AbilityName = Annotated[str, name_of("ability")]
BuffName = Annotated[str, name_of("buff")]
ItemName = Annotated[str, name_of("item")]
BuildStep = Annotated[str, name_of("ability or talent")]
ResearchName = Annotated[str, name_of("research")]
Prerequisite = Annotated[str, name_of("prefab or research")]
ClassName = Annotated[str, name_of("class")]
PlayerName = Annotated[str, name_of("player")]
ResourceName = Annotated[str, name_of("resource")]
Spot = Annotated[Point, PlainValidator(_spot)]
Amount = Annotated[float, pydantic.Field(ge=0, le=LARGEST_NUMBER)]
Count = Annotated[int, pydantic.Field(ge=0, le=LARGEST_NUMBER)]


@dataclass(frozen=True)
class ReadWith:
    """Annotates a setting that holds definitions of its own, with the function that reads it or gives INVALID."""

    read: Callable[[object, SourceLocation, Diagnostics], object]


def mark_on(hint: object, kind: type[Mark]) -> Mark | None:
    """An `Annotated` hint's mark of one kind, or None."""
    return next((mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, kind)), None)


BY_NAME = "by name"
"""Annotates a `resources` setting whose entries can also be written as keys of the table that holds it."""


def takes_amounts(cls: type[Schema]) -> bool:
    """Whether a table takes each resource's name as a key, as `cost = { credits = 50, gas = 10 }` does."""
    field = cls.declared.get("resources")
    return field is not None and BY_NAME in getattr(field.hint, "__metadata__", ())


def table_of(cls: type[Schema]) -> ReadWith:
    """For a setting that is a definition or None: `Annotated[Amounts | None, table_of(Amounts)]`."""

    def read_one(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> object:
        if raw is None:
            return None
        return read(cls, raw, location, diagnostics) or INVALID

    return ReadWith(read_one)


def tables_of(cls: type[Schema], most: int) -> ReadWith:
    """For a setting that is a list of definitions: `Annotated[list[Trigger], tables_of(Trigger, 4)]`."""

    def read_all(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> object:
        if not isinstance(raw, list) or len(raw) > most:
            diagnostics.add(location, f"should be a list of at most {most} tables, not {quote(raw)}")
            return INVALID
        definitions = [read(cls, table, location / index, diagnostics) for index, table in enumerate(raw)]
        return definitions if all(definitions) else INVALID

    return ReadWith(read_all)


def read(
    cls: type[D], raw: object, location: SourceLocation, diagnostics: Diagnostics, besides: Iterable[str] = ()
) -> D | None:
    """Check a table and make its definition. Keys in `besides` are the caller's to read."""
    if not diagnostics.is_table(raw, location):
        return None
    return build(cls, read_values(cls, raw, location, diagnostics, besides), location, diagnostics)


def read_values(
    cls: type[Schema],
    raw: Mapping[str, object],
    location: SourceLocation,
    diagnostics: Diagnostics,
    besides: Iterable[str] = (),
) -> TomlTable:
    """Check the keys that a table has. Those that it lacks may yet come from a parent."""
    settings = cls.settings()
    resources = diagnostics.names["resource"] if takes_amounts(cls) else ()
    values = {}
    amounts = {}
    for key, value in raw.items():
        if key in settings:
            values[key] = read_value(settings[key], value, location / key, diagnostics)
        elif key in cls.declared:
            diagnostics.add(location / key, "this is saved state, not a setting; remove it")
        elif key in resources:
            amounts[key] = read_value(settings[CREDITS], value, location / key, diagnostics)
        elif key not in besides:
            known = [*settings, *resources, *besides]
            message = unknown("key", key, known)
            meant = nearest(key, known)
            if location.key and meant is None and key in diagnostics.top_keys:
                message += f". If it is the scene's `{key}`, move it up, above the file's first [table]"
            elif resources and meant is None and type(value) in (int, float):
                message += f'. If it is a resource, add `resources = ["{key}"]` at the top of the file'
            diagnostics.add(location / key, message)
            if meant is not None and meant in settings:
                values.setdefault(meant, INVALID)
    if resources:
        _collect_amounts(values, amounts, location, diagnostics)
    return values


def _collect_amounts(
    values: TomlTable, named: Mapping[str, float], location: SourceLocation, diagnostics: Diagnostics
) -> None:
    """Leave credits under `credits` and all other resources under `resources`, wherever each was written."""
    listed = values.get("resources", {})
    if listed is INVALID or not (listed or named):
        return
    for name in listed.keys() & {*named, *values}:
        diagnostics.add(location / name, "this is also given in `resources`; remove one of the two")
    amounts = {name: amount for name, amount in {**listed, **named}.items() if amount is not INVALID}
    if CREDITS in amounts:
        values[CREDITS] = amounts.pop(CREDITS)
    values["resources"] = amounts


def build(cls: type[D], values: Mapping[str, object], location: SourceLocation, diagnostics: Diagnostics) -> D | None:
    """Make a definition of checked values, or None if one that it needs is missing or wrong."""
    needed = [name for name, field in cls.settings().items() if field.default is REQUIRED]
    for name in needed:
        if name not in values:
            doc = cls.declared[name].doc
            diagnostics.add(location / name, f"this key is required; add it{f' ({doc})' if doc else ''}")
    if any(values.get(name, INVALID) is INVALID for name in needed):
        return None
    valid = {name: value for name, value in values.items() if value is not INVALID}
    try:
        definition = cls(**valid)
        faults = list(definition.validate())
    except Exception as error:  # a script's class may have an `__init__` or a `validate` of its own
        diagnostics.add(_home_of(cls), f"it failed as it was set up: {type(error).__name__}: {error}")
        return None
    for key, message in faults:
        # Numbers are judged against each other, and a wrong one has been replaced by its default.
        if len(valid) == len(values) or not isinstance(valid.get(key), int | float):
            diagnostics.add((location if key in values else _home_of(cls, location)) / key, message)
    return definition


def _home_of(cls: type, otherwise: SourceLocation | None = None) -> SourceLocation:
    """A fault of a script's class is reported there, once, and not at each of its uses."""
    if otherwise and is_built_in(cls):
        return otherwise
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)  # a notebook has none
    return SourceLocation(file or "", cls.__name__)


def read_value(field: Field, value: object, location: SourceLocation, diagnostics: Diagnostics) -> Any:
    if reader := mark_on(field.hint, ReadWith):
        return reader.read(value, location, diagnostics)
    adapter = _adapter(field.hint, field.above, field.least, field.most)
    try:
        # TOML's values are JSON's, and in that mode a strict check takes a list for a tuple.
        return adapter.validate_json(json.dumps(value, default=plain), strict=True, context=diagnostics)
    except ValidationError as failure:
        for error in failure.errors():
            where = location
            for part in error["loc"]:
                where = where if part == "[key]" else where / part
            diagnostics.add(where, _explain(error, field))
        return INVALID


@cache
def _adapter(hint: Any, above: float | None, least: float | None, most: float | None) -> TypeAdapter[Any]:
    if hint in (int, float, int | None, float | None):
        least = -LARGEST_NUMBER if above is None and least is None else least
        hint = Annotated[hint, pydantic.Field(gt=above, ge=least, le=LARGEST_NUMBER if most is None else most)]
    return TypeAdapter(hint, config={"allow_inf_nan": False, "arbitrary_types_allowed": True})


def _explain(error: "ErrorDetails", field: Field) -> str:
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "literal_error" and not error["loc"]:
        return unknown("value", error["input"], _literals(field.hint))
    message = error["msg"].removeprefix("Input ").replace("a valid array", "a list").replace("an object", "a table")
    return f"{message[0].lower()}{message[1:]}, not {quote(error['input'])}"


def _literals(hint: object) -> list[str]:
    return [hint] if isinstance(hint, str) else [text for part in get_args(hint) for text in _literals(part)]


def merged(base: ReadOnlyTable, over: ReadOnlyTable) -> TomlTable:
    """Lay one table over another, key by key. Lists are replaced whole."""
    result = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result
