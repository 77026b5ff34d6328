"""Small fights on open ground: what the stock brain is worth, and whether numbers tell as Lanchester's laws say.

Run `python benchmarks/fights.py [FIGHTS]`. `rts balance` stages its equal-cost fights in the same way.
"""

import math
import sys

import numpy as np

from rts import load
from rts.lab.staged_fights import Fight, play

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


def survivors(unit: dict, counts: list[tuple[int, int]], brain: list[str]) -> np.ndarray:
    """Each side's survivors in a fight for each pair of counts. Only the first side has the brain."""
    plain = {
        "body": {"radius": 0.375},
        "health": {"max": unit["health"]},
        "navigation": {"speed": unit["speed"]},
        "vision": {"range": 9},
        "attack": unit["attack"],
    }
    prefabs = {"first": plain | ({"brain": {"behaviours": brain}} if brain else {}), "second": plain}
    scene = load({"map": {"size": [8, 8]}, "players": {"a": {}, "b": {}}, "prefabs": prefabs}).world.scene
    fights = [Fight({"first": first}, {"second": second}) for first, second in counts]
    return play(scene, fights, dict.fromkeys(prefabs, 1.0), seed=0).survivors


def mirrors(fights: int) -> None:
    print(f"The stock brain against plain attack-move, in {fights} fights of 10 to 30 a side:")
    for name, unit in RANGED.items():
        own, other = survivors(unit, [(10 + fight % 21,) * 2 for fight in range(fights)], STOCK).T
        print(f"  {name}: {np.mean((own > 0) & (other == 0)):.0%} won")


def lanchester(fights: int) -> None:
    print(f"\nThe larger army's survivors, as the mean of {fights} fights:\n")
    print("| armies | linear law | melee | ranged | square law |\n| --- | --- | --- | --- | --- |")
    for more, fewer in ((12, 10), (15, 10), (20, 10), (25, 20), (30, 20), (40, 20), (60, 40), (100, 50)):
        melee, ranged = (
            survivors(unit, [(more, fewer)] * fights, [])[:, 0].mean() for unit in (SWORD, RANGED["ranger"])
        )
        square = math.sqrt(more**2 - fewer**2)
        print(f"| {more} against {fewer} | {more - fewer} | {melee:.1f} | {ranged:.1f} | {square:.1f} |")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 105
    mirrors(count)
    lanchester(max(count // 5, 1))
