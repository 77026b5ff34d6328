"""The commands for heroes. See `rts.sim.core.commands`."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.heroes import buyback, heroes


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


def _can_buy_back(world: World, issuer: Authority, fallen: Array) -> CommandResult:
    return _best([buyback.check(world, place) for place in buyback.places_of(world, issuer, fallen).tolist()])


@command(predicate=_can_buy_back, for_brains=False)
def buy_back(world: World, issuer: Authority, handles: Array, fallen: Array) -> CommandResult:
    """`handles` are the selection's living units, which need no buying back."""
    waiting = world.off_map.unit[buyback.places_of(world, issuer, fallen)]
    return _best([buyback.buy_back(world, handle) for handle in waiting.tolist()])


def _best(answers: list[CommandResult]) -> CommandResult:
    if not answers:
        return CommandResult("None of them is a hero that is waiting to come back")
    return YES if any(answers) else answers[0]


@scenario_power()
def add_experience(world: World, handles: Array, amounts: Array) -> None:
    rows, places = rows_with(world, handles, "has_hero")
    heroes.gain(world, rows, amounts[places])


@scenario_power()
def set_respawn(world: World, handles: Array, fallen: Array, at: Array) -> None:
    world.units.hero_home[rows_with(world, handles, "has_hero")[0]] = at
    world.off_map.hero_home[np.isin(world.off_map.unit, fallen).nonzero()[0]] = at
