"""Warp's hash grid. It has no queries of its own, so this has the kernel that its user would write."""

import math
from typing import Any

import numpy as np
import warp

from rts.lab.spatial.later import Later
from rts.lab.spatial.peers.shaping import Tour, by_query, padded, squares_to
from rts.spatial.arrays import Floats, Ints

_ROOM = 24  # matches a query, at first; a search that finds more is made again
_CELL = 2.001  # radii; so a search meets two cells along each axis, and one in z
_MOST_CELLS = 4  # for each point; beyond that the grid wraps around
_ROUNDING = 3e-7  # of a coordinate, in float32

warp.config.log_level = warp.LOG_WARNING


def _list_matches(
    grid: warp.uint64,
    points: warp.array[warp.vec3],
    queries: warp.array[warp.vec3],
    radius: float,
    ends: warp.array[int],
    found: warp.array[int],
) -> None:
    total = int(0)  # noqa: RUF046, UP018 (Warp takes a bare number for a constant)
    for query in range(queries.shape[0]):
        place = queries[query]
        for row in warp.hash_grid_query(grid, place, radius):
            if warp.length_sq(points[row] - place) <= radius * radius:
                if total < found.shape[0]:
                    found[total] = row
                total += 1
        ends[query] = total


_KERNEL = warp.kernel(_list_matches, enable_backward=False)


class Warp:
    """The grid is built in `within`, because its cells must suit the radius. It searches as far as the largest."""

    takes_float32 = True

    def __init__(self, points: Floats) -> None:
        warp.init()
        self._points = points

    def within(self, queries: Floats, radius: float | Floats) -> Later:
        reach = padded(float(np.max(radius)))
        if self._points.dtype != np.float32:
            reach += _ROUNDING * np.abs(self._points).max()
        width = _CELL * reach
        tour = Tour(queries)
        points = _in_space(self._points, width / 2)
        places = _in_space(tour.queries, width / 2)
        across, down = (float(np.ptp(axis)) / width + 4 for axis in self._points.T)
        shrinking = min(math.sqrt(_MOST_CELLS * len(points) / (across * down)), 1)
        grid = warp.HashGrid(int(across * shrinking) + 2, int(down * shrinking) + 2, 1, device="cpu")
        grid.build(points, width)
        ends = warp.empty(len(queries), dtype=int, device="cpu")

        def search(room: int) -> Any:
            found = warp.empty(room, dtype=int, device="cpu")
            warp.launch(_KERNEL, 1, [grid.id, points, places, reach, ends, found], device="cpu")
            total = int(ends.numpy()[-1])
            return found.numpy()[:total] if total <= room else search(total)

        found = search(_ROOM * len(queries))

        def finish() -> tuple[Ints, Ints]:
            rows = found.astype(np.int64)
            askers = tour.askers(np.arange(len(queries)).repeat(np.diff(ends.numpy(), prepend=0)))
            reaches = np.broadcast_to(radius, len(queries))[askers]
            is_near = squares_to(self._points, rows, queries.take(askers, axis=0)) <= reaches * reaches
            return by_query(askers[is_near], rows[is_near], len(queries))

        return Later(finish)


def _in_space(points: Floats, z: float) -> Any:
    lifted = np.full((len(points), 3), z, np.float32)
    lifted[:, :2] = points
    return warp.array(lifted, dtype=warp.vec3, device="cpu", copy=False)
