"""The settings and the keys, as the main menu and a match's menu both show them. A change takes effect at once."""

from collections.abc import Callable, Sequence
from functools import partial

from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.keymap import ACTIONS, USUAL
from rts.client.saves.save_folder import shortened
from rts.client.settings import Settings, title


def _yes_or_no(is_on: int) -> str:
    return "On" if is_on else "Off"


_CHOICES: dict[str, tuple[Sequence[int], Callable[[int], str]]] = {
    "volume": (range(0, 101, 10), lambda percent: f"{percent}%" if percent else "Off"),
    "scale": ((0, 100, 125, 150, 200, 250, 300), lambda percent: f"{percent}%" if percent else "Auto"),
    "full_screen": ((False, True), _yes_or_no),
    "edge_scroll": ((False, True), _yes_or_no),
    "hints": ((False, True), _yes_or_no),
}
_HEADINGS = {"both": "Camera and clock", "match": "Match", "card": "Orders", "replay": "Replay"}
_PITCH = 25


def settings_page(paint: Painter, room: Rect, settings: Settings) -> None:
    """It needs 660 by 440 pixels."""
    step = (room.width + 10) // len(_CHOICES)
    for index, (name, (choices, words)) in enumerate(_CHOICES.items()):
        rect = Rect(room.left + index * step, room.top - 48, step - 10, 28)
        paint.text(title(name), rect.left, rect.top + 12, bold=True)
        widgets.stepper(paint, rect, name, getattr(settings, name), choices, partial(settings.change, name), words)
    step = (room.width + 16) // len(ACTIONS)
    labels = settings.keymap.labels
    for column, (scope, actions) in enumerate(ACTIONS.items()):
        x, y = room.left + column * step, room.top - 76
        paint.text(_HEADINGS[scope], x, y, theme.CYAN, bold=True)
        for line, action in enumerate(actions, 1):
            rect = Rect(x + step - 84, y - line * _PITCH - 11, 68, 22)
            is_awaited = action == settings.awaited
            paint.text(title(action), x, rect.middle[1], size=13, room=step - 86)
            widgets.tile(paint, rect, is_on=is_awaited)
            ink = theme.GOLD if settings.keymap.keys[action] != USUAL[action] else theme.TEXT
            paint.text("Press..." if is_awaited else labels[action], *rect.middle, ink, 12, align="centre", room=66)
            paint.spot(rect, f"key {action}", partial(setattr, settings, "awaited", action))
    widgets.button(paint, Rect(room.right - 130, room.bottom, 130, 28), "Usual keys", settings.restore_keys)
    note = f"Click a key to change it. Settings are kept in {shortened(settings.path)}"
    paint.text(note, room.left, room.bottom + 14, theme.FAINT, 12, room=room.width - 140)
