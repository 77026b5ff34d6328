"""The rows that draw sprites from the atlas."""

import numpy as np
from numpy.typing import ArrayLike

from rts.client.art import atlas
from rts.client.art.palette import INDEXED_COLOURS
from rts.client.render.rows import TINT, B, Rows, rows
from rts.engine.ecs.table import Array

FIELD, TURRET, GUN, CARGO, SCAFFOLD = map(atlas.SPRITES.index, ("field", "turret", "gun", "cargo", "scaffold"))
VENT = atlas.SPRITES.index("vent")
RICH_FIELD = atlas.SPRITES.index("rich_field")
COCOON = atlas.SPRITES.index("cocoon")
RING, PLINTH = map(atlas.SPRITES.index, ("ring", "plinth"))
TINTS = np.array([(*colour, 255) for colour in INDEXED_COLOURS], np.float32) / 255  # by colour index
UNIT_SCALE = 0.88  # of a unit's sprite to its body, so that ground shows between neighbours in a crowd

_REACH = np.where(atlas.IS_FIXED, atlas.BUILDING_REACH, atlas.UNIT_REACH * UNIT_SCALE).astype(np.float32)
_REACH[GUN] = atlas.UNIT_REACH * 0.8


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
