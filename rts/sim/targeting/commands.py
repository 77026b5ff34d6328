"""The order that changes a tower's targeting. See `rts.sim.core.commands`."""

from rts.engine.ecs.table import Array
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.targeting.components import PREFERENCES, Targeting


def is_built_in(world: World) -> bool:
    """False where a script has a component of its own by the same name."""
    return world.scene.registry.components.get(Targeting.key) is Targeting


def _can_set(world: World, handles: Array, rule: int) -> CommandResult:
    if not 0 <= rule < len(PREFERENCES):
        return CommandResult("There is no such targeting")
    if is_built_in(world) and len(rows_with(world, handles, "has_targeting")[0]):
        return YES
    return CommandResult("None of those units has `targeting`")


@command(predicate=_can_set)
def set_targeting(world: World, issuer: Authority, handles: Array, rule: int) -> CommandResult:
    if answer := _can_set(world, handles, rule):
        world.units.targeting_rule[rows_with(world, handles, "has_targeting")[0]] = rule
    return answer
