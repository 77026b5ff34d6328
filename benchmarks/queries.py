"""Every public query and order of a selection, on a mixed battle of eight players. Run `python benchmarks/queries.py`.

It prints the slowest, in ms, at the usual size and at ten times that, spread over a real map and all in one pile.
"""

import argparse
import inspect
import statistics
import time

import numpy as np

import rts
from rts import load

MIX = {"ranger": 10, "brawler": 4, "tank": 2, "medic": 1, "scout": 1, "artillery": 1, "gunship": 1}
PLAYERS = [f"p{number}" for number in range(8)]
CALLS = {
    "owned_by": lambda u, foes: u.owned_by("p0"),
    "of_type": lambda u, foes: u.of_type("tank"),
    "of_class": lambda u, foes: u.of_class("light"),
    "tagged": lambda u, foes: u.tagged("x"),
    "having": lambda u, foes: u.having("healer"),
    "within": lambda u, foes: u.within((128, 128), 20),
    "closest_to": lambda u, foes: u.closest_to((128, 128), 10),
    "union": lambda u, foes: len(u | foes),
    "difference": lambda u, foes: u - foes,
    "distance_to": lambda u, foes: u.distance_to((128, 128)),
    "damaged_by": lambda u, foes: u.damaged_by(foes, 5),
    "nearest_enemy.gap": lambda u, foes: u.nearest_enemy.gap,
    "enemies_within": lambda u, foes: u.enemies_within(5),
    "allies_within": lambda u, foes: u.allies_within(3),
    "weakest_enemy": lambda u, foes: u.weakest_enemy(5),
    "influence": lambda u, foes: u.influence("threat"),
    "after_moving": lambda u, foes: u.enemies_within(3).after_moving,
    "path_distance": lambda u, foes: u.enemies_within(3).path_distance,
    "free_sides": lambda u, foes: u.enemies_within(3).free_sides,
    "claim": lambda u, foes: u.enemies_within(3).claim(1),
    "best_area, of 10": lambda u, foes: u[:10].best_area(6, 2),
    "move": lambda u, foes: u.move((100, 100)),
    "move, as a box": lambda u, foes: u.move((100, 100), formation="box"),
    "attack_move": lambda u, foes: u.attack_move((100, 100)),
    "move_away": lambda u, foes: u.move_away((100, 100), 3),
    "attack": lambda u, foes: u.attack(foes),
    "follow": lambda u, foes: u.follow(foes),
    "damage": lambda u, foes: u.damage(0.01),
    "add_buff": lambda u, foes: u.add_buff("enraged"),
    "strengthen": lambda u, foes: u.strengthen({"attack.damage": 1.01}),
    "knock_back": lambda u, foes: u.knock_back((100, 100), 1),
}


def battle(count: int, piled: bool) -> rts.Game:
    scene = {"victory": "none", "map": {"generate": {"size": 256, "players": 8}}, "players": {p: {} for p in PLAYERS}}
    game, random = load(scene), np.random.default_rng(0)
    for squad in range(count // 20):
        at = (128, 128) if piled else random.uniform(10, 246, 2)
        for prefab, size in MIX.items():
            game.spawn(prefab, size, at=at, player=PLAYERS[squad % 8])
    game.run(ticks=6)
    return game


def times(game: rts.Game) -> dict[str, float]:
    plain = {name: lambda u, foes, name=name: getattr(u, name) for name, _ in inspect.getmembers(rts.Units, _is_read)}
    found = {}
    for name, call in (plain | CALLS | {"a tick": lambda u, foes: game.run(ticks=1)}).items():
        seconds, state = [], game.snapshot()
        for _ in range(5):
            units, foes, started = game.units, game.units.owned_by("p1"), time.process_time()
            call(units, foes)
            seconds.append(time.process_time() - started)
        found[name] = 1000 * statistics.median(seconds)
        game.restore(state)
    return found


def _is_read(member: object) -> bool:
    return isinstance(member, property) and not getattr(member.fget, "__name__", "").startswith("_")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="?", type=int, default=20, help="how many to show")
    shown = parser.parse_args().rows
    cases = [(count, piled) for piled in (False, True) for count in (1000, 10_000)]
    columns = [times(battle(*case)) for case in cases]
    print(f"{'':20}", *(f"{count:>8,}{' piled' if piled else '      '}" for count, piled in cases))
    for name in sorted(columns[0], key=lambda name: -max(column[name] for column in columns))[:shown]:
        print(f"{name:20}", *(f"{column[name]:8.2f}      " for column in columns))
