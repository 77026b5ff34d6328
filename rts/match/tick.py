"""The tick: every system, in the order in which they run."""

from collections.abc import Callable
from typing import Any

import numpy as np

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
from rts.sim.powers import buffs, casting, displacement, effect, heroes, triggers


def scripts(world: Any) -> None:
    if world.stage.runners or world.story.open_waves:
        world.stage.run()


def commanders(world: Any) -> None:
    """A command changes nothing that another team can see, so every commander sees the same state."""
    for commander in world.commanders.values():
        commander.think()


def brains(world: Any) -> None:
    for brain in world.units.derived("brains", lambda: _brains_in_use(world), lasts=True):
        brain.think()
    world.thought_at = world.tick


def _brains_in_use(world: Any) -> list[Any]:
    in_use = np.bincount(world.units.mind_brain).nonzero()[0].tolist()
    return [world.brains[number - 1] for number in in_use if number]


def abilities(world: Any) -> None:
    if world.has_powers:
        triggers.fire(world)
        casting.update(world)


def effects(world: Any) -> None:
    """Whatever goes on by itself: shoves, buffs, what was put off, and heroes."""
    if world.has_powers:
        displacement.update(world)
        buffs.update(world)
        effect.resume(world)
        heroes.update(world)


TICK: tuple[tuple[str, Callable[[Any], object]], ...] = (
    ("scripts", scripts),
    ("vision", vision.update),
    ("scan", attack.scan),
    ("commanders", commanders),
    ("brains", brains),
    ("abilities", abilities),
    ("orders", orders.obey),
    ("attack", attack.fire),
    ("navigation", navigation.plan),
    ("motion", motion.move),
    ("effects", effects),
    ("healing", healing.heal),
    ("gathering", gathering.gather),
    ("income", economy.earn),
    ("construction", construction.construct),
    ("projectiles", projectiles.fly),
    ("health", health.update),
    ("production", delivery.deliver),
    ("victory", victory.judge),
)
