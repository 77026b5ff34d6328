"""Workers carry credits from fields, which run out, to their owner's nearest drop-off."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rts.content.checking import PrefabName
from rts.ecs.component import Component
from rts.ecs.schema import saved, setting
from rts.ecs.table import Array
from rts.kernels.codes import BEAT, EPSILON, GATHER, GIVEN, NOBODY, TICK_RATE
from rts.sim import economy, health, knowledge, nearby, orders
from rts.sim.knowledge import Known
from rts.sim.nearby import Nearby
from rts.sim.orders import Order
from rts.sim.world import World

CLUSTER = 11.0  # fields this near the one named share its workers


class Worker(Component):
    """Gathers, builds and repairs."""

    capacity: float = setting(0.0, "the credits that it carries in one trip; 0 cannot gather")
    gather_time: float = setting(2.0, "seconds at the field for one load")
    builds: list[PrefabName] = setting([], "the buildings that it can put up")

    load: float = saved(0.0)
    dug: float = saved(0.0, "seconds spent on this load")
    returning: bool = saved(False)
    depot: int = saved(NOBODY)

    def conflicts(self, parts: Mapping[str, Any]) -> Iterator[str]:
        if "navigation" not in parts:
            yield "a worker has to walk; add `navigation = { speed = 3 }`"


class Resource(Component):
    """A field. It is gone when it is empty."""

    amount: float = setting(doc="the credits in it", above=0)
    seats: int = setting(1, "how many workers can dig at once", least=1)

    left: float = saved(0.0)

    def starting_values(self) -> dict[str, Any]:
        return {**super().starting_values(), "resource_left": self.amount}


class Dropoff(Component):
    """Takes workers' loads."""


def assignment(world: World, rows: Array, near: Array) -> Order | None:
    """Orders that spread one team's workers over the least busy fields round a point. None if it knows of none."""
    units = world.units
    fields = knowledge.fields(world, int(units.team[rows[0]]))
    distances = np.sqrt(np.square(fields.position - near).sum(axis=1))
    if not len(close := (distances <= CLUSTER).nonzero()[0]):
        return None
    load = workers_at(world, int(units.team[rows[0]]), fields.handle[close], besides=rows)
    turns = load + np.arange(len(rows))[:, None] + distances[close] / (CLUSTER + 1)
    return _order_for(fields, close[turns.ravel().argsort(kind="stable")[: len(rows)] % len(close)])


def workers_at(world: World, team: int, fields: Array, besides: Array | None = None) -> Array:
    """How many of a team's workers each field has."""
    units = world.units
    counted = (units.order_kind[:, GIVEN] == GATHER) & (units.team == team)
    if besides is not None:
        counted[besides] = False
    return (units.order_target[counted, GIVEN] == fields[:, None]).sum(axis=1)


def gather(world: World) -> None:
    units = world.units
    if not world.ends_beat or not len(rows := units.having("worker_capacity")):
        return
    rows = rows[units.order_at_work[rows] & (units.order_kind[rows, GIVEN] == GATHER)]
    returning = units.worker_returning[rows]
    if len(arriving := rows[returning]):
        _deliver(world, arriving)
    if len(digging := rows[~returning]):
        _dig(world, digging)


def _order_for(fields: Known, chosen: Array) -> Order:
    points = fields.position[chosen]
    return Order(GATHER, points, points, fields.handle[chosen], fields.radius[chosen])


def _dig(world: World, rows: Array) -> None:
    units = world.units
    fields = units.rows_of(units.order_target[rows, GIVEN])
    loaded = units.worker_load[rows] > 0
    if len(stranded := rows[(fields < 0) & ~loaded]):
        _move_on(world, stranded)
    able = ((fields >= 0) & ~loaded).nonzero()[0]
    able = able[np.lexsort((-units.worker_dug[rows[able]], fields[able]))]
    seated = able[nearby.rank_in_group(fields[able]) < units.resource_seats[fields[able]]]
    units.worker_dug[rows[seated]] += BEAT / TICK_RATE
    if len(done := seated[units.worker_dug[rows[seated]] >= units.worker_gather_time[rows[seated]] - EPSILON]):
        _take(world, rows[done], fields[done])
    if len(full := rows[units.worker_load[rows] > 0]):
        _head_home(world, full)


def _take(world: World, rows: Array, fields: Array) -> None:
    """Load workers, who are sorted by field, in turn until their field is empty."""
    units = world.units
    wanted = units.worker_capacity[rows]
    before = wanted.cumsum() - wanted
    before -= before[fields.searchsorted(fields)]
    taken = np.minimum(wanted, np.maximum(units.resource_left[fields] - before, 0.0))
    units.worker_load[rows] = taken
    units.worker_dug[rows] = np.maximum(units.worker_dug[rows] - units.worker_gather_time[rows], 0.0) % (
        BEAT / TICK_RATE
    )
    np.subtract.at(units.resource_left, fields, taken)
    health.doom(world, fields[units.resource_left[fields] <= EPSILON])


def _head_home(world: World, rows: Array) -> None:
    """Send loaded workers to a drop-off. With none, they wait where they are."""
    units = world.units
    if len(homeless := rows[units.rows_of(units.worker_depot[rows]) < 0]):
        depots = units.having("has_dropoff")
        for player in sorted(set(units.owner[homeless].tolist())):
            theirs = homeless[units.owner[homeless] == player]
            own = depots[(units.owner[depots] == player) & ~units.unfinished[depots]]
            nearest = Nearby(world, own).nearest(units.position[theirs])[0]
            units.worker_depot[theirs] = np.where(nearest >= 0, units.handle[nearest], NOBODY)
    depots = units.rows_of(units.worker_depot[rows])
    rows, depots = rows[depots >= 0], depots[depots >= 0]
    units.worker_returning[rows] = True
    units.order_via[rows, GIVEN] = units.position.take(depots, axis=0)
    units.order_extent[rows, GIVEN] = units.radius[depots]


def _deliver(world: World, rows: Array) -> None:
    units = world.units
    depots = units.rows_of(units.worker_depot[rows])
    standing = (depots >= 0) & (units.owner[depots] == units.owner[rows])
    if len(turned_away := rows[~standing]):
        units.worker_depot[turned_away] = NOBODY
        _head_home(world, turned_away)
        rows = rows[standing]
    economy.pay(world, units.owner[rows], units.worker_load[rows])
    units.worker_load[rows], units.worker_returning[rows] = 0.0, False
    fields = units.rows_of(units.order_target[rows, GIVEN])
    units.order_via[rows, GIVEN] = units.order_point[rows, GIVEN]
    units.order_extent[rows, GIVEN] = np.where(fields >= 0, units.radius[fields], 1.0)
    if len(wanted_elsewhere := rows[units.order_queued[rows] > 0]):
        orders.finish(world, wanted_elsewhere)


def _move_on(world: World, rows: Array) -> None:
    """Workers who find their field gone go to its neighbours, or stop."""
    units = world.units
    keys = np.stack((units.order_target[rows, GIVEN], units.team[rows]), axis=1)
    for key in np.unique(keys, axis=0):
        mates = rows[(keys == key).all(axis=1)]
        order = assignment(world, mates, units.order_point[mates[0], GIVEN])
        if order:
            orders.give(world, mates, order, queue=True)
        orders.finish(world, mates)
