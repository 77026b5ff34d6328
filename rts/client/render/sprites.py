"""The atlas on the graphics card, and the rows that draw from it."""

import numpy as np
from numpy.typing import ArrayLike
from pyglet import gl

from rts.client.art import atlas
from rts.client.art.palette import INDEXED_COLOURS
from rts.client.render.quads import TINT, B, Quads, Rows, View, rows
from rts.client.render.textures import bind, texture

FIELD, TURRET, GUN, CARGO, SCAFFOLD = map(
    atlas.SPRITES.index, ("field", "turret", "gun", "cargo", "scaffold")
)
TINTS = np.array([(*colour, 255) for colour in INDEXED_COLOURS], np.float32) / 255  # by colour index
UNIT_SCALE = 1.1  # a unit is drawn a little larger than its body, to read better

_MIPMAPS = 5
_SHARPEN = -0.3  # leans towards the larger mipmap
_MARGIN = (-3, -3, 3, 3)  # texels round a sprite, for its filtered edge
_REACH = np.full(len(atlas.SPRITES), atlas.UNIT_REACH * UNIT_SCALE, np.float32)
_REACH[atlas.FIRST_BUILDING : SCAFFOLD + 1] = atlas.BUILDING_REACH
_REACH[GUN] = atlas.UNIT_REACH * 0.8


def sprite_rows(
    position: ArrayLike, facing: ArrayLike, radius: ArrayLike, cell: ArrayLike, colour: ArrayLike
) -> Rows:
    """Rows for finished, plain sprites. Buildings stay upright, and a facing of zero points along x."""
    cell = np.asarray(cell, np.intp)
    batch = rows(position, facing, size=_REACH[cell] * np.asarray(radius), kind=cell, phase=1)
    batch[:, TINT] = TINTS.take(np.asarray(colour, np.intp), axis=0)
    x, y = batch[:, B].T
    upright = ((cell >= atlas.FIRST_BUILDING) & (cell <= SCAFFOLD)) | ((x == 0) & (y == 0))
    x[upright], y[upright] = 1, 0
    return batch


class Sprites:
    """Draws rows from `sprite_rows`."""

    def __init__(self) -> None:
        self._quads = Quads("sprite", "sprite")
        levels = [atlas.atlas()]
        for _ in range(_MIPMAPS):
            levels.append(levels[-1].reduce(2))
        self._atlas = texture(*(np.asarray(level) for level in levels))
        gl.glTexParameterf(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_LOD_BIAS, _SHARPEN)
        self._shadows = texture(np.asarray(levels[2]))
        # Empty corners cost a software renderer as much as the sprite, so each quad is cut to fit.
        bounds = np.zeros((atlas.COLUMNS * atlas.ROWS, 4))
        bounds[: len(atlas.SPRITES)] = [atlas.sprite(name).getbbox() for name in atlas.SPRITES]
        self._quads.program["bounds"] = [tuple(box) for box in (bounds + _MARGIN) / atlas.CELL]
        self._quads.program["grid"] = atlas.COLUMNS, atlas.ROWS

    def draw(self, batch: Rows, view: View) -> None:
        bind(self._atlas, self._shadows)
        self._quads.draw(batch, view, atlas=0, shadows=1)
