"""Turns real time into ticks. When the ticks cannot keep up, the game slows down and the window does not."""

import time
from collections.abc import Callable

from rts.engine.constants import TICK_RATE

SPEEDS = (0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0)

_BUDGET = 0.03  # seconds of ticking in one frame
_LONGEST_FRAME = 0.25  # a longer wait, as when the window is dragged, is not made up for
_SMOOTHING = 1.0  # seconds over which the achieved speed is averaged


class GameClock:
    """`blend` is how far the picture has got from the tick before, at 0, to the latest one, at 1."""

    def __init__(self) -> None:
        self.speeds: tuple[float, ...] = SPEEDS
        self.speed = 1.0
        self.paused = False
        self.blend = 1.0
        self.kept = 1.0  # the share of the wanted speed that was achieved of late

    def change_speed(self, steps: int) -> None:
        self.speed = self.speeds[min(max(self.speeds.index(self.speed) + steps, 0), len(self.speeds) - 1)]

    def run(self, seconds: float, step: Callable[[], bool]) -> None:
        """Let real time pass, and call `step` for each tick that is due, until it returns False."""
        if self.paused or seconds <= 0:
            return
        self.blend += min(seconds, _LONGEST_FRAME) * self.speed * TICK_RATE
        deadline = time.perf_counter() + _BUDGET
        dropped = 0.0
        while self.blend > 1:
            self.blend -= 1
            if not step() or time.perf_counter() > deadline:
                dropped = max(self.blend - 1, 0.0)
                self.blend = min(self.blend, 1.0)
        share = 1 - dropped / (seconds * self.speed * TICK_RATE)
        self.kept += (share - self.kept) * min(seconds / _SMOOTHING, 1.0)

    def coast(self, seconds: float) -> None:
        """Let time pass after the last tick, so that the last explosions play out."""
        self.blend += seconds * TICK_RATE
