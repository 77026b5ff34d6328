"""Files that a released version stored open whole. They were made by that version, and are never made again.

Beside each scene's save and replay, a JSON file has the facts that the release itself read from them.
"""

import json
import shutil
from pathlib import Path

import platformdirs
import pytest
from facts import match_facts, replay_facts

import rts
from rts.client.settings import Settings
from rts.lab.batch.journal import Journal
from rts.sim.orders.kinds import CAST

RELEASE = Path(__file__).with_name("fixtures") / "0.1.0"
SCENES = ["battle", "classic", "dungeon", "lanes", "rescue", "sandbox", "skirmish", "survival"]


def held(scene, kind):
    return json.loads((RELEASE / f"{scene}.json").read_text(encoding="utf-8"))[kind]


@pytest.mark.parametrize("scene", SCENES)
def test_a_released_save_holds_what_it_held(scene):
    assert match_facts(rts.load(RELEASE / f"{scene}.save")) == held(scene, "save")


@pytest.mark.parametrize("scene", SCENES)
def test_a_released_save_plays_on_and_saves_again(scene, tmp_path):
    game = rts.load(RELEASE / f"{scene}.save")
    start = game.tick
    game.run(ticks=60)
    game.save(tmp_path / "again.save")
    again = rts.load(tmp_path / "again.save")
    for match in (game, again):
        match.run(ticks=40)
    assert game.tick == start + 100
    assert again.digest() == game.digest()


@pytest.mark.parametrize("scene", SCENES)
def test_a_released_replay_shows_what_it_showed(scene):
    replay = rts.Replay(RELEASE / f"{scene}.replay")
    assert replay.fault is None
    assert replay_facts(replay) == held(scene, "replay")


@pytest.mark.parametrize("scene", SCENES)
def test_a_released_replay_can_be_taken_over(scene):
    replay = rts.Replay(RELEASE / f"{scene}.replay")
    game = replay.game_at(replay.first_tick)
    assert len(game.units) == len(replay.frame(replay.first_tick).units.position)
    game.run(ticks=5)
    assert game.tick == replay.first_tick + 5


@pytest.mark.parametrize("scene", ["classic", "rescue", "sandbox"])
def test_a_released_replay_still_plays_out_as_it_did(scene):
    """So it can be taken over at any tick. The other scenes lean on shipped bots and scripts, which may change."""
    assert rts.Replay(RELEASE / f"{scene}.replay").verify()


def test_a_released_replays_commands_are_played_again():
    """Its player trains, builds, gathers, repairs, walks, attacks, learns and casts, and a script spawns and hits."""
    replay = rts.Replay(RELEASE / "commands.replay")
    assert replay.verify().checks == 12
    assert replay.verify()
    game = replay.game_at(replay.last_tick)
    assert game.units.of_type("pyromancer").order.tolist() == ["cast"]


def test_a_released_cast_order_keeps_its_ability():
    replay = rts.Replay(RELEASE / "commands.replay")
    game = replay.game_at(replay.last_tick)
    world = game.world
    present = world.units.order_ability[world.units.order_kind == CAST]
    waiting = world.queued.ability[world.queued.kind == CAST]
    assert [world.ability_catalog.ability_names[number] for number in (*present, *waiting)] == [
        "eruption",
        "flame_wave",
    ]


def test_released_settings_are_all_kept(tmp_path, monkeypatch):
    shutil.copy(RELEASE / "settings.toml", tmp_path)
    monkeypatch.setattr(platformdirs, "user_config_path", lambda *_, **__: tmp_path)
    settings = Settings()
    assert settings.problems == []
    assert (settings.volume, settings.scale) == (35, 150)
    assert (settings.hints, settings.edge_scroll, settings.full_screen) == (False, False, True)
    assert (settings.keymap.keys["scroll_up"], settings.keymap.keys["skip_back"]) == ("J", "UP")


def test_released_batch_results_are_all_read(tmp_path):
    journal = Journal(Path(shutil.copy(RELEASE / "results.jsonl", tmp_path)))
    journal.close()
    results = [(result.winner, result.seconds) for result in journal.results.values()]
    assert results == [("blue", 252.0), ("red", 255.7), ("blue", 250.95), ("red", 252.35)]
