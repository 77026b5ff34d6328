"""The commands for gathering, building, production and selling. See `rts.sim.core.commands`."""

from collections.abc import Iterator

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts, construction, gathering, production, selling
from rts.sim.morphing import under_way
from rts.sim.orders import orders
from rts.sim.orders.kinds import REPAIR
from rts.sim.orders.orders import Order

_CANNOT_REPAIR = CommandResult("Only workers can repair, and only their own side's buildings")


def _assignments(world: World, handles: Array, near: Array) -> Iterator[tuple[Array, Order]]:
    """For each team that has gatherers among the units and knows of a field there, their rows and their order."""
    rows, _ = rows_with(world, handles, "worker_capacity")
    for team in sorted(set(world.units.team[rows].tolist())):
        mates = rows[world.units.team[rows] == team]
        if order := gathering.assignment(world, mates, near):
            yield mates, order


def _can_gather(world: World, handles: Array, near: Array) -> CommandResult:
    if any(_assignments(world, handles, near)):
        return YES
    gatherers, _ = rows_with(world, handles, "worker_capacity")
    return CommandResult("There is no field there" if len(gatherers) else "None of those units can gather")


@command(predicate=_can_gather, for_brains=False)
def gather(world: World, issuer: Authority, handles: Array, near: Array, queue: bool) -> CommandResult:
    is_given = False
    for rows, order in _assignments(world, handles, near):
        orders.give(world, rows, order, queue=queue)
        is_given = True
    return YES if is_given else _can_gather(world, handles, near)


def _repairers(world: World, handles: Array, building: Array) -> Array:
    """The rows of the workers who are on a living building's team."""
    rows, _ = rows_with(world, handles, "has_worker")
    sites, _ = rows_with(world, building, "has_building")
    return rows[world.units.team[rows] == world.units.team[sites[0]]] if len(sites) else sites


def _can_repair(world: World, handles: Array, building: Array) -> CommandResult:
    if not len(_repairers(world, handles, building)):
        return _CANNOT_REPAIR
    site = world.units.live_rows(building)[0]
    if world.units.unfinished[site] and world.units.building_grows[site]:
        return CommandResult("It grows by itself")
    return YES


@command(predicate=_can_repair, for_brains=False)
def repair(world: World, issuer: Authority, handles: Array, building: Array, queue: bool) -> CommandResult:
    """Mend a friendly building, or help to put it up. `building` has one handle."""
    if not (answer := _can_repair(world, handles, building)):
        return answer
    rows = _repairers(world, handles, building)
    site = world.units.live_rows(building)[0]
    centre = world.units.position[site]
    orders.give(world, rows, Order(REPAIR, centre, centre, building[0], world.units.half_extent[site]), queue=queue)
    return YES


def _rows_among(world: World, among: Array | None) -> Array | None:
    """`among` narrows the choice of the player's own workers or buildings. Other units in it are ignored."""
    return None if among is None else world.units.live_rows(among)


def _can_build(
    world: World, player: int, kind: int, point: Array, exact: bool, among: Array | None, queue: bool
) -> CommandResult:
    job = construction.plan_job(world, player, kind, point, exact, _rows_among(world, among), queue)
    return job if isinstance(job, CommandResult) else YES


@command(predicate=_can_build, for_brains=False)
def build(
    world: World, issuer: Authority, player: int, kind: int, point: Array, exact: bool, among: Array | None, queue: bool
) -> CommandResult:
    job = construction.plan_job(world, player, kind, point, exact, _rows_among(world, among), queue)
    if isinstance(job, CommandResult):
        return job
    construction.order(world, player, kind, job)
    return YES


def _can_produce(world: World, player: int, item: int, among: Array | None) -> CommandResult:
    return production.can_produce(world, player, item, _rows_among(world, among))


@command(predicate=_can_produce, for_brains=False)
def produce(world: World, issuer: Authority, player: int, item: int, among: Array | None) -> CommandResult:
    return production.enqueue(world, player, item, _rows_among(world, among))


def _cancels_upgrades(world: World, rows: Array, place: int) -> bool:
    return place == -1 and len(under_way.among(world, rows)) > 0


def _can_cancel(world: World, handles: Array, place: int) -> CommandResult:
    rows = world.units.live_rows(handles)
    longest = production.queue_lengths(world, rows).max(initial=0)
    if world.units.unfinished[rows].any() or -longest <= place < longest or _cancels_upgrades(world, rows, place):
        return YES
    return CommandResult("There is nothing to cancel")


@command(predicate=_can_cancel)
def cancel(world: World, issuer: Authority, handles: Array, place: int) -> CommandResult:
    """Cancel foundations, or else upgrades, or else an item in the longest of these buildings' queues."""
    if not (answer := _can_cancel(world, handles, place)):
        return answer
    rows = world.units.live_rows(handles)
    if world.units.unfinished[rows].any():
        construction.cancel(world, rows)
        return YES
    if _cancels_upgrades(world, rows, place):
        under_way.cancel(world, rows)
        return YES
    return production.cancel(world, rows[production.queue_lengths(world, rows).argmax()], place)


def _can_sell(world: World, handles: Array) -> CommandResult:
    return selling.can_sell(world, world.units.live_rows(handles))


@command(predicate=_can_sell, for_brains=False)
def sell(world: World, issuer: Authority, handles: Array) -> CommandResult:
    if answer := _can_sell(world, handles):
        selling.sell(world, selling.for_sale(world, world.units.live_rows(handles)))
    return answer


@command()
def rally(world: World, issuer: Authority, handles: Array, point: Array) -> CommandResult:
    rows, _ = rows_with(world, handles, "has_production")
    world.units.production_rally[rows] = point
    world.units.production_has_rally[rows] = True
    return YES


@scenario_power()
def add_credits(world: World, player: int, amount: float) -> None:
    _add_resource(world, player, 0, amount)


@scenario_power()
def add_resource(world: World, player: int, resource: str, amount: float) -> None:
    _add_resource(world, player, world.catalog.resource(resource), amount)


def _add_resource(world: World, player: int, resource: int, amount: float) -> None:
    before = accounts.stock(world, player)
    amounts = np.zeros(len(before))
    amounts[resource] = amount
    accounts.grant(world, player, amounts)
    if world.in_tick:
        added = accounts.stock(world, player) - before
        world.players.credits_from_scripts[player] += added[0]
        world.players.resources_from_scripts[player] += added[1:]
