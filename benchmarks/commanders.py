"""The commanders' league, on generated maps and on seeds that none of them was tuned on.

    python benchmarks/commanders.py pool [RIVAL ...]   `hard` against each strategy, and against any other commanders
    python benchmarks/commanders.py league             `hard` against the bots in league/, which were written to beat it
    python benchmarks/commanders.py normal             `normal` against `easy`, and against each strategy
    python benchmarks/commanders.py factions           `hard` against itself, as the union and as the swarm
    python benchmarks/commanders.py allies [PARTNER]   `hard` and a partner, against the same pair with no helping

`--games` is the number for each pairing. The factions and the seats take turns, and each game has a seed and a map of
its own. A rival that plays only one faction is named as `bot.toml@union`. A game that lasts 20 minutes is not won.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import rts

POOL = [
    "worker_rush", "tower_rush", "proxy", "rush", "timing", "air", "cloak", "raider", "turtle", "boom", "greed",
    "flood", "armada",
]  # fmt: skip
FIRST_HARD = str(Path(__file__).with_name("first_hard.toml"))
LEAGUE = [
    str(Path(__file__).parent / "league" / f"{name}.toml@{faction}")
    for faction, names in {"swarm": ("moths", "mites", "trapjaws"), "union": ("gunships", "drop", "tanks")}.items()
    for name in names
]
FACTIONS = ("union", "swarm")
LONGEST = 1200  # seconds


@dataclass(frozen=True)
class Outcome:
    is_won: bool
    is_over: bool
    seconds: float
    speed: float
    """Game seconds for each second of the processor's time."""
    made: frozenset[str]
    """The prefabs that anyone has had."""


def play(seed: int, seats: Mapping[str, Mapping[str, object]], ours: str) -> Outcome:
    """One game. `seats` has each player's settings, and `ours` is the team whose win counts."""
    settings = {f"players.{seat}.{key}": value for seat, own in seats.items() for key, value in own.items()}
    game = rts.load("skirmish", seed, {"map.generate": {}, **settings})
    made: set[str] = set()
    began = time.process_time()
    while not game.outcome and game.time < LONGEST:
        game.run(10)
        made.update(game.units.prefab.tolist())
    speed = game.time / (time.process_time() - began)
    return Outcome(game.winner == ours, game.winner is not None, game.time, speed, frozenset(made))


def duel(a: str, b: str, seed: int) -> Outcome:
    ours, theirs = ("blue", "red") if seed // 4 % 2 else ("red", "blue")
    return play(seed, {ours: _seat(a, FACTIONS[seed % 2]), theirs: _seat(b, FACTIONS[seed // 2 % 2])}, ours)


def _seat(name: str, faction: str) -> dict[str, object]:
    commander, _, named = name.partition("@")
    return {"commander": commander, "faction": named or faction}


def on_every_core(game: Callable[[int], Outcome], seeds: range) -> list[Outcome]:
    with ProcessPoolExecutor() as workers:
        return list(workers.map(game, seeds))


def wins(outcomes: Sequence[Outcome]) -> str:
    return f"{sum(each.is_won for each in outcomes)} of {len(outcomes)}"


def against(commander: str, rivals: Iterable[str], seeds: range) -> None:
    print(f"| {commander} against | wins | as the union | as the swarm | undecided | median minutes |")
    print("| --- " * 6 + "|")
    everything = []
    for rival in rivals:
        outcomes = on_every_core(partial(duel, commander, rival), seeds)
        everything += outcomes
        by_faction = [wins(outcomes[(first - seeds[0]) % 2 :: 2]) for first in range(2)]
        undecided = sum(not each.is_over for each in outcomes)
        minutes = median(each.seconds for each in outcomes) / 60
        cells = [Path(rival).name, wins(outcomes), *by_faction, str(undecided), f"{minutes:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"In all: {wins(everything)}", flush=True)


def factions(seeds: range) -> None:
    outcomes = on_every_core(partial(duel, "hard@union", "hard@swarm"), seeds)
    over = [each for each in outcomes if each.is_over]
    print(f"The union wins {wins(over)} games that ended, of {len(outcomes)}.")
    print(f"A game takes {median(each.seconds for each in outcomes) / 60:.1f} minutes, as a median,")
    print(f"and runs at {median(each.speed for each in outcomes):.0f}x real time.")
    made = Counter(name for each in outcomes for name in each.made)
    print("The games that had each prefab:", ", ".join(f"{name} {count}" for name, count in made.most_common()))


def two_against_two(partner: str, seed: int) -> Outcome:
    selfish = {"extends": "hard", "guard": {"allies": False}, "assault": {"allies": False}}
    ours, theirs = ("blue", "red") if seed // 2 % 2 else ("red", "blue")
    commanders = {ours: "hard", theirs: selfish, "green": partner, "yellow": partner}
    teams = {"blue": "blue", "red": "red", "green": "blue", "yellow": "red"}
    faction = FACTIONS[seed % 2]
    seats = {name: {"commander": commanders[name], "team": teams[name], "faction": faction} for name in teams}
    return play(seed, seats, ours)


def allies(partner: str, seeds: range) -> None:
    outcomes = on_every_core(partial(two_against_two, partner), seeds)
    print(f"The pair that helps wins {wins(outcomes)}, and {sum(not each.is_over for each in outcomes)} are undecided.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=["pool", "league", "normal", "factions", "allies"])
    parser.add_argument("rivals", nargs="*")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int, default=5000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.games)
    if options.table == "pool":
        against("hard", [*options.rivals, FIRST_HARD, *POOL], seeds)
    elif options.table == "league":
        against("hard", LEAGUE, seeds)
    elif options.table == "normal":
        against("normal", ["easy"], seeds)
        against("normal", POOL, seeds)
    elif options.table == "factions":
        factions(seeds)
    else:
        allies(options.rivals[0] if options.rivals else "easy", seeds)


if __name__ == "__main__":
    main()
