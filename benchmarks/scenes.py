"""Every shipped scene, played by its AI at the usual size and at ten times that. Run `python benchmarks/scenes.py`.

A larger scene has ten times the units that it places, sends in waves or opens with, but no more heroes or buildings.
The last row is a skirmish of eight `hard` players on a generated map.
"""

import argparse
import time
import tomllib
from typing import Any

import numpy as np

import rts
from rts.content.files import shipped_scenes

SECONDS = {"battle": 20, "sandbox": 20, "rescue": 60}  # their fighting is over sooner
USUAL_SECONDS, TIMES = 300, 10
EIGHT = {
    "map": {"generate": {"size": 192, "players": 8}},
    "players": {f"p{number}": {"commander": "hard"} for number in range(8)},
}


def larger(name: str) -> dict[str, Any]:
    """The overrides that make a scene ten times as large."""
    scene, prefabs = tomllib.loads(shipped_scenes()[name].read_text("utf-8")), rts.load(name).prefabs

    def grown(prefab: str, count: float) -> float:
        return count * TIMES if prefabs[prefab].navigation and not prefabs[prefab].hero else count

    for squad in scene.get("units", ()):
        squad["count"] = grown(squad["prefab"], squad.get("count", 1))
    for group in (group for wave in scene.get("waves", ()) for group in wave["groups"]):
        sizes = {"budget" if "budget" in group else "count": 1, "grow": 0}
        group |= {key: TIMES * group.get(key, usual) for key, usual in sizes.items()}
    if opening := scene.get("opening"):
        opening["units"] = {prefab: grown(prefab, count) for prefab, count in opening["units"].items()}
        opening["credits"] *= TIMES
    overrides = {key: scene[key] for key in ("units", "waves", "opening") if key in scene}
    if name == "lanes":
        overrides["options.Lanes.creeps"] = {"footman": 3 * TIMES, "ram": TIMES}
    if name == "battle":
        overrides["map.size"] = [3 * side for side in scene["map"]["size"]]
        for squad in scene["units"]:
            squad |= {key: [3 * value for value in squad[key]] for key in ("at", "attack_move")}
    return overrides


def played(name: str, overrides: dict[str, Any]) -> str:
    game, ticks, most = rts.load(name, 7, overrides, autoplay=True), [], 0
    while not game.outcome and game.time < SECONDS.get(name, USUAL_SECONDS):
        started = time.perf_counter()
        game.step()
        ticks.append(time.perf_counter() - started)
        most = max(most, game.world.units.size)
    return (
        f"{most:>7,} {game.time / sum(ticks):>9.1f} {1000 * np.quantile(ticks, 0.99):>8.1f} {1000 * max(ticks):>8.1f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="scenes (default: all)")
    rts.load("survival", autoplay=True).run(400)  # so that no tick below waits for an import
    print(f"{'':16}{'units':>7} {'x real':>9} {'99%, ms':>8} {'worst':>8}")
    for each in parser.parse_args().only or shipped_scenes():
        print(f"{each:16}{played(each, {})}", flush=True)
        print(f"{'  ten times':16}{played(each, larger(each))}", flush=True)
    print(f"{'eight players':16}{played('skirmish', EIGHT)}")
