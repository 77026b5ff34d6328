"""Where a walker can get to on one terrain."""

from typing import NamedTuple

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.sim.movement.terrain import Terrain, size_of

ARMS_LENGTH = 1.5
"""A place this near to a body counts as reached."""


class Goal(NamedTuple):
    """To come `within` a distance of the square that has this `centre` and `half` a side."""

    centre: Array
    half: float
    within: float


class Reach:
    """The connected ground round a start, for a body of one radius. See `rts.engine.pathing.geometry` for nodes."""

    def __init__(self, terrain: Terrain, radius: float, start: Array) -> None:
        self.size = size_of(radius)
        self._ground = terrain.ground(self.size)
        self._shift = node_shift(self.size)
        self._start = self.nodes_at(start[None])
        self._region = self._ground.regions.ravel()[self._start[0]]

    def nodes_at(self, points: Array) -> Array:
        height, width = self._ground.regions.shape
        return np.clip(points + self._shift, 0, (width - 1, height - 1)).astype(np.int64) @ (1, width)

    def points_at(self, nodes: Array) -> Array:
        y, x = np.divmod(nodes, self._ground.width)
        return np.column_stack((x, y)) + 0.5 - self._shift

    def has(self, nodes: Array) -> Array:
        return (self._ground.regions.ravel()[nodes] == self._region) & (self._region > 0)

    def nearest_node(self, goal: Goal) -> int | None:
        """Of the nodes that meet a goal, the nearest to it. None if the body can get to none of them."""
        middle = self.nodes_at(goal.centre[None])
        if self.has(middle)[0]:
            return int(middle[0])
        margin = goal.half + goal.within
        left, top = np.maximum(goal.centre + self._shift - margin, 0).astype(int)
        right, bottom = np.maximum(goal.centre + self._shift + margin, 0).astype(int)
        y, x = (self._ground.regions[top : bottom + 1, left : right + 1] == self._region).nonzero()
        if not len(x) or not self._region:
            return None
        nodes = (y + top) * self._ground.width + x + left
        beyond = np.maximum(np.abs(self.points_at(nodes) - goal.centre) - goal.half, 0)
        gaps = np.sqrt(np.square(beyond).sum(axis=1))
        return int(nodes[gaps.argmin()]) if gaps.min() <= goal.within else None

    def meets(self, goal: Goal) -> bool:
        return self.nearest_node(goal) is not None

    def trail(self, node: int) -> Array:
        """Every node of a shortest way from the start to one of its nodes."""
        end = np.array([node])
        length = int(self._ground.paths(self._start, end, 1)[1][0]) + 2
        return np.concatenate((self._start, self._ground.paths(self._start, end, length)[0]))
