"""One tick's steps and pushes."""

from rts.engine.jit.arrays import Bytes2, Ints, Rows
from rts.engine.jit.compiler import as_part, unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels import arrival, broadphase
from rts.sim.movement.kernels.arrival import Camps, check_progress
from rts.sim.movement.kernels.avoidance import Bodies, meet
from rts.sim.movement.kernels.broadphase import SPARE_CONTACTS, Bins, Contacts
from rts.sim.movement.kernels.separation import separate
from rts.sim.movement.kernels.walking import walk

NO_ROOM = -1


@nogil_kernel
def move(u: UnitColumns, rows: Rows, bodies: int, c: Contacts, pairs: int, s: Bodies, room: Bytes2, tick: int) -> bool:
    """Move the first bodies among the rows, whose contacts are the first pairs. Return whether any has moved."""
    rows = rows[:bodies]
    turns = meet(u, rows, c, pairs, s, room)
    walk(u, rows, c, s, room)
    moved = separate(u, rows, c, turns, s, room, tick)
    check_progress(u, rows)
    return moved


_sort_into_cells = as_part(broadphase.sort_into_cells)
_find_contacts = as_part(broadphase.find_contacts)
_move = as_part(move)
_stop_at_camps = as_part(arrival.stop_at_camps)


@unchecked_kernel
def move_all(
    u: UnitColumns, spawn_order: Ints, b: Bins, c: Contacts, s: Bodies, room: Bytes2, camps: Camps, tick: int
) -> int:
    """All of a tick's motion, on one thread. Return 1 if any body has moved, and otherwise 0.

    If the contacts do not fit, it moves nothing and returns `NO_ROOM`.
    """
    bodies, side = _sort_into_cells(u, spawn_order, b)
    most = len(c.ends) - SPARE_CONTACTS
    pairs = _find_contacts(u, b, side, 0, bodies, c, 0, most)
    if pairs >= most:
        return NO_ROOM
    moved = _move(u, b.rows, bodies, c, pairs, s, room, tick)
    _stop_at_camps(u, b, bodies, c, pairs, s, room, camps)
    return int(moved)
