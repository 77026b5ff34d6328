"""One frame of the world, layer by layer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pyglet.image import Texture

from rts.client.art.atlas import Own
from rts.client.camera import Camera
from rts.client.render.backdrop import Backdrop
from rts.client.render.bodies import LEAST_DOT, SPRITE_ZOOM, Bodies, MovingDots, bars, selection_marks, sprite_layers
from rts.client.render.effects import Effects
from rts.client.render.overlay import Overlay
from rts.client.render.quads import Quads, blending
from rts.client.render.rows import Effect, Mark, Rows, Spell, View
from rts.client.render.sprites import Sprites
from rts.client.render.terrain import Terrain
from rts.client.render.textures import texture, upload
from rts.content.map_art import MapArt


class Renderer:
    """Draws the world into the current GL context, which must outlive it and not be multisampled.

        renderer = Renderer(tiles)                    # a (height, width) uint8 array of map letters
        renderer.set_fog(visible, explored, now)      # whenever sight changes; never, for no fog
        renderer.effects.tracers(a, b, now)           # whenever something happens
        renderer.draw(camera, bodies, now, overlay)   # each frame, before the minimap and the HUD

    `now` is in game seconds. Bodies and effects are drawn whatever the fog, so pass only those that are seen.
    """

    def __init__(
        self,
        tiles: NDArray[np.uint8],
        own: Sequence[Own] = (),
        heights: NDArray[np.uint8] | None = None,
        art: MapArt | None = None,
    ) -> None:
        self.terrain = Terrain(tiles, heights, art)
        self.effects = Effects()
        self.marks = Quads("stroke", "mark", **Mark.__members__)
        self._flames = Quads("stroke", "effect", **Effect.__members__)
        self._scorches = Quads("stroke", "scorch")
        self._backdrop = Backdrop(self.terrain)
        self._dots = MovingDots()
        self.set_looks(own)

    def set_looks(self, own: Sequence[Own]) -> None:
        self._sprites = Sprites(own)

    def set_terrain(
        self, tiles: NDArray[np.uint8], heights: NDArray[np.uint8] | None = None, art: MapArt | None = None
    ) -> None:
        """Show other ground. A map of a new size starts without fog."""
        self.terrain.set_tiles(tiles, heights, art)

    def set_fog(self, visible: NDArray[np.bool_], explored: NDArray[np.bool_], now: float | None = None) -> None:
        """Take two (height, width) arrays. Given `now`, the change fades in over a quarter of a second.

        Leave `now` out while the game is paused, as a fade needs the clock to run.
        """
        self.terrain.fog.set(self.terrain.with_faces(visible), self.terrain.with_faces(explored), now)

    def draw(self, camera: Camera, bodies: Bodies, now: float, overlay: Overlay | None = None) -> None:
        """Cover the whole viewport. There is no need to clear it first."""
        width, height = camera.viewport
        left, top, right, bottom = camera.to_world([(0, height), (width, 0)]).ravel().tolist()
        view = self._backdrop.draw(View(left, top, right, bottom, 1 / camera.zoom), now)
        close = camera.zoom >= SPRITE_ZOOM
        across, down = self.terrain.size
        if close or (right - left) * (bottom - top) < across * down / 2:  # or else it would leave out too few to pay
            bodies = bodies.within(view)
        scorches, wrecks, flames, spells = self.effects.playing(view, now)
        overlay = overlay or Overlay()
        lines, projectiles, ghosts, footprints = overlay.layers(view)

        with blending():
            if overlay.wash:
                self._wash(*overlay.wash, view)
            self._scorches.draw(scorches, view)
            self._sprites.draw(wrecks, view)
            self.marks.draw(lines, view)
            if close:
                layers = sprite_layers(bodies)
                self._sprites.draw(layers.buildings, view)
                self.marks.draw(selection_marks(bodies, view), view)
                self._sprites.draw(layers.walkers, view)
                self._sprites.draw(layers.flyers, view)
            else:
                self.marks.draw(selection_marks(bodies, view), view)
                self.marks.draw(self._dots.of(bodies, view, LEAST_DOT), view)
            self._flames.draw(np.concatenate((flames, projectiles)), view)
            if len(spells := np.concatenate((*overlay.signs, spells))):
                self._spells.draw(spells, view)
            self._sprites.draw(ghosts, view)
            self.marks.draw(footprints, view)
            self.marks.draw(np.concatenate((overlay.circle_marks(view), overlay.arrow_marks(view))), view)
            if close:
                self.marks.draw(bars(bodies, view), view)

    def _wash(self, texels: NDArray[np.uint8], row: Rows, view: View) -> None:
        quads, sheet = self._washing
        upload(sheet, texels)
        quads.draw(row, view)

    @cached_property
    def _spells(self) -> Quads:
        return Quads("stroke", "spell", **Spell.__members__)

    @cached_property
    def _washing(self) -> tuple[Quads, Texture]:
        return Quads("picture", "picture"), texture(np.zeros((1, 1, 4), np.uint8))
