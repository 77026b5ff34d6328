"""What a team knows of things that do not move: those that it sees, and those that it remembers."""

from typing import NamedTuple

import numpy as np

from rts.ecs.table import Array
from rts.sim import nearby, vision
from rts.sim.world import World


class Known(NamedTuple):
    """Columns, oldest thing first. What is remembered may since have changed or gone."""

    handle: Array
    kind: Array
    owner: Array
    position: Array
    radius: Array
    square: Array
    health_current: Array
    resource_left: Array
    building_progress: Array
    in_sight: Array

    def only(self, picked: Array) -> "Known":
        return Known(*(column[picked] for column in self))


def fixtures(world: World, team: int) -> Known:
    units, memories = world.units, world.memories
    still = units.derived("still", lambda: units.by_age[units.navigation_speed[units.by_age] == 0])
    rows, recalled = nearby.seen(world, team, still), vision.memories_of(world, team)
    handles = np.concatenate((units.handle[rows], memories.unit[recalled]))
    order = handles.argsort(kind="stable")
    columns = (np.concatenate((units[name][rows], memories[name][recalled]))[order] for name in Known._fields[1:-1])
    return Known(handles[order], *columns, order < len(rows))  # type: ignore[call-arg]


def fields(world: World, team: int) -> Known:
    known = fixtures(world, team)
    return known.only(known.resource_left > 0)
