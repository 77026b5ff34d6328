"""Small fights on open ground: what the stock brain is worth, and whether numbers tell as Lanchester's laws say.

Run `python benchmarks/fights.py [FIGHTS]`.
"""

import math
import statistics
import sys

import numpy as np

from rts.match.loading import load_table

STOCK = ["engage", "focus_fire", "kite", "retreat"]
RANGED = {
    "marine": {"health": 45, "speed": 3.15, "attack": {"range": 4.25, "damage": 9, "cooldown": 0.61}},
    "ranger": {"health": 55, "speed": 3.0, "attack": {"range": 5, "damage": 7, "cooldown": 0.7}},
    "archer": {
        "health": 80,
        "speed": 2.6,
        "attack": {"range": 6, "damage": 14, "cooldown": 1.3, "projectile_speed": 15},
    },
}
SWORD = {"health": 100, "speed": 3.0, "attack": {"range": 0.2, "damage": 8, "cooldown": 0.6}}


def fight(unit: dict, counts: tuple[int, int], brains: tuple[list[str], list[str]], seed: int) -> tuple[int, int]:
    """Each side's survivors, after they attack-move at each other from a bearing and a distance that the seed draws."""
    random = np.random.default_rng(seed)
    angle, distance = random.uniform(0, 2 * math.pi), random.uniform(9, 13)
    way = distance * np.array([math.cos(angle), math.sin(angle)])
    starts = [(32 + side * way + random.uniform(-1, 1, 2)).tolist() for side in (1, -1)]
    parts = {
        "body": {"radius": 0.375},
        "health": {"max": unit["health"]},
        "navigation": {"speed": unit["speed"]},
        "vision": {"range": 9},
        "attack": unit["attack"],
    }
    scene = {"map": {"size": [64, 64]}, "players": {"a": {}, "b": {}}, "prefabs": {}, "units": []}
    for side in (0, 1) if seed % 2 else (1, 0):
        name = "ab"[side]
        scene["prefabs"][name] = parts | ({"brain": {"behaviours": brains[side]}} if brains[side] else {})
        route = {"at": starts[side], "attack_move": starts[1 - side]}
        scene["units"].append({"prefab": name, "player": name, "count": counts[side], **route})
    game = load_table(scene, seed)
    while not game.outcome and game.time < 120:
        game.run(5)
        for own, other in ("ab", "ba"):  # armies that have slipped past each other turn round
            if foes := game.units.owned_by(other):
                game.units.owned_by(own).idle.attack_move(foes)
    return len(game.units.owned_by("a")), len(game.units.owned_by("b"))


def mirrors(fights: int) -> None:
    print(f"The stock brain against plain attack-move, in {fights} fights of 10 to 30 a side:")
    for name, unit in RANGED.items():
        results = [fight(unit, (10 + seed % 21,) * 2, (STOCK, []), seed) for seed in range(fights)]
        print(f"  {name}: {sum(own > 0 == other for own, other in results) / fights:.0%} won")


def lanchester(fights: int) -> None:
    print(f"\nThe larger army's survivors, as the mean of {fights} fights:\n")
    print("| armies | linear law | melee | ranged | square law |\n| --- | --- | --- | --- | --- |")
    for more, fewer in ((12, 10), (15, 10), (20, 10), (25, 20), (30, 20), (40, 20), (60, 40), (100, 50)):
        melee, ranged = (
            statistics.mean(fight(unit, (more, fewer), ([], []), seed)[0] for seed in range(fights))
            for unit in (SWORD, RANGED["ranger"])
        )
        square = math.sqrt(more**2 - fewer**2)
        print(f"| {more} against {fewer} | {more - fewer} | {melee:.1f} | {ranged:.1f} | {square:.1f} |")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 105
    mirrors(count)
    lanchester(max(count // 5, 1))
