"""The view of the world: bodies between two ticks, effects, fog and the minimap."""

from collections.abc import Sequence

import numpy as np

from rts.client.battlefield import defences, event_vfx, spells
from rts.client.battlefield.event_vfx import unit_vectors
from rts.client.battlefield.leaps import Leaps
from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.visible_units import FogArrays, VisibleUnits, bodies_of, match, missiles_over, visible_to
from rts.client.camera import Camera
from rts.client.render import Bodies, Overlay, Projectile
from rts.client.render.bodies import SPRITE_ZOOM
from rts.client.render.minimap import Minimap
from rts.client.render.quads import current_viewport, viewport
from rts.client.render.renderer import Renderer
from rts.content.tile_map import TileMap
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.frame import NO_STUMPS, Frame, MatchInfo, Missiles
from rts.sim.vision.fog_filter import Record, sees

_FLASH_SECONDS = 0.14


class Battlefield:
    """Needs a current GL context.

    field = Battlefield(match_info, frame, team, fog)
    field.advance(frame, records, fog)              # after each tick
    field.cut(frame, team, fog)                     # after a seek, a load or a change of viewer
    field.restage(match_info)                         # after an edit to the scene, and before the next frame
    field.draw(camera, blend, selected, overlay)    # each frame
    field.draw_minimap(camera)
    """

    def __init__(self, match_info: MatchInfo, frame: Frame, team: int | None, fog: FogArrays) -> None:
        self.match_info = match_info
        self.visuals = PrefabVisuals(match_info)
        self._renderer = Renderer(match_info.tiles, self.visuals.own, match_info.heights, match_info.art)
        self.ground = TileMap(match_info.tiles, heights=match_info.heights)
        """The map as it is drawn, without the trees that the viewer knows to have fallen."""
        self._stumps = NO_STUMPS.position
        self.minimap = Minimap(self._renderer, (0, 0, 1, 1))
        self.cut(frame, team, fog)

    def set_scene(self, match_info: MatchInfo) -> None:
        """Switch to the terrain and the sprites of an edited scene. Its map has the same size."""
        before = self.match_info
        own = self.visuals.own
        self.match_info = match_info
        self.visuals = PrefabVisuals(match_info)
        if self.visuals.own != own:
            self._renderer.set_looks(self.visuals.own)
        is_same = np.array_equal(match_info.tiles, before.tiles) and np.array_equal(match_info.heights, before.heights)
        if not is_same or match_info.art is not before.art:
            self._repaint_ground()

    def _show_stumps(self) -> None:
        stumps = self.frame.stumps
        if len(stumps.position) or len(self._stumps):
            known = stumps.position[sees(self.team, stumps.seen_by)]
            if not np.array_equal(known, self._stumps):
                self._stumps = known
                self._repaint_ground()

    def _repaint_ground(self) -> None:
        self.ground = TileMap(self.match_info.tiles, heights=self.match_info.heights).with_stumps(self._stumps)
        self._renderer.set_terrain(self.ground.tiles, self.ground.heights, self.match_info.art)

    def cut(self, frame: Frame, team: int | None, fog: FogArrays) -> None:
        """Show a frame as a team sees it, or with None all of it, and forget whatever came before."""
        self.team = team
        self.frame = frame
        self._show_stumps()
        self.now = frame.tick / TICK_RATE
        self.visible_units: VisibleUnits = visible_to(team, frame, self.visuals)
        self._missiles: Missiles = missiles_over(fog and fog[0], frame.missiles)
        self._before = self.visible_units
        self._missiles_before = self._missiles
        self._hit_at = np.full(len(self.visible_units.handle), -np.inf)
        self._rest: Bodies | None = None
        self._selected = self.visible_units.handle[:0]
        self._leaps = Leaps()
        self._renderer.effects.clear()
        self.minimap.clear()
        self._fog = fog or (np.ones(self.match_info.tiles.shape, bool),) * 2
        self._renderer.set_fog(*self._fog)

    def advance(self, frame: Frame, records: Sequence[Record], fog: FogArrays) -> None:
        """Go on to the next tick, or take in what a command has changed within this one.

        `records` are what `fog_filter.events_to_show` gives for its team.
        """
        last = self.visible_units
        self.visible_units = visible_to(self.team, frame, self.visuals)
        if frame.tick != self.frame.tick:
            self._before = last
            self._missiles_before = self._missiles
        self.frame = frame
        self._show_stumps()
        self._missiles = missiles_over(fog and fog[0], frame.missiles)
        self._rest = None
        start = (frame.tick - 1) / TICK_RATE
        self._hit_at = _carried(
            last.handle, self._hit_at, self.visible_units.handle, np.full(len(self.visible_units.handle), -np.inf)
        )
        for record in records:
            event_vfx.add_effects(self._renderer.effects, record, self.visuals, last)
            defences.add_effects(self._renderer.effects, record, self.visuals)
            self._leaps.note(record)
            if record["kind"] == "damaged":
                rows = self.visible_units.rows_of(record["handle"][record["amount"] > 0])
                self._hit_at[rows[~self.visible_units.remembered[rows]]] = start
        spells.add_effects(self._renderer.effects, records, self.team, self.visuals)
        if fog and not all(map(np.array_equal, fog, self._fog)):
            self._fog = fog
            self._renderer.set_fog(*fog, start)

    def draw(self, camera: Camera, blend: float, selected: Array, overlay: Overlay) -> None:
        """Fill the camera's viewport, from the window's bottom left. `selected` holds handles.

        `blend` runs from 0 at the tick before to 1 at this one. Past 1 the bodies rest, and effects play on.
        """
        self.now = (self.frame.tick - 1 + blend) / TICK_RATE
        self._bodies = self._bodies_at(min(blend, 1.0), selected, is_close=camera.zoom >= SPRITE_ZOOM)
        shots = self._missiles
        earlier = self._missiles_before
        if len(shots.handle):
            origin = _carried(earlier.handle, earlier.position, shots.handle, shots.position)
            style = np.where((self.visuals.shot == "missile")[shots.kind], Projectile.MISSILE, Projectile.SHELL)
            style[self.visuals.is_organic[shots.kind]] = Projectile.ACID
            place = origin + (shots.position - origin) * min(blend, 1.0)
            overlay.projectiles(place, unit_vectors(shots.aim - origin), style)
        if camera.zoom >= SPRITE_ZOOM:
            spells.mark(overlay, self.visible_units, self.positions, self.visuals, self.now)
        width = current_viewport()[2]
        with viewport(0, 0, width, round(camera.viewport[1] * width / camera.viewport[0])):
            self._renderer.draw(camera, self._bodies, self.now, overlay)

    @property
    def positions(self) -> Array:
        """Where `draw` last put each of `visible_units`."""
        return self._bodies.position

    def draw_minimap(self, camera: Camera) -> None:
        """Show the tick that `draw` last did, in `minimap.rect`."""
        self.minimap.draw(camera, self._rest or self._bodies, self.now)

    def _bodies_at(self, blend: float, selected: Array, *, is_close: bool) -> Bodies:
        """Only what changes between ticks is worked out for each frame. From afar, facing and flashes do not show."""
        if self._rest is None or not np.array_equal(selected, self._selected):
            self._rest = bodies_of(self.visible_units, self.visuals, self.team, selected)
            self._selected = selected
            visible_units = self.visible_units
            before = self._before
            rows, found = match(before.handle, visible_units.handle)
            self._stride = _change(before.position, visible_units.position, rows, found)
            self._turn = _change(before.facing, visible_units.facing, rows, found)
        bodies = self._rest.moved(position=self.visible_units.position + self._stride * (blend - 1))
        if not is_close:
            return bodies
        bodies = self._leaps.lifted(bodies, self.visible_units.handle, self.now)
        if self.visible_units.cloaked.any():
            bodies = bodies.moved(opacity=defences.opacities(self.visible_units, self.now))
        flash = np.clip(1 - (self.now - self._hit_at) / _FLASH_SECONDS, 0, 1)
        flash[self.visuals.is_building[self.visible_units.kind]] /= 3  # a building under fire would strobe
        return bodies.moved(facing=unit_vectors(self.visible_units.facing + self._turn * (blend - 1)), hit=flash)


def _change(old: Array, new: Array, rows: Array, found: Array) -> Array:
    """Each new point less the old one in its row, or zero where none is found."""
    change = new - old.take(rows, axis=0, mode="clip") if len(old) else np.zeros_like(new)
    change[(~found).nonzero()[0]] = 0
    return change


def _carried(old_handles: Array, old_values: Array, handles: Array, defaults: Array) -> Array:
    """Each handle's old value, or its default if it is new."""
    rows, found = match(old_handles, handles)
    values = old_values.take(rows, axis=0, mode="clip") if len(old_values) else defaults.copy()
    new = (~found).nonzero()[0]
    values[new] = defaults[new]
    return values
