"""The operating system's window. It turns pyglet's events into calls on the screen, and runs the frames."""

from collections.abc import Callable
from importlib import import_module
from threading import Thread
from typing import Any

import pyglet
from pyglet.window import key, mouse

from rts.client.hands import Button, Hands
from rts.client.hud import theme
from rts.client.programme import Programme
from rts.client.screen import Screen
from rts.match.game import Game
from rts.match.replay.replay import Replay

FRAME_RATE = 60

_BUTTONS: dict[int, Button] = {mouse.LEFT: "left", mouse.MIDDLE: "middle", mouse.RIGHT: "right"}
# X11 names a key by the sign that it types, so shift changes its name.
_UNSHIFTED = dict(zip(map(ord, "!@#$%^&*()<>+_"), map(ord, "1234567890,.=-"), strict=True))


class GameWindow:
    """Shows a match or a replay in a window that `opening.open_window` made. `again` loads a "New match"."""

    def __init__(self, window: Any, first: Game | Replay, again: Callable[[], Game] | None = None) -> None:
        self.window, self._hands = window, Hands()
        self._is_aiming = self.is_over = False
        self.programme = Programme(window, self._hands, first, again, self.on_close)
        window.push_handlers(self)

    @property
    def screen(self) -> Screen[Any]:
        return self.programme.screen

    def run(self) -> None:
        """Go on until the person quits. However that ends, the recording is finished."""
        try:
            pyglet.clock.tick()  # the time that loading took is not game time
            pyglet.clock.schedule_interval(self.frame, 1 / FRAME_RATE)
            # The first formation would otherwise wait for this, and the first frame should not.
            pyglet.clock.schedule_once(lambda _: Thread(target=import_module, args=["scipy.optimize"]).start(), 1.0)
            pyglet.app.run(None)
        finally:
            self.leave()
            self.window.close()

    def leave(self) -> None:
        self.programme.keeper.end()
        pyglet.clock.unschedule(self.frame)
        self.window.remove_handlers(self)

    def frame(self, seconds: float) -> None:
        self.window.switch_to()
        self.screen.update(seconds)
        if self._is_aiming != self.screen.is_aiming:
            self._is_aiming = self.screen.is_aiming
            name = self.window.CURSOR_CROSSHAIR if self._is_aiming else self.window.CURSOR_DEFAULT
            self.window.set_mouse_cursor(self.window.get_system_mouse_cursor(name))
        self.screen.draw()
        self.window.flip()

    def on_close(self) -> bool:
        self.is_over = True
        pyglet.app.exit()
        return True

    def on_resize(self, width: int, height: int) -> None:
        self.screen.resize((max(width, 1), max(height, 1)))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """It returns True, or else pyglet would close the window on Escape."""
        name = _name(symbol)
        self._note(modifiers)
        self._hands.held.add(name)
        if name == "F11":
            self.window.set_fullscreen(not self.window.fullscreen)
        elif not modifiers & key.MOD_ALT:  # Alt+Tab is the desktop's
            self.screen.key(name)
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        name = _name(symbol)
        self._note(modifiers)
        self._hands.held.discard(name)
        self.screen.key_up(name)
        # If shift changed while the key was down, pyglet on X11 thinks it still is, and drops its next press.
        down: set[int] = getattr(self.window, "pressed_keys", set())
        down -= {other for other in down if _name(other) == name}

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._hands.pointer = x, y

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._hands.pointer = None

    def on_deactivate(self) -> None:
        self._hands.pointer = None
        self._hands.held.clear()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        self._hands.pointer = x, y
        if button in _BUTTONS:
            self.screen.press((x, y), _BUTTONS[button])

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self._hands.pointer = x, y
        self.screen.drag((x, y), (dx, dy))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        if not theme.Rect(0, 0, *self.window.get_size()).contains((x, y)):
            self._hands.pointer = None
        if button in _BUTTONS:
            self.screen.release((x, y), _BUTTONS[button])

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.screen.scroll((x, y), up)

    def _note(self, modifiers: int) -> None:
        self._hands.shift = bool(modifiers & key.MOD_SHIFT)
        self._hands.ctrl = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))


def _name(symbol: int) -> str:
    """The keypad's keys count as the main ones."""
    return key.symbol_string(_UNSHIFTED.get(symbol, symbol)).removeprefix("NUM_").removeprefix("_")
