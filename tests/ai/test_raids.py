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


def test_workers_run_from_slower_guns_that_stand_behind_the_fields():
    def survivors(dodges):
        game, me = home("militia", settings=f", militia = {{ dodges = {dodges}, every = 1 }}")
        red(game, "tank", 2, (8.4, 20)).hold()
        game.run(12)
        return len(me.workers)

    assert survivors("true") >= 7 and survivors("false") <= 4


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
