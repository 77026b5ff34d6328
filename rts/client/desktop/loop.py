"""Runs pyglet's event loop so that it ends in the same way on every system."""

import signal
from collections.abc import Callable
from threading import Timer
from typing import Any

import pyglet

FRAME_RATE = 60

_PATIENCE = 3.0  # seconds for which Ctrl-C waits for the frame to end


class EventLoop:
    """Calls `frame` with the seconds that have passed, until `pyglet.app.exit` is called.

    Ctrl-C and SIGTERM call `close` between two frames, when the match is whole. A frame that does not end, because
    a script loops for ever, is interrupted where it is.
    """

    def __init__(self, window: Any, frame: Callable[[float], None], close: Callable[[], object]) -> None:
        self._window = window
        self._frame = frame
        self._close = close
        self._error: BaseException | None = None
        self._watchdog: Timer | None = None  # started by the first Ctrl-C

    def run(self) -> None:
        """It raises what a frame or an event's handler raised, or `KeyboardInterrupt` after Ctrl-C."""
        window = self._window
        tick = self._guarded(self._tick)
        handlers = {number: signal.signal(number, self._interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        window.dispatch_event = self._guarded(window.dispatch_event)
        window.draw = lambda seconds: None  # pyglet's own drawing would flip to a buffer that no frame has filled
        try:
            pyglet.clock.tick()  # the time that loading took is not game time
            if type(pyglet.app.event_loop).__name__ == "CocoaAlternateEventLoop":
                # This loop never sleeps. It polls the clock at the interval given, or else 10,000 times a second.
                pyglet.clock.schedule(tick)
                pyglet.app.run(1 / FRAME_RATE)
            else:
                pyglet.clock.schedule_interval(tick, 1 / FRAME_RATE)
                pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(tick)
            del window.dispatch_event, window.draw
            if self._watchdog:
                self._watchdog.cancel()
            for number, handler in handlers.items():
                signal.signal(number, handler)
        if self._error:
            raise self._error

    def _tick(self, seconds: float) -> None:
        if self._watchdog is None:
            self._frame(seconds)
        else:
            self._watchdog.cancel()
            self._close()
            raise KeyboardInterrupt

    def _interrupt(self, number: int, stack: object) -> None:
        if self._watchdog is not None:
            raise KeyboardInterrupt
        self._watchdog = Timer(_PATIENCE, signal.raise_signal, [signal.SIGINT])
        self._watchdog.start()

    def _guarded(self, function: Callable[..., object]) -> Callable[..., object]:
        """Keeps an exception for `run` to raise. Windows and macOS call from C, which would print and ignore it."""

        def guarded(*arguments: object) -> object:
            if self._error:
                return None
            try:
                return function(*arguments)
            except BaseException as error:
                self._error = error
                pyglet.app.exit()
                return None

        return guarded
