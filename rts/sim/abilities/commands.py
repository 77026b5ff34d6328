"""The commands for abilities and buffs. See `rts.sim.core.commands`."""

import numpy as np

from rts.content.validation import LARGEST_NUMBER
from rts.engine.ecs.table import Array
from rts.sim.abilities import autocast, buffs, casting, displacement, instants, skills, tables
from rts.sim.abilities.effect import Impacts
from rts.sim.core import stats
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.orders.commands import issue
from rts.sim.orders.kinds import CAST
from rts.sim.orders.orders import Order


def _can_cast(world: World, handles: Array, ability: int, targets: Array, queue: bool) -> CommandResult:
    rows, places = rows_with(world, handles, "handle")
    if world.ability_catalog.abilities[ability].is_instant:
        return instants.can_call(world, rows, ability, None)
    return casting.answer(world, ability, casting.cast_errors(world, rows, ability, targets[places], later=queue))


@command(predicate=_can_cast)
def cast(
    world: World, issuer: Authority, handles: Array, ability: int, targets: Array, points: Array, queue: bool
) -> CommandResult:
    """Those that cannot cast keep the orders that they have."""
    rows, places = rows_with(world, handles, "handle")
    if world.ability_catalog.abilities[ability].is_instant:
        return instants.call(world, rows, ability, None)
    found = casting.cast_errors(world, rows, ability, targets[places], later=queue)
    if len(places := places[found == 0]):
        order = Order(CAST, points[places], points[places], targets[places], ability=ability)
        issue(world, rows[found == 0], order, issuer.layer, queue)
    return casting.answer(world, ability, found)


def _can_toggle(world: World, handles: Array, ability: int, on: bool | None) -> CommandResult:
    if world.ability_catalog.abilities[ability].toggle is None:
        return CommandResult(f"{world.ability_catalog.title(ability)} is not a toggle")
    return instants.can_call(world, world.units.live_rows(handles), ability, on)


@command(predicate=_can_toggle)
def toggle(world: World, issuer: Authority, handles: Array, ability: int, on: bool | None) -> CommandResult:
    return _can_toggle(world, handles, ability, on) and instants.call(
        world, world.units.live_rows(handles), ability, on
    )


def _can_set_autocast(world: World, handles: Array, ability: int) -> CommandResult:
    title = world.ability_catalog.title(ability)
    if world.ability_catalog.abilities[ability].autocast is None:
        return CommandResult(f"{title} cannot be autocast")
    levels = tables.levels_of(world, tables.skills_of(world, world.units.live_rows(handles), ability))
    return YES if levels.any() else CommandResult(f"It does not know {title}")


@command(predicate=_can_set_autocast)
def set_autocast(world: World, issuer: Authority, handles: Array, ability: int, on: bool) -> CommandResult:
    if answer := _can_set_autocast(world, handles, ability):
        autocast.switch(world, world.units.live_rows(handles), ability, on)
    return answer


@scenario_power()
def add_buff(
    world: World, handles: Array, buff: int, seconds: float | None, level: int, source: Array | None, data: Array
) -> None:
    """Give a buff. The largest allowed number of seconds makes it permanent."""
    rows, places = rows_with(world, handles, "handle")
    impacts = buffs.from_nobody(world, rows, level)
    if source is not None and len(source):
        givers = world.units.rows_of(np.resize(source, len(handles))[places])
        alive = (givers >= 0).nonzero()[0]
        credited = Impacts.by(world, givers[alive], level).onto(world, rows[alive])
        impacts = impacts.only(np.arange(impacts.size))  # a copy, in which no two columns are the same array
        for column, values in zip(impacts, credited, strict=True):
            column[alive] = values
    buffs.give(world, buff, impacts, np.inf if seconds == LARGEST_NUMBER else seconds, data[places])


@scenario_power()
def remove_buff(world: World, handles: Array, buff: int) -> None:
    buffs.remove(world, tables.stacks_on(world, world.units.live_rows(handles), buff))


@scenario_power()
def set_ability(world: World, handles: Array, ability: int, level: int, owned: bool) -> None:
    skills.set_level(world, world.units.live_rows(handles), ability, level, owned=owned)


@scenario_power()
def knock_back(world: World, handles: Array, origins: Array, distances: Array, seconds: Array) -> None:
    rows, places = rows_with(world, handles, "handle")
    impacts = buffs.from_nobody(world, rows, 1)._replace(origin=origins[places])
    displacement.knock_back(world, impacts, distances[places], seconds[places])


@scenario_power()
def strengthen(world: World, handles: Array, stat: str, factors: Array) -> None:
    rows, places = rows_with(world, handles, "handle")
    stats.multiply_for_good(world, rows, stat, factors[places])
    stats.refresh(world, rows, [stat])


@scenario_power()
def add_mana(world: World, handles: Array, amounts: Array) -> None:
    units, (rows, places) = world.units, rows_with(world, handles, "has_caster")
    units.caster_current[rows] = (units.caster_current[rows] + amounts[places]).clip(0, units.caster_mana[rows])
