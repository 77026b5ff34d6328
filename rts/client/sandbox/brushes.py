"""The tools that are dragged over the map: units, ground and the eraser."""

import math
from functools import partial

import numpy as np

from rts.client.battlefield.visible_units import some
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.render.overlay import RED, Overlay
from rts.client.sandbox.tool import Bench, Tool, line
from rts.engine.ecs.table import Array
from rts.match.sandbox import edits
from rts.sim.core import public_handles, scenario_powers, spawning
from rts.sim.core.authority import SCENARIO
from rts.sim.movement.terrain import footprint

_COUNTS = (1, 5, 10, 25, 50, 100, 500)
_SIZES = (1, 2, 3, 5, 8, 13)
_GROUNDS = {
    "Grass": (".", (96, 140, 64)), "Dirt": ("G", (150, 120, 84)), "Marsh": ("S", (70, 116, 96)),
    "Brush": ("B", (140, 176, 60)),
    "Rock": ("@", (150, 146, 138)), "Trees": ("T", (30, 96, 50)), "Water": ("W", (50, 120, 190)),
}  # fmt: skip
_HEIGHTS = {"Low": (0, (70, 104, 52)), "Ramp": (1, (140, 140, 84)), "High": (2, (176, 190, 110))}
_BRUSHES = _GROUNDS | _HEIGHTS
_CELL = 44
_LEFT = 210
_PITCH = 2.3  # radii from one of a crowd to the next
_MOST_PREVIEWED = 4000  # tiles


class UnitBrush(Tool):
    note = "Click or drag on the map."
    uses_ground = True

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.prefab = "ranger"
        self.count = 5
        self._last = np.zeros(2)

    def panel(self, paint: Painter, room: Rect) -> None:
        catalog = self.session.game.world.catalog
        visuals = self.session.field.visuals
        self.bench.choose_side(paint, line(paint, room, 0, "Side"))
        widgets.stepper(
            paint, line(paint, room, 1, "Brush"), "count", self.count, _COUNTS, partial(setattr, self, "count")
        )
        paint.text(
            catalog.title(catalog.kind(self.prefab)), room.left, room.top - 80, theme.GOLD, 16, bold=True, room=196
        )
        grid = room._replace(left=room.left + _LEFT, width=room.width - _LEFT)
        columns = max(int((grid.width + theme.GAP) // (_CELL + theme.GAP)), 1)
        kinds = sorted(
            range(len(catalog.prefabs)), key=lambda kind: (visuals.is_building[kind], bool(catalog.prefabs[kind].hero))
        )
        for index, kind in enumerate(self.pages.in_view(paint, line(paint, room, 3, ""), kinds, 3 * columns)):
            cell = grid.cell(index, columns, _CELL)
            prefab = catalog.prefabs[kind]
            widgets.tile(paint, cell, is_on=prefab.name == self.prefab)
            paint.icon(cell.inset(4), visuals.art[kind], int(visuals.colour[self.bench.side]))
            tip = [(catalog.title(kind), theme.GOLD), (prefab.look.description if prefab.look else "", theme.TEXT)]
            paint.spot(cell, f"prefab {prefab.name}", partial(setattr, self, "prefab", prefab.name), tip)

    def preview(self, overlay: Overlay, point: Array | None) -> None:
        world = self.session.game.world
        visuals = self.session.field.visuals
        prefab = world.scene.prefabs[self.prefab]
        if point is not None and prefab.building:
            centre = spawning.aligned(world, point, prefab.body.radius)
            shape = visuals.shape[world.catalog.kind(self.prefab)]
            overlay.ghost(centre, prefab.body.radius, shape, allowed=self._has_room(point))
        elif point is not None:
            overlay.circles(point, self._width / 2, visuals.rgb(self.bench.side), bold=True)

    def stroke(self, point: Array, *, is_first: bool) -> None:
        game = self.session.game
        prefab = game.prefabs[self.prefab]
        if prefab.building and not self._has_room(point):
            if is_first:
                self.session.notices.post("Something is in the way", "refusal")
        elif is_first or math.dist(point, self._last) >= self._width:
            self._last = point
            player = None if prefab.may_be_neutral or not game.players else game.players[self.bench.side]
            try:
                with self.bench.editing():
                    game.spawn(self.prefab, 1 if prefab.building else self.count, at=point, player=player)
            except ValueError as error:
                self.bench.refuse(error)
            self.bench.history.set_up()

    @property
    def _width(self) -> float:
        prefab = self.session.game.prefabs[self.prefab]
        return prefab.body.radius * (2 if prefab.building else _PITCH * math.sqrt(self.count))

    def _has_room(self, point: Array) -> bool:
        world = self.session.game.world
        half = self.session.game.prefabs[self.prefab].body.radius
        return bool(world.terrain.open[footprint(spawning.aligned(world, point, half), half)].all())


class _RoundBrush(Tool):
    uses_ground = True
    size = 3
    _last = np.zeros(2)

    def panel(self, paint: Painter, room: Rect) -> None:
        choose = partial(setattr, self, "size")
        widgets.stepper(paint, line(paint, room, 0, "Brush"), "size", self.size, _SIZES, choose, "{} wide".format)

    def _gaps(self, points: Array, point: Array, *, is_first: bool) -> Array:
        """From points to the way that the pointer has come, so that a quick stroke skips nothing."""
        start = point if is_first else self._last
        self._last = point
        way = point - start
        along = ((points - start) @ way / max(way @ way, 1e-9)).clip(0, 1)
        return np.hypot(*(points - start - np.outer(along, way)).T)


class GroundBrush(_RoundBrush):
    """A stroke takes effect when it ends."""

    note = "Drag on the map."
    panel_size = 1100, 136

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.ground = "Rock"
        self._stroke = np.zeros(self.session.game.map_size[::-1], bool)

    def panel(self, paint: Painter, room: Rect) -> None:
        super().panel(paint, room)
        step = min((room.width - _LEFT) // len(_BRUSHES), 110)
        for index, (name, (value, colour)) in enumerate(_BRUSHES.items()):
            rect = Rect(room.left + _LEFT + index * step, room.top - 104, step - theme.GAP, 104)
            widgets.tile(paint, rect, is_on=name == self.ground)
            paint.fill(rect.inset(6)._replace(bottom=rect.bottom + 44, height=54), colour)
            paint.text(name, rect.middle[0], rect.bottom + 30, bold=True, align="centre")
            note = f"height {value}" if name in _HEIGHTS else "open" if index < 3 else "blocked"
            paint.text(note, rect.middle[0], rect.bottom + 13, theme.FAINT, 12, align="centre")
            paint.spot(rect, name, partial(setattr, self, "ground", name))

    def preview(self, overlay: Overlay, point: Array | None) -> None:
        colour = _BRUSHES[self.ground][1]
        overlay.tiles(some(np.argwhere(self._stroke), _MOST_PREVIEWED)[:, ::-1] + 0.5, colour)
        if point is not None:
            overlay.circles(self._snapped(point), self.size / 2, bold=True)

    def stroke(self, point: Array, *, is_first: bool) -> None:
        point = self._snapped(point)
        ends = np.array([point, point if is_first else self._last])
        left, top = (ends.min(axis=0) - self.size).astype(int).clip(min=0)
        right, bottom = (ends.max(axis=0) + self.size).astype(int) + 1
        near = self._stroke[top:bottom, left:right]
        tiles = np.indices(near.shape).reshape(2, -1).T[:, ::-1] + (left + 0.5, top + 0.5)
        near |= self._gaps(tiles, point, is_first=is_first).reshape(near.shape) <= self.size / 2

    def release(self) -> None:
        if self._stroke.any():
            if self.ground in _HEIGHTS:
                self.bench.change(edits.paint_height, self._stroke, _HEIGHTS[self.ground][0])
            else:
                self.bench.change(edits.paint, self._stroke, _GROUNDS[self.ground][0])
            self._stroke[:] = False

    def _snapped(self, point: Array) -> Array:
        return np.floor(point) + 0.5 if self.size % 2 else np.rint(point)


class Eraser(_RoundBrush):
    note = "Drag over units, buildings and fields."
    panel_size = 560, 112

    def panel(self, paint: Painter, room: Rect) -> None:
        super().panel(paint, room)
        self.bench.choose_side(paint, rect := line(paint, room, 1, "Side"))
        units = self.session.game.units
        for index, label in enumerate(("Erase this side", "Erase everything")):
            button = rect._replace(left=room.left + _LEFT + 160 * index, width=150)
            handles = units.handle if index else units.handle[units.get("body", "owner") == self.bench.side]
            widgets.button(paint, button, label, partial(self._erase, handles))

    def preview(self, overlay: Overlay, point: Array | None) -> None:
        if point is not None:
            overlay.circles(point, self.size / 2, RED, bold=True)

    def stroke(self, point: Array, *, is_first: bool) -> None:
        visible_units = self.session.field.visible_units
        visuals = self.session.field.visuals
        gaps = self._gaps(visible_units.position, point, is_first=is_first) - visuals.radius[visible_units.kind]
        self._erase(visible_units.handle[(gaps <= self.size / 2) & ~visible_units.remembered])

    def _erase(self, handles: Array) -> None:
        if len(handles):
            world = self.session.game.world
            with self.bench.editing():
                scenario_powers.remove(world, SCENARIO, world.units.handle[public_handles.rows_of(world, handles)])
            self.bench.history.set_up()
