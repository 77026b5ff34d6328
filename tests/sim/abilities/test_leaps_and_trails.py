"""Leaps, blinks, effects at every step, `affects`, summons that go on, and telegraphs."""

import numpy as np
import pytest
from worlds import check_invariants, match, run_until, walled

import rts

MOVES = """
[abilities]
pounce = { target = "point", range = 30, effects = [{ leap = 10, then = [
    { area = 2, then = [{ damage = 20, affects = "enemies" }, { heal = 5, affects = "allies" }, { damage = 1 }] },
] }] }
flicker = { target = "point", range = 30, effects = [{ blink = 8, then = [{ area = 2, then = [{ damage = 20 }] }] }] }
plough = { target = "point", range = 30, effects = [{ dash = 100, each_step = [{ fell_trees = 1 }] }] }
trail = { target = "point", range = 30, effects = [{ dash = 7, step = 2, each_step = [{ summon = "dummy" }] }] }
rip = { target = "unit", range = 30, effects = [{ knockback = 4.5, step = 1, each_step = [{ damage = 3 }] }] }
greet = { target = "unit", affects = "all", range = 30, effects = [{ charge = 12, then = [
    { heal = 30, affects = "allies" }, { damage = 30, affects = "enemies" }, { knockback = 2, affects = "enemies" },
] }] }
send = { target = "unit", range = 30, effects = [{ summon = "walker", send = true, then = [
    { charge = 8, then = [{ damage = 100 }] },
] }] }
mine = { target = "point", range = 30, effects = [{ summon = "dummy", then = [
    { delay = 1, then = [{ area = 2, then = [{ damage = 40 }] }, { remove = true }] },
] }] }
beam = { target = "point", range = 30, effects = [{ telegraph = 1, then = [
    { line = 10, width = 3, then = [{ damage = 15 }] },
] }] }
"""
WALL = walled(30, 20, (12, 0, 17, 20))


def caster(game, ability, at=(10, 10)):
    unit = game.spawn("walker", at=at, player="blue")
    unit.add_ability(ability)
    return unit


def plays_on_alike(game, tmp_path, seconds):
    """Play on, beside a copy that was saved and loaded."""
    game.save(tmp_path / "now.save")
    twin = rts.load(tmp_path / "now.save")
    game.run(seconds)
    twin.run(seconds)
    return twin.digest() == game.digest()


def test_a_leap_crosses_a_wall_at_its_speed_and_its_area_treats_each_side_as_told(tmp_path):
    game = match(MOVES, rows=WALL)
    unit = caster(game, "pounce")
    friend = game.spawn("dummy", at=(20, 11.5), player="blue")
    foe = game.spawn("dummy", at=(21.5, 10), player="red")
    friend.damage(50)
    unit.cast("pounce", (20, 10))
    game.run(ticks=10)
    assert unit.position.tolist() == [[15, 10]]
    unit.knock_back((15, 0), 3)
    unit.move((25, 5), queue=True)
    assert plays_on_alike(game, tmp_path, 0.5)
    assert unit.position.tolist() == [[20, 10]] and (friend.health[0], foe.health[0]) == (55, 79)
    run_until(game, lambda: unit.idle, 5)
    assert unit.distance_to((25, 5))[0] < 0.1


@pytest.mark.parametrize("ability", ["pounce", "flicker"])
def test_a_goal_in_rock_becomes_the_nearest_open_tile(ability):
    random = np.random.default_rng(3)
    is_rock = random.random((20, 20)) < 0.93
    is_rock[10, 10] = False
    game = match(MOVES, rows=["".join(np.where(row, "@", ".")) for row in is_rock])
    centres = np.argwhere(~is_rock)[:, ::-1] + 0.5
    unit = caster(game, ability, at=(10.5, 10.5))
    for goal in random.uniform(5, 16, (12, 2)):
        if is_rock[int(goal[1]), int(goal[0])]:
            unit.teleport((10.5, 10.5))
            unit.cast(ability, goal)
            game.run(seconds=1.5)
            assert unit.distance_to(goal)[0] == pytest.approx(np.hypot(*(centres - goal).T).min(), abs=0.01)
            check_invariants(game)


def test_a_blink_goes_no_further_than_its_distance():
    game = match(MOVES, rows=WALL)
    unit = caster(game, "flicker")
    foe = game.spawn("dummy", at=(19.5, 10), player="red")
    unit.cast("flicker", (28, 10))
    game.run(ticks=1)
    assert unit.position.tolist() == [[18, 10]] and foe.health[0] == 80


def test_a_building_that_rises_under_a_leap_moves_only_its_landing():
    game = match(MOVES, rows=WALL)
    unit = caster(game, "pounce")
    unit.cast("pounce", (24, 10))
    game.run(ticks=9)
    game.spawn("turret", at=(24, 10), player="blue")
    assert unit.position.tolist() == [[14.5, 10]]
    run_until(game, lambda: not unit.displaced[0], 2)
    assert unit.distance_to((24, 10))[0] < 2
    check_invariants(game)


def test_a_fast_dash_cuts_its_own_way_through_trees_and_stops_at_rock():
    game = match(MOVES, rows=[row[:22] + "@" + row[23:] for row in (row.replace("@", "T") for row in WALL)])
    unit = caster(game, "plough", at=(10, 10.5))
    unit.cast("plough", (28, 10.5))
    game.run(ticks=5)
    assert 21.5 < unit.position[0, 0] < 21.8 and game.path_length((10, 10.5), (20, 10.5)) < 11


def test_a_trail_is_laid_at_even_distances_whatever_the_ticks(tmp_path):
    game = match(MOVES)
    caster(game, "trail").cast("trail", (19, 10))
    game.run(ticks=9)
    assert plays_on_alike(game, tmp_path, 1)
    assert sorted(game.units.of_type("dummy").position[:, 0]) == pytest.approx([10, 12, 14, 16, 18], abs=0.01)


def test_each_step_lands_on_whoever_is_moved():
    game = match(MOVES)
    foe = game.spawn("walker", at=(12, 10), player="red")
    caster(game, "rip").cast("rip", foe)
    game.run(seconds=0.5)
    assert foe.position[0] == pytest.approx((16.5, 10), abs=0.002) and foe.health[0] == 100 - 5 * 3


@pytest.mark.parametrize(("player", "health", "x"), [("blue", 80, 16), ("red", 20, 18)])
def test_one_charge_helps_a_friend_and_hurts_a_foe(player, health, x):
    game = match(MOVES)
    other = game.spawn("walker", at=(16, 10), player=player)
    other.damage(50)
    caster(game, "greet").cast("greet", other)
    game.run(seconds=1)
    assert other.health[0] == health and other.position[0, 0] == pytest.approx(x, abs=0.02)


def test_a_scripts_own_affects_keeps_its_meaning():
    script = """
    from rts import Effect

    class Sting(Effect):
        sting: float = 1.0
        affects: str = "morale"

        def apply(self, game, hits):
            hits.damage(self.sting)
    """
    game = match('[abilities.a]\neffects = [{ sting = 7, affects = "pride" }]', script=script)
    unit = caster(game, "a")
    unit.cast("a")
    game.run(ticks=2)
    assert unit.health[0] == 93


def test_a_sent_unit_charges_while_its_summoner_stays(tmp_path):
    game = match(MOVES)
    unit = caster(game, "send")
    foe = game.spawn("dummy", at=(20, 10), player="red")
    assert not unit.facts("send").moves_caster[0]
    unit.cast("send", foe)
    game.run(ticks=8)
    assert plays_on_alike(game, tmp_path, 1.2)
    sent = game.units - unit
    assert not foe and sent.position[0, 0] > 19 and unit.distance_to((10, 10))[0] < 0.5


def test_a_summoned_unit_is_its_own_target(tmp_path):
    game = match(MOVES)
    foe = game.spawn("walker", at=(21.5, 10), player="red")
    caster(game, "mine").cast("mine", (20, 10))
    game.run(ticks=10)
    assert game.units.of_type("dummy") and foe.health[0] == 100
    assert plays_on_alike(game, tmp_path, 0.6)
    assert not game.units.of_type("dummy") and foe.health[0] == 60


def test_a_telegraph_marks_the_ground_that_is_then_hit(tmp_path):
    game = match(MOVES)
    foe = game.spawn("dummy", at=(19, 11.5), player="red")
    caster(game, "beam").cast("beam", (12, 10))
    game.step()
    (mark,) = game.events.of_kind("telegraphed")
    assert (mark.position.tolist(), mark.aim.tolist()) == ([[10, 10]], [[20, 10]])
    assert (mark.radius[0], mark.delay[0], foe.health[0]) == (1.5, 1, 100)
    assert plays_on_alike(game, tmp_path, 1) and foe.health[0] == 85


def test_a_telegraph_is_shown_whole_to_whoever_it_is_aimed_at():
    game = match(MOVES + '[prefabs.mole]\nextends = "walker"\nvision.range = 1', fog=True)
    game.spawn("mole", at=(15, 10), player="red")
    game.run(ticks=5)
    caster(game, "beam").cast("beam", (15, 10))
    game.step()
    (mark,) = game.view("red").events.of_kind("telegraphed")
    assert (mark.position.tolist(), mark.aim.tolist()) == ([[10, 10]], [[20, 10]])
