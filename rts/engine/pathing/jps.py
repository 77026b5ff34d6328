"""Single shortest paths, by jump point search, for walkers whose goal is not worth a whole field.

It is A* that skips along straight lines, and stops only where a wall's end opens a new way. Nodes and moves
are as in `fields`.
"""

from typing import NamedTuple

from rts.engine.jit.arrays import Bytes, Cells, Ints, Shorts2
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.costs import DIAGONAL, STEP

_NODE_BITS = 24
_NODE_MASK = (1 << _NODE_BITS) - 1
_VISIT_WORK = 12  # what taking a node from the heap costs, in diagonal steps


class Search(NamedTuple):
    """A grid, and scratch that is all zeros between searches."""

    passable: Bytes
    jumps: Shorts2  # (4, nodes) for east, west, south, north: n steps to a turn, or -n open steps to a wall
    cost: Cells  # by node: 1 + its distance from the source
    parent: Cells
    touched: Cells
    heap: Ints  # estimate << _NODE_BITS | node


@kernel
def measure_jumps(passable: Bytes, width: int, jumps: Shorts2, top: int, bottom: int, left: int, right: int) -> None:
    """Fill in the jumps along the rows from `top` up to `bottom`, and along the columns from `left` up to `right`."""
    height = len(passable) // width
    for way in range(4):
        ahead, side = (1, width) if way < 2 else (width, 1)
        ahead = -ahead if way % 2 else ahead
        first_y, last_y = (max(top, 1), min(bottom, height - 1) - 1) if way < 2 else (1, height - 2)
        first_x, last_x = (1, width - 2) if way < 2 else (max(left, 1), min(right, width - 1) - 1)
        for y in range(last_y - first_y + 1):
            for x in range(last_x - first_x + 1):
                node = (last_y - y) * width + last_x - x if ahead > 0 else (first_y + y) * width + first_x + x
                after = node + ahead
                if not (passable[node] and passable[after]):
                    jumps[way, node] = 0
                elif passable[after + side] > passable[node + side] or passable[after - side] > passable[node - side]:
                    jumps[way, node] = 1
                else:
                    jumps[way, node] = jumps[way, after] + (1 if jumps[way, after] > 0 else -1)


@kernel
def search(s: Search, width: int, starts: Ints, goals: Ints, trails: Ints, distances: Ints, budget: int) -> int:
    """Search from each start to its goal until the work passes the budget, and return how many were done.

    Each gets its distance, and its next nodes in an equal share of `trails`. A trail that reaches the goal
    repeats it. Every goal must be reachable.
    """
    share = len(trails) // len(starts)
    for walker in range(len(starts)):
        if budget <= 0:
            return walker
        trail = trails[walker * share : (walker + 1) * share]
        distances[walker], work = _search(s, width, starts[walker], goals[walker], trail)
        budget -= work
    return len(starts)


@inline
def _search(s: Search, width: int, start: int, goal: int, trail: Ints) -> tuple[int, int]:
    # Searching from the goal leaves each parent pointing the way that the walker goes.
    s.cost[goal] = 1
    s.parent[goal] = goal
    s.touched[0] = goal
    s.heap[0] = goal
    touched = 1
    waiting = 1
    work = 0
    while waiting:
        node = s.heap[0] & _NODE_MASK
        waiting = _pop(s.heap, waiting)
        if node == start:
            break
        work += _VISIT_WORK
        came_x, came_y = _heading(width, s.parent[node], node)
        for way in range(9):
            dx, dy = way % 3 - 1, way // 3 - 1
            if way == 4 or not _is_worth_trying(s.passable, width, node, came_x, came_y, dx, dy):
                continue
            steps, found = _jump(s, width, node, dx, dy, start)
            work += steps if dx and dy else 1
            other = node + steps * (dy * width + dx)
            cost = s.cost[node] + steps * (DIAGONAL if dx and dy else STEP)
            if found and (s.cost[other] == 0 or cost < s.cost[other]) and waiting < len(s.heap):
                if s.cost[other] == 0:
                    s.touched[touched] = other
                    touched += 1
                s.cost[other] = cost
                s.parent[other] = node
                waiting = _push(s.heap, waiting, (cost + _octile(width, other, start)) << _NODE_BITS | other)
    distance = s.cost[start] - 1
    node = turn = start
    for index in range(len(trail)):
        if node == turn and distance >= 0:
            turn = s.parent[turn]
        dx, dy = _heading(width, node, turn)
        node += dy * width + dx
        trail[index] = node
    for index in range(touched):
        s.cost[s.touched[index]] = 0
    return distance, work


@inline
def _is_worth_trying(passable: Bytes, width: int, node: int, came_x: int, came_y: int, dx: int, dy: int) -> bool:
    """Whether no path that avoids this node serves the direction as well."""
    if dx * came_x < 0 or dy * came_y < 0:
        return False
    side = (0 if came_x else dx) + (0 if came_y else dy * width)
    if side == 0 or not (came_x or came_y):
        return True
    return passable[node + side] > passable[node + side - came_y * width - came_x]


@inline
def _jump(s: Search, width: int, node: int, dx: int, dy: int, target: int) -> tuple[int, bool]:
    """How many steps a direction leads, and whether it ends at a turn or the target, not at a wall."""
    x, y = target % width - node % width, target // width - node // width
    if not (dx and dy):
        return _run(s, node, dx, dy, x, y)
    steps = 0
    while s.passable[node + dx] and s.passable[node + dy * width] and s.passable[node + dy * width + dx]:
        node = node + dy * width + dx
        x = x - dx
        y = y - dy
        steps = steps + 1
        if (x == 0 and y == 0) or _run(s, node, dx, 0, x, y)[1] or _run(s, node, 0, dy, x, y)[1]:
            return steps, True
    return steps, False


@inline
def _run(s: Search, node: int, dx: int, dy: int, x: int, y: int) -> tuple[int, bool]:
    """`_jump` along a row or a column, with the target at (x, y) from the node."""
    steps = s.jumps[int(dx < 0) if dx else 2 + (dy < 0), node]
    ahead = x * dx + y * dy
    aside = x * dy + y * dx
    if aside == 0 and 0 < ahead <= abs(steps):
        return ahead, True
    return abs(steps), steps > 0


@inline
def _heading(width: int, origin: int, node: int) -> tuple[int, int]:
    x, y = node % width - origin % width, node // width - origin // width
    return max(-1, min(x, 1)), max(-1, min(y, 1))


@inline
def _octile(width: int, a: int, b: int) -> int:
    x, y = abs(a % width - b % width), abs(a // width - b // width)
    return STEP * max(x, y) + (DIAGONAL - STEP) * min(x, y)


@inline
def _push(heap: Ints, size: int, key: int) -> int:
    child = size
    while child and heap[(child - 1) >> 1] > key:
        heap[child] = heap[(child - 1) >> 1]
        child = (child - 1) >> 1
    heap[child] = key
    return size + 1


@inline
def _pop(heap: Ints, size: int) -> int:
    size -= 1
    key = heap[size]
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= key:
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = key
    return size
