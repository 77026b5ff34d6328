"""Painting the chat, in the lobby and over the battlefield."""

from collections.abc import Iterable

from rts.client.hud import text_layout, theme
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Ink, Rect
from rts.net.messages import Chat

LINE = 18
_SIZE = 13


def lines_of(chat: Iterable[Chat], width: float, most: int) -> list[tuple[str, Ink]]:
    """The last lines. Only the host's announcements are gold, so that nobody can type one."""
    lines: list[tuple[str, Ink]] = []
    for entry in list(chat)[-most:]:
        speaker = f"{entry.name} (to allies)" if entry.to_allies else entry.name
        text = f"{speaker}: {entry.text}" if entry.name else entry.text
        ink = theme.GOLD if not entry.name else theme.GOOD if entry.to_allies else theme.TEXT
        lines += [(line, ink) for line in text_layout.wrapped(text, width - 16, _SIZE)]
    return lines[-most:]


def draw_lines(paint: Painter, rect: Rect, lines: list[tuple[str, Ink]]) -> None:
    """From the bottom up."""
    for index, (line, ink) in enumerate(reversed(lines)):
        paint.text(line, rect.left + 8, rect.bottom + 4 + (index + 0.5) * LINE, ink, _SIZE)
