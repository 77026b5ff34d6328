"""The cheapest way over tiles that cost different amounts to cross.

Costs are whole numbers and ties are broken here, so the way does not depend on how scipy searches.
"""

from typing import TYPE_CHECKING

import numpy as np

from rts.engine.ecs.table import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1))
_STRAIGHT = 12
_DIAGONAL = 17


def step_graph(is_open: Array) -> "csr_array":
    """The length of each step from an open tile to the next, with no cut corners. A tile's number is y * width + x."""
    from scipy.sparse import csr_array

    height, width = is_open.shape
    padded = np.pad(is_open, 1)

    def shifted(dx: int, dy: int) -> Array:
        return padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    can_step = np.stack([is_open & shifted(dx, dy) & shifted(dx, 0) & shifted(0, dy) for dx, dy in _STEPS], axis=2)
    tiles, steps = can_step.reshape(-1, len(_STEPS)).nonzero()
    offsets = np.array([dy * width + dx for dx, dy in _STEPS])
    lengths = np.array([_DIAGONAL if dx and dy else _STRAIGHT for dx, dy in _STEPS], float)
    starts = np.append(0, can_step.sum(axis=2).cumsum())
    ends = tiles + offsets[steps]
    return csr_array((lengths[steps], ends.astype(np.int32), starts.astype(np.int32)), (is_open.size, is_open.size))


def cheapest(graph: "csr_array", costs: Array, start: int, goal: int) -> list[int]:
    """The tiles of the cheapest way, or none. A step's length is multiplied by the cost of the tile that it ends on."""
    from scipy.sparse import csgraph, csr_array

    weights = graph.data * costs[graph.indices]
    weighted = csr_array((weights, graph.indices, graph.indptr), graph.shape)
    from_start = csgraph.dijkstra(weighted, indices=[start])[0]
    if np.isinf(from_start[goal]):
        return []
    way = [goal]
    heading = 0
    while (tile := way[-1]) != start:
        steps = slice(graph.indptr[tile], graph.indptr[tile + 1])
        neighbours = graph.indices[steps]
        best = neighbours[from_start[neighbours] + graph.data[steps] * costs[tile] == from_start[tile]].tolist()
        way.append(tile + heading if tile + heading in best else best[0])  # going straight on makes fewer corners
        heading = way[-1] - tile
    return way[::-1]


def corners(points: Array) -> Array:
    """The two ends of a way, and the points at which it turns."""
    steps = np.diff(points, axis=0)
    is_corner = np.ones(len(points), bool)
    is_corner[1:-1] = (steps[1:] != steps[:-1]).any(axis=1)
    return points[is_corner]
