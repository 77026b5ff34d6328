"""A system that has nothing to do is passed over, and wakes in the very tick in which it has."""

import pytest
from worlds import match, run_until

import rts

PREFABS = """
[prefabs.mint]
extends = "dummy"
income = { rate = 40 }

[prefabs.troll]
extends = "dummy"
health = { max = 100, regen = 10 }

[prefabs.archer]
extends = "rifle"
attack = { projectile_speed = 20 }

[prefabs.lurker]
extends = "rifle"
cloak = { while_firing = false }

[buffs.brief]
seconds = 1
"""
SPAWNS_IN_A_TICK = """
from rts import system

@system(after="motion")
def open_mint(game):
    if game.tick == 24:
        game.spawn("mint", at=(20, 20), player="blue")
"""


def test_an_idle_system_is_called_once_until_units_are_added():
    game = match(PREFABS)
    game.spawn("walker", at=(5, 5), player="blue")
    heal, calls = dict(game.systems)["healing"], []
    game.systems = [("healing", lambda world: calls.append(world.tick) or heal(world))]
    game.run(ticks=40)
    game.spawn("walker", at=(9, 5), player="blue")
    game.run(ticks=40)
    assert calls == [9, 49]


def test_a_unit_that_is_spawned_in_a_tick_wakes_the_later_systems_of_that_tick():
    game = match(PREFABS, script=SPAWNS_IN_A_TICK)
    game.run(ticks=24)
    before = game.view("blue").credits
    game.step()
    assert game.view("blue").credits == before + 40 / 4


def test_the_first_buff_wakes_the_timers_and_so_does_going_back_to_a_snapshot():
    game = match(PREFABS)
    walker = game.spawn("walker", at=(5, 5), player="blue")
    game.run(1)
    without = game.snapshot()
    walker.add_buff("brief")
    buffed = game.snapshot()
    game.run(1)
    assert not game.units.buffs
    game.restore(without)
    game.run(1)
    game.restore(buffed)
    assert game.units.buffs == ["brief"]
    game.run(1)
    assert not game.units.buffs


def test_a_system_that_names_a_tick_sleeps_until_then_or_until_a_death():
    game = match(PREFABS)
    walkers = game.spawn("walker", 2, at=(5, 5), player="blue")
    calls = []
    game.systems = [*game.systems, ("napper", lambda world: calls.append(world.tick) or world.tick + 7)]
    game.run(ticks=10)
    walkers[0].kill()
    game.run(ticks=10)
    assert calls == [0, 7, 10, 17]


@pytest.mark.parametrize("scene", ["2s3z", "classic", "rescue", "skirmish"])
def test_a_match_is_the_same_if_no_system_ever_sleeps(scene):
    game = rts.load(scene, 3, {"stalemate": 20}, autoplay=True)
    sleepless = game.fork()
    sleepless.systems = [(name, lambda world, run=run: [run(world)]) for name, run in sleepless.systems]
    game.run(45)
    sleepless.run(45)
    assert game.digest() == sleepless.digest()


def test_the_first_unit_that_regenerates_wakes_regeneration():
    game = match(PREFABS)
    game.run(1)
    troll = game.spawn("troll", at=(5, 5), player="blue")
    troll.damage(50)
    game.run(2)
    assert troll.health[0] == pytest.approx(70)


def test_the_first_shot_flies_however_late_it_comes():
    game = match(PREFABS)
    archer = game.spawn("archer", at=(5, 5), player="blue")
    dummy = game.spawn("dummy", at=(25, 5), player="red")
    game.run(2)
    archer.attack(dummy)
    run_until(game, lambda: dummy.health[0] < 100, 8)


def test_with_no_fog_a_cloak_that_firing_has_lifted_comes_back():
    game = match(PREFABS)
    game.run(1)
    game.spawn("lurker", at=(5, 5), player="blue")
    game.spawn("dummy", at=(35, 35), player="red")
    dummy = game.spawn("dummy", at=(8, 5), player="red")
    red = game.view("red")
    run_until(game, lambda: len(red.enemies), 2)
    run_until(game, lambda: not dummy, 10)
    run_until(game, lambda: not red.enemies, 2)


def test_a_question_runs_out_in_a_match_that_has_no_script():
    game = match(PREFABS)
    game.run(1)
    game.choose("Which?", ["left", "right"], seconds=1, default="left")
    game.run(2)
    assert not game.choices
