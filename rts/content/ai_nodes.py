"""Terms: the inputs and actions that a behaviour in TOML is made of. A name picks a class, and is never code."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest
from rts.content.registry import ClassRegistry
from rts.content.validation import name_of, read

StateName = Annotated[str, name_of("state")]
"""Of the brain that is being read."""


@dataclass(frozen=True)
class NodeReader:
    """What a behaviour's `read_terms` is given. Its methods return None for what they have reported as wrong."""

    repertoire: ClassRegistry
    report: Diagnostics

    def input(self, raw: object, place: SourceLocation, besides: Iterable[str] = ()) -> Any:
        """`"health"`, or `{ input = "enemies_near", radius = 4 }`."""
        term = self._term("input", "input", raw, place, besides)
        if isinstance(raw, dict) and getattr(term, "is_share", False):
            for key in ("below", "at_least", "step"):
                if type(bound := raw.get(key, 0)) in (int, float) and bound > 1:
                    advice = f"write {bound:g}% as {bound / 100:g}"
                    self.report.add(place / key, f"{raw['input']} is a share, which runs from 0 to 1; {advice}")
        return term

    def actions(self, raw: object, place: SourceLocation) -> tuple[Any, ...]:
        """`"engage"`, or `{ do = "move_away", distance = 3 }`, or a list of these."""
        places = [(one, place / index) for index, one in enumerate(raw)] if isinstance(raw, list) else [(raw, place)]
        if not places:
            self.report.add(place, "this list is empty; name at least one action")
        return tuple(self._term("action", "do", one, where, ()) for one, where in places)

    def _term(self, kind: str, key: str, raw: Any, place: SourceLocation, besides: Iterable[str]) -> Any:
        named, where = self.repertoire.words[kind].named, place if isinstance(raw, str) else place / key
        raw = {key: raw} if isinstance(raw, str) else raw
        if not self.report.is_table(raw, place):
            return None
        if key not in raw:
            slip = nearest(key, raw.keys() - {*besides})
            self.report.add(where, f"this key is required; name an {kind}{f' here, not in {slip!r}' if slip else ''}")
        elif not isinstance(raw[key], str) or raw[key] not in named:
            self.report.add_unknown(where, kind, raw[key], named)
        elif inspect.isabstract(cls := named[raw[key]]):
            self.report.add(where, f"{raw[key]} needs the method `{min(vars(cls)['__abstractmethods__'])}`; add it")
        else:
            return read(cls, raw, place, self.report, [key, *besides])
        return None
