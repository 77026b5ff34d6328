"""Turns that are called by side, such as both flanks and then the front.

A call goes to the monsters on the sides that it names, as their target faces at that moment. A named side that is empty
is given to the monster that is nearest to it. The next call comes when every turn of this one is over.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.combat.attack_slots import BEARINGS, QUARTERS, Quarter, toward_quarters
from rts.sim.core.vectors import directions
from rts.sim.core.world import World

Calls = Sequence[Sequence[Quarter]]

_LONGEST_MUSTER = 3 * TICK_RATE  # for which those who are first to a fight wait for the rest


class Limits(NamedTuple):
    attackers: int
    bearings: int


def call_next(world: World, rows: Array, target: int, is_near: Array, calls: Calls, limits: Limits) -> Array:
    """Which of the monsters round one target get a turn now. None of them has one."""
    units = world.units
    has_fought = units.mind_turn_ends[rows] >= units.mind_since[rows].min()
    latest = rows[units.mind_turn_ends[rows].argmax()]
    number = (units.mind_side_call[latest] + 1) % len(calls) if has_fought.any() else 0
    is_called = np.zeros(len(rows), bool)
    is_mustering = not is_near.all() and world.tick < units.mind_since[rows].max() + _LONGEST_MUSTER
    if not is_near.any() or (is_mustering and not has_fought.any()):
        return is_called
    near = is_near.nonzero()[0]
    is_called[near[_choose(world, rows[near], target, calls[number], limits)]] = True
    units.mind_side_call[rows[is_called]] = number
    return is_called


def _choose(world: World, rows: Array, target: int, call: Sequence[Quarter], limits: Limits) -> list[int]:
    """The places of those that answer a call: first one for each of its sides, and then the others who stand there."""
    units = world.units
    facing = units.facing[target]
    has_bearing = units.mind_bearing[rows] >= 0
    offsets = np.where(has_bearing[:, None], units.mind_place[rows], units.position[rows] - units.position[target])
    toward = toward_quarters(facing, directions(offsets))
    standing_in = toward.argmax(axis=1)
    quarters = [QUARTERS.index(side) for side in call]
    chosen: list[int] = []
    for quarter in quarters[: len(rows)]:
        fitness = toward[:, quarter].copy()
        fitness[chosen] = -np.inf
        best = int(fitness.argmax())
        chosen.append(best)
        if standing_in[best] != quarter or not has_bearing[best]:
            bearings = toward_quarters(facing, BEARINGS[limits.bearings, : limits.bearings])
            units.mind_bearing[rows[best]] = bearings[:, quarter].argmax()
    chosen += [place for place, quarter in enumerate(standing_in.tolist()) if quarter in quarters]
    return list(dict.fromkeys(chosen))[: limits.attackers]
