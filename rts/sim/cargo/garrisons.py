"""Passengers that shoot from inside. Each uses its own weapon, as it was when it boarded.

They aim once in a slow tick, and what is left of a cooldown is carried over, so they fire as often as ever.
A shot is the carrier's: that is what enemies see and answer, and what gets the kill.
"""

import numpy as np

from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import states
from rts.sim.abilities.effect import groups
from rts.sim.cargo import holds, kernels
from rts.sim.combat import projectiles
from rts.sim.combat.kernels.weapons import EXPOSURE_TICKS
from rts.sim.core import events, nearby
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import NO_ROWS, World

_BARRED = states.HALTED | states.DISARMED


@cached("units.version")
def _gunners(world: World) -> tuple[Array, Array]:
    """The places of the armed passengers that may shoot, and their carriers' rows."""
    rows = holds.carriers(world)
    if not len(rows):
        return NO_ROWS, NO_ROWS
    places = holds.passengers(world, rows[world.units.cargo_fires[rows]])
    places = places[_weapons(world)[world.off_map.kind[places], 0] > 0]
    return places, world.units.rows_of(world.off_map.carrier[places])


@cached()
def _weapons(world: World) -> Array:
    """By kind: whether it has a weapon, and that weapon's least range, its shots' speed and its kind of damage."""
    columns = ("has_attack", "attack_min_range", "attack_projectile_speed", "attack_damage_code")
    return np.array([[values.get(column, 0) for column in columns] for values in world.catalog.base_values], float)


def fire(world: World) -> Dormancy | None:
    table = world.off_map
    if not len(holds.carriers(world)):
        return DORMANT
    if not table.size:
        return None
    places, carriers = _gunners(world)
    if not len(places):
        return None
    waits = table.attack_cooldown_left[places]
    is_ready = (waits < SLOW_TICK_PERIOD - EPSILON) & (world.units.states[carriers] & _BARRED == 0)
    ready = is_ready.nonzero()[0]
    for team, theirs in groups(world.units.team[carriers[ready]]):
        _volley(world, team, places[ready[theirs]], carriers[ready[theirs]])
    table.attack_cooldown_left[places] = np.maximum(table.attack_cooldown_left[places] - SLOW_TICK_PERIOD, 0.0)
    return None


def _volley(world: World, team: int, places: Array, carriers: Array) -> None:
    foes, max_radius = nearby.foes(world, team, seen=True)
    if not len(foes.rows):
        return
    table = world.off_map
    units = world.units
    kinds = table.kind[places]
    furthest = table.attack_range[places] + units.cargo_extra_range[carriers]
    reach = furthest + nearby.outer_radius(world, carriers) + max_radius + POSITION_EPSILON
    offsets, candidates = foes.within(units.position[carriers], reach, bounded=True)
    if not len(candidates):
        return
    ranges = np.column_stack((_weapons(world)[kinds, 1], furthest))
    targets = np.empty(len(places), np.int64)
    is_uphill = np.empty(len(places), bool)
    bonus = world.catalog.bonus
    kernels.choose_targets(
        world.columns, carriers, kinds, ranges, offsets, candidates, bonus, world.obstacles, targets, is_uphill
    )
    if (has_target := targets >= 0).any():
        factors = np.where(is_uphill, world.scene.keys.uphill_damage, 1.0)
        _shoot(world, places[has_target], carriers[has_target], targets[has_target], factors[has_target])


def _shoot(world: World, places: Array, carriers: Array, targets: Array, factors: Array) -> None:
    table = world.off_map
    units = world.units
    kinds = table.kind[places]
    periods = table.attack_cooldown[places] * TICK_RATE
    rounds = np.ceil((SLOW_TICK_PERIOD - EPSILON - table.attack_cooldown_left[places]) / periods)
    table.attack_cooldown_left[places] += rounds * periods
    _, _, speeds, codes = _weapons(world)[kinds].T
    handles = units.handle[carriers]
    owners = units.owner[carriers]
    starts = units.position[carriers]
    aimed = {"target": units.handle[targets], "aim": units.position[targets]}
    projectiles.add(
        world,
        len(places),
        position=starts,
        speed=np.where(speeds > 0, speeds, np.inf),
        amount=rounds * table.attack_damage[places] * factors,
        code=codes,
        splash=table.attack_splash[places],
        source=handles,
        kind=kinds,
        owner=owners,
        **aimed,
    )
    seen_by = units.seen_by[carriers]
    events.record(world, "shot", handles, kinds, owners, starts, seen_by, **aimed, aim_seen_by=units.seen_by[targets])
    if len(world.obstacles):
        np.bitwise_or.at(units.attack_exposed_to, carriers, (1 << units.team[targets]).astype(np.int32))
        units.attack_exposed_ticks[carriers] = EXPOSURE_TICKS
