"""The tick: every system, in the order in which they run."""

from collections.abc import Callable

import numpy as np

from rts.ai.scheduler import Brain
from rts.engine.ecs.cache import cached
from rts.match.setup import MatchWorld
from rts.modes import victory
from rts.sim.abilities import buffs, casting, displacement, effect, triggers
from rts.sim.combat import attack, healing, health, projectiles
from rts.sim.economy import accounts, construction, delivery, gathering
from rts.sim.heroes import heroes
from rts.sim.movement import motion, navigation
from rts.sim.orders import orders
from rts.sim.vision import fog


def scripts(world: MatchWorld) -> None:
    if world.stage.runners or world.story.open_waves:
        world.stage.run()


def commanders(world: MatchWorld) -> None:
    """A command changes nothing that another team can see, so every commander sees the same state."""
    for commander in world.commanders.values():
        commander.think()


def brains(world: MatchWorld) -> None:
    for brain in _brains_in_use(world):
        brain.think()
    world.thought_at = world.tick


@cached("units.edits", agrees=lambda kept, fresh: set(kept) >= set(fresh))
def _brains_in_use(world: MatchWorld) -> list[Brain]:
    in_use = np.bincount(world.units.mind_brain).nonzero()[0].tolist()
    return [world.brains[number - 1] for number in in_use if number]


def abilities(world: MatchWorld) -> None:
    if world.has_powers:
        triggers.fire(world)
        casting.update(world)


def effects(world: MatchWorld) -> None:
    """Whatever goes on by itself: shoves, buffs, what was put off, and heroes."""
    if world.has_powers:
        displacement.update(world)
        buffs.update(world)
        effect.resume(world)
        heroes.update(world)


TICK: tuple[tuple[str, Callable[[MatchWorld], object]], ...] = (
    ("scripts", scripts),
    ("vision", fog.update),
    ("scan", attack.scan),
    ("commanders", commanders),
    ("brains", brains),
    ("abilities", abilities),
    ("orders", orders.execute_orders),
    ("attack", attack.fire),
    ("navigation", navigation.plan),
    ("motion", motion.move),
    ("effects", effects),
    ("healing", healing.heal),
    ("gathering", gathering.gather),
    ("income", accounts.earn),
    ("construction", construction.construct),
    ("projectiles", projectiles.fly),
    ("health", health.update),
    ("production", delivery.deliver),
    ("victory", victory.check_victory),
)
