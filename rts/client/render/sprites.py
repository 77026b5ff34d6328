"""The atlas on the graphics card, and the rows that draw from it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rts.client.art import atlas
from rts.client.art.palette import INDEXED_COLOURS
from rts.client.render.quads import ALPHA, KIND, TINT, B, Quads, Rows, View, current_viewport, rows
from rts.client.render.textures import bind, texture
from rts.engine.ecs.table import Array

FIELD, TURRET, GUN, CARGO, SCAFFOLD = map(atlas.SPRITES.index, ("field", "turret", "gun", "cargo", "scaffold"))
VENT = atlas.SPRITES.index("vent")
RICH_FIELD = atlas.SPRITES.index("rich_field")
COCOON = atlas.SPRITES.index("cocoon")
RING, PLINTH = map(atlas.SPRITES.index, ("ring", "plinth"))
TINTS = np.array([(*colour, 255) for colour in INDEXED_COLOURS], np.float32) / 255  # by colour index
UNIT_SCALE = 0.88  # of a unit's sprite to its body, so that ground shows between neighbours in a crowd

_MARGIN = (-3, -3, 3, 3)  # texels round a sprite, for its filtered edge
_REACH = np.where(atlas.IS_FIXED, atlas.BUILDING_REACH, atlas.UNIT_REACH * UNIT_SCALE).astype(np.float32)
_REACH[GUN] = atlas.UNIT_REACH * 0.8
_UNTINTED = (1, 0, 1)  # magenta in place of magenta


def is_field(shapes: ArrayLike) -> Array:
    """Whether each shape is that of a field, of any resource."""
    return np.equal(shapes, FIELD) | np.equal(shapes, RICH_FIELD) | np.equal(shapes, VENT)


def sprite_rows(position: ArrayLike, facing: ArrayLike, radius: ArrayLike, cell: ArrayLike, colour: ArrayLike) -> Rows:
    """Rows for finished, plain sprites. Buildings stay upright, and a facing of zero points along x."""
    cell = np.asarray(cell, np.intp)
    batch = rows(position, facing, size=_REACH[cell] * np.asarray(radius), kind=cell, phase=1)
    batch[:, TINT] = TINTS.take(np.asarray(colour, np.intp), axis=0)
    x, y = batch[:, B].T
    upright = atlas.IS_FIXED[cell] | ((x == 0) & (y == 0))
    x[upright] = 1
    y[upright] = 0
    return batch


class Sprites:
    """Draws rows from `sprite_rows`."""

    def __init__(self, own: Sequence[atlas.Own]) -> None:
        names: list[str | atlas.Own] = [*atlas.SPRITES, *own]
        layout = {"CELL": atlas.CELL, "COLUMNS": atlas.COLUMNS, "MIPMAPS": atlas.MIPMAPS}
        self._quads = Quads("sprite", "sprite", SPRITES=len(names), ROWS=-(-len(names) // atlas.COLUMNS), **layout)
        self._atlas = texture(np.asarray(atlas.atlas(names)))
        self._has_own = bool(own)
        # Empty corners cost a software renderer as much as the sprite, so each quad is cut to fit.
        bounds = np.array([atlas.sprite(name).getbbox() or (atlas.CELL // 2,) * 4 for name in names])
        self._quads.program["bounds"] = [tuple(box) for box in (bounds + _MARGIN) / atlas.CELL]

    def draw(self, batch: Rows, view: View) -> None:
        if not len(batch):
            return
        if self._has_own:
            batch = batch.copy()
            shapes = batch[:, KIND].astype(np.intp)
            batch[:, KIND] = atlas.CELLS[shapes]
            batch[atlas.IS_PICTURE[shapes], TINT.start : ALPHA] = _UNTINTED
        bind(self._atlas)
        self._quads.draw(batch, view, sharpest=(view.right - view.left) / max(current_viewport()[2], 1))
