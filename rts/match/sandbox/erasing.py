"""Taking units out of a match as if they had never been in it."""

from rts.engine.ecs.table import Array
from rts.sim.abilities import tables
from rts.sim.combat import health
from rts.sim.core import removal
from rts.sim.core.commands import scenario_power
from rts.sim.core.world import World
from rts.sim.vision import fog


@scenario_power()
def erase(world: World, handles: Array) -> None:
    """Nobody dies: there is no wreck, no loss and no buff's last effect, and a hero does not come back."""
    health.resolve_damage(world)
    if len(rows := world.units.live_rows(handles)):
        world.units.hero_respawn[rows] = 0
        world.buffs.remove(tables.stacks_on(world, rows))
        removal.remove(world, rows)
        fog.update_fog(world)
