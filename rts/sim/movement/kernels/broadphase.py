"""Which bodies touch, or may touch by the end of this tick."""

import math

import numpy as np

from rts.engine.constants import SUBTILES, TICK_RATE
from rts.engine.jit.arrays import Cells2, Floats2, Ints, Rows, Rows2
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.sim.core.constants import CONTACT_SLACK
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.core.status_bits import DISPLACED, RUNS_MAZE
from rts.sim.movement.modes import ANCHORED, MOVING

# These bound the cost of a pile. Past so many pairs a body adds only blockers, and looks at only so many more bodies.
_CONTACTS_EACH = 24
_EXTRA_LOOKS = 2000
_WITH_BLOCKERS = 4  # with those, it has at most this many times as many pairs
_CELLS_A_TILE = 0.8
_LEAST_SIDE = 8  # of the grid, which is a power of two
CELLS_A_UNIT = 4
SPARE_CELLS = _LEAST_SIDE**2 + 2
SPARE_CONTACTS = 2  # sorting the pairs into turns needs these
_SKY = 8192.0


class Bins(Columns):
    """Bodies sorted into a grid that wraps round, so that its size follows their number, not the map's."""

    rows: Rows  # of the bodies that can be pushed, oldest first
    cells: Rows  # for each of those: its cell, and then its place among the members
    starts: Rows  # by cell: its first member
    members: Rows  # rows, sorted by cell
    points: Floats2  # of each member; a flyer's is far off, and so is a maze runner's
    sizes: Floats2  # of each member: its reach, and a rank that no two share


class Contacts(Columns):
    """A row for each near pair. All but `ends` are filled in by `rts.sim.movement.kernels.avoidance`."""

    ends: Rows2
    next_link: Cells2  # for each end
    turns: Rows  # in which it is pushed apart
    turn_ends: Rows  # a 0, and then where each turn ends among the sorted contacts
    sorted_ends: Rows2  # by turn
    sorted_terms: Floats2  # how near they may be, and the share of a push that the first takes
    overlapping: Rows  # scratch for `rts.sim.movement.kernels.separation`


@unchecked_kernel
def sort_into_cells(u: UnitColumns, spawn_order: Ints, b: Bins) -> tuple[int, int]:
    """List the round bodies that are not being displaced. Return their number, and the side of the grid.

    `b` has to be `CELLS_A_UNIT` times as long as the units, and `SPARE_CELLS` more.
    """
    side = _LEAST_SIDE
    while side * side <= len(spawn_order):
        side *= 2
    starts = b.starts
    wrap = side - 1
    bodies = 0
    for cell in range(side * side + 2):
        starts[cell] = 0
    for i in spawn_order:
        if u.half_extent[i] == 0 and not u.states[i] & DISPLACED:
            b.rows[bodies] = i
            b.cells[bodies] = (_line(u.position[i, 1]) & wrap) * side + (_line(u.position[i, 0]) & wrap)
            starts[b.cells[bodies] + 2] += 1
            bodies += 1
    for cell in range(side * side):
        starts[cell + 2] += starts[cell + 1]
    for index in range(bodies):
        i = b.rows[index]
        place = starts[b.cells[index] + 1]
        starts[b.cells[index] + 1] += 1
        b.cells[index] = place
        b.members[place] = i
        reach = u.radius[i] + max(
            u.navigation_speed[i] / TICK_RATE * (u.navigation_move_state[i] == MOVING), CONTACT_SLACK
        )
        height = _SKY * u.flying[i] + 2 * _SKY * (u.states[i] & RUNS_MAZE != 0)
        b.points[place, 0], b.points[place, 1] = u.position[i, 0], u.position[i, 1] + height
        b.sizes[place, 0], b.sizes[place, 1] = reach, math.ceil(reach * SUBTILES) * bodies + index
    return bodies, side


@nogil_kernel
def find_contacts(u: UnitColumns, b: Bins, side: int, first: int, last: int, c: Contacts, start: int, room: int) -> int:
    """Write the near pairs that the bodies from `first` up to `last` find, from `start` on. Return where they end.

    They end at `room` if there are too many. Each pair is found once, in an order that follows age and geometry.
    """
    count = start
    for index in range(first, last):
        count = _add_contacts(u, b, side, b.cells[index], c, count, room)
    return count


@inline
def _line(coordinate: float) -> int:
    return int(max(coordinate, 0.0) * _CELLS_A_TILE)


@inline
def _may_block(u: UnitColumns, i: int, j: int) -> bool:
    is_firm = u.navigation_move_state[j] == ANCHORED or u.navigation_speed[j] == 0
    return u.team[i] != u.team[j] or is_firm or u.navigation_move_state[i] == ANCHORED


@inline
def _add_contacts(u: UnitColumns, b: Bins, side: int, place: int, c: Contacts, count: int, room: int) -> int:
    """A pair is found by its body of longer reach, so one giant does not make everyone look far."""
    i = b.members[place]
    wrap = side - 1
    x, y = b.points[place, 0], u.position[i, 1]
    height = b.points[place, 1]
    reach = b.sizes[place, 0]
    rank = b.sizes[place, 1]
    allowance = int(_CONTACTS_EACH * max(1.0, 2 * reach - 0.5))
    spare = _EXTRA_LOOKS
    most = min(count + allowance, room)
    most_with_blockers = min(count + _WITH_BLOCKERS * allowance, room)
    left, top = _line(x - 2 * reach), _line(y - 2 * reach)
    right = min(_line(x + 2 * reach), left + wrap)
    for row in range(top, min(_line(y + 2 * reach), top + wrap) + 1):
        base = (row & wrap) * side
        col = left
        while col <= right:
            stop = min(right, col | wrap)  # cells up to the wrap lie in one run
            other = b.starts[np.uint32(base + (col & wrap))]
            end = b.starts[np.uint32(base + (stop & wrap) + 1)]
            is_crowded = count + end - other > most
            for there in range(other, end):
                if is_crowded and count >= most:
                    spare -= 1
                    if not spare or count == most_with_blockers:
                        return count
                    if not _may_block(u, i, b.members[there]):
                        continue
                # Written always and kept sometimes, which spares the processor a branch that it cannot predict.
                c.ends[np.uint64(count), 0], c.ends[np.uint64(count), 1] = i, b.members[there]
                squared = (b.points[there, 0] - x) ** 2 + (b.points[there, 1] - height) ** 2
                count += (squared < (reach + b.sizes[there, 0]) ** 2) & (b.sizes[there, 1] < rank)
            col = stop + 1
    return count
