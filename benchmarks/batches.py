"""What the batch runner gains from a second worker, and what it adds. Run `python benchmarks/batches.py [GAMES]`."""

import sys
import tempfile
import time
from pathlib import Path

import rts


def bare(seeds: range) -> float:
    """The same matches in a plain loop, loading included."""
    started = time.perf_counter()
    for seed in seeds:
        for blue, red in (("normal", "rush"), ("rush", "normal")):
            rts.load("skirmish", seed, {"players.blue.commander": blue, "players.red.commander": red}).run()
    return time.perf_counter() - started


def batch(games: int, workers: int) -> tuple[float, float]:
    """The seconds from the call to its return, so with the workers' start-up, and those spent inside matches."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        duel = rts.duel("skirmish", "normal", "rush", games, workers=workers, results=Path(folder) / "results.jsonl")
        return time.perf_counter() - started, sum(result.wall_seconds for result in duel.results)


def main(count: str = "100") -> None:
    games = int(count)
    rts.load("skirmish").run(1)
    plain = bare(range(games // 4))  # half before and half after, so that a drift in the machine's speed cancels
    one, in_matches = batch(games, 1)
    plain += bare(range(games // 4, games // 2))
    two, _ = batch(games, 2)
    print(f"{games} games: a plain loop {plain:.1f} s, one worker {one:.1f} s, two workers {two:.1f} s")
    print(f"the runner adds {one / in_matches - 1:.1%} to its own matches, and {one / plain - 1:.1%} to the plain loop")
    print(f"two workers give {one / two:.2f}x one")


if __name__ == "__main__":
    main(*sys.argv[1:])
