"""A whole match's decisions in sum: which behaviours won, what they cost, and which of them look wrong."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from rts.ai.scheduler import STOOD_IN, DecisionTrace, Scheduler
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import SLOT_MASK
from rts.engine.ecs.table import Array

NEVER_WINS = "never wins"
FLIP_FLOPS = "flip-flops"
DOES_NOTHING = "wins and does nothing"

_ENOUGH = 10  # fewer cases than this are no pattern
_FLIPPING, _IDLING = 0.25, 0.9  # shares of a behaviour's starts, and of its calls


class BehaviourSummary(TypedDict):
    name: str
    channel: str
    wins: int
    win_share: float
    starts: int
    flips: int
    calls_without_orders: int
    seconds: float
    time_share: float
    flags: list[str]


class AgentSummary(TypedDict):
    mind: str
    """The commander's player, or the brain's title."""
    decisions: int
    behaviours: list[BehaviourSummary]


class Tally:
    """Counts the decisions of one commander or brain.

    A *flip* is a behaviour's return within a second, or two thinks, when both it and the one that took its place
    could have gone on all along. Taking turns with cooldowns, or as needs come and go, is not a flip.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        count = len(scheduler.names)
        self._names = scheduler.names
        self.decisions = 0
        self._wins, self._starts, self._flips, self._calls, self._idle_calls = np.zeros((5, count), np.int64)
        self._seconds = np.zeros(count)
        self._may_wait = [behaviour.may_wait for behaviour in scheduler.behaviours]
        self._may_rest = [behaviour.may_rest for behaviour in scheduler.behaviours]
        self._lasts = np.array([*(not behaviour.is_instant for behaviour in scheduler.behaviours), False])  # last: IDLE
        self._soon = max(1.0, 2 * scheduler.think_every) * TICK_RATE
        self._channels = [scheduler.channels[channel] for channel in scheduler.channel_of]
        # By channel and slot: the handle, the behaviour that lost to another, and when.
        self._ousted = np.zeros((len(scheduler.channels), 0, 3), np.int64)
        scheduler.listeners.append(self._record)

    def rows(self) -> list[BehaviourSummary]:
        return [self._row(index) for index in range(len(self._names))]

    def _row(self, index: int) -> BehaviourSummary:
        wins, starts, flips, calls, idle = (
            int(counts[index]) for counts in (self._wins, self._starts, self._flips, self._calls, self._idle_calls)
        )
        is_idle = idle == calls > 0 or idle >= max(_ENOUGH, _IDLING * calls)
        flags = {
            NEVER_WINS: not wins and not self._may_rest[index],
            FLIP_FLOPS: flips >= max(_ENOUGH, _FLIPPING * starts),
            DOES_NOTHING: is_idle and not self._may_wait[index],
        }
        return {
            "name": self._names[index],
            "channel": self._channels[index],
            "wins": wins,
            "win_share": wins / max(self.decisions, 1),
            "starts": starts,
            "flips": flips,
            "calls_without_orders": idle,
            "seconds": float(self._seconds[index]),
            "time_share": float(self._seconds[index] / (self._seconds.sum() or 1)),
            "flags": [flag for flag, applies in flags.items() if applies],
        }

    def _record(self, scheduler: Scheduler, trace: DecisionTrace) -> None:
        wins = self._counted(trace.winners.ravel())
        is_idle = np.array(trace.acts) == 0
        for index, turn in trace.turns.items():
            wins[index] = 1
            is_idle[index] &= turn == STOOD_IN  # to wait for resources is to do something
        self.decisions += len(trace.rows)
        self._wins += wins
        self._calls += wins > 0
        self._idle_calls += (wins > 0) & is_idle
        self._seconds += trace.seconds
        for channel, is_changed in enumerate(trace.winners != trace.before):
            if len(changed := is_changed.nonzero()[0]):
                self._note_switches(channel, scheduler.handles(trace.rows[changed]), changed, trace)

    def _note_switches(self, channel: int, handles: Array, changed: Array, trace: DecisionTrace) -> None:
        old = trace.before[channel, changed]
        new = trace.winners[channel, changed]
        slots = handles & SLOT_MASK
        if slots.max() >= self._ousted.shape[1]:
            self._ousted = np.pad(self._ousted, ((0, 0), (0, slots.max() + 1), (0, 0)))
        whose, which, when = self._ousted[channel, slots].T
        is_contest = self._lasts[old] & self._lasts[new] & (trace.scores[old, changed] > 0)
        self._starts += self._counted(new)
        self._flips += self._counted(
            new[is_contest & (whose == handles) & (which == new) & (trace.tick - when <= self._soon)]
        )
        self._ousted[channel, slots] = np.stack((handles * is_contest, old, np.full(len(old), trace.tick)), axis=1)

    def _counted(self, winners: Array) -> Array:
        return np.bincount(winners + 1, minlength=len(self._names) + 1)[1:]


class BrainTally(Tally):
    """Also records which prefabs have used the brain, because the report names a brain after them."""

    def __init__(self, brain: Scheduler, prefabs: Sequence[str], groups: Mapping[str, set[str]]) -> None:
        """`groups` has the prefabs of each wave's group that is given this brain, by its key in the scene."""
        super().__init__(brain)
        self._prefabs = prefabs
        self._groups = groups
        self._has_decided = np.zeros(len(prefabs), bool)

    @property
    def title(self) -> str:
        users = [self._prefabs[kind] for kind in self._has_decided.nonzero()[0].tolist()]
        groups = [key for key, prefabs in self._groups.items() if prefabs.intersection(users)]
        title = f"the brain of {', '.join(users)}"
        return f"{title} in {', '.join(groups)}" if groups else title

    def _record(self, scheduler: Scheduler, trace: DecisionTrace) -> None:
        super()._record(scheduler, trace)
        self._has_decided[scheduler.table.kind[trace.rows]] = True


class AiReport:
    """Get one from `game.ai_report()`. It counts from then on."""

    def __init__(self, commanders: Mapping[str, Scheduler], brains: Sequence[BrainTally]) -> None:
        self._commanders = {name: Tally(scheduler) for name, scheduler in commanders.items()}
        self._brains = brains

    def _repr_html_(self) -> str:
        from rts.notebook.matches import ai_report_html

        return ai_report_html(self)

    def as_data(self) -> list[AgentSummary]:
        """A table for each commander and brain that has had to decide."""
        tallies = [*self._commanders.items(), *((tally.title, tally) for tally in self._brains)]
        return [
            {"mind": name, "decisions": tally.decisions, "behaviours": tally.rows()}
            for name, tally in tallies
            if tally.decisions
        ]
