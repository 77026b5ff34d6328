"""The commands for heroes. See `rts.sim.core.commands`."""

from rts.engine.ecs.table import Array
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.heroes import heroes


def _can_learn(world: World, handles: Array, ability: int) -> CommandResult:
    return heroes.can_learn(world, world.units.live_rows(handles), ability)[1]


@command(predicate=_can_learn)
def learn(world: World, issuer: Authority, handles: Array, ability: int) -> CommandResult:
    return heroes.learn(world, world.units.live_rows(handles), ability)


def _can_choose(world: World, handles: Array, talent: int) -> CommandResult:
    return heroes.can_choose(world, world.units.live_rows(handles), talent)[1]


@command(predicate=_can_choose)
def choose_talent(world: World, issuer: Authority, handles: Array, talent: int) -> CommandResult:
    return heroes.choose(world, world.units.live_rows(handles), talent)


@command()
def spend_points(world: World, issuer: Authority, handles: Array) -> CommandResult:
    heroes.spend_points(world, rows_with(world, handles, "has_hero")[0])
    return YES


@command()
def follow_build(world: World, issuer: Authority, handles: Array, follows: bool) -> CommandResult:
    rows, _ = rows_with(world, handles, "has_hero")
    world.units.hero_follows[rows] = follows
    world.units.hero_planned[rows] = 0
    world.units.invalidate()
    return YES


@scenario_power()
def add_experience(world: World, handles: Array, amounts: Array) -> None:
    rows, places = rows_with(world, handles, "has_hero")
    heroes.gain(world, rows, amounts[places])
