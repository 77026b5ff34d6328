"""How long each way of playing lasts in `survival`. Run `python benchmarks/survival_balance.py`."""

import argparse
import statistics
from collections.abc import Callable

import numpy as np

import rts

LONGEST = 25  # waves
WORKERS = 18
PASSES = np.array([[0, -1], [1, -0.3], [-1, -0.3]])  # from home


def run_economy(me: rts.View) -> None:
    me.workers.idle.gather(me.fields)
    if me.count("worker") < WORKERS and me.producers("worker", free=True):
        me.train("worker")


def build_turret(me: rts.View) -> None:
    me.build("turret", near=me.start + 6 * PASSES[me.count("turret") % len(PASSES)])


def spam(game: rts.Game, me: rts.View) -> None:
    run_economy(me)
    build_turret(me)


def spam_until_wave_8(game: rts.Game, me: rts.View) -> None:
    if game.waves.number <= 8:
        spam(game, me)


def mixed_towers(game: rts.Game, me: rts.View) -> None:
    """A third of its towers become mortars, and a sixth flamers. It mends them too."""
    run_economy(me)
    hurt = me.buildings.finished
    if (hurt := hurt[hurt.health_fraction < 0.7]) and len(me.workers.doing("repair")) < 4:
        me.workers.repair(hurt[:1], count=1)
    turrets = me.buildings.finished.of_type("turret")
    for name, turrets_each in ("mortar_tower", 1.5), ("flame_tower", 3):
        if game.waves.number >= 3 and len(turrets) > turrets_each * (me.count(name) + 1):
            turrets[~turrets.morphing][:1].upgrade(name)
            return
    towers = sum(map(me.count, ("turret", "mortar_tower", "flame_tower")))
    me.build("turret", near=me.start + 6 * PASSES[towers % len(PASSES)])


Bot = Callable[[rts.Game, rts.View], None]
PLAYS: dict[str, Bot | str] = {
    "only turrets, and no orders after wave 8": spam_until_wave_8,
    "only turrets": spam,
    "turrets, mortars and flamers, with repairs": mixed_towers,
    "the `normal` commander": "normal",
}


def last_wave(bot: Bot | str, seed: int) -> int:
    commander = bot if isinstance(bot, str) else "human"
    game = rts.load("survival", seed, {"players.blue.commander": commander}, autoplay=False)
    while not game.outcome and game.waves.number < LONGEST and game.time < 3600:
        if callable(bot):
            bot(game, game.view("blue"))
        game.run(2)
    return game.waves.number


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", default="", help="the plays whose names have this in them")
    options = parser.parse_args()
    print("| play | median last wave | by seed |\n| --- | --- | --- |")
    for name, bot in PLAYS.items():
        if options.only in name:
            waves = [last_wave(bot, seed) for seed in range(options.seeds)]
            print(f"| {name} | {statistics.median(waves):g} | {', '.join(map(str, waves))} |", flush=True)
