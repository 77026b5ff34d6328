"""Buffs: giving them, taking them away, and the one timer that they all run on.

A unit's stats, states and granted abilities are worked out again from the stacks that it has, whenever those change.
So when a buff ends, nothing of it is left.

Stacks of different strengths never replace or renew each other. The strongest are in force, up to the buff's limit, and
the rest are suppressed: they run down their own time, and come into force if they outlast the others.
"""

from typing import TYPE_CHECKING

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import area_effects, effect, states, tables
from rts.sim.abilities.effect import Impacts, groups, oldest_first
from rts.sim.core import events, nearby, stats
from rts.sim.core.world import World
from rts.sim.orders import orders
from rts.sim.vision import fog
from rts.spatial.arrays import smallest

if TYPE_CHECKING:
    from rts.sim.abilities.definitions import Buff


def give(
    world: World, number: int, impacts: Impacts, seconds: float | Array | None = None, data: float | Array = 0.0
) -> None:
    """Give each impact's target a stack. A unit may be a target several times."""
    if not impacts.size:
        return
    world.bring_in_abilities()
    buff = world.ability_catalog.buffs[number]
    ticks = (impacts.value(buff.seconds) if seconds is None else np.full(impacts.size, seconds)) * TICK_RATE
    data = np.full(impacts.size, data)
    levels, powers = _strength(buff, impacts.level, impacts.power)
    changed = []
    for level, power in sorted(set(zip(levels.tolist(), powers.tolist(), strict=True)), reverse=True):
        alike = ((levels == level) & (powers == power)).nonzero()[0]
        if impacts.size > 1:
            alike = alike[np.lexsort((-ticks[alike], impacts.target[alike]))]
        changed.append(_give_alike(world, number, impacts.only(alike), ticks[alike], data[alike], (level, power)))
    recompute(world, np.concatenate(changed), [number])


def _strength(buff: "Buff", levels: Array, powers: Array) -> tuple[Array, Array]:
    """Stacks are compared by level and then by power. Whichever makes no difference to the buff reads as 0."""
    return levels * buff.goes_by_level, powers * buff.goes_by_power


def _give_alike(
    world: World, number: int, impacts: Impacts, ticks: Array, data: Array, strength: tuple[int, float]
) -> Array:
    """Give stacks of one strength, sorted by target and longest first. Return the rows of those that gain one."""
    buffs = world.buffs
    buff = world.ability_catalog.buffs[number]
    rows = world.units.rows_of(impacts.target)
    turns = nearby.rank_in_group(impacts.target)
    held = tables.stacks_on(world, rows, number)
    if len(held) and buff.stacking != "ignore":
        levels, powers = _strength(buff, buffs.level[held], buffs.power[held])
        held = held[(levels == strength[0]) & (powers == strength[1])]
    room = buff.stacks - tables.total(world, rows, held)
    columns = {**impacts._asdict(), "data": data, "shield": impacts.value(buff.shield) * impacts.power}
    fresh = (turns < room).nonzero()[0]
    if len(held) and buff.stacking != "ignore":
        held = held[np.lexsort((buffs.ends[held], buffs.target[held]))]
        extra = ((turns >= room) & (turns < buff.stacks)).nonzero()[0]
        taken = held[buffs.target[held].searchsorted(impacts.target[extra]) + turns[extra] - room[extra]]
        gives_way = (buffs.ends[taken] < np.inf) | (ticks[extra] == np.inf)  # a passing buff leaves a passive alone
        extra = extra[gives_way]
        taken = taken[gives_way]
        if buff.stacking == "separate":  # or else the stack is only renewed
            schedule_on_remove(world, taken)
        for name, values in columns.items():
            buffs[name][taken] = values[extra]
        later = np.maximum(buffs.ends[taken], world.tick + ticks[extra])
        buffs.ends[taken] = buffs.ends[taken] + ticks[extra] if buff.stacking == "extend" else later
        if buff.stacking == "refresh" and buff.stacks > 1:
            longest = ticks[impacts.target.searchsorted(buffs.target[held])]
            buffs.ends[held] = np.maximum(buffs.ends[held], world.tick + longest)
        world.buff_timer_version += 1
    if len(fresh):
        pulses = world.tick + buff.every * TICK_RATE if buff.each_pulse or buff.aura else np.inf
        columns = {name: values[fresh] for name, values in columns.items()}
        times: dict[str, float | Array] = {
            "first_tick": world.next_brain_tick,
            "ends": world.tick + ticks[fresh],
            "pulses": pulses,
        }
        buffs.add(len(fresh), buff=number, **times, **columns)
        events.emit(
            world, "buffed", rows[fresh], name=world.ability_catalog.buff_names[number], source=impacts.source[fresh]
        )
    return rows[fresh]


def _suppress_weaker(world: World, rows: Array, number: int) -> None:
    """Put each unit's strongest stacks of a buff in force, and among equals the oldest."""
    buffs = world.buffs
    buff = world.ability_catalog.buffs[number]
    stacks = tables.stacks_on(world, rows, number)
    if len(stacks) <= buff.stacks:
        buffs.suppressed[stacks] = False
        return
    levels, powers = _strength(buff, buffs.level[stacks], buffs.power[stacks])
    stacks = stacks[np.lexsort((-powers, -levels, buffs.target[stacks]))]
    buffs.suppressed[stacks] = nearby.rank_in_group(buffs.target[stacks]) >= buff.stacks


def from_nobody(world: World, rows: Array, level: int) -> Impacts:
    """Impacts for a buff with no source. It counts as its holder's side's, and earns nobody a kill."""
    return Impacts.by(world, rows, level)._replace(source=np.full(len(rows), NOBODY), power=np.ones(len(rows)))


def schedule_on_remove(world: World, stacks: Array) -> None:
    """These stacks are about to end. Their effects wait for the `effects` system, as stacks can end at any time."""
    catalog = world.ability_catalog
    if not catalog.removals:
        return
    stacks = tables.in_force(world, stacks[catalog.buffs_with("on_remove")[world.buffs.buff[stacks]]])
    for number, impacts in _by_number(world, stacks):
        effect.schedule(world, catalog.removals[catalog.buff_names[number]], impacts, seconds=0.0)


def remove(world: World, stacks: Array) -> None:
    schedule_on_remove(world, stacks)
    remove_quietly(world, stacks)


def remove_quietly(world: World, stacks: Array) -> None:
    """Remove stacks that are about to be given again, and so have not ended."""
    if len(stacks):
        rows = tables.holders(world, stacks)
        numbers = np.bincount(world.buffs.buff[stacks]).nonzero()[0]
        world.buffs.remove(stacks)
        recompute(world, rows, numbers.tolist())


def lapse(world: World, stacks: Array) -> None:
    """Remove stacks that have run out or been dispelled, and note those so brief that a brain may have missed them."""
    buffs = world.buffs
    oldest = world.tick - world.catalog.longest_think * TICK_RATE
    if len(brief := stacks[buffs.first_tick[stacks] > oldest]):
        brief = oldest_first(buffs, tables.in_force(world, brief))
        world.brief_stacks = [entry for entry in world.brief_stacks if entry[2].max() > oldest]
        for number, places in groups(buffs.buff[brief]):
            alike = brief[places]
            world.brief_stacks.append(
                (world.ability_catalog.buff_names[number], buffs.target[alike], buffs.first_tick[alike])
            )
    remove(world, stacks)


def missed_since(world: World, name: str, tick: int) -> Array:
    """For every unit, the most stacks of a buff that were given and ended since that tick, unseen by its brain."""
    most = np.zeros(len(world.units), np.int64)
    for buff, holders, first_ticks in world.brief_stacks:
        if buff == name:
            most = np.maximum(
                most, np.bincount(world.units.live_rows(holders[first_ticks > tick]), minlength=len(most))
            )
    return most


@cached("buffs.version", "buff_timer_version")
def _next_due(world: World) -> float:
    return min(smallest(world.buffs.ends), smallest(world.buffs.pulses))


def update(world: World) -> None:
    """The central timer. It runs late in a tick, so a buff of one second is over when twenty have been played."""
    buffs = world.buffs
    now = world.tick + 1 + EPSILON
    if not buffs.size or _next_due(world) > now:
        return
    world.buff_timer_version += 1
    pulsing = (buffs.pulses <= now).nonzero()[0]
    ending = (buffs.ends <= now).nonzero()[0]
    due = pulsing[buffs.pulses[pulsing] <= buffs.ends[pulsing] + EPSILON]
    pulses = _by_buff(world, tables.in_force(world, due))
    ends = _by_buff(
        world, tables.in_force(world, ending[world.ability_catalog.buffs_with("on_end")[buffs.buff[ending]]])
    )
    for number, places in groups(buffs.buff[due]):
        buffs.pulses[due[places]] += world.ability_catalog.buffs[number].every * TICK_RATE
    if len(ending):
        lapse(world, ending)
    for buff, impacts in pulses:
        effect.run(world, buff.each_pulse, impacts)
        if buff.aura:
            _radiate(world, buff, impacts)
    for buff, impacts in ends:
        effect.run(world, buff.on_end, impacts)


def _by_buff(world: World, stacks: Array) -> list[tuple["Buff", Impacts]]:
    return [(world.ability_catalog.buffs[number], impacts) for number, impacts in _by_number(world, stacks)]


def _by_number(world: World, stacks: Array) -> list[tuple[int, Impacts]]:
    """Each buff among some stacks, with their impacts on their holders."""
    if not len(stacks):
        return []
    found = []
    stacks = oldest_first(world.buffs, stacks)
    for number, places in groups(world.buffs.buff[stacks]):
        alike = stacks[places]
        at = world.units.position.take(tables.holders(world, alike), axis=0)
        found.append((number, Impacts.kept_in(world.buffs, alike, at)))
    return found


def _radiate(world: World, buff: "Buff", impacts: Impacts) -> None:
    assert buff.aura is not None
    impacts = impacts._replace(source=impacts.target, owner=world.units.owner[world.units.rows_of(impacts.target)])
    which, rows = area_effects.caught(world, impacts, impacts.point, impacts.value(buff.aura_radius), buff.aura_affects)
    give(
        world, world.ability_catalog.buff(buff.aura), impacts.only(which).onto(world, rows), buff.every + 2 / TICK_RATE
    )


def recompute(world: World, rows: Array, numbers: list[int]) -> None:
    """Update the stats, states and granted abilities of units that have gained or lost stacks of these buffs."""
    if not len(rows):
        return
    rows = np.bincount(rows).nonzero()[0]
    definitions = [world.ability_catalog.buffs[number] for number in numbers]
    for number in numbers:
        _suppress_weaker(world, rows, number)
    if changed := {
        stat for buff in definitions for table in (buff.add, buff.multiply) for stat, _ in stats.changes(table)
    }:
        stats.refresh(world, rows, sorted(changed))
    if any(buff.states for buff in definitions):
        _recompute_flags(world, rows)
    for name in dict.fromkeys(name for buff in definitions for name in buff.grants):
        _grant(world, oldest_first(world.units, rows), name)


@cached()
def _state_bits(world: World) -> Array:
    """By buff, the states that it gives."""
    return np.array([sum({states.BITS[state] for state in buff.states}) for buff in world.ability_catalog.buffs])


def _recompute_flags(world: World, rows: Array) -> None:
    units = world.units
    stacks = tables.stacks_on(world, rows)
    before = units.states[rows]
    units.states[rows] &= ~states.FROM_BUFFS
    np.bitwise_or.at(units.states, tables.holders(world, stacks), _state_bits(world)[world.buffs.buff[stacks]])
    now = units.states[rows]
    orders.break_casts(world, oldest_first(units, rows[now & states.MUTED != 0]))
    if len(changed := rows[(before ^ now) & states.AFFECTS_SIGHT != 0]):
        fog.hide_or_show(world, changed)


def _grant(world: World, rows: Array, name: str) -> None:
    ability = world.ability_catalog.ability(name)
    stacks = tables.stacks_on(world, rows)
    granting = np.array([name in buff.grants for buff in world.ability_catalog.buffs])
    stacks = stacks[granting[world.buffs.buff[stacks]]]
    levels = np.zeros(len(world.units), np.int64)
    np.maximum.at(levels, tables.holders(world, stacks), world.buffs.level[stacks])
    skills = make_skills(world, rows, ability)
    world.skills.lent[skills] = np.minimum(levels[rows], world.ability_catalog.abilities[ability].levels)


def make_skills(world: World, rows: Array, ability: int) -> Array:
    """Each unit's row in `world.skills`. One that is new starts on the ability's starting cooldown."""
    world.bring_in_abilities()
    if len(new := rows[tables.skills_of(world, rows, ability) < 0]):
        wait = world.ability_catalog.abilities[ability].starting_cooldown
        world.skills.add(len(new), unit=world.units.handle[new], ability=ability, ready=world.tick + wait * TICK_RATE)
    return tables.skills_of(world, rows, ability)
