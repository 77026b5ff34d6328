"""The camera: which part of the map is on the screen.

The world is in tiles, from the top left, with y downward. The screen is in pixels, from the bottom left, with
y upward. Panels cover parts of the lowest `inset` pixels, so `centre` is shown in the middle of what is above them,
and the map's bottom edge can be raised clear of them.
Every change ends clamped, so the camera never strays from the map.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

DEFAULT_ZOOM = 32.0
MAX_ZOOM = 80.0

_GLIDE = 0.3  # seconds to cover two thirds of the way
_FLIP = np.array([1.0, -1.0])


class Camera:
    """`map_size` is (width, height) in tiles, `viewport` the same in pixels, and `zoom` pixels a tile."""

    def __init__(
        self,
        map_size: tuple[int, int],
        viewport: tuple[int, int],
        *,
        inset: float = 0.0,
        zoom: float = DEFAULT_ZOOM,
    ) -> None:
        self.map_size = map_size
        self.zoom = zoom
        self.inset = inset
        self.centre: NDArray[np.float64] = np.array(map_size) / 2
        self.resize(viewport)

    @property
    def min_zoom(self) -> float:
        """The zoom that shows the whole map above the HUD."""
        return min(float((self._clear_size / self.map_size).min()), DEFAULT_ZOOM)

    @property
    def visible(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, in tiles, of what shows. It may reach past the map."""
        width, height = self.viewport
        left, top, right, bottom = self.to_world([(0, height), (width, 0)]).ravel().tolist()
        return left, top, right, bottom

    def to_screen(self, points: ArrayLike) -> NDArray[np.float64]:
        """Tiles to pixels, for one point or an (n, 2) array."""
        return (np.asarray(points, dtype=np.float64) - self.centre) * (self.zoom * _FLIP) + self._middle

    def to_world(self, pixels: ArrayLike) -> NDArray[np.float64]:
        """Pixels to tiles, for one point or an (n, 2) array."""
        return (np.asarray(pixels, dtype=np.float64) - self._middle) / (self.zoom * _FLIP) + self.centre

    def look_at(self, point: ArrayLike) -> None:
        """Centre on a point, as nearly as the map's edges allow."""
        size = np.array(self.map_size)
        half = np.minimum(self._clear_size / self.zoom, size) / 2
        self.centre = np.clip(np.asarray(point, dtype=np.float64), half, size - half)

    def glide_to(self, point: NDArray[np.float64], seconds: float) -> None:
        """Close on a point, for so many seconds of real time."""
        self.look_at(point + (self.centre - point) * np.exp(-seconds / _GLIDE))

    def pan(self, right: float, up: float) -> None:
        """Move the camera by screen pixels. To drag the map, pass the mouse's motion negated."""
        self.look_at(self.centre + _FLIP * (right, up) / self.zoom)

    def zoom_by(self, factor: float, about: ArrayLike | None = None) -> None:
        """Magnify, keeping the ground under the screen point `about` (by default the middle) where it is."""
        pixel = self._middle if about is None else about
        anchor = self.to_world(pixel)
        self.zoom = min(max(self.zoom * factor, self.min_zoom), MAX_ZOOM)
        self.look_at(self.centre + anchor - self.to_world(pixel))

    def resize(self, viewport: tuple[int, int]) -> None:
        self.viewport = max(viewport[0], 1), max(viewport[1], 1)
        self.zoom_by(1.0)

    @property
    def _clear_size(self) -> NDArray[np.float64]:
        return np.array([self.viewport[0], max(self.viewport[1] - self.inset, 1.0)])

    @property
    def _middle(self) -> NDArray[np.float64]:
        return self.viewport - self._clear_size / 2
