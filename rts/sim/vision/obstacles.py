"""What blocks sight and fire, in the form that kernels take. It follows from the map and the trees that have fallen.

It is one (height, width, 4) array, whose last axis `rts.sim.vision.kernels.lines` describes. In a scene without
`line_of_sight` it has no rows.
"""

from typing import NamedTuple

import numpy as np

from rts.content.scene import Scene
from rts.content.tile_map import MAX_HEIGHT, MAX_SIDE, OPAQUE_LETTERS
from rts.engine.ecs.table import Array
from rts.sim.vision.kernels.lighting import VIEWSHED_REACH
from rts.sim.vision.kernels.lines import CLEARANCE, HEIGHT, RUN_END, TOP

_MOST_VIEWSHEDS = 2**16  # 16 MB when all are in use


class Viewsheds(NamedTuple):
    """What can be seen from each tile, as `rts.sim.vision.kernels.lighting` keeps it."""

    keys: Array
    bits: Array
    canvas: Array


def obstacles_of(scene: Scene) -> Array:
    """With every tree standing."""
    if not scene.keys.line_of_sight:
        return np.zeros((0, 0, 4), np.int16)
    from scipy import ndimage

    heights = scene.layout.heights
    tops = np.where(np.isin(scene.layout.tiles, list(OPAQUE_LETTERS.encode())), MAX_HEIGHT + 1, heights)
    obstacles = np.empty((*heights.shape, 4), np.int16)
    obstacles[..., HEIGHT] = heights
    obstacles[..., TOP] = tops
    obstacles[..., RUN_END] = _run_ends(tops)
    for level in np.flatnonzero(np.bincount(heights.ravel())):
        is_clear = tops <= level
        clearance = MAX_SIDE if is_clear.all() else ndimage.distance_transform_cdt(is_clear)[heights == level]
        obstacles[..., CLEARANCE][heights == level] = clearance
    return obstacles


def empty_viewsheds(obstacles: Array) -> Viewsheds:
    """On a large map, tiles share slots."""
    height, width = obstacles.shape[:2]
    slots = min(height * width, _MOST_VIEWSHEDS)
    return Viewsheds(
        keys=np.zeros(slots, np.int64),
        bits=np.empty((slots, 2 * VIEWSHED_REACH + 1), np.int64),
        canvas=np.zeros((height, -(-width // 64)), np.int64),
    )


def clear_tiles(obstacles: Array, columns: Array, rows: Array) -> None:
    """Take away what stands on some tiles. Clearances are left as they are: one that is too small only costs time."""
    if len(obstacles):
        obstacles[rows, columns, TOP] = obstacles[rows, columns, HEIGHT]
        changed = np.unique(rows)
        obstacles[changed, :, RUN_END] = _run_ends(obstacles[changed, :, TOP])


def _run_ends(tops: Array) -> Array:
    width = tops.shape[1]
    is_end = np.ones(tops.shape, bool)
    is_end[:, :-1] = tops[:, :-1] != tops[:, 1:]
    ends = np.where(is_end, np.arange(width, dtype=np.int16), np.int16(width))
    return np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
