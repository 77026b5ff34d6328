"""Whole skirmishes: who wins, when, and how fast they run. Run `python benchmarks/skirmish.py [SEEDS] [MAP...]`."""

import sys
import time
from collections import Counter
from statistics import median

import rts


def main(seeds: str = "20", *maps: str) -> None:
    for name in maps or ["crossing"]:
        winners, minutes, speeds = Counter(), [], []
        for seed in range(int(seeds)):
            game = rts.load("skirmish", seed, {"map.file": name}, autoplay=True)
            started = time.process_time()
            game.run()
            speeds.append(game.time / (time.process_time() - started))
            minutes.append(game.time / 60)
            winners[game.winner or game.outcome or "time-out"] += 1
        print(f"{name}: {dict(winners)}")
        print(f"  game minutes: median {median(minutes):.1f}, from {min(minutes):.1f} to {max(minutes):.1f}")
        print(f"  times real time: median {median(speeds):.0f}, from {min(speeds):.0f} to {max(speeds):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
