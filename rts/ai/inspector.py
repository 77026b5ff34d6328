"""Why did it do that? An inspector listens to one agent's decisions as they are made, and changes none of them."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from rts.ai.curves import Scores
from rts.ai.monsters.rules import SPENT
from rts.ai.scheduler import IDLE, Brain, DecisionTrace, Scheduler
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER

MOST_SWITCHES = 1000


class Consideration(NamedTuple):
    name: str
    input: float | None
    score: float


class Option(NamedTuple):
    """One behaviour in one decision. `score` is what was compared: 0 for one that could not run."""

    name: str
    weight: float
    score: float
    rank: int
    status: str
    considerations: list[Consideration]


class Decision(NamedTuple):
    agent: str
    tick: int
    winner: str | None
    options: list[Option]
    note: str
    """Why nothing runs, where nothing does; and for a monster, its state."""
    state: str | None = None


class Switch(NamedTuple):
    tick: int
    winner: str | None


class Inspector:
    """Get one from `game.inspect`, and close it, or use it in a `with` block. A closed one costs nothing."""

    def __init__(self, agent: str, handle: int, schedulers: Iterable[Scheduler], tick: int) -> None:
        self._agent = agent
        self._handle = handle
        self._schedulers = list(schedulers)
        self._switches: deque[Switch] = deque(maxlen=MOST_SWITCHES)
        self.decision = Decision(agent, tick, None, [], "It has no behaviours, and only obeys orders.")
        """The latest. Until the agent next thinks, it has only the weights that the match keeps."""
        for scheduler in self._schedulers:
            scheduler.listeners.append(self._record)
            if len(found := self._find(scheduler, scheduler.rows())):
                self.decision = self._stored_decision(scheduler, scheduler.rows()[found[0]], tick)

    @property
    def switches(self) -> list[Switch]:
        """Each change of winner since it was opened, oldest first."""
        return list(self._switches)

    def close(self) -> None:
        for scheduler in self._schedulers:
            scheduler.listeners.remove(self._record)
        self._schedulers = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(self, scheduler: Scheduler, rows: Array) -> Array:
        return (scheduler.table.handle[rows] == self._handle).nonzero()[0]

    def _stored_decision(self, scheduler: Scheduler, row: int, tick: int) -> Decision:
        running = scheduler.table.mind_running[row]
        weights = scheduler.table.mind_weights[row].tolist()
        options = [
            Option(name, weight, max(weight * b.multiplier, 0.0), b.rank, "won" if index == running else "", [])
            for index, (name, b, weight) in enumerate(zip(scheduler.names, scheduler.behaviours, weights, strict=False))
        ]
        name = None if running == IDLE else scheduler.names[running]
        return Decision(self._agent, tick, name, options, "", scheduler.state_of(row))

    def _record(self, scheduler: Scheduler, trace: DecisionTrace) -> None:
        for agent_index in self._find(scheduler, trace.rows).tolist():
            winner = int(trace.winners[agent_index])
            options = [_option(scheduler, trace, index, agent_index) for index in range(len(scheduler.names))]
            name = None if winner == IDLE else scheduler.names[winner]
            row = trace.rows[agent_index]
            note = "" if name else _why_idle(options, _has_goal(scheduler, row))
            state = scheduler.state_of(row)
            if state:
                note = f"{name}, in the state {state}" if name else f"In the state {state}. {note}"
            self.decision = Decision(self._agent, trace.tick, name, options, note, state)
            if not self._switches or self._switches[-1].winner != name:
                self._switches.append(Switch(trace.tick, name))


def _option(scheduler: Scheduler, trace: DecisionTrace, index: int, agent_index: int) -> Option:
    def for_agent(values: Scores) -> float:
        array = np.asarray(values)
        return float(array[agent_index] if array.shape == trace.rows.shape else array.mean())

    behaviour = scheduler.behaviours[index]
    winner = trace.winners[agent_index]
    weight = float(trace.weights[index, agent_index])
    score = float(trace.scores[index, agent_index])
    if index == winner:
        status = "won"
    elif weight * behaviour.multiplier <= 0:
        status = "cannot run"
    elif not score:
        ready = scheduler.table.mind_ready_at[trace.rows[agent_index], index]
        status = "spent" if ready >= SPENT else f"ready in {(ready - trace.tick) / TICK_RATE:.1f} s"
    elif winner == IDLE:
        status = "silenced"
    else:
        status = "outranked" if behaviour.rank < scheduler.behaviours[winner].rank else "outscored"
    notes = [
        Consideration(name, None if given is None else for_agent(given), for_agent(scored))
        for name, given, scored in trace.notes[index]
        if np.size(scored) and not np.isnan(for_agent(scored))  # NaN marks a monster that is in another state
    ]
    return Option(scheduler.names[index], weight, score, behaviour.rank, status, notes)


def _has_goal(scheduler: Scheduler, row: int) -> bool:
    return isinstance(scheduler, Brain) and bool(scheduler.table.order_kind[row, PLAYER_LAYER] != NO_ORDER)


def _why_idle(options: list[Option], has_goal: bool) -> str:
    if any(option.status == "silenced" for option in options):
        return "Nothing runs: a direct order silences the brain."
    held = {"spent" if o.status == "spent" else "cooling down" for o in options if o.status != "cannot run"}
    cause = f"what has a weight is {' or '.join(sorted(held))}" if held else "every weight is zero"
    if has_goal:
        return f"Nothing runs: {cause}. It follows its standing goal."
    return f"Nothing runs: {cause}."
