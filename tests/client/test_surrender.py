"""Giving up, and being knocked out while others fight on."""

import pytest
from client.scenes import camp
from worlds import match

import rts
from rts.modes.surrender import surrender
from rts.sim.core.authority import SCENARIO

ALLY = '[players.green]\nteam = "blue"'


def heading(player):
    from rts.client.hud.match_dialogs import verdict

    assert player.session.dialog == "end"
    return verdict(player.session)[0]


def offered(player):
    return {spot.name for spot in player.app.screen.paint.spots}


def give_up(player):
    player.press("ESCAPE")
    player.click("Surrender")
    player.click("Surrender")


def test_a_surrender_is_asked_twice_ends_a_duel_and_is_in_the_replay(sit):
    player = sit(game := camp())
    player.wait(1)
    player.press("ESCAPE")
    player.click("Surrender")
    player.press("ENTER")
    assert player.session.dialog == "menu" and not game.outcome
    player.press("ESCAPE")
    give_up(player)
    assert (game.winner, heading(player)) == ("red", "DEFEAT")
    replay = rts.Replay(player.session.save_manager.replay)
    assert replay.winner == "red" and replay.fault is None and replay.verify()


def test_a_surrender_leaves_allies_to_fight_on_and_plays_again_from_the_replay(sit):
    player = sit(game := camp(("depot", "green", 30, 20), extra=ALLY))
    player.wait(0.5)
    give_up(player)
    assert heading(player) == "YOU ARE OUT" and not game.view("blue").units and not game.outcome
    player.click("Keep watching")
    player.wait(0.5)
    player.press("ESCAPE")
    assert "Surrender" not in offered(player)
    player.session.save_manager.end()
    replay = rts.Replay(player.session.save_manager.replay)
    assert replay.verify() and replay.game_at(game.tick - 1).units.owner.tolist() == game.units.owner.tolist()


def test_a_player_who_loses_everything_in_a_team_is_told_once_and_keeps_the_teams_fog(sit):
    player = sit(game := camp(("depot", "green", 30, 20), extra=ALLY))
    game.units.of_type("base").kill()
    player.wait(0.2)
    assert player.session.dialog is None  # the workers could build again
    game.units.owned_by("blue").kill()
    player.wait(0.2)
    assert heading(player) == "YOU ARE OUT" and {"Keep watching", "Main menu"} <= offered(player)
    player.click("Keep watching")
    player.wait(1)
    assert player.session.dialog is None
    assert game.units.owned_by("red").handle[0] not in player.session.field.visible_units.handle
    game.units.owned_by("red").kill()
    player.wait(0.2)
    assert heading(player) == "VICTORY"


def test_in_a_free_for_all_the_others_play_on():
    game = camp(("depot", "green", 30, 20), extra="[players.green]")
    surrender(game.world, SCENARIO, 0)
    game.run(1)
    assert not game.outcome and sorted(set(game.units.owner) - {""}) == ["green", "red"]


@pytest.mark.parametrize(("more", "ending"), [("", ("victory", "red")), ("[players.green]", ("defeat", None))])
def test_a_mission_with_no_rule_of_victory_is_lost(more, ending):
    game = match(more)
    surrender(game.world, SCENARIO, 0)
    assert (game.outcome, game.winner) == ending


@pytest.mark.parametrize("is_down", [False, True])
def test_a_hero_that_surrenders_in_the_lanes_never_comes_back(is_down, tmp_path):
    game = rts.load("lanes", 1, autoplay=False)
    name = game.world.humans[0]
    game.run(1)
    if is_down:
        game.units.owned_by(name).kill()
    surrender(game.world, SCENARIO, game.players.index(name))
    game.save(tmp_path / "a.save")
    game = rts.load(tmp_path / "a.save")
    game.run(20)
    assert not game.outcome and not game.view(name).units and name not in game.fallen.owner
