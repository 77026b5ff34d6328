"""Orders, and the queues that they wait in."""

from rts.engine.ecs.table import Array
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.orders import orders


def _drop_queued_orders(world: World, rows: Array) -> None:
    if world.queued.size:
        orders.clear_queues(world, rows)
        orders.forget_targets(world, rows)


def _stop(world: World, rows: Array, player: int) -> None:
    orders.stop(world, rows)


ORDERS = Feature(
    unit_state={orders.Orders: "order_"},
    left_behind=("order_*",),
    tables={"queued": orders.Queued},
    on_remove=_drop_queued_orders,
    on_change_owner=_stop,
)
