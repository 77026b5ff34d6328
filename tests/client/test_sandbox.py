"""The sandbox, in the window."""

import json

import numpy as np
from typer.testing import CliRunner

import rts
from rts.cli import app
from rts.match.replay.replay import Replay


def test_a_scene_is_built_in_the_sandbox_saved_and_run_with_no_window(sit, data):
    player = sit(None)
    player.click("Sandbox")
    player.press("ENTER")
    for where in "Erase", "Erase everything", "Units", "prefab tank", (26, 20), "side >", "prefab brawler", (30, 20):
        player.click(where)
    player.click("Ground")
    player.drag((40.5, 16.5), (40.5, 23.5))
    player.click("Places")
    player.press(*"GATE")
    player.click((36, 18))
    player.click("Save")
    player.press(*"DUEL", "ENTER")
    text = (path := data / "scenes" / "duel.toml").read_text()
    assert '{ prefab = "tank", player = "blue", count = 5, at = [26, 20] },' in text and "victory" not in text

    game = rts.load(path)
    assert game.units.prefab.tolist() == ["tank"] * 5 + ["brawler"] * 5 and game.places == {"gate": (36, 18)}
    assert (game.world.scene.layout.tiles[16:24, 39:42] == ord("@")).all()
    assert json.loads(CliRunner().invoke(app, ["run", str(path), "--json"]).stdout)["outcome"] == "victory"

    path.write_text("# mine")
    player.press("ENTER")
    assert path.read_text() == "# mine"
    player.click("Replace it")
    assert path.read_text() == text


def test_a_curve_is_dragged_a_side_taken_and_the_fight_rewound_with_valid_replays(sit):
    player = sit(rts.load("sandbox"))
    start = player.session.game.units.position.copy()
    player.press("F7", "F7")
    assert player.session.game.tick == 2 and player.session.game_clock.paused
    player.click("Minds")
    player.click(player.session.game.units[0])
    x, y = player.pixel("curve health 1")
    player.drag_pixels((x, y), (x - 500, y))
    player.click("Sides")
    player.click("Play red")
    player.press("F3")
    player.wait(1)
    first = player.session.save_manager.replay

    player.press("F8")
    game = player.session.game
    assert game.tick == 0 and np.array_equal(game.units.position, start) and game.world.humans == ["red"]
    assert game.prefabs["skirmisher"].brain.parts[0].settings["considerations"][0]["logistic"] == [0.9, 0]
    player.click("Erase")
    player.click(game.units[0])
    player.press("F7")
    player.session.save_manager.end()
    assert (
        len(game.units) < len(start) and Replay(first).verify() and Replay(player.session.save_manager.replay).verify()
    )
