"""The part of a player's view that is about its heroes and their items."""

from collections.abc import Mapping

import numpy as np

from rts.api.units import Units
from rts.sim.abilities.definitions import Buff
from rts.sim.core import nearby, off_map
from rts.sim.core.authority import Authority
from rts.sim.core.world import World
from rts.sim.items import shops, tables
from rts.sim.items.definitions import Item


class HeroView:
    _world: World
    _player: int
    _authority: Authority

    @property
    def heroes(self) -> Units:
        """Its heroes. The fallen do not show in it, but it answers for them: see `fallen` and `buy_back`."""
        units = self._world.units
        living = units.having("has_hero")
        handles = [*units.handle[living[units.owner[living] == self._player]].tolist(), *self._fallen_handles()]
        return Units(self._world, np.array(sorted(handles), np.int64), self._authority, may_repeat=False)

    @property
    def fallen_heroes(self) -> list[Units]:
        """A selection for each of its heroes that is waiting to come back, to `buy_back` or `buy` with."""
        handles = self._fallen_handles()
        return [Units(self._world, np.array([handle]), self._authority, may_repeat=False) for handle in handles]

    @property
    def buffs(self) -> Mapping[str, Buff]:
        """The scene's definitions, talents among them."""
        return self._world.scene.buffs

    @property
    def items(self) -> Mapping[str, Item]:
        """The scene's definitions."""
        return self._world.scene.items

    @property
    def items_on_sale(self) -> list[str]:
        """Those that any shop which serves the player sells."""
        return [tables.names(self._world)[item] for item in shops.on_sale(self._world, self._player).nonzero()[0]]

    @property
    def awaiting_items(self) -> Units:
        """Its units that have something at the shop, which no courier has been called for."""
        world = self._world
        rows = waiting = tables.entries_in(world, tables.AT_SHOP)
        if len(waiting):
            rows = world.units.live_rows(np.unique(tables.table_of(world).unit[waiting]))
            rows = rows[world.units.owner[rows] == self._player]
        return Units.of_rows(world, rows, self._authority, own=True)

    @property
    def dropped_items(self) -> Units:
        """The items on the ground that its team sees, to `pick_up`. Their `items` says what they are."""
        world = self._world
        lying = tables.entries_in(world, tables.ON_GROUND, tables.PUT_DOWN)
        rows = world.units.live_rows(tables.table_of(world).unit[lying])
        return Units.of_rows(world, nearby.seen(world, world.team_of.item(self._player), rows), self._authority)

    def _fallen_handles(self) -> list[int]:
        away = self._world.off_map
        if self._player not in away.owner.tolist():
            return []
        places = off_map.fallen(self._world)
        return away.unit[places[away.owner[places] == self._player]].tolist()
