"""A map's own picture: one sheet of sprites, and layers that say where each is drawn.

It needs no file, so a save or a replay holds all of it. It changes nothing in a match.
"""

import base64
import io
import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import zstandard
from numpy.typing import DTypeLike, NDArray

from rts.content.artwork import decoded_png
from rts.content.toml_types import ReadOnlyTable, TomlTable

if TYPE_CHECKING:
    from PIL.Image import Image

SHEET_SIDE = 8192  # pixels
MOST_LAYERS = 256
MOST_CELLS = 2**25
"""Of all a map's tile layers together."""
MOST_STAMPS = 1_000_000

Tint = tuple[float, float, float, float]
STAMP_WIDTH = 7


class GridLayer(NamedTuple):
    """Sprites that each fill one tile."""

    sprites: NDArray[np.uint32]
    """A (height, width) array of their numbers. Sprite 0 is blank, and has the size of all the others here."""
    offset: tuple[float, float]
    tint: Tint


class StampLayer(NamedTuple):
    """Sprites of any size and angle, in the order in which they are drawn."""

    stamps: NDArray[np.float32]
    """A row each: the sprite's number, its top left corner, and the vectors along its top and down its side."""
    tint: Tint


@dataclass(frozen=True, eq=False)
class MapArt:
    sheet: "Image"
    boxes: NDArray[np.int32]
    """For each sprite: its left, top, width and height on the sheet."""
    layers: tuple[GridLayer | StampLayer, ...]
    """From the lowest up. Distances are in tiles."""
    letters: NDArray[np.uint8]
    """The ground that it is a picture of. A tile that has since become something else is drawn as usual."""

    def without(self, stamps: Collection[tuple[int, int]]) -> "MapArt":
        """Leave some stamps out. Each is given by its layer and its row."""
        layers = list(self.layers)
        for number, layer in enumerate(layers):
            if isinstance(layer, StampLayer):
                rows = [row for in_layer, row in stamps if in_layer == number]
                layers[number] = layer._replace(stamps=np.delete(layer.stamps, rows, axis=0))
        return replace(self, layers=tuple(layers))

    @cached_property
    def data(self) -> TomlTable:
        """All of it, as JSON can hold it."""
        png = io.BytesIO()
        self.sheet.save(png, "PNG", compress_level=1)
        return {
            "sheet": base64.b64encode(png.getvalue()).decode(),
            "boxes": _packed(self.boxes, "<i4"),
            "letters": _packed(self.letters, "u1"),
            "layers": [_layer_as_data(layer) for layer in self.layers],
        }

    @classmethod
    def from_data(cls, data: ReadOnlyTable, shape: tuple[int, ...]) -> "MapArt":
        """For a map of this (height, width). Data that makes no picture raises an error."""
        sheet = decoded_png(base64.b64decode(data["sheet"]), "the map's picture", SHEET_SIDE)
        boxes = _unpacked(data["boxes"], "<i4", 4 * MOST_CELLS).reshape(-1, 4)
        if not len(boxes) or boxes.min() < 0 or (boxes[:, :2].astype(int) + boxes[:, 2:] > sheet.size).any():
            raise ValueError("a sprite of the map is not on its sheet")
        if len(data["layers"]) > MOST_LAYERS + 1:  # and its background
            raise ValueError("its map has too many layers")
        layers: list[GridLayer | StampLayer] = []
        cells_left = MOST_CELLS
        stamps_left = MOST_STAMPS
        for stored in data["layers"]:
            red, green, blue, alpha = map(float, stored["tint"])
            tint = red, green, blue, alpha
            if "sprites" in stored:
                x, y = map(float, stored["offset"])
                numbers = _unpacked(stored["sprites"], "<u4", cells_left).reshape(shape)
                layers.append(GridLayer(numbers, (x, y), tint))
                cells_left -= numbers.size
            else:
                stamps = _unpacked(stored["stamps"], "<f4", stamps_left * STAMP_WIDTH).reshape(-1, STAMP_WIDTH)
                layers.append(StampLayer(stamps, tint))
                stamps_left -= len(stamps)
                numbers = stamps[:, 0]
            if not ((numbers >= 0) & (numbers < len(boxes))).all():
                raise ValueError("a layer of its map has a sprite that is not there")
        art = cls(sheet, boxes, tuple(layers), _unpacked(data["letters"], "u1", math.prod(shape)).reshape(shape))
        vars(art)["data"] = data  # so that saving it again encodes nothing
        return art


def _layer_as_data(layer: GridLayer | StampLayer) -> TomlTable:
    if isinstance(layer, GridLayer):
        return {"sprites": _packed(layer.sprites, "<u4"), "offset": list(layer.offset), "tint": list(layer.tint)}
    return {"stamps": _packed(layer.stamps, "<f4"), "tint": list(layer.tint)}


def _packed(array: NDArray[np.generic], dtype: DTypeLike) -> str:
    return base64.b64encode(zstandard.compress(array.astype(dtype).tobytes())).decode()


def _unpacked(text: str, dtype: DTypeLike, most: int) -> np.ndarray:
    packed = base64.b64decode(text)
    if not 0 <= zstandard.frame_content_size(packed) <= most * np.dtype(dtype).itemsize:
        raise ValueError("its map's picture is too large")
    return np.frombuffer(zstandard.decompress(packed), dtype)
