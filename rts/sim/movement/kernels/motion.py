"""One tick of movement."""

from rts.engine.jit.arrays import Bytes2, Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.kernels.arrival import Camps, arrive
from rts.sim.movement.kernels.avoidance import Bodies, meet
from rts.sim.movement.kernels.broadphase import Bins, Contacts, find_contacts
from rts.sim.movement.kernels.separation import separate
from rts.sim.movement.kernels.walking import walk

STILL, MOVED, OUT_OF_ROOM = range(3)


@unchecked_kernel
def move(
    u: UnitColumns,
    spawn_order: Ints,
    barred: int,
    b: Bins,
    c: Contacts,
    s: Bodies,
    room: Bytes2,
    camps: Camps,
    tick: int,
) -> int:
    """Move the round bodies that are in none of the `barred` states. If `c` is too short, change nothing."""
    bodies, pairs = find_contacts(u, spawn_order, barred, b, c)
    if pairs + 2 > len(c.ends):
        return OUT_OF_ROOM
    turns = meet(u, b, bodies, c, pairs, s, room)
    walk(u, b, bodies, c, s, room)
    moved = separate(u, b, bodies, c, turns, s, room, tick)
    arrive(u, b, bodies, c, pairs, s, room, camps)
    return MOVED if moved else STILL
