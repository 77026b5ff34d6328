"""The ground.

Painting ground is too slow to do each frame on a software renderer, so it is painted in chunks, as they come
into view, into a cache a little larger than the screen. The cache wraps round: chunk (i, j) always has the
slot (i, j) modulo its size. Drawing then reads one texel of ground and one of fog a pixel, whatever the map.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rts.client.render import ground
from rts.client.render.fog import Fog
from rts.client.render.map_art import ArtPainter
from rts.client.render.quads import Quads, current_viewport
from rts.client.render.rows import View, rows
from rts.client.render.textures import Surface, bind, texture
from rts.content.map_art import MapArt

_CHUNK = 64  # texels
_MAX_DENSITY = math.sqrt(2)  # texels a pixel; the cache's scale is the power of two nearest to the zoom
_MARGIN = 12  # tiles past the map's edge, over which its ground fades out


class Terrain:
    """Draws a (height, width) array of map letters, and one of heights if the ground is not level.

    A map's own picture is painted over that ground.
    """

    def __init__(
        self, tiles: NDArray[np.uint8], heights: NDArray[np.uint8] | None = None, art: MapArt | None = None
    ) -> None:
        self._art: ArtPainter | None = None
        self._painter = Quads("chunk", "paint", MARGIN=_MARGIN)
        self._screen = Quads("ground", "ground")
        self._noise = texture(ground.noise(), repeat=True)
        self._cache = Surface(_CHUNK, _CHUNK, repeat=True)
        self._held = np.full((1, 1, 3), np.nan)  # for each slot: the chunk's column, row and scale
        self.size = (0, 0)
        self.revision = 0
        self.set_tiles(tiles, heights, art)

    def set_tiles(
        self, tiles: NDArray[np.uint8], heights: NDArray[np.uint8] | None = None, art: MapArt | None = None
    ) -> None:
        """Show other ground. A map of a new size starts without fog."""
        if tiles.ndim != 2 or tiles.dtype != np.uint8 or not tiles.size:
            raise ValueError(f"Terrain is a (height, width) uint8 array, not {tiles.dtype} {tiles.shape}.")
        rock, water, trees, dirt, marsh, brush = ground.covers(tiles)
        self._cover = texture(np.stack((rock, water, trees, dirt), axis=-1) * np.uint8(255))
        inland = [ground.inland(each) for each in (rock, water, trees)]
        self._depth = texture(np.stack((*inland, marsh * np.uint8(255)), axis=-1))
        self._brush = texture(np.stack((brush * np.uint8(255),) * 4, axis=-1))
        self._relief = texture(ground.relief(np.zeros_like(tiles) if heights is None else heights))
        self._top = 0.0 if heights is None else float(np.ptp(heights))
        self._is_obstacle = ground.obstacles(tiles, heights)
        if art is not (self._art and self._art.art):
            self._art = ArtPainter(art) if art else None
        if self._art:
            self._art.set_tiles(tiles)
        self._held[:] = np.nan
        self.revision += 1
        if self.size != tiles.shape[::-1]:
            self.size = tiles.shape[1], tiles.shape[0]
            self.fog = Fog(self.size)

    def with_faces(self, lit: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Some tiles, and the rock, trees and cliffs beside them."""
        if lit.shape != self._is_obstacle.shape:
            return lit  # the fog will refuse it
        return ground.with_faces(lit, self._is_obstacle)

    def draw(self, view: View, areas: NDArray[np.float64], now: float) -> None:
        """Draw (n, 4) rectangles of a view that fills the viewport, with its top row first."""
        _, _, width, height = current_viewport()
        scale = 2.0 ** round(math.log2(width / (view.right - view.left)))
        self._fit_cache(width, height)
        self._paint_missing(view, scale)
        across, down = self._cache.size
        flipped = view._replace(top=view.bottom, bottom=view.top)
        margin = 0 if self._art else _MARGIN  # our ground would not match a map's own picture
        self.show(self._cache, (across / scale, down / scale), flipped, areas, now, margin)

    def overview(self, width: int, height: int) -> Surface:
        """The whole map, painted at a size in texels."""
        surface = Surface(width, height)
        with surface.drawing():
            self._paint(np.array([[0, 0, *self.size]]), np.array([[0, 0, 1, 1]]), width / self.size[0])
        return surface

    def show(
        self,
        painted: Surface,
        span: tuple[float, float],
        view: View,
        areas: NDArray[np.float64],
        now: float,
        margin: float = 0.0,
    ) -> None:
        """Draw (n, 4) rectangles of fogged ground, from a painting that covers `span` tiles.

        It reaches `margin` tiles past the map.
        """
        bind(painted.texture, self.fog.texture)
        batch = rows(areas[:, :2], areas[:, 2:])
        self._screen.draw(
            batch, view, painting=0, fog=1, span=span, map_size=self.size, margin=float(margin), fade=self.fog.fade(now)
        )

    def _fit_cache(self, width: int, height: int) -> None:
        across, down = (math.ceil(side * _MAX_DENSITY / _CHUNK) + 2 for side in (width, height))
        if across > self._held.shape[0] or down > self._held.shape[1]:
            self._cache = Surface(across * _CHUNK, down * _CHUNK, repeat=True)
            self._held = np.full((across, down, 3), np.nan)

    def _paint_missing(self, view: View, scale: float) -> None:
        side = _CHUNK / scale
        texel = 1 / scale
        first = (np.maximum((view.left, view.top), -_MARGIN) - texel) // side
        last = (np.minimum((view.right, view.bottom), np.add(self.size, _MARGIN)) + texel) // side
        chunks = np.indices(np.maximum(last - first + 1, 0).astype(int)).reshape(2, -1).T + first.astype(int)
        wanted = np.column_stack((chunks, np.full(len(chunks), scale)))
        counts = self._held.shape[:2]
        slots = chunks % counts
        missing = (self._held[slots[:, 0], slots[:, 1]] != wanted).any(axis=1)
        if missing.any():
            self._held[slots[:, 0], slots[:, 1]] = wanted
            chunks = chunks[missing]
            slots = slots[missing]
            with self._cache.drawing():
                self._paint(
                    np.hstack((chunks, chunks + 1)) * side,
                    np.hstack((slots, slots + 1)) / (counts * 2),
                    scale,
                )

    def _paint(self, areas: NDArray[np.generic], targets: NDArray[np.generic], scale: float) -> None:
        """Paint (n, 4) rectangles of the world into rectangles of the surface, where it runs from 0 to 1."""
        bind(self._cover, self._depth, self._noise, self._relief, self._brush)
        batch = rows(areas[:, :2], areas[:, 2:], tint=targets)
        self._painter.draw(
            batch,
            View(0, 1, 1, 0, 1 / scale),
            cover=0,
            depth=1,
            grain=2,
            relief=3,
            brush=4,
            map_size=self.size,
            summit=self._top,
        )
        if self._art:
            self._art.paint(areas, targets)
