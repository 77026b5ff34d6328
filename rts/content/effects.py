"""Reading effects, and numbers that have a value for each level.

An effect is a table that is named by one of its own keys: `{ damage = 40, kind = "magical" }`.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import PlainValidator

from rts.content.diagnostics import Diagnostics, SourceLocation, quote
from rts.content.shipped import is_shipped
from rts.content.validation import INVALID, LARGEST_NUMBER, ReadWith, mark_on, read
from rts.engine.ecs.schema import Schema, is_built_in

MOST_LEVELS = 100
HANDED_ON = ("along", "each_step", "then")
"""The keys under which an effect lists others."""
_MOST_EFFECTS = 32
_DEEPEST_EFFECT = 12
_STATES = {"stun": "stunned", "silence": "silenced", "root": "rooted", "disarm": "disarmed"}
_BY_A_BUFF = {word: f'states = ["{state}"]' for verb, state in _STATES.items() for word in (verb, state)} | {
    "slow": "multiply = { navigation.speed = 0.5 }",
    "shield": "shield = 50",
}


class _Levelled(PlainValidator):
    """Marks a setting that is a number, or a list with one for each level."""


def by_level(least: float, most: float = LARGEST_NUMBER, *, optional: bool = False) -> PlainValidator:
    def check(value: object) -> float | list[float] | None:
        if value is None and optional:
            return None
        numbers: list[Any] = value if isinstance(value, list) else [value]
        if not 0 < len(numbers) <= MOST_LEVELS or any(type(number) not in (int, float) for number in numbers):
            raise ValueError(f"should be a number, or a list with one for each level, not {quote(value)}")
        if not all(least <= number <= most for number in numbers):
            raise ValueError(f"should be from {least:,.10g} to {most:,.10g}, not {quote(value)}")
        return list(map(float, value)) if isinstance(value, list) else float(numbers[0])

    return _Levelled(check)


def _read_effects(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> object:
    if not isinstance(raw, list) or len(raw) > _MOST_EFFECTS:
        advice = f"a list of at most {_MOST_EFFECTS} effects, such as [{{ damage = 40 }}]"
        diagnostics.add(location, f"should be {advice}, not {quote(raw)}")
        return INVALID
    if raw and location.key.count("[") >= _DEEPEST_EFFECT:
        diagnostics.add(location, f"effects go more than {_DEEPEST_EFFECT} deep; put some side by side")
        return INVALID
    effects = [_read_effect(table, location / index, diagnostics) for index, table in enumerate(raw)]
    return effects if all(effects) else INVALID


def _read_effect(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> Schema | None:
    if not diagnostics.is_table(raw, location):
        return None
    named = [diagnostics.effects[key] for key in raw if key in diagnostics.effects]
    if not named:
        name = next(iter(raw), "")
        if change := _BY_A_BUFF.get(name):
            advice = f'write {{ buff = "NAME", seconds = 3 }}, and under [buffs.NAME], `{change}`'
            diagnostics.add(location, f"{name!r} is no effect, but the work of a buff; {advice}")
        else:
            diagnostics.add_unknown(location, "effect", name, diagnostics.effects)
        return None
    # Where a script has taken a built-in effect's name, the class that fits the keys wins. In a tie, a shipped file
    # means the built-in one, and any other file the script's.
    replaced = [diagnostics.replaced_effects[key] for key in raw if key in diagnostics.replaced_effects]
    named = replaced + named if is_shipped(location) else named + replaced
    cls = max(named, key=lambda cls: len(raw.keys() & cls.declared.keys()))
    if others := [key for key in raw if key in diagnostics.effects and key not in cls.declared]:
        where = "inside `then = [...]`" if any(other.spreads for other in named) else "in a table of its own"
        diagnostics.add(
            location, f"a table holds one effect, and this has {cls.key!r} and {others[0]!r}; put one {where}"
        )
        return None
    return read(cls, raw, location, diagnostics)


Numbers = float | list[float]
"""One number, or one for each level."""
ByLevel = Annotated[Numbers, by_level(0)]
Tiles = Annotated[Numbers, by_level(0, 4096)]
Lifetime = Annotated[Numbers | None, by_level(0, optional=True)]
Change = Annotated[Numbers, by_level(-LARGEST_NUMBER)]
Effects = Annotated[list[Any], ReadWith(_read_effects)]


def parts_of(definition: Schema, key: str = "") -> Iterator[tuple[str, Schema]]:
    """A definition and all that are nested in it, such as its effects, each with the start of its keys."""
    yield key, definition
    for name, value in vars(definition).items():
        if isinstance(value, list) and value and isinstance(value[0], Schema):
            for index, part in enumerate(value):
                yield from parts_of(part, f"{key}{name}[{index}].")


def on_nobody(key: str, effects: list[Any], cause: str = "") -> Iterator[tuple[str, str]]:
    """Faults for the effects that need a unit where there can be none. A `cause` says why the list itself has none."""
    for index, effect in enumerate(effects):
        where = f"{key}[{index}]"
        lack = "" if effect.on == "caster" else cause
        if lack and effect.needs_unit:
            advice = 'put it in an area, as in { area = 1, then = [...] }, or add `on = "caster"`'
            yield where, f"{effect.key} needs a unit, and {lack}; {advice}"
        if not is_built_in(type(effect)):
            lack = ""
        elif effect.key in ("dash", "leap") and not effect.stop_at_first:
            lack = f"a {effect.key} ends at a point unless it has `stop_at_first`"
        elif effect.key == "blink":
            lack = "a blink ends at a point"
        elif not (effect.key in ("delay", "telegraph", "projectile") or (effect.key == "summon" and effect.send)):
            lack = ""
        for name in HANDED_ON:
            yield from on_nobody(f"{where}.{name}", _effects_in(effect, name), lack if name == "then" else "")


def _effects_in(effect: Schema, name: str) -> list[Any]:
    return getattr(effect, name) if name in effect.declared and effect.declared[name].hint == Effects else []


def wrong_levels(definition: Schema, levels: int) -> Iterator[tuple[str, str]]:
    """Faults for the lists, anywhere in a definition, that do not have one value a level."""
    for key, part in parts_of(definition):
        for name, value in vars(part).items():
            if isinstance(value, list) and mark_on(part.declared[name].hint, _Levelled) is not None:
                yield from wrong_length(key + name, value, levels)


def wrong_length(key: str, value: object, levels: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and len(value) != levels:
        yield key, f"this has {len(value)} values, and `levels` is {levels}; give one number, or one for each level"
