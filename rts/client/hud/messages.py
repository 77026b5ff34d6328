"""Text over the battlefield. It keeps to the edges, and leaves the middle to the action."""

from rts.client.control.notices import SECONDS, Notice, Notices
from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Rect

_TONES = {
    "news": theme.TEXT, "refusal": theme.GOLD, "alert": theme.BAD, "story": theme.CYAN, "warning": theme.GOLD,
    "onslaught": theme.BAD, "success": theme.GOOD, "ping": theme.CYAN, "gift": theme.GOOD, "ally": (255, 160, 64),
}  # fmt: skip
_SIZE = 14
_LINE = 18
_PADDING = 8
_NARROWEST, _WIDEST = 270, 420  # a notice is a quarter of the window wide, within these limits
_MOST_LINES = 8
_STRIP_LINE = 22


def notices_at_the_side(paint: Painter, space: Space, notices: Notices) -> None:
    """Down the right side, the latest first. One that has no room there goes down the left side."""
    area = space.area
    widest = min(max(area.width // 4, _NARROWEST), _WIDEST)
    for age_rank, notice in enumerate(reversed(notices.active)):
        lines = text_layout.wrapped(notice.text, widest - 2 * _PADDING, _SIZE)[:_MOST_LINES]
        width = max((text_layout.width_of(line, _SIZE) for line in lines), default=0) + 2 * _PADDING + 2
        height = _LINE * len(lines) + _PADDING
        place = space.highest(area.right - width, width, height) or space.highest(area.left, width, height)
        if not place and age_rank == 0:  # the latest is shown even when panels fill both sides
            place = space.along_top(width, height)
        if place:
            _notice_card(paint, place, notice, lines)


def notices_in_a_strip(paint: Painter, strip: Rect, notices: Notices) -> None:
    """As many lines as fit, the latest first. It is for the margin of a menu or a dialog."""
    room = min(strip.width - 80, 840)
    lines = [
        (line, notice) for notice in reversed(notices.active) for line in text_layout.wrapped(notice.text, room, 13)
    ]
    for index, (line, notice) in enumerate(lines[: int(strip.height // _STRIP_LINE)], 1):
        width = text_layout.width_of(line, 13) + 2 * _PADDING
        rect = Rect(strip.middle[0] - width / 2, strip.top - index * _STRIP_LINE, width, _STRIP_LINE)
        paint.fill(rect, theme.SHADE)
        paint.text(line, *rect.middle, _TONES[notice.tone], 13, align="centre")


def along_top(paint: Painter, space: Space, text: str, ink: Ink, size: int) -> None:
    """Centred, under any boss's bar, which leaves the corners to notices."""
    width, height = widgets.label_size(text, size)
    if place := space.highest(space.area.middle[0] - width / 2, width, height):
        widgets.label(paint, text, *place.middle, ink, size)


def along_bottom(paint: Painter, space: Space, text: str, ink: Ink, size: int) -> None:
    if place := space.along_bottom(*widgets.label_size(text, size)):
        widgets.label(paint, text, *place.middle, ink, size)


def _notice_card(paint: Painter, rect: Rect, notice: Notice, lines: list[str]) -> None:
    opacity = min(SECONDS - notice.age, 1.0)
    red, green, blue = _TONES[notice.tone][:3]
    ink = red, green, blue, round(255 * opacity)
    paint.fill(rect, (*theme.SHADE, round(215 * opacity)))
    paint.fill(rect._replace(width=3), ink)
    for index, line in enumerate(lines):
        paint.text(line, rect.left + _PADDING + 2, rect.top - _PADDING / 2 - (index + 0.5) * _LINE, ink, _SIZE)
