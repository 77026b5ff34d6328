"""Behaviours that are written wholly in TOML: inputs, through curves, multiplied into a weight for an action."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, overload

import numpy as np

from rts.ai import curves
from rts.ai.behaviour import Behaviour, ScoredBehaviour, SquadBehaviour, UnitBehaviour
from rts.ai.considerations import weigh
from rts.ai.curves import Scores
from rts.ai.nodes import Action, Input
from rts.ai.nodes.squads import SquadAction, SquadInput
from rts.api.squads import Squad
from rts.api.units import Units
from rts.api.view import View
from rts.content.ai_nodes import NodeReader
from rts.content.diagnostics import SourceLocation
from rts.content.toml_types import TomlTable
from rts.content.validation import read
from rts.engine.ecs.schema import Definition, setting, snake_case
from rts.engine.ecs.table import Array

Agent = View | Squad | Units
Span = tuple[float, float]
MOST_CONSIDERATIONS = 64
_SHAPES = ("linear", "power", "logistic", "bell", "step", "points")


class Curve(Definition):
    """Beside its `input` and that input's own keys, a consideration has one curve, or bounds, or neither.

    With neither, the input is the score.
    """

    linear: Span | None = setting(None, "`[a, b]`: 0 at a and 1 at b, in either direction")
    power: tuple[float, float, float] | None = setting(None, "`[a, b, exponent]`: `linear` to a power")
    logistic: Span | None = setting(None, "`[a, b]`: an S from 0.01 at a to 0.99 at b")
    bell: Span | None = setting(None, "`[a, b]`: 1 halfway, and 0.01 at each end")
    step: float | None = setting(None, "1 from this on, and 0 below it", least=None)
    points: list[Span] | None = setting(None, "`[[x, score], ...]`: straight lines through these")
    below: float | None = setting(None, "true while the input is under this", least=None)
    at_least: float | None = setting(None, "true while the input is this or more", least=None)
    invert: bool = setting(False, "1 less the score")
    name: str = setting("", "what the inspector calls it; default: the input's name")

    def score(self, x: Scores) -> Scores:
        if self.below is not None:
            x = x < self.below if self.at_least is None else (x < self.below) & (x >= self.at_least)
        elif self.at_least is not None:
            x = x >= self.at_least
        else:
            x = self._shaped(x)
        if not self.invert:
            return x
        return np.logical_not(x) if np.asarray(x).dtype == bool else 1 - x

    def _shaped(self, x: Scores) -> Scores:
        for shape in _SHAPES:
            if (numbers := getattr(self, shape)) is not None:
                return getattr(curves, shape)(x, *(numbers if isinstance(numbers, tuple) else [numbers]))
        return x

    def validate(self) -> Iterator[tuple[str, str]]:
        given = [shape for shape in _SHAPES if getattr(self, shape) is not None]
        given += [bound for bound in ("below", "at_least") if getattr(self, bound) is not None][:1]
        if len(given) > 1:
            yield given[1], f"a consideration has one curve, and this also has `{given[0]}`; make two of them"
        elif self.below is not None and self.at_least is not None and self.at_least >= self.below:
            yield "below", f"nothing is both at least {self.at_least:g} and below {self.below:g}; swap them"
        elif given:
            try:
                self.score(0.0)
            except ValueError as error:
                yield given[0], str(error)


class Factor(NamedTuple):
    """One consideration, ready to be read."""

    name: str
    input: Any
    """An `Input` for a commander, and a `UnitInput` for a brain."""
    curve: Curve


def read_factors(written: object, reader: NodeReader, location: SourceLocation) -> tuple[Factor, ...]:
    """One consideration, or a list."""
    factors: dict[str, Factor] = {}
    is_list = isinstance(written, list)
    tables = written if isinstance(written, list) else [written]
    if len(tables) > MOST_CONSIDERATIONS:
        reader.diagnostics.add(location, f"the limit is {MOST_CONSIDERATIONS}; list fewer")
        return ()
    for index, raw in enumerate(tables):
        where = location / index if is_list else location
        source = reader.input(raw, where, Curve.declared)
        raw = raw if isinstance(raw, dict) else {"input": raw}
        own = {key: raw[key] for key in raw if key in Curve.declared}
        if (curve := read(Curve, own, where, reader.diagnostics)) and source:
            name = curve.name or str(raw["input"])
            name = f"{name} {index + 1}" if name in factors else name
            factors[name] = Factor(name, source, curve)
    return tuple(factors.values())


def _subject(node: object, agent: Agent) -> Agent:
    """In a squad's behaviour, a commander's input or action is given the player's view."""
    return agent.me if type(agent) is Squad and isinstance(node, Input | Action) else agent


def _read(factor: Factor, agent: Agent) -> Scores:
    """Read a factor's input. A clock that passed both bounds between two thinks reads as the lower bound."""
    agent = _subject(factor.input, agent)
    now = factor.input.read(agent)
    curve = factor.curve
    if curve.below is None or (before := factor.input.at_last_think(agent)) is None:
        return now
    start = curve.at_least or 0.0
    return np.where((before < start) & (now >= curve.below), start, now)[()]


def weigh_factors(
    factors: Sequence[Factor],
    agent: Agent,
    vetoes: Mapping[str, Scores] | None = None,
    *,
    stop_at_zero: bool = False,
) -> Scores:
    """With `stop_at_zero`, the factors after one that scores 0 for every agent are not read."""
    inputs = {}
    scores = {}
    for factor in factors:
        inputs[factor.name] = _read(factor, agent)
        scores[factor.name] = factor.curve.score(inputs[factor.name])
        if stop_at_zero and not np.count_nonzero(scores[factor.name]):
            return 0.0
    if vetoes:
        scores.update(vetoes)
    return weigh(scores, inputs)


class Composed(ScoredBehaviour):
    """A behaviour in TOML. Give it any name in `behaviours`, and under that name a table with these keys."""

    action: Any = setting(doc='an action\'s name, or `{ do = "name", ... }` with its keys, or a list of these')
    considerations: list[Any] = setting([], 'each is `{ input = "name", ... }`; their scores multiply')
    weight: float = setting(1.0, "what it weighs when every consideration scores 1")

    @classmethod
    def read_terms(cls, settings: Mapping[str, object], reader: NodeReader, location: SourceLocation) -> TomlTable:
        factors = read_factors(settings.get("considerations", []), reader, location / "considerations")
        return {"action": reader.actions(settings["action"], location / "action"), "considerations": factors}

    @overload
    def get_weight(self, agent: View | Squad) -> float: ...
    @overload
    def get_weight(self, agent: Units) -> Scores: ...
    def get_weight(self, agent: Agent) -> Scores:
        vetoes: dict[str, Array] = {}
        for action in self.action:
            if (possible := action.is_possible(_subject(action, agent))) is not True:
                vetoes["can act"] = vetoes.get("can act", True) & np.asarray(possible, bool)
        return self.weight * weigh_factors(self.considerations, agent, vetoes)

    def execute(self, agent: Agent) -> None:
        for action in self.action:
            action.perform(_subject(action, agent))


class ComposedBehaviour(Composed, Behaviour):
    @classmethod
    def read_terms(cls, settings: Mapping[str, object], reader: NodeReader, location: SourceLocation) -> TomlTable:
        terms = super().read_terms(settings, reader, location)
        for node in (*terms["action"], *(factor.input for factor in terms["considerations"])):
            if isinstance(node, SquadInput | SquadAction):
                name = snake_case(type(node).__name__)
                reader.diagnostics.add(
                    location, f'{name} is for a squad; say which squads have this, as `squad = "NAME"`'
                )
        return terms


class ComposedSquadBehaviour(Composed, SquadBehaviour):
    pass


class ComposedUnitBehaviour(Composed, UnitBehaviour):
    @property
    def is_instant(self) -> bool:
        return all(action.is_instant for action in self.action)
