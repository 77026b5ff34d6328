"""Our work, for peers.py. All of it runs on the ordinary tick."""

import resource
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from itertools import count

import numpy as np
from small_matches import marines
from turns import serve

import rts
from rts.content.files import shipped_scenes
from rts.lab import tick_bench


def tick(units: str, ticks: str) -> Iterator[float]:
    """Milliseconds a tick in the battle of `rts bench tick`, on the KD-tree."""
    game = tick_bench.battle(int(units))
    game.run(ticks=tick_bench.APPROACH_TICKS)
    while True:
        twin = game.fork()
        started = time.process_time()
        twin.run(ticks=int(ticks))
        yield 1000 * (time.process_time() - started) / int(ticks)


def memory(units: str, ticks: str) -> Iterator[float]:
    """The most megabytes that the whole process holds while it loads and plays that battle."""
    tick_bench.battle(int(units)).run(ticks=tick_bench.APPROACH_TICKS + int(ticks))
    while True:
        yield resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def battle(units: str, seconds: str) -> Iterator[float]:
    """Game seconds a second in the opening of the shipped `battle`, with its mixed armies thinned to this many."""
    scene = tomllib.loads(shipped_scenes()["battle"].read_text(encoding="utf-8"))
    ends = np.cumsum([0, *(squad["count"] for squad in scene["units"])])
    for squad, size in zip(scene["units"], np.diff(np.rint(ends * int(units) / ends[-1])), strict=True):
        squad["count"] = int(size)
    for seed in count():
        game = rts.load(scene, seed, autoplay=True)
        assert len(game.units) == int(units)
        yield _speed(game, float(seconds))


def _speed(game: rts.Game, seconds: float) -> float:
    started = time.process_time()
    game.run(seconds)
    return game.time / (time.process_time() - started)


def command(*arguments: str) -> Iterator[float]:
    """Seconds from launching `rts` to its exit."""
    while True:
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "rts", *arguments], check=True, capture_output=True)
        yield time.perf_counter() - started


if __name__ == "__main__":
    serve(marines, tick, memory, battle, command)
