"""Workers carry credits from fields, which run out, to their owner's nearest drop-off."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rts.content.checking import PrefabName
from rts.ecs.component import Component
from rts.ecs.schema import saved, setting
from rts.ecs.table import Array
from rts.kernels import harvest
from rts.kernels.codes import BEAT, GATHER, GIVEN, NOBODY
from rts.sim import health, knowledge, orders
from rts.sim.nearby import Nearby
from rts.sim.orders import Order
from rts.sim.world import World

CLUSTER = 11.0  # fields this near the one named share its workers


class Worker(Component):
    """Gathers, builds and repairs."""

    capacity: float = setting(0.0, "the credits that it carries in one trip; 0 cannot gather")
    gather_time: float = setting(2.0, "seconds at the field for one load, counted in quarters")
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
    distances = np.sqrt(np.square(fields["position"] - near).sum(axis=1))
    if not len(close := (distances <= CLUSTER).nonzero()[0]):
        return None
    load = workers_at(world, int(units.team[rows[0]]), fields["handle"][close], besides=rows)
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
    if (world.tick + 1) % BEAT or not len(rows := units.having("worker_capacity")):
        return
    needs, players = np.empty(len(rows), np.int64), world.players
    seated = np.zeros(len(units), np.int64)
    if not harvest.harvest(world.columns, rows, seated, players.credits, players.earned, needs):
        return
    for need, remedy in _REMEDIES.items():
        if len(needy := rows[needs == need]):
            remedy(world, needy)


def _order_for(fields: Array, chosen: Array) -> Order:
    points = fields["position"][chosen]
    return Order(GATHER, points, points, fields["handle"][chosen], fields["radius"][chosen])


def _find_depots(world: World, rows: Array) -> None:
    """Choose the nearest drop-off for loaded workers. With none, they wait where they are."""
    units, depots = world.units, world.units.having("has_dropoff")
    for player in sorted(set(units.owner[rows].tolist())):
        theirs = rows[units.owner[rows] == player]
        own = depots[(units.owner[depots] == player) & ~units.unfinished[depots]]
        nearest = Nearby(world, own).nearest(units.position[theirs])[0]
        units.worker_depot[theirs] = np.where(nearest >= 0, units.handle[nearest], NOBODY)


def _clear_fields(world: World, rows: Array) -> None:
    health.doom(world, world.units.rows_of(world.units.order_target[rows, GIVEN]))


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


_REMEDIES = {
    harvest.NO_DEPOT: _find_depots,
    harvest.NO_FIELD: _move_on,
    harvest.EMPTIED_FIELD: _clear_fields,
    harvest.NEXT_ORDER: orders.finish,
}
