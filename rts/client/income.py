"""Income a minute, from the totals of the frames that have been shown. So it serves a match and a replay alike."""

from collections import deque

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.frame import TOTALS, Frame

SECONDS = 30
"""Loads arrive in lumps, so income is averaged over this long."""
_LEAST_SECONDS = 5
_EARNED = TOTALS.index("earned")


class IncomeMeter:
    def __init__(self) -> None:
        self._notes: deque[tuple[int, Array]] = deque(maxlen=SECONDS + 1)  # one a second

    def note(self, frame: Frame) -> None:
        """After a jump in time, or a reload that adds a resource, it starts again."""
        if self._notes:
            tick, totals = self._notes[-1]
            if not 0 <= frame.tick - tick <= _LEAST_SECONDS * TICK_RATE or totals.shape != frame.totals.shape:
                self._notes.clear()
            elif frame.tick - tick < TICK_RATE:
                return
        self._notes.append((frame.tick, frame.totals))

    def a_minute(self, seat: int) -> list[float] | None:
        """Of each resource. None until there has been time to tell."""
        if not self._notes:
            return None
        (first, before), (last, now) = self._notes[0], self._notes[-1]
        if last - first < _LEAST_SECONDS * TICK_RATE:
            return None
        gains = (now[seat] - before[seat]) * (60 * TICK_RATE / (last - first))
        return [gains.item(_EARNED), *gains[len(TOTALS) + 1 :: 2].tolist()]
