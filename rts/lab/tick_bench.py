"""How long a tick takes, and each system's share, while every unit fights.

Squads of a hundred face each other in pairs all over the map, so there is no quiet rear. Fog is on, and each unit's
four stock behaviours are scored on every tick.
"""

import math
import time
from collections.abc import Callable
from typing import TypedDict

import numpy as np

from rts.match.game import Game
from rts.match.loading import load
from rts.match.setup import MatchWorld

SQUAD = 100
APPROACH_TICKS = 40
_PLOT = (32, 20)  # the ground for one pair of squads
_FIGHTER = {
    "body": {"radius": 0.375},
    "health": {"max": 400},  # enough that most live through the measurement, while some die in every second of it
    "navigation": {"speed": 3.15},
    "vision": {"range": 9},
    "attack": {"range": 4.25, "damage": 9, "cooldown": 0.61},
    "brain": {"behaviours": ["engage", "focus_fire", "kite", "retreat"]},
}


class Timings(TypedDict):
    ticks_per_second: float
    tick_ms: float
    worst_tick_ms: float
    mean_alive: float
    mean_with_target: float
    systems_ms: dict[str, float]
    digest: str


class Measurement(Timings):
    index: str
    units: int
    ticks: int
    threads: int


def battle(
    units: int, index: str = "kdtree", seed: int = 0, brain: dict[str, object] | None = None, **keys: object
) -> Game:
    """`keys` are more of the scene's, such as `line_of_sight`. The match is held to one thread."""
    pairs = math.ceil(units / (2 * SQUAD))
    across = math.ceil(math.sqrt(pairs * _PLOT[1] / _PLOT[0]))
    sizes = np.diff(np.linspace(0, units, 2 * pairs + 1).round().astype(int)).tolist()
    squads = []
    for number, size in enumerate(sizes):
        pair, side = divmod(number, 2)
        x, y = (pair % across + 0.5) * _PLOT[0], (pair // across + 0.5) * _PLOT[1]
        offset, player = (7, "red") if side else (-7, "blue")
        route = {"at": [x + offset, y], "attack_move": [x - offset, y]}
        squads.append({"prefab": "fighter", "player": player, "count": size, **route})
    scene = {
        "index": index,
        "victory": "none",
        "map": {"size": [across * _PLOT[0], math.ceil(pairs / across) * _PLOT[1]]},
        "players": {"blue": {}, "red": {}},
        "prefabs": {"fighter": _FIGHTER | ({"brain": brain} if brain else {})},
        "units": squads,
        **keys,
    }
    game = load(scene, seed, autoplay=True)
    game.threads = 1
    return game


def measure(units: int, ticks: int, index: str, repeats: int, threads: int = 1) -> Measurement:
    """Play the same ticks several times, and report the run whose total is the median."""
    start = battle(units, index)
    start.threads = threads
    start.run(ticks=APPROACH_TICKS)
    runs = sorted((_timed(start.fork(), ticks) for _ in range(repeats)), key=lambda run: run["tick_ms"])
    return {"index": index, "units": units, "ticks": ticks, "threads": start.threads, **runs[len(runs) // 2]}


def _timed(game: Game, ticks: int) -> Timings:
    spent = dict.fromkeys((name for name, _ in game.systems), 0.0)

    def clocked(name: str, system: Callable[[MatchWorld], object]) -> Callable[[MatchWorld], object]:
        def run(world: MatchWorld) -> object:
            started = time.perf_counter()
            dormancy = system(world)
            spent[name] += time.perf_counter() - started
            return dormancy

        return run

    game.systems = [(name, clocked(name, system)) for name, system in game.systems]
    lengths, alive, firing = np.zeros((3, ticks))
    for tick in range(ticks):
        started = time.perf_counter()
        game.step()
        lengths[tick] = time.perf_counter() - started
        alive[tick] = len(game.units)
        firing[tick] = game.units.target.exists.sum()
    return {
        "ticks_per_second": 1 / lengths.mean(),
        "tick_ms": 1000 * lengths.mean(),
        "worst_tick_ms": 1000 * lengths.max(),
        "mean_alive": alive.mean(),
        "mean_with_target": firing.mean(),
        "systems_ms": {name: 1000 * seconds / ticks for name, seconds in spent.items()},
        "digest": game.digest(),
    }
