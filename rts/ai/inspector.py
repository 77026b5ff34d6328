"""Why did it do that? An inspector listens to one agent's decisions as they are made, and changes none of them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from rts.ai.commander import Commander
from rts.ai.curves import Scores
from rts.ai.monsters.rules import SPENT
from rts.ai.scheduler import IDLE, Brain, DecisionTrace, Scheduler
from rts.ai.squads import SquadScheduler
from rts.api.candidate_notes import CandidateNote, ScoredActions, ScoredPairs
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER

MOST_SWITCHES = 1000
MOST_CANDIDATES = 8


class Consideration(NamedTuple):
    name: str
    input: float | None
    score: float


class Candidate(NamedTuple):
    """One of the things that a behaviour chose among, such as a target."""

    name: str
    score: float


class Option(NamedTuple):
    """One behaviour in one decision. `score` is what was compared: 0 for one that could not run."""

    name: str
    weight: float
    score: float
    rank: int
    status: str
    considerations: list[Consideration]
    channel: str = ""
    candidates: Sequence[Candidate] = ()
    """The best few of its latest choice, best first."""


class Decision(NamedTuple):
    agent: str
    tick: int
    winner: str | None
    """With channels, that of the first channel that has one. Each channel's has the status "won"."""
    options: list[Option]
    note: str
    """Why nothing runs, where nothing does; and for a monster, its state."""
    state: str | None = None

    def _repr_html_(self) -> str:
        from rts.notebook.matches import decision_html

        return decision_html(self)


class Switch(NamedTuple):
    tick: int
    winner: str | None


class Inspector:
    """Get one from `game.inspect`, and close it, or use it in a `with` block. A closed one costs nothing."""

    def __init__(self, agent: str, handle: int, schedulers: Iterable[Scheduler], tick: int) -> None:
        self._agent = agent
        self._handle = handle
        self._schedulers = list(schedulers)
        self._switches: dict[str, deque[Switch]] = defaultdict(lambda: deque(maxlen=MOST_SWITCHES))
        self.decision = Decision(agent, tick, None, [], "It has no behaviours, and only obeys orders.")
        """The latest. Until the agent next thinks, it has only the weights that the match keeps."""
        self._squads: list[Decision] = []
        self._squad_schedulers = [
            each.squads for each in self._schedulers if isinstance(each, Commander) and each.squads
        ]
        for squads in self._squad_schedulers:
            squads.listeners.append(self._record_squad)
        for scheduler in self._schedulers:
            scheduler.listeners.append(self._record)
            if len(found := self._find(scheduler, scheduler.rows())):
                self.decision = self._stored_decision(scheduler, scheduler.rows()[found[0]], tick)

    @property
    def switches(self) -> list[Switch]:
        """Each change of winner since it was opened, oldest first. With channels, these are the first one's."""
        return list(next(iter(self._switches.values()), ()))

    @property
    def channels(self) -> dict[str, list[Switch]]:
        """Each channel's switches, by its name."""
        return {name: list(switches) for name, switches in self._switches.items()}

    @property
    def squads(self) -> list[Decision]:
        """For a commander, what each of its squads decided at its latest think."""
        return list(self._squads)

    def close(self) -> None:
        for squads in self._squad_schedulers:
            squads.listeners.remove(self._record_squad)
        self._squad_schedulers = []
        for scheduler in self._schedulers:
            scheduler.listeners.remove(self._record)
        self._schedulers = []

    def _repr_html_(self) -> str:
        return self.decision._repr_html_()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(self, scheduler: Scheduler, rows: Array) -> Array:
        return (scheduler.table.handle[rows] == self._handle).nonzero()[0]

    def _stored_decision(self, scheduler: Scheduler, row: int, tick: int) -> Decision:
        running = [index for index in scheduler.running(np.array([row]))[:, 0].tolist() if index != IDLE]
        weights = scheduler.table.mind_weights[row].tolist()
        options = []
        for index, (name, behaviour) in enumerate(zip(scheduler.names, scheduler.behaviours, strict=True)):
            score = max(weights[index] * behaviour.multiplier, 0.0)
            status = "won" if index in running else ""
            channel = scheduler.channels[scheduler.channel_of[index]]
            options.append(Option(name, weights[index], score, behaviour.rank, status, [], channel))
        winner = scheduler.names[running[0]] if running else None
        return Decision(self._agent, tick, winner, options, "", scheduler.state_of(row))

    def _record(self, scheduler: Scheduler, trace: DecisionTrace) -> None:
        for agent_index in self._find(scheduler, trace.rows).tolist():
            self.decision = _decision(self._agent, scheduler, trace, agent_index)
            self._squads = []  # they decide after their commander
            for channel, winner in zip(scheduler.channels, trace.winners[:, agent_index].tolist(), strict=True):
                name = None if winner == IDLE else scheduler.names[winner]
                switches = self._switches[channel]
                if not switches or switches[-1].winner != name:
                    switches.append(Switch(trace.tick, name))

    def _record_squad(self, scheduler: Scheduler, trace: DecisionTrace) -> None:
        assert isinstance(scheduler, SquadScheduler)
        agent = f"{self._agent}'s {scheduler.title}, of {len(scheduler.squad.units)}"
        self._squads.append(_decision(agent, scheduler, trace, 0))


def _decision(agent: str, scheduler: Scheduler, trace: DecisionTrace, agent_index: int) -> Decision:
    indexes = filter(scheduler.applies, range(len(scheduler.names)))
    options = [_option(scheduler, trace, index, agent_index) for index in indexes]
    winners = [scheduler.names[winner] for winner in trace.winners[:, agent_index].tolist() if winner != IDLE]
    name = winners[0] if winners else None
    row = trace.rows[agent_index]
    note = "" if name else _why_idle(options, _has_goal(scheduler, row))
    if winners[1:]:
        note = ", ".join(winners)
    state = scheduler.state_of(row)
    if state:
        note = f"{name}, in the state {state}" if name else f"In the state {state}. {note}"
    return Decision(agent, trace.tick, name, options, note, state)


def _candidates(scheduler: Scheduler, notes: list[CandidateNote], row: int) -> list[Candidate]:
    """Those of the behaviour's latest choice that this agent had a part in."""
    world = scheduler._world
    for note in reversed(notes):
        if isinstance(note, ScoredActions):
            scores = note.scores[note.rows == row].ravel().tolist()
            note = [pair for pair in zip(note.names, scores, strict=False) if pair[1] > -np.inf]
        if not isinstance(note, ScoredPairs):
            return sorted((Candidate(*pair) for pair in note), key=lambda each: -each.score)[:MOST_CANDIDATES]
        pairs = np.flatnonzero(note.rows == row) if isinstance(scheduler, Brain) else np.arange(len(note.rows))
        best: dict[int, Candidate] = {}
        for pair in pairs[np.argsort(-note.scores[pairs], kind="stable")].tolist():
            other = int(note.others[pair])
            if other not in best and len(best) < MOST_CANDIDATES:
                x, y = world.units.position[other]
                name = f"{world.catalog.names[world.units.kind[other]]} at {x:.0f}, {y:.0f}"
                best[other] = Candidate(name, float(note.scores[pair]))
        if best:
            return list(best.values())
    return []


def _option(scheduler: Scheduler, trace: DecisionTrace, index: int, agent_index: int) -> Option:
    def for_agent(values: Scores) -> float:
        array = np.asarray(values)
        return float(array[agent_index] if array.shape == trace.rows.shape else array.mean())

    behaviour = scheduler.behaviours[index]
    channel = scheduler.channel_of[index]
    winner = trace.winners[channel, agent_index]
    weight = float(trace.weights[index, agent_index])
    score = float(trace.scores[index, agent_index])
    if index in trace.turns:
        status = trace.turns[index]
    elif index == winner:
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
    candidates = _candidates(scheduler, trace.candidates[index], trace.rows[agent_index])
    name = scheduler.names[index]
    return Option(name, weight, score, behaviour.rank, status, notes, scheduler.channels[channel], candidates)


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
