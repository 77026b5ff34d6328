"""An error or a Ctrl-C leaves a match at a whole tick, and a file that is named as a save runs no code."""

import signal

import pytest
from typer.testing import CliRunner
from worlds import write_scene

import rts
from rts.cli import app
from rts.match import interrupts

FIGHT = """
[[units]]
prefab = "rifle"
player = "blue"
count = 6
at = [18, 20]
[[units]]
prefab = "rifle"
player = "red"
count = 6
at = [22, 20]
"""
AT_TICK_7 = """
import signal
from rts import system

@system(after="attack")
def trouble(game):
    if game.tick == 7:
        {}
"""
CTRL_C = "signal.raise_signal(signal.SIGINT)"


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A test runner that was started in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def fight(trouble):
    return write_scene(FIGHT, script=AT_TICK_7.format(trouble))


def undisturbed(ticks):
    game = rts.load(fight("pass"))
    game.run(ticks=ticks)
    return game.digest()


@pytest.mark.parametrize("trouble", [CTRL_C, f"{CTRL_C}; {CTRL_C}", "raise KeyboardInterrupt"])
def test_ctrl_c_stops_a_run_at_the_end_of_the_tick(trouble):
    game = rts.load(fight(trouble))
    with pytest.raises(KeyboardInterrupt):
        game.run(5)
    assert game.digest() == undisturbed(8)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_in_rts_run_saves_and_says_so(tmp_path):
    scene, save, replay = fight(CTRL_C), tmp_path / "a.save", tmp_path / "a.replay"
    result = CliRunner().invoke(app, ["run", str(scene), "--save", str(save), "--record", str(replay)])
    assert result.exit_code == 130
    assert "Stopped at 0:00 (tick 8), and saved in" in result.output
    assert rts.load(save, scene=scene).digest() == undisturbed(8)
    assert rts.Replay(replay).last_tick == 8


def test_ctrl_c_stops_a_script_that_never_returns_and_the_tick_is_finished(monkeypatch):
    monkeypatch.setattr(interrupts, "PATIENCE", 0.05)
    game = rts.load(fight(f"{CTRL_C}\n        while True: game.units.health.sum()"))
    with pytest.raises(KeyboardInterrupt):
        game.run(5)
    assert game.digest() == undisturbed(8)


def test_ctrl_c_during_a_save_is_raised_once_the_file_is_whole(tmp_path):
    class Interrupting:
        def __fspath__(self):
            signal.raise_signal(signal.SIGINT)
            return str(tmp_path / "a.save")

    game = rts.load(write_scene(FIGHT))
    with pytest.raises(KeyboardInterrupt):
        game.save(Interrupting())
    assert rts.load(tmp_path / "a.save").digest() == game.digest()


@pytest.mark.parametrize("error", [MemoryError, ValueError, KeyboardInterrupt])
def test_an_error_between_any_two_systems_leaves_a_match_that_saves_and_goes_on(error, tmp_path):
    def fail(world):
        raise error

    game = rts.load(write_scene(FIGHT))
    systems = game.systems
    for place in range(len(systems) + 1):
        game.systems = [*systems[:place], ("failing", fail), *systems[place:]]
        with pytest.raises(error):
            game.step()
        game.systems = systems
    game.save(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save")
    loaded.run(ticks=10)
    assert loaded.digest() == undisturbed(game.tick + 10)


@pytest.mark.parametrize("name", ["match.SAVE", "match.Replay", "match.save", ".save"])
def test_a_scene_or_a_script_that_is_named_as_a_save_runs_no_code(name, tmp_path):
    mark = tmp_path / "ran"
    scene = write_scene(script=f"open({str(mark)!r}, 'w').close()")
    disguised = str(scene.rename(scene.with_name(name)))
    rts.load("sandbox").save(save := tmp_path / "a.save")
    for words in (
        ["run", disguised],
        ["check", disguised],
        ["waves", disguised],
        ["replay", disguised, "--verify"],
        ["run", str(save), "--scene", disguised],
        ["run", "sandbox", "--set", f"include=[{disguised!r}]"],
        ["duel", disguised, "normal", "rush"],
    ):
        result = CliRunner().invoke(app, words)
        assert result.exit_code == 2 and name in result.output, words
    assert not mark.exists()
