"""Adding a table's rows and removing them, in all its columns at once.

A *lane* is one number of every row, such as each one's x. It is a start and a stride in one of two blocks of memory:
`words` for types of eight bytes, and `flags` for the rest, byte by byte.
"""

from typing import Any, NamedTuple

from rts.engine.ecs.handles import SLOT_BITS, SLOT_MASK
from rts.engine.jit.arrays import AnyInts, Bytes, Ints, Ints2
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel


class Storage(NamedTuple):
    words: Ints
    word_lanes: Ints2
    flags: Bytes
    flag_lanes: Ints2
    handle: Ints  # one of the columns
    row_of: Ints  # by slot


@unchecked_kernel
def fill(table: Storage, words: Ints, flags: Bytes, start: int, end: int) -> None:
    """Give these rows a value for each lane."""
    _fill(table.words, table.word_lanes, words, start, end)
    _fill(table.flags, table.flag_lanes, flags, start, end)


@inline
def _fill(memory: Any, lanes: Ints2, values: Any, start: int, end: int) -> None:
    for lane in range(len(lanes)):
        for row in range(start, end):
            memory[lanes[lane, 0] + row * lanes[lane, 1]] = values[lane]


@unchecked_kernel
def allocate_handles(table: Storage, start: int, end: int, births: int, aside: Ints) -> None:
    """Give these rows new handles, with the lowest slots that are neither in use nor in the sorted `aside`."""
    slot = passed = 0
    for row in range(start, end):
        while True:
            slot += 1
            if passed < len(aside) and aside[passed] == slot:
                passed += 1
            elif table.row_of[slot] < 0:
                break
        table.handle[row] = (births + row - start) << SLOT_BITS | slot
        table.row_of[slot] = row


@unchecked_kernel
def remove(table: Storage, rows: Ints, spawn_order: Ints, left: Ints) -> None:
    """Fill the holes from the end, and write to `left` the new rows of the rest of `spawn_order`."""
    handle = table.handle
    row_of = table.row_of
    kept = 0
    for row in rows:
        row_of[handle[row] & SLOT_MASK] = -1
    mover = len(left)
    for hole in rows:
        if hole < len(left):
            while row_of[handle[mover] & SLOT_MASK] < 0:
                mover += 1
            row_of[handle[mover] & SLOT_MASK] = hole
            mover += 1
    for row in spawn_order:
        if row_of[handle[row] & SLOT_MASK] >= 0:
            left[kept] = row_of[handle[row] & SLOT_MASK]
            kept += 1
    for mover in range(len(left), len(spawn_order)):
        hole = row_of[handle[mover] & SLOT_MASK]
        if hole >= 0:
            _copy(table.words, table.word_lanes, mover, hole)
            _copy(table.flags, table.flag_lanes, mover, hole)


@inline
def _copy(memory: Any, lanes: Ints2, source: int, target: int) -> None:
    for lane in range(len(lanes)):
        start = lanes[lane, 0]
        stride = lanes[lane, 1]
        memory[start + target * stride] = memory[start + source * stride]


@inline
def find(handle: Ints, row_of: Ints, sought: int) -> int:
    """The row of a handle, or -1 where it is gone."""
    row = row_of[min(sought & SLOT_MASK, len(row_of) - 1)]  # a loaded table may not reach a dead one's slot
    return row if row >= 0 and handle[row] == sought else -1


@kernel
def find_all(handle: Ints, row_of: Ints, sought: AnyInts, rows: Ints) -> int:
    """Return how many are gone."""
    gone = 0
    for index in range(len(sought)):
        rows[index] = find(handle, row_of, sought[index])
        gone += rows[index] < 0
    return gone


@kernel
def select(spawn_order: Ints, column: Ints, value: int, rows: Ints) -> int:
    """Write the rows where a column has a value, and return their number."""
    count = 0
    for row in spawn_order:
        rows[count] = row
        count += column[row] == value
    return count
