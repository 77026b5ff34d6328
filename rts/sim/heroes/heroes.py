"""Heroes: bounties, experience, levels, skill points, talents, and coming back from death."""

import numpy as np

from rts.content.prefabs import Prefab
from rts.content.resources import Amounts
from rts.engine.constants import EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import buffs, effect, skills, tables
from rts.sim.abilities.definitions import Hero
from rts.sim.abilities.effect import Impacts
from rts.sim.core import events, off_map, stats
from rts.sim.core.event_buffer import Record
from rts.sim.core.nearby import Nearby
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.heroes import death_log

_EXPERIENCE_A_HIT_POINT = 0.25


def update(world: World) -> None:
    units = world.units
    fallen = world.off_map
    for record in world.past_events.of_kind("died"):
        _reward(world, record)
        death_log.note(world, record)
    if fallen.size and _next_return(world) <= world.tick + 1 + EPSILON:
        respawn(world, effect.oldest_first(fallen, (fallen.returns <= world.tick + 1 + EPSILON).nonzero()[0]))
    if len(rows := _unplanned(world)):
        units.hero_planned[rows] = units.hero_level[rows]
        units.invalidate()
        spend_points(world, rows)


@cached("off_map.version")
def _next_return(world: World) -> float:
    return world.off_map.returns.min()


@cached("units.version")
def _unplanned(world: World) -> Array:
    """The heroes that follow their builds, and have not yet spent their points at their present level."""
    units = world.units
    rows = world.units.having("has_hero")
    if not len(rows := rows[units.hero_planned[rows] < units.hero_level[rows]]):
        return rows
    is_bot = np.array([*(seat.name not in world.humans for seat in world.scene.players), True])
    return rows[np.where(units.hero_follows[rows] < 0, is_bot[units.owner[rows]], units.hero_follows[rows]) == 1]


@cached()
def _worth(world: World) -> Array:
    """By kind: experience, and the share by which a level raises its bounty."""
    return np.array(
        [
            (p.bounty.experience, p.bounty.growth)
            if p.bounty
            else (_EXPERIENCE_A_HIT_POINT * p.health.max if p.health else 0.0, 0.0)
            for p in world.catalog.prefabs
        ]
    )


@cached()
def _bounties(world: World) -> Array:
    """By kind, and then by resource."""
    catalog = world.catalog
    return np.array([catalog.amounts_of(prefab.bounty or Amounts()) for prefab in catalog.prefabs])


def _reward(world: World, deaths: Record) -> None:
    """Only a death at an enemy's hand is worth anything."""
    units = world.units
    fallen = world.off_map
    killers = deaths["source_owner"]
    sides = world.team_of[deaths["owner"]]
    experience, growth = _worth(world)[deaths["prefab"]].T
    scale = 1.0 * ((deaths["source"] != NOBODY) & (world.team_of[killers] != sides))
    if fallen.size and len(grown := growth.nonzero()[0]):
        scale[grown] *= 1 + growth[grown] * ((deaths["handle"][grown, None] == fallen.unit) @ (fallen.hero_level - 1))
    paid = np.zeros((len(world.players), len(world.catalog.resources)))
    np.add.at(paid, killers, _bounties(world)[deaths["prefab"]] * scale[:, None])
    accounts.pay_all(world, paid)
    if len(heroes := units.having("has_hero")):
        dead, near = Nearby(world, heroes).pairs(deaths["position"], units.hero_reach[heroes].max(), bounded=True)
        is_near = lengths(units.position[near] - deaths["position"][dead]) <= units.hero_reach[near]
        shares = is_near & (units.team[near] != sides[dead])
        near = near[shares]
        dead = dead[shares]
        gains = np.bincount(near, (experience * scale)[dead] / np.bincount(dead)[dead], len(units))
        gain(world, heroes, gains[heroes])


def needed(world: World, rows: Array, levels: Array) -> Array:
    """The total experience that each hero needs to reach a level."""
    units = world.units
    return (levels - 1) * (units.hero_first_level_up[rows] + units.hero_level_up_growth[rows] * (levels - 2) / 2)


def gain(world: World, rows: Array, experience: Array) -> None:
    units = world.units
    before = world.units.hero_level[rows]
    rising = rows
    units.hero_experience[rows] += experience
    while len(rising):
        levels = units.hero_level[rising] + 1
        has_enough = units.hero_experience[rising] + EPSILON >= needed(world, rising, levels)
        rising = rising[has_enough & (levels <= units.hero_levels[rising])]
        units.hero_level[rising] += 1
        units.hero_points[rising] += 1
    if len(risen := rows[units.hero_level[rows] > before]):
        stats.refresh(world, risen)
        units.invalidate()
        events.emit(world, "levelled", risen, level=units.hero_level[risen])


def can_learn(world: World, rows: Array, ability: int) -> tuple[Array, CommandResult]:
    """Which heroes can spend a point on an ability; and yes if any can, or else why not."""
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    title = world.ability_catalog.title(ability)
    theirs = tables.skills_of(world, rows, ability)
    learnt = tables.skill_column(world, theirs, "learnt")
    unlocks = np.take(definition.unlocks, learnt, mode="clip") if definition.unlocks else 2 * learnt + 1
    return _sift(
        (units.has_hero[rows] & tables.skill_column(world, theirs, "owned"), f"It cannot learn {title}"),
        (learnt < definition.levels, f"{title} is at its highest level"),
        (units.hero_points[rows] > 0, "It has no skill points"),
        (units.hero_level[rows] >= unlocks, f"{title} needs level {min(unlocks.tolist(), default=0)}"),
    )


def _sift(*tests: tuple[Array, str]) -> tuple[Array, CommandResult]:
    able = np.ones(len(tests[0][0]), bool)
    for passes, reason in tests:
        if not np.count_nonzero(able := able & passes):
            return able, CommandResult(reason)
    return able, YES


def learn(world: World, rows: Array, ability: int) -> CommandResult:
    able, answer = can_learn(world, rows, ability)
    if answer:
        rows = rows[able]
        world.units.hero_points[rows] -= 1
        skills.set_level(world, rows, ability, world.skills.learnt[tables.skills_of(world, rows, ability)] + 1)
    return answer


def can_choose(world: World, rows: Array, talent: int) -> tuple[Array, CommandResult]:
    """`can_learn`, for a talent."""
    units = world.units
    tiers = _tiers(world, rows, talent)
    return _sift(
        (tiers >= 0, "That is not one of its talents"),
        (units.hero_chosen[rows, tiers] < 0, "It has chosen a talent of that tier"),
        (units.hero_level[rows] >= (tiers + 1) * units.hero_talent_every[rows], "Its level is too low for that talent"),
    )


def _tiers(world: World, rows: Array, talent: int) -> Array:
    """For each hero, a tier that offers a talent, or -1. It is the first one still to choose from, if any is."""
    tiers = np.full(len(rows), -1)
    name = world.ability_catalog.buff_names[talent]
    for kind, places in effect.groups(world.units.kind[rows]):
        hero = world.catalog.prefabs[kind].hero
        for tier in reversed([tier for tier, names in enumerate(hero.talents if hero else ()) if name in names]):
            tiers[places[(tiers[places] < 0) | (world.units.hero_chosen[rows[places], tier] < 0)]] = tier
    return tiers


def choose(world: World, rows: Array, talent: int) -> CommandResult:
    able, answer = can_choose(world, rows, talent)
    rows = rows[able]
    world.units.hero_chosen[rows, _tiers(world, rows, talent)] = talent
    buffs.give(world, talent, Impacts.by(world, rows), np.inf)
    return answer


def spend_points(world: World, rows: Array) -> None:
    for kind, places in effect.groups(world.units.kind[rows]):
        _follow_build(world, rows[places], world.catalog.prefabs[kind])


def _follow_build(world: World, rows: Array, prefab: Prefab) -> None:
    """Each point goes to the build's first step that is open and not yet taken, and past its end to any ability."""
    units = world.units
    catalog = world.ability_catalog
    assert prefab.hero is not None
    build = [name for name in prefab.hero.build if prefab.caster and name in prefab.caster.abilities]
    steps = [(catalog.ability(name), build[:index].count(name)) for index, name in enumerate(build)]
    spare = [catalog.ability(name) for name in (prefab.caster.abilities if prefab.caster else ())]
    steps += [(ability, level) for ability in spare for level in range(catalog.abilities[ability].levels)]
    for ability, level in steps:
        if not len(eager := rows[units.hero_points[rows] > 0]):
            break
        is_next = tables.skill_column(world, tables.skills_of(world, eager, ability), "learnt") == level
        if np.count_nonzero(is_next):
            learn(world, eager[is_next], ability)
    for tier in range(len(prefab.hero.talents)):
        is_open = units.hero_level[rows] >= (tier + 1) * prefab.hero.talent_every
        if len(choosing := rows[is_open & (units.hero_chosen[rows, tier] < 0)]):
            choose(world, choosing, catalog.buff(talent_in_build(prefab.hero, tier)))


def talent_in_build(hero: Hero, tier: int) -> str:
    """Each mention of a talent in the build settles one tier, the lowest that offers it and is not yet settled."""
    mentioned = list(hero.build)
    for names in hero.talents[: tier + 1]:
        talent = next((name for name in mentioned if name in names), names[0])
        if talent in mentioned:
            mentioned.remove(talent)
    return talent


def respawn(world: World, due: Array) -> None:
    units = world.units
    world.skills.lent[is_among(world.skills.unit, world.off_map.unit[due])] = 0  # its items then grant theirs anew
    rows = off_map.revive(world, due, world.off_map.hero_home.take)
    for ability in skills.held_by(world, rows):
        theirs = tables.skills_of(world, rows, ability)
        has_it = tables.skill_column(world, theirs, "owned")
        skills.set_level(world, rows[has_it], ability, world.skills.learnt[theirs[has_it]])
    heroes, tiers = (units.hero_chosen[rows] >= 0).nonzero()
    for talent, places in effect.groups(units.hero_chosen[rows[heroes], tiers]):
        buffs.give(world, talent, Impacts.by(world, rows[heroes[places]]), np.inf)
    events.emit(world, "respawned", rows)
