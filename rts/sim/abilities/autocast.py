"""Abilities that units use by themselves, while their player has autocast on. They look once in a slow tick.

A unit never walks to cast, and keeps its orders. It casts nothing that would stop it while it is told to walk or work,
and nothing at a unit that already has the buffs that the ability gives. Two never pick one target in the same look.
"""

import numpy as np

from rts.content.effects import parts_of
from rts.engine.constants import EPSILON, POSITION_EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import area_effects, casting, effect, instants, states, tables, unit_effects
from rts.sim.abilities.effect import Impacts, at_level
from rts.sim.core import nearby
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import World
from rts.sim.orders.kinds import ATTACK, FOLLOW, HOLD, IS_DIRECT, PASSIVE, PLAYER_LAYER
from rts.sim.vision.fog_filter import sees

_IS_BUSY = IS_DIRECT.copy()
_IS_BUSY[[ATTACK, FOLLOW, HOLD]] = False


def is_on(world: World, rows: Array, ability: int) -> Array:
    skills = tables.skills_of(world, rows, ability)
    default = world.ability_catalog.abilities[ability].autocast
    if default is None:
        return np.zeros(len(rows), bool)
    return (tables.levels_of(world, skills) > 0) & (tables.skill_column(world, skills, "autocast_flipped") != default)


def switch(world: World, rows: Array, ability: int, on: bool) -> None:
    skills = tables.skills_of(world, rows, ability)
    world.skills.autocast_flipped[skills[skills >= 0]] = on != world.ability_catalog.abilities[ability].autocast
    world.skills.invalidate()


def update(world: World) -> Dormancy | None:
    if not world.uses_abilities:
        return DORMANT
    for ability, skills in _automatic_skills(world):
        definition = world.ability_catalog.abilities[ability]
        if definition.toggle is None:
            skills = skills[world.skills.ready[skills] <= world.tick + EPSILON]
        rows = effect.oldest_first(world.units, world.units.live_rows(world.skills.unit[skills]))
        if definition.toggle:
            _follow_enemies(world, rows, ability)
        elif len(rows := _free_to_cast(world, rows, ability)):
            (_cast_on_itself if definition.target == "none" else _cast_at_others)(world, rows, ability)
    return None


@cached("skills.version")
def _automatic_skills(world: World) -> list[tuple[int, Array]]:
    """Each ability that some unit has autocast on for, with those units' rows of `world.skills`."""
    skills = world.skills
    found = []
    for ability, places in effect.groups(skills.ability):
        default = world.ability_catalog.abilities[ability].autocast
        if default is not None and len(places := places[skills.autocast_flipped[places] != default]):
            found.append((ability, places))
    return found


@cached()
def _purpose(world: World, ability: int) -> tuple[bool, list[int]]:
    """Whether an ability heals, and the buffs that it gives."""
    parts = [part for _, part in parts_of(world.ability_catalog.abilities[ability])]
    given = [world.ability_catalog.buff(part.buff) for part in parts if isinstance(part, unit_effects.Buff)]
    return any(isinstance(part, unit_effects.Heal) for part in parts), given


def _follow_enemies(world: World, rows: Array, ability: int) -> None:
    """A toggle is on while its unit has an enemy in sight."""
    has_enemy = world.units.vision_enemy[rows] != NOBODY
    is_wrong = has_enemy != instants.is_on(world, rows, ability)
    for on in (False, True):
        if len(theirs := rows[is_wrong & (has_enemy == on)]):
            instants.call(world, theirs, ability, on)


def _free_to_cast(world: World, rows: Array, ability: int) -> Array:
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    is_hostile = definition.target != "none" and definition.affects == "enemies"
    if not _purpose(world, ability)[0] and (is_hostile or definition.target == "none"):
        rows = rows[(units.vision_enemy[rows] != NOBODY) & (units.navigation_posture[rows] != PASSIVE)]
    if len(rows) and not definition.is_instant:
        rows = states.lacking(world, rows[~_IS_BUSY[units.order_kind[rows, PLAYER_LAYER]]], states.HALTED)
    return rows[casting.cast_errors(world, rows, ability) == 0] if len(rows) else rows


def _is_worth_it(world: World, targets: Array, ability: int, *, is_friendly: bool) -> Array:
    """A friend has to be hurt if the ability heals, and otherwise in a fight."""
    units = world.units
    heals, given = _purpose(world, ability)
    is_worth_it = np.ones(len(targets), bool)
    if is_friendly and heals:
        is_worth_it = units.health_current[targets] < units.health_max[targets] - EPSILON
    elif is_friendly:
        is_shooting = units.attack_target[targets] != NOBODY
        is_worth_it = np.where(units.has_attack[targets], is_shooting, units.vision_enemy[targets] != NOBODY)
    for buff in given if world.buffs.size else ():
        is_worth_it &= tables.total(world, targets, tables.stacks_on(world, targets, buff)) == 0
    return is_worth_it


def _cast_on_itself(world: World, rows: Array, ability: int) -> None:
    if not len(rows := rows[_is_worth_it(world, rows, ability, is_friendly=True)]):
        return
    if world.ability_catalog.abilities[ability].is_instant:
        instants.call(world, rows, ability, None)
    else:
        _begin(world, rows, ability, np.full(len(rows), NOBODY), world.units.position[rows])


def _cast_at_others(world: World, rows: Array, ability: int) -> None:
    """At the most hurt friend in range, or else at the nearest enemy."""
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    levels = tables.levels_of(world, tables.skills_of(world, rows, ability))
    ranges = at_level(definition.range, levels) + units.caster_reach[rows] + POSITION_EPSILON
    is_friendly = definition.affects == "allies" or (definition.affects == "all" and _purpose(world, ability)[0])
    which, targets = area_effects.caught(
        world,
        Impacts.by(world, rows, levels, definition.pierces_immunity),
        units.position[rows],
        ranges + nearby.outer_radius(world, rows),
        "allies" if is_friendly else "enemies",
        definition.buildings,
    )
    gaps = nearby.gaps(world, rows[which], targets)
    fits = (gaps <= ranges[which]) & sees(units.team[rows[which]], units.seen_by[targets])
    fits &= _is_worth_it(world, targets, ability, is_friendly=is_friendly)
    if not fits.any():
        return
    which = which[fits]
    targets = targets[fits]
    gaps = gaps[fits]
    best = nearby.best_of_each(
        which, -units.health_current[targets] / units.health_max[targets] if is_friendly else -gaps
    )
    claims = targets[best] * len(world.team_of) + units.team[rows[which[best]]]
    best = best[np.sort(np.unique(claims, return_index=True)[1])]
    handles = np.full(len(best), NOBODY) if definition.target == "point" else units.handle[targets[best]]
    _begin(world, rows[which[best]], ability, handles, units.position[targets[best]])


def _begin(world: World, rows: Array, ability: int, targets: Array, points: Array) -> None:
    casting.begin(world, rows, ability, targets, points, np.zeros(len(rows), bool))
