"""Hit points. Only this file changes them.

Whatever hurts or heals adds a hit, and all of a tick's hits land together in `settle`. So two equal units kill each
other, and no seat gains by going first.
"""

from typing import Any

import numpy as np

from rts.ecs.component import Component
from rts.ecs.schema import saved, setting
from rts.ecs.table import Array
from rts.kernels import weapons
from rts.kernels.codes import EPSILON, HEALING, MAGICAL, NOBODY, PHYSICAL, PURE, TICK_RATE
from rts.sim import events, nearby, removal
from rts.sim.powers import wards
from rts.sim.world import NO_ROWS, Hits, World

DAMAGE_KINDS = {"physical": PHYSICAL, "magical": MAGICAL, "pure": PURE}
MEMORY = 5.0  # seconds for which `world.wounds` keeps who damaged whom


class Health(Component):
    """Lets a unit be hurt. Without it, nothing can target the unit."""

    max: float = setting(doc="hit points", above=0)
    regen: float = setting(0.0, "hit points a second")
    armour: float = setting(0.0, "physical damage is multiplied by 1 / (1 + 0.06 x armour)")
    magic_resistance: float = setting(0.0, "the share of magical damage that it ignores", most=1)

    current: float = saved(0.0)


def hit(world: World, victims: Array, amounts: Any, codes: Any, sources: Any = NOBODY, owners: Any = None) -> None:
    """Add hits. After `victims`, each argument has a value a victim, or one for them all."""
    if len(victims):
        values = (victims, amounts, codes, sources, world.neutral if owners is None else owners)
        world.hits.append(Hits._make([v if isinstance(v, np.ndarray) else np.full(len(victims), v) for v in values]))


def heal(world: World, rows: Array, amounts: Any) -> None:
    hit(world, rows, amounts, HEALING)


def doom(world: World, rows: Array) -> None:
    """Have units die with this tick's hits, whatever their health."""
    if len(rows):
        world.doomed.append(rows)


def update(world: World) -> None:
    units = world.units
    if len(rows := units.having("health_regen")):
        regained = units.health_current[rows] + units.health_regen[rows] / TICK_RATE
        units.health_current[rows] = np.minimum(regained, units.health_max[rows])
    settle(world)


def settle(world: World) -> None:
    """Land the waiting hits, and remove the dead."""
    if not world.hits and not world.doomed:
        return
    units = world.units
    fatal = _land(world) if world.hits else None
    dead, killers, owners = (fatal.victims, fatal.sources, fatal.owners) if fatal else (NO_ROWS, NO_ROWS, NO_ROWS)
    if world.doomed:
        others = np.setdiff1d(np.concatenate(world.doomed), dead)
        others = others[units.handle[others].argsort()]
        dead = np.concatenate((dead, others))
        killers = np.concatenate((killers, np.full(len(others), NOBODY)))
        owners = np.concatenate((owners, np.full(len(others), world.neutral)))
        world.doomed.clear()
    if len(dead):
        np.add.at(units.kills, units.living(killers), 1)
        np.add.at(world.players.kills, owners, 1)
        np.add.at(world.players.losses, units.owner[dead], 1)
        events.emit(world, "died", dead, source=killers, source_owner=owners)
        removal.remove(world, dead)


def rescale(world: World, rows: Array, old_max: Array) -> None:
    """Keep units' share of their health, after their maximum has changed."""
    units = world.units
    if len(changed := (units.health_max[rows] != old_max).nonzero()[0]):
        rows = rows[changed]
        units.health_current[rows] = units.health_current[rows] / old_max[changed] * units.health_max[rows]


def _land(world: World) -> Hits | None:
    """Apply the hits. Return, for each unit that they killed, the heaviest one, which gets the credit."""
    units = world.units
    hits = Hits(*map(np.concatenate, zip(*world.hits, strict=True)))
    world.hits.clear()
    victims = hits.victims
    weapons.reduce_hits(units.view(weapons.Guards), victims, hits.amounts, hits.codes)
    if world.has_powers:
        wards.soften(world, hits)
    harmful, fatal = weapons.land(units.view(weapons.Victims), victims, hits.amounts, hits.sources, world.tick)
    if not harmful:
        return None
    if harmful < len(victims):
        hits = _only(hits, (hits.amounts > 0).nonzero()[0])
    world.last_activity = world.tick
    events.emit(world, "damaged", hits.victims, amount=hits.amounts, source=hits.sources, source_owner=hits.owners)
    world.wounds.append((world.tick, world.events[-1]["handle"], hits.sources))
    while world.wounds[0][0] < world.tick - MEMORY * TICK_RATE:
        del world.wounds[0]
    if not fatal:
        return None
    hits = _only(hits, (units.health_current.take(hits.victims) <= EPSILON).nonzero()[0])
    return _only(hits, nearby.best_of_each(units.handle.take(hits.victims), hits.amounts)) if fatal > 1 else hits


def _only(hits: Hits, picked: Array) -> Hits:
    return Hits._make([column.take(picked) for column in hits])
