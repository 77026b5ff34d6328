"""A poor way to play `maze`, for maze_balance.py to compare with."""

import numpy as np
from scipy import ndimage

from rts.ai.commanders.towers import Arm


class ArmTheEdge(Arm):
    """It chooses towers as the stock bot does, but builds only against the trees, the water and the rocks."""

    def sites(self, me, tower, traffic):
        from_edge = ndimage.distance_transform_cdt(np.pad(me.terrain, 1))[1:-1, 1:-1]
        y, x = np.nonzero((from_edge > 0) & (from_edge <= 2 * tower.body.radius))
        return np.column_stack((x, y)) + tower.body.radius % 1
