"""`python play.py`, as a person starts it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner
from worlds import write_scene

import rts
from rts.cli import app

PLAY = [sys.executable, str(Path(__file__).parents[2] / "play.py")]
DUEL = """
[players.blue]
commander = "human"
stand_in = { behaviours = ["strike"] }
[prefabs.wall]
extends = "dummy"
health = { max = 1500 }
[[units]]
prefab = "rifle"
player = "blue"
at = [10, 10]
[[units]]
prefab = "wall"
player = "red"
at = [13, 10]
"""


def play(*arguments, **environment):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "PYGLET_HEADLESS")}
    return subprocess.run([*PLAY, *arguments], env=bare | environment, capture_output=True, text=True, timeout=120)


def duel():
    return str(write_scene(DUEL, victory="units", top='title = "Duel"'))


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can the display be taken away")
def test_with_no_display_it_says_so_and_plays_in_the_terminal():
    done = play(duel())
    lines = done.stdout.splitlines()
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert lines[0].endswith("so the AI plays this match in the terminal.")
    assert "set DISPLAY" in lines[0] or "apt install" in lines[0]
    # 150 hits, half a second apart
    assert lines[1].startswith(" 1:00") and lines[2] == "Duel, seed 0: blue wins after 1:14"


def test_with_too_old_an_opengl_it_says_so(display):
    done = play(duel(), DISPLAY=display, MESA_GL_VERSION_OVERRIDE="2.1")
    assert done.returncode == 0 and done.stdout.startswith("OpenGL 3.3 is not available (update")


def test_a_bad_scene_exits_with_2():
    done = CliRunner().invoke(app, ["play", "skirmsh"])
    assert (done.exit_code, done.stdout) == (2, "") and "skirmish" in done.stderr


def test_it_opens_a_window_and_quits_from_the_menu(xdotool, data):
    with subprocess.Popen([*PLAY, duel()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Duel$")
            xdotool("windowfocus", "--sync", window, "key", "Escape")
            for _ in range(60):  # the button is there once the menu has been drawn
                xdotool("mousemove", "--window", window, "720", "599", "click", "1", "sleep", "0.2")
                if game.poll() is not None:
                    break
            assert game.poll() == 0
            (replay,), (save,) = data.glob("replays/*"), data.glob("saves/*/left-*.save")
            assert "Traceback" not in game.stderr.read() and game.stdout.read() == f"Replay: {replay}\nSave: {save}\n"
            assert rts.Replay(replay).fault is None
        finally:
            game.kill()


def test_with_no_scene_it_opens_the_menu_and_enter_starts_a_skirmish(xdotool):
    with subprocess.Popen(PLAY, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^RTS Sandbox$")
            xdotool("windowfocus", "--sync", window, "key", "Return")
            assert xdotool("search", "--sync", "--name", "^Skirmish$") == window
        finally:
            game.kill()


def test_a_headless_save_is_the_players_and_a_signal_closes_its_recording(xdotool, data, tmp_path):
    saved = rts.load(duel(), autoplay=True)
    saved.run(5)
    saved.save(tmp_path / "duel.save")
    with subprocess.Popen([*PLAY, tmp_path / "duel.save"], stdout=subprocess.PIPE, text=True) as game:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Duel$")
            xdotool("windowfocus", "--sync", window, "key", *["KP_Add"] * 4)
            deadline = time.monotonic() + 60
            while not any(data.glob("saves/*/*-at-0m[2-5]?s-*.bookmark")):  # a shorter recording is not kept
                assert time.monotonic() < deadline
                xdotool("key", "F5")
                time.sleep(0.3)
            game.terminate()  # which is taken as Ctrl-C is
            said = game.communicate(timeout=30)[0]
        finally:
            game.kill()
    (path,) = data.glob("replays/*")
    replay = rts.Replay(path)
    assert (replay.fault, replay.first_tick, replay.humans) == (None, 100, ["blue"]) and str(path) in said
    (left,) = data.glob("saves/*/left-*.save")
    assert game.returncode == 130 and rts.load(left).tick == replay.last_tick


def test_ctrl_c_stops_a_script_that_loops_for_ever_in_the_window(display):
    script = """
        import rts

        @rts.system(after="health")
        def stuck(game):
            print("looping", flush=True)
            while True:
                pass
    """
    scene = write_scene(DUEL, script=script)
    with subprocess.Popen([*PLAY, scene], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        try:
            assert game.stdout.readline() == "looping\n"
            game.terminate()
            errors = game.communicate(timeout=60)[1]
        finally:
            game.kill()
    assert game.returncode == 130 and "in stuck" in errors and "Traceback" not in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can the display be taken away")
def test_with_no_display_a_save_goes_on_in_the_terminal(tmp_path):
    saved = rts.load(duel(), 7)
    saved.run(30)
    saved.save(tmp_path / "duel.save")
    done = play(str(tmp_path / "duel.save"))
    assert done.returncode == 0 and done.stdout.splitlines()[1] == "Duel, seed 7: blue wins after 1:14"
