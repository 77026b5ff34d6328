"""Every shipped scene, played by its AI at the usual size and at ten times that. Run `python benchmarks/scenes.py`.

A larger scene has ten times the units that it places, sends in waves or opens with, but no more heroes or buildings.
Then come a fight with rules of a script's own, and a skirmish of eight `hard` players on a generated map.
Times are the processor's, on one thread.
"""

import argparse
import time
import tomllib
from typing import Any

import numpy as np

import rts
from rts.content.files import PREFABS, shipped_scenes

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
    if "opening" in scene:
        factions = tomllib.loads((PREFABS / "factions.toml").read_text("utf-8"))["factions"]
        faction = factions.get(scene["opening"].get("faction"), {})
        opening = scene["opening"] = faction.get("opening", {}) | scene["opening"]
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


class Burning(rts.Component):
    rate: float = 2.0
    burnt: float = rts.saved(0.0)


@rts.system
def burn(game: rts.Scenario) -> None:
    alight = game.units.having(Burning)
    damage = alight.get(Burning, "rate") * game.dt
    alight.damage(damage)
    alight.set(Burning, "burnt", alight.get(Burning, "burnt") + damage)


class PickOff(rts.UnitBehaviour):
    def get_weight(self, units: rts.Units) -> rts.Scores:
        return rts.consider(enemy=units.nearest_enemy.exists, healthy=rts.ramp(units.health_fraction, 0.2, 0.6))

    def execute(self, units: rts.Units) -> None:
        units.engage(units.weakest_enemy(units.attack_range))


def scripted(count: int) -> rts.Game:
    """Two armies with a component, a system in every tick and a behaviour that are written in Python."""
    brain = {"behaviours": ["PickOff", "engage"], "think_every": 0.25}
    routes = {"blue": ([48, 64], [80, 64]), "red": ([80, 64], [48, 64])}
    scene = {
        "map": {"size": [128, 128]},
        "players": {player: {} for player in routes},
        "prefabs": {"torch": {"extends": "ranger", "burning": {}, "brain": brain}},
        "units": [
            {"prefab": "torch", "player": player, "count": count // 2, "at": at, "attack_move": to}
            for player, (at, to) in routes.items()
        ],
    }
    return rts.load(scene, 7, scripts=[Burning, burn, PickOff])


def shipped(name: str, overrides: dict[str, Any]) -> str:
    return played(rts.load(name, 7, overrides, autoplay=True), SECONDS.get(name, USUAL_SECONDS))


def played(game: rts.Game, seconds: float) -> str:
    game.threads = 1
    ticks, most = [], 0
    while not game.outcome and game.time < seconds:
        started = time.process_time()
        game.step()
        ticks.append(time.process_time() - started)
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
        print(f"{each:16}{shipped(each, {})}", flush=True)
        print(f"{'  ten times':16}{shipped(each, larger(each))}", flush=True)
    print(f"{'scripted':16}{played(scripted(100), 20)}")
    print(f"{'  ten times':16}{played(scripted(1000), 20)}")
    print(f"{'eight players':16}{shipped('skirmish', EIGHT)}")
