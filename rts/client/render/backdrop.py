"""Keeps the fogged ground from one frame to the next.

On a software renderer even the simplest shader takes most of a frame to fill the screen, while a plain copy
is nearly free. So the ground stays in a surface of the screen's size. A pan slides it by whole pixels, and
only the strips that this uncovers, and those where the fog is changing, are drawn again.
"""

import numpy as np
from numpy.typing import NDArray
from pyglet import gl

from rts.client.render.quads import current_viewport
from rts.client.render.rows import View
from rts.client.render.terrain import Terrain
from rts.client.render.textures import Surface

_BEYOND_THE_MAP = (0.0, 0.005, 0.02, 1.0)
_NOWHERE = np.empty((0, 4))


class Backdrop:
    """Its surfaces hold the top row first, like a software renderer's window, or copying is slow."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._shown = Surface(1, 1)
        self._spare = Surface(1, 1)
        self._setting: object = None  # whatever, when it changes, spoils the whole picture
        self._corner = 0, 0  # of the picture, in pixels from the map's top left
        self._fog = 0, 1.0  # its revision and its fade
        self._fading = _NOWHERE  # areas that were drawn in mid-fade

    def draw(self, wanted: View, now: float) -> View:
        """Fill the viewport, and return the view moved to a whole pixel, as it was drawn."""
        left, bottom, width, height = current_viewport()
        width, height = max(width, 1), max(height, 1)
        texel = wanted.pixel * round((wanted.right - wanted.left) / wanted.pixel) / width
        x, y = round(wanted.left / texel), round(wanted.top / texel)
        view = View(x * texel, y * texel, (x + width) * texel, (y + height) * texel, wanted.pixel)
        if self._shown.size != (width, height):
            self._shown = Surface(width, height)
            self._spare = Surface(width, height)

        setting = width, height, texel, self._terrain.revision
        slide = (self._corner[0] - x, self._corner[1] - y) if setting == self._setting else (width, height)
        self._setting = setting
        self._corner = (x, y)
        stale = np.concatenate((self._slide(*slide, view), self._fog_changes(view, now)))
        if len(stale):
            if np.prod(stale[:, 2:] - stale[:, :2], axis=1).sum() >= width * height * texel**2:
                stale = np.array([view[:4]])
            with self._shown.drawing():
                self._terrain.draw(view, stale, now)
        self._shown.copy_to(left, bottom + height, left + width, bottom)
        return view

    def _slide(self, right: int, down: int, view: View) -> NDArray[np.float64]:
        """Move the picture by some pixels, and return the areas that this uncovers."""
        if not right and not down:
            return _NOWHERE
        width, height = self._shown.size
        kept = abs(right) < width and abs(down) < height
        with self._spare.drawing():
            gl.glClearColor(*_BEYOND_THE_MAP)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            if kept:
                self._shown.copy_to(right, down, right + width, down + height)
        self._shown, self._spare = self._spare, self._shown
        if not kept:
            return np.array([view[:4]])
        strips = (
            (0, 0, right, height) if right > 0 else (width + right, 0, width, height),
            (0, 0, width, down) if down > 0 else (0, height + down, width, height),
        )
        return np.multiply(strips, (view.right - view.left) / width) + view[:2] * 2

    def _fog_changes(self, view: View, now: float) -> NDArray[np.float64]:
        """The areas in view whose light differs from the last frame's."""
        fog = self._terrain.fog
        before = self._fog
        self._fog = (fog.revision, fog.fade(now))
        if before == self._fog:
            return _NOWHERE
        unfinished = self._fading
        self._fading = fog.changed if self._fog[1] < 1 else _NOWHERE
        if fog.revision == before[0]:
            areas = fog.changed
        elif fog.revision == before[0] + 1:
            areas = np.concatenate((unfinished, fog.changed))
        else:
            return np.array([view[:4]])
        # The light of the map's outermost tiles also falls on the margin beyond them.
        areas = np.where(areas < 0, -np.inf, np.where(areas > self._terrain.size * 2, np.inf, areas))
        areas = np.clip(areas, view[:2] * 2, view[2:4] * 2)
        return areas[(areas[:, :2] < areas[:, 2:]).all(axis=1)]
