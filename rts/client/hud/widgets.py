"""The pieces that panels are made of."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rts.client.hud import text_layout, theme
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Layout, Rect

T = TypeVar("T")

_TIP_WIDTH = 290
_TIP_PADDING = 10
_TIP_LINE = 19
_ARROW = 22
_HINT_WIDTH = 270
_WIDEST_LABEL = 880


def panel(paint: Painter, rect: Rect) -> None:
    """Paint a panel's background, which also keeps clicks from reaching the battlefield."""
    paint.fill(rect, theme.PANEL)
    paint.sheen(Rect(rect.left, rect.top - 34, rect.width, 34), (120, 150, 200, 34))
    paint.outline(rect, theme.EDGE)
    paint.spot(rect, "panel")


def well(paint: Painter, rect: Rect) -> None:
    paint.fill(rect, theme.WELL)
    paint.outline(rect, theme.RAISED)


def tile(paint: Painter, rect: Rect, *, is_on: bool = False, is_enabled: bool = True) -> None:
    """The face of a button."""
    is_hovered = rect.contains(paint.pointer)
    paint.fill(rect, (theme.HOVERED if is_hovered else theme.RAISED) if is_enabled else theme.PANEL)
    paint.sheen(rect, (255, 255, 255, 26 if is_enabled else 8))
    paint.outline(rect, theme.GOLD if is_on else theme.FAINT if is_hovered else theme.EDGE, 2 if is_on else 1)


def button(
    paint: Painter, rect: Rect, label: str, click: Callable[[], object], tip: Tip = (), *, is_on: bool = False
) -> None:
    tile(paint, rect, is_on=is_on)
    paint.text(label, *rect.middle, size=15 if rect.height > 30 else 13, bold=True, align="centre", room=rect.width + 4)
    paint.spot(rect, label, click, tip)


def stepper(
    paint: Painter,
    rect: Rect,
    name: str,
    value: T,
    choices: Sequence[T],
    choose: Callable[[T], object],
    words: Callable[[T], str] = lambda value: str(value).capitalize(),
) -> None:
    """A value between two arrows. Numbers stop at their ends, and other choices go round."""
    well(paint, rect)
    paint.text(words(value), *rect.middle, theme.GOLD, bold=True, align="centre", room=rect.width - 2 * _ARROW)
    for way, sign, left in (-1, "<", rect.left), (+1, ">", rect.right - _ARROW):
        if isinstance(value, int) and not isinstance(value, bool):
            others: list[T] = [
                other for other in choices[::way] if isinstance(other, int) and way * (int(other) - int(value)) > 0
            ]
        else:
            others = [choices[(choices.index(value) + way) % len(choices)]]
        tile(paint, arrow := rect._replace(left=left, width=_ARROW), is_enabled=bool(others))
        paint.text(sign, *arrow.middle, theme.TEXT if others else theme.EDGE, bold=True, align="centre")
        paint.spot(arrow, f"{name} {sign}", partial(choose, others[0]) if others else None)


class Pages:
    """Which part of a long list is in view."""

    def __init__(self) -> None:
        self._page = 0

    def in_view(self, paint: Painter, rect: Rect, things: Sequence[T], most: int) -> Sequence[T]:
        """The items on the open page. If there are other pages, paint a stepper for them in `rect`."""
        pages = max(-(-len(things) // max(most, 1)), 1)
        page = self._page % pages
        turn = partial(setattr, self, "_page")
        if pages > 1:
            stepper(paint, rect, "page", page, range(pages), turn, lambda n: f"{n + 1} of {pages}")
        return things[page * most :][:most]


def bar(paint: Painter, rect: Rect, fraction: float, ink: Ink) -> None:
    paint.fill(rect, theme.SHADE)
    inner = rect.inset(1)
    filled = inner._replace(width=round(inner.width * min(max(fraction, 0.0), 1.0)))
    paint.fill(filled, ink)
    paint.sheen(filled, (255, 255, 255, 70))


def label_size(text: str, size: int) -> tuple[float, float]:
    return min(text_layout.width_of(text, size, True), _WIDEST_LABEL) + 22, size + 12


def label(paint: Painter, text: str, x: float, y: float, ink: Ink, size: int = 14) -> None:
    """A line of text on a dark strip, centred on a point of the battlefield."""
    width, height = label_size(text, size)
    paint.fill(Rect(x - width / 2, y - height / 2, width, height), (*theme.SHADE, 200))
    paint.text(text, x, y, ink, size, bold=True, align="centre", room=_WIDEST_LABEL)


def hint(paint: Painter, space: Space, text: str, dismiss: Callable[[], object]) -> None:
    """Advice, at the bottom left if there is room. Clicks go through it, but for the one that ends all advice."""
    lines = text_layout.wrapped(text, _HINT_WIDTH - 40, 14)
    rect = space.lowest(theme.MARGIN, _HINT_WIDTH, _TIP_LINE * len(lines) + 16)
    if not rect:
        return
    paint.fill(rect, (*theme.WELL, 215))
    paint.fill(rect._replace(width=3), theme.GOLD)
    for index, line in enumerate(lines):
        paint.text(line, rect.left + 12, rect.top - 17 - index * _TIP_LINE)
    cross = Rect(rect.right - 22, rect.top - 22, 18, 18)
    paint.glyph(cross, "cancel", theme.WHITE if cross.contains(paint.pointer) else theme.DIMMED)
    paint.spot(cross, "no hints", dismiss, [("No more hints", theme.TEXT), ("Settings has them too.", theme.FAINT)])


def tooltip(paint: Painter, layout: Layout) -> None:
    """The tip of whatever is under the pointer, clear of the panel that it is in."""
    spot = paint.spot_at(paint.pointer)
    if not spot or not spot.tip:
        return
    (heading, heading_ink), *paragraphs = spot.tip
    lines = [(line, ink) for text, ink in paragraphs for line in text_layout.wrapped(text, _TIP_WIDTH, 13)[:6]]
    widest = max([text_layout.width_of(heading, 15, True), *(text_layout.width_of(line, 13) for line, _ in lines)])
    width = round(min(widest, 2 * _TIP_WIDTH)) + 2 * _TIP_PADDING + 2
    height = (len(lines) + 1) * _TIP_LINE + 2 * _TIP_PADDING
    left = min(max(spot.rect.middle[0] - width / 2, theme.MARGIN), layout.window.right - theme.MARGIN - width)
    is_low = spot.rect.bottom < layout.window.middle[1]
    below = min(spot.rect.bottom, layout.top_bar.bottom) - 6 - height
    around = [one.rect for one in paint.spots if one.name == "panel" and one.rect.contains(spot.rect.middle)]
    is_docked = bool(around) and around[-1].bottom <= 0
    above = (around[-1].top if is_docked else spot.rect.top) + 6
    rect = Rect(left, above if is_low else below, width, height)
    if around and not is_docked and around[-1].width < layout.window.width / 2:  # one at a side of the battlefield
        beside = around[-1].right + 6 if around[-1].left < layout.window.middle[0] else around[-1].left - 6 - width
        rect = Rect(beside, spot.rect.top - height, width, height)
    paint.fill(rect, (*theme.WELL, 244))
    paint.outline(rect, theme.EDGE)
    x, y = rect.left + _TIP_PADDING, rect.top - _TIP_PADDING - 8
    paint.text(heading, x, y, heading_ink, 15, bold=True, room=2 * _TIP_WIDTH)
    for index, (line, ink) in enumerate(lines, 1):
        paint.text(line, x, y - 2 - index * _TIP_LINE, ink, 13)
