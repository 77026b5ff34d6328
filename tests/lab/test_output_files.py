"""The commands replace only their own kind of file, and refuse before they play."""

import ntpath
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app
from rts.lab import charts, tune

DUEL = "duel showdown.toml sharp.toml idle.toml --games 2 --workers 1"
TUNE = "tune showdown.toml blunt.toml --against idle.toml --vary Shoot.aim --workers 1"
RUN = "run showdown.toml --seconds 1"


def command(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"{RUN} --save", "notes.txt"),
        (f"{RUN} --save", "notes.save"),
        (f"{RUN} --record", "Upper.TOML"),
        (f"{DUEL} --csv", "budget.csv"),
        (f"{DUEL} --chart", "photo.png"),
        (f"{TUNE} --out", "mine.toml"),
        ("waves classic --chart", "drawing.svg"),
        ("bench spatial --csv", "points.csv"),
    ],
)
def test_an_unrelated_file_is_left_alone_and_nothing_is_played(folder, line, name):
    Path(name).write_text("precious")
    result = command(f"{line} {name}")
    assert (result.exit_code, result.stdout) == (2, "") and "--force" in result.stderr
    assert Path(name).read_text() == "precious" and not (folder / "data").exists()


def test_a_save_replaces_a_save_and_a_replay_does_so_only_by_force():
    assert command(f"{RUN} --save a").exit_code == command(f"{RUN} --save a").exit_code == 0
    assert command(f"{RUN} --record a").exit_code == 2 and rts.load("a").time == 1
    assert command(f"{RUN} --record a --force").exit_code == command(f"{RUN} --record a").exit_code == 0


def test_tables_and_charts_replace_earlier_ones():
    Path("a.csv").write_text("precious")
    assert command(f"{DUEL} --results r.jsonl --csv a.csv --force").exit_code == 0
    assert command(f"{DUEL} --results r.jsonl --csv a.csv").exit_code == 0
    duel = rts.duel("showdown.toml", "sharp.toml", "idle.toml", 2, workers=1, results="r.jsonl")
    for name in ("a.png", "a.SVG", "a.pdf"):
        charts.draw(duel, name)
        charts.draw(duel, name)


@pytest.mark.parametrize("options", ["--csv a.png --chart a.png", "--csv a --results ./a --force"])
def test_one_file_cannot_be_two_outputs(options):
    assert "named twice" in command(f"{DUEL} {options}").stderr


def test_a_tuned_commander_never_replaces_one_that_it_extends():
    Path("heir.toml").write_text('extends = "blunt.toml"')
    result = command("tune showdown.toml heir.toml --against idle.toml --vary Shoot.aim --out blunt.toml --force")
    assert result.exit_code == 2 and "extends this file" in result.stderr


def test_a_commander_on_another_drive_is_named_by_its_whole_path(folder, monkeypatch):
    tuning = rts.tune(
        "showdown.toml",
        "blunt.toml",
        ["idle.toml"],
        ["Shoot.aim"],
        2,
        candidates=5,
        check_games=2,
        seconds=1,
        workers=1,
    )
    tuning.write("tuned.toml")
    assert tomllib.loads(Path("tuned.toml").read_text())["extends"] == "blunt.toml"
    drives = SimpleNamespace(relpath=lambda file, start: ntpath.relpath(f"C:{file}", f"D:{start}"))
    monkeypatch.setattr(tune, "os", SimpleNamespace(path=drives))
    tuning.write("tuned.toml")
    assert tomllib.loads(Path("tuned.toml").read_text())["extends"] == (folder / "blunt.toml").resolve().as_posix()


def test_a_new_scene_replaces_files_only_by_force():
    Path("script.py").write_text("precious")
    assert command("new .").exit_code == 2 and not Path("scene.toml").exists()
    assert command("new . --force").exit_code == 0 and "rts" in Path("script.py").read_text()
