"""The worst cases of one tick, and of saving. Run `python benchmarks/spikes.py [pile] [formation] [building] [saving]`.

Times are milliseconds of processor time, on one thread. `saving` needs Linux; `--saved 1000000` takes a minute.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from queries import battle

import rts
from rts.lab import tick_bench

REPEATS = 3


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def worst_tick(game: rts.Game, act: Callable[[], object], ticks: int) -> float:
    """The action counts toward the first tick."""
    acting = milliseconds(act)
    first, *rest = (milliseconds(game.step) for _ in range(ticks))
    return max(acting + first, *rest)


def pile() -> str:
    game = battle(10_000, piled=True)
    game.threads = 1
    ticks = [milliseconds(game.step) for _ in range(20)]
    return f"10,000 hostile units in one pile: {np.mean(ticks):.1f} a tick, and {max(ticks):.1f} at worst"


def formation() -> str:
    worst = []
    for seed, shape in enumerate(["box"] * REPEATS + ["line", "wedge"]):
        squad = {"prefab": "ranger", "player": "blue", "at": [60, 100], "count": 1000}
        game = rts.load({"map": {"size": [256, 256]}, "players": {"blue": {}}, "units": [squad]}, seed)
        game.units.move((60, 100), formation="box")  # the first formation imports scipy's solver
        game.run(ticks=2)
        worst.append(worst_tick(game, partial(game.units.move, (200, 120 + 20 * seed), formation=shape), 20))
    box, (line, wedge) = median(worst[:REPEATS]), worst[REPEATS:]
    return f"the worst tick of ordering 1,000 into a box: {box:.1f}; a line: {line:.1f}; a wedge: {wedge:.1f}"


def building() -> str:
    """Walkers have to find their way round a wall of buildings meanwhile."""
    wall = [{"prefab": "barracks", "player": "blue", "at": [1000.5, 970.5 + 3 * place]} for place in range(20)]
    squad = {"prefab": "ranger", "player": "blue", "at": [980, 1000], "count": 20}
    game = rts.load({"map": {"size": [2048, 2048]}, "players": {"blue": {}}, "units": [*wall, squad]})
    walkers = game.units.of_type("ranger")
    walkers.move((1020, 1000))
    game.run(ticks=10)
    rising = [
        worst_tick(game, partial(game.spawn, "depot", player="blue", at=(500 + 100 * place, 700)), 10)
        for place in range(REPEATS)
    ]
    falling = [worst_tick(game, depot.kill, 10) for depot in game.units.of_type("depot")]
    return f"on a 2048x2048 map, the worst tick as a building rises: {median(rising):.1f}; falls: {median(falling):.1f}"


def saving(units: int) -> str:
    def megabytes(key: str) -> float:
        return int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6

    game = tick_bench.battle(units)
    game.run(ticks=3)
    playing = megabytes("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    with tempfile.TemporaryDirectory() as folder:
        seconds = milliseconds(partial(game.save, Path(folder) / "battle.save")) / 1000
    peak = megabytes("VmHWM")
    return f"saving {units:,} units: {seconds:.2f} s, and {peak:.0f} MB, {peak / playing:.2f}x the memory of playing"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="default: all")
    parser.add_argument("--saved", type=int, default=100_000, help="how many units to save")
    options = parser.parse_args()
    cases = {"saving": partial(saving, options.saved), "pile": pile, "formation": formation, "building": building}
    for name in options.only or cases:
        print(cases[name](), flush=True)


if __name__ == "__main__":
    main()
