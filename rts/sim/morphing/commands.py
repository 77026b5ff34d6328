"""The order to upgrade, and a scenario's powers to morph and to teleport. See `rts.sim.core.commands`."""

from rts.engine.ecs.table import Array
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, scenario_power
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.morphing import morphs, queued_upgrades, teleports, upgrades
from rts.sim.orders.kinds import AI_LAYER
from rts.sim.vision import fog


def _can_upgrade(world: World, issuer: Authority, handles: Array, kind: int) -> CommandResult:
    return upgrades.can_upgrade(world, world.units.live_rows(handles), kind, only_free=issuer.layer == AI_LAYER)


@command(predicate=_can_upgrade)
def upgrade(world: World, issuer: Authority, handles: Array, kind: int) -> CommandResult:
    answer = upgrades.upgrade(world, world.units.live_rows(handles), kind, only_free=issuer.layer == AI_LAYER)
    if answer and not world.in_tick:
        upgrades.complete_due(world, world.tick)
    return answer


def _can_queue_upgrade(world: World, issuer: Authority, handles: Array, kind: int) -> CommandResult:
    if issuer.layer == AI_LAYER:
        return CommandResult("A brain has no queue of orders")
    return queued_upgrades.can_enqueue(world, world.units.live_rows(handles), kind)


@command(predicate=_can_queue_upgrade)
def queue_upgrade(world: World, issuer: Authority, handles: Array, kind: int) -> CommandResult:
    if not (answer := _can_queue_upgrade(world, issuer, handles, kind)):
        return answer
    answer = queued_upgrades.enqueue(world, world.units.live_rows(handles), kind)
    if not world.in_tick:
        upgrades.complete_due(world, world.tick)
    return answer


@scenario_power()
def morph(world: World, handles: Array, kind: int) -> CommandResult:
    answer = morphs.morph(world, world.units.live_rows(handles), kind)
    if answer and not world.in_tick:
        fog.update_fog(world)
    return answer


@scenario_power()
def teleport(world: World, handles: Array, to: Array) -> CommandResult:
    """`to` is one point, or one for each handle."""
    rows = world.units.rows_of(handles)
    answer = teleports.teleport(world, rows[rows >= 0], to if to.ndim == 1 else to[rows >= 0])
    if answer and not world.in_tick:
        fog.update_fog(world)
    return answer
