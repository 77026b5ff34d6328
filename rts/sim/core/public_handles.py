"""The handles that leave the simulation: those of selections, events, frames and replays.

A table's own handle counts every birth before it, and its slot follows every death, so it would tell a player what
has happened under the fog. Each unit therefore has a public handle too, which is a hash of its own birth: when,
where, what and whose. No other birth or death changes it, and it has no order.

`world.public_handles` has `NOBODY`, and then one for each birth. It is None in a match that began before there were
any. That match goes on showing the table's handles, because its scripts and its replay already hold them.
"""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from rts.engine.ecs.handles import NOBODY, SLOT_BITS
from rts.engine.ecs.table import Array
from rts.sim.core.event_buffer import Record
from rts.sim.core.world import World

_BYTES = 6  # few enough that a float holds a handle exactly
HANDLES_IN_EVENTS = ("handle", "source", "target")


def assign(world: World, kind: int, player: int, points: Array) -> None:
    """Give public handles to the units that have just been born at these points."""
    if world.public_handles is None:
        return
    taken = world.taken_handles
    if not taken:
        taken.update((handle, handle) for handle in world.public_handles.tolist())
    birth = f"{world.seed} {world.tick} {player} {world.catalog.names[kind]}"
    handles = [_take(_hash(f"{birth} {x} {y}"), taken) for x, y in points.tolist()]
    world.public_handles = np.concatenate((world.public_handles, handles))


def of(world: World, handles: Array) -> Array:
    """The public handle for each of the table's, whether its unit is alive or dead."""
    if world.public_handles is None:
        return handles
    return world.public_handles.take((handles >> SLOT_BITS) + (handles > NOBODY), mode="clip")


def in_event(world: World, record: Mapping[str, Array]) -> Record:
    """An event's record, with public handles in place of the table's."""
    return {**record, **{name: of(world, record[name]) for name in HANDLES_IN_EVENTS if name in record}}


def rows_of(world: World, handles: Array) -> Array:
    """The rows of the living units that have these public handles, oldest first."""
    rows = world.units.spawn_order
    return rows[np.isin(of(world, world.units.handle[rows]), handles)]


def birth_number(world: World, handle: int) -> int | None:
    """How many units were born before the one with this public handle; None if there has been no such unit."""
    if world.public_handles is None:
        return handle >> SLOT_BITS
    numbers = np.flatnonzero(world.public_handles[1:] == handle)
    return int(numbers[0]) if len(numbers) else None


def oldest_first(world: World, handles: list[int]) -> list[int]:
    if world.public_handles is None:
        return sorted(handles)
    return [int(handle) for handle in world.public_handles[np.isin(world.public_handles, handles)]]


def _take(wanted: int, taken: dict[int, int]) -> int:
    """The handle wanted or, if a twin has that, the first free one in the chain of hashes that starts there.

    `taken` maps each handle to the furthest known link of its chain, so that many twins cost no more than one each.
    """
    handle = taken.get(wanted, wanted)
    while handle in taken:
        handle = _hash(str(handle))
    taken[wanted] = handle
    taken[handle] = handle
    return handle


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=_BYTES).digest(), "little")
