"""One tick of movement."""

from rts.kernels.arrival import Camps, arrive
from rts.kernels.contacts import Bins, Contacts, find_contacts
from rts.kernels.crowd import Bodies, meet
from rts.kernels.jit import Bytes2, Ints, steady_kernel
from rts.kernels.pushing import separate
from rts.kernels.units import Units
from rts.kernels.walking import walk

STILL, MOVED, OUT_OF_ROOM = range(3)


@steady_kernel
def move(
    u: Units, by_age: Ints, barred: int, b: Bins, c: Contacts, s: Bodies, room: Bytes2, camps: Camps, tick: int
) -> int:
    """Move the round bodies that are in none of the `barred` states. If `c` is too short, change nothing."""
    bodies, pairs = find_contacts(u, by_age, barred, b, c)
    if pairs + 2 > len(c.ends):
        return OUT_OF_ROOM
    turns = meet(u, b, bodies, c, pairs, s, room)
    walk(u, b, bodies, c, s, room)
    moved = separate(u, b, bodies, c, turns, s, room, tick)
    arrive(u, b, bodies, c, pairs, s, room, camps)
    return MOVED if moved else STILL
