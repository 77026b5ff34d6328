"""Which key does what. Every action has one key, and no two that can be wanted at once share it."""

import sys
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

Scope = Literal["both", "match", "card", "replay"]

ACTIONS: dict[Scope, dict[str, str]] = {
    "both": {
        "scroll_up": "UP", "scroll_down": "DOWN", "scroll_left": "LEFT", "scroll_right": "RIGHT",
        "go_to_base": "BACKSPACE", "pause": "F3", "faster": "EQUAL", "slower": "MINUS", "next_seat": "TAB",
        "inspector": "F4", "help": "F1", "full_screen": "F11",
    },
    "match": {
        "army": "F2", "idle_worker": "PERIOD", "last_alert": "SPACE", "quick_save": "F5", "quick_load": "F9",
        "hero": "GRAVE", "rewind": "F6", "step": "F7", "reset": "F8", "next_wave": "COMMA",
        "ping": "SLASH", "gift": "SEMICOLON",
    },
    "card": {
        "attack": "A", "move": "M", "patrol": "P", "stop": "S", "hold": "H", "gather": "G", "repair": "R",
        "build": "B", "stance": "V", "formation": "F", "together": "T", "rally": "Z", "cancel": "X",
        "sell": "L",
    },
    "replay": {
        "play": "SPACE", "skip_back": "J", "skip_on": "L", "step_back": "COMMA", "step_on": "PERIOD",
        "previous_fight": "P", "next_fight": "N", "start": "HOME", "end": "END", "follow": "F", "take_over": "T",
    },
}  # fmt: skip
"""Each action's usual key, by its pyglet name. Those of the card work while the selection offers them."""
USUAL = {action: key for actions in ACTIONS.values() for action, key in actions.items()}
IN_MATCH = (*ACTIONS["both"], *ACTIONS["match"], *ACTIONS["card"])
IN_REPLAY = (*ACTIONS["both"], *ACTIONS["replay"])

_SIGNS = {
    "PERIOD": ".", "COMMA": ",", "EQUAL": "+", "MINUS": "-", "SLASH": "/", "BACKSLASH": "\\", "SEMICOLON": ";",
    "APOSTROPHE": "'", "GRAVE": "`", "BRACKETLEFT": "[", "BRACKETRIGHT": "]", "PAGEUP": "PgUp",
}  # fmt: skip
_NAMED = ("UP", "DOWN", "LEFT", "RIGHT", "SPACE", "TAB", "BACKSPACE", "HOME", "END", "INSERT", "DELETE", "PAUSE")
BINDABLE = (*map(chr, range(ord("A"), ord("Z") + 1)), *(f"F{number}" for number in range(1, 13)), *_SIGNS, *_NAMED)
"""The digits are the control groups', and Esc, Enter and Page Down are the dialogs' and the card's."""
_SPARE = {"PAUSE": "pause", "HOME": "go_to_base", "F10": "menu", "ESCAPE": "escape"}  # while nothing is bound to them
CTRL_WITH_CLICK = "cmd" if sys.platform == "darwin" else "ctrl"
"""On macOS, ctrl-click is a right click."""


def label(key: str) -> str:
    """A key's name, for the screen."""
    return {**_SIGNS, "ESCAPE": "Esc", "PAGEDOWN": "PgDn"}.get(key, key.capitalize())


class Keymap:
    def __init__(self, wanted: Mapping[str, str]) -> None:
        self.keys = USUAL | dict(wanted)
        if any(len({self.keys[action] for action in among}) < len(among) for among in (IN_MATCH, IN_REPLAY)):
            self.keys = dict(USUAL)
            for action, key in wanted.items():
                self.bind(action, key)

    @cached_property
    def labels(self) -> dict[str, str]:
        return {action: label(key) for action, key in self.keys.items()}

    def action(self, key: str, among: tuple[str, ...]) -> str | None:
        return next((action for action in among if self.keys[action] == key), _SPARE.get(key))

    def bind(self, action: str, key: str) -> list[str]:
        """Whatever would clash trades keys with it, and is returned."""
        old = self.keys[action]
        rivals = IN_MATCH if action in IN_MATCH else IN_REPLAY
        if any(self.keys[shared] in (old, key) for shared in ACTIONS["both"]):
            rivals = tuple(USUAL)
        trade = {old: key, key: old}
        moved = {other: trade[self.keys[other]] for other in rivals if self.keys[other] in trade and old != key}
        self.keys |= moved
        vars(self).pop("labels", None)
        return [other for other in moved if other != action]
