"""Flow fields: every node's walking distance to a goal, or to the nearest of several.

Nodes are indexes into the flattened `room` grid (see `geometry`). Moves go eight ways, and a diagonal needs both
of the nodes beside it.
"""

from typing import NamedTuple

import numpy as np

from rts.engine.jit.arrays import Bools2, Bytes, Bytes2, Cells, Cells2, Ints
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.costs import DIAGONAL, STEP

LARGEST_ROOM = 255


class Wavefront(NamedTuple):
    """A search spreading from a goal, which can stop and go on.

    Nodes are settled in rings one step thick. No move is shorter than a step, so nodes of one ring cannot
    improve each other, and none is as long as two, so three queues in rotation replace a heap.
    """

    cost: Cells  # by node: 1 + its distance in path costs, or 0 where the wave has not been
    queues: Cells2  # (3, nodes)
    lengths: Ints  # of the three queues
    spent: Cells  # by ring: how many nodes had been settled before it
    ring: Ints  # (1,): the next ring to settle


@kernel
def measure_clearance(is_open: Bools2, room: Bytes2, top: int, bottom: int, left: int, end: int) -> None:
    """Fill `room`, (h + 2, w + 2), from the open tiles, (h, w), for those in `[top:bottom, left:end]`.

    It has to be right already below those and to their right.
    """
    for y in range(bottom, top, -1):
        right = np.int64(room[y, end + 1])
        for x in range(end, left, -1):
            below = min(room[y + 1, x], room[y + 1, x + 1], LARGEST_ROOM - 1)
            right = (min(right, below) + 1) * is_open[y - 1, x - 1]
            room[y, x] = right


@kernel
def spread(wave: Wavefront, passable: Bytes, width: int, nodes: Ints, allowance: int) -> int:
    """Spread until all `nodes` are settled, and return how many nodes that takes from the start.

    It stops, and returns -1, if that is more than `allowance`. The answer is the same however far the wave had
    already got. With no `nodes`, it spreads everywhere.
    """
    cost = wave.cost
    spent = wave.spent
    ring = wave.ring[0]
    waiting = 0
    last = 0
    while True:
        while waiting < len(nodes) and 0 < cost[nodes[waiting]] <= ring * STEP:
            last = max(last, (cost[nodes[waiting]] - 1) // STEP)
            waiting += 1
        wave.ring[0] = ring
        if 0 < len(nodes) == waiting:
            return spent[last] if spent[last] <= allowance else -1
        if spent[ring] > allowance:
            return -1
        if wave.lengths[0] + wave.lengths[1] + wave.lengths[2] == 0:
            return spent[ring]
        spent[ring + 1] = spent[ring] + _settle(wave, passable, width, ring)
        ring += 1


@inline
def _settle(wave: Wavefront, passable: Bytes, width: int, ring: int) -> int:
    cost = wave.cost
    queues = wave.queues
    lengths = wave.lengths
    now = ring % 3
    soon = (ring + 1) % 3
    later = (ring + 2) % 3
    soon_length = lengths[soon]
    later_length = lengths[later]
    floor = ring * STEP
    split = (ring + 2) * STEP
    settled = 0
    for index in range(lengths[now]):
        node = queues[now, index]
        here = cost[node]
        if here <= floor:
            continue  # a shorter way moved it to an earlier ring
        settled += 1
        west = passable[node - 1]
        east = passable[node + 1]
        north = passable[node - width]
        south = passable[node + width]
        for other, allowed in ((node - 1, west), (node + 1, east), (node - width, north), (node + width, south)):
            old = cost[other]
            if allowed and (old == 0 or old > here + STEP):
                cost[other] = here + STEP
                if old == 0 or old > split:
                    queues[soon, soon_length] = other
                    soon_length += 1
        for other, allowed in (
            (node - width - 1, north & west),
            (node - width + 1, north & east),
            (node + width - 1, south & west),
            (node + width + 1, south & east),
        ):
            old = cost[other]
            if (old == 0 or old > here + DIAGONAL) and allowed & passable[other]:
                cost[other] = here + DIAGONAL
                if here + DIAGONAL > split:
                    if old == 0:
                        queues[later, later_length] = other
                        later_length += 1
                elif old == 0 or old > split:
                    queues[soon, soon_length] = other
                    soon_length += 1
    lengths[now] = 0
    lengths[soon] = soon_length
    lengths[later] = later_length
    return settled


@kernel
def descend(cost: Cells, passable: Bytes, width: int, starts: Ints, trails: Ints) -> None:
    """Write the next nodes on a shortest way from each start, in equal shares of `trails`.

    A trail that reaches the goal repeats it. Every start must be settled.
    """
    share = len(trails) // len(starts)
    for walker in range(len(starts)):
        node = starts[walker]
        for index in range(share):
            node = _downhill(cost, passable, width, node, 1, 1)
            trails[walker * share + index] = node


@kernel
def find_goals(cost: Cells, passable: Bytes, width: int, starts: Ints, goals: Ints) -> None:
    """Write the goal that a shortest way from each start leads to. Every start must be settled.

    Between equal ways the choice is mirrored about the map's middle, so that opposite seats fare alike.
    """
    height = len(passable) // width
    for walker in range(len(starts)):
        node = starts[walker]
        mirror_x = 1 if 2 * (node % width) < width else -1
        mirror_y = 1 if 2 * (node // width) < height else -1
        while cost[node] > 1:
            node = _downhill(cost, passable, width, node, mirror_x, mirror_y)
        goals[walker] = node


@inline
def _downhill(cost: Cells, passable: Bytes, width: int, node: int, mirror_x: int, mirror_y: int) -> int:
    for way_x, way_y in ((1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1)):
        dx, dy = way_x * mirror_x, way_y * mirror_y
        other = node + dy * width + dx
        fits = cost[other] > 0 and passable[node + dx] and passable[node + dy * width]
        if fits and cost[other] + (DIAGONAL if dx and dy else STEP) == cost[node]:
            return other
    return node
