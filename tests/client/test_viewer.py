"""Watching replays in a real window."""

from dataclasses import replace

import numpy as np
import pytest
from client.player import RealPlayer
from client.scenes import camp

import rts
from rts.client.battlefield.prefab_visuals import PrefabVisuals

SCRIPT = """
    import rts

    @rts.system(after="health")
    def interest(game):
        game.add_credits("blue", 1)
"""


def record(path, **scene):
    """Seventy seconds. At the 20th, a tank sets out to kill blue's two workers."""
    game = camp(("tank", "red", 40, 16), **scene)
    with game.record(path):
        game.run(20)
        game.view("red").army.attack_move((9, 15))
        game.run(12)
        game.units.of_type("worker").kill()
        game.run(38)
    return game


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    record(path := tmp_path_factory.mktemp("viewer") / "raid.replay")
    return path


def on_timeline(player, share):
    rect = player.app.screen.timeline.rect
    return rect.left + share * rect.width, rect.middle[1]


def owners(player):
    return set(player.session.field.visible_units.owner.tolist())


def test_the_timeline_scrubs_both_ways_with_a_real_mouse(sit, xdotool, path):
    player = sit(replay := rts.Replay(path), RealPlayer, looks=True)
    player.press("SPACE")
    start = player.screenshot()[40:400]
    for to in 0.9, 0.25:
        player.drag_pixels(on_timeline(player, 0.5), on_timeline(player, to))
        frame = player.session.field.frame
        assert frame.tick == pytest.approx(1400 * to, abs=3) and frame.totals[0, -1] == (2 if to > 0.5 else 0)
        assert np.array_equal(frame.units.position, replay.frame(frame.tick).units.position)
    player.drag_pixels(on_timeline(player, 0.5), (60, 300))
    assert player.session.tick == 0 and np.array_equal(player.screenshot()[40:400], start)


def test_keys_move_through_time(sit, path):
    player = sit(rts.Replay(path))

    def after(*keys, hold=""):
        player.press(*keys, hold=hold)
        return player.session.field.frame.tick

    player.press("EQUAL", "EQUAL")
    player.wait(1)
    assert [after(), after("L"), after("PERIOD"), after("COMMA", hold="shift")] == [40, 240, 241, 221]
    player.wait(1)
    assert [after(), after("J", "J"), after("L", hold="shift"), after("END"), after("SPACE")] == [221, 0, 1200, 1400, 0]
    fight = after("N")
    assert player.session.field.frame.totals[0, -1] == 0 < player.session.replay.frame(fight + 60).totals[0, -1]
    player.press("F", "F1")
    assert player.session.dialog == "help"


def test_each_players_eyes_show_only_what_that_player_saw(sit, path):
    player = sit(rts.Replay(path))
    assert owners(player) == {0, 1, 2}
    player.click("eyes 1")
    assert owners(player) == {0, 2}
    player.click((14, 10))
    assert len(player.selected) == 1
    player.press("2")
    assert owners(player) - {2} == {1} and not player.selected
    player.wait(1)
    assert owners(player) - {2} == {1}
    player.press("TAB")
    assert owners(player) == {0, 1, 2}


def test_taking_over_goes_on_from_that_tick_as_that_player_and_is_recorded(sit, path, data):
    player = sit(replay := rts.Replay(path))
    player.press("L", "L", "PERIOD", "T")
    assert player.notices == ["To take over, first choose a player's eyes"]
    player.press("2")
    player.click("take over")
    game = player.session.game
    assert (game.tick, game.world.humans, player.session.game_clock.paused) == (401, ["red"], True)
    assert np.array_equal(game.units.position, replay.game_at(401).units.position)
    player.press("F2", "H", "F3")
    player.wait(10)
    player.press("F5", "F9")
    assert list(player.session.controller.view.army.order) == ["hold"]
    player.leave()
    assert [bool(rts.Replay(made).verify()) for made in data.glob("replays/*")] == [True]


def test_with_a_changed_script_it_plays_and_offers_the_nearest_stored_moment(sit, tmp_path):
    script = record(tmp_path / "a.replay", script=SCRIPT).world.scene.path.with_name("script.py")
    script.write_text(script.read_text().replace('"blue", 1', '"blue", 2'))
    player = sit(rts.Replay(tmp_path / "a.replay", scripts=[script]))
    assert player.app.screen.cautions[0].startswith("Note: script.py has changed")
    player.press("1", "L", "L", "L", "L")
    player.wait(1)
    assert player.session.field.frame.totals[0, 0] == 1000 + 811  # the last frame before tick 820
    player.press("T")
    assert "no longer plays as it was recorded" in player.session.error
    player.click("Take over at 1:00")
    assert player.session.game.tick == 1201

    unnamed = sit(rts.Replay(tmp_path / "a.replay"))
    unnamed.press("1", "T")
    assert "--script script.py" in unnamed.session.error and unnamed.session.offer is None


def test_a_file_that_is_cut_short_says_so_and_plays(sit, path, tmp_path):
    (tmp_path / "cut.replay").write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    player = sit(rts.Replay(tmp_path / "cut.replay"))
    player.press("END")
    assert "truncated" in player.app.screen.cautions[0] and 0 < player.session.field.frame.tick < 1400


def test_damage_anywhere_in_the_file_is_told_and_never_a_crash(sit, path, tmp_path):
    whole = path.read_bytes()
    for share in 0.55, 0.7, 0.85:
        at = int(len(whole) * share)
        (tmp_path / f"{share}.replay").write_bytes(whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :])
        player = sit(rts.Replay(tmp_path / f"{share}.replay"))
        player.press("1", "F", *"LLLLLLL")
        player.press("P", "END")
        assert "corrupted" in " ".join(player.app.screen.cautions + player.notices)


def test_the_end_screen_leads_to_the_replay(sit):
    player = sit(game := camp())
    player.wait(1)
    game.units.owned_by("red").kill()
    player.wait(1)
    player.click("Watch the replay")
    replay = player.session.replay
    assert (replay.winner, replay.last_tick, player.app.screen.cautions) == ("blue", game.tick, [])


def test_an_unknown_shape_is_drawn_as_a_plain_one(path):
    match_info = rts.Replay(path).match_info

    def shapes(*names):
        kinds = [next(kind for kind in match_info.kinds if kind.name == name) for name in ("tank", "base", "field")]
        kinds = [kind._replace(shape=name) for kind, name in zip(kinds, names, strict=True)]
        return PrefabVisuals(replace(match_info, kinds=kinds)).shape.tolist()

    assert shapes("dragon", "castle", "geyser") == shapes("unit", "building", "field")


def test_the_inspector_opens_on_a_live_copy_and_leads_back(sit, path):
    player = sit(replay := rts.Replay(path))
    viewer = player.app.screen
    player.session.seek(30)
    player.settle()
    player.click(player.session.field.visible_units.position[0])
    selected = player.selected
    player.press("F4")
    assert player.session.game.digest() == replay.game_at(30).digest() and player.session.seat is None
    assert {player.app.screen.inspection.unit} == selected
    player.press("ESCAPE")
    player.click("Back to the replay")
    assert player.app.screen is viewer and player.session.tick == 30
