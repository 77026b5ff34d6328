"""Items, shops, couriers and loot."""

from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.items import actives, couriers, fates, ground, shops, tables
from rts.sim.items.definitions import Courier, Inventory, Loot, Shop


def update(world: World) -> None:
    if tables.table_of(world).size:
        actives.update(world)
        if world.tick % SLOW_TICK_PERIOD == 0 and len(tables.entries_in(world, tables.ON_GROUND, tables.PUT_DOWN)):
            ground.update(world)
    if world.tick % couriers.PERIOD == 0:
        couriers.update(world)


ITEMS = Feature(
    components=(Inventory, Shop, Courier, Loot),
    tables={tables.TABLE: tables.Belonging, shops.RETURNS: couriers.CourierReturn},
    is_optional=True,
    is_turned_on=lambda scene: bool(scene.items),  # any hero can be given one
    on_spawn=fates.equip,
    on_remove=fates.leave_behind,
    on_change_owner=fates.change_hands,
)
