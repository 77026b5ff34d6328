"""The operating system's window. It turns pyglet's events into calls on the screen, and runs the frames."""

from collections.abc import Callable
from importlib import import_module
from threading import Thread
from typing import Any

import pyglet
from pyglet.window import key, mouse

from rts.client.hands import Button, Hands, Pixel
from rts.client.hud import theme
from rts.client.programme import Programme
from rts.client.settings import Settings
from rts.client.sound.speaker import Speaker
from rts.client.stage import Stage
from rts.match.game import Game
from rts.match.replay.replay import Replay

FRAME_RATE = 60

_BUTTONS: dict[int, Button] = {mouse.LEFT: "left", mouse.MIDDLE: "middle", mouse.RIGHT: "right"}
# X11 names a key by the sign that it types, so shift changes its name.
_UNSHIFTED = dict(zip(map(ord, "!@#$%^&*()<>+_"), map(ord, "1234567890,.=-"), strict=True))
_SAME = {"RETURN": "ENTER", "ADD": "EQUAL", "SUBTRACT": "MINUS", "QUOTELEFT": "GRAVE"}


class GameWindow:
    """Shows a match, a replay or else the main menu, in a window that `opening.open_window` made.

    `again` loads a "New match".
    """

    def __init__(self, window: Any, first: Game | Replay | None, again: Callable[[], Game] | None = None) -> None:
        self.window, self.settings, self.speaker = window, Settings(), Speaker()
        self._hands = Hands(self.settings)
        self._is_aiming = self.is_over = False
        self._size = self._measure()
        self.programme = Programme(window, self._hands, self._size, first, again, self.on_close)
        window.push_handlers(self)

    @property
    def screen(self) -> Stage:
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
        self.speaker.close()
        pyglet.clock.unschedule(self.frame)
        self.window.remove_handlers(self)

    def frame(self, seconds: float) -> None:
        self.window.switch_to()
        self._heed_settings()
        self.screen.update(seconds)
        self.speaker.play(self.screen.sounds(), self.settings.volume / 100)
        if self._is_aiming != self.screen.is_aiming:
            self._is_aiming = self.screen.is_aiming
            name = self.window.CURSOR_CROSSHAIR if self._is_aiming else self.window.CURSOR_DEFAULT
            self.window.set_mouse_cursor(self.window.get_system_mouse_cursor(name))
        self.screen.draw()
        self.window.flip()

    def on_close(self) -> bool:
        self.programme.before_closing()
        self.is_over = True
        pyglet.app.exit()
        return True

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """It returns True, or else pyglet would close the window on Escape."""
        name, settings = _name(symbol), self.settings
        self._note(modifiers)
        self._hands.held.add(name)
        if settings.awaited:
            settings.bind(name)
        elif name == settings.keymap.keys["full_screen"]:
            settings.change("full_screen", not settings.full_screen)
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
        self._hands.pointer = self._scaled(x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._hands.pointer = None

    def on_deactivate(self) -> None:
        self._hands.pointer = None
        self._hands.held.clear()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        self._hands.pointer, self.settings.awaited = self._scaled(x, y), None
        if button in _BUTTONS:
            self.screen.press(self._scaled(x, y), _BUTTONS[button])

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self._hands.pointer = self._scaled(x, y)
        self.screen.drag(self._scaled(x, y), self._scaled(dx, dy))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        if not theme.Rect(0, 0, *self.window.get_size()).contains((x, y)):
            self._hands.pointer = None
        if button in _BUTTONS:
            self.screen.release(self._scaled(x, y), _BUTTONS[button])

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.screen.scroll(self._scaled(x, y), up)

    def _heed_settings(self) -> None:
        if self.settings.full_screen != self.window.fullscreen:
            self.window.set_fullscreen(self.settings.full_screen)
        if (size := self._measure()) != self._size:
            self._size = size
            self.programme.resize(size)
        while self.settings.news:
            self.screen.notices.post(self.settings.news.pop(), "refusal")

    def _measure(self) -> tuple[int, int]:
        """The window's size in the HUD's pixels."""
        width, height = self.window.get_size()
        scale = theme.scale_for((width, height), self.settings.scale)
        return max(round(width / scale), 1), max(round(height / scale), 1)

    def _scaled(self, x: float, y: float) -> Pixel:
        shrink = self._size[0] / max(self.window.width, 1)
        return x * shrink, y * shrink

    def _note(self, modifiers: int) -> None:
        self._hands.shift = bool(modifiers & key.MOD_SHIFT)
        self._hands.ctrl = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))


def _name(symbol: int) -> str:
    """The keypad's keys count as the main ones."""
    name = key.symbol_string(_UNSHIFTED.get(symbol, symbol)).removeprefix("NUM_").removeprefix("_")
    return _SAME.get(name, name)
