"""Things that happen every so many seconds, on the same ticks for everyone."""

import math

from rts.kernels.codes import EPSILON, TICK_RATE


def next_due(tick: int, seconds: float) -> int:
    """The first tick, from this one on, of something that happens at tick 0 and then at this interval.

    An interval that is not a whole number of ticks carries its remainder, so it keeps time in the long run.
    """
    period = seconds * TICK_RATE
    if period <= 1:
        return tick
    return max(tick, math.ceil(((tick - 1 + EPSILON) // period + 1) * period - EPSILON))


class Cadence:
    """Says on which ticks any of some intervals falls. It remembers the next one, so most ticks cost one comparison."""

    def __init__(self, *intervals: float) -> None:
        self.intervals = intervals
        self._since = self._next = 0
        self._ticks = [0] * len(intervals)

    def is_due(self, tick: int) -> bool:
        if not self._since <= tick <= self._next:
            self._ticks = [next_due(tick, seconds) for seconds in self.intervals]
            self._since, self._next = tick, min(self._ticks, default=-1)
        return tick == self._next

    def due(self) -> list[float]:
        """Those that fall on the tick for which `is_due` has just been true."""
        return [seconds for seconds, tick in zip(self.intervals, self._ticks, strict=True) if tick == self._next]
