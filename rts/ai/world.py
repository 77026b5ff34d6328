"""The world as the AI knows it."""

from typing import cast

from rts.ai.commander import Commander
from rts.ai.scheduler import Brain
from rts.sim.core.world import World


class AiWorld(World):
    """A world with the agents that play in it. Every match's world is one."""

    def add_agents(self, brains: list[Brain], commanders: dict[str, Commander]) -> None:
        self.brains = brains
        """In the order of `catalog.brains`."""
        self.commanders = commanders
        """By player, for the seats that no person plays."""


def ai_world(world: World) -> AiWorld:
    """For a world that was reached through a selection or a view, which know only the simulation's part of it."""
    return cast(AiWorld, world)
