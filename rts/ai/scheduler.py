"""The weighted scheduler: ask every behaviour for its weight, and run the strongest of each channel.

Schedulers differ only in who their agents are: a player, a squad, or all the units that share a brain.
The rule for the winner is in `rts.ai.kernels.utility_select`.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from rts.ai.behaviour import ScoredBehaviour
from rts.ai.considerations import NOTES, Note
from rts.ai.curves import Scores
from rts.ai.kernels import utility_select
from rts.ai.kernels.utility_select import IDLE as IDLE
from rts.api.candidate_notes import CANDIDATES, CandidateNote
from rts.api.errors import ScriptError
from rts.api.units import Units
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
_NO_NOISE = np.zeros((0, 0))
_NO_ORDERS = np.zeros((0, 2), np.int64)
_NO_CHANNELS = np.zeros((0, 0), np.int64)

SAVING_UP = "saving up"
HELD_BACK = "held back"
STOOD_IN = "stood in"

Call = Callable[[int, str, Array, object], Scores]
"""`(index, method, rows, agents)` calls a behaviour."""


def mind_columns(configs: Iterable[AgentConfig]) -> ColumnDefaults:
    """The scheduler's state, for a table whose rows have any of these configurations."""
    configs = list(configs)
    most = max((len(config.parts) for config in configs), default=0)
    by_behaviour: ColumnDefaults = {"mind_weights": np.zeros(most), "mind_ready_at": np.zeros(most)}
    if further := max((len(config.channels) - 1 for config in configs), default=0):
        by_behaviour["mind_channels"] = np.full(further, IDLE)  # like `mind_running`, which is the first channel's
    return {"mind_running": np.array(IDLE), **in_side_table(_SIDE_TABLE, by_behaviour)}


def brain_columns(brains: list[AgentConfig]) -> ColumnDefaults:
    """`mind_columns`, and a column for each `saved()` field of a unit behaviour."""
    columns = {"mind_brain": np.array(0), **mind_columns(brains)}
    for part in (part for brain in brains for part in brain.parts):
        columns |= in_side_table(_SIDE_TABLE, saved_defaults(part.cls, f"{part.name}."))
    return columns


def as_weight(given: Scores, agents: object) -> Scores:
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
    """These two are (channels, rows)."""
    notes: list[list[Note]]
    """Each behaviour's considerations."""
    seconds: list[float]
    """How long each behaviour took."""
    acts: list[int]
    """How many of each behaviour's commands were accepted."""
    candidates: list[list[CandidateNote]]
    """What each behaviour chose among."""
    turns: dict[int, str]
    """A commander's behaviours that were `SAVING_UP` or `HELD_BACK`, and those that `STOOD_IN` for them."""


class Scheduler(ABC):
    _keeps_scores: ClassVar[bool] = False
    """`_act` reads the scores, wherever there was a contest."""

    def __init__(self, world: World, config: AgentConfig, table: Table) -> None:
        self._world = world
        self.table = table
        self.cadence = Cadence(config.think_every)
        self.think_every = config.think_every
        self.names = [part.name for part in config.parts]
        self.behaviours: list[ScoredBehaviour] = [part.make() for part in config.parts]
        self.listeners: list[Callable[[Scheduler, DecisionTrace], object]] = []
        self.channels = config.channels
        self.channel_of = [self.channels.index(part.setting("channel")) for part in config.parts]
        self._turns: dict[int, str] = {}  # see `DecisionTrace`
        self._tuning = utility_select.BehaviourParams(
            self._each("multiplier"), self._each("rank"), self._each("commitment"), np.array(self.channel_of, np.int64)
        )
        self._confusion = self._each("confusion")[:, None]
        self._is_confused = bool(self._confusion.any())
        self._everything = range(len(self.behaviours))
        self._idle_rows: Array | None = None  # the rows of the last think, if no behaviour was worth asking in it

    def think(self) -> None:
        if self.cadence.is_due(self._world.tick) and len(rows := self.rows()):
            self.decide(rows)

    def decide(self, rows: Array) -> None:
        """Run one round. While someone listens every behaviour is asked, so that each can explain its weight."""
        asked = self._everything if self.listeners else self._worth_asking(rows)
        if not asked and rows is self._idle_rows:
            return
        self._idle_rows = None if asked else rows
        count = len(self.behaviours)
        winners = np.empty(len(rows) * len(self.channels), np.int64)
        grouped = np.empty(len(winners), np.int64)
        self._turns = {}
        noise = self._noise(rows) if self.listeners else _NO_NOISE
        batch = utility_select.DecisionBatch(
            rows, np.zeros((count, len(rows))), noise, winners, grouped, np.zeros(count, np.int64)
        )
        if not self.listeners:
            self._choose_and_act(batch, asked, self._call)
            return
        trace = DecisionTrace(
            tick=self._world.tick,
            rows=rows,
            weights=batch.weights,
            scores=noise,
            before=self.running(rows),
            winners=winners.reshape(-1, len(rows)),
            notes=[[] for _ in range(count)],
            seconds=[0.0] * count,
            acts=[0] * count,
            candidates=[[] for _ in range(count)],
            turns=self._turns,
        )
        self._choose_and_act(batch, asked, partial(self._call_watched, trace))
        for listener in self.listeners:
            listener(self, trace)

    def _choose_and_act(
        self,
        batch: utility_select.DecisionBatch,
        asked: Sequence[int],
        call: Call,
    ) -> None:
        world = self._world
        table = self.table
        rows = batch.rows
        weights = batch.weights
        agents = self._agents(rows)
        contenders = 0
        for index in asked:
            world.scoring = self.names[index]
            try:
                weight = call(index, "get_weight", rows, agents)
                if type(weight) is not float or weight:  # most of a commander's are a plain 0
                    weights[index] = as_weight(weight, agents)
                    contenders += 1
            except (Exception, SystemExit) as error:
                self._fail(error, index, "get_weight")
        world.scoring = None
        world.think_cache.clear()
        # Noise cannot unseat a sole contender.
        if contenders > 1 and (self._is_confused or self._keeps_scores) and batch.noise is _NO_NOISE:
            batch = batch._replace(noise=self._noise(rows))
        orders = world.columns.order_kind if table is world.units else _NO_ORDERS
        side = table.side_tables[_SIDE_TABLE]
        places = side.claim(rows)
        others = side.buffers.get("mind_channels", _NO_CHANNELS)
        state = utility_select.Agents(
            table.buffers["mind_running"], places, side.buffers["mind_weights"], others, side.buffers["mind_ready_at"]
        )
        while (bad := utility_select.choose(state, orders, self._tuning, batch, world.tick)) >= 0:
            wrong = weights[bad][~np.isfinite(weights[bad])][0]
            self._fail(ValueError(f"get_weight gave {wrong}, and a weight has to be finite"), bad, "get_weight")
            weights[bad] = 0.0
        self._act(batch, agents, call)

    def _act(self, batch: utility_select.DecisionBatch, agents: object, call: Call) -> None:
        """Execute each behaviour that has won, in the order in which they are listed."""
        rows = batch.rows
        start = 0
        for index, end in enumerate(batch.ends.tolist()):
            if end > start:
                chosen = rows if end - start == len(rows) else batch.grouped[start:end]
                start = end
                self._execute(index, chosen, agents if chosen is rows else self._agents(chosen), call)

    def _execute(self, index: int, rows: Array, agents: object, call: Call) -> None:
        if cooldown := self.behaviours[index].cooldown:
            self.table.mind_ready_at[rows, index] = self._world.tick + cooldown * TICK_RATE
        try:
            call(index, "execute", rows, agents)
        except (Exception, SystemExit) as error:
            self._fail(error, index, "execute")

    def _call_watched(self, trace: DecisionTrace, index: int, method: str, rows: Array, agents: object) -> Scores:
        token = NOTES.set(trace.notes[index] if method == "get_weight" else None)
        candidates_token = CANDIDATES.set(trace.candidates[index])
        acts = self._world.command_count
        started = time.perf_counter()
        try:
            return self._call(index, method, rows, agents)
        finally:
            trace.seconds[index] += time.perf_counter() - started
            trace.acts[index] += self._world.command_count - acts
            NOTES.reset(token)
            CANDIDATES.reset(candidates_token)

    def running(self, rows: Array) -> Array:
        """(channels, rows): the behaviour that won last, or `IDLE`."""
        first = self.table.mind_running[rows][None]
        if len(self.channels) == 1:
            return first
        others = self.table["mind_channels"][rows][:, : len(self.channels) - 1].T
        is_ours = (others >= 0) & (others < len(self.names))  # a unit may have had another brain
        return np.concatenate((first, np.where(is_ours, others, IDLE)))

    def handles(self, rows: Array) -> Array:
        """Numbers that stand for these agents for ever."""
        return self.table.handle[rows]

    def applies(self, index: int) -> bool:
        """Whether a behaviour belongs to the agents that are deciding."""
        return True

    @abstractmethod
    def rows(self) -> Array:
        """Its agents' rows in its table."""

    @abstractmethod
    def _agents(self, rows: Array) -> object:
        """What a behaviour is given for these rows."""

    @abstractmethod
    def _keys(self, rows: Array) -> tuple[int | Array, ...]:
        """Numbers that tell the agents apart, and that no hidden enemy can change."""

    def _worth_asking(self, rows: Array) -> Sequence[int]:
        """The indexes of the behaviours that may weigh more than 0 for these rows."""
        return self._everything

    def state_of(self, row: int) -> str | None:
        """The name of an agent's state, if it has a state machine."""
        return None

    def _call(self, index: int, method: str, rows: Array, agents: object) -> Scores:
        return getattr(self.behaviours[index], method)(agents)

    def _fail(self, error: BaseException, index: int, method: str) -> None:
        function = getattr(self.behaviours[index], method)
        name = f"{self.names[index]}.{method}"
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


class Brain(Scheduler):
    """Thinks for every unit that has one brain, of whatever team."""

    def __init__(self, world: World, number: int) -> None:
        super().__init__(world, world.catalog.brains[number], world.units)
        self._number = number
        self._saved = [list(behaviour.saved_fields()) for behaviour in self.behaviours]
        self._in_peace = [
            index for index, each in enumerate(self.behaviours) if not getattr(each, "needs_enemy", False)
        ]
        self._selection: tuple[Array, Units] | None = None  # the latest, with its rows

    def rows(self) -> Array:
        units = self.table
        rows = self.table.where("mind_brain", self._number + 1)
        if not len(units.having("unfinished")):
            return rows
        return _finished_with_brain(self._world, self._number)

    def _agents(self, rows: Array) -> Units:
        if self._selection is None or rows is not self._selection[0]:
            self._selection = rows, Units.of_rows(self._world, rows, OWN_BRAIN)
        return self._selection[1]

    def _worth_asking(self, rows: Array) -> Sequence[int]:
        if len(self._in_peace) == len(self._everything) or np.count_nonzero(self._world.columns.vision_enemy[rows]):
            return self._everything
        return self._in_peace

    def _keys(self, rows: Array) -> tuple[int | Array, ...]:
        return self.table.owner[rows], self.table.owner_spawn_index[rows]

    def _call(self, index: int, method: str, rows: Array, agents: object) -> Scores:
        """Lend the behaviour these units' saved values for the length of the call."""
        if not self._saved[index]:
            return getattr(self.behaviours[index], method)(agents)
        behaviour = self.behaviours[index]
        prefix = self.names[index] + "."
        for name in self._saved[index]:
            vars(behaviour)[name] = self.table[prefix + name].take(rows, axis=0)
        result = getattr(behaviour, method)(agents)
        for name in self._saved[index]:
            column = self.table[prefix + name]
            values = np.asarray(vars(behaviour)[name])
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
