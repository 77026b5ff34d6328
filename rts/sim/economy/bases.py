"""Which fields belong to each of a player's drop-offs, and how many workers they keep busy.

It goes by what the player's team knows of the fields.
"""

from typing import NamedTuple

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.table import Array
from rts.sim.core.constants import WORK_REACH
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.vision import fog_memory

REACH = 14.0
"""A field belongs to the nearest drop-off that takes its resource, if that is within so many tiles."""


class BaseFields(NamedTuple):
    fields: Array
    """As `fog_memory` gives them."""
    depots: Array
    """The row of each one's drop-off, or -1."""


def fields_by_base(world: World, player: int) -> BaseFields:
    units = world.units
    fields = fog_memory.fields(world, world.team_of.item(player))
    rows = accounts.owned(world, player)
    depots = rows[units.has_dropoff[rows] & ~units.unfinished[rows]]
    chosen = np.full(len(fields), -1)
    nearest = np.full(len(fields), REACH)
    for depot in depots.tolist():
        distances = lengths(fields["position"] - units.position[depot])
        is_nearer = (distances < nearest) & world.catalog.takes[units.kind[depot], world.catalog.yields[fields["kind"]]]
        chosen[is_nearer] = depot
        nearest[is_nearer] = distances[is_nearer]
    return BaseFields(fields, chosen)


def room(world: World, worker: int, fields: Array, depot: int) -> int:
    """How many of a kind of worker keep some fields dug all the time: while one digs, the others are on their way."""
    prefab = world.catalog.prefabs[worker]
    assert prefab.worker and prefab.navigation
    units = world.units
    reach = fields["radius"] + units.radius[depot] + 2 * (prefab.body.radius + WORK_REACH)
    gaps = lengths(np.maximum(np.abs(fields["position"] - units.position[depot]) - reach[:, None], 0.0))
    digging = max(prefab.worker.gather_time, EPSILON)
    walking = 2 * gaps / max(prefab.navigation.speed, EPSILON)
    seats = [resource.seats for kind in fields["kind"] if (resource := world.catalog.prefabs[kind].resource)]
    return int(np.ceil(seats * (1 + walking / digging) - EPSILON).sum())
