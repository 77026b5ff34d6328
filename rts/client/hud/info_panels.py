"""Panels that need only a frame: the players' totals, one thing's portrait, a grid of many, and levels."""

import math
from functools import partial

import numpy as np

from rts.client.battlefield.world_view import Battlefield
from rts.client.camera import Camera
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.input_state import InputState
from rts.client.keymap import CTRL_WITH_CLICK
from rts.client.match_presenter import MatchPresenter
from rts.client.render.renderer import SPRITE_ZOOM
from rts.engine.ecs.table import Array
from rts.match.frame import TOTALS, StatusFlag

_CELL = 46
_MOST_LEVELS = 40
_ROUNDING_ERROR = 1e-3  # a replay stores health in single precision
_COLUMNS = {"Credits": "credits", "Earned": "earned", "Supply": "supply_used", "Kills": "kills", "Losses": "losses"}


def scores(paint: Painter, rect: Rect, field: Battlefield, seats: list[int], pitch: float, size: int = 14) -> None:
    """A table of some players' totals."""
    y = rect.top - 8
    step = rect.width * 0.15
    for place, (heading, total) in enumerate(_COLUMNS.items()):
        x = rect.right - (len(_COLUMNS) - 1 - place) * step
        paint.text(heading, x, y, theme.FAINT, size - 1, align="right")
        for line, seat in enumerate(seats, 1):
            figure = f"{int(field.frame.totals[seat, TOTALS.index(total)] + 1e-6):,}"
            paint.text(figure, x, y - line * pitch, size=size, align="right")
    for line, seat in enumerate(seats, 1):
        name = field.backdrop.seats[seat].name
        paint.fill(Rect(rect.left, y - line * pitch - size / 2 + 1, 6, size - 2), field.looks.rgb(seat))
        paint.text(name, rect.left + 13, y - line * pitch, size=size, bold=True, room=rect.width / 4 - 14)


def portrait(paint: Painter, frame: Rect, field: Battlefield, row: int) -> None:
    """A shown thing's picture, and under that its health, or the credits in it."""
    shown = field.shown
    looks = field.looks
    units = field.frame.units
    kind = int(shown.kind[row])
    owner = int(shown.owner[row])
    paint.fill(frame, theme.PANEL)
    paint.sheen(frame, (*looks.rgb(owner), 70))
    paint.outline(frame, theme.EDGE)
    paint.icon(frame.inset(10), looks.art[kind], int(looks.colour[owner]))
    if shown.signs[row] & StatusFlag.HAS_MANA:
        widgets.bar(paint, frame._replace(bottom=frame.bottom - 2, height=8), shown.mana[row], theme.MANA)
    gauge = Rect(frame.left, frame.bottom - 13, frame.width, 10)
    caption = ""
    if looks.amount[kind]:
        widgets.bar(paint, gauge, shown.amount[row] / looks.amount[kind], theme.CYAN)
        caption = f"{shown.amount[row]:,.0f} credits"
    elif not shown.remembered[row] and units.max_health[unit := (units.handle == shown.handle[row]).argmax()]:
        widgets.bar(paint, gauge, shown.health[row], theme.health_ink(shown.health[row]))
        caption = health_caption(float(units.health[unit]), float(units.max_health[unit]))
    paint.text(caption, gauge.middle[0], gauge.bottom - 11, size=13, bold=True, align="centre")


def health_caption(health: float, most: float) -> str:
    """Both are rounded up, so that a living unit never reads 0, and an unhurt one reads its maximum."""
    whole_most = max(math.ceil(most - _ROUNDING_ERROR), 1)
    whole_health = min(max(math.ceil(health - _ROUNDING_ERROR), 1), whole_most)
    return f"{whole_health:,} / {whole_most:,}"


def levels(paint: Painter, field: Battlefield, camera: Camera) -> None:
    """Paint each hero's level to the left of its bars."""
    shown = field.shown
    for row in np.flatnonzero(shown.level > 0)[:_MOST_LEVELS].tolist() if camera.zoom >= SPRITE_ZOOM else ():
        radius = field.looks.radius[shown.kind[row]]
        x, y = camera.to_screen(field.positions[row] - (max(0.9 * radius, 0.4), radius + 0.22)).tolist()
        if 0 < x < camera.viewport[0] and camera.inset < y < camera.viewport[1]:
            paint.fill(badge := Rect(x - 17, y - 1, 17, 15), theme.SHADE)
            paint.outline(badge, field.looks.rgb(shown.owner[row]))
            paint.text(f"{shown.level[row]}", *badge.middle, theme.GOLD, 10, bold=True, align="centre")


def many(paint: Painter, rect: Rect, session: MatchPresenter, rows: Array, hands: InputState) -> None:
    """A cell for each unit, or when they would not fit, for each kind."""
    shown = session.field.shown
    looks = session.field.looks
    choice = session.choice
    columns = max(int((rect.width + theme.GAP) // (_CELL + theme.GAP)), 1)
    room = columns * int((rect.height + theme.GAP) // (_CELL + theme.GAP))
    sorts = shown.kind[rows] * len(looks.colour) + shown.owner[rows]
    if len(rows) <= room:
        cells = list(rows[sorts.argsort(kind="stable"), None])
    else:
        cells = [rows[sorts == sort] for sort in np.unique(sorts)[:room]]

    def pick(handles: Array, alike: Array) -> None:
        choice.narrow(alike if hands.ctrl else handles, remove=hands.shift)
        if session.command:
            session.command.set_mode()

    for index, members in enumerate(cells):
        cell = rect.cell(index, columns, _CELL)
        kind = int(shown.kind[members[0]])
        health = float(shown.health[members].sum()) / len(members)
        widgets.tile(paint, cell)
        face = Rect(cell.left + 6, cell.bottom + 9, _CELL - 12, _CELL - 12)
        paint.icon(face, looks.art[kind], int(looks.colour[shown.owner[members[0]]]))
        widgets.bar(paint, Rect(cell.left + 2, cell.bottom + 2, _CELL - 4, 6), health, theme.health_ink(health))
        if len(members) > 1:
            paint.text(str(len(members)), cell.right - 1, cell.top - 9, size=13, bold=True, align="right", shadow=True)
        title = session.field.backdrop.kinds[kind].title
        advice = f"Click selects it, shift takes it out, {CTRL_WITH_CLICK} selects its kind."
        tip = [(title, theme.GOLD), (advice, theme.FAINT)]
        alike = shown.handle[rows[shown.kind[rows] == kind]]
        paint.spot(cell, f"selected {index}", partial(pick, shown.handle[members], alike), tip)
