"""A whole match's decisions in sum: which behaviours won, what they cost, and which of them look wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rts.ai.scheduler import DecisionTrace, Scheduler
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import SLOT_MASK
from rts.engine.ecs.table import Array

NEVER_WINS, FLIP_FLOPS, DOES_NOTHING = "never wins", "flip-flops", "wins and does nothing"

_ENOUGH = 10  # fewer cases than this are no pattern
_FLIPPING, _IDLING = 0.25, 0.9  # shares of a behaviour's starts, and of its calls


class Tally:
    """Listens to one mind.

    A *flip* is a behaviour's return within a second, or two thinks, when both it and the one that took its place
    could have gone on all along. Taking turns with cooldowns, or as needs come and go, is none.
    """

    def __init__(self, mind: Scheduler) -> None:
        count = len(mind.names)
        self._names, self.decisions = mind.names, 0
        self._wins, self._starts, self._flips, self._calls, self._idle_calls = np.zeros((5, count), np.int64)
        self._seconds = np.zeros(count)
        self._may_wait = [behaviour.may_wait for behaviour in mind.behaviours]
        self._lasts = np.array([*(not behaviour.is_instant for behaviour in mind.behaviours), False])  # last: IDLE
        self._soon = max(1.0, 2 * mind.think_every) * TICK_RATE
        self._ousted = np.zeros((0, 3), np.int64)  # by slot: the handle, the behaviour that lost to another, and when
        mind.listeners.append(self._hear)

    def rows(self) -> list[dict[str, Any]]:
        return [self._row(index) for index in range(len(self._names))]

    def _row(self, index: int) -> dict[str, Any]:
        wins, starts, flips, calls, idle = (
            int(counts[index]) for counts in (self._wins, self._starts, self._flips, self._calls, self._idle_calls)
        )
        is_idle = idle == calls > 0 or idle >= max(_ENOUGH, _IDLING * calls)
        flags = {
            NEVER_WINS: not wins,
            FLIP_FLOPS: flips >= max(_ENOUGH, _FLIPPING * starts),
            DOES_NOTHING: is_idle and not self._may_wait[index],
        }
        return {
            "name": self._names[index],
            "wins": wins,
            "win_share": wins / max(self.decisions, 1),
            "starts": starts,
            "flips": flips,
            "calls_without_orders": idle,
            "seconds": float(self._seconds[index]),
            "time_share": float(self._seconds[index] / (self._seconds.sum() or 1)),
            "flags": [flag for flag, applies in flags.items() if applies],
        }

    def _hear(self, mind: Scheduler, thought: DecisionTrace) -> None:
        wins = self._counted(thought.winners)
        self.decisions += len(thought.rows)
        self._wins += wins
        self._calls += wins > 0
        self._idle_calls += (wins > 0) & (np.array(thought.acts) == 0)
        self._seconds += thought.seconds
        if len(changed := (thought.winners != thought.before).nonzero()[0]):
            self._note_switches(mind.table.handle[thought.rows[changed]], changed, thought)

    def _note_switches(self, handles: Array, places: Array, thought: DecisionTrace) -> None:
        old, new, slots = thought.before[places], thought.winners[places], handles & SLOT_MASK
        if slots.max() >= len(self._ousted):
            self._ousted = np.pad(self._ousted, ((0, slots.max() + 1), (0, 0)))
        whose, which, when = self._ousted[slots].T
        is_contest = self._lasts[old] & self._lasts[new] & (thought.scores[old, places] > 0)
        self._starts += self._counted(new)
        self._flips += self._counted(
            new[is_contest & (whose == handles) & (which == new) & (thought.tick - when <= self._soon)]
        )
        self._ousted[slots] = np.stack((handles * is_contest, old, np.full(len(old), thought.tick)), axis=1)

    def _counted(self, winners: Array) -> Array:
        return np.bincount(winners + 1, minlength=len(self._names) + 1)[1:]


class BrainTally(Tally):
    """It also notes which prefabs have thought with the brain, since those are what it is known by."""

    def __init__(self, brain: Scheduler, prefabs: Sequence[str], groups: Mapping[str, set[str]]) -> None:
        """`groups` has the prefabs of each wave's group that is given this brain, by its place in the scene."""
        super().__init__(brain)
        self._prefabs = prefabs
        self._groups = groups
        self._has_thought = np.zeros(len(prefabs), bool)

    @property
    def title(self) -> str:
        users = [self._prefabs[kind] for kind in self._has_thought.nonzero()[0].tolist()]
        groups = [place for place, prefabs in self._groups.items() if prefabs.intersection(users)]
        title = f"the brain of {', '.join(users)}"
        return f"{title} in {', '.join(groups)}" if groups else title

    def _hear(self, mind: Scheduler, thought: DecisionTrace) -> None:
        super()._hear(mind, thought)
        self._has_thought[mind.table.kind[thought.rows]] = True


class AiReport:
    """Get one from `game.ai_report()`. It counts from then on."""

    def __init__(self, commanders: Mapping[str, Scheduler], brains: Sequence[BrainTally]) -> None:
        self._commanders = {name: Tally(mind) for name, mind in commanders.items()}
        self._brains = brains

    def as_data(self) -> list[dict[str, Any]]:
        """A table for each commander and brain that has had to decide."""
        tallies = [*self._commanders.items(), *((tally.title, tally) for tally in self._brains)]
        return [
            {"mind": name, "decisions": tally.decisions, "behaviours": tally.rows()}
            for name, tally in tallies
            if tally.decisions
        ]
