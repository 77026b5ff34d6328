"""Our work, for peers.py. All of it runs on the ordinary tick."""

import resource
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from itertools import count, cycle

import numpy as np
from turns import serve

import rts
from rts.content.files import shipped_scenes
from rts.lab import tick_bench

MARINE = {  # SMAX's, whose range of 5 is between centres
    "body": {"radius": 0.375},
    "health": {"max": 45},
    "navigation": {"speed": 3.15},
    "vision": {"range": 9},
    "attack": {"range": 4.25, "damage": 9, "cooldown": 0.61, "scan": 0.5},
    "brain": {"behaviours": ["engage"], "think_every": 0.5},
}
LONGEST_SMAX_BATTLE = 50  # seconds
OPENINGS = 16


def marines(index: str, seconds: str) -> Iterator[float]:
    """Game seconds a second of 27 marines against 30, under fog. A reset restores one of several random openings."""
    games = [_marine_battle(index, seed) for seed in range(OPENINGS)]
    openings = cycle([(game, game.snapshot()) for game in games])
    while True:
        played, started = 0.0, time.perf_counter()
        while time.perf_counter() - started < float(seconds):
            game, opening = next(openings)
            game.restore(opening)
            game.run(LONGEST_SMAX_BATTLE)
            assert game.outcome, "a battle was not fought to its end"
            played += game.time
        yield played / (time.perf_counter() - started)


def _marine_battle(index: str, seed: int) -> rts.Game:
    random, units = np.random.default_rng(seed), []
    for player, size, x in (("blue", 27, 8), ("red", 30, 24)):
        for at in random.uniform((x - 2, 14), (x + 2, 18), (size, 2)).tolist():
            units.append({"prefab": "marine", "player": player, "at": at, "attack_move": [32 - x, 16]})
    scene = {"index": index, "map": {"size": [32, 32]}, "players": {"blue": {}, "red": {}}, "units": units}
    return rts.load(scene | {"prefabs": {"marine": MARINE}}, seed)


def tick(units: str, ticks: str) -> Iterator[float]:
    """Milliseconds a tick in the battle of `rts bench tick`, on the KD-tree."""
    game = tick_bench.battle(int(units))
    game.run(ticks=tick_bench.APPROACH_TICKS)
    start = game.snapshot()
    while True:
        game.restore(start)
        started = time.perf_counter()
        game.run(ticks=int(ticks))
        yield 1000 * (time.perf_counter() - started) / int(ticks)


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


def skirmish(blue: str, red: str, seconds: str) -> Iterator[float]:
    """The speed that `rts run skirmish` reports, on one seed after another."""
    for seed in count():
        commanders = {"players.blue.commander": blue, "players.red.commander": red}
        yield _speed(rts.load("skirmish", seed, commanders, autoplay=True), float(seconds))


def _speed(game: rts.Game, seconds: float) -> float:
    started = time.perf_counter()
    game.run(seconds)
    return game.time / (time.perf_counter() - started)


def command(*arguments: str) -> Iterator[float]:
    """Seconds from launching `rts` to its exit."""
    while True:
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "rts", *arguments], check=True, capture_output=True)
        yield time.perf_counter() - started


if __name__ == "__main__":
    serve(marines, tick, memory, battle, skirmish, command)
