"""The tick: every system, in the order in which they run."""

from collections.abc import Callable
from typing import Any

from rts.modes import victory
from rts.sim import (
    attack,
    construction,
    delivery,
    economy,
    gathering,
    healing,
    health,
    motion,
    navigation,
    orders,
    projectiles,
    vision,
)


def commanders(world: Any) -> None:
    """A command changes nothing that another team can see, so every commander sees the same state."""
    for commander in world.commanders.values():
        commander.think()


def brains(world: Any) -> None:
    for brain in world.brains:
        brain.think()


TICK: tuple[tuple[str, Callable[[Any], object]], ...] = (
    ("vision", vision.update),
    ("scan", attack.scan),
    ("commanders", commanders),
    ("brains", brains),
    ("orders", orders.obey),
    ("attack", attack.fire),
    ("navigation", navigation.plan),
    ("motion", motion.move),
    ("healing", healing.heal),
    ("gathering", gathering.gather),
    ("income", economy.earn),
    ("construction", construction.construct),
    ("projectiles", projectiles.fly),
    ("health", health.update),
    ("production", delivery.deliver),
    ("victory", victory.judge),
)
