"""A flow field to look at. It is made on ground of its own, from the buildings that are shown.

The match's own fields would give away buildings under the fog, and asking for one would reorder their cache.
"""

import math

import numpy as np

from rts.client.battlefield.event_vfx import unit_vectors
from rts.client.battlefield.world_view import Battlefield
from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.movement.terrain import FlowField, Terrain, size_of

_AHEAD = 3  # an arrow points at the node this many steps on


class Flow:
    def __init__(self) -> None:
        self._known: object = None
        self._made_for: object = None

    def arrows(
        self, field: Battlefield, walker: Array, radius: float, goal: Array, area: tuple[float, ...], step: int
    ) -> tuple[Array, Array]:
        """Points in an area, `step` tiles apart, and the unit vectors along which a walker would leave them."""
        visible_units = field.visible_units
        visuals = field.visuals
        size = size_of(radius)
        fixed = visuals.is_building[visible_units.kind]
        if (known := (field.ground, visible_units.handle[fixed].tobytes())) != self._known:
            self._known = known
            self._terrain = Terrain(field.ground.open)
            self._terrain.stamp_footprints(visible_units.position[fixed], visuals.radius[visible_units.kind[fixed]], +1)
        ground = self._terrain.ground(size)
        shift = node_shift(size)
        last = np.subtract(ground.fits.shape[::-1], 1)
        (x, y), (goal_x, goal_y) = np.clip((np.array([walker, goal]) + shift).astype(int), 0, last).tolist()
        if not (region := ground.regions[y, x]):
            return np.zeros((0, 2)), np.zeros((0, 2))
        if (wanted := (ground, region, goal_x, goal_y)) != self._made_for:
            end = goal_y * ground.width + goal_x
            if ground.regions[goal_y, goal_x] != region:
                nodes = np.flatnonzero(ground.regions == region)
                end = nodes[np.hypot(nodes % ground.width - goal_x, nodes // ground.width - goal_y).argmin()]
            self._field = FlowField(ground, end)
            self._made_for = wanted
        left, top, right, bottom = (max(math.ceil(side / step), 0) * step for side in area)
        ys, xs = np.nonzero(ground.regions[top : bottom + step : step, left : right + step : step] == region)
        starts = (top + ys * step) * ground.width + left + xs * step
        if not len(starts):
            return np.zeros((0, 2)), np.zeros((0, 2))
        self._field.reach(starts)
        ends = self._field.trails(starts, _AHEAD)[_AHEAD - 1 :: _AHEAD]
        here, there = (np.column_stack(np.divmod(nodes, ground.width)[::-1]) for nodes in (starts, ends))
        return here + 0.5 - shift, unit_vectors(there - here)
