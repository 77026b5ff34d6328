"""Fog of war. A team's fog is one bit a tile: tile (x, y) is bit `x % 64` of `lit[team, y, x // 64]`."""

import math
from typing import NamedTuple

from rts.kernels.jit import Floats, Floats2, Ints, Ints3, helper, kernel


class Watchers(NamedTuple):
    position: Floats2
    radius: Floats
    team: Ints


@kernel
def light(u: Watchers, sight: Floats, width: int, lit: Ints3) -> None:
    """Light each tile that a unit's circle of sight reaches into. Teams beyond `lit` see nothing."""
    for i in range(len(sight)):
        if u.team[i] >= len(lit):
            continue
        x, y, reach = u.position[i, 0], u.position[i, 1], sight[i]
        for row in range(int(max(y - reach, 0.0)), min(math.ceil(y + reach), lit.shape[1])):
            rise = max(row - y, y - row - 1, 0.0)
            run = math.sqrt(max(reach * reach - rise * rise, 0.0))
            left, right = int(max(x - run, 0.0)), min(math.ceil(x + run), width) - 1
            for word in range(left >> 6, (right >> 6) + 1):
                lit[u.team[i], row, word] |= _bits(word, left, right)


@kernel
def watchers(position: Floats2, radius: Floats, lit: Ints3, seen_by: Ints) -> None:
    """For each body, set the bit of every team that has a lit tile under it."""
    last_row, last_col = lit.shape[1] - 1, lit.shape[2] * 64 - 1
    for i in range(len(radius)):
        x, y, teams = position[i, 0], position[i, 1], 0
        left, right = int(max(x - radius[i], 0.0)), min(math.ceil(x + radius[i]) - 1, last_col)
        for row in range(int(max(y - radius[i], 0.0)), min(math.ceil(y + radius[i]) - 1, last_row) + 1):
            for word in range(left >> 6, (right >> 6) + 1):
                for team in range(len(lit)):
                    if lit[team, row, word] & _bits(word, left, right):
                        teams |= 1 << team
        seen_by[i] = teams


@helper
def _bits(word: int, left: int, right: int) -> int:
    """The bits of a word that lie from column `left` to column `right`."""
    return (-1 << max(left - 64 * word, 0)) & ~(-2 << min(right - 64 * word, 63))
