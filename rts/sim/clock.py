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
    """Says on which ticks an interval falls. It remembers the next one, so most ticks cost one comparison."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._since = self._next = 0

    def is_due(self, tick: int) -> bool:
        if not self._since <= tick <= self._next:
            self._since, self._next = tick, next_due(tick, self.seconds)
        return tick == self._next
