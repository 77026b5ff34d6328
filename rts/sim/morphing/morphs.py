"""Turning units into another prefab, in their own rows. So whatever refers to a unit by its handle stays right.

Settings come from the new prefab. A saved field keeps its value if both prefabs have its component, unless it is
declared with `survives_morph=False`. Health, mana and shields keep their shares.
"""

from typing import Any

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import column_fields
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import buffs, skills, states, tables, unlocking
from rts.sim.abilities.effect import groups
from rts.sim.cloaking.components import Cloak
from rts.sim.core import events, stats
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts, dropoffs, production, selling
from rts.sim.morphing import relocation, room, under_way
from rts.sim.movement import navigation
from rts.sim.orders import orders
from rts.sim.orders.kinds import AI_LAYER, GATHER, IS_CHORE, NO_ORDER, PLAYER_LAYER
from rts.sim.vision import fog


def morph(world: World, rows: Array, kind: int) -> CommandResult:
    """Make distinct units into a kind at once, and for nothing. Those with no room stay as they are."""
    rows = rows[world.units.kind[rows] != kind]
    done = 0
    refused = []
    for _, places in groups(world.units.kind[rows]):
        alike = rows[places]
        points, fits = room.after_morph(world, alike, kind)
        if not fits.all():
            refused.append((alike[~fits], no_room(world, kind)))
        if fits.any():
            under_way.cancel(world, alike[fits])
            transform(world, alike[fits], kind, points[fits])
            done += int(fits.sum())
    return relocation.answer(world, done, refused)


def no_room(world: World, kind: int) -> str:
    return f"There is no room for {world.catalog.title(kind)}"


def transform(world: World, rows: Array, kind: int, points: Array) -> None:
    """Make units of one kind into another, at points where `room` has said that they fit."""
    units = world.units
    old = int(units.kind[rows[0]])
    selling.keep_worth(world, rows, kind)
    _cancel_production(world, rows, kind)
    _break_casts(world, rows, old, kind)
    if room.keeps_footprint(world, old, kind):
        _rewrite(world, rows, old, kind, points)
    else:
        with relocation.changing_ground(world, rows):
            _rewrite(world, rows, old, kind, points)
    before = world.catalog.prefabs[old]
    after = world.catalog.prefabs[kind]
    if before.dropoff or after.dropoff:
        dropoffs.review(world, int(np.bitwise_or.reduce(1 << units.team[rows])))
    if before.resource and not after.resource:
        relocation.call_off_work_on(world, rows)
    _drop_impossible_chores(world, rows)
    _change_brains(world, rows, old, kind)
    _change_abilities(world, rows, old, kind)
    unlocking.review(world, rows, units.owner[rows], np.full(len(rows), old))
    if world.catalog.having(Cloak)[[old, kind]].any():
        fog.hide_or_show(world, rows)
    units.invalidate()
    accounts.invalidate_economy(world)
    events.emit(world, "morphed", rows, was=before.name)


def _rewrite(world: World, rows: Array, old: int, kind: int, points: Array) -> None:
    units = world.units
    catalog = world.catalog
    before = catalog.prefabs[old]
    after = catalog.prefabs[kind]
    pools = {
        field.stat.pool: column
        for column, field in world.scene.registry.stats.values()
        if field.stat and field.stat.pool
    }
    shares = {pool: _share(units[pool][rows], units[maximum][rows]) for pool, maximum in pools.items()}
    has_usual_stance = units.navigation_posture[rows] == catalog.base_values[old].get("navigation_posture", 0)
    for column, value in _new_values(world, old, kind).items():
        units[column][rows] = value
    units.invalidate()
    stats.refresh(world, rows)
    for pool, maximum in pools.items():
        units[pool][rows] = shares[pool] * units[maximum][rows]
    if not after.health:
        waiting = world.hits.columns
        waiting.amounts[: world.hits.size][is_among(waiting.victims[: world.hits.size], rows)] = 0.0
    if not after.building:
        units.unfinished[rows] = False
    if not (before.navigation and after.navigation):
        units.navigation_home[rows] = points
    if after.navigation:
        units.navigation_posture[rows[has_usual_stance]] = catalog.base_values[kind]["navigation_posture"]
        if not after.navigation.leash:
            units.navigation_leash[rows] = np.maximum(fog.sight(world)[rows], navigation.SHORTEST_LEASH)
    relocation.place(world, rows, points)


def _share(amounts: Array, maxima: Array) -> Array:
    return np.divide(amounts, maxima, out=np.ones(len(amounts)), where=maxima > 0)


@cached()
def _new_values(world: World, old: int, kind: int) -> dict[str, Any]:
    """The columns that a morph from one kind to another overwrites, each with the value that a new unit has."""
    registry = world.scene.registry
    catalog = world.catalog
    columns = ["kind", "half_extent"]
    for key, component in registry.components.items():
        had = key in catalog.prefabs[old].parts
        has = key in catalog.prefabs[kind].parts
        if had or has:
            columns.append(f"has_{key}")
            for column, field in column_fields(component, component.prefix).items():
                if not (had and has and field.is_saved and field.survives_morph):
                    columns.append(column)
    for group, prefix in registry.unit_state.items():
        columns += [column for column, field in column_fields(group, prefix).items() if not field.survives_morph]
    return {column: catalog.base_values[kind].get(column, world.units.defaults[column]) for column in columns}


def _cancel_production(world: World, rows: Array, kind: int) -> None:
    """Give back the price of whatever is queued that the new kind does not offer."""
    queues = world.units.production_queue
    for row in rows[queues[rows, 0] != production.EMPTY]:
        for place, item in reversed(list(enumerate(queues[row].tolist()))):
            if item != production.EMPTY and not world.catalog.makers[item, kind]:
                production.cancel(world, row, place)


def _drop_impossible_chores(world: World, rows: Array) -> None:
    units = world.units
    queued = world.queued
    is_lost = IS_CHORE & ~units.has_worker[rows[0]]
    is_lost[GATHER] = not units.worker_capacity[rows[0]]
    orders.unqueue(world, np.flatnonzero(is_lost[queued.kind] & is_among(queued.unit, units.handle[rows])))
    orders.finish(world, rows[is_lost[units.order_kind[rows, PLAYER_LAYER]]])


def _change_brains(world: World, rows: Array, old: int, kind: int) -> None:
    """Units that have their prefab's brain get the new prefab's. One that a wave or a script gave them stays."""
    units = world.units
    catalog = world.catalog
    before = catalog.base_values[old]["mind_brain"]
    after = catalog.base_values[kind]["mind_brain"]
    if before == after:
        return
    rows = rows[units.mind_brain[rows] == before]
    if before and (plan := catalog.brains[before - 1].plan):
        in_ambush = rows[plan.is_waiting(units.mind_state[rows])]
        buffs.remove(world, tables.stacks_on(world, in_ambush, world.ability_catalog.buff("hidden")))
    for column in (name for name in units.defaults if name.startswith("mind_")):
        units[column][rows] = units.defaults[column]
    units.mind_brain[rows] = after
    units.order_kind[rows, AI_LAYER] = NO_ORDER


def _abilities_of(world: World, kind: int) -> list[int]:
    caster = world.catalog.prefabs[kind].caster
    return [world.ability_catalog.ability(name) for name in caster.abilities] if caster else []


def _break_casts(world: World, rows: Array, old: int, kind: int) -> None:
    """A cast goes on only if the unit is a caster before and after, and keeps that ability."""
    units = world.units
    prefabs = world.catalog.prefabs
    casting = rows[units.states[rows] & states.CASTING != 0]
    if bool(prefabs[old].caster) == bool(prefabs[kind].caster):
        lost = np.setdiff1d(_abilities_of(world, old), _abilities_of(world, kind))
        casting = casting[np.isin(units.caster_ability[casting], lost)]
    orders.break_casts(world, casting)


def _change_abilities(world: World, rows: Array, old: int, kind: int) -> None:
    """Cooldowns run on. A hero keeps what it has learnt, and gets back the points that it spent on what it loses."""
    units = world.units
    before = world.catalog.prefabs[old]
    after = world.catalog.prefabs[kind]
    had = _abilities_of(world, old)
    has = _abilities_of(world, kind)
    world.uses_abilities |= world.catalog.uses_abilities[kind]
    if after.hero and not before.hero:
        units.hero_home[rows] = units.position[rows]
    for ability in had:
        if ability not in has:
            if before.hero and after.hero:
                units.hero_points[rows] += tables.skill_column(world, tables.skills_of(world, rows, ability), "learnt")
            skills.set_level(world, rows, ability, 0, owned=False)
    for ability in has:
        if after.caster and not after.hero:
            skills.set_level(world, rows, ability, after.caster.level)
        elif ability not in had:
            skills.set_level(world, rows, ability, 0)
