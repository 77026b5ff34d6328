"""Taking units out of a match as if they had never been in it."""

from rts.ecs.table import Array
from rts.sim import health, removal, vision
from rts.sim.commands import command
from rts.sim.powers import holding
from rts.sim.world import World


@command
def erase(world: World, handles: Array) -> None:
    """Nobody dies: there is no wreck, no loss and no buff's last effect, and a hero does not come back."""
    health.settle(world)
    if len(rows := world.units.living(handles)):
        world.units.hero_respawn[rows] = 0
        world.buffs.remove(holding.stacks_on(world, rows))
        removal.remove(world, rows)
        vision.look(world)
