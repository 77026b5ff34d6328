"""Deliveries. A courier loads what has been called for at its team's shop, takes it round, and goes home.

Its errands are given as a brain's orders are, so its player's own orders come first.
"""

import math

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities.effect import groups, oldest_first
from rts.sim.core import events, nearby, spawn_placement, spawning
from rts.sim.core.optional import rows_having
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.items import shops, tables
from rts.sim.items.definitions import Courier
from rts.sim.items.tables import AT_SHOP, CALLED, Holder
from rts.sim.orders import orders
from rts.sim.orders.kinds import AI_LAYER, FOLLOW, MOVE, NO_ORDER
from rts.sim.orders.orders import Order

PERIOD = 10  # ticks
_REACH = 2.5  # the gap across which it hands things over


class CourierReturn(Schema):
    """A courier that has died, and is to come back."""

    kind: int = saved(0, indexes="prefabs")
    owner: int = saved(0, indexes="players")
    tag: int = saved(0, indexes="tags")
    home: tuple[float, float] = saved((0.0, 0.0))
    due: float = saved(math.inf)


def can_call(world: World, holder: Holder) -> CommandResult:
    team = world.team_of.item(holder.owner)
    if not shops.has_courier(world, team):
        return CommandResult("The team has no courier")
    if not any(tables.is_on_its_way(world, entry) for entry in tables.entries_of(world, holder.handle)):
        return CommandResult("Nothing is waiting at the shop")
    if team not in world.units.team[rows_having(world, Courier)]:
        returns = world.tables[shops.RETURNS]
        due = returns.due[world.team_of[returns.owner] == team].min()
        return CommandResult(f"The courier is back in {math.ceil((due - world.tick) / TICK_RATE)} s")
    return YES


def call(world: World, holder: Holder) -> CommandResult:
    if answer := can_call(world, holder):
        table = tables.table_of(world)
        table.place[(table.unit == holder.handle) & (table.place == AT_SHOP)] = CALLED
        table.invalidate()
    return answer


def lose(world: World, rows: Array, *, returns: bool) -> None:
    """These couriers are leaving the map or their team, so their loads are back at the shop."""
    units = world.units
    table = tables.table_of(world)
    _unload(world, is_among(table.courier, units.handle[rows]).nonzero()[0])
    if returns and len(rows := rows[units.courier_respawn[rows] > 0]):
        columns = {name: units[name][rows] for name in ("kind", "owner", "tag")}
        world.bring_in_abilities()
        due = world.tick + units.courier_respawn[rows] * TICK_RATE
        world.tables[shops.RETURNS].add(len(rows), home=units.courier_home[rows], due=due, **columns)


def turn_back(world: World, rows: Array) -> None:
    """These units are leaving the map, so the couriers that were heading for them go home."""
    if len(tables.entries_in(world, CALLED)):
        units = world.units
        bearers = rows_having(world, Courier)
        bearers = bearers[units.order_kind[bearers, AI_LAYER] == FOLLOW]
        _go_home(world, bearers[is_among(units.order_target[bearers, AI_LAYER], units.handle[rows])])


def _unload(world: World, entries: Array) -> None:
    if len(entries):
        table = tables.table_of(world)
        table.courier[entries] = NOBODY
        table.place[entries] = AT_SHOP
        table.invalidate()


def update(world: World) -> None:
    if world.tables[shops.RETURNS].size:
        _bring_back(world)
    if len(tables.entries_in(world, AT_SHOP, CALLED)):
        _collect(world)
    is_wanted = len(tables.entries_in(world, CALLED))
    for row in rows_having(world, Courier).tolist():
        if is_wanted or world.units.order_kind[row, AI_LAYER] == FOLLOW:
            _run_errand(world, row)


def _bring_back(world: World) -> None:
    returns = world.tables[shops.RETURNS]
    due = oldest_first(returns, (returns.due <= world.tick + 1 + EPSILON).nonzero()[0])
    for entry in due.tolist():
        kind, owner, tag = (returns[name].item(entry) for name in ("kind", "owner", "tag"))
        try:
            rows = spawning.spawn(world, kind, owner, 1, returns.home[entry], world.tags[tag])
        except spawn_placement.NoRoomError:
            continue
        events.emit(world, "courier_returned", rows)
    if len(due):
        returns.remove(due)


def _collect(world: World) -> None:
    """Units that come by their own team's shop take what waits there. What a fallen one had called for waits again."""
    table = tables.table_of(world)
    units = world.units
    bearers = {NOBODY, *units.handle[rows_having(world, Courier)].tolist()}
    for handle in set(table.courier.tolist()) - bearers:  # it has morphed into something else
        _unload(world, (table.courier == handle).nonzero()[0])
    for handle in dict.fromkeys(table.unit[tables.entries_in(world, AT_SHOP, CALLED)].tolist()):
        row = units.rows_of(np.array([handle])).item()
        if row >= 0 and not len(shops.in_range(world, _own_shops(world, row), units.position[row])):
            continue
        waiting = np.array([entry for entry in tables.entries_of(world, handle) if tables.is_on_its_way(world, entry)])
        if row < 0:
            _unload(world, waiting[table.place[waiting] == CALLED])
        else:
            shops.hand_over(world, Holder.at_row(world, row), waiting[table.courier[waiting] == NOBODY])


@cached("units.version")
def _own_shops(world: World, row: int) -> Array:
    rows = shops.shops_for(world, world.units.team.item(row))
    return rows[world.units.team[rows] == world.units.team[row]]


def _run_errand(world: World, row: int) -> None:
    table = tables.table_of(world)
    units = world.units
    rows = np.array([row])
    called = tables.entries_in(world, CALLED)
    customers = units.rows_of(table.unit[called])
    wanted = called[(table.courier[called] == NOBODY) & (units.team[customers] == units.team[row])]
    if len(wanted):
        depots = _own_shops(world, row)
        if not len(depots) or len(shops.in_range(world, depots, units.position[row])):
            table.courier[wanted] = units.handle[row]
            table.invalidate()
        elif units.handle[row] not in table.courier[called]:
            nearest = depots[lengths(units.position[depots] - units.position[row]).argmin()]
            _head_for(world, row, nearest)
    is_load = table.courier[called] == units.handle[row]
    if not np.count_nonzero(is_load):
        if not len(wanted) and units.order_kind[row, AI_LAYER] == FOLLOW:  # its load has been cancelled
            _go_home(world, rows)
        return
    load = table.handle[called[is_load]]
    customers = customers[is_load]
    gaps = nearby.gaps(world, rows.repeat(len(customers)), customers)
    is_there = gaps <= _REACH
    for handle, places in groups(units.handle[customers[is_there]]):
        holder = Holder.at_row(world, units.rows_of(np.array([handle])).item())
        shops.hand_over(world, holder, table.rows_of(load[is_there][places]))
    if is_there.all():
        _go_home(world, rows)
    else:
        _head_for(world, row, customers[~is_there][0])


def _head_for(world: World, row: int, other: int) -> None:
    units = world.units
    if units.order_kind[row, AI_LAYER] == NO_ORDER or units.order_target[row, AI_LAYER] != units.handle[other]:
        point = units.position[other].copy()
        orders.set_ai_order(world, np.array([row]), Order(FOLLOW, point, point, units.handle.item(other)))


def _go_home(world: World, rows: Array) -> None:
    if len(rows):
        homes = world.units.courier_home[rows]
        orders.set_ai_order(world, rows, Order(MOVE, homes, homes, arrive_radius=1.0))
