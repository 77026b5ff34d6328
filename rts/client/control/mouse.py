"""Clicks and drags on the battlefield and the minimap."""

import math
import time

from rts.client.battlefield.visible_units import VisibleUnits, body_at
from rts.client.control.building_row import BuildingRow
from rts.client.input_state import Button, InputState, Pixel
from rts.client.match_presenter import MatchPresenter
from rts.engine.ecs.table import Array

DOUBLE_SECONDS = 0.35

_DRAG = 5  # pixels; a shorter drag is a click
_SLACK, _MINIMAP_SLACK = 6, 2  # pixels by which a click may miss


class Mouse:
    def __init__(self, session: MatchPresenter, input_state: InputState) -> None:
        self._session = session
        self._input_state = input_state
        self._anchor: Array | None = None  # in tiles, so that the box stays on the ground while the camera moves
        self._last_click = (-math.inf, -1)  # when, and on which handle

    @property
    def is_down(self) -> bool:
        return self._anchor is not None

    def box(self, at: Pixel) -> tuple[Pixel, Pixel] | None:
        """Two corners of the selection box, if the pointer has been dragged far enough to make one."""
        if self._anchor is None:
            return None
        x, y = self._session.camera.to_screen(self._anchor).tolist()
        return ((x, y), at) if math.dist((x, y), at) >= _DRAG else None

    def row_at(self, at: Pixel) -> int | None:
        """The body under the pointer, on the battlefield."""
        field = self._session.field
        camera = self._session.camera
        return body_at(field.visible_units, field.visuals, camera.to_world(at), _SLACK / camera.zoom)

    def press(self, at: Pixel, button: Button, *, on_minimap: bool) -> bool:
        """Whether the press was used."""
        controller = self._session.controller
        if controller and (controller.wants_point or controller.row or controller.is_pinging) and button == "right":
            controller.cancel_mode()
        elif controller and controller.is_pinging and button == "left":
            controller.ping(self._aim(at, on_minimap)[0])
        elif controller and button == ("left" if controller.wants_point else "right"):
            if on_minimap and controller.placing:
                return False
            if controller.placing:
                prefab = controller.view.prefabs[controller.placing]
                controller.row = BuildingRow(prefab, self._session.camera.to_world(at), controller.view.map_size)
            point, handle = self._aim(at, on_minimap)
            if on_minimap and controller.aiming == "attack":
                handle = None  # an army that was sent at one building would ignore the defenders on its way
            controller.point_at(point, handle, queue=self._input_state.shift)
        elif button == "left" and not on_minimap:
            self._anchor = self._session.camera.to_world(at)
        else:
            return False
        return True

    def release(self, at: Pixel, button: Button) -> None:
        session = self._session
        shift = self._input_state.shift
        if button == "left" and session.controller:
            session.controller.finish_row(session.camera.to_world(at))
        if button != "left" or self._anchor is None:
            return
        if self.box(at):
            session.selection.box(self._anchor, session.camera.to_world(at), shift=shift)
        elif (row := self.row_at(at)) is None:
            session.selection.click(None, shift=shift)
        else:
            then, last = self._last_click
            now = time.monotonic()
            handle = int(session.field.visible_units.handle[row])
            # With shift, a second click on a unit that the first one added takes it out again.
            is_double = handle == last and now - then < DOUBLE_SECONDS and not shift
            self._last_click = now, handle
            if is_double or self._input_state.ctrl:
                session.selection.alike(row, session.camera.visible, shift=shift)
            else:
                session.selection.click(row, shift=shift)
        self._anchor = None
        if session.controller:
            session.controller.set_mode()

    def let_go(self) -> None:
        self._anchor = None
        if self._session.controller:
            self._session.controller.row = None

    def _aim(self, at: Pixel, on_minimap: bool) -> tuple[Array, int | None]:
        """A point of the map, and the handle of what is there. On the minimap, only buildings and fields count."""
        field = self._session.field
        if on_minimap:
            point = field.minimap.to_world(at)
            fixed = field.visuals.is_building[field.visible_units.kind]
            visible_units = VisibleUnits._make(column[fixed] for column in field.visible_units)
            row = body_at(visible_units, field.visuals, point, _MINIMAP_SLACK * field.minimap.tiles_a_pixel)
        else:
            point = self._session.camera.to_world(at)
            visible_units = field.visible_units
            row = self.row_at(at)
        return point, None if row is None else int(visible_units.handle[row])
