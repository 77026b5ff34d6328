"""In a scene with `lives`, a wave's unit that reaches its goal leaves the match, and costs the defender lives."""

import numpy as np

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.modes.tower_defence.creeps import waves_with_goals
from rts.modes.waves import stops
from rts.modes.world import ModeWorld
from rts.sim.core import events, removal
from rts.sim.core.constants import EVERYONE
from rts.sim.core.world import World
from rts.sim.waves import lives, wave_members

_ARRIVED = 1.0  # tiles left to go


class Leak(Component, sparse=True):
    """What a unit costs the defender if it reaches its wave's goal, in a scene that has `lives`."""

    lives: int = setting(1, "how many lives", most=lives.MOST_LIVES)


def leak(world: ModeWorld) -> None:
    for number, wave in waves_with_goals(world).items():
        rows = wave_members.members(world, number)
        rows = rows[(stops.next_stops(world, wave, rows) == len(wave.via)) & (world.units.navigation_speed[rows] > 0)]
        if len(rows) and len(arrived := rows[stops.way_left(world, wave, rows) <= _ARRIVED]):
            costs = _costs(world, number, arrived)
            events.emit(world, "leaked", arrived, seen_by=np.full(len(arrived), EVERYONE), wave=number, lives=costs)
            removal.mark_for_removal(world, arrived)
            lives.lose(world, number, int(costs.sum()))


def _costs(world: World, number: int, rows: Array) -> Array:
    """A group's `lives` come before its prefab's."""
    of_groups = world.waves.open_waves[number].get("lives", {})
    costs = []
    for handle, kind in zip(world.units.handle[rows].tolist(), world.units.kind[rows].tolist(), strict=True):
        part = world.catalog.prefabs[kind].parts.get(Leak.key)
        costs.append(of_groups.pop(handle, part.lives if isinstance(part, Leak) else 1))
    return np.array(costs, np.int64)
