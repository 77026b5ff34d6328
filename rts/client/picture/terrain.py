"""The ground, in the colours of `paint.frag.glsl` and with less of its detail. Light comes from the top left."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from rts.client.picture.framing import size_of
from rts.client.render import ground
from rts.client.render.rows import View
from rts.content.tile_map import MAX_HEIGHT
from rts.engine.ecs.table import Array

Plane = NDArray[np.floating[Any]]
"""A value for each pixel, or three planes of colour."""

_STRIP = 65_536  # pixels that are painted at once, which keeps the planes small
_EDGE = 0.45  # of a cover; a little under a half, so that a lone tile keeps its bulk
_TO_LIGHT = (-0.6, -0.8)
_SHADOW = (0.52, 0.58, 0.70)
_BEYOND = (0.04, 0.06, 0.08)


def paint(tiles: Array, heights: Array, view: View) -> Image.Image:
    width, height = size_of(view)
    xs, ys = pixel_centres(view)
    covers = {name: cover for name, cover in ground.covers(tiles)._asdict().items() if cover.any()}
    grids = covers | {f"deep {name}": ground.inland(covers[name]) for name in {"rock", "water"} & set(covers)}
    if heights.any():
        relief = ground.relief(heights)
        grids |= {"height": relief[..., 0], "cliff": relief[..., 1], "ramp": relief[..., 2]}
    picture = np.empty((height, width, 3), np.uint8)
    step = max(_STRIP // width, 1)
    for top in range(0, height, step):
        colours = _Strip(grids, xs, ys[top : top + step], view.pixel).painted(tiles.shape)
        picture[top : top + step] = np.clip(colours * 255, 0, 255).transpose(1, 2, 0)
    return Image.fromarray(picture)


def pixel_centres(view: View) -> tuple[Array, Array]:
    """In tiles, those of its columns and those of its rows."""
    width, height = size_of(view)
    return view.left + (np.arange(width) + 0.5) * view.pixel, view.top + (np.arange(height) + 0.5) * view.pixel


def sampled(grid: Array, xs: Array, ys: Array, *, wraps: bool = False) -> Plane:
    """A grid at each x and y, blended between the middles of its cells."""
    values = grid
    for axis, places in enumerate((ys - 0.5, xs - 0.5)):
        first = np.floor(places).astype(np.intp)
        share = np.expand_dims(places - first, 1 - axis).astype(np.float32)
        count = grid.shape[axis]
        near, far = (each % count if wraps else each.clip(0, count - 1) for each in (first, first + 1))
        values = values.take(near, axis) * (1 - share) + values.take(far, axis) * share
    return values.astype(np.float32, copy=False)


class _Strip:
    """Some rows of the picture. Each kind of ground is painted over those before it."""

    def __init__(self, grids: dict[str, Array], xs: Array, ys: Array, pixel: float) -> None:
        self._grids = grids
        self._xs = xs
        self._ys = ys
        self._pixel = pixel
        # Detail smaller than a pixel would only sparkle.
        self._broad = self._noise(0, 83.0) * self._detail(6.0, 0.5)
        self._mid = self._noise(1, 17.0) * self._detail(0.6, 0.12)
        self._fine = self._noise(2, 3.7) * self._detail(0.13, 0.02)
        self._wander = 0.2 * self._noise(3, 23.0) * self._detail(0.6, 0.2)
        lush = _colour((0.27, 0.43, 0.23))
        dry = _colour((0.45, 0.54, 0.27))
        self._colours = lush + (dry - lush) * _ramp(-0.8, 0.8, self._broad + 0.3 * self._mid)
        self._colours *= 1 + 0.05 * self._mid + 0.07 * self._fine

    def painted(self, map_shape: tuple[int, ...]) -> Plane:
        painters = {
            "dirt": self._dirt,
            "marsh": self._marsh,
            "brush": self._brush,
            "height": self._heights,
            "water": self._water,
            "rock": self._rock,
            "trees": self._trees,
        }
        for name, painter in painters.items():
            if name in self._grids:
                painter()
        self._colours[:, (self._ys < 0) | (self._ys > map_shape[0])] = _colour(_BEYOND)
        self._colours[:, :, (self._xs < 0) | (self._xs > map_shape[1])] = _colour(_BEYOND)
        return self._colours

    def _dirt(self) -> None:
        dirt = _colour((0.58, 0.49, 0.35)) * (1 + 0.07 * self._mid + 0.05 * self._fine)
        self._cover(dirt, _ramp(0.3, 0.58, self._at("dirt") + self._wander + 0.1 * self._fine))

    def _marsh(self) -> None:
        marsh = _ramp(0.3, 0.65, self._at("marsh") + self._wander)
        self._cover(_colour((0.3, 0.37, 0.21)) * (1 + 0.14 * self._fine), marsh)
        self._cover(_colour((0.25, 0.39, 0.37)), marsh * _ramp(0.1, 0.2, self._mid + self._wander))

    def _brush(self) -> None:
        thicket = self._at("brush") + self._wander
        self._shade(_ramp(0.15, 0.4, thicket))
        reeds = _colour((0.44, 0.6, 0.2)) * (1 + 0.5 * self._fine + 1.5 * self._wander)
        self._cover(reeds, self._past(_EDGE, thicket))

    def _heights(self) -> None:
        """Higher ground is paler and warmer. A cliff is dark at its foot and bright at its lip."""
        step = 255 // MAX_HEIGHT
        level = self._at("height") / step
        self._cover(self._colours * 1.1 + _colour((0.27, 0.23, 0.13)), 1 - np.exp(-0.42 * level))
        track = _colour((0.72, 0.62, 0.45)) * (1 + 0.06 * self._fine + 0.05 * self._mid)
        self._cover(track, 0.9 * _ramp(0.3, 0.6, self._at("ramp") / 255 + self._wander))
        drop = self._at("height", sunward=1.0) / step - level
        self._shade(_ramp(0.6, 1.5, drop))
        cliff = self._at("cliff") / 255 + 0.5 * self._wander
        crag = _colour((0.5, 0.39, 0.29)) * (0.45 + 0.55 * cliff - 0.15 * drop + 0.25 * self._fine + self._wander)
        self._cover(crag, self._past(_EDGE - 0.1, cliff))

    def _water(self) -> None:
        """A beach, foam, shallows, then the deep."""
        water = self._at("water") + 0.6 * self._wander
        depth = self._at("deep water") / 255
        self._cover(_colour((0.74, 0.68, 0.49)), _ramp(0.1, 0.2, depth * 0.75 + 0.3 * self._wander))
        is_wet = self._past(_EDGE, water)
        self._cover(_colour((0.24, 0.56, 0.6)), is_wet)
        self._cover(_colour((0.1, 0.29, 0.47)), is_wet * _ramp(0.35, 1.0, depth + 0.08 * self._mid))
        self._cover(_colour((0.82, 0.93, 0.92)), is_wet * 0.6 * _ramp(0.66, 0.5, water))

    def _rock(self) -> None:
        """A stone top above a dark south face, both inside the blocked tiles."""
        rock = self._at("rock") + 0.5 * self._wander
        sunward = self._at("rock", sunward=0.5)
        self._shade(_ramp(0.25, 0.6, np.maximum(sunward, 1.2 * rock)))
        self._cover(_colour((0.27, 0.24, 0.22)) * (1 + 0.2 * self._fine), self._past(_EDGE, rock))
        top = np.minimum(rock, sampled(self._grids["rock"], self._xs, self._ys + 0.5) + self._wander)
        terraces = np.floor(3 * self._at("deep rock") / 255 + 0.8 * self._broad + 0.6 * self._mid)
        light = 0.9 + 0.055 * terraces + 0.06 * self._fine + 0.4 * _ramp(0.9, 0.5, sunward)
        self._cover(_colour((0.5, 0.475, 0.42)) * light, self._past(_EDGE + 0.07, top))

    def _trees(self) -> None:
        """A round crown for each tile, in staggered rows."""
        trees = self._at("trees")
        self._shade(_ramp(0.25, 0.6, self._at("trees", sunward=0.5)))
        down = self._ys[:, None].astype(np.float32) + 1.5 * self._mid * self._detail(0.3, 0.1) * 0.2
        across = (self._xs.astype(np.float32) + 0.5 * np.floor(down) + self._wander) % 1 - 0.5
        down = down % 1 - 0.5
        crown = (0.4 - np.hypot(across, down)) * self._detail(0.45, 0.15)
        sun = (across * _TO_LIGHT[0] + down * _TO_LIGHT[1]) * self._detail(0.45, 0.15)
        leaves = _colour((0.16, 0.33, 0.18)) * (1 + 1.1 * crown + 0.7 * sun + 0.3 * self._fine + self._wander)
        self._cover(leaves * (1 + 0.2 * self._broad), self._past(_EDGE, trees + 0.6 * crown * (trees > 0)))

    def _at(self, name: str, sunward: float = 0.0) -> Plane:
        """A grid at each pixel, or so many tiles nearer the light."""
        return sampled(self._grids[name], self._xs + sunward * _TO_LIGHT[0], self._ys + sunward * _TO_LIGHT[1])

    def _noise(self, channel: int, period: float) -> Plane:
        """From -1 to 1. It repeats after `period` tiles."""
        noise = ground.noise()[..., channel]
        scale = len(noise) / period
        return sampled(noise, self._xs * scale, self._ys * scale, wraps=True) / 127.5 - 1

    def _detail(self, none: float, full: float) -> float:
        """How much of some detail shows, given the sizes of a pixel at which none and all of it do."""
        return min(max((self._pixel - none) / (full - none), 0.0), 1.0)

    def _past(self, level: float, values: Plane) -> Plane:
        """0 below the level and 1 above it, with a pixel between."""
        blur = min(0.65 * self._pixel, 0.3)
        return _ramp(level - blur, level + blur, values)

    def _cover(self, colours: Plane, share: Plane) -> None:
        self._colours += (colours - self._colours) * share

    def _shade(self, share: Plane) -> None:
        self._colours *= 1 + (_colour(_SHADOW) - 1) * share


def _colour(rgb: ArrayLike) -> Plane:
    return np.array(rgb, np.float32).reshape(3, 1, 1)


def _ramp(start: float, end: float, values: Plane) -> Plane:
    return np.clip((values - start) / (end - start), 0, 1)
