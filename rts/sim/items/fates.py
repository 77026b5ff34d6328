"""What becomes of items when units appear, die, are removed or change hands."""

from functools import partial

import numpy as np

from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities.effect import oldest_first
from rts.sim.core import off_map
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.items import actives, couriers, ground, inventory, tables
from rts.sim.items.definitions import Courier, Inventory, Loot
from rts.sim.items.tables import CARRIED, NO_SLOT, Holder


@cached()
def _has_components(world: World) -> bool:
    return any(world.catalog.having(component).any() for component in (Inventory, Courier, Loot))


def equip(world: World, rows: Array, is_new: bool) -> None:
    """A spawn hook. A hero that is back from death has lost its buffs, and gets its items' again."""
    if not is_new:
        for row in rows.tolist():
            inventory.refresh_all(world, row)
    elif _has_components(world):
        kind = world.units.kind.item(rows[0])
        if world.catalog.having(Courier)[kind]:
            world.units.courier_home[rows] = world.units.position[rows]
        own = world.catalog.prefabs[kind].get(Inventory)
        for name in own.items if type(own) is Inventory else ():
            for row in rows.tolist():
                inventory.give(world, Holder.at_row(world, row), tables.number(world, name))


def leave_behind(world: World, rows: Array) -> FollowUp | None:
    """A removal hook. It comes after that of abilities, which has kept a place for each hero that will be back."""
    table = tables.table_of(world)
    if not table.size and not _has_components(world):
        return None
    units = world.units
    kinds = units.kind[rows]
    is_leaving = off_map.is_leaving(world, rows) and not _will_respawn(world, units.handle.item(rows[0]))
    is_dying = not world.is_erasing and not is_leaving
    if len(lost := rows[world.catalog.having(Courier)[kinds]]):
        couriers.lose(world, lost, returns=is_dying)
    couriers.turn_back(world, rows)
    if is_leaving:
        return None
    heaps = []
    rows = oldest_first(units, rows)
    drops_loot = world.catalog.having(Loot)[units.kind[rows]]
    for row, has_loot in zip(rows.tolist(), drops_loot.tolist(), strict=True):
        if has_loot or tables.entries_of(world, units.handle.item(row)):
            holder = Holder.at_row(world, row)
            left = _strip(world, holder) + (_roll_loot(world, row) if has_loot else [])
            if left and is_dying:
                heaps.append((holder.position, left))
    return partial(_scatter, world, heaps) if heaps else None


def _will_respawn(world: World, handle: int) -> bool:
    return handle in world.off_map.unit[off_map.fallen(world)]


def _strip(world: World, holder: Holder) -> list[tuple[int, int, Array]]:
    """Take what a unit does not keep, and return what it carried. What never reached it is paid back."""
    table = tables.table_of(world)
    entries = tables.entries_of(world, holder.handle)
    if _will_respawn(world, holder.handle):
        spare = [entry for entry in tables.carried_by(world, holder.handle) if table.part_of[entry] == NO_SLOT]
        entries = [entry for entry in spare if tables.definition(world, table.item.item(entry)).drops_on_death]
    for entry in entries:
        if tables.is_on_its_way(world, entry):
            accounts.refund(world, holder.owner, table.worth[entry])
    carried = [entry for entry in entries if table.place[entry] == CARRIED and not actives.is_spent(world, entry)]
    left = [ground.contents(world, entry) for entry in carried]
    inventory.take(world, holder._replace(row=-1), entries)
    return left


def _roll_loot(world: World, row: int) -> list[tuple[int, int, Array]]:
    units = world.units
    loot = world.catalog.prefabs[units.kind[row]].get(Loot)
    assert loot is not None
    keys = world.tick, units.owner.item(row), units.owner_spawn_index.item(row)
    *rolls, last = rng.uniform(world.seed, "loot", *keys, np.arange(len(loot.items) + 1)).tolist()
    names = [name for (name, chance), roll in zip(loot.items.items(), rolls, strict=True) if roll < chance]
    if loot.one_of:
        names.append(loot.one_of[int(last * len(loot.one_of))])
    return [ground.new_item(world, tables.number(world, name)) for name in names]


def _scatter(world: World, heaps: list[tuple[Array, list[tuple[int, int, Array]]]]) -> None:
    for at, items in heaps:
        ground.lay(world, at, items)


def change_hands(world: World, rows: Array, player: int) -> None:
    if _has_components(world) and len(lost := rows[world.catalog.having(Courier)[world.units.kind[rows]]]):
        couriers.lose(world, lost, returns=False)
