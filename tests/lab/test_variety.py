"""A batch varies its games, and counts a repeated match once."""

from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app
from rts.lab import statistics
from rts.lab.batch.bundling import bundle

SCENE = "showdown.toml"
STILL = {"jitter": 0}


@pytest.fixture(autouse=True)
def sure():
    """A bot that leaves nothing to chance."""
    Path("sure.toml").write_text('scripts = ["bots.py"]\nbehaviours = ["Shoot"]')


def test_the_seed_shifts_each_seat_alike_and_only_when_asked():
    placed = [[2, 5], [18, 5]]
    assert rts.load(SCENE, 3).units.position.tolist() == placed
    shifts = np.array([rts.load(SCENE, seed, {"jitter": 0.5}).units.position for seed in range(60)]) - placed
    assert np.abs(shifts).max() <= 0.5 and len(np.unique(shifts, axis=0)) == 60
    spread = 0.5 / np.sqrt(3)  # of a uniform draw
    assert np.abs(shifts.mean(axis=0)).max() < 3.5 * spread / np.sqrt(60)
    assert shifts.std(axis=0) == pytest.approx(np.full((2, 2), spread), rel=0.25)


def test_jitter_moves_no_building_and_takes_nobody_through_a_wall():
    rows = "\n".join(["....@..............."] * 10)
    walled = Path(SCENE).read_text().replace("size = [20, 10]", f'rows = """\n{rows}\n"""')
    Path("walled.toml").write_text(walled)
    overrides = {"units.1.prefab": "depot", "units.0.count": 9}
    depot = rts.load("walled.toml", 0, overrides).view("red").units.position
    for seed in range(5):
        game = rts.load("walled.toml", seed, overrides | {"jitter": 8})
        walkers = game.view("blue").units.position
        assert ((walkers > 0) & (walkers < (4, 10))).all()
        assert (game.view("red").units.position == depot).all()


def test_a_duel_varies_its_games_and_a_kept_replay_holds_the_shift():
    duel = rts.duel(SCENE, "idle.toml", "sure.toml", 12, workers=1, keep_losses="lost")
    assert duel.distinct_games == 12 and duel.verdict == "The difference is real: sure.toml is better than idle.toml."
    replay = rts.Replay(duel.replays[2], scripts=["bots.py"])
    assert replay.verify()
    assert (replay.game_at(0).units.position == rts.load(SCENE, 1, {"jitter": 0.5}).units.position).all()


def test_one_match_played_many_times_is_no_evidence():
    duel = rts.duel(SCENE, "sure.toml", "idle.toml", 40, workers=1, overrides=STILL)
    assert (duel.wins, duel.distinct_games, duel.win_rate) == ((40, 0), 2, statistics.share([1.0]))
    assert duel.verdict.startswith("No real difference") and "38 of the 40 games repeat" in duel.verdict


@pytest.mark.parametrize(
    ("line", "repeats"),
    [
        ("tournament sure.toml idle.toml --games 10", 8),
        ("sweep --duel sure.toml idle.toml --vary fog=false --games 10", 8),
        ("sweep --vary players.blue.commander=sure.toml --set players.red.commander=idle.toml --games 10", 9),
        ("tune sure.toml --against idle.toml --vary Shoot.aim=6:8 --candidates 5 --games 2 --check-games 10", 8),
    ],
)
def test_every_command_says_when_games_repeat(line, repeats):
    command, *words = line.split()
    result = CliRunner().invoke(app, [command, SCENE, *words, "--set", "jitter=0", "--workers", "1"])
    assert f"{repeats} of the 10 games repeat" in result.stdout


def test_waves_count_a_repeated_defence_once():
    Path("siege.toml").write_text(
        '[map]\nsize = [20, 10]\n[players]\nblue = { commander = "idle.toml" }\nred = {}\n'
        '[[units]]\nprefab = "tank"\nplayer = "blue"\nat = [2, 5]\n'
        '[[waves]]\nplayer = "red"\nstart = 1\nfrom = [12, 5]\ngroups = [{ prefab = "worker" }]'
    )
    assert rts.waves("siege.toml", play=6, workers=1, seconds=60).distinct_games == 6
    still = rts.waves("siege.toml", play=6, workers=1, seconds=60, overrides=STILL)
    assert (still.distinct_games, still.rows[0].survival) == (1, statistics.share([1.0]))


def test_changing_a_bundles_numbers_is_the_same_as_reading_it_with_them():
    changed = bundle("skirmish", 0, {}).with_settings({"red": {"strike.first": 17, "think_every": 0.7}})
    read = bundle("skirmish", 0, {"players.red.commander.strike.first": 17, "players.red.commander.think_every": 0.7})
    assert changed.data == read.data


def test_tuning_is_not_disturbed_by_edits(folder):
    def spoil(*_):
        (folder / "idle.toml").write_text("half an edit")

    counts = {"candidates": 10, "check_games": 2, "workers": 1}
    tuning = rts.tune(SCENE, "sure.toml", ["idle.toml"], {"Shoot.aim": (6, 8)}, 2, progress=spoil, **counts)
    assert tuning.tuned.wins == tuning.original.wins == (2, 0)


def test_a_tuned_commander_and_its_opponent_keep_the_factions_that_they_name(tmp_path):
    counts = {"candidates": 5, "check_games": 2, "seconds": 1, "workers": 1, "results": tmp_path / "games.jsonl"}
    tuning = rts.tune("skirmish", "easy@swarm", ["easy@union"], ["strike.first"], 2, **counts)
    factions = [[spec.overrides[f"players.{team}.faction"] for team in spec.contenders] for spec in tuning.tuned.specs]
    assert factions == [["swarm", "union"]] * 2
    assert tuning.best["extends"] == "easy"
