"""A row of buildings that the player is dragging out."""

import numpy as np

from rts.content.prefabs import Prefab
from rts.engine.ecs.table import Array

_LONGEST = 64
_DIAGONAL = 0.6  # a drag whose shorter side is this share of its longer one makes a diagonal row


class BuildingRow:
    """The press that began the drag has ordered the building at its start."""

    def __init__(self, prefab: Prefab, point: Array, map_size: tuple[int, int]) -> None:
        self.name = prefab.name
        self._half = prefab.body.radius
        self._map_size = np.array(map_size)
        self._start = np.clip(np.floor(point - self._half + 0.5) + self._half, self._half, self._map_size - self._half)

    def centres(self, pointer: Array) -> Array:
        """Where the rest would stand: side by side or corner to corner, toward the pointer."""
        side = 2 * self._half
        drag = (pointer - self._start) / side
        longest = np.abs(drag).max()
        step = np.sign(drag) * (np.abs(drag) >= _DIAGONAL * longest) * side
        count = min(int(longest + 0.25), _LONGEST)  # the pointer is well inside the last, so a slip orders nothing
        centres = self._start + np.arange(1, count + 1)[:, None] * step
        return centres[((centres >= self._half) & (centres <= self._map_size - self._half)).all(axis=1)]
