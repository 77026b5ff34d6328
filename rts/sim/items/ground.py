"""Items on the ground. Each lies in a neutral unit of its own, which the fog and replays treat as any other.

A unit that can carry items takes loot by coming near it. What was put down by hand is taken only on an order.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import events, nearby, removal, spawn_placement, spawning
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.items import inventory, tables
from rts.sim.items.tables import NO_SLOT, ON_GROUND, PUT_DOWN, Holder
from rts.sim.orders import orders
from rts.sim.orders.kinds import FOLLOW, PLAYER_LAYER

PREFAB = "dropped_item"
_REACH = 1.25  # the gap across which a unit picks something up
_SPACING = 0.35  # half the distance between things that fall together


def lay(world: World, at: Array, items: list[tuple[int, int, Array]], place: int = ON_GROUND) -> Array:
    """Leave items round a point, each given with its charges and its worth. Return the rows that they lie in."""
    world.bring_in_abilities()
    offsets = spawn_placement.honeycomb(2 * _SPACING * (1 + len(items) ** 0.5), 2 * _SPACING)
    offsets = offsets[np.square(offsets).sum(axis=1).argsort(kind="stable")][: len(items)]
    points = np.array([spawn_placement.nearest_open(world, at + offset, _SPACING) for offset in offsets])
    rows = spawning.create(world, world.catalog.kind(PREFAB), world.neutral, points)
    for handle, (item, charges, worth) in zip(world.units.handle[rows].tolist(), items, strict=True):
        tables.table_of(world).add(1, unit=handle, item=item, place=place, charges=charges, worth=worth[None])
    return rows


def new_item(world: World, item: int) -> tuple[int, int, Array]:
    return item, tables.definition(world, item).charges, tables.list_price(world, item)


def contents(world: World, entry: int) -> tuple[int, int, Array]:
    table = tables.table_of(world)
    return table.item.item(entry), table.charges.item(entry), table.worth[entry].copy()


def find_carried(world: World, holder: Holder, item: int) -> tuple[int, CommandResult]:
    table = tables.table_of(world)
    for entry in tables.carried_by(world, holder.handle):
        if table.item[entry] == item and table.part_of[entry] == NO_SLOT:
            return entry, YES
    answer = inventory.find(world, holder, item)[1]
    return -1, CommandResult(answer.reason or f"{tables.title(world, item)} has not arrived yet")


def drop(world: World, holder: Holder, item: int) -> CommandResult:
    entry, answer = find_carried(world, holder, item)
    if answer:
        lay(world, holder.position + world.units.facing[holder.row], [contents(world, entry)], PUT_DOWN)
        inventory.take(world, holder, [entry])
        inventory.announce(world, "dropped", holder, item, is_public=True)
    return answer


def can_pick_up(world: World, holder: Holder, pile: int) -> CommandResult:
    table = tables.table_of(world)
    entries = [entry for entry in tables.entries_of(world, pile) if table.place[entry] in (ON_GROUND, PUT_DOWN)]
    if not entries:
        return CommandResult("That is not an item")
    item = table.item.item(entries[0])
    return inventory.no_room(world, holder, item) if inventory.slot_for(world, holder, item) == NO_SLOT else YES


def update(world: World) -> None:
    """Whoever was sent for an item has it first, and after that the nearest that has room."""
    table = tables.table_of(world)
    units = world.units
    lying = tables.entries_in(world, ON_GROUND, PUT_DOWN)
    bearers = units.spawn_order[tables.slot_counts(world)[units.kind[units.spawn_order]] > 0]
    if not len(bearers):
        return
    piles = units.rows_of(table.unit[lying])
    lying = lying[piles >= 0]
    piles = piles[piles >= 0]
    reach = _REACH + units.radius[bearers].max() + units.radius[piles].max(initial=0.0)
    which, takers = nearby.Nearby(world, bearers).pairs(units.position[piles], reach)
    if not len(which):
        return
    handles = units.handle[piles[which]]
    gaps = nearby.gaps(world, takers, piles[which])
    is_sent = (units.order_kind[takers, PLAYER_LAYER] == FOLLOW) & (units.order_target[takers, PLAYER_LAYER] == handles)
    is_able = (gaps <= _REACH) & (is_sent | (table.place[lying[which]] == ON_GROUND))
    order = np.lexsort((units.handle[takers], gaps, ~is_sent, handles))
    for pair in order[is_able[order]].tolist():
        _pick_up(world, Holder.at_row(world, takers.item(pair)), handles.item(pair), is_sent=is_sent.item(pair))


def _pick_up(world: World, holder: Holder, pile: int, *, is_sent: bool) -> None:
    rows = np.array([holder.row])
    if answer := can_pick_up(world, holder, pile):
        entry = tables.entries_of(world, pile)[0]
        item, charges, worth = contents(world, entry)
        tables.table_of(world).remove(np.array([entry]))
        removal.mark_for_removal(world, world.units.rows_of(np.array([pile])))
        inventory.announce(world, "picked_up", holder, item, is_public=True)
        inventory.give(world, holder, item, charges, worth)
    elif is_sent:
        events.emit(world, "refused", rows, reason=answer.reason)
    if is_sent:
        orders.finish(world, rows)
