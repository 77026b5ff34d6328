"""Putting buildings up, and repairing them.

A building is paid for when it is ordered, and is then a *site* that only its team knows of. When the worker gets
there, the site becomes a foundation, which grows while workers stand at it. What was paid comes back if the
worker is called away or dies first, if the ground turns out to be taken, or if the foundation is cancelled
unhurt. `rts.sim.economy.under_fire` has the rules for one that is attacked.

A building that `grows` needs nobody to stand at it, and one that `consumes` its worker takes that worker's place.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Schema, saved, setting
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.combat import health
from rts.sim.core import events, nearby, removal, spawn_placement, spawning
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.result import CommandResult
from rts.sim.core.world import NO_ROWS, World
from rts.sim.economy import accounts, building_placement, dropoffs, production, under_fire
from rts.sim.economy.kernels import building as kernels
from rts.sim.movement import nearest
from rts.sim.orders import orders
from rts.sim.orders.kinds import BUILD, CAST, GATHER, IS_CHORE, NO_ORDER, PLAYER_LAYER, REPAIR
from rts.sim.orders.orders import Order

REPAIR_PRICE = 0.25  # mending a building from nothing costs this share of its price
BUILD_PERIOD = TICK_RATE // 2  # ticks from one round of work to the next
_QUICKEST_REPAIR = 10.0  # seconds, for one worker, from nothing


class Building(Component, sparse=True):
    """Makes the body a square that blocks the tiles under it. Its side is twice the radius."""

    is_flag_dense: ClassVar[bool] = True

    grows: bool = setting(False, "once begun it finishes by itself, and workers cannot hasten it")
    consumes: bool = setting(False, "the worker who begins it is used up, and comes back if it is cancelled")

    progress: float = saved(1.0, visible="everyone")
    paid: float = saved(0.0, "what was paid for it, while it is a foundation", per_resource=True)
    made_of: int = saved(-1, "the prefab of the worker that it has used up", least=-1, indexes="prefabs")

    def conflicts(self, parts: Mapping[str, Any]) -> Iterator[str]:
        body = parts["body"]
        if 2 * body.radius % 1:
            yield f"a building covers whole tiles; make its body's radius 0.5, 1, 1.5 or the like, not {body.radius:g}"
        if body.flying:
            yield "a building cannot fly; remove `flying` or `building`"
        if self.consumes and not self.grows:
            yield "a building that consumes its worker has nobody to finish it; add `grows = true`"


class Site(Schema):
    owner: int = saved(0, indexes="players")
    kind: int = saved(0, indexes="prefabs")
    position: tuple[float, float] = saved((0.0, 0.0))
    half: float = saved(0.0)
    paid: float = saved(0.0, per_resource=True)


@cached("units.version")
def builders(world: World, player: int, kind: int) -> Array:
    rows = accounts.owned(world, player)
    return rows[world.catalog.builders[kind][world.units.kind[rows]]]


def can_build(world: World, player: int, kind: int) -> CommandResult:
    """Whether the player could order the building, if it had a place for it."""
    if not world.catalog.prefabs[kind].building:
        return CommandResult(f"{world.catalog.title(kind)} is not a building")
    if not len(builders(world, player, kind)):
        return CommandResult(f"No worker can build {world.catalog.title(kind)}")
    return accounts.is_unlocked(world, player, kind) and accounts.can_afford(world, player, kind)


class Job(NamedTuple):
    """Who is to put a building up, and where."""

    worker: Array  # one row
    centre: Array
    queue: bool


def plan_job(
    world: World, player: int, kind: int, point: Array, exact: bool, among: Array | None, queue: bool
) -> Job | CommandResult:
    """Choose the handiest worker and a place at or near a point, or say why there is none. It changes nothing."""
    if not (answer := can_build(world, player, kind)):
        return answer
    units = world.units
    rows = builders(world, player, kind)
    half = world.catalog.prefabs[kind].body.radius
    if among is not None and not len(rows := rows[is_among(rows, among)]):
        return CommandResult(f"None of those units can build {world.catalog.title(kind)}")
    worker = _handiest(world, rows, spawning.aligned(world, point, half), half)
    queue |= among is None and units.order_kind[worker[0], PLAYER_LAYER] in (BUILD, REPAIR)
    if queue and units.order_queued[worker[0]] >= orders.LONGEST_QUEUE:
        return CommandResult("The worker has too many orders")
    if queue and _will_be_consumed(world, worker[0]):
        return CommandResult("The worker is already on its way to become a building")
    plan = building_placement.known_grid(world, player)
    if exact:
        centre: Any = spawning.aligned(world, point, half)
        if not (answer := building_placement.can_place(world, plan, kind, centre)):
            return answer
    elif not (answer := building_placement.is_near_a_base(world, plan.team, kind, point)):
        return answer
    elif (centre := building_placement.find_site(world, plan, kind, point, worker[0])) is None:
        return CommandResult(f"There is no room for {world.catalog.title(kind)}")
    return Job(worker, centre, queue)


def order(world: World, player: int, kind: int, job: Job) -> None:
    """Pay for a building, and send its worker. A gatherer goes back to work afterwards."""
    worker, centre, queue = job
    half = world.catalog.prefabs[kind].body.radius
    paid = accounts.charge(world, player, world.catalog.prices[kind])
    site = world.sites.add(1, owner=player, kind=kind, position=centre, half=half, paid=paid)
    accounts.invalidate_economy(world)
    afterwards = _put_off_gathering(world, worker)
    orders.give(world, worker, Order(BUILD, centre, centre, world.sites.handle[site], half), queue=queue)
    if afterwards:
        orders.give(world, worker, afterwards, queue=True)
    drop_abandoned(world)


def _handiest(world: World, rows: Array, centre: Array, half: float) -> Array:
    """Of the workers who can get to a site, the least busy, and then the nearest by the walk."""
    units = world.units
    if len(rows) == 1:
        return rows
    doing = units.order_kind[rows, PLAYER_LAYER]
    has_chore = (doing == BUILD) | (doing == REPAIR)
    is_away = (doing != NO_ORDER) & (doing != GATHER)
    walks = nearest.for_units(world, rows, centre[None], np.array([half]))[1]
    straight = np.square(units.position[rows] - centre).sum(axis=1)
    return rows[np.lexsort((straight, walks, is_away, has_chore, np.isinf(walks)))[:1]]


def _will_be_consumed(world: World, worker: int) -> bool:
    units = world.units
    queued = world.queued
    targets = queued.target[(queued.unit == units.handle[worker]) & (queued.kind == BUILD)]
    if units.order_kind[worker, PLAYER_LAYER] == BUILD:
        targets = np.append(targets, units.order_target[worker, PLAYER_LAYER])
    kinds = world.sites.kind[world.sites.live_rows(targets)]
    return any(world.catalog.base_values[kind].get("building_consumes") for kind in kinds.tolist())


def _put_off_gathering(world: World, worker: Array) -> Order | None:
    """The gather order that a worker should return to after building, if it has one now or in its queue."""
    units = world.units
    queued = world.queued
    doing = world.units.order_kind[worker[0], PLAYER_LAYER]
    may_go_back = IS_CHORE[doing] or doing == CAST
    if may_go_back and len(last := orders.last_queued(world, worker)) and queued.kind[last[0]] == GATHER:
        planned = Order(*(queued[name][last] for name in Order._fields))
        orders.unqueue(world, last)
        return planned
    if doing != GATHER:
        return None
    field = units.order_target[worker, PLAYER_LAYER]
    there = units.order_point[worker, PLAYER_LAYER]
    rows = units.live_rows(field)
    return Order(GATHER, there, there, field, units.radius[rows] if len(rows) else 1.0)


def cancel(world: World, rows: Array) -> None:
    """Pull foundations down, and give back their price and any worker that they have used up."""
    units = world.units
    rows = rows[units.unfinished[rows] & (units.building_progress[rows] >= 0)]
    for row, share in zip(rows, under_fire.refund_shares(world, rows), strict=True):
        accounts.refund(world, units.owner[row], share * units.building_paid[row])
    units.building_progress[rows] = -np.inf  # so that it can be neither finished nor refunded again this tick
    health.mark_for_death(world, rows)
    for row in rows[units.building_made_of[rows] >= 0]:
        with suppress(spawn_placement.NoRoomError):
            spawning.spawn(world, int(units.building_made_of[row]), int(units.owner[row]), 1, units.position[row])


def drop_abandoned(world: World) -> None:
    """Give back the price of every site that no worker is going to any longer."""
    sites = world.sites
    units = world.units
    queued = world.queued
    if sites.size:
        current = units.order_target[units.order_kind[:, PLAYER_LAYER] == BUILD, PLAYER_LAYER]
        wanted = {*current.tolist(), *queued.target[queued.kind == BUILD].tolist()}
        abandoned = [row for row in sites.spawn_order.tolist() if sites.handle[row] not in wanted]
        for row in abandoned:
            accounts.refund(world, sites.owner[row], sites.paid[row])
        if abandoned:
            sites.remove(np.array(abandoned))
            accounts.invalidate_economy(world)


def construct(world: World) -> Dormancy | None:
    units = world.units
    drop_abandoned(world)
    growing = _growing(world)
    if not len(rows := units.having("has_worker")) and not len(growing):
        return DORMANT
    shift = _shift(world)
    founding, working = kernels.list_workers(world.columns, rows, shift)
    if not founding and not working and not len(growing):
        return None
    founders = shift.founders[:founding].copy()
    workers = shift.workers[:working].copy()
    if len(founders) > 1:  # two who want the same ground in the same tick draw lots
        founders = founders[
            rng.uniform(
                world.seed, "found", world.tick, units.owner[founders], units.owner_spawn_index[founders]
            ).argsort()
        ]
    for worker in founders.tolist():
        _start_building(world, np.array([worker]))
    if working or len(growing):
        _work(world, workers, growing)
    return None


@cached("units.version")
def _growing(world: World) -> Array:
    """The rows of the foundations that need no worker."""
    rows = world.units.unfinished.nonzero()[0]
    return rows[world.units.building_grows[rows]] if len(rows) else rows


@cached("columns.length", agrees=interchangeable)
def _shift(world: World) -> kernels.Shift:
    return kernels.Shift.zeros(world.columns.length)


def _start_building(world: World, worker: Array) -> None:
    units = world.units
    sites = world.sites
    site = sites.rows_of(units.order_target[worker, PLAYER_LAYER])
    player = int(sites.owner[site[0]])
    kind = int(sites.kind[site[0]])
    centre = sites.position[site]
    half = sites.half[site]
    paid = sites.paid[site[0]].copy()
    sites.remove(site)
    accounts.invalidate_economy(world)
    foes = nearby.foes(world, int(world.team_of[player]), seen=False)[0].rows
    foes = foes[~units.flying[foes]]
    answer = building_placement.can_place(world, building_placement.true_grid(world, player), kind, centre[0])
    sides = half.repeat(len(foes))
    if answer and (nearby.gaps_to(world, foes, centre.repeat(len(foes), axis=0), sides, sides) < 0).any():
        answer = CommandResult("An enemy is in the way")
    if not answer:
        accounts.refund(world, player, paid)
        events.emit(world, "refused", worker, reason=answer.reason)
        orders.finish(world, worker)
        return
    new = spawning.create(world, kind, player, centre, unfinished=True)
    units.building_paid[new] = paid
    if units.building_grows[new[0]]:
        _leave_to_grow(world, worker, new)
        return
    units.order_kind[worker, PLAYER_LAYER] = REPAIR
    units.order_target[worker, PLAYER_LAYER] = units.handle[new]
    if not world.catalog.costs[kind].time:
        _work(world, worker, NO_ROWS)
        if not units.unfinished[new[0]]:  # so that a row of walls takes one round of work each, and not two
            orders.finish(world, worker)


def _leave_to_grow(world: World, worker: Array, foundation: Array) -> None:
    units = world.units
    orders.finish(world, worker)
    if units.building_consumes[foundation[0]]:
        units.building_made_of[foundation] = units.kind[worker]
        removal.mark_for_removal(world, worker)
    if not units.cost_time[foundation[0]]:
        _work(world, NO_ROWS, foundation)


def _work(world: World, workers: Array, growing: Array) -> None:
    """A shift of building or mending. Each worker adds its share, and a growing foundation adds as much as one."""
    units = world.units
    shift = _shift(world)
    progress = units.side_tables["building"]
    rates = under_fire.work_rates(world)
    idle, menders, foundations, completed = kernels.work(
        world.columns,
        units.spawn_order,
        workers,
        growing,
        BUILD_PERIOD / TICK_RATE,
        units.cost_time / rates,
        progress.links(),
        progress.buffers["building_progress"],
        shift,
    )
    if idle:
        orders.finish(world, shift.idle[:idle])
    if foundations:
        rows = shift.foundations[:foundations]
        shares = shift.gains[:foundations] * (1 - spawning.FOUNDATION_HEALTH + EPSILON)
        health.heal(world, rows, shares * units.health_max[rows])
    if completed:
        _complete(world, shift.completed[:completed])
    if menders:
        _repair(world, shift.menders[:menders], shift.damaged[:menders], rates)


def _complete(world: World, rows: Array) -> None:
    units = world.units
    units.unfinished[rows] = False
    units.building_progress[rows] = 1.0
    units.building_paid[rows] = 0.0
    units.building_made_of[rows] = -1
    production.empty_reserves(world, rows)
    units.invalidate()
    if len(depots := rows[units.has_dropoff[rows]]):
        dropoffs.review(world, int(np.bitwise_or.reduce(1 << units.team[depots])))
    events.emit(world, "finished", rows)


def _repair(world: World, workers: Array, targets: Array, rates: Array) -> None:
    units = world.units
    missing = 1 - units.health_current[targets] / units.health_max[targets]
    hands = np.bincount(targets)[targets]
    seconds = rates[targets] * BUILD_PERIOD / TICK_RATE
    share = np.minimum(seconds / np.maximum(units.cost_time[targets], _QUICKEST_REPAIR), missing / hands)
    prices = world.catalog.prices[units.kind[targets]]
    prices[:, 0] = units.cost_credits[targets]  # a script may have changed it for this building
    owners = units.owner[workers]
    bills = np.zeros((len(world.players), prices.shape[1]))
    np.add.at(bills, owners, (share * REPAIR_PRICE)[:, None] * prices)
    paid = np.zeros(len(workers), bool)
    for player in set(owners.tolist()):
        if (bills[player] <= accounts.stock(world, player)).all():
            accounts.charge(world, player, bills[player])
            paid |= owners == player
    health.heal(world, targets[paid], share[paid] * units.health_max[targets[paid]] + EPSILON)
