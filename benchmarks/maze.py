"""What a tower costs on a 128x128 maze with 2,000 creeps in it, in CPU time. Run `python benchmarks/maze.py`."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from rts import load
from rts.match.game import Game
from rts.modes.tower_defence import mazing
from rts.sim.economy import building_placement
from rts.sim.movement import ways

SIDE, CREEPS, LANE = 128, 2000, 6
ENTRANCE, EXIT = (2.5, 2.5), (125.5, 125.5)
SECONDS_AFTER = 1.0  # the order, the building and every creep's new path all fall within this time
TRIALS = 15
SCENE = {
    "victory": "none",
    "fog": False,
    "mazing": True,
    "lives": 1_000_000,
    "map": {"size": [SIDE, SIDE]},
    "players": {"blue": {"credits": 1000}, "horde": {}},
    "prefabs": {
        "mason": {"body": {"flying": True}, "navigation": {"speed": 3}, "worker": {"builds": ["stone"]}},
        "stone": {"body": {"radius": 0.5}, "building": {}, "health": {"max": 100}, "cost": {"credits": 1, "time": 0}},
        "runner": {"body": {"radius": 0.3}, "health": {"max": 100}, "navigation": {"speed": 12}},
    },
    "waves": [
        {
            "player": "horde",
            "from": list(ENTRANCE),
            "to": list(EXIT),
            "start": 0,
            "repeat": 2,
            "stagger": 0.04,
            "groups": [{"prefab": "runner", "count": CREEPS}],
        }
    ],
}


def full_maze() -> Game:
    """Lanes that wind across the whole map, between walls of single towers, with the creeps strung out along them."""
    game = load(SCENE)
    for wall, x in enumerate(range(LANE, SIDE - LANE, LANE)):
        for y in range(SIDE - 4):
            game.spawn("stone", at=(x + 0.5, y + 4 * (wall % 2) + 0.5), player="blue")
    while len(game.waves.units()) < CREEPS:
        game.run(1)
    return game


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def site_on_the_way(game: Game, trial: int) -> np.ndarray:
    """A tile of the present way that is ahead of the creeps, so that all of them need new paths."""
    return game.path(ENTRANCE, EXIT, buildings=True)[-60 - 41 * trial]


def placing(game: Game, trial: int) -> tuple[float, float]:
    """The order and the ticks that follow it, and the same ticks in a copy of the match that builds nothing."""
    site = site_on_the_way(game, trial)
    built, idle = game.fork(), game.fork()
    for copy in built, idle:
        copy.spawn("mason", at=site, player="blue")
        copy.run(SECONDS_AFTER)  # a copy has to find its first paths
    towers = built.view("blue").count("stone")
    with_tower = milliseconds(lambda: (built.view("blue").build("stone", at=site), built.run(SECONDS_AFTER)))
    without = milliseconds(lambda: idle.run(SECONDS_AFTER))
    assert len(built.view("blue").buildings.finished) == towers + 1
    return with_tower, without


def new_route(game: Game, site: np.ndarray) -> None:
    plan = building_placement.known_grid(game.world, 0)
    assert mazing.drawn_routes(game.world, plan, ways.with_building(plan.is_open, site, 0.5))


if __name__ == "__main__":
    game = full_maze()
    me = game.view("blue")
    print(f"{len(me.buildings):,} towers, {len(game.waves.units()):,} creeps, ", end="")
    print(f"and a way of {game.path_length(ENTRANCE, EXIT, buildings=True):,.0f} tiles")
    pairs = [placing(game, trial) for trial in range(TRIALS)]
    extra = statistics.median(with_tower - without for with_tower, without in pairs)
    print(f"placing a tower, with its checks and the new paths: {extra:.2f} ms", end="")
    usual = statistics.median(without for _, without in pairs)
    print(f", on top of {usual:.1f} ms for the ticks of {SECONDS_AFTER:g} s")
    sites = [site_on_the_way(game, trial) for trial in range(TRIALS)]
    for name, work in (
        ("the ghost's check", partial(me.can_place, "stone")),
        ("the ghost's new route", partial(new_route, game)),
        ("a bot's question about one site", lambda site: me.path_lengths_with("stone", [site], ENTRANCE, EXIT)),
    ):
        print(f"{name}: {statistics.median(milliseconds(partial(work, site)) for site in sites):.2f} ms")
