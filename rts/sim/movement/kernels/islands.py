"""Dealing bodies out to threads.

An island is a set of bodies that contacts join. Nothing on one island affects another within a tick, and each keeps
the order of its bodies and its contacts. So it makes no difference which thread moves it.
"""

import numpy as np

from rts.engine.jit.arrays import Rows
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.sim.movement.kernels.broadphase import Bins, Contacts


class Islands(Columns):
    """Scratch, by row."""

    parent: Rows  # another body of its island, or itself if it is the root
    size: Rows  # of a root's island
    share: Rows  # the one that it is dealt to


@unchecked_kernel
def start_islands(b: Bins, bodies: int, islands: Islands) -> None:
    for i in b.rows[:bodies]:
        islands.parent[i] = i
        islands.size[i] = 1


@unchecked_kernel
def join_islands(c: Contacts, start: int, end: int, pairs: int, islands: Islands) -> int:
    """Join the ends of the contacts from `start` to `end`, and move those up behind the first `pairs`.

    Return how many pairs that makes.
    """
    for pair in range(start, end):
        i, j = c.ends[np.uint64(pair), 0], c.ends[np.uint64(pair), 1]
        c.ends[np.uint64(pairs), 0], c.ends[np.uint64(pairs), 1] = i, j
        pairs += 1
        ours, theirs = _root(islands, i), _root(islands, j)
        if ours != theirs:
            larger, smaller = (ours, theirs) if islands.size[ours] >= islands.size[theirs] else (theirs, ours)
            islands.parent[smaller] = larger
            islands.size[larger] += islands.size[smaller]
    return pairs


@unchecked_kernel
def deal_islands(b: Bins, bodies: int, islands: Islands, shares: int) -> None:
    """Give whole islands to each share in turn, until it has its part of the bodies."""
    dealt = 0
    for i in b.rows[:bodies]:
        root = _root(islands, i)
        if islands.size[root]:
            islands.share[root] = (dealt + islands.size[root] // 2) * shares // bodies
            dealt += islands.size[root]
            islands.size[root] = 0
        islands.share[i] = islands.share[root]


@nogil_kernel
def take_share(
    b: Bins, bodies: int, c: Contacts, pairs: int, islands: Islands, share: int, rows: Rows, own: Contacts
) -> tuple[int, int]:
    """Copy a share's bodies to `rows` and its contacts to `own`. Return the two numbers."""
    own_bodies = 0
    for i in b.rows[:bodies]:
        rows[np.uint64(own_bodies)] = i
        own_bodies += islands.share[i] == share
    own_pairs = 0
    for pair in range(pairs):
        own.ends[np.uint64(own_pairs), 0], own.ends[np.uint64(own_pairs), 1] = c.ends[pair, 0], c.ends[pair, 1]
        own_pairs += islands.share[c.ends[pair, 0]] == share
    return own_bodies, own_pairs


@inline
def _root(islands: Islands, i: np.uint32) -> np.uint32:
    while islands.parent[i] != i:
        islands.parent[i] = islands.parent[islands.parent[i]]
        i = islands.parent[i]
    return i
