"""What covers a match or a replay and stops its clock: a menu, the controls, an error."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.settings_page import settings_page
from rts.client.hud.theme import Ink, Layout, Rect
from rts.client.input_state import Pixel
from rts.client.match_presenter import MatchPresenter
from rts.client.saves.save_folder import Entry
from rts.client.settings import Settings
from rts.content.files import PREFABS, SCENES

Choices = Mapping[str, Callable[[], object]]
Help = Mapping[str, Sequence[tuple[str, str]]]

BUTTON_HEIGHT = 38
_PADDING = 28
_DATE_WIDTH = 144
_COLUMN_SHARES = {1: (0.75, 0.25), 3: (0.3, 0.32, 0.12, 0.26)}  # of a file's row, by how many details it has


def cover(paint: Painter, layout: Layout, pointer: Pixel | None) -> None:
    """Dim all that is painted so far, and keep the pointer from it."""
    paint.pointer = pointer
    paint.fill(layout.window, (*theme.SHADE, 130))
    paint.spots.clear()


def box(paint: Painter, layout: Layout, width: int, height: int, heading: str, ink: Ink, size: int = 24) -> Rect:
    """Paint a box with a heading, and return the room under that."""
    x, y = layout.window.middle
    rect = Rect(
        round(x - width / 2), round(min(y + 40, layout.window.top - 8 - height / 2) - height / 2), width, height
    )
    paint.fill(rect.inset(-4), (*theme.SHADE, 150))
    widgets.panel(paint, rect)
    paint.sheen(Rect(rect.left, rect.top - 3 * size, width, 3 * size), (ink[0], ink[1], ink[2], 44))
    paint.fill(Rect(rect.left, rect.top - 3, width, 3), ink)
    paint.text(heading, x, rect.top - 18 - size * 0.75, ink, size, bold=True, align="centre", shadow=True)
    room = rect.inset(_PADDING)
    return room._replace(height=room.height - size * 1.5)


def row(paint: Painter, room: Rect, choices: Choices) -> None:
    width = 160
    gap = 12
    left = room.middle[0] - (len(choices) * (width + gap) - gap) / 2
    for index, (label, click) in enumerate(choices.items()):
        widgets.button(paint, Rect(left + index * (width + gap), room.bottom, width, BUTTON_HEIGHT), label, click)


def menu(paint: Painter, layout: Layout, session: MatchPresenter, more: Choices, heading: str = "PAUSED") -> None:
    show = partial(partial, setattr, session, "dialog")
    choices: Choices = {"Resume": session.close_dialog, "Controls": show("help"), "Settings": show("settings"), **more}
    pitch = BUTTON_HEIGHT + 8
    room = box(paint, layout, 300, 88 + pitch * len(choices), heading, theme.CYAN)
    for index, (label, click) in enumerate(reversed(list(choices.items()))):
        widgets.button(paint, Rect(room.left, room.bottom + index * pitch, room.width, BUTTON_HEIGHT), label, click)


def controls(paint: Painter, layout: Layout, session: MatchPresenter, keys: Help, labels: Mapping[str, str]) -> None:
    room = box(paint, layout, 830, 544, "CONTROLS", theme.CYAN)
    for index, (heading, lines) in enumerate(keys.items()):
        x, y = room.left + index % 2 * (room.width / 2 + 8), room.top - 12 - index // 2 * 220
        paint.text(heading, x, y, theme.CYAN, 16, bold=True)
        for line, (key, meaning) in enumerate(lines, 1):
            paint.text(key.format_map(labels), x, y - 3 - 22 * line, theme.GOLD, bold=True, room=124)
            paint.text(meaning, x + 128, y - 3 - 22 * line)
    row(paint, room, {"Close": session.close_dialog})


def settings(paint: Painter, layout: Layout, session: MatchPresenter, chosen: Settings) -> None:
    room = box(paint, layout, 860, 600, "SETTINGS", theme.CYAN)
    above = BUTTON_HEIGHT + 12
    settings_page(paint, room._replace(bottom=room.bottom + above, height=room.height - above), chosen)
    row(paint, room, {"Close": session.close_dialog})


def file_row(
    paint: Painter, rect: Rect, entry: Entry, details: Sequence[str], name: str, choose: Callable[[Path], object]
) -> None:
    """A save or a replay, in a list of them: its title, a column for each detail, and when it was written."""
    widgets.tile(paint, rect)
    written = time.strftime("%d %b %Y, %H:%M", time.localtime(entry.written))
    y = rect.middle[1]
    paint.text(written, rect.right - 12, y, theme.FAINT, align="right", room=_DATE_WIDTH)
    x = rect.left + 12
    shares = _COLUMN_SHARES[len(details)]
    for column, (text, share) in enumerate(zip([entry.title, *details], shares, strict=True)):
        width = share * (rect.width - 24 - _DATE_WIDTH)
        paint.text(text, x, y, theme.GOLD if column else theme.TEXT, bold=not column, room=width - 8)
        x += width
    paint.spot(rect, name, partial(choose, entry.path))


def error(paint: Painter, layout: Layout, heading: str, message: str, choices: Choices) -> None:
    """Each line of the message is a paragraph. A shipped file is named without the folder that it is installed in."""
    message = message.replace(f"{SCENES}{os.sep}", "").replace(f"{PREFABS}{os.sep}", "")
    paragraphs = (text_layout.wrapped(text, 740 - 2 * _PADDING, 14)[:12] for text in message.split("\n"))
    lines = [line for paragraph in paragraphs for line in (*paragraph, "")][:20]
    room = box(paint, layout, 740, 140 + 20 * len(lines), heading, theme.BAD)
    for index, line in enumerate(lines):
        paint.text(line, room.left, room.top - 14 - 20 * index)
    row(paint, room, choices)
