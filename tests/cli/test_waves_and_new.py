import json
import runpy

import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def starter(tmp_path):
    assert command("new", tmp_path / "my waves").exit_code == 0
    return tmp_path / "my waves" / "scene.toml"


def test_a_new_scene_checks_runs_and_is_never_written_over(starter):
    assert command("check", starter.parent).exit_code == 0
    report = json.loads(command("run", starter, "--json").stdout)
    assert (report["winner"], report["waves"]["survived"]) == ("blue", 2)
    starter.write_text("mine")
    assert command("new", starter.parent).exit_code == 2 and starter.read_text() == "mine"


@pytest.mark.parametrize("template", ["waves", "maze", "faction", "mission"])
def test_each_template_checks_and_passes_its_own_tests(template, tmp_path):
    assert command("new", tmp_path, "--template", template).exit_code == 0
    assert command("check", tmp_path).exit_code == 0
    tests = [test for name, test in runpy.run_path(str(tmp_path / "test_scene.py")).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


def test_the_schema_takes_every_shipped_scene_and_catches_a_slip(starter):
    import tomllib

    import jsonschema

    from rts.content.files import shipped_scenes

    validator = jsonschema.Draft7Validator(json.loads(starter.with_name("scene.schema.json").read_text()))
    for path in (starter, *shipped_scenes().values()):
        validator.validate(tomllib.loads(path.read_text()))
    assert not validator.is_valid(tomllib.loads(starter.read_text().replace("repeat =", "repaet =")))


def test_waves_prints_a_table_plays_seeds_and_draws_a_chart(starter, tmp_path):
    files = "--chart", tmp_path / "a.svg", "--csv", tmp_path / "a.csv", "--results", tmp_path / "a.jsonl"
    change = "--set", "waves.0.groups.0.grow=60", "--set", "waves.0.name=[b]$x$"
    shown = command("waves", starter, "--play", 2, "--workers", 1, *files, *change).stdout
    assert "64 grunt" in shown and "1 [b]$x$" in shown and "Wave 2 ends the most: 100%" in shown
    assert (tmp_path / "a.svg").stat().st_size > 9999 and len((tmp_path / "a.csv").read_text().splitlines()) == 3


def test_a_route_goes_round_the_rock(starter):
    preview = rts.waves(starter, overrides={"waves.0.from": [26, 9]})
    for points, _ in preview.paths():
        assert preview.scene.layout.open[tuple(points.astype(int).T[::-1])].all() and points[:, 1].min() < 8


def test_survival_has_twenty_waves_with_two_bosses_and_then_no_end():
    report = json.loads(command("waves", "survival", "--waves", 22, "--json").stdout)
    bosses = [wave["wave"] for wave in report["waves"] if wave["units"].keys() & {"broodmother", "colossus"}]
    assert bosses == [10, 20] and report["goes_on"]


def test_the_mission_can_be_won_and_lost():
    assert json.loads(command("run", "rescue", "--json").stdout)["objectives"]["home"]["state"] == "done"
    game = rts.load("rescue")
    game.step(), game.units.owned_by("blue").kill(), game.run(1)
    assert (game.winner, game.objectives["free"].state) == ("raiders", "failed")
