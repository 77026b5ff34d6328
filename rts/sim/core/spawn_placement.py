"""Finding open ground for units to stand on."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.constants import SUBTILES
from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core.kernels.points import put_on_map
from rts.sim.core.nearby import Nearby
from rts.sim.core.world import World
from rts.sim.movement.terrain import label_regions, size_of

_ROW_PITCH = 0.8660254  # of a honeycomb
_ELBOW_ROOM = 1.04


class NoRoomError(ValueError):
    """There is no open ground on the whole map that a body fits on."""


def snap(points: ArrayLike) -> Array:
    return np.floor(np.asarray(points, float) * SUBTILES + 0.5) / SUBTILES + 0.0


def on_map(world: World, points: ArrayLike) -> Array:
    """The nearest snapped points inside the map."""
    points = np.array(points, float, order="C")
    put_on_map(points.reshape(-1, 2), world.terrain.width, world.terrain.height)
    return points


def by_nearness(world: World, points: Array, near: Array) -> Array:
    """Their order, nearest first. Ties are broken about the map's middle, so that opposite seats fare alike."""
    offsets = points - near
    outward = near - np.array(world.terrain.static_walkable.shape[::-1]) / 2
    along = offsets[:, 0] * outward[0] + offsets[:, 1] * outward[1]
    across = offsets[:, 0] * outward[1] - offsets[:, 1] * outward[0]
    return np.lexsort((across, along, np.square(offsets).sum(axis=1)))


def honeycomb(reach: float, spacing: float) -> Array:
    """Offsets `spacing` apart that cover a square, with (0, 0) among them."""
    across = int(reach / spacing)
    down = int(reach / (spacing * _ROW_PITCH))
    rows, columns = np.divmod(np.arange((2 * down + 1) * (2 * across + 1)), 2 * across + 1)
    rows -= down
    columns -= across
    return np.stack(((columns + 0.5 * (rows % 2)) * spacing, rows * spacing * _ROW_PITCH), axis=1)


def nearest_open(world: World, at: ArrayLike, radius: float, reach: int = 2) -> Array:
    """`at` itself if a body can be there, and otherwise the nearest place where it can.

    It looks in a square that reaches so many tiles each way, and doubles that until there is a place in it.
    """
    size = size_of(radius)
    room = world.terrain.room
    shift = node_shift(size)
    at = on_map(world, at)
    x, y = (max(int(value + shift), 0) for value in at)
    if room[y, x] >= size:
        return at
    while reach < 4 * max(room.shape):
        top = max(y - reach, 0)
        left = max(x - reach, 0)
        places = (
            np.argwhere(room[top : y + reach + 1, left : x + reach + 1] >= size)[:, ::-1] + (left, top) + (0.5 - shift)
        )
        if len(places):
            return places[by_nearness(world, places, at)[0]]
        reach *= 2
    raise NoRoomError(f"no open ground on this map is {size} tiles wide")


def very_nearest_open(world: World, at: Array, radius: float) -> Array:
    """`nearest_open` can settle for a corner of its square, when a place just beyond one of the sides is nearer."""
    found = nearest_open(world, at, radius)
    return nearest_open(world, at, radius, reach=math.ceil(math.sqrt(np.square(found - at).sum())) + 1)


def beside(world: World, centre: Array, half: float, radius: float, toward: Array) -> Array:
    """The place against a building that is nearest to `toward`, on the largest ground that the building touches."""
    size = size_of(radius)
    shift = node_shift(size)
    ground = world.terrain.ground(size)
    left, top = (max(round(value - half) + 1 - size, 0) for value in centre)
    window = ground.regions[top : round(centre[1] + half) + 2, left : round(centre[0] + half) + 2]
    regions = sorted(set(window.ravel().tolist()) - {0})
    if not regions:
        return nearest_open(world, np.clip(toward, centre - half, centre + half), radius)
    largest = regions[0] if len(regions) == 1 else regions[np.bincount(ground.regions.ravel())[regions].argmax()]
    places = np.argwhere(window == largest)[:, ::-1] + (left, top) + (0.5 - shift)
    return places[by_nearness(world, places, toward)[0]]


def spots(world: World, at: ArrayLike, count: int, radius: float, flying: bool) -> Array:
    """Places for a group: free ground as near to `at` as can be, and never across a wall from it.

    Where that ground is too small, the rest share places, and the crowd makes what room it can.
    """
    anchor = on_map(world, at) if flying else nearest_open(world, at, radius)
    spacing = 2 * radius * _ELBOW_ROOM
    reach = spacing * (0.7 * math.sqrt(count) + 2)
    while True:
        points = snap(anchor + honeycomb(reach, spacing))
        points, enclosed = _usable(world, points, anchor, reach, radius, flying)
        free = points[_unoccupied(world, points, radius, flying)]
        if len(free) >= count or enclosed or reach > max(world.terrain.static_walkable.shape):
            break
        reach *= 1.6
    order = by_nearness(world, free, anchor)
    if len(free) >= count:
        return free.take(order[:count], axis=0)
    return np.resize(np.concatenate((free[order[:count]], points, [anchor])), (count, 2))


def _usable(
    world: World, points: Array, anchor: Array, reach: float, radius: float, flying: bool
) -> tuple[Array, bool]:
    """The points that a body fits on and can walk to from the anchor, and whether walls hem all that ground in."""
    terrain = world.terrain
    points = points[((points >= radius) & (points <= (terrain.width - radius, terrain.height - radius))).all(axis=1)]
    if flying:
        return points, False
    size = size_of(radius)
    shift = node_shift(size)
    core = radius - (1 - shift)
    corner = np.maximum((anchor + shift - reach).astype(np.int64) - 3 - size, 0)
    far = (anchor + shift + reach).astype(np.int64) + 4 + size
    regions = label_regions(terrain.room[corner[1] : far[1], corner[0] : far[0]] >= size)

    def region_at(places: Array) -> Array:
        nodes = (places + shift).astype(np.int64) - corner
        return regions[nodes[..., 1], nodes[..., 0]]

    home = region_at(anchor)
    corners = points[:, None] + np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)]) * (core - 1 / SUBTILES)
    edges = np.concatenate((regions[0], regions[-1], regions[:, 0], regions[:, -1]))
    return points[(region_at(corners) == home).all(axis=1)], home not in edges


def _unoccupied(world: World, points: Array, radius: float, flying: bool) -> Array:
    units = world.units
    rows = units.spawn_order[(units.flying[units.spawn_order] == flying) & (units.half_extent[units.spawn_order] == 0)]
    free = np.ones(len(points), bool)
    if len(rows) and len(points):
        reach = radius + units.radius[rows].max()
        asking, found = Nearby(world, rows).pairs(points, reach, bounded=True)
        overlapping = (
            np.square(points[asking] - units.position[found]).sum(axis=1) < (radius + units.radius[found]) ** 2
        )
        free[asking[overlapping]] = False
    return free
