"""Brush hides a walker from every team that has no unit in the same patch, unless it has just fired at that team.

It has no system and stores nothing: the fog asks who is concealed, whenever it is brought up to date.
"""

import numpy as np

from rts.content.scene import Scene
from rts.content.tile_map import BRUSH_LETTER
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.brush import kernels
from rts.sim.core.features import Feature
from rts.sim.core.status_bits import REVEALED
from rts.sim.core.world import NO_ROWS, World


def _has_brush(scene: Scene) -> bool:
    return BRUSH_LETTER.encode() in scene.layout.tiles.tobytes()


@cached()
def _patches(world: World) -> tuple[Array, int]:
    """A number for each tile's patch, from 1, and how many there are. Tiles that touch at a corner are of one patch."""
    from scipy import ndimage

    numbers, count = ndimage.label(world.scene.layout.tiles == ord(BRUSH_LETTER), np.ones((3, 3)))
    return numbers.astype(np.int64), count


def _concealed_from(world: World) -> Array:
    patches, count = _patches(world)
    blind = np.zeros(world.units.size, np.int64)
    is_any_hidden = kernels.find_hidden(world.columns, patches, REVEALED, np.zeros(count + 1, np.int64), blind)
    return blind if is_any_hidden else NO_ROWS


BRUSH = Feature(is_optional=True, is_turned_on=_has_brush, conceal=_concealed_from)
