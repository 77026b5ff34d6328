"""What `hard` does about flyers and drops, which an army at the front cannot stop."""

import numpy as np
import pytest
from worlds import match, run_until


def home(*behaviours, settings="", credits=0):
    """Blue has these behaviours, and a base with an arc of four fields and eight workers."""
    commander = f"{{ behaviours = {list(behaviours)}, think_every = 0.5 {settings} }}"
    game = match(
        f"[players.blue]\ncommander = {commander}\nstart = [20, 20]\ncredits = {credits}\n"
        "[players.red]\nstart = [72, 20]",
        size=(80, 40),
        fog=True,
    )
    game.spawn("base", at=(20, 20), player="blue")
    for place in ((13, 19), (13, 21), (15, 15), (15, 25)):
        game.spawn("field", at=place)
    game.spawn("worker", 8, at=(16, 20), player="blue").gather((13, 20))
    return game, game.view("blue")


def red(game, prefab, count, at):
    return game.spawn(prefab, count, at=at, player="red")


@pytest.mark.parametrize(("visitor", "towers"), [("gunship", 1), ("airlifter", 1), ("spotter_drone", 0), ("tank", 0)])
def test_a_raider_brings_a_tower_that_covers_every_field(visitor, towers):
    game, me = home("shelter", credits=150)
    game.spawn("barracks", at=(26, 26), player="blue")
    red(game, visitor, 1, (28, 20)).set_stance("passive")
    game.run(8)
    built = me.buildings.of_type("turret")
    assert len(built) == towers
    assert all(me.fields.distance_to(tower).max() < me.prefabs["turret"].attack.range for tower in built)


@pytest.mark.parametrize("place", [(8.4, 20), (10, 13), (10, 27), (19, 12.5)])
def test_workers_keep_out_of_the_range_of_guns_and_go_back_when_those_have_gone(place):
    def survivors(*behaviours):
        game, me = home("gather", *behaviours)
        tanks = red(game, "tank", 2, place)
        tanks.hold()
        game.run(30)
        tanks.kill()
        game.run(8)
        assert len(me.workers.doing("gather")) == len(me.workers)
        return len(me.workers)

    assert survivors("evade") >= 7 and survivors() <= 6


def test_workers_outrun_slower_guns_that_follow_them():
    game, me = home("gather", "evade")
    tanks = red(game, "tank", 2, (4, 20))
    for _ in range(10):
        tanks.attack(me.workers.closest_to(tanks.center))
        game.run(1)
    assert len(me.workers) == 8


def test_workers_do_not_run_from_what_cannot_shoot_them():
    game, me = home("gather", "evade")
    red(game, "airlifter", 1, (12, 20)), red(game, "medic", 1, (10, 20))
    game.run(5)
    assert len(me.workers.doing("gather")) == 8


@pytest.mark.parametrize(("raiders_at", "leaves"), [((11, 20), True), ((21.5, 17), False)])
def test_workers_leave_for_another_base_only_if_the_way_is_clear(raiders_at, leaves):
    game, me = home("militia")
    game.spawn("base", at=(50, 14), player="blue"), game.spawn("field", at=(44, 10))
    red(game, "gunship", 4, raiders_at).set_stance("passive")
    game.run(3)
    assert (me.workers.destination[:, 0] > 40).any() == leaves


def test_workers_do_not_chase_what_is_faster():
    game, me = home("militia")
    mite = red(game, "mite", 1, (28, 16))
    mite.set_stance("passive")
    mite.patrol((28, 24))
    game.run(6)
    assert len(me.workers.doing("gather")) == 8


@pytest.mark.parametrize(("raiders", "guards", "is_kept"), [(4, 0, False), (1, 6, True)])
def test_a_foundation_that_cannot_be_saved_is_cancelled_for_most_of_its_price(raiders, guards, is_kept):
    game, me = home("salvage", "hasten", credits=400)
    me.workers.stop()
    me.build("base", at=(40, 20))
    run_until(game, lambda: me.buildings.unfinished.health.sum() > 900, 60)
    credits = me.credits
    if guards:
        game.spawn("tank", guards, at=(36, 26), player="blue")
    red(game, "tank", raiders, (46, 20)).attack(me.buildings.unfinished)
    game.run(4)
    assert me.count("base") == 1 + is_kept
    assert is_kept or me.credits > credits + 200


@pytest.mark.parametrize("delay", [0, 0.5])
def test_a_foundation_that_was_cancelled_in_the_same_think_gets_no_more_hands(delay):
    game, me = home("salvage", "hasten", credits=400, settings=', hasten = { every = 0, channel = "workers" }')
    me.build("base", at=(30, 20))
    run_until(game, lambda: me.buildings.unfinished, 30)
    game.run(4 + delay)
    red(game, "tank", 2, (37, 20)).attack(me.buildings.unfinished)
    game.run(4)
    assert me.count("base") == 1 and not me.workers.doing("repair")


def test_builders_leave_a_foundation_to_raiders_and_no_others_are_sent():
    game, me = home("gather", "evade", "hasten", credits=400)
    me.build("base", at=(45, 20))
    run_until(game, lambda: me.buildings.unfinished, 30)
    red(game, "tank", 2, (45, 29)).move((45, 24))
    game.run(20)
    assert len(me.workers) == 8 and not me.workers.doing("repair")


def test_walkers_do_not_follow_a_flyer_away_from_home():
    def strayed(*behaviours):
        game, _ = home("gather", *behaviours)
        rangers = game.spawn("ranger", 4, at=(24, 20), player="blue")
        bait = red(game, "gunship", 1, (31, 20))
        bait.set_stance("passive")
        rangers.attack_move((24, 23))
        for _ in range(60):
            bait.move(np.minimum((rangers.position[:, 0].max() + 8.5, 20), 78))
            game.run(0.1)
            rangers.idle.attack_move((24, 23))
        return rangers.center[0] - 24

    assert strayed("keep_course") < 4 < strayed()


def test_walkers_that_a_flyer_has_caught_turn_and_shoot():
    game, _ = home("keep_course")
    rangers = game.spawn("ranger", 5, at=(60, 20), player="blue")
    gunship = red(game, "gunship", 1, (64, 20))
    rangers.move((24, 20))
    gunship.attack(rangers[0])
    run_until(game, lambda: not gunship, 5)
    assert len(rangers) >= 4 and rangers.center[0] > 50


@pytest.mark.parametrize(("seconds", "builders"), [(0, 1), (7, 3)])
def test_more_hands_go_to_a_tower(seconds, builders):
    game, me = home("hasten", settings=f", hasten = {{ tower_seconds = {seconds}, every = 1 }}", credits=150)
    game.spawn("barracks", at=(26, 26), player="blue")
    me.build("turret", at=(20, 26))
    run_until(game, lambda: me.buildings.unfinished, 6)
    game.run(1.5)
    assert len(me.workers.doing("repair")) == builders
