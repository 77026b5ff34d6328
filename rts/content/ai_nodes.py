"""Nodes: the inputs and actions that a behaviour in TOML is made of. A name picks a class, and is never code."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest
from rts.content.registry import ClassRegistry
from rts.content.validation import name_of, read

StateName = Annotated[str, name_of("state")]
"""The name of a state of the brain that is being read."""


@dataclass(frozen=True)
class NodeReader:
    """What a behaviour's `read_terms` is given. Its methods return None for what they have reported as wrong."""

    classes: ClassRegistry
    diagnostics: Diagnostics

    def input(self, raw: object, location: SourceLocation, besides: Iterable[str] = ()) -> Any:
        """`"health"`, or `{ input = "enemies_near", radius = 4 }`."""
        node = self._node("input", "input", raw, location, besides)
        if isinstance(raw, dict) and getattr(node, "is_share", False):
            for key in ("below", "at_least", "step"):
                if type(bound := raw.get(key, 0)) in (int, float) and bound > 1:
                    percent = bound if bound <= 100 else 25
                    advice = f"write {percent:g}% as {percent / 100:g}"
                    if amount := getattr(node, "in_points", ""):
                        advice += f", or use {amount!r} for the amount"
                    self.diagnostics.add(location / key, f"{raw['input']} is a share, which runs from 0 to 1; {advice}")
        return node

    def actions(self, raw: object, location: SourceLocation) -> tuple[Any, ...]:
        """`"engage"`, or `{ do = "move_away", distance = 3 }`, or a list of these."""
        places = (
            [(one, location / index) for index, one in enumerate(raw)] if isinstance(raw, list) else [(raw, location)]
        )
        if not places:
            self.diagnostics.add(location, "this list is empty; name at least one action")
        return tuple(self._node("action", "do", one, where, ()) for one, where in places)

    def _node(self, kind: str, key: str, raw: object, location: SourceLocation, besides: Iterable[str]) -> Any:
        named = self.classes.words[kind].named
        where = location if isinstance(raw, str) else location / key
        raw = {key: raw} if isinstance(raw, str) else raw
        if not self.diagnostics.is_table(raw, location):
            return None
        if key not in raw:
            misspelt = nearest(key, raw.keys() - {*besides})
            self.diagnostics.add(
                where, f"this key is required; name an {kind}{f' here, not in {misspelt!r}' if misspelt else ''}"
            )
        elif not isinstance(raw[key], str) or raw[key] not in named:
            self.diagnostics.add_unknown(where, kind, raw[key], named)
        elif inspect.isabstract(cls := named[raw[key]]):
            self.diagnostics.add(
                where, f"{raw[key]} needs the method `{min(vars(cls)['__abstractmethods__'])}`; add it"
            )
        else:
            return read(cls, raw, location, self.diagnostics, [key, *besides])
        return None
