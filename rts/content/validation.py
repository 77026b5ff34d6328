"""Checks raw TOML values against declared settings."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

import pydantic
from pydantic import AfterValidator, PlainValidator, TypeAdapter, ValidationError, ValidationInfo

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest, quote, unknown
from rts.content.to_json import plain
from rts.engine.ecs.schema import REQUIRED, Field, Schema, is_built_in

D = TypeVar("D", bound=Schema)
Point = tuple[float, float]

LARGEST_NUMBER = 1e9
INVALID: Any = object()
"""Stands for a value whose fault is already reported, so that it is not also reported as missing."""


def name_of(kind: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        known = _report(info).names[kind]
        if name not in known and not _report(info).excuses(name, known):
            raise ValueError(unknown(kind, name, known))
        return name

    return AfterValidator(check)


def _spot(value: object, info: ValidationInfo) -> Point:
    report = _report(info)
    if isinstance(value, str):
        if value not in report.places and not report.excuses(value, report.places):
            raise ValueError(unknown("place", value, report.places))
        return report.places.get(value, INVALID)
    if not (isinstance(value, list) and len(value) == 2 and all(type(n) in (int, float) for n in value)):
        raise ValueError(f"should be a place's name or a point such as [12, 8.5], not {quote(value)}")
    width, height = report.map_size or (LARGEST_NUMBER, LARGEST_NUMBER)
    if not (0 <= value[0] <= width and 0 <= value[1] <= height):
        limits = f"x runs from 0 to {width} and y from 0 to {height}" if report.map_size else "it starts at [0, 0]"
        raise ValueError(f"{quote(value)} is off the map; {limits}")
    return float(value[0]), float(value[1])


def _report(info: ValidationInfo) -> Diagnostics:
    assert isinstance(info.context, Diagnostics)
    return info.context


PrefabName = Annotated[str, name_of("prefab")]
AbilityName = Annotated[str, name_of("ability")]
BuffName = Annotated[str, name_of("buff")]
ResearchName = Annotated[str, name_of("research")]
Prerequisite = Annotated[str, name_of("prefab or research")]
ClassName = Annotated[str, name_of("class")]
PlayerName = Annotated[str, name_of("player")]
Spot = Annotated[Point, PlainValidator(_spot)]
Amount = Annotated[float, pydantic.Field(ge=0, le=LARGEST_NUMBER)]
Count = Annotated[int, pydantic.Field(ge=0, le=LARGEST_NUMBER)]


@dataclass(frozen=True)
class ReadWith:
    """Annotates a setting that holds definitions of its own, with the function that reads it or gives INVALID."""

    read: Callable[[Any, SourceLocation, Diagnostics], Any]


def mark_on(hint: Any, kind: type) -> Any:
    """An `Annotated` hint's mark of one kind, or None."""
    return next((mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, kind)), None)


def tables_of(cls: type[Schema], most: int) -> ReadWith:
    """For a setting that is a list of definitions: `Annotated[list[Trigger], tables_of(Trigger, 4)]`."""

    def read_all(raw: Any, place: SourceLocation, report: Diagnostics) -> Any:
        if not isinstance(raw, list) or len(raw) > most:
            report.add(place, f"should be a list of at most {most} tables, not {quote(raw)}")
            return INVALID
        definitions = [read(cls, table, place / index, report) for index, table in enumerate(raw)]
        return definitions if all(definitions) else INVALID

    return ReadWith(read_all)


def read(
    cls: type[D], raw: object, place: SourceLocation, report: Diagnostics, besides: Iterable[str] = ()
) -> D | None:
    """Check a table and make its definition. Keys in `besides` are the caller's to read."""
    if not report.is_table(raw, place):
        return None
    return build(cls, read_values(cls, raw, place, report, besides), place, report)


def read_values(
    cls: type[Schema], raw: Any, place: SourceLocation, report: Diagnostics, besides: Iterable[str] = ()
) -> dict[str, Any]:
    """Check the keys that a table has. Those that it lacks may yet come from a parent."""
    settings, values = cls.settings(), {}
    for key, value in raw.items():
        if key in settings:
            values[key] = read_value(settings[key], value, place / key, report)
        elif key in cls.declared:
            report.add(place / key, "this is saved state, not a setting; remove it")
        elif key not in besides:
            report.add(place / key, unknown("key", key, [*settings, *besides]))
            if (meant := nearest(key, [*settings, *besides])) in settings:
                values.setdefault(meant, INVALID)
    return values


def build(cls: type[D], values: Mapping[str, Any], place: SourceLocation, report: Diagnostics) -> D | None:
    """Make a definition of checked values, or None if one that it needs is missing or wrong."""
    needed = [name for name, field in cls.settings().items() if field.default is REQUIRED]
    for name in needed:
        if name not in values:
            doc = cls.declared[name].doc
            report.add(place / name, f"this key is required; add it{f' ({doc})' if doc else ''}")
    if any(values.get(name, INVALID) is INVALID for name in needed):
        return None
    valid = {name: value for name, value in values.items() if value is not INVALID}
    try:
        definition = cls(**valid)
        faults = list(definition.validate())
    except Exception as error:  # a script's class may have an `__init__` or a `faults` of its own
        report.add(_home_of(cls), f"it failed as it was set up: {type(error).__name__}: {error}")
        return None
    for key, message in faults:
        # Numbers are judged against each other, and a wrong one has been replaced by its default.
        if len(valid) == len(values) or not isinstance(valid.get(key), int | float):
            report.add((place if key in values else _home_of(cls, place)) / key, message)
    return definition


def _home_of(cls: type, otherwise: SourceLocation | None = None) -> SourceLocation:
    """A fault of a script's class is reported there, once, and not at each of its uses."""
    if otherwise and is_built_in(cls):
        return otherwise
    return SourceLocation(inspect.getfile(cls), cls.__name__)


def read_value(field: Field, value: object, place: SourceLocation, report: Diagnostics) -> Any:
    if reader := mark_on(field.hint, ReadWith):
        return reader.read(value, place, report)
    adapter = _adapter(field.hint, field.above, field.least, field.most)
    try:
        # TOML's values are JSON's, and in that mode a strict check takes a list for a tuple.
        return adapter.validate_json(json.dumps(value, default=plain), strict=True, context=report)
    except ValidationError as failure:
        for error in failure.errors():
            where = place
            for part in error["loc"]:
                where = where if part == "[key]" else where / part
            report.add(where, _explain(error, field))
        return INVALID


@cache
def _adapter(hint: Any, above: float | None, least: float | None, most: float | None) -> TypeAdapter[Any]:
    if hint in (int, float, int | None, float | None):
        least = -LARGEST_NUMBER if above is None and least is None else least
        hint = Annotated[hint, pydantic.Field(gt=above, ge=least, le=LARGEST_NUMBER if most is None else most)]
    return TypeAdapter(hint, config={"allow_inf_nan": False, "arbitrary_types_allowed": True})


def _explain(error: Any, field: Field) -> str:
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "literal_error" and not error["loc"]:
        return unknown("value", error["input"], _literals(field.hint))
    message = error["msg"].removeprefix("Input ").replace("a valid array", "a list").replace("an object", "a table")
    return f"{message[0].lower()}{message[1:]}, not {quote(error['input'])}"


def _literals(hint: Any) -> list[str]:
    return [hint] if isinstance(hint, str) else [text for part in get_args(hint) for text in _literals(part)]


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Lay one table over another, key by key. Lists are replaced whole."""
    result = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result
