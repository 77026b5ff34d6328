"""Handling soldiers in a fight, and predictions that count on it."""

import numpy as np
import pytest
from worlds import match, run_until, walled


def staged(ours, theirs, handled=True, **scene):
    """Two armies that are about to meet. Blue's has `tactics`, or nothing."""
    commander = '{ behaviours = ["tactics"], think_every = 1 }' if handled else '"human"'
    game = match(f"[players.blue]\ncommander = {commander}\n[players.red]", **{"size": (80, 40), **scene})
    for player, force, x in (("blue", ours, 50), ("red", theirs, 62)):
        for name, count in force.items():
            game.spawn(name, count, at=(x, 20), player=player)
    blue, red = game.units.owned_by("blue"), game.units.owned_by("red")
    blue.attack_move(red), red.attack_move((5, 20))
    return game, blue, red


@pytest.mark.parametrize("handled", [False, True])
def test_tanks_beat_brawlers_only_by_backing_away_and_the_prediction_knows(handled):
    ours, theirs = {"tank": 4}, {"brawler": 7}
    game, blue, red = staged(ours, theirs, handled)
    assert (game.view("blue").predict(ours, theirs, handled=handled).win > 0.5) == handled
    run_until(game, lambda: not blue or not red, 60)
    assert bool(blue) == handled


@pytest.mark.parametrize("handled", [False, True])
def test_the_prediction_is_the_same_from_the_side_of_those_who_are_kited(handled):
    tanks, brawlers = {"tank": 4}, {"brawler": 7}
    game, _, _ = staged(tanks, brawlers, handled)
    kiting = game.view("blue").predict(tanks, brawlers, handled=handled)
    chasing = game.view("red").predict(brawlers, tanks, theirs_handled=handled)
    assert chasing.win == pytest.approx(1 - kiting.win)
    assert chasing.ours_left == pytest.approx(kiting.theirs_left)


def test_guns_leave_a_harmless_building_for_the_tower_that_is_shooting_them():
    game, blue, _ = staged({"ranger": 8}, {"depot": 1})
    game.run(5)
    tower = game.spawn("turret", at=np.add(blue.center, (1, 8)), player="red")
    game.run(3)
    assert (blue.target.prefab == "turret").all() and tower.health_fraction[0] < 0.9


def test_guns_do_not_follow_a_worker_round_under_a_tower():
    game, blue, worker = staged({"ranger": 6}, {"worker": 1})
    tower = game.spawn("turret", at=(58, 26.5), player="red")
    worker.move((78, 20))
    blue.attack(worker)
    game.run(6)
    assert "worker" not in blue.target.prefab and tower.health_fraction[0] < 0.8


def test_guns_turn_on_the_healers():
    def medics_left(handled):
        game, _, red = staged({"tank": 4}, {"tank": 2, "medic": 4}, handled)
        red.hold()
        game.run(10)
        return len(red.of_type("medic"))

    assert medics_left(True) < medics_left(False)


def test_a_soldier_that_is_about_to_die_steps_back_and_a_fresh_one_stays():
    game, blue, red = staged({"tank": 2}, {"turret": 1})
    run_until(game, lambda: red.target.exists[0], 5)
    victim = blue[blue.handle == red.target.handle[0]]
    victim.damage(victim.health - 35)
    game.run(2)
    assert victim.center[0] < (blue - victim).center[0] - 1


def test_a_step_back_turns_aside_from_a_wall():
    game, blue, red = staged({"tank": 1}, {"brawler": 1}, rows=walled(80, 40, (44, 0, 49, 40)))
    run_until(game, lambda: not red, 20)
    assert abs(blue.center[1] - 20) > 2


def test_a_soldier_on_an_errand_is_left_to_it():
    game, blue, red = staged({"scout": 1}, {"brawler": 1})
    red.hold()
    blue.move((78, 23))
    run_until(game, lambda: blue.center[0] > 77, 8)
    assert red.health_fraction[0] == 1


def test_a_view_names_the_behaviours_of_its_own_commander():
    game, _, _ = staged({"tank": 1}, {"tank": 1})
    assert (game.view("blue").behaviours, game.view("red").behaviours) == (("tactics",), ())


@pytest.mark.parametrize(("gun", "steps"), [("ranger", False), ("tank", True)])
def test_only_a_heavy_gun_steps_forward_for_a_better_target(gun, steps):
    game, blue, red = staged({gun: 1}, {"tank": 1})
    red.set_stance("passive"), red.stop()
    run_until(game, lambda: blue.target.exists[0], 5)
    game.run(0.5)
    before = blue.center
    medic = game.spawn("medic", at=before + np.array((0, blue.attack_range[0] + 2)), player="red")
    medic.hold()
    game.run(1.5)
    assert (blue.center[1] > before[1] + 0.5) == steps


def test_a_healer_goes_behind_its_patient():
    game, blue, red = staged({"tank": 1}, {"turret": 1})
    run_until(game, lambda: red.target.exists[0], 5)
    medic = game.spawn("medic", at=blue.center + np.array((0, 2.5)), player="blue")
    game.run(2)
    assert medic.center[0] < blue.center[0] - 1


def test_in_close_quarters_a_soldier_turns_to_the_weaker_of_two_beside_it():
    game, blue, red = staged({"brawler": 1}, {"brawler": 1})
    red.kill()
    strong = game.spawn("brawler", at=blue.center + np.array((0.9, 0)), player="red")
    weak = game.spawn("brawler", at=blue.center - np.array((1.3, 0)), player="red")
    weak.damage(90)
    (strong | weak).hold()
    blue.attack(strong)
    run_until(game, lambda: not weak, 7)
    assert strong.health_fraction[0] > 0.7


@pytest.mark.parametrize("handled", [False, True])
def test_a_spent_brawler_leaves_the_fight_to_the_fresh(handled):
    game, blue, red = staged({"brawler": 3}, {"goliath": 1}, handled)
    spent = blue[:1]
    spent.damage(110)
    run_until(game, lambda: red.since_hit[0] < 1, 10)
    game.run(4)
    assert bool(spent) == handled


@pytest.mark.parametrize(("gun", "chaser"), [("ranger", "moth"), ("quill", "gunship")])
def test_a_spent_gun_that_is_run_down_fires_as_much_as_one_that_stands(gun, chaser):
    def chasers_health(handled):
        game, spent, red = staged({gun: 1}, {chaser: 1}, handled)
        game.spawn(gun, at=(2, 38), player="blue").hold()  # nobody is spent unless others have more health
        spent.damage(0.7 * spent.health)
        red.attack(spent)
        run_until(game, lambda: not spent, 10)
        return red.health_fraction[0]

    assert chasers_health(True) <= chasers_health(False) + 0.01 < 0.9
