"""Fog of war. A team's fog is one bit a tile: tile (x, y) is bit `x % 64` of `lit[team, y, x // 64]`.

With no fog, `lit` has no teams.
"""

import math

import numpy as np

from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2, Ints3
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.constants import EVERYONE, NO_ONE
from rts.sim.core.kernels.units import UnitColumns, sight_of


class Changes(Columns):
    """Two lists of rows, each with a bit for every team that it concerns."""

    sighted: Ints
    gained: Ints
    vanished: Ints  # only things that cannot move
    lost: Ints


@unchecked_kernel
def stamp_vision(u: UnitColumns, count: int, width: int, lit: Ints3, explored: Ints3) -> None:
    """Light just the tiles that a unit's circle of sight reaches into, and explore them. The neutral see nothing."""
    for word in range(lit.size):
        lit.flat[word] = 0
    for i in range(count):
        if u.team[i] < len(lit):
            _light_circle(lit[u.team[i]], width, u.position[i, 0], u.position[i, 1], sight_of(u, i))
    for word in range(lit.size):
        explored.flat[word] |= lit.flat[word]


@inline
def _light_circle(lit: Ints2, width: int, x: float, y: float, radius: float) -> None:
    for row in range(int(max(y - radius, 0.0)), min(math.ceil(y + radius), len(lit))):
        rise = max(row - y, y - row - 1, 0.0)
        run = math.sqrt(max(radius * radius - rise * rise, 0.0))
        left, right = int(max(x - run, 0.0)), min(math.ceil(x + run), width) - 1
        if left >> 6 == right >> 6:
            lit[np.uint64(row), np.uint64(left >> 6)] |= _span(left & 63, right & 63)
        else:
            for word in range(left >> 6, (right >> 6) + 1):
                lit[row, word] |= _bits(word, left, right)


@unchecked_kernel
def update_seen_by(u: UnitColumns, rows: Ints, lit: Ints3, hidden: int, changes: Changes) -> tuple[int, int]:
    """Bring `seen_by` up to date, and return how long the two lists of changes are. `hidden` is a mask of states."""
    sighted = vanished = 0
    for i in rows:
        before, now = u.seen_by[i], _watching(lit, u.position[i, 0], u.position[i, 1], u.radius[i]) | 1 << u.team[i]
        now = u.seen_by[i] = NO_ONE if u.states[i] & hidden else now
        if now & ~before:
            changes.sighted[sighted], changes.gained[sighted] = i, now & ~before
            sighted += 1
        if before & ~now and u.navigation_speed[i] == 0:
            changes.vanished[vanished], changes.lost[vanished] = i, before & ~now
            vanished += 1
    return sighted, vanished


@kernel
def teams_seeing(position: Floats2, radius: Floats, lit: Ints3, seen_by: Ints) -> None:
    for i in range(len(radius)):
        seen_by[i] = _watching(lit, position[i, 0], position[i, 1], radius[i])


@inline
def _watching(lit: Ints3, x: float, y: float, radius: float) -> int:
    """A bit for every team that has a lit tile under a body."""
    if not len(lit):
        return EVERYONE
    left, right = int(max(x - radius, 0.0)), min(math.ceil(x + radius) - 1, lit.shape[2] * 64 - 1)
    teams = NO_ONE
    for row in range(int(max(y - radius, 0.0)), min(math.ceil(y + radius), lit.shape[1])):
        for word in range(left >> 6, (right >> 6) + 1):
            for team in range(len(lit)):
                teams |= (lit[team, row, word] & _bits(word, left, right) != 0) << team
    return teams


@inline
def _bits(word: int, left: int, right: int) -> np.int64:
    """The bits of a word that lie from column `left` to column `right`."""
    return _span(max(left - 64 * word, 0), min(right - 64 * word, 63))


@inline
def _span(first: int, last: int) -> np.int64:
    """A word with these bits set. Python's own integers would grow past 64 bits, where a kernel runs uncompiled."""
    return (np.int64(-1) << first) & ~(np.int64(-2) << last)
