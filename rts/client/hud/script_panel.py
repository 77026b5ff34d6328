"""What scripts put on the HUD: a card of counters and buttons, and the choice that is to be made."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Rect
from rts.client.match_presenter import MatchPresenter
from rts.content.symbols import SYMBOLS
from rts.content.to_json import figure
from rts.engine.constants import TICK_RATE
from rts.match.replay.hud_track import ScriptHud
from rts.sim.core.result import YES, CommandResult
from rts.sim.hud.state import StoredButton, StoredChoice, StoredCounter

Thing = TypeVar("Thing", StoredCounter, StoredButton, StoredChoice)

WIDTH = 236
_PADDING = 8
_ROW = 26
_PITCH = _ROW + 3
_ICON = 20
_CLEARANCE = 40  # under the card, for the shortcuts
_OPTION_WIDTH = 170
_OPTION_COLUMNS = 3
_LINE = 16
_MOST_LINES = 3  # of a description; the tooltip has more
_SOON = 5  # seconds


class ScriptPanel:
    """With no controller, as in a replay, it shows the same and takes no clicks."""

    def __init__(self, session: MatchPresenter) -> None:
        self._session = session
        self._pages = widgets.Pages()

    def draw(self, paint: Painter, space: Space, left: float, hud: ScriptHud) -> None:
        """The card goes in the column that starts at `left`, under what is there."""
        rows: list[Callable[[Painter, Rect], None]] = []
        for name, counter in self._meant_for_us(hud.counters).items():
            if counter["is_shown"]:
                rows.append(partial(self._counter, name, counter))
        rows += [partial(self._button, *pair) for pair in self._meant_for_us(hud.buttons).items()]
        if rows:
            self._card(paint, space, left, rows)
        if choices := self._meant_for_us(hud.choices):
            self._choice(paint, space, *next(iter(choices.items())), more=len(choices) - 1)

    def _meant_for_us(self, things: Mapping[str, Thing]) -> dict[str, Thing]:
        team = self._session.field.team
        return {name: thing for name, thing in things.items() if team is None or thing["team"] in (None, team)}

    def _card(self, paint: Painter, space: Space, left: float, rows: list[Callable[[Painter, Rect], None]]) -> None:
        """It is as tall as there is room for. If that is too little, its last row turns the pages."""
        fitting = min(len(rows), int((space.area.height - _CLEARANCE) // _PITCH))
        for count in range(fitting, 1 if len(rows) > 1 else 0, -1):
            if rect := space.highest(left, WIDTH, count * _PITCH + 2 * _PADDING - 3):
                break
        else:
            return
        _backing(paint, rect)
        room = rect.inset(_PADDING)
        most = count if count == len(rows) else count - 1
        for index, draw in enumerate(self._pages.in_view(paint, room._replace(height=_ROW), rows, most)):
            draw(paint, Rect(room.left, room.top - _ROW - index * _PITCH, room.width, _ROW))

    def _counter(self, name: str, counter: StoredCounter, paint: Painter, row: Rect) -> None:
        y = row.middle[1]
        x = self._icon(paint, row.left + 2, y, counter["icon"], theme.WHITE)
        value = figure(counter["value"])
        right = row.right - 2
        label_width = min(text_layout.width_of(name, 15, True), (right - x) / 2)
        value_width = min(text_layout.width_of(value, 16, True), right - x - label_width - 8)
        paint.text(name, x, y, size=15, bold=True, room=right - x - value_width - 7)
        paint.text(value, right, y, theme.GOLD, 16, bold=True, align="right", room=value_width + 1)
        if text_layout.width_of(name + value, 16, True) + 8 > right - x:
            paint.spot(row, f"counter {name}", tip=[(name, theme.TEXT), (value, theme.GOLD)])

    def _button(self, name: str, button: StoredButton, paint: Painter, row: Rect) -> None:
        controller = self._session.controller
        if controller:
            answer = controller.view.can_press(name)
        else:
            answer = YES if button["is_enabled"] else CommandResult("It cannot be used now")
        y = row.middle[1]
        widgets.tile(paint, row, is_enabled=bool(answer))
        x = self._icon(paint, row.left + 4, y, button["icon"], theme.WHITE if answer else theme.DIMMED)
        cost = button["cost"]
        price = " + ".join(figure(amount) for amount in cost.values())
        price_width = min(text_layout.width_of(price, 13, True), row.width / 2) if price else 0
        right = row.right - 6
        if price:
            ink = theme.CYAN if answer else theme.FAINT
            paint.text(price, right, y, ink, 13, bold=True, align="right", room=price_width + 1)
        ink = theme.TEXT if answer else theme.FAINT
        paint.text(button["label"], x + 2, y, ink, 13, bold=True, room=right - price_width - x - 6)
        tip: Tip = [
            (button["label"], theme.GOLD),
            (",  ".join(f"{figure(amount)} {_words(resource)}" for resource, amount in cost.items()), theme.CYAN),
            (button["tip"], theme.TEXT),
            (answer.reason, theme.BAD),
        ]
        paint.spot(row, f"button {name}", partial(controller.press, name) if controller else None, tip)

    def _icon(self, paint: Painter, x: float, y: float, icon: str, ink: Ink) -> float:
        """It returns where the text beside it starts."""
        field = self._session.field
        rect = Rect(x, y - _ICON / 2, _ICON, _ICON)
        kind = next((kind for kind, look in enumerate(field.match_info.kinds) if look.name == icon), None)
        if kind is not None:
            paint.icon(rect, field.visuals.art[kind], int(field.visuals.colour[self._session.seat or 0]), ink)
        elif icon in SYMBOLS:
            paint.glyph(rect, icon, ink)
        else:
            return x
        return rect.right + 6

    def _choice(self, paint: Painter, space: Space, question: str, choice: StoredChoice, more: int) -> None:
        options = choice["options"]
        columns = 2 if len(options) == 4 else min(len(options), _OPTION_COLUMNS)
        inner = max(columns, 2) * (_OPTION_WIDTH + theme.GAP) - theme.GAP
        option_width = (inner + theme.GAP) / columns - theme.GAP
        rows = math.ceil(len(options) / columns)
        most_lines = _MOST_LINES + 1 - rows
        described = {
            option: text_layout.wrapped(words, option_width - 16, 12)[:most_lines] for option, words in options.items()
        }
        option_height = 32 + _LINE * max(map(len, described.values()))
        heading = text_layout.wrapped(question, inner, 16)[:3]
        footnote = self._footnote(choice, more)
        width = inner + 2 * _PADDING
        height = 21 * len(heading) + rows * (option_height + theme.GAP) + 2 * _PADDING + 4 + 18 * bool(footnote[0])
        # It has to be answerable, so with no room it goes over whatever is there.
        x, y = space.area.middle
        rect = space.along_top(width, height) or Rect(x - width / 2, y - height / 2, width, height)
        widgets.panel(paint, rect)
        paint.fill(Rect(rect.left, rect.top - 2, width, 2), theme.GOLD)
        room = rect.inset(_PADDING)
        for index, line in enumerate(heading):
            paint.text(line, room.middle[0], room.top - 10 - 21 * index, theme.GOLD, 16, align="centre")
        paint.text(footnote[0], room.middle[0], room.bottom + 7, footnote[1], 12, align="centre", room=inner)
        top = room.top - 21 * len(heading) - 4
        controller = self._session.controller
        for index, (option, lines) in enumerate(described.items()):
            row, column = divmod(index, columns)
            left = room.left + column * (option_width + theme.GAP)
            cell = Rect(left, top - (row + 1) * (option_height + theme.GAP) + theme.GAP, option_width, option_height)
            widgets.tile(paint, cell)
            paint.text(option, cell.middle[0], cell.top - 16, size=15, bold=True, align="centre", room=cell.width - 10)
            for number, line in enumerate(lines):
                paint.text(line, cell.middle[0], cell.top - 35 - _LINE * number, theme.FAINT, 12, align="centre")
            click = partial(controller.answer, question, option) if controller else None
            paint.spot(cell, f"option {option}", click, [(option, theme.GOLD), (options[option], theme.TEXT)])

    def _footnote(self, choice: StoredChoice, more: int) -> tuple[str, Ink]:
        parts = []
        ink: Ink = theme.FAINT
        if choice["due"] is not None:
            seconds = math.ceil(max(choice["due"] - self._session.field.frame.tick, 0) / TICK_RATE)
            parts.append(f"In {seconds:,} s: {choice['default']}")
            ink = theme.BAD if seconds <= _SOON else theme.FAINT
        if more:
            parts.append(f"{more} more to come")
        return ".  ".join(parts), ink


def _backing(paint: Painter, rect: Rect) -> None:
    paint.fill(rect, (*theme.WELL, 215))
    paint.outline(rect, theme.EDGE)


def _words(resource: str) -> str:
    return resource.replace("_", " ")
