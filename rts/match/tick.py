"""The tick: every system, in the order in which they run, with when each is due."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rts.ai.monsters.brain import MonsterBrain, unborn
from rts.ai.scheduler import Brain
from rts.engine.ecs.cache import cached
from rts.match.setup import MatchWorld
from rts.modes import victory
from rts.modes.tower_defence import leaks, mazing, targeting
from rts.modes.tower_defence.feature import LIVES, MAZING
from rts.sim.abilities import autocast, buffs, casting, displacement_steps, effect, instants, triggers
from rts.sim.cargo import boarding, garrisons
from rts.sim.cargo.feature import CARGO
from rts.sim.combat import attack, healing, health, projectiles
from rts.sim.combat.kernels import footing
from rts.sim.core import commander_state
from rts.sim.core.clock import Cadence
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.features import Feature
from rts.sim.economy import accounts, construction, delivery, gathering
from rts.sim.heroes import heroes
from rts.sim.intel import last_seen
from rts.sim.items import feature as items
from rts.sim.morphing import queued_upgrades
from rts.sim.morphing.feature import MORPHING
from rts.sim.movement import motion, navigation
from rts.sim.orders import orders
from rts.sim.shields import shields
from rts.sim.shields.feature import SHIELDS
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
    feature: Feature | None = None
    """An optional feature, without which it is left out."""

    def is_due(self, tick: int) -> bool:
        return (tick - self.offset) % self.every == 0


def scripts(world: MatchWorld) -> Dormancy | None:
    if not (world.script_host.runners or world.waves.open_waves or world.mission.choices):
        return DORMANT
    world.script_host.run()
    for brain in _brains_in_use(world).monsters:
        if brain.states[0] == "waiting":
            brain.wake()  # an ambush that has just been spawned hides before anyone looks
    return None


def commanders(world: MatchWorld) -> Dormancy | None:
    """A command changes nothing that another team can see, so every commander sees the same state."""
    if not world.commanders:
        return DORMANT
    if world.past_events.entries:
        commander_state.pass_on(world.past_events, world.commander_states.values())
    if _commanders_cadence(world).is_due(world.tick):
        for commander in world.commanders.values():
            commander.think()
    return None


@cached(agrees=lambda kept, fresh: kept.intervals == fresh.intervals)
def _commanders_cadence(world: MatchWorld) -> Cadence:
    return Cadence(*{seconds for commander in world.commanders.values() for seconds in commander.intervals})


def brains(world: MatchWorld) -> Dormancy | None:
    if not world.uses_abilities and not len(world.units.having("mind_brain")):
        return DORMANT  # only buffs ask when the brains last ran
    in_use = _brains_in_use(world)
    if in_use.brains and (in_use.cadence.is_due(world.tick) or (in_use.monsters and _monsters_have_news(world))):
        for brain in in_use.brains:
            brain.think()
    world.thought_at = world.tick
    return None


class _BrainsInUse(NamedTuple):
    brains: list[Brain]
    monsters: list[MonsterBrain]
    cadence: Cadence


@cached("units.edits", agrees=lambda kept, fresh: set(kept.brains) >= set(fresh.brains))
def _brains_in_use(world: MatchWorld) -> _BrainsInUse:
    numbers = np.bincount(world.units.mind_brain).nonzero()[0].tolist()
    in_use = [world.brains[number - 1] for number in numbers if number]
    monsters = [brain for brain in in_use if isinstance(brain, MonsterBrain)]
    return _BrainsInUse(in_use, monsters, Cadence(*{brain.think_every for brain in in_use}))


def _monsters_have_news(world: MatchWorld) -> bool:
    """Between their thinks, monsters' brains only wake the newborn and hear of casts."""
    return _has_unborn(world) or bool(world.past_events.of_kind("cast"))


@cached("units.version")
def _has_unborn(world: MatchWorld) -> bool:
    return any(len(unborn(world, brain)) for brain in _brains_in_use(world).monsters)


def abilities(world: MatchWorld) -> Dormancy | None:
    if not world.uses_abilities:
        return DORMANT
    triggers.fire(world)
    casting.update(world)
    instants.update(world)
    return None


def effects(world: MatchWorld) -> Dormancy | None:
    """Whatever goes on by itself: shoves, buffs, what was put off, heroes and items."""
    if not world.uses_abilities:
        return DORMANT
    displacement_steps.update(world)
    buffs.update(world)
    effect.resume(world)
    heroes.update(world)
    items.update(world)
    return None


TICK = (
    TickSystem("boarding", boarding.update, every=SLOW_TICK_PERIOD, feature=CARGO),
    TickSystem("scripts", scripts),
    TickSystem("mazing", mazing.keep_running, every=SLOW_TICK_PERIOD, feature=MAZING),
    TickSystem("vision", fog.keep_up, every=SLOW_TICK_PERIOD),
    TickSystem("fog_memory", last_seen.update, every=SLOW_TICK_PERIOD, feature=last_seen.LAST_SEEN),
    TickSystem("scan", attack.scan),
    TickSystem("targeting", targeting.choose_targets, feature=TARGETING),
    TickSystem("commanders", commanders),
    TickSystem("brains", brains),
    TickSystem("autocast", autocast.update, every=SLOW_TICK_PERIOD),
    TickSystem("abilities", abilities),
    TickSystem("orders", orders.execute_orders),
    TickSystem("footing", attack.settle_footing, every=footing.STEP_PERIOD),
    TickSystem("attack", attack.fire),
    TickSystem("garrisons", garrisons.fire, every=SLOW_TICK_PERIOD, feature=CARGO),
    TickSystem("navigation", navigation.plan),
    TickSystem("motion", motion.move),
    TickSystem("effects", effects),
    TickSystem("healing", healing.heal, every=healing.HEAL_PERIOD, offset=-1),
    TickSystem("gathering", gathering.gather, every=SLOW_TICK_PERIOD, offset=-1),
    TickSystem("income", accounts.earn, every=SLOW_TICK_PERIOD, offset=-1),
    TickSystem("construction", construction.construct, every=construction.BUILD_PERIOD, offset=-1),
    TickSystem("morphing", queued_upgrades.update, feature=MORPHING),
    TickSystem("projectiles", projectiles.fly),
    TickSystem("leaks", leaks.leak, every=SLOW_TICK_PERIOD, offset=-1, feature=LIVES),
    TickSystem("regeneration", health.regenerate),
    TickSystem("health", health.update),
    TickSystem("shields", shields.recharge, every=SLOW_TICK_PERIOD, offset=-1, feature=SHIELDS),
    TickSystem("production", delivery.deliver),
    TickSystem("victory", victory.check_victory),
)

CYCLE = math.lcm(*(system.every for system in TICK))
RESTING = [frozenset(system.name for system in TICK if not system.is_due(tick)) for tick in range(CYCLE)]
"""By `tick % CYCLE`, the names of the systems that are not due."""
