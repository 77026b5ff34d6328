"""How fast the small scenes play. Run `python benchmarks/small_matches.py [NAME...] [--other PYTHON]`.

`--other` names an interpreter that has another version of rts-sandbox, which then plays the same work in turns.
Only the manual's API is used, at default settings, and the clock is the processor's.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, cycle
from pathlib import Path
from statistics import median

import numpy as np
from turns import in_turns, serve

import rts

MARINES = """
[map]
size = [32, 32]

[players.blue]
[players.red]

[prefabs.marine]  # SMAX's, whose range of 5 is between centres, and which decides twice a second
body = { radius = 0.375 }
health = { max = 45 }
navigation = { speed = 3.15 }
vision = { range = 9 }
attack = { range = 4.25, damage = 9, cooldown = 0.61 }
brain = { behaviours = ["engage"], think_every = 0.5 }
"""
LONGEST_SMAX_BATTLE = 50  # seconds
OPENINGS = 16
SECONDS = 300  # of each scene
NAMES = ("marines", "normal", "hard", "lanes", "dungeon", "survival", "classic")


def marines() -> Iterator[float]:
    """Game seconds a second of 27 marines against 30, under fog. A reset forks one of several random openings."""
    openings = cycle([marine_battle(seed) for seed in range(OPENINGS)])
    while True:
        played, started = 0.0, time.process_time()
        for _ in range(4 * OPENINGS):
            game = next(openings).fork()
            game.run(LONGEST_SMAX_BATTLE)
            assert game.outcome, "a battle was not fought to its end"
            played += game.time
        yield played / (time.process_time() - started)


def marine_battle(seed: int) -> rts.Game:
    random = np.random.default_rng(seed)
    text = MARINES
    for player, size, x in (("blue", 27, 8), ("red", 30, 24)):
        for at in random.uniform((x - 2, 14), (x + 2, 18), (size, 2)).tolist():
            text += f'[[units]]\nprefab = "marine"\nplayer = "{player}"\nat = {at}\nattack_move = [{32 - x}, 16]\n'
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "marines.toml"
        path.write_text(text, encoding="utf-8")
        return rts.load(path, seed)


def scene(name: str) -> Iterator[float]:
    """Game seconds a second, on one seed after another. A commander's name stands for a skirmish between two such."""
    overrides = {}
    if name in ("normal", "hard"):
        overrides = {"players.blue.commander": name, "players.red.commander": name}
        name = "skirmish"
    for seed in count():
        game = rts.load(name, seed, overrides, autoplay=True)
        started = time.process_time()
        game.run(SECONDS)
        yield game.time / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help=f"{', '.join(NAMES)}, or another scene (default: all of those)")
    parser.add_argument("--other", help="an interpreter with another version")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    options = parser.parse_args()
    pythons = {"this": sys.executable} | ({"other": options.other} if options.other else {})
    for name in options.only or NAMES:
        job = ["marines"] if name == "marines" else ["scene", name]
        commands = {version: [python, "small_matches.py", "--serve", *job] for version, python in pythons.items()}
        shown = [
            f"{version} {figures if isinstance(figures, str) else f'{median(figures):,.0f}x real time'}"
            for version, figures in in_turns(commands, options.rounds).items()
        ]
        print(f"{name}: {'; '.join(shown)}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        del sys.argv[1]
        serve(marines, scene)
    else:
        main()
