"""The verbs and readings of items, and buyback."""

from typing import NamedTuple

import numpy as np

from rts.api.arguments import read_only
from rts.api.carriers import Carriers
from rts.api.casters import Target
from rts.api.selection import Selection, selection_of
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core.result import CommandResult
from rts.sim.heroes import buyback
from rts.sim.heroes import commands as hero_commands
from rts.sim.items import commands as item_commands
from rts.sim.items import inventory, shops, tables
from rts.sim.items.tables import AT_SHOP, CALLED, CARRIED, Holder

_WHERE = {CARRIED: "carried", AT_SHOP: "shop", CALLED: "called"}


class Belonging(NamedTuple):
    """One item that a unit owns."""

    name: str
    slot: int
    """From 0. One that is on its way shares the slot of a part that it will replace."""
    charges: int
    where: str
    """"carried", "shop", "called" while it waits for the courier, "courier" or "ground"."""
    sell_value: float
    """In credits."""


class Shoppers(Carriers):
    """The part of `Units` that is about items. A kept selection also answers for its heroes while they are dead."""

    @property
    def items(self) -> list[str]:
        """The names of those that these units carry, by unit and then by slot. Whoever sees a unit sees its items."""
        found = []
        for holder in self._holders():
            entries = [entry for entry in self._entries_of(holder) if not tables.is_on_its_way(self._world, entry)]
            found += [tables.names(self._world)[item] for item in tables.table_of(self._world).item[entries].tolist()]
        return found

    @property
    def belongings(self) -> list[Belonging]:
        """Every item that they own, with those that are on their way. A player cannot read an enemy's."""
        _ = self._private_rows
        return [self._belonging(entry) for holder in self._holders() for entry in self._entries_of(holder)]

    @property
    def item_slots(self) -> Array:
        """How many items each can carry."""
        return read_only(tables.slot_counts(self._world)[self._world.units.kind[self._rows]])

    def item_count(self, item: str) -> Array:
        """How many of an item each carries."""
        world = self._world
        is_it = tables.table_of(world).item == tables.number(world, item)
        counts = [is_it[tables.carried_by(world, handle)].sum() for handle in self._table_handles.tolist()]
        return read_only(np.array(counts, np.int64))

    def price_of(self, item: str) -> dict[str, float]:
        """By resource, what the first of them would pay for an item, given the parts that it owns."""
        world = self._world
        number = tables.number(self._world, item)
        _ = self._private_rows
        parts = [inventory.owned_parts(world, holder.handle, number) for holder in self._holders()[:1]]
        price = shops.price_for(world, number, parts[0] if parts else [])
        return dict(zip(world.catalog.resources, price.tolist(), strict=True))

    @property
    def is_at_shop(self) -> Array:
        """Whether each is in range of a shop that serves it. In a scene with no shops, all are."""
        holders = [Holder.at_row(self._world, row) for row in self._private_rows.tolist()]
        return read_only(np.array([shops.is_at_shop(self._world, holder) for holder in holders], bool))

    def buy(self, item: str) -> CommandResult:
        """Have each buy an item, and whatever parts of it that it lacks. A refusal costs nothing.

        Away from a shop, it takes a courier: the item then waits for `call_courier`.
        """
        number = tables.number(self._world, item)
        return item_commands.buy_item(self._world, self._authority, self._owned_handles(), self._fallen(), number)

    def check_buy(self, item: str) -> CommandResult:
        """What `buy` would answer. It changes nothing."""
        return self._check("buy_item", fallen=self._fallen(), ware=tables.number(self._world, item))

    def sell_item(self, item: str) -> CommandResult:
        """Sell one at a shop. One that has not arrived is cancelled, from anywhere, for all that was paid."""
        number = tables.number(self._world, item)
        return item_commands.sell_item(self._world, self._authority, self._owned_handles(), self._fallen(), number)

    def check_sell_item(self, item: str) -> CommandResult:
        """What `sell_item` would answer. It changes nothing."""
        return self._check("sell_item", fallen=self._fallen(), ware=tables.number(self._world, item))

    def use_item(self, item: str, target: Target = None, *, queue: bool = False) -> CommandResult:
        """Have those that carry an item cast its active."""
        number = tables.number(self._world, item)
        active = tables.definition(self._world, number).active
        if active is None:
            return CommandResult(f"{tables.title(self._world, number)} works by itself")
        if self and not self.item_count(item).any():
            return CommandResult(f"It has no {tables.title(self._world, number)}")
        return self.cast(active, target, queue=queue)

    def drop_item(self, item: str) -> CommandResult:
        """Put one down. It stays there until someone is told to `pick_up` it."""
        number = tables.number(self._world, item)
        return item_commands.drop_item(self._world, self._authority, self._owned_handles(), number)

    def pick_up(self, dropped: Selection, *, queue: bool = False) -> CommandResult:
        """Send the nearest that has room for an item on the ground, which is a unit of the prefab `dropped_item`."""
        piles = selection_of(self._world, dropped)
        if self and len(piles) > 1:
            piles = piles.closest_to(self.center)
        issuer = self._issuer_for(dropped)
        return item_commands.pick_up(self._world, issuer, self._owned_handles(), piles._table_handles[:1], bool(queue))

    def call_courier(self) -> CommandResult:
        """Have the team's courier bring what these units have waiting at the shop."""
        return item_commands.call_courier(self._world, self._authority, self._owned_handles())

    def check_call_courier(self) -> CommandResult:
        """What `call_courier` would answer. It changes nothing."""
        return self._check("call_courier")

    def buy_back(self) -> CommandResult:
        """Pay to bring its fallen heroes back at once. Use a selection from before they fell, or `me.heroes`."""
        return hero_commands.buy_back(self._world, self._authority, self._owned_handles(), self._fallen())

    def check_buy_back(self) -> CommandResult:
        """What `buy_back` would answer. It changes nothing."""
        return self._check("buy_back", fallen=self._fallen())

    @property
    def buyback_price(self) -> float:
        """The credits that `buy_back` would take for all its fallen heroes."""
        places = buyback.places_of(self._world, self._authority, self._handles)
        return float(sum(buyback.price(self._world, place) for place in places.tolist()))

    # A scenario's powers

    def add_item(self, item: str) -> CommandResult:
        """Give each an item for nothing, wherever it is. It is refused if none has room."""
        handles = self._require_scenario("add_item")
        number = tables.number(self._world, item)
        return item_commands.add_item(self._world, self._authority, handles, self._fallen(), number)

    def remove_item(self, item: str) -> CommandResult:
        """Take one away from each that carries any."""
        handles = self._require_scenario("remove_item")
        number = tables.number(self._world, item)
        return item_commands.remove_item(self._world, self._authority, handles, self._fallen(), number)

    def _fallen(self) -> Array:
        """The handles of its fallen heroes that take its commands."""
        return self._world.off_map.unit[buyback.places_of(self._world, self._authority, self._handles)]

    def _holders(self) -> list[Holder]:
        return item_commands.holders(self._world, self._authority, self._table_handles, self._handles)

    def _entries_of(self, holder: Holder) -> list[int]:
        return sorted(tables.entries_of(self._world, holder.handle), key=tables.table_of(self._world).slot.item)

    def _belonging(self, entry: int) -> Belonging:
        world = self._world
        table = tables.table_of(world)
        where = "courier" if table.courier[entry] != NOBODY else _WHERE.get(table.place.item(entry), "ground")
        name = tables.names(world)[table.item[entry]]
        return Belonging(
            name, table.slot.item(entry), table.charges.item(entry), where, shops.proceeds(world, entry).item(0)
        )
