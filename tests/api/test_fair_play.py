"""A player sees only what its team sees, and orders only its own, by every route."""

import numpy as np
import pytest
from worlds import match, run_until

import rts

SNIPER = """
[prefabs.sniper]
extends = "rifle"
vision = { range = 25 }
attack = { range = 20, projectile_speed = 40, splash = 1 }
"""


@pytest.fixture
def game():
    game = match('[players.green]\nteam = "blue"' + SNIPER, fog=True)
    for player, x in (("blue", 5), ("green", 7), ("red", 12), ("red", 35)):
        game.spawn("walker", at=(x, 5), player=player)
    game.step()
    return game


def test_a_kept_enemy_leaves_the_selection_when_it_enters_the_fog(game):
    me = game.view("blue")
    kept, sighting = me.enemies, me.units.nearest_enemy
    assert kept.position.tolist() == [[12, 5]] and len(me.units | game.units) == 3
    game.units.owned_by("red").move((35, 30))
    game.run(5)
    assert not kept and not me.enemies and not me.units.nearest_enemy and not me.units.enemies_within(100)
    with pytest.raises(RuntimeError, match="out of date"):
        _ = sighting.position


@pytest.mark.parametrize("whose", ["enemies", "allies"])
def test_orders_to_others_units_do_nothing(game, whose):
    me = game.view("blue")
    me.units.stop()  # any order from outside puts a stalemate off, which is state too
    theirs, before = getattr(me, whose), game.digest()
    theirs.move((1, 1)), theirs.attack_move([(1, 1)]), theirs.patrol((1, 1)), theirs.move_away((1, 1), 3)
    theirs.attack(me.units), theirs.follow(me.units), theirs.hold(), theirs.set_stance("passive")
    theirs.gather((1, 1)), theirs.repair(me.units), theirs.rally((1, 1)), theirs.cancel()
    assert theirs and game.digest() == before


def test_a_player_cannot_spend_through_anothers_buildings_or_workers():
    game = rts.load("skirmish", overrides={"fog": False})
    me = game.view("blue")
    assert not me.train("worker", at=me.enemies) and not me.build("depot", by=me.enemies) and me.credits == 200


@pytest.mark.parametrize(
    "deed",
    [
        "me.enemies.kill()", "me.enemies.damage(1)", "me.units.heal(1)", "me.enemies.give_to('blue')",
        "me.enemies.idle", "me.enemies.order", "me.enemies.destination", "me.enemies.target", "me.enemies.queue_length",
        "me.enemies.nearest_enemy", "me.enemies.enemies_within(9)", "me.enemies.get('navigation', 'goal')",
        "(me.units | me.enemies).doing('move')", "me.units.get('body', 'seen_by')", "me.units.get('body', 'hit_by')",
        "me.units.get('vision', 'enemy')",
    ],
)  # fmt: skip
def test_powers_and_secrets_are_refused(game, deed):
    with pytest.raises(PermissionError):
        eval(deed, {"me": game.view("blue")})


@pytest.mark.parametrize("name", ["terrain", "visible", "explored"])
def test_the_map_cannot_be_written_to(game, name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(game.view("blue"), name)[0, 0] = False


def test_events_do_not_give_a_hidden_shooter_away(game):
    me, sniper = game.view("blue"), game.spawn("sniper", at=(5, 22), player="red")
    run_until(game, lambda: me.units.health[0] < 100, 3)
    events = {event.kind: event for event in me.events}
    assert events.keys() == {"damaged", "exploded"}
    assert (events["damaged"].source.tolist(), events["damaged"].source_owner.tolist()) == ([0], [""])
    assert events["exploded"].handle.tolist() == [0]
    assert next(game.events.of_kind("damaged")).sources.handle == sniper.handle


def test_a_commander_plays_alike_in_two_worlds_that_differ_only_under_the_fog():
    def play(hidden):
        game = rts.load("skirmish", 4, {"players.blue.commander": "normal", "players.red.commander": "human"})
        game.spawn("tank", hidden, at=(76, 24), player="red")
        game.run(120)
        me = game.view("blue")
        return me.credits, me.units.prefab.tolist(), np.hstack((me.units.position, me.units.destination)).tolist()

    assert play(0) == play(7)
