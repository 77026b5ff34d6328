"""What covers the game and stops its clock: the menu, the help, a script's error and the result."""

from collections.abc import Callable, Mapping
from functools import partial

from rts.client.control.keys import HELP
from rts.client.hud import lettering, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.selection import scores
from rts.client.hud.theme import Ink, Layout, Rect
from rts.client.session import Session

Choices = Mapping[str, Callable[[], object]]

_BUTTON_HEIGHT, _PADDING = 38, 28


def dialog(paint: Painter, layout: Layout, session: Session, exits: Choices) -> None:
    """`exits` are the ways out of this match, by their labels."""
    paint.fill(layout.window, (*theme.SHADE, 130))
    paint.spots.clear()
    if session.dialog == "menu":
        show_help = partial(setattr, session, "dialog", "help")
        _menu(paint, layout, {"Resume": session.close_dialog, "Controls": show_help, **exits})
    elif session.dialog == "help":
        _help(paint, layout, session)
    elif session.dialog == "error":
        _error(paint, layout, session, exits)
    else:
        _result(paint, layout, session, exits)


def verdict(session: Session) -> tuple[str, str, Ink]:
    """A heading, a sentence and a colour."""
    game, seat = session.game, session.last_seat
    after = f"after {theme.clock(game.time)}"
    if not game.outcome:
        return "DEFEAT", f"Your side is out {after}. The others fight on.", theme.BAD
    if game.winner is None:
        return "DRAW", f"{game.outcome.capitalize()} {after}", theme.TEXT
    sentence = f"{game.winner} wins {after}"
    if seat is None:
        return "GAME OVER", sentence, theme.GOLD
    has_won = game.view(game.players[seat]).team == game.winner
    return ("VICTORY", sentence, theme.GOLD) if has_won else ("DEFEAT", sentence, theme.BAD)


def _box(paint: Painter, layout: Layout, width: int, height: int, heading: str, ink: Ink, size: int = 24) -> Rect:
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


def _row(paint: Painter, room: Rect, choices: Choices) -> None:
    width, gap = 160, 12
    left = room.middle[0] - (len(choices) * (width + gap) - gap) / 2
    for index, (label, click) in enumerate(choices.items()):
        widgets.button(paint, Rect(left + index * (width + gap), room.bottom, width, _BUTTON_HEIGHT), label, click)


def _menu(paint: Painter, layout: Layout, choices: Choices) -> None:
    pitch = _BUTTON_HEIGHT + 10
    room = _box(paint, layout, 300, 88 + pitch * len(choices), "PAUSED", theme.CYAN)
    for index, (label, click) in enumerate(reversed(list(choices.items()))):
        widgets.button(paint, Rect(room.left, room.bottom + index * pitch, room.width, _BUTTON_HEIGHT), label, click)


def _help(paint: Painter, layout: Layout, session: Session) -> None:
    room = _box(paint, layout, 800, 500, "CONTROLS", theme.CYAN)
    for index, (heading, lines) in enumerate(HELP.items()):
        x, y = room.left + index % 2 * (room.width / 2 + 8), room.top - 12 - index // 2 * 200
        paint.text(heading, x, y, theme.CYAN, 16, bold=True)
        for line, (key, meaning) in enumerate(lines, 1):
            paint.text(key, x, y - 3 - 22 * line, theme.GOLD, bold=True)
            paint.text(meaning, x + 112, y - 3 - 22 * line)
    _row(paint, room, {"Close": session.close_dialog})


def _error(paint: Painter, layout: Layout, session: Session, exits: Choices) -> None:
    lines = lettering.wrapped(session.error, 740 - 2 * _PADDING, 14)[:16]
    room = _box(paint, layout, 740, 186 + 20 * len(lines), "ERROR", theme.BAD)
    for index, line in enumerate(lines):
        paint.text(line, room.left, room.top - 14 - 20 * index)
    note = "The match is not lost. A script that goes on failing in the same place will not pause it again."
    paint.text(note, room.left, room.bottom + _BUTTON_HEIGHT + 22, theme.FAINT, 13)
    _row(paint, room, {"Continue": session.close_dialog, **exits})


def _result(paint: Painter, layout: Layout, session: Session, exits: Choices) -> None:
    game, field = session.game, session.field
    seats = [seat for seat in range(len(game.players)) if game.outcome or field.looks.team[seat] == field.team]
    heading, sentence, ink = verdict(session)
    room = _box(paint, layout, 600, 256 + 26 * len(seats), heading, ink, 48)
    paint.text(sentence, room.middle[0], room.top - 4, size=16, align="centre", room=room.width)
    scores(paint, room._replace(height=room.height - 36), session, seats, 26)
    _row(paint, room, {"See the map" if game.outcome else "Keep watching": session.close_dialog, **exits})
