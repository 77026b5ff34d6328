"""Where each member of a group goes, when the group is sent to one point."""

import math
from typing import Literal

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import spawn_placement, vectors
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.movement.kernels.arrival import PACKING
from rts.spatial.arrays import largest

Formation = Literal["loose", "line", "box", "wedge"]

RETURNS = 8  # how often a unit pushed out of formation goes back; another group may have been given the same ground
_SPACING = 0.5  # the gap between neighbours in a formation
_LOOSEST = 3.0  # a group that reaches this far beyond its packed size has no shape worth keeping
_SMALL_GROUP = 24  # up to this many sort themselves out again after a detour
_LARGEST_MATCHING = 256
_LARGEST_PART = 64  # of a group that is too large to match at once


def packed_radius(world: World, rows: Array) -> float:
    """The radius of the disc that a group fills when it stands close."""
    return math.sqrt(math.fsum(np.square(world.units.radius[rows]).tolist()) / PACKING)


def slots(world: World, rows: Array, goal: Array, formation: str | None, facing: Array | None) -> Array:
    """A place for each unit. Those who share the goal itself gather round it."""
    units = world.units
    positions = units.position.take(rows, axis=0)
    middle = spawn_placement.snap(vectors.middle(positions))
    gathered = goal[None].repeat(len(rows), axis=0)
    if formation:
        heading = goal - middle if facing is None else facing
        radii = np.sort(units.radius[rows])
        spacing = max(2 * radii[len(radii) // 2] + _SPACING, radii[-2:].sum())
        offsets = _arranged(positions - goal, formation, heading, spacing)
    else:
        offsets = positions - middle
        packed = packed_radius(world, rows)
        spread = largest(vectors.lengths(offsets))
        if spread > max(packed + _LOOSEST, 1.6 * packed) or sum(np.square(goal - middle).tolist()) <= spread * spread:
            return gathered
    places = spawn_placement.on_map(world, goal + offsets)
    in_view = _clear(world, rows, gathered, places)
    if not formation and not (
        in_view.all() and (len(rows) <= _SMALL_GROUP or _clear(world, rows, positions, places).all())
    ):
        return gathered
    return np.where(in_view[:, None], places, goal)


def _clear(world: World, rows: Array, origins: Array, points: Array) -> Array:
    return world.units.flying[rows] | navigation.clear_ways(world, world.units.radius[rows], origins, points)


def _arranged(standing: Array, formation: str, heading: Array, spacing: float) -> Array:
    """A formation's offsets from its middle, in the order of the units that are to take them."""
    count = len(standing)
    size = math.sqrt(heading[0] ** 2 + heading[1] ** 2)
    ahead = heading / size if size else np.array([1.0, 0.0])
    if formation == "wedge":
        widths = np.arange(1, math.ceil((math.sqrt(8 * count + 1) - 1) / 2) + 1)
    else:
        width = count if formation == "line" else math.ceil(math.sqrt(count))
        widths = np.full(-(-count // width), width)
    widths[-1] -= widths.sum() - count
    ranks = np.arange(len(widths)).repeat(widths)
    across = np.arange(count) - (widths.cumsum() - widths)[ranks] - (widths[ranks] - 1) / 2
    back = ranks - ranks.sum() / count
    offsets = spawn_placement.snap((across[:, None] * (-ahead[1], ahead[0]) - back[:, None] * ahead) * spacing)
    return offsets[_match(standing, offsets)]


def _match(standing: Array, offsets: Array, most: int = _LARGEST_MATCHING) -> Array:
    """Each unit's slot. The matching with the least total distance has no two paths that cross.

    That takes cubic time, so a large group is first halved, along its longer side, until the parts are small.
    """
    from scipy.optimize import linear_sum_assignment

    if len(standing) <= most:
        return linear_sum_assignment(np.sqrt(np.square(standing[:, None] - offsets).sum(axis=2)))[1]
    axis = np.ptp(offsets, axis=0).argmax()
    half = len(standing) // 2
    unit_order = standing[:, axis].argsort(kind="stable")
    slot_order = offsets[:, axis].argsort(kind="stable")
    matched = np.empty(len(standing), np.int64)
    for part in (slice(half), slice(half, None)):
        units = unit_order[part]
        slots = slot_order[part]
        matched[units] = slots[_match(standing[units], offsets[slots], _LARGEST_PART)]
    return matched
