import json

import pytest
from typer.testing import CliRunner

from rts.cli import app
from rts.content.files import PREFABS, SCENES


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)])


def test_everything_shipped_is_sound():
    result = check(SCENES, PREFABS, "skirmish")
    assert result.exit_code == 0 and result.stdout.startswith("No errors")


def test_errors_in_every_kind_of_file_are_reported_in_one_run(tmp_path):
    files = {
        "a.toml": 'fogg = false\nscripts = ["talk.py"]\nmap.size = [9, 9]',
        "b.toml": "[prefabs.imp]\nbody = { radius = -1 }",
        "c.toml": 'behaviours = ["gathr"]',
        "d.toml": 'rows = "..?"',
        "e.map": "not a map",
        "f.toml": "= =",
        "g.py": "def broken(",
    }
    for name, text in {**files, "talk.py": "print('hello')"}.items():
        (tmp_path / name).write_text(text)
    result = check(tmp_path, tmp_path / "g.py", "--json")
    assert result.exit_code == 2
    assert {error["file"] for error in json.loads(result.stdout)["errors"]} == {str(tmp_path / name) for name in files}


@pytest.mark.parametrize(
    ("path", "advice"), [("skirmsh", "did you mean 'skirmish'"), ("absent.toml", "cannot read"), ("x" * 300, "unknown")]
)
def test_a_path_that_is_not_there_is_an_error(path, advice):
    result = check(path)
    assert result.exit_code == 2 and advice in result.stdout


def test_a_name_in_a_file_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "a.toml").write_text('"\\u001b[2J" = 1\nmap.size = [9, 9]')
    assert "\\x1b[2J: unknown key" in check(tmp_path).stdout


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("players.red.commander=nromal", "did you mean 'normal'"),
        ("prefabs.wroker.health.max=1", "did you mean 'worker'"),
        ("players.red.commander.strike.frist=1", "did you mean 'first'"),
        ("title.x=1", "has no keys"),
        ("fog", "KEY=VALUE"),
        ("opening.credits=nan", "finite"),
    ],
)
def test_a_bad_set_is_refused_with_advice(setting, advice):
    result = CliRunner().invoke(app, ["run", "skirmish", "--seconds", "0", "--set", setting])
    assert result.exit_code == 2 and advice in result.stderr


def test_set_takes_toml_values_and_bare_words():
    settings = ["map.generate={}", "players.green.commander=normal", "players.green.team=red", "opening.units.worker=2"]
    result = CliRunner().invoke(app, ["run", "skirmish", "--seconds=0", "--json", *(f"--set={s}" for s in settings)])
    green = json.loads(result.stdout)["players"]["green"]
    assert (green["team"], green["units"]) == ("red", 3)
