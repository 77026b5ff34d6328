"""The world as the AI knows it."""

from collections.abc import Callable, Iterator
from typing import cast

from rts.ai.commander import Commander
from rts.ai.scheduler import Brain
from rts.sim.core.world import World


class Brains:
    """A match's brains, in the order of `catalog.brains`. Each is made when first asked for, as most go unused."""

    def __init__(self, count: int, make: Callable[[int], Brain]) -> None:
        self._make = make
        self._made: list[Brain | None] = [None] * count

    def __getitem__(self, number: int) -> Brain:
        brain = self._made[number]
        if brain is None:
            brain = self._made[number] = self._make(number)
        return brain

    def __iter__(self) -> Iterator[Brain]:
        return (self[number] for number in range(len(self._made)))

    def __len__(self) -> int:
        return len(self._made)


class AiWorld(World):
    """A world with the agents that play in it. Every match's world is one."""

    def add_agents(self, brains: Brains, commanders: dict[str, Commander]) -> None:
        self.brains = brains
        self.commanders = commanders
        """By player, for the seats that no person plays."""


def ai_world(world: World) -> AiWorld:
    """For a world that was reached through a selection or a view, which know only the simulation's part of it."""
    return cast(AiWorld, world)
