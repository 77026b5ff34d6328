"""Putting items into units' slots and taking them out.

An item acts through a buff of its own. After any change, a unit has one stack of that buff for each that it carries.
"""

from collections.abc import Collection, Sequence

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import buffs
from rts.sim.abilities import tables as ability_tables
from rts.sim.abilities.effect import Impacts
from rts.sim.core import events
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.items import tables
from rts.sim.items.definitions import MOST_CHARGES
from rts.sim.items.tables import CARRIED, NO_SLOT, Holder

NO_INVENTORY = CommandResult("It cannot carry items")


def slot_for(world: World, holder: Holder, item: int, parts: Sequence[int] = ()) -> int:
    """Where an item would go: in place of its parts, with others that have charges, or else in the first free slot."""
    table = tables.table_of(world)
    if parts:
        return int(table.slot[list(parts)].min())
    entries = tables.entries_of(world, holder.handle)
    if charges := tables.definition(world, item).charges:
        alike = [entry for entry in entries if table.item[entry] == item]
        if alike and table.charges[alike].sum() + charges <= MOST_CHARGES:
            return table.slot.item(alike[0])
    taken = table.slot[entries].tolist()
    return next((slot for slot in range(tables.slot_counts(world)[holder.kind]) if slot not in taken), NO_SLOT)


def no_room(world: World, holder: Holder, item: int) -> CommandResult:
    if not tables.slot_counts(world)[holder.kind]:
        return NO_INVENTORY
    return CommandResult(f"The inventory is full: there is no room for {tables.title(world, item)}")


def owned_parts(world: World, handle: int, item: int) -> list[int]:
    """The unit's items that would go into this one, at any depth of its recipe."""
    table = tables.table_of(world)
    spare = [entry for entry in tables.entries_of(world, handle) if table.part_of[entry] == NO_SLOT]
    used = []
    wanted = list(tables.parts(world, item))
    while wanted and spare:
        part = wanted.pop(0)
        entry = next((entry for entry in spare if table.item[entry] == part), None)
        if entry is None:
            wanted += tables.parts(world, part)
        else:
            spare.remove(entry)
            used.append(entry)
    return used


def put(world: World, holder: Holder, item: int, slot: int, place: int, charges: int, worth: Array) -> None:
    """Add an item to a slot that `slot_for` gave. It joins one of its own kind that is there."""
    world.bring_in_abilities()
    table = tables.table_of(world)
    for entry in tables.entries_of(world, holder.handle):
        is_alike = table.item[entry] == item and table.slot[entry] == slot and table.place[entry] == place
        if is_alike and charges and table.courier[entry] == NOBODY:
            table.charges[entry] = min(table.charges[entry] + charges, MOST_CHARGES)
            table.worth[entry] += worth
            table.invalidate()
            return
    table.add(1, unit=holder.handle, item=item, slot=slot, place=place, charges=charges, worth=worth[None])
    if place == CARRIED:
        refresh(world, holder, [item])


def take(world: World, holder: Holder, entries: Sequence[int]) -> None:
    """Remove some of a unit's items. Parts that were kept for one of them are free again."""
    if not entries:
        return
    table = tables.table_of(world)
    gone = np.array(entries)
    items = table.item[gone].tolist()
    slots = [table.slot[entry] for entry in entries if tables.is_on_its_way(world, entry)]
    for slot in slots:
        table.part_of[(table.unit == holder.handle) & (table.part_of == slot)] = NO_SLOT
    table.remove(gone)
    refresh(world, holder, items)


def give(world: World, holder: Holder, item: int, charges: int | None = None, worth: Array | None = None) -> bool:
    """Put an item straight into a unit's inventory, if there is room. By default it is new."""
    slot = slot_for(world, holder, item)
    if slot == NO_SLOT:
        return False
    charges = tables.definition(world, item).charges if charges is None else charges
    put(world, holder, item, slot, CARRIED, charges, tables.list_price(world, item) if worth is None else worth)
    combine(world, holder)
    return True


def combine(world: World, holder: Holder) -> None:
    """Make whatever costs nothing beyond parts that the unit now carries."""
    table = tables.table_of(world)
    for item in _free_recipes(world):
        parts = owned_parts(world, holder.handle, item)
        if sorted(table.item[parts].tolist()) == sorted(tables.parts(world, item)) and not table.place[parts].any():
            slot = slot_for(world, holder, item, parts)
            worth = table.worth[parts].sum(axis=0)
            take(world, holder, parts)
            put(world, holder, item, slot, CARRIED, tables.definition(world, item).charges, worth)
            announce(world, "combined", holder, item)
            combine(world, holder)
            return


@cached()
def _free_recipes(world: World) -> list[int]:
    items = enumerate(world.scene.items.values())
    return [number for number, item in items if item.recipe and not (item.cost and item.cost.by_name)]


def refresh(world: World, holder: Holder, items: Collection[int]) -> None:
    """Bring the buffs of these items into line with how many of each the unit carries."""
    if holder.row < 0:
        return
    rows = np.array([holder.row])
    carried = tables.table_of(world).item[tables.carried_by(world, holder.handle)].tolist()
    for item in dict.fromkeys(items):
        buff = world.ability_catalog.first_item + item
        stacks = ability_tables.stacks_on(world, rows, buff)
        wanted = min(carried.count(item), tables.definition(world, item).stacks)
        buffs.remove(world, stacks[wanted:])
        if wanted > len(stacks):
            impacts = Impacts.by(world, rows.repeat(wanted - len(stacks)))
            buffs.give(world, buff, impacts._replace(power=np.ones(impacts.size)), np.inf)


def refresh_all(world: World, row: int) -> None:
    holder = Holder.at_row(world, row)
    refresh(world, holder, tables.table_of(world).item[tables.entries_of(world, holder.handle)].tolist())


def find(world: World, holder: Holder, item: int) -> tuple[int, CommandResult]:
    """One of the unit's that it may part with, which is one on its way before one that it carries; or why none."""
    table = tables.table_of(world)
    alike = [entry for entry in tables.entries_of(world, holder.handle) if table.item[entry] == item]
    if not alike:
        return -1, CommandResult(f"It has no {tables.title(world, item)}")
    if not (spare := [entry for entry in alike if table.part_of[entry] == NO_SLOT]):
        return -1, CommandResult(f"{tables.title(world, item)} is a part of an item that is on its way")
    return max(reversed(spare), key=lambda entry: tables.is_on_its_way(world, entry)), CommandResult()


def announce(world: World, kind: str, holder: Holder, item: int, *, is_public: bool = False) -> None:
    """Only the unit's own team hears of it, unless it happens in the open."""
    seen_by = 1 << world.team_of.item(holder.owner)
    if is_public and holder.row >= 0:
        seen_by |= world.units.seen_by.item(holder.row)
    who = (np.array([value]) for value in (holder.handle, holder.kind, holder.owner, holder.position, seen_by))
    events.record(world, kind, *who, name=tables.names(world)[item])
