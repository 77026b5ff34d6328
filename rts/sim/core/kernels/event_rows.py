"""Events as kernels write them. `rts.sim.core.event_buffer` makes records of them when it is asked."""

from rts.engine.jit.arrays import Floats, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns


class EventRows(Columns):
    """Events, a row for each unit that one happens to. Each kind fills in the details that it has."""

    handle: Ints
    prefab: Ints
    owner: Ints
    position: Floats2
    seen_by: Ints
    target: Ints
    aim: Floats2
    aim_seen_by: Ints
    amount: Floats
    source: Ints
    source_owner: Ints


@inline
def write_event(events: EventRows, at: int, u: UnitColumns, i: int) -> None:
    """Fill in who and where, for an event that happens to unit i."""
    events.handle[at] = u.handle[i]
    events.prefab[at] = u.kind[i]
    events.owner[at] = u.owner[i]
    events.position[at, 0] = u.position[i, 0]
    events.position[at, 1] = u.position[i, 1]
    events.seen_by[at] = u.seen_by[i]


@unchecked_kernel
def copy_events(events: EventRows, count: int, to: EventRows, start: int) -> None:
    for i in range(count):
        at = start + i
        to.handle[at] = events.handle[i]
        to.prefab[at] = events.prefab[i]
        to.owner[at] = events.owner[i]
        to.seen_by[at] = events.seen_by[i]
        to.target[at] = events.target[i]
        to.aim_seen_by[at] = events.aim_seen_by[i]
        to.amount[at] = events.amount[i]
        to.source[at] = events.source[i]
        to.source_owner[at] = events.source_owner[i]
        for axis in range(2):
            to.position[at, axis] = events.position[i, axis]
            to.aim[at, axis] = events.aim[i, axis]
