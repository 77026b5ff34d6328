"""One tick's steps and pushes."""

from rts.engine.jit.arrays import Bytes2, Rows
from rts.engine.jit.extras import nogil_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.arrival import check_progress
from rts.sim.movement.kernels.avoidance import Bodies, meet
from rts.sim.movement.kernels.broadphase import Contacts
from rts.sim.movement.kernels.separation import separate
from rts.sim.movement.kernels.walking import walk


@nogil_kernel
def move(u: UnitColumns, rows: Rows, bodies: int, c: Contacts, pairs: int, s: Bodies, room: Bytes2, tick: int) -> bool:
    """Move the first bodies among the rows, whose contacts are the first pairs. Return whether any has moved."""
    rows = rows[:bodies]
    turns = meet(u, rows, c, pairs, s, room)
    walk(u, rows, c, s, room)
    moved = separate(u, rows, c, turns, s, room, tick)
    check_progress(u, rows)
    return moved
