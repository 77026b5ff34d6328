"""A private X display for the tests that need OpenGL, so that none opens a window on somebody's desktop.

Importing `pyglet.gl`, `pyglet.window` or `rts.client.render` connects to a display. So import them inside a
test or fixture that uses `display`, never at the top of a test module.
"""

import os
import shutil
import subprocess
import sys

import pytest


def missing(reason):
    if os.environ.get("RTS_REQUIRE_GL") == "1":
        pytest.fail(f"RTS_REQUIRE_GL is set, but {reason}", pytrace=False)
    pytest.skip(reason)


@pytest.fixture
def data(tmp_path):
    """What stands in for the user's data folder."""
    return tmp_path / "data" / "rts-sandbox"


@pytest.fixture(scope="session")
def display():
    """The name of an X display that has OpenGL 3.3. It is also in DISPLAY, for child processes."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        missing("there is no Xvfb to draw on (on Debian: apt install xvfb libgl1 libgl1-mesa-dri)")
    # -terminate ends the server with its last client, even if this process is killed.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-terminate"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            number = server.stdout.readline().strip()
            if not number:
                missing("Xvfb did not start")
            patch.setenv("DISPLAY", f":{number}")
            patch.setenv("PYGLET_AUDIO", "silent")
            try:
                import pyglet

                pyglet.options.audio = ("silent",)
                config = pyglet.gl.Config(major_version=3, minor_version=3)
                pyglet.window.Window(visible=False, config=config).close()
            except Exception as error:  # pyglet has a different one for each thing that can be absent
                missing(f"there is no OpenGL 3.3 ({type(error).__name__}: {error})")
            yield f":{number}"
        finally:
            server.terminate()


@pytest.fixture
def xdotool(display):
    """Call it with xdotool's arguments, to use the display's own mouse and keyboard."""
    if not shutil.which("xdotool"):
        missing("there is no xdotool (on Debian: apt install xdotool)")
    return lambda *words: subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=90).stdout.strip()


@pytest.fixture
def keyboard_layout(display):
    """Call it with setxkbmap's arguments, to change the display's layout until the test ends."""
    if not shutil.which("setxkbmap"):
        missing("there is no setxkbmap (on Debian: apt install x11-xkb-utils)")

    def change(*words):
        subprocess.run(["setxkbmap", "-variant", "", "-option", "", *words], check=True, timeout=30)

    yield change
    change("us")


@pytest.fixture
def screen_dpi(display):
    """Call it with a number, to scale the desktop for programs that start before the test ends."""
    if not shutil.which("xprop"):
        missing("there is no xprop (on Debian: apt install x11-utils)")

    def change(dpi):
        words = ["-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", f"Xft.dpi: {dpi}"]
        subprocess.run(["xprop", "-root", *words], check=True, timeout=30)

    yield change
    subprocess.run(["xprop", "-root", "-remove", "RESOURCE_MANAGER"], check=True, timeout=30)


@pytest.fixture(scope="module")
def window(display):
    """One window of the least size, for a module's matches."""
    from rts.client.gl_context import open_window

    window = open_window((1024, 640))
    yield window
    window.close()


@pytest.fixture
def sit(window):
    """Call it with a game, to get a person at the window. The last one gets up."""
    from client.player import Player

    seated = []

    def sit(game, kind=Player, **more):
        if seated:
            seated.pop().leave()
        seated.append(kind(window, game, **more))
        return seated[0]

    yield sit
    for player in seated:
        player.leave()
