"""From a brain's `monster`, `states`, `rules`, `skills`, `group` and `roam` to the behaviours that carry them out."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from rts.ai.behaviour import UnitBehaviour
from rts.ai.monsters.fsm import Monster, State, read_states
from rts.ai.monsters.movement import Group, Roam
from rts.ai.monsters.rules import Rule, read_when
from rts.ai.monsters.skills import MOST_SKILLS, Call, Called, Skills
from rts.ai.nodes import UnitAction
from rts.ai.nodes.instant_actions import AddAbility, Enter, SwapAbilities
from rts.ai.nodes.monsters import Cast
from rts.content.ai_config import MOST_BEHAVIOURS, BehaviourSpec, Planner, build_behaviour
from rts.content.ai_nodes import NodeReader
from rts.content.diagnostics import SourceLocation, nearest
from rts.content.toml_types import ReadOnlyTable
from rts.content.validation import read, read_values
from rts.engine.ecs.frozen import fix_attributes
from rts.engine.ecs.table import Array

GROUP = 100
RULE = 200
CALLED = 300
TRANSITION = 400
"""Ranks. Rules and transitions count up from theirs, so that the first written is the highest."""
_TACTICS: dict[str, type[UnitBehaviour]] = {"skills": Skills, "group": Group, "roam": Roam}
_STATE_WEIGHT = 0.3  # of a state's own action, against any behaviours that the state has


class Node(NamedTuple):
    name: str
    is_peaceful: bool
    on_enter: tuple[UnitAction, ...]
    on_exit: tuple[UnitAction, ...]


@dataclass(frozen=True)
class CompiledMonster:
    states: tuple[Node, ...]
    """It starts in the first. A brain with no states has one, with no name."""
    during: Mapping[str, list[str]]
    """The states in which each behaviour can run."""
    actions: tuple[UnitAction, ...]
    """All that its rules and states do, for a reset to undo."""
    casts: tuple[str, ...]
    """The abilities that its skills and rules cast."""
    abilities: tuple[str, ...]
    """Those that it knows from the start."""
    patience: float
    leash: float

    def __post_init__(self) -> None:
        fix_attributes(self)

    def is_waiting(self, states: Array) -> Array:
        """Which of these state numbers are `waiting`. A monster is hidden there, so must be shown if the state goes."""
        return states == next((n for n, state in enumerate(self.states) if state.name == "waiting"), len(self.states))


class MonsterPlanner(Planner):
    keys = ("monster", "states", "rules", *_TACTICS)

    def __init__(self, tables: ReadOnlyTable, reader: NodeReader, location: SourceLocation) -> None:
        self._tables = tables
        self._reader = reader
        self._location = location
        self._diagnostics = reader.diagnostics
        self._monster = None
        if "monster" in tables:
            self._monster = self._read_monster(tables["monster"], location / "monster")
        self._states = read_states(tables.get("states", {}), self._monster, location / "states", self._diagnostics)
        self.states = [name for name in self._states if name]
        self.behaviours = ["hunt"] if tables.keys() & {"monster", "group"} else []
        self.think_every = 0.25 if self._monster else 0.0
        self._fighting = [name for name, state in self._states.items() if not state.peaceful]
        self._during: dict[str, list[str]] = {}
        self._calls: list[Call] = []
        self._actions: list[UnitAction] = []
        self._exits: dict[str, set[str]] = {name: set() for name in self._states}

    def finish(self, listed: list[BehaviourSpec], names: list[str]) -> tuple[list[BehaviourSpec], CompiledMonster]:
        ordinary = [*self._tactics(), *listed]
        self._assign_to_states(ordinary, [*names, *_TACTICS.keys() & self._tables.keys()])
        transitions = list(self._transitions())
        rules = list(self._rules())
        state_actions = list(self._state_actions())
        nodes = tuple(self._node(name, state) for name, state in self._states.items())
        called = []
        if self._calls:
            called.append(BehaviourSpec("called skills", Called, {"rank": CALLED}, {"calls": tuple(self._calls)}))
        self._during["called skills"] = list(self._states)
        parts = [*_ranked(transitions, TRANSITION), *called, *_ranked(rules, RULE), *ordinary, *state_actions]
        self._check(parts)
        skills = [entry.skill for part in ordinary if part.cls is Skills for entry in part.terms["use"]]
        cast = dict.fromkeys(one.ability for one in (*skills, *(call.cast for call in self._calls)))
        gained = {name for one in self._actions if isinstance(one, AddAbility | SwapAbilities) for name in one.gained}
        known = tuple(name for name in cast if name not in gained)
        limits = (self._monster.patience, self._monster.leash) if self._monster else (Monster.patience, math.inf)
        return parts, CompiledMonster(nodes, self._during, tuple(self._actions), tuple(cast), known, *limits)

    def _read_monster(self, raw: object, location: SourceLocation) -> Monster:
        """Its `entrance_when` is read here first, so that a fault is reported once, and where it was written."""
        monster = read(Monster, raw, location, self._diagnostics) or Monster()
        faults = len(self._diagnostics.problems)
        if monster.entrance_when:
            read_when(monster.entrance_when, self._reader, location / "entrance_when")
        return monster if len(self._diagnostics.problems) == faults else Monster(entrance=0.0)

    def _part(
        self, name: str, cls: type[UnitBehaviour], raw: object, location: SourceLocation, **defaults: object
    ) -> BehaviourSpec | None:
        if not self._diagnostics.is_table(raw, location):
            return None
        return build_behaviour(
            name, cls, defaults | read_values(cls, raw, location, self._diagnostics), self._reader, location
        )

    def _tactics(self) -> Iterator[BehaviourSpec]:
        for key, cls in _TACTICS.items():
            rank = GROUP if cls is Group else 0
            if key in self._tables and (
                part := self._part(key, cls, self._tables[key], self._location / key, rank=rank)
            ):
                yield part

    def _assign_to_states(self, parts: list[BehaviourSpec], names: list[str]) -> None:
        peaceful = {name for state in self._states.values() if state.peaceful for name in state.behaviours or ()}
        lists = {}
        for name, state in self._states.items():
            usual = [] if state.peaceful or state.action else [one for one in names if one not in peaceful]
            lists[name] = usual if state.behaviours is None else state.behaviours
            for index, one in enumerate(lists[name]):
                if one not in names:
                    self._diagnostics.add_unknown(
                        self._location / "states" / name / "behaviours" / index, "behaviour", one, names
                    )
        for part in parts:
            self._during[part.name] = [name for name, own in lists.items() if part.name in own]
            self._note(part.terms.get("action", ()), self._during[part.name])

    def _transitions(self) -> Iterator[BehaviourSpec]:
        for name, state in self._states.items():
            for goal, raw in state.to.items():
                location = self._location / "states" / name / "to" / goal
                if raw is False:
                    continue
                if goal not in self._states:
                    self._diagnostics.add_unknown(location, "state", goal, self.states)
                when = read_when(raw, self._reader, location)
                enter = Enter(state=nearest(goal, self.states) or name)
                yield self._ruled(
                    BehaviourSpec(f"{name} > {goal}", Rule, {}, {"when": when, "action": (enter,)}), [name]
                )

    def _rules(self) -> Iterator[BehaviourSpec]:
        for name, raw in self._tables.get("rules", {}).items():
            location = self._location / "rules" / name
            if raw is False:
                continue
            if name in self._during or name in self._states:
                self._diagnostics.add(location, "a behaviour or a state has this name too; rename one")
            if part := self._part(name, Rule, raw, location):
                during = part.settings.get("during")
                yield self._ruled(part, during if isinstance(during, list) else self._fighting)

    def _state_actions(self) -> Iterator[BehaviourSpec]:
        for name, state in self._states.items():
            if state.action:
                if name in self._during:
                    self._diagnostics.add(self._location / "states" / name, "a behaviour has this name too; rename one")
                terms = {"when": ((),), "action": self._read_actions(name, state, "action")}
                yield self._ruled(BehaviourSpec(name, Rule, {"multiplier": _STATE_WEIGHT}, terms), [name])

    def _node(self, name: str, state: State) -> Node:
        lists = []
        for key in ("on_enter", "on_exit"):
            lists.append(self._calling(self._read_actions(name, state, key), []))
            if any(isinstance(action, Enter) for action in lists[-1]):
                self._diagnostics.add(self._location / "states" / name / key, "this could go round for ever; use `to`")
        if self._monster and name == "waiting" and self._monster.on_entrance:
            entrance = self._reader.actions(self._monster.on_entrance, self._location / "monster" / "on_entrance")
            lists[1] += self._calling(entrance, [name])
        return Node(name, state.peaceful, *lists)

    def _read_actions(self, name: str, state: State, key: str) -> tuple[UnitAction, ...]:
        raw = getattr(state, key)
        return self._reader.actions(raw, self._location / "states" / name / key) if raw else ()

    def _ruled(self, part: BehaviourSpec, during: list[str]) -> BehaviourSpec:
        self._during[part.name] = during
        return replace(part, terms={**part.terms, "action": self._calling(part.terms["action"], during)})

    def _calling(self, actions: tuple[UnitAction, ...], during: list[str]) -> tuple[UnitAction, ...]:
        """The actions, with each cast turned into a call for it."""
        self._note(actions, during)
        return tuple(self._call(action) if type(action) is Cast else action for action in actions)

    def _call(self, cast: Cast) -> Call:
        self._calls.append(Call(cast=cast, bit=1 << len(self._calls)))
        return self._calls[-1]

    def _note(self, actions: tuple[UnitAction, ...], during: list[str]) -> None:
        self._actions += actions
        for name in during:
            self._exits[name] |= {action.state for action in actions if isinstance(action, Enter)}

    def _check(self, parts: list[BehaviourSpec]) -> None:
        if len(parts) > MOST_BEHAVIOURS or len(self._calls) > MOST_SKILLS:
            self._diagnostics.add(
                self._location, f"the limit is {MOST_BEHAVIOURS} behaviours, rules and transitions in all"
            )
        if not parts:
            self._diagnostics.add(
                self._location, "this brain has nothing to do; give it `behaviours`, a rule or a transition"
            )
        reached = list(self._states)[:1]
        for name in reached:
            reached += sorted(self._exits.get(name, set()) - {*reached})
        for name, raw in self._tables.get("states", {}).items():
            if raw is not False and name not in reached:
                advice = f"add `to.{name}` to another state, or a rule that enters it"
                self._diagnostics.add(self._location / "states" / name, f"nothing leads to this state; {advice}")


def _ranked(parts: list[BehaviourSpec], least: int) -> list[BehaviourSpec]:
    return [replace(p, settings={"rank": least + len(parts) - 1 - i, **p.settings}) for i, p in enumerate(parts)]
