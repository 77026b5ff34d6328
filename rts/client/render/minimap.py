"""The whole map in a corner of the screen."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.client.camera import Camera
from rts.client.render.bodies import Bodies, dots
from rts.client.render.effects import Ring
from rts.client.render.quads import blending, current_viewport, viewport
from rts.client.render.renderer import Renderer
from rts.client.render.rows import ALPHA, KIND, PHASE, SIZE, A, Mark, Rows, View, rows
from rts.client.render.textures import Surface

PING_SECONDS = 3.0

_MAX_PINGS = 32
_PING_PULSES = 3
_PING_PIXELS = 22
_LEAST_DOT = 2.0  # pixels
_CROWD = 400


class Minimap:
    """Shows a renderer's terrain and fog, as large as fits in `rect` without stretching.

    `rect` is left, bottom, width and height in screen pixels. Assign to it when the layout changes.
    """

    def __init__(self, renderer: Renderer, rect: tuple[float, float, float, float]) -> None:
        self.rect = rect
        self._terrain = renderer.terrain
        self._marks = renderer.marks
        self._pings = Ring(_MAX_PINGS)
        self._paintings: dict[tuple[int, int, int], Surface] = {}  # the latest, by size and terrain revision
        self._dots: tuple[Bodies, View, Rows] | None = None  # the latest, and what they were made of

    @property
    def tiles_a_pixel(self) -> float:
        return 1 / self._placement()[1]

    def contains(self, pixel: tuple[float, float]) -> bool:
        """Whether a screen point is in `rect`."""
        left, bottom, width, height = self.rect
        return left <= pixel[0] < left + width and bottom <= pixel[1] < bottom + height

    def to_screen(self, points: ArrayLike) -> NDArray[np.float64]:
        """Tiles to pixels, for one point or an (n, 2) array."""
        origin, scale = self._placement()
        return origin + np.asarray(points, dtype=np.float64) * (scale, -scale)

    def to_world(self, pixels: ArrayLike) -> NDArray[np.float64]:
        """Pixels to the nearest points on the map, so that a drag may leave the minimap."""
        origin, scale = self._placement()
        points = (np.asarray(pixels, dtype=np.float64) - origin) / (scale, -scale)
        return np.clip(points, 0, np.nextafter(self._terrain.size, 0))

    def ping(self, at: ArrayLike, now: float, colour: tuple[int, int, int] = (255, 70, 56)) -> None:
        """Draw the eye to a point, or to several, for a few seconds."""
        self._pings.add(rows(at, kind=Mark.RING, tint=np.array((*colour, 255)) / 255), now, PING_SECONDS)

    def clear(self) -> None:
        """Forget the pings."""
        self._pings.clear()

    def draw(self, camera: Camera, bodies: Bodies, now: float) -> None:
        """Draw over whatever is there. A map of another shape than `rect` leaves the rest of it untouched."""
        size = self._terrain.size
        density = current_viewport()[2] / camera.viewport[0]
        (x, y), scale = self._placement()
        left, bottom, right, top = (round(side * density) for side in (x, y - size[1] * scale, x + size[0] * scale, y))
        width, height = max(right - left, 1), max(top - bottom, 1)
        key = width, height, self._terrain.revision
        if key not in self._paintings:
            # At twice the size, so that each pixel averages four samples.
            self._paintings = {key: self._terrain.overview(2 * width, 2 * height)}
        view = View(0, 0, *size, size[0] * density / width)

        if len(pings := self._pings.playing(now)):
            pulse = pings[:, PHASE] * _PING_PULSES % 1
            pings[:, SIZE] = (4 + _PING_PIXELS * (1 - pulse)) * view.pixel
            pings[:, ALPHA] = np.minimum(0.3 + 2 * pulse, 1)
        west, north, east, south = (
            min(max(side, view.pixel), most - view.pixel) for side, most in zip(camera.visible, size * 2, strict=True)
        )
        corners = np.array([(west, north), (east, north), (east, south), (west, south), (west, north)])
        frame = rows(corners[:-1], corners[1:], size=0.65 * view.pixel, kind=Mark.LINE)

        if not self._dots or self._dots[0] is not bodies or self._dots[1] != view:
            self._dots = bodies, view, _thinned(dots(bodies, view, _LEAST_DOT), view)

        with viewport(left, bottom, width, height):
            self._terrain.show(self._paintings[key], size, view, np.array([view[:4]]), now)
            with blending():
                self._marks.draw(np.concatenate((self._dots[2], frame, pings)), view)

    def _placement(self) -> tuple[NDArray[np.float64], float]:
        """The screen point of the map's top left, and the pixels in a tile."""
        left, bottom, width, height = self.rect
        across, down = self._terrain.size
        scale = max(min(width / across, height / down), 1e-6)
        return np.array([left + (width - across * scale) / 2, bottom + (height + down * scale) / 2]), scale


def _thinned(batch: Rows, view: View) -> Rows:
    """Of a crowd, one unit for each dot's worth of room, or their dark rims would be all that showed."""
    if len(batch) < _CROWD:
        return batch
    x, y = (batch[:, A] / (_LEAST_DOT * view.pixel)).astype(np.intp).clip(min=0).T
    places = x * (y.max() + 1) + y
    order = np.arange(len(batch))
    first = np.full(places.max() + 1, len(batch))
    np.minimum.at(first, places, order)
    return batch.compress((batch[:, KIND] == Mark.SQUARE) | (first[places] == order), axis=0)
