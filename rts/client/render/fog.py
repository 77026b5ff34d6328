"""The fog: how much light falls on each tile, now and before its last change."""

import math

import numpy as np
from numpy.typing import NDArray

from rts.client.render import ground
from rts.client.render.textures import texture, upload

FADE_SECONDS = 0.25


class Fog:
    """Starts clear. Its texture has a texel a tile, with the light now in red and before in green."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.revision = 0
        self.changed = np.empty((0, 4))  # rectangles, in tiles, that cover what the last change touches
        self._shape = size[::-1]
        self._light = np.full((1, 1, 4), 255, np.uint8)
        self._since = -math.inf
        self.texture = texture(self._light)

    def set(self, visible: NDArray[np.bool_], explored: NDArray[np.bool_], now: float | None) -> None:
        """Fade to this fog from the time `now`. With None, or the first time, show it at once."""
        if not visible.shape == explored.shape == self._shape:
            raise ValueError(f"Fog is {self._shape} like the map, not {visible.shape} and {explored.shape}.")
        light = ground.light(visible, explored)
        if not self.revision:
            self._light = np.full((*self._shape, 4), 255, np.uint8)
            now = None
        # Red moves to green: a shift of each texel's little-endian word.
        words = self._light.view("<u4")[..., 0]
        self.changed = _strips(light != words.astype(np.uint8))
        words <<= 8
        words |= light
        upload(self.texture, self._light)
        self._since = -math.inf if now is None else now
        self.revision += 1

    def fade(self, now: float) -> float:
        """How far the last change has got, from 0 to 1. If the clock was wound back, it is complete."""
        part = (now - self._since) / FADE_SECONDS
        return part if 0 <= part < 1 else 1.0


def _strips(tiles: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Rectangles that cover the true tiles, and the half tile round them that filtering reaches."""
    padded = np.pad(tiles, ((1, 1), (2, 2)))
    # The squares between tiles' centres that have a true corner, and then each row's runs of them.
    squares = padded[1:] | padded[:-1]
    squares = squares[:, 1:] | squares[:, :-1]
    ends = squares[:, 1:] != squares[:, :-1]
    y, x = np.divmod(np.flatnonzero(ends), ends.shape[1])
    return np.column_stack((x[::2], y[::2], x[1::2], y[1::2] + 1)) - 0.5
