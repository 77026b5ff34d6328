"""The four commands, as a user types them."""

import csv
import json
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app


def command(line, *more):
    return CliRunner().invoke(app, [*line.split(), *more, "--workers", "1"], catch_exceptions=False)


def report(line, *more):
    result = command(line, "--json", *more)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_duel_says_plainly_whether_the_difference_is_real():
    assert (
        "real: sharp.toml is better than blunt.toml"
        in command("duel showdown.toml blunt.toml sharp.toml --games 80").stdout
    )
    even = report("duel showdown.toml fair.toml fair.toml --games 21")
    assert (even["games"], sum(even["wins"]) + even["draws"], even["significant"]) == (22, 22, False)
    assert even["wins"][0] == even["wins"][1]


def test_names_stay_text_in_the_terminal_the_csv_and_the_chart():
    name = "=$\\frac{[bold]}$ é.toml"
    shutil.copy("sharp.toml", name)
    result = command("duel showdown.toml --games 2 --csv r.csv --chart r.svg", name, "idle.toml")
    assert name in result.stdout
    assert name in Path("r.svg").read_text(encoding="utf-8")
    with Path("r.csv").open(encoding="utf-8-sig") as file:
        assert [(row["a"], row["a_score"]) for row in csv.DictReader(file)] == [(f"'{name}", "1.0")] * 2


def test_a_tournament_ranks_the_commanders_over_every_map():
    Path("wide.toml").write_text("size = [30, 10]")
    Path("tall.toml").write_text("size = [20, 30]")
    line = "tournament showdown.toml blunt.toml sharp.toml idle.toml --games 30 --map wide.toml --map tall.toml"
    result = report(line, "--chart", "t.png")
    assert list(result["ratings"]) == ["sharp.toml", "blunt.toml", "idle.toml"]
    assert result["games"] == 3 * 2 * 30
    table = result["cross_table"]
    assert table["sharp.toml"]["idle.toml"]["value"] == 1
    assert table["sharp.toml"]["blunt.toml"]["value"] + table["blunt.toml"]["sharp.toml"]["value"] == pytest.approx(1)
    assert Path("t.png").stat().st_size > 10_000


def test_a_sweep_varies_a_prefab_and_a_seat_over_a_grid():
    line = "sweep showdown.toml --vary prefabs.gun.attack.damage=0,10 --vary players.red.commander=idle.toml,sharp.toml"
    rows = report(line, "--set", "players.blue.commander=idle.toml", "--team", "red", "--games", "3", "--seconds", "5")[
        "rows"
    ]
    assert [tuple(row.values())[:2] for row in rows] == [(d, c) for d in (0, 10) for c in ("idle.toml", "sharp.toml")]
    assert [row["win_rate"] for row in rows] == [0.5, 0.5, 0.5, 1]


def test_a_sweep_of_a_behaviours_setting_finds_its_peak():
    result = command(
        "sweep showdown.toml --duel blunt.toml fair.toml --vary A.Shoot.aim=3:11:4 --games 60 --csv s.csv --chart s.png"
    )
    with Path("s.csv").open(encoding="utf-8-sig") as file:
        rates = {row["A.Shoot.aim"]: float(row["win_rate"]) for row in csv.DictReader(file)}
    assert rates["3"] == rates["11"] < 0.5 < rates["7"]
    assert "blunt.toml's win rate" in result.stdout


@pytest.mark.slow
def test_tuning_finds_a_known_best_and_writes_a_commander_that_plays_from_another_folder():
    Path("out").mkdir()
    line = "tune showdown.toml blunt.toml --against sharp.toml --vary Shoot.aim=0:12 --candidates 18 --games 20"
    result = report(line, "--check-games", "120", "--out", "out/best.toml", "--chart", "t.pdf")
    assert abs(result["settings"]["Shoot.aim"] - 7) < 1.5
    assert "really is better" in result["verdict"]
    written = tomllib.loads(Path("out/best.toml").read_text())
    assert written == {"extends": "../blunt.toml", "Shoot": {"aim": result["settings"]["Shoot.aim"]}}
    seeds = [json.loads(entry)["seed"] for entry in Path(result["results_file"]).read_text().splitlines()[1:]]
    assert min(seeds[-240:]) > max(seeds[:-240])
    game = rts.load(
        "showdown.toml", overrides={"players.blue.commander": "out/best.toml", "players.red.commander": "idle.toml"}
    )
    game.run(10)
    assert game.winner == "blue"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("duel showdown.toml norml idle.toml", "did you mean 'normal'"),
        ("duel showdown.toml idle.toml idle.toml --games 99999999999", "1,000,000 games"),
        ("duel showdown.toml idle.toml idle.toml --chart a.bmp", ".png"),
        ("duel showdown.toml idle.toml idle.toml --csv nowhere/a.csv", "there is no folder"),
        ("duel showdown.toml idle.toml idle.toml --set players.red.team=blue", "fewer than two teams"),
        ("duel showdown.toml idle.toml idle.toml --set players.red.commander.confusion=1", "A.KEY or B.KEY"),
        ("tournament showdown.toml idle.toml idle.toml", "named twice"),
        ("sweep showdown.toml --vary fog=1:5", "FROM:TO:STEP"),
        ("sweep showdown.toml --vary prefabs.gun.helth.max=1,2", "did you mean 'health'"),
        ("tune showdown.toml blunt.toml --against idle.toml", "Shoot.aim"),
        ("tune showdown.toml blunt.toml --against idle.toml --vary Shoot.aim=-5:5", "greater than or equal to 0"),
        ("tune showdown.toml blunt.toml --against idle.toml --out idle.toml", "already there"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(line, message):
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
