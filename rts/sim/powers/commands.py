"""The commands for abilities, buffs and heroes. See `rts.sim.commands`."""

import numpy as np

from rts.content.checking import LARGEST_NUMBER
from rts.ecs.table import Array
from rts.sim import orders, stats
from rts.sim.answers import Answer
from rts.sim.commands import able, command, issue
from rts.sim.orders import Order
from rts.sim.powers import buffs, casting, displacement, heroes, holding, skills
from rts.sim.powers.effect import Impacts
from rts.sim.world import World


@command
def cast(world: World, handles: Array, ability: int, targets: Array, points: Array, layer: int, queue: bool) -> Answer:
    """Those that cannot cast keep the orders that they have."""
    rows, places = able(world, handles, "handle")
    found = casting.obstacles(world, rows, ability, targets[places], later=queue)
    if len(places := places[found == 0]):
        order = Order(orders.CAST, points[places], points[places], targets[places], ability)
        issue(world, rows[found == 0], order, layer, queue)
    return casting.answer(world, ability, found)


@command
def learn(world: World, handles: Array, ability: int) -> Answer:
    return heroes.learn(world, world.units.living(handles), ability)


@command
def choose_talent(world: World, handles: Array, talent: int) -> Answer:
    return heroes.choose(world, world.units.living(handles), talent)


@command
def spend_points(world: World, handles: Array) -> None:
    heroes.spend_points(world, able(world, handles, "has_hero")[0])


@command
def follow_build(world: World, handles: Array, follows: bool) -> None:
    rows, _ = able(world, handles, "has_hero")
    world.units.hero_follows[rows], world.units.hero_planned[rows] = follows, 0
    world.units.forget("unplanned")


# A scenario's powers, which no player has.


@command
def add_buff(
    world: World, handles: Array, buff: int, seconds: float | None, level: int, source: Array | None, data: Array
) -> None:
    """The largest number of seconds is for ever."""
    rows, places = able(world, handles, "handle")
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
    buffs.remove(world, holding.stacks_on(world, world.units.living(handles), buff))


@command
def set_ability(world: World, handles: Array, ability: int, level: int, owned: bool) -> None:
    skills.set_level(world, world.units.living(handles), ability, level, owned=owned)


@command
def knock_back(world: World, handles: Array, origins: Array, distances: Array, seconds: Array) -> None:
    rows, places = able(world, handles, "handle")
    impacts = buffs.from_nobody(world, rows, 1)._replace(origin=origins[places])
    displacement.knock_back(world, impacts, distances[places], seconds[places])


@command
def strengthen(world: World, handles: Array, stat: int, factors: Array) -> None:
    rows, places = able(world, handles, "handle")
    world.units.strength[rows, stat] = (world.units.strength[rows, stat] * factors[places]).clip(*stats.STRENGTHS)
    buffs.restat(world, rows, [stat])


@command
def add_experience(world: World, handles: Array, amounts: Array) -> None:
    rows, places = able(world, handles, "has_hero")
    heroes.gain(world, rows, amounts[places])


@command
def add_mana(world: World, handles: Array, amounts: Array) -> None:
    units, (rows, places) = world.units, able(world, handles, "has_caster")
    units.caster_current[rows] = (units.caster_current[rows] + amounts[places]).clip(0, units.caster_mana[rows])
