"""All that lies under the bodies: the ground, the fog and a heat map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from rts.client.battlefield.visible_units import FogArrays
from rts.client.picture import map_art, terrain
from rts.client.render import ground
from rts.client.render.rows import TINT, B, Rows, View
from rts.content.map_art import MapArt
from rts.content.tile_map import TileMap
from rts.engine.ecs.table import Array

# Ground under fog, as `ground.frag.glsl` has it: for red, green and blue, the shares of each and a constant.
_NIGHT = (0.18, 0.18, 0, 0, 0, 0.4, 0, 1, 0, 0.225, 0.225, 5)


class _Ground(NamedTuple):
    """A map in a form that can be a cache's key."""

    shape: tuple[int, ...]
    tiles: bytes
    heights: bytes
    art: MapArt | None


def backdrop(layout: TileMap, art: MapArt | None, fog: FogArrays, view: View) -> Image.Image:
    """A new picture of the ground."""
    day, night = _painted(_Ground(layout.tiles.shape, layout.tiles.tobytes(), layout.heights.tobytes(), art), view)
    if fog is None:
        return day.copy()
    is_obstacle = ground.obstacles(layout.tiles, layout.heights)
    light = ground.light(*(ground.with_faces(tiles, is_obstacle) for tiles in fog)) / np.float32(ground.FULL_LIGHT)
    return Image.composite(day, night, _mask(light * (0.55 + 0.45 * light), 1.0, view))


def wash(picture: Image.Image, texels: Array, row: Rows, view: View) -> None:
    """Tint the ground by an overlay's heat map."""
    *colour, opacity = row[0, TINT].tolist()
    mask = _mask(texels[..., 0] * np.float32(opacity / 255), row[0, B].item(0) / texels.shape[1], view)
    picture.paste(tuple(round(255 * part) for part in colour), mask=mask)


def _mask(shares: Array, cell: float, view: View) -> Image.Image:
    """From a grid of shares, whose cells are `cell` tiles a side."""
    xs, ys = terrain.pixel_centres(view)
    return Image.fromarray(terrain.sampled(shares * 255 + 0.5, xs / cell, ys / cell).astype(np.uint8))


@lru_cache(4)
def _painted(key: _Ground, view: View) -> tuple[Image.Image, Image.Image]:
    """The ground in full light, and under fog."""
    tiles, heights = (np.frombuffer(data, np.uint8).reshape(key.shape) for data in (key.tiles, key.heights))
    day = terrain.paint(tiles, heights, view)
    if key.art:
        map_art.paint(day, key.art, tiles, view)
    return day, day.convert("RGB", _NIGHT)
