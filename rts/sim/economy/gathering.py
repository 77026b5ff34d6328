"""Workers carry resources from fields, which run out, to their owner's nearest drop-off."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from rts.content.diagnostics import CREDITS
from rts.content.validation import PrefabName, ResourceName
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Stat, saved, saved_handle, setting
from rts.engine.ecs.table import Array
from rts.engine.sets import alike
from rts.sim.combat import health
from rts.sim.core import events
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.economy import bases, dropoffs
from rts.sim.economy.kernels import harvest
from rts.sim.movement import nearest, path_queries
from rts.sim.orders import orders
from rts.sim.orders.kinds import GATHER, PLAYER_LAYER
from rts.sim.orders.orders import Order
from rts.sim.vision import fog_memory

CLUSTER = 11.0  # fields this near the one named, by the walk, share its workers


class Worker(Component):
    """Gathers, builds and repairs."""

    capacity: float = setting(
        0.0, "how much it carries in one trip; 0 cannot gather", stat=Stat(never_zero=True, is_cached=True)
    )
    gather_time: float = setting(2.0, "seconds at the field for one load, counted in quarters")
    builds: list[PrefabName] = setting([], "the buildings that it can put up")

    load: float = saved(0.0, visible="everyone")
    load_kind: int = saved(0, "the resource that it carries, or dug last", indexes="resources", bits=8)
    dug: float = saved(0.0, "seconds spent on this load")
    returning: bool = saved(False)
    depot: int = saved_handle()

    def conflicts(self, parts: Mapping[str, Component]) -> Iterator[str]:
        if "navigation" not in parts:
            yield "a worker has to walk; add `navigation = { speed = 3 }`"


class Resource(Component):
    """A field. It is gone when it is empty."""

    amount: float = setting(doc="how much is in it", above=0)
    kind: ResourceName = setting(CREDITS, "the resource that it holds")
    seats: int = setting(1, "how many workers can dig at once", least=1)

    left: float = saved(0.0, visible="everyone")

    def starting_values(self) -> dict[str, ArrayLike]:
        return {**super().starting_values(), "resource_left": self.amount}


class Dropoff(Component):
    """Takes workers' loads."""

    takes: list[ResourceName] = setting([], "the resources that it takes; default: all")

    def accepts(self, resource: str) -> bool:
        return not self.takes or resource in self.takes


def assignment(world: World, rows: Array, near: Array, resource: int | None = None) -> Order | None:
    """Orders that spread one team's workers over the least busy fields round a point. None if it knows of none.

    The fields are all of one resource: by default, that of the field nearest to the point.
    """
    units = world.units
    team = int(units.team[rows[0]])
    known = fog_memory.known_structures(world, team)
    fields = known[(known["resource_left"] > 0) & (lengths(known["position"] - near) <= CLUSTER)]
    if len(fields) and len(world.catalog.resources) > 1:
        yields = world.catalog.yields[fields["kind"]]
        if resource is None:
            resource = yields[lengths(fields["position"] - near).argmin()]
        fields = fields[yields == resource]
    if not len(fields):
        return None
    is_named = np.abs(known["position"] - near).max(axis=1) < known["radius"]
    centre, half = (known["position"][is_named][0], known["radius"][is_named][0]) if is_named.any() else (near, 0.0)
    straight = lengths(fields["position"] - near)
    load = workers_at(world, team, fields["handle"], besides=rows)
    chosen = np.empty(len(rows), np.int64)
    for crew in _crews(world, rows):
        walk = nearest.between(world, rows[crew[0]], centre, half, fields["position"], fields["radius"])
        close, distances = _cluster(world, rows[crew[0]], fields, straight, walk)
        turns = load[close] + np.arange(len(crew))[:, None] + distances / (CLUSTER + 1)
        chosen[crew] = close[turns.ravel().argsort(kind="stable")[: len(crew)] % len(close)]
        load += np.bincount(chosen[crew], minlength=len(fields))
    return _order_for(fields, chosen)


def find_work(world: World, rows: Array, resource: int | None = None) -> Order | None:
    """Orders for some of a player's workers who have none: the fields of its nearest base that they can get to.

    A new worker, for which no `resource` is given, prefers credits. One whose base is mined out goes, if there is no
    other base, to the nearest fields that no enemy is known to hold. A commander is left to place its own workers.
    """
    units = world.units
    row = rows.item(0)
    player = units.owner.item(row)
    seat = world.scene.players[player]
    if seat.commander and seat.name not in world.humans:
        return None
    fields, depots = bases.fields_by_base(world, player)
    yields = world.catalog.yields[fields["kind"]]
    is_at_base = depots >= 0
    if resource is None:
        choices = [is_at_base & (yields == 0), is_at_base]
    else:
        choices = [is_at_base & (yields == resource), (yields == resource) & ~_is_held(world, row, fields)]
    for is_wanted in choices:
        if len(wanted := fields[is_wanted]):
            [chosen], _ = nearest.for_units(world, rows[:1], wanted["position"], wanted["radius"])
            if chosen >= 0:
                return assignment(world, rows, wanted["position"][chosen], int(yields[is_wanted][chosen]))
    return None


def _is_held(world: World, row: int, fields: Array) -> Array:
    """Whether each field is near the start of one of a worker's enemies, or near a known building of theirs."""
    team = world.units.team.item(row)
    starts = [seat.start for number, seat in enumerate(world.scene.players) if world.team_of[number] != team]
    is_held = np.zeros(len(fields), bool)
    for place in (*starts, *fog_memory.hostile(world, team)["position"]):
        is_held |= lengths(fields["position"] - place) < bases.REACH
    return is_held


def _crews(world: World, rows: Array) -> list[Array]:
    """The places among the rows of each set of workers who can get to the same fields."""
    if len(rows) == 1:
        return [np.zeros(1, np.int64)]
    regions = path_queries.regions(world, rows, as_known=True)
    return list(alike(np.ceil(2 * world.units.radius[rows]), regions).values())


def _cluster(world: World, row: int, fields: Array, straight: Array, walk: Array) -> tuple[Array, Array]:
    """The fields that a worker is to share in, and how far each is from the point named.

    They are those within a short walk of it. Failing that, any that the worker can get to will do, and with none it
    goes as near as it can.
    """
    distances = np.maximum(walk, straight)
    if len(close := (distances <= CLUSTER).nonzero()[0]):
        return close, distances[close]
    is_open = nearest.can_reach(world, row, fields["position"], fields["radius"])
    close = is_open.nonzero()[0] if is_open.any() else np.arange(len(fields))
    return close, straight[close]


def workers_at(world: World, team: int, fields: Array, besides: Array | None = None) -> Array:
    """How many of a team's workers each field has."""
    units = world.units
    counted = (units.order_kind[:, PLAYER_LAYER] == GATHER) & (units.team == team)
    if besides is not None:
        counted[besides] = False
    return (units.order_target[counted, PLAYER_LAYER] == fields[:, None]).sum(axis=1)


def gather(world: World) -> Dormancy | None:
    units = world.units
    if not len(rows := units.having("worker_capacity")):
        return DORMANT
    needs = np.empty(len(rows), np.int64)
    seated = np.zeros(len(units), np.int64)
    players = world.players
    stocks = players.credits, players.earned, players.resources, players.resources_earned
    if not harvest.harvest(world.columns, rows, seated, world.catalog.yields, *stocks, needs):
        return None
    for need, remedy in _REMEDIES.items():
        if len(needy := rows[needs == need]):
            remedy(world, needy)
    return None


def _order_for(fields: Array, chosen: Array) -> Order:
    points = fields["position"][chosen]
    return Order(GATHER, points, points, fields["handle"][chosen], fields["radius"][chosen])


def _clear_fields(world: World, rows: Array) -> None:
    health.mark_for_death(world, world.units.rows_of(world.units.order_target[rows, PLAYER_LAYER]))


def _move_on(world: World, rows: Array) -> None:
    """Workers who find their field gone go to its neighbours of the same resource. With none, the base is mined out."""
    units = world.units
    for places in alike(
        units.order_target[rows, PLAYER_LAYER], units.team[rows], units.worker_load_kind[rows]
    ).values():
        mates = rows[places]
        resource = units.worker_load_kind.item(mates[0])
        if order := assignment(world, mates, units.order_point[mates[0], PLAYER_LAYER], resource):
            orders.give(world, mates, order, queue=True)
        else:
            _leave_base(world, mates, resource)
        orders.finish(world, mates)


def _leave_base(world: World, rows: Array, resource: int) -> None:
    units = world.units
    for player in np.unique(units.owner[rows]).tolist():
        crew = rows[units.owner[rows] == player]
        free = crew[units.order_queued[crew] == 0]
        order = find_work(world, free, resource) if len(free) else None
        if order:
            orders.give(world, free, order, queue=True)
        events.emit(world, "mined_out", crew, resource=world.catalog.resources[resource], moved_on=order is not None)


_REMEDIES = {
    harvest.NO_DEPOT: dropoffs.choose,
    harvest.NO_FIELD: _move_on,
    harvest.EMPTIED_FIELD: _clear_fields,
    harvest.NEXT_ORDER: orders.finish,
}
