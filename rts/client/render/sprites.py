"""The atlas on the graphics card, and the rows that draw from it."""

import numpy as np
from numpy.typing import ArrayLike

from rts.client.art import atlas
from rts.client.art.palette import INDEXED_COLOURS
from rts.client.render.quads import TINT, B, Quads, Rows, View, rows
from rts.client.render.textures import bind, texture

FIELD, TURRET, GUN, CARGO, SCAFFOLD = map(
    atlas.SPRITES.index, ("field", "turret", "gun", "cargo", "scaffold")
)
TINTS = np.array([(*colour, 255) for colour in INDEXED_COLOURS], np.float32) / 255  # by colour index
UNIT_SCALE = 1.15  # a unit is drawn a little larger than its body, to read better

_MIPMAPS = 5
_REACH = np.full(len(atlas.SPRITES), atlas.UNIT_REACH * UNIT_SCALE, np.float32)
_REACH[atlas.FIRST_BUILDING : SCAFFOLD + 1] = atlas.BUILDING_REACH
_REACH[GUN] = atlas.BUILDING_REACH * 1.3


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

    def draw(self, batch: Rows, view: View, shadow: tuple[float, float] | None = None) -> None:
        """`shadow` is how far the sprites' shadows fall, in tiles."""
        batch = np.ascontiguousarray(batch)
        grid = atlas.COLUMNS, atlas.ROWS
        bind(self._atlas)
        if shadow:
            self._quads.draw(batch, view, grid=grid, shift=shadow, shadow=0.42)
        self._quads.draw(batch, view, grid=grid, shift=(0, 0), shadow=0.0)
