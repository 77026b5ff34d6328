"""Fit and check `me.predict` against the simulation.

    python benchmarks/predict.py [FIGHTS]                       check it on fights that it was not fitted on
    python benchmarks/predict.py [FIGHTS] --fit [--keep FILE]   print new numbers for rts/sim/prediction/fights.py

With `--handled`, the first army has the `tactics` behaviour, and in two fights of three the second has it too. `--fit`
then changes only the numbers for that.
A fight is between two random armies of one to four prefabs, which attack-move at each other. One is worth from half to
twice as much as the other. Most are of shipped units, with random research and wounds; some have a hero, some have
high ground, and a quarter are of units with random numbers, as a mod might have.
"""

import argparse
import math
import pickle
import statistics
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares, minimize

import rts
from rts import load
from rts.sim.core import stats
from rts.sim.prediction import columns, fights, forces

SIDES = ("a", "b")
SIZE = 64
FIRST_CHECK_SEED = 1_000_000  # the fit uses the seeds from 0
FIGHTS_A_SCENE = 20
HANDLING = ("footwork", "stutter", "healer_focus", "rotation", "chasing")


class Fight(NamedTuple):
    sort: str
    ours: np.ndarray
    theirs: np.ndarray
    bonus: np.ndarray
    lead: float
    """The share of its health that the first army had left, less the second's."""


def random_prefab(random: np.random.Generator) -> dict:
    health = float(np.exp(random.uniform(math.log(30), math.log(400))))
    reach = random.choice([0.25, random.uniform(2, 9)], p=[0.3, 0.7])
    cooldown = random.uniform(0.4, 2.5)
    rate = math.sqrt(health) * random.uniform(0.7, 1.8)
    flying = bool(random.random() < 0.15)
    armour = float(random.choice([0, 0, 2, 5, 10]))
    attack = {"range": float(reach), "damage": rate * cooldown, "cooldown": cooldown}
    attack["targets"] = "ground" if random.random() < 0.3 else "all"
    attack["bonus"] = {"heavy": 1.7} if random.random() < 0.3 else {}
    if reach > 1 and random.random() < 0.5:
        attack |= {"projectile_speed": 15, "splash": float(random.choice([0, 0, 0.8, 1.3]))}
    shield = health * random.uniform(0.3, 1) if random.random() < 0.2 else 0
    worth = math.sqrt((health + shield) * (1 + 0.06 * armour) * rate * (1 + attack.get("splash", 0))) * (
        2.2 + 0.15 * reach
    )
    return {
        "body": {"radius": 0.25 + health / 1000, "flying": flying, "classes": ["army", "heavy" if armour else "light"]},
        "health": {"max": health, "armour": armour, "regen": float(random.choice([0, 0, 0, 3]))},
        "navigation": {"speed": random.uniform(2.2, 5)},
        "vision": {"range": 10},
        "attack": attack,
        "brain": {"behaviours": ["engage"], "think_every": 0.5},
        "cost": {"credits": worth},
        **({"shield": {"max": shield}} if shield else {}),
    }


def arena(number: int, is_handled: bool = False) -> tuple[str, rts.Game, list[str]]:
    """The sort of fight, an empty match to stage it in, and the prefabs to draw armies from."""
    random = np.random.default_rng([number, 1])
    sort = ("shipped", "modded", "shipped", "hill", "shipped", "modded", "shipped", "hero")[number % 8]
    scene = {"map": {"size": [SIZE, SIZE]}, "players": {side: {} for side in SIDES}, "victory": "none"}
    if is_handled:
        for side in SIDES if number % 3 else SIDES[:1]:
            scene["players"][side] = {"commander": {"behaviours": ["tactics"], "think_every": 1}}
    if sort == "modded":
        scene["prefabs"] = {f"mod_{index}": random_prefab(random) for index in range(8)}
    if sort == "hill":
        rows = ["2" * 28 + ("1" if 27 <= y < 37 else "2") * 2 + "0" * 34 for y in range(SIZE)]
        scene |= {"fog": True, "line_of_sight": True}
        scene["map"]["heights"] = "\n".join(rows)
    game = load(scene, number)
    prefabs = game.view("a").prefabs
    names = [name for name, prefab in prefabs.items() if is_soldier(prefab)]
    return sort, game, list(scene.get("prefabs", names))


def is_soldier(prefab: rts.Prefab) -> bool:
    is_for_sale = prefab.cost and prefab.cost.credits and "army" in prefab.body.classes
    return bool(is_for_sale and prefab.navigation and (prefab.attack or prefab.healer))


def worth_of(me: rts.View, name: str) -> float:
    """Its price, with that of what it morphs from."""
    earlier = [other for other, prefab in me.prefabs.items() if prefab.morph and name in prefab.morph.to]
    return sum(me.price(name).values()) + (worth_of(me, earlier[0]) if earlier else 0)


def muster(game: rts.Game, side: str, names: list[str], credits: float, at: np.ndarray, random) -> None:
    me = game.view(side)
    chosen = random.choice(names, random.integers(1, 5), replace=False).tolist()
    while not any(me.prefabs[name].attack for name in chosen):
        chosen.append(str(random.choice(names)))
    for name, share in zip(chosen, random.dirichlet([2] * len(chosen)), strict=True):
        game.spawn(name, max(round(credits * share / worth_of(me, name)), 1), at=at, player=side)
    if random.random() < 0.3:
        world, player = game.world, SIDES.index(side)
        world.players.researched[player] = random.random(len(world.catalog.research)) < 0.5
        stats.refresh(world, world.units.spawn_order)
    if random.random() < 0.2:
        army = game.units.owned_by(side)
        army.damage(army.max_health * random.uniform(0, 0.6, len(army)))


def stage(sort: str, game: rts.Game, names: list[str], seed: int) -> Fight | None:
    """Play one fight. It counts for nothing if it does not end, as when neither side can hit the other."""
    random = np.random.default_rng(seed)
    angle = random.uniform(0, 2 * math.pi)
    way = random.uniform(9, 13) * np.array([math.cos(angle), math.sin(angle)])
    starts = [32 + way, 32 - way]
    if sort == "hill":
        starts = [np.array([25.0, 32.0]), np.array([48.0, 32.0])][:: random.choice([1, -1])]
    credits, ratio = np.exp(random.uniform(math.log(400), math.log(3000))), 2 ** random.uniform(-0.5, 0.5)
    heroes = [name for name, prefab in game.view("a").prefabs.items() if prefab.hero]
    for side, start, worth in zip(SIDES, starts, (credits * ratio, credits / ratio), strict=True):
        muster(game, side, names, worth, start, random)
        if sort == "hero" and random.random() < 0.7:
            hero = game.spawn(str(random.choice(heroes)), at=start, player=side)
            hero.add_experience(random.uniform(0, 1500))
            hero.spend_points()
    game.step()
    armies = [game.units.owned_by(side) for side in SIDES]
    ours, theirs = (forces.of_units(game.world, 0, army._rows) for army in armies)
    for table, side in zip((ours, theirs), SIDES, strict=True):
        table[:, columns.HANDLED] = "tactics" in game.view(side).behaviours
    full = [army.health[army.armed].sum() for army in armies]
    for turn in range(40):
        if not all(army.armed.any() for army in armies):
            left = [army.health[army.armed].sum() / most for army, most in zip(armies, full, strict=True)]
            return Fight(sort, ours, theirs, game.world.catalog.bonus, min(left[0], 1) - min(left[1], 1))
        for army, foes, start in zip(armies, armies[::-1], starts, strict=True):
            holds_the_hill = sort == "hill" and start[0] < 30 and turn < 12
            if not holds_the_hill:
                army.idle.attack_move(foes.closest_to(army))
        game.run(2)
    return None


def play(first_seed: int, count: int, is_handled: bool) -> list[Fight]:
    played = []
    for seed in range(first_seed, first_seed + count):
        if seed % FIGHTS_A_SCENE == 0:
            sort, game, names = arena(seed // FIGHTS_A_SCENE, is_handled)
        if fight := stage(sort, game.fork(), names, seed):
            played.append(fight)
    return played


def leads(played: list[Fight], model: fights.Model) -> np.ndarray:
    predictions = [fights.predict(fight.ours, fight.theirs, fight.bonus, model) for fight in played]
    return np.array([each.ours_left - each.theirs_left for each in predictions])


def fit(played: list[Fight], is_handled: bool) -> None:
    """Fit the model to the health that was left, and then the chance of a win to the model's leads."""
    real = np.array([fight.lead for fight in played])
    names = [name for name in fights.Model._fields if (name in HANDLING) == is_handled]
    start = np.log([getattr(fights.MODEL, name) for name in names])

    def model_of(values: Iterable[float]) -> fights.Model:
        return fights.MODEL._replace(**dict(zip(names, values, strict=True)))

    def errors(logs: np.ndarray) -> np.ndarray:
        return np.append(leads(played, model_of(np.exp(logs).tolist())) - real, 0.15 * (logs - start))

    def slopes(logs: np.ndarray) -> np.ndarray:
        here = errors(logs)
        return np.transpose([(errors(logs + nudge) - here) / 0.1 for nudge in 0.1 * np.eye(len(logs))])

    found = least_squares(errors, start, slopes, loss="soft_l1", f_scale=0.2, max_nfev=10)
    model = model_of(float(f"{value:.3g}") for value in np.exp(found.x))
    signed = (leads(played, model) * np.sign(real)).tolist()

    def surprise(sharpness: np.ndarray) -> float:
        return -sum(math.log(fights.chance(lead, tuple(sharpness))) for lead in signed)

    sharpness = minimize(surprise, fights.SHARPNESS, bounds=[(0, 20)] * 2).x
    print(f"MODEL = {model}\nSHARPNESS = ({sharpness[0]:.2f}, {sharpness[1]:.2f})")
    print(f"It names the winner in {np.mean(np.array(signed) > 0):.1%} of the {len(played)} fights of the fit.")


def check(played: list[Fight]) -> None:
    chances = np.array([fights.predict(fight.ours, fight.theirs, fight.bonus).win for fight in played])
    has_won = np.array([fight.lead > 0 for fight in played])
    sorts = np.array([fight.sort for fight in played])
    is_right = (chances > 0.5) == has_won
    print(f"It names the winner in {is_right.mean():.1%} of {len(played)} fights.")
    print(f"The first army wins {has_won.mean():.1%}.")
    for sort in np.unique(sorts):
        print(f"  {sort}: {is_right[sorts == sort].mean():.1%} of {np.sum(sorts == sort)}")
    print("\n| chance given | fights | mean chance | won |\n| --- | --- | --- | --- |")
    for low, high in ((0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        if (these := (chances > low) & (chances <= high)).any():
            print(f"| {low} to {high} | {these.sum()} | {chances[these].mean():.0%} | {has_won[these].mean():.0%} |")


def time_calls() -> None:
    _, game, names = arena(0)
    random = np.random.default_rng(0)
    times = []
    for _ in range(20):
        staged = game.fork()
        for side, x in zip(SIDES, (20, 44), strict=True):
            for name in random.choice(names, 5, replace=False).tolist():
                staged.spawn(name, 6, at=(x, 32), player=side)
        me = staged.view("a")
        me.predict(me.units, me.enemies)
        started = time.process_time()
        for _ in range(100):
            me.predict(me.units, me.enemies)
        times.append((time.process_time() - started) * 10)
    print(f"\nA call on 60 units of 10 prefabs takes {statistics.median(times):.3f} ms, and at most {max(times):.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fights", type=int, nargs="?", default=800)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--handled", action="store_true")
    parser.add_argument(
        "--keep", type=Path, help="a file of your own to keep the fights in, so that they are played once"
    )
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        played = [Fight(*fight) for fight in pickle.loads(options.keep.read_bytes())]
        arena(0)  # which compiles the kernels
    else:
        played = play(0 if options.fit else FIRST_CHECK_SEED, options.fights, options.handled)
    if options.keep:
        options.keep.write_bytes(pickle.dumps([tuple(fight) for fight in played]))
    if options.fit:
        fit(played, options.handled)
    else:
        check(played)
        time_calls()


if __name__ == "__main__":
    main()
