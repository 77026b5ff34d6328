"""A scenario's powers over hit points. See `rts.sim.core.commands`."""

from rts.engine.ecs.table import Array
from rts.sim.combat import health
from rts.sim.core.commands import rows_with, scenario_power
from rts.sim.core.world import World


@scenario_power()
def hit(world: World, handles: Array, amounts: Array, code: int) -> None:
    rows, places = rows_with(world, handles, "has_health")
    health.hit(world, rows, amounts[places], code)


@scenario_power()
def kill(world: World, handles: Array) -> None:
    health.mark_for_death(world, world.units.live_rows(handles))
