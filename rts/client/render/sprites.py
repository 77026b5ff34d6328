"""The atlas on the graphics card, and the rows that draw from it."""

import numpy as np
from numpy.typing import ArrayLike

from rts.client.art import atlas
from rts.client.art.palette import INDEXED_COLOURS
from rts.client.render.quads import TINT, B, Quads, Rows, View, current_viewport, rows
from rts.client.render.textures import bind, texture

FIELD, TURRET, GUN, CARGO, SCAFFOLD = map(atlas.SPRITES.index, ("field", "turret", "gun", "cargo", "scaffold"))
TINTS = np.array([(*colour, 255) for colour in INDEXED_COLOURS], np.float32) / 255  # by colour index
UNIT_SCALE = 1.1  # a unit is drawn a little larger than its body, to read better

_MARGIN = (-3, -3, 3, 3)  # texels round a sprite, for its filtered edge
_REACH = np.full(len(atlas.SPRITES), atlas.UNIT_REACH * UNIT_SCALE, np.float32)
_REACH[atlas.FIRST_BUILDING : SCAFFOLD + 1] = atlas.BUILDING_REACH
_REACH[GUN] = atlas.UNIT_REACH * 0.8


def sprite_rows(position: ArrayLike, facing: ArrayLike, radius: ArrayLike, cell: ArrayLike, colour: ArrayLike) -> Rows:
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
        layout = {"CELL": atlas.CELL, "COLUMNS": atlas.COLUMNS, "ROWS": atlas.ROWS, "MIPMAPS": atlas.MIPMAPS}
        self._quads = Quads("sprite", "sprite", SPRITES=len(atlas.SPRITES), **layout)
        self._atlas = texture(np.asarray(atlas.atlas()))
        # Empty corners cost a software renderer as much as the sprite, so each quad is cut to fit.
        bounds = np.array([atlas.sprite(name).getbbox() for name in atlas.SPRITES])
        self._quads.program["bounds"] = [tuple(box) for box in (bounds + _MARGIN) / atlas.CELL]

    def draw(self, batch: Rows, view: View) -> None:
        bind(self._atlas)
        self._quads.draw(batch, view, sharpest=(view.right - view.left) / max(current_viewport()[2], 1))
