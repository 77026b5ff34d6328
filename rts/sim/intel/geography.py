"""The lie of the land: chokes, ramps and sites for bases. Each is worked out from tiles alone, so any map has them."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.economy.building_placement import FIELD_CLEARANCE
from rts.sim.intel import kernels
from rts.sim.movement.terrain import footprint, size_of

Point = tuple[float, float]

_AROUND = np.ones((3, 3), bool)
_RAMP_REACH = 2  # steps that are twice this near belong to one ramp
_FIELD_SPACING = 7.0  # the most between a field and the next of its group
_SITE_REACH = 12


def chokes(is_open: Array) -> list[tuple[Point, float]]:
    """The middle and the width of each narrow place between two wider areas."""
    from scipy import ndimage

    clearance = ndimage.distance_transform_edt(np.pad(is_open, 1))
    flat = clearance.ravel()
    order = np.argsort(-flat, kind="stable")[: np.count_nonzero(flat)]
    is_neck = np.zeros(clearance.shape, bool)
    kernels.mark_necks(flat, clearance.shape[1], order, np.full(len(flat), -1), is_neck.ravel())
    found = []
    for tiles in _patches(is_neck):
        room = clearance[tiles[:, 1], tiles[:, 0]]
        widest = tiles[room == room.max()]
        found.append((_middle(widest - 1), float(2 * room.max() - (len(widest) == 1))))
    return found


def ramps(is_open: Array, heights: Array) -> list[tuple[Point, Point, Point]]:
    """The middle, the top and the bottom of each place where walkers can change height."""
    from scipy import ndimage

    levels = heights.astype(np.int64)
    highest = ndimage.maximum_filter(np.where(is_open, levels, -1), 3)
    lowest = ndimage.minimum_filter(np.where(is_open, levels, levels.max()), 3)
    is_step = is_open & ((highest == levels + 1) | (lowest == levels - 1))
    found = []
    for tiles in _patches(ndimage.binary_dilation(is_step, iterations=_RAMP_REACH, mask=is_open)):
        own = levels[tiles[:, 1], tiles[:, 0]]
        if own.min() < own.max():
            found.append((_middle(tiles), _middle(tiles[own == own.max()]), _middle(tiles[own == own.min()])))
    return found


def field_groups(fields: Array) -> Array:
    """For each field, the number of its group. Fields of a group are joined by short hops."""
    from scipy.sparse import coo_array, csgraph
    from scipy.spatial import cKDTree

    first, second = cKDTree(fields).query_pairs(_FIELD_SPACING, output_type="ndarray").T
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(fields), len(fields)))
    return csgraph.connected_components(links, directed=False)[1]


def base_site(is_open: Array, regions: Array, fields: Array, radii: Array, is_ours: Array, half: float) -> Point | None:
    """Where a drop-off of this half-side would be nearest to the fields that `is_ours` picks, on their own ground."""
    from scipy import ndimage

    ours = fields[is_ours]
    middle = ours.mean(axis=0)
    size = size_of(half)
    rows, columns = footprint(np.rint(middle), _SITE_REACH + size)
    x, y = np.minimum(ours[0].astype(np.int64), np.array(is_open.shape[::-1]) - 1)
    ground = is_open[rows, columns] & (regions[rows, columns] == regions[y, x])
    fits = ndimage.minimum_filter(ground, size, mode="constant", origin=-(size // 2))
    centres = np.argwhere(fits)[:, ::-1] + (columns.start, rows.start) + half
    is_close = np.abs(fields - middle).max(axis=1) <= 2 * (_SITE_REACH + size)
    sides = (np.abs(centres[:, None] - fields[is_close]) - half - radii[is_close, None]).clip(min=0)
    centres = centres[(np.square(sides).sum(axis=2) >= FIELD_CLEARANCE**2).all(axis=1)]
    if not len(centres):
        return None
    hauls = np.square(centres[:, None] - ours).sum(axis=(1, 2))
    inland = np.square(centres - np.array(is_open.shape[::-1]) / 2).sum(axis=1)  # so that a tie favours no seat
    x, y = centres[np.lexsort((inland, hauls))[0]].tolist()
    return x, y


def _patches(is_marked: Array) -> list[Array]:
    """The (x, y) of the tiles of each patch that hangs together."""
    from scipy import ndimage

    labels = ndimage.label(is_marked, _AROUND)[0]
    boxes = enumerate(ndimage.find_objects(labels), 1)
    return [np.argwhere(labels[box] == label)[:, ::-1] + (box[1].start, box[0].start) for label, box in boxes]


def _middle(tiles: Array) -> Point:
    """The mean of some tiles' centres or, if that lies on none of them, the centre of the nearest."""
    mean = tiles.mean(axis=0)
    nearest = tiles[np.square(tiles - mean).sum(axis=1).argmin()]
    x, y = (0.5 + (mean if np.abs(nearest - mean).max() <= 0.5 else nearest)).tolist()
    return x, y
