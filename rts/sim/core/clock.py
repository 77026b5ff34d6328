"""Things that happen every so many seconds, on the same ticks for everyone."""

import math
from collections.abc import Sequence

from rts.engine.constants import EPSILON, TICK_RATE

_NEVER = 2**62


def next_due(tick: int, seconds: float) -> int:
    """The first tick, from this one on, of something that happens at tick 0 and then at this interval.

    An interval that is not a whole number of ticks carries its remainder, so it keeps time in the long run.
    """
    period = seconds * TICK_RATE
    if period <= 1:
        return tick
    return max(tick, math.ceil(((tick - 1 + EPSILON) // period + 1) * period - EPSILON))


def last_due(tick: int, seconds: float) -> int:
    """The latest tick before this one of the same thing. Before the first, it is negative."""
    period = seconds * TICK_RATE
    if period <= 1:
        return tick - 1
    return math.ceil((tick - 1 + EPSILON) // period * period - EPSILON)


class Cadence:
    """Says on which ticks any of some intervals falls. It remembers the next one, so most ticks cost one comparison."""

    def __init__(self, *intervals: float) -> None:
        self.intervals = intervals
        self._since = 0
        self._next = -1
        periods = sorted(float(seconds * TICK_RATE) for seconds in intervals)
        is_regular = periods and 1 <= periods[0] < _NEVER and all(period % periods[0] == 0 for period in periods)
        self._period = int(periods[0]) if is_regular and periods[0].is_integer() else 0
        """In ticks, where all of the intervals are multiples of one whole number of them. Otherwise it is 0."""

    def is_due(self, tick: int) -> bool:
        if self._period:
            self._next = tick + -tick % self._period
        elif not self._since <= tick <= self._next:
            self._since = tick
            self._next = _NEVER
            for seconds in self.intervals:
                self._next = min(self._next, next_due(tick, seconds))
        return tick == self._next

    def next_after(self, tick: int) -> int:
        """The first tick after this one that is due."""
        self.is_due(tick + 1)
        return self._next

    def due(self) -> Sequence[float]:
        """Those that fall on the tick for which `is_due` has just been true."""
        tick = self._next
        intervals = self.intervals
        return [seconds for seconds in intervals if next_due(tick, seconds) == tick] if intervals[1:] else intervals
