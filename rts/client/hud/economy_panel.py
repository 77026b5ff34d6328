"""How the player's economy is doing: each base's workers against its room, and several buildings' queues."""

from functools import partial

import numpy as np

from rts.api.bases import Base
from rts.client.art.palette import resource_colour
from rts.client.hud import theme, widgets
from rts.client.hud.buttons import item_picture
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Rect
from rts.client.session import Session
from rts.content.resources import resource_title
from rts.engine.constants import TICK_RATE
from rts.sim.core import public_handles
from rts.sim.economy import production

_COUNT_EVERY = TICK_RATE // 2
_LEAST_ZOOM = 12.0  # from further out, the gauges would hide the bases
_NOTCH = 8
_LEAST_NOTCH = 4
_WIDEST_GAUGE = 160
_CELL = 26
_PITCH = _CELL + 2
_PADDING = 6
_MOST_QUEUES = 6


class BaseLabels:
    """Under each base, a gauge of its workers. While the base is selected or pointed at, it is in words."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._counted_for: object = None
        self._bases: list[Base] = []

    def draw(self, paint: Painter) -> None:
        session = self._session
        if not session.controller or session.camera.zoom < _LEAST_ZOOM:
            return
        me = session.controller.view
        world = session.game.world
        # While paused, an order should show at once.
        moment = me, world.tick // _COUNT_EVERY, world.command_count if session.game_clock.paused else 0
        if moment != self._counted_for:
            self._counted_for = moment
            self._bases = me.bases
        lines: dict[int, int] = {}  # by building, how many labels it has so far
        for base in self._bases:
            if not base.building or not base.room:
                continue
            handle = int(base.building.handle[0])
            line = lines[handle] = lines.get(handle, 0) + 1
            centre = base.building.position[0]
            radius = base.building.radius[0]
            x, y = session.camera.to_screen(centre + np.array([0, radius])).tolist()
            y += 12 - 26 * line
            place = me.resource_names.index(base.resource)
            ink = theme.GOOD if base.workers >= base.room else resource_colour(place)
            is_hovered = paint.pointer and np.abs(session.camera.to_world(paint.pointer) - centre).max() <= radius
            if is_hovered or handle in session.selection.handles:
                title = resource_title(base.resource) if place else "Workers"
                widgets.label(paint, f"{title} {base.workers} / {base.room}", x, y, ink, 12)
            else:
                _gauge(paint, x, y, base, ink)


def _gauge(paint: Painter, x: float, y: float, base: Base, ink: Ink) -> None:
    """A notch for each worker that there is room for, lit if it is there. Those to spare are yellow."""
    notches = max(base.workers, base.room)
    pitch = min(_NOTCH, _WIDEST_GAUGE / notches)
    rect = Rect(x - notches * pitch / 2, y - 4, notches * pitch, 8)
    paint.fill(rect.inset(-2), (*theme.SHADE, 200))
    paint.fill(rect, theme.EDGE)
    paint.fill(rect._replace(width=base.workers * pitch), theme.GOLD)
    paint.fill(rect._replace(width=min(base.workers, base.room) * pitch), ink)
    for notch in range(1, notches if pitch >= _LEAST_NOTCH else 0):
        paint.fill(rect._replace(left=rect.left + notch * pitch - 1, width=2), theme.SHADE)


class Queues:
    """With several of the player's buildings selected, a row for each that can train. A click cancels an item."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._pages = widgets.Pages()

    def draw(self, paint: Painter, space: Space, left: float) -> None:
        session = self._session
        if not session.controller or len(session.selection.handles) < 2:
            return
        world = session.game.world
        shown = session.field.visible_units
        places = session.selection.rows
        places = places[session.field.visuals.is_building[shown.kind[places]] & (shown.owner[places] == session.seat)]
        rows = public_handles.rows_of(world, shown.handle[places])
        can_train = (rows >= 0) & world.units.has_production[rows] & ~world.units.unfinished[rows]
        buildings = sorted(zip(places[can_train].tolist(), rows[can_train].tolist(), strict=True), key=self._order)
        if len(buildings) < 2:
            return
        lines = min(len(buildings), _MOST_QUEUES) + (len(buildings) > _MOST_QUEUES)
        width = (production.QUEUE_LENGTH + 1) * _PITCH + 2 * _PADDING + 4
        if not (rect := space.lowest(left, width, lines * _PITCH + 2 * _PADDING - 2)):
            return
        widgets.panel(paint, rect)
        room = rect.inset(_PADDING)
        on_page = self._pages.in_view(paint, room._replace(height=_CELL), buildings, _MOST_QUEUES)
        for line, (place, row) in enumerate(on_page):
            self._queue(paint, Rect(room.left, room.top - _CELL - line * _PITCH, _CELL, _CELL), place, row)

    def _order(self, building: tuple[int, int]) -> tuple[int, int]:
        """By kind, and then by age."""
        units = self._session.game.world.units
        return units.kind.item(building[1]), units.owner_spawn_index.item(building[1])

    def _queue(self, paint: Painter, first: Rect, place: int, row: int) -> None:
        session = self._session
        assert session.controller and session.seat is not None
        world = session.game.world
        shown = session.field.visible_units
        handle = int(shown.handle[place])
        kind = int(shown.kind[place])
        item_picture(paint, first, session, kind, session.seat)
        tip = [(world.catalog.title(kind), theme.GOLD), ("Click to select only this one.", theme.TEXT)]
        paint.spot(first, f"producer {handle}", partial(session.selection.select, np.array([handle])), tip)
        for index, item in enumerate(world.units.production_queue[row].tolist()):
            cell = first._replace(left=first.left + 6 + (index + 1) * _PITCH)
            if item == production.EMPTY:
                widgets.well(paint, cell)
                continue
            widgets.tile(paint, cell)
            item_picture(paint, cell.inset(2), session, item, session.seat)
            if not index:
                widgets.bar(paint, cell._replace(height=6), shown.progress[place], theme.CYAN)
            tip = [
                (world.catalog.title(item), theme.GOLD),
                ("Click to cancel. Its whole price comes back.", theme.TEXT),
            ]
            paint.spot(cell, f"queued {index} at {handle}", partial(session.controller.cancel_at, handle, index), tip)
