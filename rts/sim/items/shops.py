"""Buying and selling. What is bought away from a shop waits there, for a courier or for its owner."""

from typing import NamedTuple

import numpy as np

from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core.optional import rows_having
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.vectors import distances
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.items import inventory, tables
from rts.sim.items.definitions import Courier, ItemCost, Shop
from rts.sim.items.tables import AT_SHOP, CARRIED, NO_SLOT, Holder

RETURNS = "courier_returns"
"""The table of the couriers that wait to come back."""


class Quote(NamedTuple):
    """What buying an item would come to."""

    answer: CommandResult
    price: Array
    parts: list[int]
    slot: int = NO_SLOT
    place: int = CARRIED


@cached()
def scene_has_shops(world: World) -> bool:
    return bool(world.catalog.having(Shop).any())


@cached()
def _stock(world: World) -> Array:
    """By kind and then by item, whether it is sold there. A last line is for a scene with no shops."""
    priced = [bool(item.cost or item.recipe) for item in world.scene.items.values()]
    shops = [prefab.get(Shop) for prefab in world.catalog.prefabs]
    listed = [shop.sells if type(shop) is Shop else [] for shop in shops]
    return np.array([[name in names for name in world.scene.items] if names else priced for names in (*listed, [])])


@cached("units.version")
def shops_for(world: World, team: int) -> Array:
    """The rows of the finished shops that serve a team."""
    units = world.units
    rows = rows_having(world, Shop)
    return rows[((units.team[rows] == team) | (units.owner[rows] == world.neutral)) & ~units.unfinished[rows]]


@cached("units.version")
def on_sale(world: World, player: int) -> Array:
    """By item, whether a player could buy it anywhere."""
    if not scene_has_shops(world):
        return _stock(world)[-1]
    kinds = world.units.kind[shops_for(world, world.team_of.item(player))]
    return _stock(world)[kinds].sum(axis=0) > 0


def in_range(world: World, shops: Array, position: Array) -> Array:
    """Those of these shops that can be reached from a point."""
    if not len(shops):
        return shops
    return shops[
        distances(world.units.position.take(shops, axis=0), position)
        <= world.units.shop_range[shops] + POSITION_EPSILON
    ]


def is_at_shop(world: World, holder: Holder) -> bool:
    shops = shops_for(world, world.team_of.item(holder.owner))
    return not scene_has_shops(world) or bool(len(in_range(world, shops, holder.position)))


@cached("units.version", f"{RETURNS}.version")
def has_courier(world: World, team: int) -> bool:
    """One that is waiting to come back counts."""
    owners = np.concatenate((world.units.owner[rows_having(world, Courier)], world.tables[RETURNS].owner))
    return team in world.team_of[owners]


def price_for(world: World, item: int, parts: list[int]) -> Array:
    owned = [tables.list_price(world, part) for part in tables.table_of(world).item[parts].tolist()]
    return np.maximum(tables.list_price(world, item) - sum(owned), 0.0)


def quote(world: World, holder: Holder, item: int) -> Quote:
    parts = inventory.owned_parts(world, holder.handle, item)
    price = price_for(world, item, parts)
    title = tables.title(world, item)
    if not tables.slot_counts(world)[holder.kind]:
        return Quote(inventory.NO_INVENTORY, price, parts)
    if not on_sale(world, holder.owner)[item]:
        return Quote(CommandResult(f"{title} is not for sale"), price, parts)
    place = CARRIED
    if scene_has_shops(world):
        team = world.team_of.item(holder.owner)
        shops = shops_for(world, team)
        shops = shops[_stock(world)[world.units.kind[shops], item]]
        if not len(in_range(world, shops, holder.position)):
            if team not in world.units.team[shops] or not has_courier(world, team):
                return Quote(CommandResult(f"No shop that sells {title} is near"), price, parts)
            place = AT_SHOP
    slot = inventory.slot_for(world, holder, item, parts)
    if slot == NO_SLOT:
        return Quote(inventory.no_room(world, holder, item), price, parts)
    return Quote(accounts.can_pay(world, holder.owner, price, title), price, parts, slot, place)


def buy(world: World, holder: Holder, item: int) -> CommandResult:
    """Parts that the unit carries stay with it, and go on working, until the item arrives."""
    answer, price, parts, slot, place = quote(world, holder, item)
    if not answer:
        return answer
    table = tables.table_of(world)
    accounts.charge(world, holder.owner, price)
    undelivered = [entry for entry in parts if tables.is_on_its_way(world, entry)]
    carried = [entry for entry in parts if entry not in undelivered]
    entries = tables.entries_of(world, holder.handle)
    carried += [entry for entry in entries if table.part_of[entry] in table.slot[undelivered]]
    used_now = undelivered + carried if place == CARRIED else undelivered
    kept = table.handle[[] if place == CARRIED else carried]
    worth = price + table.worth[used_now].sum(axis=0)
    inventory.take(world, holder, used_now)
    table.part_of[table.rows_of(kept)] = slot
    inventory.put(world, holder, item, slot, place, tables.definition(world, item).charges, worth)
    inventory.announce(world, "bought", holder, item)
    inventory.combine(world, holder)
    return YES


def hand_over(world: World, holder: Holder, entries: Array) -> None:
    """Give a unit these items that it has been waiting for."""
    table = tables.table_of(world)
    for serial in table.handle[entries].tolist():
        entry = table.rows_of(np.array([serial])).item()
        item = table.item.item(entry)
        slot = table.slot.item(entry)
        charges = table.charges.item(entry)
        used = [entry, *(part for part in tables.entries_of(world, holder.handle) if table.part_of[part] == slot)]
        worth = table.worth[used].sum(axis=0)
        inventory.take(world, holder, used)
        inventory.put(world, holder, item, slot, CARRIED, charges, worth)
        inventory.announce(world, "delivered", holder, item)
    inventory.combine(world, holder)


def proceeds(world: World, entry: int) -> Array:
    """What selling an item returns. One that has not arrived yet gives back all that was paid."""
    table = tables.table_of(world)
    cost = tables.definition(world, table.item.item(entry)).cost or ItemCost()
    return table.worth[entry] * (1.0 if tables.is_on_its_way(world, entry) else cost.sell)


def can_sell(world: World, holder: Holder, item: int) -> CommandResult:
    entry, answer = inventory.find(world, holder, item)
    if not answer or tables.is_on_its_way(world, entry):
        return answer
    if not proceeds(world, entry).any():
        return CommandResult(f"{tables.title(world, item)} cannot be sold")
    return YES if is_at_shop(world, holder) else CommandResult("No shop is near")


def sell(world: World, holder: Holder, item: int) -> CommandResult:
    if answer := can_sell(world, holder, item):
        entry = inventory.find(world, holder, item)[0]
        accounts.refund(world, holder.owner, proceeds(world, entry))
        inventory.take(world, holder, [entry])
        inventory.announce(world, "item_sold", holder, item)
    return answer
