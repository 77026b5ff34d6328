"""The operating system's window. It turns pyglet's events into calls on the screen, and runs the frames."""

from collections.abc import Callable
from importlib import import_module
from threading import Thread

import pyglet
from pyglet.window import BaseWindow, key

from rts.client import desktop
from rts.client.app import App
from rts.client.desktop.base import Desktop
from rts.client.desktop.loop import EventLoop
from rts.client.hud import theme
from rts.client.hud.text_field import BACKSPACE
from rts.client.input_state import Button, InputState, Pixel
from rts.client.screen import Screen
from rts.client.settings import Settings
from rts.client.sound.speaker import Speaker
from rts.match.game import Game
from rts.match.replay.replay import Replay

_LONGEST_PASTE = 1000


class GameWindow:
    """Shows a match, a replay or else the main menu, in a window that `gl_context.open_window` made.

    `again` loads a "New match".
    """

    def __init__(
        self,
        window: BaseWindow,
        first: Game | Replay | None,
        again: Callable[[], Game] | None = None,
        system: Desktop | None = None,
    ) -> None:
        self.window = window
        self.settings = Settings()
        self.speaker = Speaker()
        self._desktop = system or desktop.current()
        self._pressed: dict[int, Button] = {}  # what each mouse button that is down was taken for
        self._input_state = InputState(self.settings)
        self._is_aiming = self.is_over = False
        self._size = self._measure()
        self.app = App(window, self._input_state, self._size, first, again, self.on_close)
        window.push_handlers(self)

    @property
    def screen(self) -> Screen:
        return self.app.screen

    def run(self, farewell: Callable[[], None] | None = None) -> None:
        """Go on until the person quits. However that ends, the recording is finished and `farewell` is called."""

        def finish() -> None:
            try:
                self.leave()
            finally:
                if farewell:
                    farewell()

        def terminate() -> None:
            self.app.before_closing()
            finish()

        self._desktop.before_termination(terminate)
        # The first formation would otherwise wait for this, and the first frame should not.
        pyglet.clock.tick()
        pyglet.clock.schedule_once(lambda _: Thread(target=import_module, args=["scipy.optimize"]).start(), 1.0)
        try:
            EventLoop(self.window, self.frame, self.on_close).run()
        finally:
            finish()
            self.window.close()

    def leave(self) -> None:
        self.app.disconnect()
        self.app.save_manager.end()
        self.speaker.close()
        self.window.remove_handlers(self)

    def frame(self, seconds: float) -> None:
        self.window.switch_to()
        self._apply_settings()
        self.screen.update(seconds)
        self.speaker.play(self.screen.sounds(), self.settings.volume / 100)
        if self._is_aiming != self.screen.is_aiming:
            self._is_aiming = self.screen.is_aiming
            crosshair = self.window.get_system_mouse_cursor(self.window.CURSOR_CROSSHAIR) if self._is_aiming else None
            self.window.set_mouse_cursor(crosshair)
        self.screen.draw()
        self.window.flip()

    def on_close(self) -> bool:
        if not self.is_over:  # a double click on Quit asks twice before the window goes
            self.app.before_closing()
        self.is_over = True
        pyglet.app.exit()
        return True

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        """It returns True, or else pyglet would close the window on Escape."""
        name = self._desktop.key_name(symbol)
        settings = self.settings
        self._note(modifiers)
        if name is None or self._desktop.is_shortcut(name, modifiers):
            return True
        self._input_state.held.add(name)
        if settings.awaited:
            settings.bind(name)
        elif name == settings.keymap.keys["full_screen"]:
            settings.change("full_screen", not settings.full_screen)
        else:
            self.screen.key(name)
        return True

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        self._note(modifiers)
        if symbol in (key.LCOMMAND, key.RCOMMAND):
            self._input_state.held.clear()  # macOS reports no other key's release while Cmd is down
        if name := self._desktop.key_name(symbol):
            self._input_state.held.discard(name)
            self.screen.key_up(name)

    def on_text(self, text: str) -> None:
        self.screen.type(text)

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE:
            self.screen.type(BACKSPACE)
        elif motion == key.MOTION_PASTE:
            self.screen.type(self.window.get_clipboard_text()[:_LONGEST_PASTE])

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._input_state.pointer = self._scaled(x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._input_state.pointer = None

    def on_deactivate(self) -> None:
        self._input_state.pointer = None
        self._input_state.held.clear()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        self._input_state.pointer = self._scaled(x, y)
        self.settings.awaited = None
        if meant := self._desktop.button(button, modifiers):
            self._pressed[button] = meant
            self.screen.press(self._scaled(x, y), meant)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self._input_state.pointer = self._scaled(x, y)
        self.screen.drag(self._scaled(x, y), self._scaled(dx, dy))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._note(modifiers)
        if not theme.Rect(0, 0, *self.window.get_size()).contains((x, y)):
            self._input_state.pointer = None
        if meant := self._pressed.pop(button, None):
            self.screen.release(self._scaled(x, y), meant)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.screen.scroll(self._scaled(x, y), up)

    def _apply_settings(self) -> None:
        if self.settings.full_screen != self.window.fullscreen:
            self.window.set_fullscreen(self.settings.full_screen)
        if (size := self._measure()) != self._size:
            self._size = size
            self.app.resize(size)
        while self.settings.news:
            self.screen.notices.post(self.settings.news.pop(), "refusal")

    def _measure(self) -> tuple[int, int]:
        """The window's size in the HUD's pixels."""
        width, height = self.window.get_size()
        scale = theme.scale_for((width, height), self.settings.scale, self._desktop.scale(self.window))
        return max(round(width / scale), 1), max(round(height / scale), 1)

    def _scaled(self, x: float, y: float) -> Pixel:
        shrink = self._size[0] / max(self.window.width, 1)
        return x * shrink, y * shrink

    def _note(self, modifiers: int) -> None:
        self._input_state.shift = bool(modifiers & key.MOD_SHIFT)
        self._input_state.ctrl = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))
