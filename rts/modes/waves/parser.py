"""Reads `[[waves]]`. What it makes can be written out as data and read again."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import Diagnostics, SourceLocation, nearest, quote, unknown
from rts.content.validation import INVALID, Amount, Spot, build, read_value, read_values
from rts.engine.ecs.schema import Field, Schema
from rts.modes.waves.config import CLEARED, FOREVER, MOST_ENTRIES, NEAREST, Group, Trigger, Wave


@dataclass(frozen=True)
class WaveReader:
    report: Diagnostics
    read_brain: Callable[[Any, SourceLocation], AgentConfig | None]
    tags: Collection[str]
    """Those that the scene's units and waves have."""
    knows_all_tags: bool
    """False where a script may give others."""

    def waves(self, raw: Any, place: SourceLocation) -> tuple[Wave, ...]:
        if not isinstance(raw, list):
            self.report.add(place, "should be a list of tables; write [[waves]] above each")
            return ()
        waves = self._each(raw, place, self._wave)
        for index, (before, wave) in enumerate(pairwise(waves), 1):
            if before and wave and before.repeat == FOREVER and wave.start == CLEARED:
                self.report.add(place / index / "start", "the waves above go on for ever; give this one a time")
        return tuple(filter(None, waves))

    def _each(self, raw: list[Any], place: SourceLocation, read_one: Callable[[Any, SourceLocation], Any]) -> list[Any]:
        if len(raw) > MOST_ENTRIES:
            self.report.add(place, f"the limit is {MOST_ENTRIES:,}; use `repeat`")
            return []
        return [self.report.is_table(one, place / i) and read_one(one, place / i) for i, one in enumerate(raw)]

    def _read(self, cls: Any, raw: Any, place: SourceLocation, **readers: Callable[[Any, SourceLocation], Any]) -> Any:
        """`checking.read`, with a reader of their own for some keys. A table with any fault in it gives None."""
        problems, values = len(self.report.problems), read_values(cls, raw, place, self.report)
        for key, read_one in readers.items():
            if values.get(key) is not None and values[key] is not INVALID:
                values[key] = read_one(values[key], place / key)
        definition = build(cls, values, place, self.report)
        return definition if len(self.report.problems) == problems else None

    def _wave(self, raw: Any, place: SourceLocation) -> Wave | None:
        readers = {"from": self._origins, "to": self._goal, "start": self._start, "repeat": self._repeat}
        wave = self._read(Wave, raw, place, groups=self._groups, **readers)
        if "every" in raw and not nearest("repeat", raw):
            self.report.add(place / "every", 'this needs a `repeat`, which is a number of waves or "forever"')
        for index, group in enumerate(wave.groups if wave else ()):
            if group.first > wave.total:
                advice = f"this is beyond `repeat`, which is {wave.repeat}, so the group would never come"
                self.report.add(place / "groups" / index / "first", advice)
            if group.escort and not any(other.boss for other in wave.groups):
                self.report.add(place / "groups" / index / "escort", "no group here has `boss = true` to be escorted")
        return wave

    def _groups(self, raw: list[Any], place: SourceLocation) -> list[Group]:
        if not raw:
            self.report.add(place, 'a wave needs a group, such as { prefab = "brawler", count = 4 }')
        return self._each(raw, place, self._group)

    def _group(self, raw: Any, place: SourceLocation) -> Group | None:
        if not (nearest("prefab", raw) or raw.get("pool")):
            self.report.add(place, "a group needs a `prefab` or a `pool`")
        return self._read(Group, raw, place, brain=self.read_brain)

    def _origins(self, raw: Any, place: SourceLocation) -> list[Any]:
        if not isinstance(raw, list) or not raw or isinstance(raw[0], int | float):
            return [self._where(raw, place)]
        return [self._where(one, place / index) for index, one in enumerate(raw)]

    def _goal(self, raw: Any, place: SourceLocation) -> Any:
        return raw if raw == NEAREST and raw not in self.report.places else self._where(raw, place, [NEAREST])

    def _where(self, raw: Any, place: SourceLocation, besides: Collection[str] = ()) -> Any:
        """A point or a tag. `{ tag = "name" }` is for one that only a script gives."""
        match raw:
            case {"tag": str()} if len(raw) == 1:
                return raw
            case str() if raw not in self.report.places:
                if raw not in self.tags:
                    self.report.add_unknown(place, "place or tag", raw, [*self.report.places, *self.tags, *besides])
                return {"tag": raw}
        return read_value(Field(None, hint=Spot), raw, place, self.report)

    def _start(self, raw: Any, place: SourceLocation) -> Any:
        if isinstance(raw, dict):
            return self._trigger(raw, place)
        if not isinstance(raw, str):
            return read_value(Field(None, hint=Amount), raw, place, self.report)
        if raw != CLEARED:
            self.report.add(
                place, f'should be seconds, "cleared" or a trigger such as {{ dead = "boss" }}, not {raw!r}'
            )
        return raw

    def _trigger(self, raw: dict[str, Any], place: SourceLocation) -> Trigger | None:
        trigger = self._read(Trigger, raw, place)
        if trigger and not (trigger.enter or trigger.dead or trigger.hurt):
            self.report.add(place, "a trigger needs one of `enter`, `dead` and `hurt`")
        for key in ("dead", "hurt", "by") if trigger else ():
            known = [*self.tags, *(self.report.names["player"] if key == "by" else ())]
            if (name := getattr(trigger, key)) is not None and name not in known and self.knows_all_tags:
                self.report.add(place / key, unknown("player or tag" if key == "by" else "tag", name, known))
        return trigger

    def _repeat(self, raw: Any, place: SourceLocation) -> Any:
        if raw != FOREVER and (type(raw) is not int or raw < 1):
            self.report.add(place, f'should be a whole number, 1 or more, or "forever", not {quote(raw)}')
        return raw


def as_data(value: Any) -> Any:
    """A wave as the table that gives it again."""
    if isinstance(value, Schema):
        return {name: as_data(getattr(value, name)) for name in value.settings()}
    if isinstance(value, AgentConfig):
        return value.as_data()
    return list(map(as_data, value)) if isinstance(value, list | tuple) else value
