"""The table of every item in the match, and what follows from the scene's definitions. Everything here only reads.

An item belongs to one unit, which may be a fallen hero or a pile on the ground. It has one of that unit's slots from
the moment that it is bought, so a delivery always fits.
"""

from typing import NamedTuple

import numpy as np

from rts.content.diagnostics import unknown
from rts.content.resources import Amounts
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array, Table
from rts.sim.core.world import World
from rts.sim.items.definitions import HERO_SLOTS, MOST_CHARGES, MOST_SLOTS, Inventory, Item

TABLE = "belongings"
NO_SLOT = -1
CARRIED, AT_SHOP, CALLED, ON_GROUND, PUT_DOWN = range(5)
"""Where an item is. One that is `CALLED` is at the shop or on a courier. One `PUT_DOWN` was dropped by hand."""


class Belonging(Schema):
    unit: int = saved(NOBODY, "whose it is")
    item: int = saved(0, indexes="item_kinds")
    slot: int = saved(0, least=0, most=MOST_SLOTS - 1)
    place: int = saved(CARRIED, least=CARRIED, most=PUT_DOWN)
    courier: int = saved(NOBODY, "the one that is bringing it")
    charges: int = saved(0, least=0, most=MOST_CHARGES)
    worth: float = saved(0.0, "what was paid for it and its parts, less the charges used", least=0, per_resource=True)
    part_of: int = saved(NO_SLOT, "the slot of an item on its way, which will use this up", least=-1, most=MOST_SLOTS)


class Holder(NamedTuple):
    """A unit that items can belong to. A fallen hero counts as standing where it will come back."""

    handle: int
    kind: int
    owner: int
    position: Array
    row: int
    """-1 while it is off the map."""

    @classmethod
    def at_row(cls, world: World, row: int) -> "Holder":
        units = world.units
        return cls(units.handle.item(row), units.kind.item(row), units.owner.item(row), units.position[row].copy(), row)

    @classmethod
    def fallen_at(cls, world: World, place: int) -> "Holder":
        away = world.off_map
        return cls(away.unit.item(place), away.kind.item(place), away.owner.item(place), away.hero_home[place], -1)


def table_of(world: World) -> Table:
    return world.tables[TABLE]


@cached()
def names(world: World) -> list[str]:
    return list(world.scene.items)


def definition(world: World, item: int) -> Item:
    return world.scene.items[names(world)[item]]


def number(world: World, name: str) -> int:
    if not isinstance(name, str) or name not in world.scene.items:
        raise ValueError(unknown("item", name, world.scene.items))
    return names(world).index(name)


def title(world: World, item: int) -> str:
    return definition(world, item).title or names(world)[item].replace("_", " ").capitalize()


@cached()
def parts(world: World, item: int) -> list[int]:
    return [number(world, name) for name in definition(world, item).recipe]


@cached()
def list_price(world: World, item: int) -> Array:
    """The whole price, with that of all its parts."""
    own = world.catalog.amounts_of(definition(world, item).cost or Amounts())
    return own + sum((list_price(world, part) for part in parts(world, item)), np.zeros(len(own)))


@cached()
def slot_counts(world: World) -> Array:
    """By kind."""
    inventories = [prefab.get(Inventory) for prefab in world.catalog.prefabs]
    usual = [HERO_SLOTS if prefab.hero else 0 for prefab in world.catalog.prefabs]
    return np.array([own.slots if type(own) is Inventory else n for own, n in zip(inventories, usual, strict=True)])


def entries_of(world: World, handle: int) -> list[int]:
    """The table's rows for one unit's items, oldest first. They are valid until the table changes."""
    return _entries_by_unit(world).get(handle, [])


def carried_by(world: World, handle: int) -> list[int]:
    places = table_of(world).place
    return [entry for entry in entries_of(world, handle) if places.item(entry) == CARRIED]


def is_on_its_way(world: World, entry: int) -> bool:
    return table_of(world).place.item(entry) in (AT_SHOP, CALLED)


@cached(f"{TABLE}.version")
def _entries_by_unit(world: World) -> dict[int, list[int]]:
    table = table_of(world)
    found: dict[int, list[int]] = {}
    for entry, handle in zip(table.spawn_order.tolist(), table.unit[table.spawn_order].tolist(), strict=True):
        found.setdefault(handle, []).append(entry)
    return found


@cached(f"{TABLE}.version")
def entries_in(world: World, *places: int) -> Array:
    """The items that are in any of these places, oldest first."""
    table = table_of(world)
    is_wanted = np.array([place in places for place in range(PUT_DOWN + 1)])
    return table.spawn_order[is_wanted[table.place[table.spawn_order]]]
