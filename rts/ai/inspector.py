"""Why did it do that? An inspector listens to one agent's decisions as they are made, and changes none of them."""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from rts.ai.monsters.rules import SPENT
from rts.ai.scheduler import IDLE, Brain, DecisionTrace, Scheduler
from rts.engine.constants import TICK_RATE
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

    def __init__(self, agent: str, handle: int, minds: Iterable[Scheduler], tick: int) -> None:
        self._agent, self._handle, self._minds = agent, handle, list(minds)
        self._switches: deque[Switch] = deque(maxlen=MOST_SWITCHES)
        self.decision = Decision(agent, tick, None, [], "It has no behaviours, and only obeys orders.")
        """The latest. Until the agent next thinks, it has only the weights that the match keeps."""
        for mind in self._minds:
            mind.listeners.append(self._hear)
            if len(places := self._find(mind, mind.rows())):
                self.decision = self._recalled(mind, mind.rows()[places[0]], tick)

    @property
    def switches(self) -> list[Switch]:
        """Each change of winner since it was opened, oldest first."""
        return list(self._switches)

    def close(self) -> None:
        for mind in self._minds:
            mind.listeners.remove(self._hear)
        self._minds = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(self, mind: Scheduler, rows: Any) -> Any:
        return (mind.table.handle[rows] == self._handle).nonzero()[0]

    def _recalled(self, mind: Scheduler, row: int, tick: int) -> Decision:
        running, weights = mind.table.mind_running[row], mind.table.mind_weights[row].tolist()
        options = [
            Option(name, weight, max(weight * b.multiplier, 0.0), b.rank, "won" if index == running else "", [])
            for index, (name, b, weight) in enumerate(zip(mind.names, mind.behaviours, weights, strict=False))
        ]
        name = None if running == IDLE else mind.names[running]
        return Decision(self._agent, tick, name, options, "", mind.state_of(row))

    def _hear(self, mind: Scheduler, thought: DecisionTrace) -> None:
        for place in self._find(mind, thought.rows).tolist():
            winner = int(thought.winners[place])
            options = [_option(mind, thought, index, place) for index in range(len(mind.names))]
            name = None if winner == IDLE else mind.names[winner]
            row = thought.rows[place]
            note, state = "" if name else _why_idle(options, _has_goal(mind, row)), mind.state_of(row)
            if state:
                note = f"{name}, in the state {state}" if name else f"In the state {state}. {note}"
            self.decision = Decision(self._agent, thought.tick, name, options, note, state)
            if not self._switches or self._switches[-1].winner != name:
                self._switches.append(Switch(thought.tick, name))


def _option(mind: Scheduler, thought: DecisionTrace, index: int, place: int) -> Option:
    def own(values: Any) -> float:
        return float(values[place] if np.shape(values) == thought.rows.shape else np.mean(values))

    behaviour, winner = mind.behaviours[index], thought.winners[place]
    weight, score = float(thought.weights[index, place]), float(thought.scores[index, place])
    if index == winner:
        status = "won"
    elif weight * behaviour.multiplier <= 0:
        status = "cannot run"
    elif not score:
        ready = mind.table.mind_ready_at[thought.rows[place], index]
        status = "spent" if ready >= SPENT else f"ready in {(ready - thought.tick) / TICK_RATE:.1f} s"
    elif winner == IDLE:
        status = "silenced"
    else:
        status = "outranked" if behaviour.rank < mind.behaviours[winner].rank else "outscored"
    notes = [
        Consideration(name, None if given is None else own(given), own(scored))
        for name, given, scored in thought.notes[index]
        if np.size(scored) and not np.isnan(own(scored))  # which a monster in another state has
    ]
    return Option(mind.names[index], weight, score, behaviour.rank, status, notes)


def _has_goal(mind: Scheduler, row: int) -> bool:
    return isinstance(mind, Brain) and bool(mind.table.order_kind[row, PLAYER_LAYER] != NO_ORDER)


def _why_idle(options: list[Option], has_goal: bool) -> str:
    if any(option.status == "silenced" for option in options):
        return "Nothing runs: a direct order silences the brain."
    held = {"spent" if o.status == "spent" else "cooling down" for o in options if o.status != "cannot run"}
    cause = f"what has a weight is {' or '.join(sorted(held))}" if held else "every weight is zero"
    return f"Nothing runs: {cause}." + " It follows its standing goal." * has_goal
