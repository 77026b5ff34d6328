"""Reads `[[waves]]`. What it makes can be written out as data and read again."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import Diagnostics, SourceLocation, nearest, quote, unknown
from rts.content.validation import INVALID, Amount, D, Spot, build, read_value, read_values
from rts.engine.ecs.schema import Field, Schema
from rts.modes.waves.config import CLEARED, FOREVER, MOST_ENTRIES, NEAREST, Group, Trigger, Wave


@dataclass(frozen=True)
class WaveReader:
    diagnostics: Diagnostics
    read_brain: Callable[[Any, SourceLocation], AgentConfig | None]
    tags: Collection[str]
    """Those that the scene's units and waves have."""
    knows_all_tags: bool
    """False where a script may give others."""

    def waves(self, raw: object, location: SourceLocation) -> tuple[Wave, ...]:
        if not isinstance(raw, list):
            self.diagnostics.add(location, "should be a list of tables; write [[waves]] above each")
            return ()
        waves = self._each(raw, location, self._wave)
        for index, (before, wave) in enumerate(pairwise(waves), 1):
            if before and wave and before.repeat == FOREVER and wave.start == CLEARED:
                self.diagnostics.add(location / index / "start", "the waves above go on for ever; give this one a time")
        return tuple(filter(None, waves))

    def _each(
        self,
        raw: list[object],
        location: SourceLocation,
        read_one: Callable[[dict[str, object], SourceLocation], D | None],
    ) -> list[D | None]:
        if len(raw) > MOST_ENTRIES:
            self.diagnostics.add(location, f"the limit is {MOST_ENTRIES:,}; use `repeat`")
            return []
        return [
            read_one(one, location / i) if self.diagnostics.is_table(one, location / i) else None
            for i, one in enumerate(raw)
        ]

    def _read(
        self,
        cls: type[D],
        raw: dict[str, object],
        location: SourceLocation,
        **readers: Callable[[Any, SourceLocation], object],
    ) -> D | None:
        """`validation.read`, with a reader of their own for some keys. A table with any fault in it gives None."""
        problems = len(self.diagnostics.problems)
        values = read_values(cls, raw, location, self.diagnostics)
        for key, read_one in readers.items():
            if values.get(key) is not None and values[key] is not INVALID:
                values[key] = read_one(values[key], location / key)
        definition = build(cls, values, location, self.diagnostics)
        return definition if len(self.diagnostics.problems) == problems else None

    def _wave(self, raw: dict[str, object], location: SourceLocation) -> Wave | None:
        readers = {"from": self._origins, "to": self._goal, "start": self._start, "repeat": self._repeat}
        wave = self._read(Wave, raw, location, groups=self._groups, **readers)
        if "every" in raw and not nearest("repeat", raw):
            self.diagnostics.add(location / "every", 'this needs a `repeat`, which is a number of waves or "forever"')
        if wave is None:
            return None
        for index, group in enumerate(wave.groups):
            if group.first > wave.total:
                advice = f"this is beyond `repeat`, which is {wave.repeat}, so the group would never come"
                self.diagnostics.add(location / "groups" / index / "first", advice)
            if group.escort and not any(other.boss for other in wave.groups):
                self.diagnostics.add(
                    location / "groups" / index / "escort", "no group here has `boss = true` to be escorted"
                )
        return wave

    def _groups(self, raw: list[object], location: SourceLocation) -> list[Group | None]:
        if not raw:
            self.diagnostics.add(location, 'a wave needs a group, such as { prefab = "brawler", count = 4 }')
        return self._each(raw, location, self._group)

    def _group(self, raw: dict[str, object], location: SourceLocation) -> Group | None:
        if not (nearest("prefab", raw) or raw.get("pool")):
            self.diagnostics.add(location, "a group needs a `prefab` or a `pool`")
        return self._read(Group, raw, location, brain=self.read_brain)

    def _origins(self, raw: object, location: SourceLocation) -> list[object]:
        if not isinstance(raw, list) or not raw or isinstance(raw[0], int | float):
            return [self._where(raw, location)]
        return [self._where(one, location / index) for index, one in enumerate(raw)]

    def _goal(self, raw: object, location: SourceLocation) -> object:
        return raw if raw == NEAREST and raw not in self.diagnostics.places else self._where(raw, location, [NEAREST])

    def _where(self, raw: object, location: SourceLocation, besides: Collection[str] = ()) -> object:
        """A point or a tag. `{ tag = "name" }` is for one that only a script gives."""
        match raw:
            case {"tag": str(), **others} if not others:
                return raw
            case str() if raw not in self.diagnostics.places:
                if raw not in self.tags:
                    self.diagnostics.add_unknown(
                        location, "place or tag", raw, [*self.diagnostics.places, *self.tags, *besides]
                    )
                return {"tag": raw}
        return read_value(Field(None, hint=Spot), raw, location, self.diagnostics)

    def _start(self, raw: object, location: SourceLocation) -> object:
        if isinstance(raw, dict):
            return self._trigger(raw, location)
        if not isinstance(raw, str):
            return read_value(Field(None, hint=Amount), raw, location, self.diagnostics)
        if raw != CLEARED:
            self.diagnostics.add(
                location, f'should be seconds, "cleared" or a trigger such as {{ dead = "boss" }}, not {raw!r}'
            )
        return raw

    def _trigger(self, raw: dict[str, object], location: SourceLocation) -> Trigger | None:
        trigger = self._read(Trigger, raw, location)
        if trigger and not (trigger.enter or trigger.dead or trigger.hurt):
            self.diagnostics.add(location, "a trigger needs one of `enter`, `dead` and `hurt`")
        for key in ("dead", "hurt", "by") if trigger else ():
            known = [*self.tags, *(self.diagnostics.names["player"] if key == "by" else ())]
            if (name := getattr(trigger, key)) is not None and name not in known and self.knows_all_tags:
                self.diagnostics.add(location / key, unknown("player or tag" if key == "by" else "tag", name, known))
        return trigger

    def _repeat(self, raw: object, location: SourceLocation) -> object:
        if raw != FOREVER and (type(raw) is not int or raw < 1):
            self.diagnostics.add(location, f'should be a whole number, 1 or more, or "forever", not {quote(raw)}')
        return raw


def as_data(value: object) -> Any:
    """A wave as the table that gives it again."""
    if isinstance(value, Schema):
        return {name: as_data(getattr(value, name)) for name in value.settings()}
    if isinstance(value, AgentConfig):
        return value.as_data()
    return list(map(as_data, value)) if isinstance(value, list | tuple) else value
