"""Whether a body has room when it changes its shape or its place, and exactly where it then stands."""

import math

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.core import spawn_placement
from rts.sim.core.world import World
from rts.sim.movement.terrain import footprint, size_of

_HALF_TILE = 0.5  # how far a square may have to shift to lie on whole tiles
_BESIDE = 2.0  # a walker that is sent onto a building lands at most this far from its walls


def keeps_footprint(world: World, old: int, new: int) -> bool:
    """Whether two kinds block the same ground. Two that are not buildings do, as they block none."""
    values = world.catalog.base_values
    return bool(values[old]["half_extent"] == values[new]["half_extent"])


def after_morph(world: World, rows: Array, kind: int) -> tuple[Array, Array]:
    """For units of one kind: where each would stand as another kind, and whether it has room there.

    A building stays on its spot. A walker that grows may step aside, but its new body still covers its old centre, so
    it never passes through a wall. New buildings take their ground in the order of the rows.
    """
    units = world.units
    prefab = world.catalog.prefabs[kind]
    points = units.position[rows]
    fits = np.ones(len(rows), bool)
    old_half = float(units.half_extent[rows[0]])
    if prefab.body.flying or (prefab.building and old_half == prefab.body.radius):
        return points, fits
    size = size_of(prefab.body.radius)
    unsure = np.arange(len(rows))
    if not prefab.building and not old_half:
        unsure = unsure[~_stands_clear(world, points, size)]
    if not len(unsure):
        return points, fits
    is_open = world.terrain.open.copy()
    slack = _HALF_TILE if prefab.building else size / 2
    for place in unsure:
        centre = _take_square(world, is_open, rows[place], points[place], size, slack, blocks=bool(prefab.building))
        if centre is None:
            fits[place] = False
        elif prefab.building or 2 * old_half < size:
            points[place] = centre
    return points, fits


def after_teleport(world: World, rows: Array, to: Array) -> tuple[Array, Array]:
    """For units of one kind: where each would land, and whether it has room there.

    `to` is a point for each, or one that they are packed round. Nothing but a flyer lands on blocked ground.
    """
    prefab = world.catalog.prefabs[world.units.kind[rows[0]]]
    points = np.broadcast_to(to, (len(rows), 2)).copy()
    fits = np.ones(len(rows), bool)
    radius = prefab.body.radius
    is_packed = to.ndim == 1 and len(rows) > 1
    if not prefab.body.flying:
        x, y = points.astype(np.int64).T
        fits = world.terrain.static_walkable[y, x]
    if prefab.building:
        size = size_of(radius)
        slack = size * math.sqrt(len(rows)) if is_packed else _HALF_TILE
        is_open = world.terrain.open.copy()
        for place in fits.nonzero()[0]:
            centre = _take_square(world, is_open, rows[place], points[place], size, slack, blocks=True)
            if centre is None:
                fits[place] = False
            else:
                points[place] = centre
    elif is_packed:
        anchor = to if prefab.body.flying else _landing_place(world, to, radius)
        if anchor is None:
            fits[:] = False
        elif fits.all():
            points = spawn_placement.spots(world, anchor, len(rows), radius, prefab.body.flying)
    elif not prefab.body.flying:
        for place in (fits & ~_stands_clear(world, points, size_of(radius))).nonzero()[0]:
            landing = _landing_place(world, points[place], radius)
            if landing is None:
                fits[place] = False
            else:
                points[place] = landing
    return points, fits


def _stands_clear(world: World, points: Array, size: int) -> Array:
    x, y = np.maximum(points + node_shift(size), 0).astype(np.int64).T
    return world.terrain.room[y, x] >= size


def _landing_place(world: World, point: Array, radius: float) -> Array | None:
    """Open ground for a walker at a point, or beside the building that is there."""
    try:
        landing = spawn_placement.nearest_open(world, point, radius)
    except spawn_placement.NoRoomError:
        return None
    units = world.units
    reach = size_of(radius) / 2
    buildings = units.having("half_extent")
    under = buildings[np.abs(units.position[buildings] - point).max(axis=1) <= units.half_extent[buildings]]
    if len(under):
        reach += units.half_extent[under].max() + _BESIDE
    return landing if np.abs(landing - point).max() <= reach else None


def _take_square(
    world: World, is_open: Array, row: int, near: Array, size: int, slack: float, *, blocks: bool
) -> Array | None:
    """The centre of the nearest open square within `slack` of a point. The unit's own ground counts as open.

    If there is one, `is_open` is changed to what it will be once the unit has gone there.
    """
    half = size / 2
    own = footprint(world.units.position[row], world.units.half_extent[row])
    before = is_open[own].copy()
    is_open[own] = world.terrain.static_walkable[own]
    first = np.maximum(np.ceil(near - half - slack), 0)
    last = np.minimum(np.floor(near - half + slack), (world.terrain.width - size, world.terrain.height - size))
    lefts, tops = np.meshgrid(np.arange(first[0], last[0] + 1), np.arange(first[1], last[1] + 1))
    centres = np.column_stack((lefts.ravel(), tops.ravel())) + half
    for centre in centres[spawn_placement.by_nearness(world, centres, near)]:
        if is_open[footprint(centre, half)].all():
            is_open[footprint(centre, half)] = not blocks
            return centre
    is_open[own] = before
    return None
