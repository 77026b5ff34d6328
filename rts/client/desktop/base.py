"""What the window asks of the operating system, with the answers that hold unless a system has its own."""

from collections.abc import Callable

from pyglet.window import BaseWindow, key, mouse

from rts.client.input_state import Button

_BUTTONS: dict[int, Button] = {mouse.LEFT: "left", mouse.MIDDLE: "middle", mouse.RIGHT: "right"}
_SAME = {"RETURN": "ENTER", "ADD": "EQUAL", "SUBTRACT": "MINUS", "QUOTELEFT": "GRAVE"}


class Desktop:
    def prepare(self, window: BaseWindow) -> None:
        """Called once for each window that a person will see."""

    def scale(self, window: BaseWindow) -> float:
        """By how much the person has asked the desktop to enlarge things, where the game has to do that itself."""
        return float(window.scale)

    def key_name(self, symbol: int | None) -> str | None:
        """The name of the key whose event is being handled, or None if it has none. The keypad counts as main keys."""
        if symbol is None:
            return None
        name: str = key.symbol_string(symbol).removeprefix("NUM_").removeprefix("_")
        return _SAME.get(name, name)

    def is_shortcut(self, name: str, modifiers: int) -> bool:
        """Whether a key press is meant for the desktop, as Alt+Tab is."""
        return bool(modifiers & key.MOD_ALT)

    def button(self, code: int, modifiers: int) -> Button | None:
        return _BUTTONS.get(code)

    def before_termination(self, callback: Callable[[], None]) -> None:
        """Have `callback` called if the system is about to end the process with no signal and no `on_close`."""
