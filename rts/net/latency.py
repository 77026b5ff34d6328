"""Guests' round trips, and the input delay that hides them."""

import math
from collections import deque

from rts.engine.constants import TICK_RATE

PING_EVERY = 0.25  # seconds

_PINGS_KEPT = 20
_MAX_DELAY = 0.8  # seconds; the orders of a player who is further away come late, and nobody else's do
_STEP_EVERY = 2.0  # seconds between changes of the delay
_TOLERANCE = 0.5  # ticks; an order that is given late in a tick may miss its turn, and then goes in the next
_HYSTERESIS = 0.3  # ticks by which a shorter delay must be enough, so that it does not go to and fro


class RoundTrips:
    """One guest's latest round trips."""

    def __init__(self) -> None:
        self._seconds: deque[float] = deque(maxlen=_PINGS_KEPT)
        self._unanswered: dict[int, float] = {}

    @property
    def typical(self) -> float:
        """The time that three in four of them beat. A rare slow one makes an order late, and changes nothing."""
        return sorted(self._seconds)[3 * len(self._seconds) // 4] if self._seconds else 0.0

    def pinged(self, number: int, now: float) -> None:
        self._unanswered[number] = now
        self._unanswered.pop(number - _PINGS_KEPT, None)

    def answered(self, number: int, now: float) -> None:
        if number in self._unanswered:
            self._seconds.append(now - self._unanswered.pop(number))


class InputDelay:
    """The ticks from an order to its effect. It is the same for all, and moves slowly to the worst round trip."""

    def __init__(self) -> None:
        self.ticks = 1
        self._changed_at = -math.inf

    def set(self, round_trip: float, speed: float) -> None:
        self.ticks = max(math.ceil(_in_ticks(round_trip, speed)), 1)

    def adapt(self, round_trip: float, speed: float, now: float) -> None:
        if now < self._changed_at + _STEP_EVERY:
            return
        wanted = _in_ticks(round_trip, speed)
        step = math.ceil(speed)
        if wanted > self.ticks:
            self.ticks += step
            self._changed_at = now
        elif self.ticks > step and wanted + _HYSTERESIS < self.ticks - step:
            self.ticks -= step
            self._changed_at = now


def _in_ticks(round_trip: float, speed: float) -> float:
    return min(round_trip, _MAX_DELAY) * TICK_RATE * speed - _TOLERANCE
