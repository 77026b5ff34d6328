"""A player's bases, and how busy each is."""

from typing import NamedTuple

import numpy as np

from rts.api.units import Units
from rts.engine.sets import is_among
from rts.sim.core.authority import Authority
from rts.sim.core.world import World
from rts.sim.economy import accounts, bases, gathering


class Base(NamedTuple):
    """A finished drop-off, with its fields of one resource."""

    building: Units
    resource: str
    left: float
    """In its fields, as they were last seen."""
    workers: int
    """How many of the team's gather there."""
    room: int
    """About how many keep the fields dug all the time. More add next to nothing."""


def bases_of(world: World, player: int, authority: Authority) -> list[Base]:
    worker = _usual_worker(world, player)
    fields, depots = bases.fields_by_base(world, player)
    resources = world.catalog.yields[fields["kind"]]
    crews = gathering.workers_at(world, world.team_of.item(player), fields["handle"])
    owned = accounts.owned(world, player)
    found = []
    for depot in owned[is_among(owned, depots)].tolist():
        for resource in np.unique(resources[depots == depot]).tolist():
            is_here = (depots == depot) & (resources == resource)
            base = Base(
                Units.of_rows(world, np.array([depot]), authority),
                world.catalog.resources[resource],
                float(fields["resource_left"][is_here].sum()),
                int(crews[is_here].sum()),
                0 if worker is None else bases.room(world, worker, fields[is_here], depot),
            )
            found.append(base)
    return found


def _usual_worker(world: World, player: int) -> int | None:
    """The kind of gatherer that the player has most of, or else the first that its buildings can train."""
    units = world.units
    rows = accounts.owned(world, player)
    if len(kinds := units.kind[rows[units.worker_capacity[rows] > 0]]):
        return int(np.bincount(kinds).argmax())
    for kind, prefab in enumerate(world.catalog.prefabs):
        if prefab.worker and prefab.worker.capacity and world.catalog.makers[kind][units.kind[rows]].any():
            return kind
    return None
