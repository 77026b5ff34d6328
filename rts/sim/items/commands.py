"""The commands for items. See `rts.sim.core.commands`.

One that is given to several units is refused only if none of them can carry it out.
"""

from collections.abc import Callable, Iterable

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import spawning
from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.commands import command, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World
from rts.sim.heroes import buyback
from rts.sim.items import couriers, ground, inventory, shops
from rts.sim.items.tables import Holder
from rts.sim.orders import orders
from rts.sim.orders.kinds import FOLLOW
from rts.sim.orders.orders import Order

NOBODY_SELECTED = CommandResult("Nobody is selected")


def holders(world: World, issuer: Authority, handles: Array, fallen: Array = NO_ROWS) -> list[Holder]:
    """The living units, and then those of the `fallen` heroes that the issuer may command."""
    living = [Holder.at_row(world, row) for row in world.units.live_rows(handles).tolist()]
    return living + [Holder.fallen_at(world, place) for place in buyback.places_of(world, issuer, fallen).tolist()]


def _for_each(some: Iterable[Holder], act: Callable[[Holder], CommandResult]) -> CommandResult:
    answers = [act(holder) for holder in some] or [NOBODY_SELECTED]
    return YES if any(answers) else next((one for one in answers if one != inventory.NO_INVENTORY), answers[0])


def _can_buy(world: World, issuer: Authority, handles: Array, fallen: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles, fallen), lambda holder: shops.quote(world, holder, ware).answer)


@command(predicate=_can_buy)
def buy_item(world: World, issuer: Authority, handles: Array, fallen: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles, fallen), lambda holder: shops.buy(world, holder, ware))


def _can_sell(world: World, issuer: Authority, handles: Array, fallen: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles, fallen), lambda holder: shops.can_sell(world, holder, ware))


@command(predicate=_can_sell)
def sell_item(world: World, issuer: Authority, handles: Array, fallen: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles, fallen), lambda holder: shops.sell(world, holder, ware))


def _can_drop(world: World, issuer: Authority, handles: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles), lambda holder: ground.find_carried(world, holder, ware)[1])


@command(predicate=_can_drop)
def drop_item(world: World, issuer: Authority, handles: Array, ware: int) -> CommandResult:
    return _for_each(holders(world, issuer, handles), lambda holder: ground.drop(world, holder, ware))


def _can_pick_up(world: World, issuer: Authority, handles: Array, targets: Array) -> CommandResult:
    if not len(targets):
        return CommandResult("There is nothing to pick up")
    pile = int(targets[0])
    return _for_each(holders(world, issuer, handles), lambda holder: ground.can_pick_up(world, holder, pile))


@command(predicate=_can_pick_up, for_brains=False)
def pick_up(world: World, issuer: Authority, handles: Array, targets: Array, queue: bool) -> CommandResult:
    """The nearest unit that has room goes for the first of the targets."""
    if not (answer := _can_pick_up(world, issuer, handles, targets)):
        return answer
    pile = int(targets[0])
    able = np.array([one.row for one in holders(world, issuer, handles) if ground.can_pick_up(world, one, pile)])
    point = world.units.position[world.units.rows_of(targets[:1])[0]].copy()
    nearest = able[[lengths(world.units.position[able] - point).argmin()]]
    orders.give(world, nearest, Order(FOLLOW, point, point, pile), queue=queue)
    return YES


def _can_call(world: World, issuer: Authority, handles: Array) -> CommandResult:
    return _for_each(holders(world, issuer, handles), lambda holder: couriers.can_call(world, holder))


@command(predicate=_can_call)
def call_courier(world: World, issuer: Authority, handles: Array) -> CommandResult:
    return _for_each(holders(world, issuer, handles), lambda holder: couriers.call(world, holder))


@scenario_power()
def add_item(world: World, handles: Array, fallen: Array, ware: int) -> CommandResult:
    def give(holder: Holder) -> CommandResult:
        return YES if inventory.give(world, holder, ware) else inventory.no_room(world, holder, ware)

    return _for_each(holders(world, SCENARIO, handles, fallen), give)


@scenario_power()
def remove_item(world: World, handles: Array, fallen: Array, ware: int) -> CommandResult:
    def take(holder: Holder) -> CommandResult:
        entry, answer = ground.find_carried(world, holder, ware)
        if answer:
            inventory.take(world, holder, [entry])
        return answer

    return _for_each(holders(world, SCENARIO, handles, fallen), take)


@scenario_power()
def place_item(world: World, ware: int, at: Array) -> Array:
    rows = ground.lay(world, at, [ground.new_item(world, ware)])
    spawning.report_units_changed(world)
    return world.units.handle[rows]
