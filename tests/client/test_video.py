"""`rts replay` with no display."""

import errno
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from client.scenes import camp
from PIL import Image
from typer.testing import CliRunner

from rts.cli import app
from rts.client.video.encoding import Encoder
from rts.content.diagnostics import ContentError
from rts.match.reloading import jump_to_wave

imageio_ffmpeg = pytest.importorskip("imageio_ffmpeg")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can the display be taken away")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    game = camp(("tank", "red", 40, 16), top='title = "Raid"')
    with game.record(path := tmp_path_factory.mktemp("video") / "raid.replay"):
        game.view("red").army.attack_move((9, 15))
        game.run(20)
    return path


def replay(*arguments, **environment):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "PYGLET_HEADLESS")}
    command = [sys.executable, "-m", "rts", "replay", *map(str, arguments)]
    return subprocess.run(command, env=bare | environment, capture_output=True, text=True, timeout=120)


def test_an_mp4_needs_no_display(display, path, tmp_path):
    out = tmp_path / "-50% d.mp4"
    done = replay(path, "--video", out, "--from", "0:04", "--to", "14", "--speed", "20", "--size", "480x270", "--json")
    assert done.returncode == 0, done.stderr
    facts, *frames = imageio_ffmpeg.read_frames(str(out))
    assert facts["size"] == (480, 270) and len(frames) == json.loads(done.stdout)["frames"] == 24 // 2 + 1
    first, last = (np.frombuffer(frame, np.uint8).reshape(270, 480, 3).astype(int) for frame in (frames[0], frames[-1]))
    assert np.abs(first - last).mean() > 1
    red, green, blue = last[-2, 240]  # the bar along the bottom is full, and gold
    assert red > green > blue + 60


def test_a_gif_shows_a_players_fog(display, path, tmp_path):
    options = "--speed", "50", "--player", "blue", "--size", "640x240"
    done = CliRunner().invoke(app, ["replay", str(path), "--video", str(tmp_path / "a.gif"), *options])
    assert done.exit_code == 0, done.output
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 6 and [entry.name for entry in tmp_path.iterdir()] == ["a.gif"]
        light = np.asarray(gif.convert("L"))[120:150]
    assert light[:, 60:180].mean() > 2 * light[:, 500:620].mean()


def test_with_no_opengl_it_says_so(path, tmp_path):
    done = replay(path, "--video", tmp_path / "a.mp4", MESA_GL_VERSION_OVERRIDE="2.1")
    assert done.returncode == 2 and "so no video can be drawn" in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--video a.avi", ".mp4 or .gif"),
        ("--video nowhere/a.mp4", "there is no folder nowhere"),
        ("--video a.mp4 --speed nan", "--speed"),
        ("--video a.mp4 --size big", "WIDTHxHEIGHT"),
        ("--video a.mp4 --from 5:00", "from 0:00 to 0:20"),
        ("--video a.mp4 --to soon", "--to"),
        ("--video a.mp4 --player green", "blue, red"),
        ("--speed 2", "add --video"),
    ],
)
def test_a_bad_option_exits_with_2(path, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(app, ["replay", str(path), *arguments.split()])
    assert done.exit_code == 2 and cause in done.output and not list(tmp_path.iterdir())


def test_without_the_extra_it_says_how_to_get_it(path, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    done = CliRunner().invoke(app, ["replay", str(path), "--video", str(tmp_path / "a.mp4")])
    assert done.exit_code == 2 and "pip install imageio-ffmpeg" in done.output


def test_an_interrupted_video_leaves_the_old_file(tmp_path):
    def pictures():
        yield np.zeros((64, 64, 4), np.uint8)
        raise KeyboardInterrupt

    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Encoder(tmp_path / "a.mp4", force=True).write(pictures(), (64, 64))
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_video_replaces_only_a_video(tmp_path, name):
    pictures = [np.full((64, 64, 4), shade, np.uint8) for shade in (0, 255)]
    (tmp_path / name).write_text("old")
    with pytest.raises(ContentError, match="left alone"):
        Encoder(tmp_path / name)
    Encoder(tmp_path / name, force=True).write(pictures, (64, 64))
    Encoder(tmp_path / name).write(pictures, (64, 64))


def test_what_ffmpeg_said_is_kept_when_its_pipe_fails_as_on_windows(tmp_path, monkeypatch):
    class Stopped:
        def __init__(self, command, stderr, **_):
            stderr.write(b"Unknown encoder")
            self.stdin = self

        def write(self, *_):
            raise OSError(errno.EINVAL, "Invalid argument")

        close = write

        def wait(self):
            return 1

    encoder = Encoder(tmp_path / "a.mp4")
    monkeypatch.setattr("subprocess.Popen", Stopped)
    with pytest.raises(ContentError, match=r"status 1\. Unknown encoder"):
        encoder.write([b"picture"], (64, 64))


def test_with_no_display_or_with_json_it_is_summarised(path):
    remedy, heading, *table = replay(path).stdout.splitlines()
    assert "--video" in remedy and heading == "Raid, seed 0: unfinished after 0:20" and "blue" in table[2]
    report = json.loads(CliRunner().invoke(app, ["replay", str(path), "--json"]).stdout)
    assert (report["ticks"], report["winner"], report["players"]["red"]["units"]) == (400, None, 2)


def test_the_time_that_a_jump_skips_is_not_in_the_video(display, tmp_path):
    game = camp(extra='[[waves]]\nplayer = "red"\nstart = 600\nfrom = [30, 10]\ngroups = [{ prefab = "dummy" }]')
    with game.record(tmp_path / "a.replay"):
        game.run(1)
        jump_to_wave(game, 1).run(1)
    arguments = tmp_path / "a.replay", "--video", tmp_path / "a.mp4", "--speed", 8, "--size", "360x200", "--json"
    report = json.loads(CliRunner().invoke(app, ["replay", *map(str, arguments)]).stdout)
    _, *frames = imageio_ffmpeg.read_frames(report["video"])
    assert len(frames) == report["frames"] == 2 * 24 // 8 + 1
