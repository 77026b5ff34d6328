"""Panels that need only a frame: the players' totals, one thing's portrait, a grid of many, and levels."""

import math
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from rts.client.battlefield.world_view import Battlefield
from rts.client.camera import Camera
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Ink, Rect
from rts.client.input_state import InputState
from rts.client.keymap import CTRL_WITH_CLICK
from rts.client.match_presenter import MatchPresenter
from rts.client.render.bodies import SPRITE_ZOOM
from rts.content.resources import resource_title
from rts.engine.ecs.table import Array
from rts.match.frame import StatusFlag

_CELL = 40
_MOST_LEVELS = 40
_MINIMAP_HERO = 18
_MOST_OTHER_RESOURCES = 3  # that the table of totals has room for
_ROUNDING_ERROR = 1e-3  # a replay stores health in single precision
_COLUMNS = {"Credits": "credits", "Earned": "earned", "Supply": "supply_used", "Kills": "kills", "Losses": "losses"}


def scores(paint: Painter, rect: Rect, field: Battlefield, seats: list[int], pitch: float, size: int = 14) -> None:
    """A table of some players' totals."""
    y = rect.top - 8
    names = field.match_info.total_names
    others = field.match_info.resources[1 : 1 + _MOST_OTHER_RESOURCES]
    columns = list(_COLUMNS.items())
    columns[1:1] = [(resource_title(name), f"resources.{name}") for name in others]
    step = rect.width * 0.75 / len(columns)
    for place, (heading, total) in enumerate(columns):
        x = rect.right - (len(columns) - 1 - place) * step
        paint.text(heading, x, y, theme.FAINT, size - 1, align="right", room=step if others else rect.width)
        for line, seat in enumerate(seats, 1):
            figure = f"{int(field.frame.totals[seat, names.index(total)] + 1e-6):,}"
            paint.text(figure, x, y - line * pitch, size=size, align="right")
    for line, seat in enumerate(seats, 1):
        name = field.match_info.seats[seat].name
        paint.fill(Rect(rect.left, y - line * pitch - size / 2 + 1, 6, size - 2), field.visuals.rgb(seat))
        paint.text(name, rect.left + 13, y - line * pitch, size=size, bold=True, room=rect.width / 4 - 14)


def portrait(paint: Painter, frame: Rect, field: Battlefield, row: int) -> None:
    """A shown thing's picture, and under that its health, or what is left in it."""
    visible_units = field.visible_units
    visuals = field.visuals
    units = field.frame.units
    kind = int(visible_units.kind[row])
    owner = int(visible_units.owner[row])
    paint.fill(frame, theme.PANEL)
    paint.sheen(frame, (*visuals.rgb(owner), 70))
    paint.outline(frame, theme.EDGE)
    paint.icon(frame.inset(6), visuals.art[kind], int(visuals.colour[owner]))
    if visible_units.signs[row] & StatusFlag.HAS_MANA:
        widgets.bar(paint, frame._replace(bottom=frame.bottom - 2, height=8), visible_units.mana[row], theme.MANA)
    gauge = Rect(frame.left, frame.bottom - 13, frame.width, 10)
    caption = ""
    if visuals.amount[kind]:
        widgets.bar(paint, gauge, visible_units.amount[row] / visuals.amount[kind], theme.CYAN)
        caption = f"{visible_units.amount[row]:,.0f} {field.match_info.kinds[kind].resource.replace('_', ' ')}"
    elif (
        not visible_units.remembered[row]
        and units.max_health[unit := (units.handle == visible_units.handle[row]).argmax()]
    ):
        widgets.bar(paint, gauge, visible_units.health[row], theme.health_ink(visible_units.health[row]))
        caption = health_caption(float(units.health[unit]), float(units.max_health[unit]))
    paint.text(caption, gauge.middle[0], gauge.bottom - 11, size=13, bold=True, align="centre")


def health_caption(health: float, most: float) -> str:
    """Both are rounded up, so that a living unit never reads 0, and an unhurt one reads its maximum."""
    whole_most = max(math.ceil(most - _ROUNDING_ERROR), 1)
    whole_health = min(max(math.ceil(health - _ROUNDING_ERROR), 1), whole_most)
    return f"{whole_health:,} / {whole_most:,}"


def levels(paint: Painter, field: Battlefield, camera: Camera) -> None:
    """Paint each hero's level to the left of its bars."""
    visible_units = field.visible_units
    for row in np.flatnonzero(visible_units.level > 0)[:_MOST_LEVELS].tolist() if camera.zoom >= SPRITE_ZOOM else ():
        radius = field.visuals.radius[visible_units.kind[row]]
        x, y = camera.to_screen(field.positions[row] - (max(0.9 * radius, 0.4), radius + 0.22)).tolist()
        if 0 < x < camera.viewport[0] and 0 < y < camera.viewport[1]:
            paint.fill(badge := Rect(x - 17, y - 1, 17, 15), theme.SHADE)
            paint.outline(badge, field.visuals.rgb(visible_units.owner[row]))
            paint.text(f"{visible_units.level[row]}", *badge.middle, theme.GOLD, 10, bold=True, align="centre")


def heroes_on_minimap(paint: Painter, field: Battlefield, seat: int | None) -> None:
    """Each one's face, in a ring of its colour. The seat's own are larger, ringed in white, and on top."""
    visible_units = field.visible_units
    visuals = field.visuals
    rows = np.flatnonzero(visible_units.level > 0)[:_MOST_LEVELS].tolist()
    for row in sorted(rows, key=lambda row: visible_units.owner[row] == seat):
        owner = visible_units.owner.item(row)
        side = _MINIMAP_HERO + 4 * (owner == seat)
        within = Rect(*field.minimap.rect).inset(side / 2)
        x, y = np.clip(field.minimap.to_screen(field.positions[row]), within[:2], (within.right, within.top)).tolist()
        badge = Rect(x - side / 2, y - side / 2, side, side)
        colour = theme.WHITE if owner == seat else visuals.rgb(owner)
        paint.picture(badge, ("hero's ring", colour), partial(_ring, colour))
        paint.icon(badge.inset(2), visuals.art[visible_units.kind[row]], int(visuals.colour[owner]))


def _ring(colour: Ink, width: int, height: int) -> Image.Image:
    picture = Image.new("RGBa", (4 * width, 4 * height))
    box = 0, 0, picture.width - 1, picture.height - 1
    ImageDraw.Draw(picture).ellipse(box, (*theme.RAISED, 255), (*colour, 255), picture.width // 7)
    return picture.reduce(4)


def grid_for(most: Rect, session: MatchPresenter, rows: Array) -> Rect:
    """The part of `most`, from its bottom left, that `many` needs."""
    columns, cells = _cells(most, session, rows)
    lines = math.ceil(len(cells) / columns)
    width = theme.grid_length(math.ceil(len(cells) / lines), _CELL)
    return most._replace(width=width, height=theme.grid_length(lines, _CELL))


def _cells(rect: Rect, session: MatchPresenter, rows: Array) -> tuple[int, list[Array]]:
    """How many columns fit, and the rows that each cell stands for."""
    visible_units = session.field.visible_units
    columns = max(int((rect.width + theme.GAP) // (_CELL + theme.GAP)), 1)
    room = columns * int((rect.height + theme.GAP) // (_CELL + theme.GAP))
    sorts = visible_units.kind[rows] * len(session.field.visuals.colour) + visible_units.owner[rows]
    if len(rows) <= room:
        return columns, list(rows[sorts.argsort(kind="stable"), None])
    return columns, [rows[sorts == sort] for sort in np.unique(sorts)[:room]]


def many(paint: Painter, rect: Rect, session: MatchPresenter, rows: Array, input_state: InputState) -> None:
    """A cell for each unit, or when they would not fit, for each kind."""
    visible_units = session.field.visible_units
    visuals = session.field.visuals
    selection = session.selection
    columns, cells = _cells(rect, session, rows)

    def pick(handles: Array, alike: Array) -> None:
        selection.narrow(alike if input_state.ctrl else handles, remove=input_state.shift)
        if session.controller:
            session.controller.set_mode()

    for index, members in enumerate(cells):
        cell = rect.cell(index, columns, _CELL)
        kind = int(visible_units.kind[members[0]])
        health = float(visible_units.health[members].sum()) / len(members)
        widgets.tile(paint, cell)
        face = Rect(cell.left + 6, cell.bottom + 9, _CELL - 12, _CELL - 12)
        paint.icon(face, visuals.art[kind], int(visuals.colour[visible_units.owner[members[0]]]))
        widgets.bar(paint, Rect(cell.left + 2, cell.bottom + 2, _CELL - 4, 6), health, theme.health_ink(health))
        if len(members) > 1:
            paint.text(str(len(members)), cell.right - 1, cell.top - 9, size=13, bold=True, align="right", shadow=True)
        title = session.field.match_info.kinds[kind].title
        advice = f"Click selects it, shift takes it out, {CTRL_WITH_CLICK} selects its kind."
        tip = [(title, theme.GOLD), (advice, theme.FAINT)]
        alike = visible_units.handle[rows[visible_units.kind[rows] == kind]]
        paint.spot(cell, f"selected {index}", partial(pick, visible_units.handle[members], alike), tip)
