"""Ctrl-C waits for a safe moment: the end of a tick, or of a save.

It does not wait for ever. After `PATIENCE`, a script that is still running is made to fail, and another Ctrl-C is
raised at once.
"""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from rts.content.importing import SCRIPT_MODULES

PATIENCE = 2.0
"""The seconds for which Ctrl-C waits for a script."""

_RETRY_AFTER = 0.01  # seconds
_CHANGES_THE_WORLD = ("rts.sim.", "rts.engine.ecs.")


class StuckError(Exception):
    """Raised inside a script that keeps Ctrl-C waiting, so that the tick is finished without it."""


class Hold:
    """The handler of Ctrl-C while that is held back."""

    def __init__(self) -> None:
        self.is_pending = False
        self._stuck: StuckError | None = None
        self._timer: threading.Timer | None = None
        self._is_reminder = False
        self._is_overdue = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if not self.is_pending:
            self.is_pending = True
            self._remind_after(PATIENCE)
        elif self._is_reminder:
            self._is_reminder = False
            self._is_overdue = True
            self._stop_script(frame)
        elif self._is_overdue:
            raise KeyboardInterrupt

    def stop_reminding(self) -> None:
        if self._timer:
            self._timer.cancel()

    def interrupt(self) -> KeyboardInterrupt:
        """The Ctrl-C that was held back. If a script was stuck, its traceback shows where."""
        return KeyboardInterrupt().with_traceback(self._stuck.__traceback__ if self._stuck else None)

    def _stop_script(self, frame: FrameType | None) -> None:
        if not _is_in_a_script(frame):
            self._remind_after(_RETRY_AFTER)
            return
        self._remind_after(PATIENCE)  # another script may be stuck too
        self._stuck = StuckError("it was still running after Ctrl-C")
        raise self._stuck

    def _remind_after(self, seconds: float) -> None:
        self._timer = threading.Timer(seconds, self._remind)
        self._timer.daemon = True
        self._timer.start()

    def _remind(self) -> None:
        self._is_reminder = True
        _thread.interrupt_main()


@contextmanager
def held() -> Iterator[Hold]:
    """Hold Ctrl-C back until the block ends. A long block should end early once `is_pending` is true.

    A program that handles Ctrl-C in its own way is left to do so.
    """
    if threading.current_thread() is not threading.main_thread():
        yield Hold()
        return
    handler = signal.getsignal(signal.SIGINT)
    if handler is not signal.default_int_handler:
        yield handler if isinstance(handler, Hold) else Hold()
        return
    hold = Hold()
    signal.signal(signal.SIGINT, hold)
    try:
        yield hold
    finally:
        signal.signal(signal.SIGINT, handler)
        hold.stop_reminding()
        if hold.is_pending:
            raise hold.interrupt()


def _is_in_a_script(frame: FrameType | None) -> bool:
    """Whether a script is running, and is not in the middle of a change to the world."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(SCRIPT_MODULES):
            return True
        if module.startswith(_CHANGES_THE_WORLD):
            return False
        frame = frame.f_back
    return False
