"""Abilities that take effect at once and leave a unit's orders alone, toggles among them.

A command only marks the unit's skill as `called`. The `abilities` system then carries it out with the tick's other
casts, so that commanders who think later in the tick cannot see it. A toggle is on while its unit has the buff that it
gave itself, so there is no other state to keep in step.
"""

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import buffs, casting, effect, tables
from rts.sim.abilities.effect import Impacts, at_level
from rts.sim.core import events
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.status_bits import ROOTED
from rts.sim.core.world import NO_ROWS, World


def _own_stacks(world: World, rows: Array, ability: int) -> Array:
    """The stacks by which a toggle is on for these units."""
    name = world.ability_catalog.abilities[ability].toggle
    if name is None or not world.buffs.size:
        return NO_ROWS
    return tables.own_stacks(world, rows, world.ability_catalog.buff(name))


def is_on(world: World, rows: Array, ability: int) -> Array:
    """Whether each has a toggle on, or will have once its call is carried out."""
    if world.ability_catalog.abilities[ability].toggle is None:
        return np.zeros(len(rows), bool)
    is_called = tables.skill_column(world, tables.skills_of(world, rows, ability), "called")
    return _has_buff(world, rows, ability) ^ is_called


def _has_buff(world: World, rows: Array, ability: int) -> Array:
    return tables.total(world, rows, _own_stacks(world, rows, ability)) > 0


def can_call(world: World, rows: Array, ability: int, on: bool | None) -> CommandResult:
    return _plan(world, rows, ability, on)[1]


def call(world: World, rows: Array, ability: int, on: bool | None) -> CommandResult:
    """Use an instant ability, or switch a toggle. With `on` None, a toggle goes on unless that would change nothing."""
    rows, answer = _plan(world, rows, ability, on)
    if len(rows):
        skills = tables.skills_of(world, rows, ability)
        is_toggle = world.ability_catalog.abilities[ability].toggle is not None
        world.skills.called[skills] = ~world.skills.called[skills] if is_toggle else True
        world.skills.invalidate()
    return answer


def _plan(world: World, rows: Array, ability: int, on: bool | None) -> tuple[Array, CommandResult]:
    """The rows that a call would change, and its answer."""
    errors = casting.cast_errors(world, rows, ability)
    already = is_on(world, rows, ability)
    can_start = ~already & ((errors == 0) | _has_buff(world, rows, ability))
    if on is False or (on is None and already.any() and not can_start.any()):
        return rows[already], YES
    return rows[can_start], YES if already.any() or can_start.any() else casting.answer(world, ability, errors)


def uproot(world: World, rows: Array) -> None:
    """These units have been sent somewhere, so any toggle that roots them goes off."""
    if len(rooted := rows[world.units.states[rows] & ROOTED != 0]):
        for ability, definition in enumerate(world.ability_catalog.abilities):
            if definition.toggle and "rooted" in world.scene.buffs[definition.toggle].states:
                call(world, rooted, ability, False)


def update(world: World) -> None:
    skills = world.skills
    if len(called := skills.having("called")):
        skills.called[called] = False
        skills.invalidate()
        rows = world.units.rows_of(skills.unit[called])
        landings = []
        for ability, places in effect.groups(skills.ability[called]):
            theirs = rows[places]
            landings.append((ability, _settle(world, effect.oldest_first(world.units, theirs[theirs >= 0]), ability)))
        for ability, impacts in landings:
            _land(world, ability, impacts)
    if world.buffs.size and (world.tick + 1) % SLOW_TICK_PERIOD == 0:
        for ability in _draining(world):
            _drain(world, ability)


def _settle(world: World, rows: Array, ability: int) -> Impacts:
    """Switch off those that are on, and have the rest pay."""
    was_on = _has_buff(world, rows, ability)
    _switch_off(world, rows[was_on], ability)
    rows = rows[~was_on]
    errors = casting.cast_errors(world, rows, ability)
    rows = rows[casting.charge_players(world, rows, ability, errors, np.ones(len(rows), bool))]
    levels = tables.levels_of(world, tables.skills_of(world, rows, ability))
    impacts = Impacts.by(world, rows, levels, world.ability_catalog.abilities[ability].pierces_immunity)
    casting.spend_and_announce(world, rows, ability, impacts)
    return impacts


def _land(world: World, ability: int, impacts: Impacts) -> None:
    definition = world.ability_catalog.abilities[ability]
    if definition.toggle:
        buffs.give(world, world.ability_catalog.buff(definition.toggle), impacts, np.inf)
    effect.run(world, definition.effects, impacts)


def _switch_off(world: World, rows: Array, ability: int) -> None:
    if len(rows):
        buffs.remove(world, _own_stacks(world, rows, ability))
        events.emit(world, "switched_off", rows, name=world.ability_catalog.ability_names[ability])


@cached("buffs.version")
def _draining(world: World) -> list[int]:
    """The toggles that cost mana to keep on, and whose buff some unit has."""
    held = set(world.buffs.buff.tolist())
    return [ability for ability, buff in _toggles_with_drain(world) if buff in held]


@cached()
def _toggles_with_drain(world: World) -> list[tuple[int, int]]:
    catalog = world.ability_catalog
    toggles = [(number, ability.toggle) for number, ability in enumerate(catalog.abilities) if ability.drain]
    return [(number, catalog.buff(name)) for number, name in toggles if name]


def _drain(world: World, ability: int) -> None:
    units = world.units
    rows = effect.oldest_first(units, np.unique(tables.holders(world, _own_stacks(world, units.spawn_order, ability))))
    levels = tables.levels_of(world, tables.skills_of(world, rows, ability))
    rows = rows[levels > 0]
    rate = at_level(world.ability_catalog.abilities[ability].drain, levels[levels > 0])
    left = units.caster_current[rows] - rate * SLOW_TICK_PERIOD / TICK_RATE
    units.caster_current[rows] = np.maximum(left, 0.0)
    _switch_off(world, rows[left < -EPSILON], ability)
