"""How far each way of playing gets in `maze`. Run `python benchmarks/maze_balance.py`; it takes a few minutes."""

import argparse
import statistics
from pathlib import Path

import rts

BOTS = Path(__file__).with_name("maze_bots.py")
TOWERS = ("arrow", "cannon", "frost", "spark", "venom", "flak")
ALLY = {"players.green": {"commander": "mazer", "team": "blue"}}


def commander(**keys: object) -> dict[str, object]:
    return {"players.blue.commander": {"extends": "mazer", **keys}}


PLAYS = {
    "`mazer`, on easy": {"difficulty": "easy"},
    "`mazer`, on normal": {},
    "`mazer`, on hard": {"difficulty": "hard"},
    "two `mazer`s together, on normal": ALLY,
    "no maze: towers along the edges of the way": commander(behaviours=["arm"]),
    "no maze: towers along the edges of the field": {"players.blue.commander": f"{BOTS}:ArmTheEdge"},
    **{f"a maze, with only `{tower}` and its upgrades": commander(arm={"mix": {tower: 1}}) for tower in TOWERS},
}


def play(overrides: dict[str, object], seed: int) -> rts.Game:
    game = rts.load("maze", seed, overrides, autoplay=True)
    game.run(2 * 3600)
    assert game.outcome, "the match did not end"
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--only", default="", help="the plays whose names have this in them")
    options = parser.parse_args()
    print("| play | wins | last wave | lives left |\n| --- | --- | --- | --- |")
    for name, overrides in PLAYS.items():
        if options.only in name:
            games = [play(overrides, seed) for seed in range(options.seeds)]
            wins = sum(game.winner == "blue" for game in games)
            wave = statistics.median(game.waves.number for game in games)
            lives = statistics.median(game.lives for game in games)
            print(f"| {name} | {wins} of {len(games)} | {wave:g} | {lives:g} |", flush=True)
