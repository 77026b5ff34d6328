"""Paints a map's own picture over the ground.

A layer of tiles is one quad, which looks each texel's tile up. So it costs the same on a map of any size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglet.image import Texture

from rts.client.render.quads import Quads, blending, current_viewport, viewport
from rts.client.render.rows import Rows, View, rows
from rts.client.render.textures import bind, texture
from rts.content.map_art import GridLayer, MapArt, StampLayer

_NO_SPRITE = 0xFFFF


class _Layer(NamedTuple):
    batch: Rows
    bounds: NDArray[np.float32]
    """The left, top, right and bottom of each row."""
    grid: Texture | None
    ink: tuple[float, ...]


class ArtPainter:
    def __init__(self, art: MapArt) -> None:
        self.art = art
        self._quads = Quads("art", "art")
        self._sheet = texture(np.asarray(art.sheet.convert("RGBa")))
        self._layers = [_layer(art, layer) for layer in art.layers]
        self.set_tiles(art.letters)

    def set_tiles(self, tiles: NDArray[np.uint8]) -> None:
        """The picture is left off the tiles that differ from those which it shows."""
        changed = tiles != self.art.letters
        mask = changed if changed.any() else changed[:1, :1]
        self._changed = texture(np.repeat(mask[..., None] * np.uint8(255), 4, axis=2))

    def paint(self, areas: NDArray[np.generic], targets: NDArray[np.generic]) -> None:
        """Paint (n, 4) rectangles of the world into rectangles of the viewport, where it runs from 0 to 1."""
        boxes = np.rint(np.multiply(targets, current_viewport()[2:] * 2))
        with blending():
            for left, top, right, bottom, *box in _joined(np.hstack((areas, boxes))).tolist():
                x0, y0, x1, y1 = map(int, box)
                view = View(left, bottom, right, top, (right - left) / (x1 - x0))
                with viewport(x0, y0, x1 - x0, y1 - y0):
                    for layer in self._layers:
                        is_in = (layer.bounds[:, :2] < (right, bottom)) & (layer.bounds[:, 2:] > (left, top))
                        self._draw(layer, layer.batch[is_in.all(axis=1)], view, (x0, y0, left, top))

    def _draw(self, layer: _Layer, batch: Rows, view: View, area: tuple[float, ...]) -> None:
        bind(self._sheet, layer.grid or self._sheet, self._changed)
        cells = self.art.letters.shape[::-1] if layer.grid else (0, 0)
        self._quads.draw(batch, view, sheet=0, grid=1, changed=2, cells=cells, area=area, ink=layer.ink)


def _layer(art: MapArt, layer: GridLayer | StampLayer) -> _Layer:
    grid = None
    if isinstance(layer, GridLayer):
        corners = art.boxes[:, :2].astype("<u2")
        corners[0] = _NO_SPRITE
        grid = texture(corners[layer.sprites].view(np.uint8))
        height, width = layer.sprites.shape
        stamps = np.array([[0, *layer.offset, width, 0, 0, height]], np.float32)
    else:
        stamps = layer.stamps
    corner = stamps[:, 1:3]
    along = stamps[:, 3:5]
    down = stamps[:, 5:7]
    batch = rows(corner, along, size=down[:, 0], kind=down[:, 1], tint=art.boxes[stamps[:, 0].astype(int)])
    least = corner + np.minimum(along, 0) + np.minimum(down, 0)
    most = corner + np.maximum(along, 0) + np.maximum(down, 0)
    *colour, alpha = layer.tint
    return _Layer(batch, np.hstack((least, most)), grid, (*(part * alpha for part in colour), alpha))


def _joined(pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of a rectangle of the world and one of the viewport, with those that abut in both made into one."""
    for axis in 1, 0:
        pairs = np.array(list(_runs(pairs[np.lexsort((pairs[:, axis], pairs[:, 1 - axis]))].tolist(), axis)))
    return pairs


def _runs(pairs: list[list[float]], axis: int) -> Iterator[list[float]]:
    run = pairs[0]
    for pair in pairs[1:]:
        is_in_line = pair[1 - axis :: 2] == run[1 - axis :: 2]
        if is_in_line and pair[axis::4] == run[axis + 2 :: 4]:
            run[axis + 2 :: 4] = pair[axis + 2 :: 4]
        else:
            yield run
            run = pair
    yield run
