"""Seconds from launching Python to the window's first frame. Run `xvfb-run -a python benchmarks/start_up.py`."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

# `rts play`, made to quit as soon as it has shown a frame.
PLAY = """
import os, sys, pyglet.app, rts.cli
run = pyglet.app.run
def first_frame_only(*arguments):
    for window in pyglet.app.windows:
        flip = window.flip
        window.flip = lambda: (flip(), os._exit(0))
    run(*arguments)
pyglet.app.run = first_frame_only
rts.cli.main(["play", *sys.argv[1:]])
"""


def launch(*arguments: str, **environment: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-c", PLAY, *arguments]
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        folders = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
        for name, arguments in ("the menu", ()), ("a skirmish", ("skirmish",)):
            cold, *warm = (launch(*arguments, **folders) for _ in range(8))
            spread = f"from {min(warm):.2f} to {max(warm):.2f}"
            print(f"{name}: first start {cold:.1f} s; warm start {median(warm):.2f} s, {spread}")
