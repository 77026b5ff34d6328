"""The weighted scheduler: ask every behaviour for its weight, and run the strongest.

A commander and a brain differ only in who their agents are: one player, or all the units that share the brain.
The rule for the winner is in `rts.ai.kernels.utility_select`.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rts.ai.considerations import NOTES, Note
from rts.ai.kernels import utility_select
from rts.ai.kernels.utility_select import IDLE as IDLE
from rts.api.errors import ScriptError
from rts.api.units import Units
from rts.api.view import View
from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import quote
from rts.engine.constants import TICK_RATE
from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import ColumnDefaults, in_side_table, saved_defaults
from rts.engine.ecs.table import Array, Table
from rts.sim.core.authority import OWN_BRAIN
from rts.sim.core.clock import Cadence
from rts.sim.core.world import World

_SIDE_TABLE = "mind"
_NO_NOISE, _NO_ORDERS = np.zeros((0, 0)), np.zeros((0, 2), np.int64)


def mind_columns(minds: Iterable[AgentConfig]) -> ColumnDefaults:
    """The scheduler's state, for a table whose rows have any of these minds."""
    most = max((len(mind.parts) for mind in minds), default=0)
    by_behaviour = {"mind_weights": np.zeros(most), "mind_ready_at": np.zeros(most)}
    return {"mind_running": np.array(IDLE), **in_side_table(_SIDE_TABLE, by_behaviour)}


def brain_columns(brains: list[AgentConfig]) -> ColumnDefaults:
    """`mind_columns`, and a column for each `saved()` field of a unit behaviour."""
    columns = {"mind_brain": np.array(0), **mind_columns(brains)}
    for part in (part for brain in brains for part in brain.parts):
        columns |= in_side_table(_SIDE_TABLE, saved_defaults(part.cls, f"{part.name}."))
    return columns


def as_weight(given: Any, agents: object) -> Any:
    if type(given) is not float:
        array = np.asarray(given)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"get_weight gave {quote(given)}, and a weight has to be a number")
        if array.shape and (not isinstance(agents, Units) or array.shape != agents._rows.shape):
            each = f", or one for each of the {len(agents)} units" if isinstance(agents, Units) else ""
            raise ValueError(f"get_weight gave an array of shape {array.shape}, and it has to give one number{each}")
    return given


class DecisionTrace(NamedTuple):
    """One round of decisions, as listeners hear of it. Its tables are (behaviours, rows)."""

    tick: int
    rows: Array
    weights: Array
    scores: Array
    before: Array
    winners: Array
    notes: list[list[Note]]
    """Each behaviour's considerations."""
    seconds: list[float]
    """How long each behaviour took."""
    acts: list[int]
    """How many of each behaviour's commands were accepted."""


class Scheduler(ABC):
    def __init__(self, world: World, mind: AgentConfig, table: Table) -> None:
        self._world, self.table, self.cadence = world, table, Cadence(mind.think_every)
        self.think_every = mind.think_every
        self.names = [part.name for part in mind.parts]
        self.behaviours: list[Any] = [part.make() for part in mind.parts]
        self.listeners: list[Callable[[Scheduler, DecisionTrace], object]] = []
        self.supervisor: Callable[[Callable[[], None]], None] | None = None
        """If set, it is handed each round of decisions to run, so that it can time it."""
        self._tuning = utility_select.BehaviourParams(*map(self._each, utility_select.BehaviourParams._fields))
        self._confusion = self._each("confusion")[:, None]
        self._is_confused = bool(self._confusion.any())

    def think(self) -> None:
        if self.cadence.is_due(self._world.tick) and len(rows := self.rows()):
            if self.supervisor:
                self.supervisor(partial(self.decide, rows))
            else:
                self.decide(rows)

    def decide(self, rows: Array) -> None:
        count, winners, grouped = len(self.behaviours), np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
        noise = self._noise(rows) if self._is_confused or self.listeners else _NO_NOISE
        now = utility_select.DecisionBatch(
            rows, np.zeros((count, len(rows))), noise, winners, grouped, np.zeros(count, np.int64)
        )
        if not self.listeners:
            self._choose_and_act(now, self._call)
            return
        before, notes = self.table.mind_running[rows], [list[Note]() for _ in range(count)]
        thought = DecisionTrace(
            self._world.tick, rows, now.weights, noise, before, now.winners, notes, [0.0] * count, [0] * count
        )
        self._choose_and_act(now, partial(self._call_watched, thought))
        for listener in self.listeners:
            listener(self, thought)

    def _choose_and_act(self, now: utility_select.DecisionBatch, call: Callable[..., Any]) -> None:
        world, table, rows, weights = self._world, self.table, now.rows, now.weights
        agents = self._agents(rows)
        for index, name in enumerate(self.names):
            world.scoring = name
            try:
                weight = call(index, "get_weight", rows, agents)
                if type(weight) is not float or weight:  # most of a commander's are a plain 0
                    weights[index] = as_weight(weight, agents)
            except (Exception, SystemExit) as error:
                self._fail(error, index, "get_weight")
        world.scoring = None
        world.think_cache.clear()
        orders = world.columns.order_kind if table is world.units else _NO_ORDERS
        side = table.side_tables[_SIDE_TABLE]
        places = side.claim(rows)
        minds = utility_select.Agents(
            table.buffers["mind_running"], places, side.buffers["mind_weights"], side.buffers["mind_ready_at"]
        )
        while (bad := utility_select.choose(minds, orders, self._tuning, now, world.tick)) >= 0:
            wrong = weights[bad][~np.isfinite(weights[bad])][0]
            self._fail(ValueError(f"get_weight gave {wrong}, and a weight has to be finite"), bad, "get_weight")
            weights[bad] = 0.0
        start = 0
        for index, end in enumerate(now.ends.tolist()):
            if end > start:
                chosen, start = rows if end - start == len(rows) else now.grouped[start:end], end
                if cooldown := self.behaviours[index].cooldown:
                    table.mind_ready_at[chosen, index] = world.tick + cooldown * TICK_RATE
                try:
                    call(index, "execute", chosen, agents if chosen is rows else self._agents(chosen))
                except (Exception, SystemExit) as error:
                    self._fail(error, index, "execute")

    def _call_watched(self, thought: DecisionTrace, index: int, method: str, rows: Array, agents: Any) -> Any:
        token = NOTES.set(thought.notes[index] if method == "get_weight" else None)
        acts, started = self._world.command_count, time.perf_counter()
        try:
            return self._call(index, method, rows, agents)
        finally:
            thought.seconds[index] += time.perf_counter() - started
            thought.acts[index] += self._world.command_count - acts
            NOTES.reset(token)

    @abstractmethod
    def rows(self) -> Array:
        """Its agents' rows in its table."""

    @abstractmethod
    def _agents(self, rows: Array) -> Any:
        """What a behaviour is given for these rows."""

    @abstractmethod
    def _keys(self, rows: Array) -> tuple[Any, ...]:
        """Numbers that tell the agents apart, and that no hidden enemy can change."""

    def state_of(self, row: int) -> str | None:
        """For a mind that has states, an agent's."""
        return None

    def _call(self, index: int, method: str, rows: Array, agents: Any) -> Any:
        return getattr(self.behaviours[index], method)(agents)

    def _fail(self, error: BaseException, index: int, method: str) -> None:
        function, name = getattr(self.behaviours[index], method), f"{self.names[index]}.{method}"
        self._world.errors.append(ScriptError.of(error, name, function, self._world.tick))

    def _noise(self, rows: Array) -> Array:
        if not self._is_confused:
            return np.zeros((len(self.behaviours), len(rows)))
        behaviours = np.arange(len(self.behaviours))[:, None]
        return self._confusion * rng.uniform(
            self._world.seed, "confusion", self._world.tick, *self._keys(rows), behaviours
        )

    def _each(self, setting: str) -> Array:
        return np.array([getattr(behaviour, setting) for behaviour in self.behaviours], float)


class Commander(Scheduler):
    """Plays one seat."""

    def __init__(self, world: World, mind: AgentConfig, player: int) -> None:
        super().__init__(world, mind, world.players)
        self._row, self._view = np.array([player]), View(world, player)

    def rows(self) -> Array:
        return self._row

    def _agents(self, rows: Array) -> View:
        return self._view

    def _keys(self, rows: Array) -> tuple[Any, ...]:
        return (int(rows[0]),)


class Brain(Scheduler):
    """Thinks for every unit that has one brain, of whatever team."""

    def __init__(self, world: World, number: int) -> None:
        super().__init__(world, world.catalog.brains[number], world.units)
        self._number = number
        self._saved = [list(behaviour.saved_fields()) for behaviour in self.behaviours]

    def rows(self) -> Array:
        units, rows = self.table, self.table.where("mind_brain", self._number + 1)
        if not len(units.having("unfinished")):
            return rows
        return _finished_with_brain(self._world, self._number)

    def _agents(self, rows: Array) -> Units:
        return Units.of_rows(self._world, rows, OWN_BRAIN)

    def _keys(self, rows: Array) -> tuple[Any, ...]:
        return self.table.owner[rows], self.table.owner_spawn_index[rows]

    def _call(self, index: int, method: str, rows: Array, agents: Any) -> Any:
        """Lend the behaviour these units' saved values for the length of the call."""
        if not self._saved[index]:
            return getattr(self.behaviours[index], method)(agents)
        behaviour, prefix = self.behaviours[index], self.names[index] + "."
        for name in self._saved[index]:
            vars(behaviour)[name] = self.table[prefix + name].take(rows, axis=0)
        result = getattr(behaviour, method)(agents)
        for name in self._saved[index]:
            column, values = self.table[prefix + name], np.asarray(vars(behaviour)[name])
            if values.dtype.kind == "f" and column.dtype.kind != "f":
                raise TypeError(
                    f"{name} was declared to hold whole numbers; for fractions write `{name}: float = saved(0.0)`"
                )
            column[rows] = values
        return result


@cached("units.version")
def _finished_with_brain(world: World, number: int) -> Array:
    rows = world.units.where("mind_brain", number + 1)
    return rows[~world.units.unfinished[rows]]
