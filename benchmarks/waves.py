"""Spawning, previewing and outlasting waves. Run `python benchmarks/waves.py`."""

import gc
import statistics
import time
import tracemalloc

import rts
from rts import load

BASE = {
    "victory": "none",
    "map": {"size": [400, 400]},
    "players": {"blue": {}, "horde": {}},
    "units": [{"prefab": "base", "player": "blue", "at": [380, 200]}],
}
WAVE = {"player": "horde", "from": [110, 200], "start": 1, "growth": {"health": {"max": 0.1}}}


def spawning(count: int) -> float:
    """The tick in which the wave comes, with its first orders, paths and steps."""
    groups = [{"prefab": "ranger", "count": count, "stats": {"attack": {"damage": 2}}}]
    game = load(BASE | {"waves": [WAVE | {"groups": groups}]})
    game.run(1)
    started = time.process_time()
    game.step()
    seconds = time.process_time() - started
    assert len(game.waves.units()) == count
    return seconds


def previewing() -> float:
    started = time.process_time()
    assert len(rts.waves("survival", 50).rows) == 50
    return time.process_time() - started


def memory(waves: int) -> list[tuple[int, float]]:
    """After so many waves of 40, each killed after half a second: Python's heap in MB."""
    pool = [{"prefab": name, "points": 1} for name in ("ranger", "brawler")]
    series = WAVE | {"repeat": "forever", "every": 0.5, "reward": 1, "groups": [{"budget": 40, "pool": pool}]}
    game, marks = load(BASE | {"director": True, "waves": [series]}), []
    tracemalloc.start()
    while game.waves.number < waves:
        game.run(0.5)
        game.waves.units().kill()
        if game.waves.number and game.waves.number % (waves // 5) == 0 and game.waves.number not in dict(marks):
            gc.collect()
            marks.append((game.waves.number, tracemalloc.get_traced_memory()[0] / 2**20))
    tracemalloc.stop()
    return marks


if __name__ == "__main__":
    spawning(10), previewing()
    for size in (5000, 50_000):
        print(f"a wave of {size:,}: {1000 * statistics.median(spawning(size) for _ in range(5)):.0f} ms")
    print(f"a preview of survival's first 50 waves: {statistics.median(previewing() for _ in range(5)):.2f} s")
    print("the heap: " + ", ".join(f"{size:.2f} MB after {waves} waves" for waves, size in memory(500)))
