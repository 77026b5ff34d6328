"""Rules: when some conditions hold, do something. A transition is a rule whose action is to enter a state."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.considerations import NOTES, weigh
from rts.ai.curves import Scores
from rts.ai.monsters.blackboard import brain_of
from rts.ai.toml_behaviour import Factor, read_factors, weigh_factors
from rts.api.units import Units
from rts.content.ai_nodes import NodeReader, StateName
from rts.content.diagnostics import SourceLocation
from rts.content.toml_types import TomlTable
from rts.content.validation import LARGEST_NUMBER
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array

SPENT = LARGEST_NUMBER * TICK_RATE
"""The tick at which a rule that fires only once is ready again."""
MOST_ALTERNATIVES = 16

When = tuple[tuple[Factor, ...], ...]
"""Alternatives, each of conditions that all have to hold."""


def read_when(raw: object, reader: NodeReader, location: SourceLocation) -> When:
    """A condition; or a list of them; or a list of such lists."""
    if not (isinstance(raw, list) and any(isinstance(one, list) for one in raw)):
        return (read_factors(raw, reader, location),)
    if len(raw) > MOST_ALTERNATIVES:
        reader.diagnostics.add(location, f"the limit is {MOST_ALTERNATIVES} alternatives; list fewer")
    return tuple(
        tuple(f._replace(name=f"or {f.name}" if index else f.name) for f in read_factors(one, reader, location / index))
        for index, one in enumerate(raw[:MOST_ALTERNATIVES])
    )


def holds(when: When, units: Units) -> Array:
    """A condition with a curve holds while it scores above 0."""
    met = np.zeros(len(units), bool)
    is_watched = NOTES.get() is not None
    for factors in when:
        weight = weigh_factors(factors, units, stop_at_zero=not is_watched)
        if isinstance(weight, np.ndarray):
            met |= weight if weight.dtype == bool else weight > 0
        elif weight > 0:
            met[:] = True
    return met


class Rule(UnitBehaviour):
    """It outranks the group and the ordinary behaviours, and every rule that is written below it.

    It also has the keys of every behaviour, such as `cooldown`.
    """

    may_wait = True
    when: Any = setting(
        [], "a consideration; or a list, which all have to hold; or a list of lists, of which one has to"
    )
    action: Any = setting(doc="an action or a list; it waits until the first is possible")
    once: bool = setting(False, "it fires only once, until the monster is reset")
    during: list[StateName] | None = setting(None, "the states in which it applies; default: all but the peaceful ones")

    @classmethod
    def read_terms(cls, settings: Mapping[str, object], reader: NodeReader, location: SourceLocation) -> TomlTable:
        when = read_when(settings.get("when", []), reader, location / "when")
        return {"when": when, "action": reader.actions(settings["action"], location / "action")}

    @property
    def is_instant(self) -> bool:
        return all(action.is_instant for action in self.action)

    def get_weight(self, units: Units) -> Scores:
        met = holds(self.when, units)
        if np.count_nonzero(met):
            is_ready = (
                units._world.units.mind_ready_at[units._rows, self._place_in_brain(units)]
                <= units._world.tick + EPSILON
            )
            able = np.ones(len(units), bool)
            if len(asked := (met & is_ready).nonzero()[0]):
                some = units._where(asked)
                able[asked] = ~(some.stunned | some.displaced) & np.asarray(self.action[0].is_possible(some), bool)
            met &= weigh({"can act": able}, {})
        return met

    def execute(self, units: Units) -> None:
        if self.once:
            units._world.units.mind_ready_at[units._rows, self._place_in_brain(units)] = SPENT
        for action in self.action:
            action.perform(units)

    def _place_in_brain(self, units: Units) -> int:
        return brain_of(units).behaviours.index(self)
