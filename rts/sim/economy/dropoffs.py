"""Which drop-off each gatherer carries its loads to: its owner's nearest by the walk, of those that take the resource.

A worker keeps its choice, as `worker_depot`, until its order or the buildings change. So an ordinary trip searches
for nothing.
"""

from collections.abc import Iterator

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.movement import nearest
from rts.sim.orders.kinds import PLAYER_LAYER

_WAITING_ROOM = 0.5  # half the side of the square that a worker with no drop-off waits in


def choose(world: World, rows: Array) -> None:
    """Choose for workers from where they stand. Those who can reach none wait there."""
    for workers, depots in _by_owner(world, rows):
        world.units.worker_depot[workers] = _nearest(world, workers, depots)
        if not len(depots):
            _drop_useless_loads(world, workers)


def _drop_useless_loads(world: World, workers: Array) -> None:
    """Those who are sent to another resource drop a load that nothing takes, or they could never dig again."""
    units = world.units
    fields = units.rows_of(units.order_target[workers, PLAYER_LAYER])
    is_other = (fields >= 0) & (world.catalog.yields[units.kind[fields]] != units.worker_load_kind[workers])
    units.worker_load[workers[is_other]] = 0.0


def review(world: World, seen_by: int) -> None:
    """A building has risen, been finished or fallen, so the gatherers of the teams that saw it think again."""
    units = world.units
    rows = units.having("worker_capacity")
    has_chosen = (units.worker_depot[rows] != NOBODY) | units.worker_returning[rows]
    for workers, depots in _by_owner(world, rows[has_chosen & ((seen_by >> units.team[rows]) & 1 == 1)]):
        if len(depots) > 1:  # the choice for later trips is made at the field, since that is where they start
            units.worker_depot[workers] = NOBODY
        else:
            units.worker_depot[workers] = _nearest(world, workers, depots)
        if len(loaded := workers[units.worker_returning[workers]]):
            _redirect(world, loaded, units.rows_of(_nearest(world, loaded, depots)))


def _by_owner(world: World, rows: Array) -> Iterator[tuple[Array, Array]]:
    """The workers of each player and resource, with that player's finished drop-offs that take the resource."""
    units = world.units
    depots = world.units.having("has_dropoff")
    for player in sorted(set(units.owner[rows].tolist())):
        workers = rows[units.owner[rows] == player]
        own = depots[(units.owner[depots] == player) & ~units.unfinished[depots]]
        loads = units.worker_load_kind[workers]
        for resource in sorted(set(loads.tolist())):
            yield workers[loads == resource], own[world.catalog.takes[units.kind[own], resource]]


def _nearest(world: World, workers: Array, depots: Array) -> Array:
    units = world.units
    # On the true terrain, as the walk itself is: the choice is kept, and a worker would be left stuck with a wrong one.
    chosen = nearest.for_units(world, workers, units.position[depots], units.radius[depots], as_known=False)[0]
    return np.array([*units.handle[depots].tolist(), NOBODY])[chosen]


def _redirect(world: World, rows: Array, depots: Array) -> None:
    """Send loaded workers on to these drop-offs. Those who have -1 wait."""
    units = world.units
    has_one = depots >= 0
    units.worker_returning[rows] = has_one
    units.order_group_goal[rows, PLAYER_LAYER] = units.position[np.where(has_one, depots, rows)]
    units.order_arrive_radius[rows, PLAYER_LAYER] = np.where(has_one, units.radius[depots], _WAITING_ROOM)
    units.order_at_work[rows] = False
