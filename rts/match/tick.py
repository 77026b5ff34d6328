"""The tick: every system, in the order in which they run, with when each is due."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rts.ai.scheduler import Brain
from rts.engine.ecs.cache import cached
from rts.match.setup import MatchWorld
from rts.modes import victory
from rts.modes.tower_defence import leaks, mazing, targeting
from rts.modes.tower_defence.feature import LIVES, MAZING
from rts.sim.abilities import buffs, casting, displacement, effect, triggers
from rts.sim.combat import attack, healing, health, projectiles
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.features import Feature
from rts.sim.economy import accounts, construction, delivery, gathering
from rts.sim.heroes import heroes
from rts.sim.morphing import upgrades
from rts.sim.morphing.feature import MORPHING
from rts.sim.movement import motion, navigation
from rts.sim.orders import orders
from rts.sim.targeting.feature import TARGETING
from rts.sim.vision import fog


class TickSystem(NamedTuple):
    name: str
    """What a script's `after=` calls it."""
    run: Callable[[MatchWorld], object]
    every: int = 1
    """It is due once in this many ticks."""
    offset: int = 0
    """At which of those ticks: 0 is the first, and -1 the last."""
    is_kernel: bool = False
    """It only calls kernels, unless one of them reports work for Python, such as a path to plan."""
    feature: Feature | None = None
    """An optional feature, without which it is left out."""

    def is_due(self, tick: int) -> bool:
        return (tick - self.offset) % self.every == 0


def scripts(world: MatchWorld) -> None:
    if world.script_host.runners or world.waves.open_waves:
        world.script_host.run()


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
    if world.uses_abilities:
        triggers.fire(world)
        casting.update(world)


def effects(world: MatchWorld) -> None:
    """Whatever goes on by itself: shoves, buffs, what was put off, and heroes."""
    if world.uses_abilities:
        displacement.update(world)
        buffs.update(world)
        effect.resume(world)
        heroes.update(world)


TICK = (
    TickSystem("scripts", scripts),
    TickSystem("mazing", mazing.keep_running, every=SLOW_TICK_PERIOD, feature=MAZING),
    TickSystem("vision", fog.update_fog, every=SLOW_TICK_PERIOD),
    TickSystem("scan", attack.scan),
    TickSystem("targeting", targeting.choose_targets, feature=TARGETING),
    TickSystem("commanders", commanders),
    TickSystem("brains", brains),
    TickSystem("abilities", abilities),
    TickSystem("orders", orders.execute_orders, is_kernel=True),
    TickSystem("attack", attack.fire, is_kernel=True),
    TickSystem("navigation", navigation.plan, is_kernel=True),
    TickSystem("motion", motion.move, is_kernel=True),
    TickSystem("effects", effects),
    TickSystem("healing", healing.heal, every=healing.HEAL_PERIOD, offset=-1),
    TickSystem("gathering", gathering.gather, every=SLOW_TICK_PERIOD, offset=-1, is_kernel=True),
    TickSystem("income", accounts.earn, every=SLOW_TICK_PERIOD, offset=-1),
    TickSystem("construction", construction.construct, every=construction.BUILD_PERIOD, offset=-1),
    TickSystem("morphing", upgrades.update, feature=MORPHING),
    TickSystem("projectiles", projectiles.fly, is_kernel=True),
    TickSystem("leaks", leaks.leak, every=SLOW_TICK_PERIOD, offset=-1, feature=LIVES),
    TickSystem("health", health.update),
    TickSystem("production", delivery.deliver),
    TickSystem("victory", victory.check_victory),
)

CYCLE = math.lcm(*(system.every for system in TICK))
RESTING = [frozenset(system.name for system in TICK if not system.is_due(tick)) for tick in range(CYCLE)]
"""By `tick % CYCLE`, the names of the systems that are not due."""
