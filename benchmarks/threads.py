"""A large battle on one thread and on several. Run `python benchmarks/threads.py [--units N] [--threads N]`.

Forks of one battle play the same ticks in turns, with and without line of sight. This is the one benchmark of the tick
that goes by the wall clock, so it needs idle cores.
"""

import argparse
import time
from statistics import median

from rts.engine.threads import usable_cores
from rts.lab import tick_bench

ROUNDS = 5
TICKS = 10  # a round, which covers each system's period


def compare(units: int, threads: int, *, line_of_sight: bool) -> str:
    alone = tick_bench.battle(units, line_of_sight=line_of_sight)
    alone.run(ticks=tick_bench.APPROACH_TICKS)
    together = alone.fork()
    alone.threads = 1
    together.threads = threads
    times: tuple[list[float], list[float]] = [], []
    for _ in range(ROUNDS + 1):
        for game, rounds in zip((alone, together), times, strict=True):
            started = time.perf_counter()
            game.run(ticks=TICKS)
            rounds.append(1000 * (time.perf_counter() - started) / TICKS)
    assert alone.digest() == together.digest()
    one, several = (median(rounds[1:]) for rounds in times)
    return f"{one:.1f} ms a tick on one thread, and {several:.1f} on {threads}, which is {one / several:.2f}x as fast"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--units", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=usable_cores())
    options = parser.parse_args()
    for title, has_sight in (("plain", False), ("with line of sight", True)):
        print(f"{title}: {compare(options.units, options.threads, line_of_sight=has_sight)}", flush=True)
