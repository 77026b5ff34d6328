import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner
from worlds import write_scene

import rts
from rts.cli import app

DUEL = """
[[units]]
prefab = "rifle"
player = "blue"
at = [10, 10]
[[units]]
prefab = "{}"
player = "red"
at = [{}, 10]
"""


def rts_command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def report(*arguments):
    result = rts_command(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("rival", "x", "winner", "outcome", "ticks"),
    [
        ("dummy", 14, "blue", "victory", 91),
        ("rifle", 14, None, "mutual destruction", 91),
        ("dummy", 35, None, "time-out", 200),
    ],
)
def test_the_report_says_how_the_match_ended(rival, x, winner, outcome, ticks):
    result = report("run", write_scene(DUEL.format(rival, x), victory="units"), "--seconds", 10)
    assert result.items() >= {"winner": winner, "outcome": outcome, "ticks": ticks, "seconds": ticks / 20}.items()


def test_a_match_stops_at_sixty_minutes():
    assert report("run", write_scene())["seconds"] == 3600


def test_the_command_plays_the_same_match_as_python():
    game = rts.load("skirmish", 4, {"players.red.credits": 900}, autoplay=True)
    game.run(20)
    result = report("run", "skirmish", "--seed", 4, "--seconds", 20, "--set", "players.red.credits=900")
    assert result["digest"] == game.digest()


def test_a_run_goes_on_from_its_save_and_its_replay_verifies(tmp_path):
    whole = report("run", "classic", "--seconds", 40)
    report("run", "classic", "--seconds", 15, "--save", tmp_path / "a b é.save")
    rest = report("run", tmp_path / "a b é.save", "--seconds", 25, "--record", tmp_path / "a.replay")
    assert rest["digest"] == whole["digest"]
    assert report("replay", tmp_path / "a.replay", "--verify")["verified"]


def test_a_scripted_save_needs_its_script_named_and_a_changed_one_fails_to_verify(tmp_path):
    script = "import rts\n@rts.system\ndef chatter(game):\n    print('hello')\n    game.units.damage({})"
    scene = write_scene(DUEL.format("dummy", 35), script=script.format(0))
    report("run", scene, "--seconds", 1, "--save", tmp_path / "a.save", "--record", tmp_path / "a.replay")
    refused = rts_command("run", tmp_path / "a.save")
    assert (refused.exit_code, "--scene" in refused.stderr) == (2, True)
    assert report("run", tmp_path / "a.save", "--seconds", 1, "--scene", scene)["ticks"] == 40
    scene.with_name("script.py").write_text(script.format(1))
    differs = rts_command("replay", tmp_path / "a.replay", "--verify", "--script", scene.with_name("script.py"))
    assert differs.exit_code == 1
    assert "tick 1 (0.05 s), in health of unit 0 (blue's rifle" in differs.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "skirmsh"], "did you mean 'skirmish'"),
        (["run", "missing.toml"], "missing.toml"),
        (["run", "missing.save"], "cannot read"),
        (["run", "skirmish", "--set", "fog"], "KEY=VALUE"),
        (["run", "skirmish", "--seconds", "inf"], "finite"),
        (["run", "skirmish", "--save", "no/such/folder/a.save"], "no folder"),
        (["run", "skirmish", "--save", "a.save", "--record", "a.save"], "written over"),
        (["run", "skirmish", "--script", "a.py"], "only a save"),
        (["replay", "missing.replay", "--verify"], "cannot read"),
        (["bench", "nav", "missing.map"], "missing.map"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(arguments, message):
    result = rts_command(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_names_from_a_scene_stay_text_in_the_terminal():
    scene = write_scene('[players."[bold]x\\u001b[2J"]', top='title = "[red]a[/red]"')
    output = rts_command("run", scene, "--seconds", 0).stdout
    assert "[red]a[/red]" in output
    assert "[bold]x\\x1b[2J" in output


def test_help_imports_no_simulation():
    code = "import sys, rts.cli; assert not {'numpy', 'numba', 'pyglet'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_tick_benchmark_times_a_real_fight_that_every_index_agrees_on():
    rows = report("bench", "tick", "--units", 400, "--ticks", 20, "--index", "kdtree", "--index", "brute")["rows"]
    assert rows[0]["digest"] == rows[1]["digest"]
    assert rows[0]["mean_with_target"] > 40
    assert sum(rows[0]["systems_ms"].values()) == pytest.approx(rows[0]["tick_ms"], rel=0.5)


def test_the_navigation_benchmark_checks_its_fields_against_scipy():
    (row,) = report("bench", "nav", "crossing", "--walks", 3, "--army", 30, "--errands", 20)["rows"]
    assert row["largest_difference"] < 1e-3
    assert (row["walks_arrived"], row["march_arrived"], row["errands_arrived"]) == (1, 1, 1)
    assert 0.9 < row["walked_over_shortest"] <= 1.02
