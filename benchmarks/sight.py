"""What `line_of_sight` costs, and what high ground is worth.

Run `python benchmarks/sight.py [cost] [skirmish] [fights]`. Times are CPU times.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

import rts
from rts.content.scene_keys import SceneConfig

SIDE = 256
ARMIES = (
    *(["ranger"], ["tank"], ["brawler"], ["ranger", "ranger", "brawler", "tank"]),
    *(["quill"], ["mite"], ["mite", "mite", "quill", "scarab"]),
)


def as_text(grid: np.ndarray) -> str:
    return "\n".join("".join(row) for row in grid)


def crowd(line_of_sight: bool) -> rts.Game:
    """10,000 rangers, in 100 groups that march on each other among short walls of rock and trees."""
    random = np.random.default_rng(0)
    tiles = np.full((SIDE, SIDE), ".")
    for x, y in random.integers(0, SIDE, (300, 2)):
        width, height = random.permutation((2, random.integers(6, 16)))
        tiles[y : y + height, x : x + width] = random.choice(["@", "T"])
    spots = [(x, y) for x in range(15, SIDE - 10, 25) for y in range(15, SIDE - 10, 25)]
    groups = [
        {"prefab": "ranger", "player": "ab"[x % 2], "count": 100, "at": [x, y], "attack_move": [SIDE - 1 - x, y]}
        for x, y in spots
    ]
    scene = {"map": {"rows": as_text(tiles)}, "players": {"a": {}, "b": {}}, "units": groups}
    # Nobody dies, so that both rules have as many units to deal with.
    scene["prefabs"] = {"ranger": {"extends": "ranger", "health": {"max": 100_000}}}
    return rts.load(scene | {"line_of_sight": line_of_sight}, 0)


def skirmish(line_of_sight: bool, seed: int) -> rts.Game:
    return rts.load("skirmish", seed, {"line_of_sight": line_of_sight}, autoplay=True)


def tick_times(make: Callable[[bool], rts.Game], ticks: int, rounds: int) -> np.ndarray:
    """The milliseconds of a tick without and with line of sight. The two matches take turns, to share any noise."""
    games = make(False), make(True)
    spent = np.zeros(2)
    for _ in range(rounds):
        for index, game in enumerate(games):
            start = time.process_time()
            game.run(ticks=ticks)
            spent[index] += time.process_time() - start
    return 1000 * spent / [game.tick for game in games]


def crowd_cost() -> None:
    without, with_sight = tick_times(crowd, 10, 20)
    print(f"10,000 units among walls: {without:.2f} ms a tick, and {with_sight - without:+.2f} ms with line of sight")


def skirmish_cost() -> None:
    times = [tick_times(lambda is_on, seed=seed: skirmish(is_on, seed), 200, 30) for seed in range(4)]
    without, with_sight = np.mean(times, axis=0)
    print(f"A skirmish: {without:.3f} ms a tick, and {with_sight / without - 1:+.1%} with line of sight")


def high_ground_wins(army: list[str], seed: int, uphill_damage: float, holds: bool) -> bool:
    """One of two equal armies waits on a plateau. The other attack-moves up its ramp, from a place the seed draws."""
    random = np.random.default_rng(seed)
    heights = np.full((40, 48), "0")
    heights[:, 26:] = "2"
    half_width = random.integers(2, 6)
    heights[20 - half_width : 20 + half_width, 23:26] = "1"
    scene = {"map": {"size": [48, 40], "heights": as_text(heights)}, "players": {"low": {}, "high": {}}}
    game = rts.load(scene | {"line_of_sight": True, "uphill_damage": uphill_damage}, seed)
    count = int(random.integers(6, 21)) // len(army)
    starts = {"low": random.uniform((6, 8), (12, 32)), "high": random.uniform((28, 18), (31, 22))}
    for player, start in starts.items():
        for prefab in army:
            game.spawn(prefab, count, at=start + random.uniform(-1, 1, 2), player=player)
    if holds:
        game.units.owned_by("high").hold()
    while not game.outcome and game.time < 180:
        game.units.owned_by("low").idle.attack_move(game.units.owned_by("high"))
        game.run(5)
    return game.winner == "high"


def fights(count: int = 20) -> None:
    print(f"The share of {count} fights that an equal army on high ground wins, when idle and when told to hold:")
    for uphill_damage in (1.0, SceneConfig().uphill_damage):
        print(f"  uphill_damage = {uphill_damage}")
        for army in ARMIES:
            idle, holding = (
                np.mean([high_ground_wins(army, seed, uphill_damage, holds) for seed in range(count)])
                for holds in (False, True)
            )
            print(f"    {' + '.join(dict.fromkeys(army))}: {idle:.0%} and {holding:.0%}")


if __name__ == "__main__":
    parts = {"cost": crowd_cost, "skirmish": skirmish_cost, "fights": fights}
    for name in sys.argv[1:] or parts:
        parts[name]()
