"""The commands for abilities, buffs and heroes. See `rts.sim.core.commands`."""

import numpy as np

from rts.content.validation import LARGEST_NUMBER
from rts.engine.ecs.table import Array
from rts.sim.abilities import buffs, casting, displacement, skills, tables
from rts.sim.abilities.effect import Impacts
from rts.sim.core import stats
from rts.sim.core.commands import command, issue, rows_with
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.heroes import heroes
from rts.sim.orders import orders
from rts.sim.orders.orders import Order


@command
def cast(
    world: World, handles: Array, ability: int, targets: Array, points: Array, layer: int, queue: bool
) -> CommandResult:
    """Those that cannot cast keep the orders that they have."""
    rows, places = rows_with(world, handles, "handle")
    found = casting.cast_errors(world, rows, ability, targets[places], later=queue)
    if len(places := places[found == 0]):
        order = Order(orders.CAST, points[places], points[places], targets[places], ability)
        issue(world, rows[found == 0], order, layer, queue)
    return casting.answer(world, ability, found)


@command
def learn(world: World, handles: Array, ability: int) -> CommandResult:
    return heroes.learn(world, world.units.live_rows(handles), ability)


@command
def choose_talent(world: World, handles: Array, talent: int) -> CommandResult:
    return heroes.choose(world, world.units.live_rows(handles), talent)


@command
def spend_points(world: World, handles: Array) -> None:
    heroes.spend_points(world, rows_with(world, handles, "has_hero")[0])


@command
def follow_build(world: World, handles: Array, follows: bool) -> None:
    rows, _ = rows_with(world, handles, "has_hero")
    world.units.hero_follows[rows], world.units.hero_planned[rows] = follows, 0
    world.units.forget("unplanned")


# A scenario's powers, which no player has.


@command
def add_buff(
    world: World, handles: Array, buff: int, seconds: float | None, level: int, source: Array | None, data: Array
) -> None:
    """The largest number of seconds is for ever."""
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


@command
def remove_buff(world: World, handles: Array, buff: int) -> None:
    buffs.remove(world, tables.stacks_on(world, world.units.live_rows(handles), buff))


@command
def set_ability(world: World, handles: Array, ability: int, level: int, owned: bool) -> None:
    skills.set_level(world, world.units.live_rows(handles), ability, level, owned=owned)


@command
def knock_back(world: World, handles: Array, origins: Array, distances: Array, seconds: Array) -> None:
    rows, places = rows_with(world, handles, "handle")
    impacts = buffs.from_nobody(world, rows, 1)._replace(origin=origins[places])
    displacement.knock_back(world, impacts, distances[places], seconds[places])


@command
def strengthen(world: World, handles: Array, stat: str, factors: Array) -> None:
    rows, places = rows_with(world, handles, "handle")
    stats.multiply_for_good(world, rows, stat, factors[places])
    buffs.recompute_stats(world, rows, [stat])


@command
def add_experience(world: World, handles: Array, amounts: Array) -> None:
    rows, places = rows_with(world, handles, "has_hero")
    heroes.gain(world, rows, amounts[places])


@command
def add_mana(world: World, handles: Array, amounts: Array) -> None:
    units, (rows, places) = world.units, rows_with(world, handles, "has_caster")
    units.caster_current[rows] = (units.caster_current[rows] + amounts[places]).clip(0, units.caster_mana[rows])
