"""The world as the game modes know it."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from rts.ai.world import AiWorld
from rts.sim.core.world import World

if TYPE_CHECKING:
    from rts.modes.scripts.script_host import ScriptHost
    from rts.modes.waves.director import Director


class ModeWorld(AiWorld):
    """A world with its mission's scripts and its waves' director. Every match's world is one."""

    def add_mission(self, script_host: ScriptHost, director: Director | None) -> None:
        self.script_host = script_host
        self.director = director


def mode_world(world: World) -> ModeWorld:
    """For a world that was reached through a scenario or a command, which know only the simulation's part of it."""
    return cast(ModeWorld, world)
