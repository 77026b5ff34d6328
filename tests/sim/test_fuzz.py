"""Random and silly play on random maps.

Kernels check no index. After editing one, run this with checks on, and with more seeds than the usual few:

    NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) RTS_FUZZ_SEEDS=40 pytest tests/sim/test_fuzz.py
"""

import contextlib
import os

import numpy as np
import pytest
from economies import PREFABS
from worlds import check_invariants, match

import rts
from rts.sim.core.spawn_placement import NoRoomError

ODDITIES = """
[players.blue]
team = "west"
credits = 900
[players.green]
team = "west"
[players.red]
credits = 900

[prefabs.giant]
extends = "brawler"
body = { radius = 2.2 }
attack = { splash = 2 }

[prefabs.gnat]
extends = "scout"
body = { radius = 0.01 }
navigation = { speed = 200 }

[prefabs.blimp]
extends = "artillery"
body = { radius = 9, flying = true }
production = { trains = ["ogre", "gunship"] }

[prefabs.sprite]
extends = "peon"
body = { flying = true }

[research.boots]
add = { navigation.speed = 1 }
"""
SCRIPT = """
from rts import system

@system(after="{after}")
def meddle(game):
    if game.tick % 37 == 5 and game.units:
        victim = game.units[game.random.integers(len(game.units))]
        if game.tick % 3 == 0:
            victim.kill()
            victim.cancel()
        elif game.tick % 3 == 1:
            victim.give_to(game.random.choice(game.players))
        elif min(game.map_size) >= 2:
            game.spawn("farm", at=victim, player="green")
"""
MOBILE = [
    "peon",
    "peon",
    "sprite",
    "rifle",
    "knight",
    "ogre",
    "giant",
    "gnat",
    "blimp",
    "medic",
    "scout",
    "ranger",
    "tank",
    "artillery",
    "gunship",
]
FIXED = ["hall", "hall", "farm", "works", "turret", "dummy", "ore", "scrap"]
SIZES = [(24, 24), (70, 12), (1, 1), (32, 32), (2, 9), (16, 16), (5, 5), (64, 3)]
STANCES = ["auto", "aggressive", "defensive", "hold", "passive"]


def meddle(game, random):
    """One random act. Equal games and equal generators give equal acts."""

    def pick(options):
        return options[random.integers(len(options))]

    def some(units, share=0.5):
        return units[random.random(len(units)) < share]

    me, queue = game.view(pick(game.players)), bool(random.random() < 0.3)
    point = pick([random.uniform(-2, np.add(game.map_size, 2))] * 4 + [(0, 0), game.map_size])
    inside = np.clip(point, 0, game.map_size)
    units, few = some(pick([me.units, me.army, game.units])), some(game.units, 0.08)
    acts = [
        *[lambda: game.spawn(pick(MOBILE), pick([0, 1, 1, 5, 12]), at=inside, player=me.name)] * 4,
        *[lambda: game.spawn(pick(FIXED), pick([1, 1, 1, 2]), at=inside, player=me.name)] * 2,
        lambda: game.spawn(pick(["ore", "scrap"]), at=inside),
        lambda: units.move(point, queue=queue, formation=pick([None, "line", "box", "wedge"]), together=queue),
        lambda: units.move(random.uniform(0, game.map_size, (len(units), 2)), queue=queue),
        lambda: units.attack_move(point, queue=queue),
        lambda: units.patrol(point, queue=queue),
        lambda: units.attack(pick([few, me.enemies, me.enemy_buildings, me.fields]), queue=queue),
        lambda: units.follow(few, queue=queue),
        lambda: pick([units.hold, units.stop])(queue=queue),
        lambda: units.set_stance(pick(STANCES), leash=pick([None, 0, 3])),
        lambda: me.workers.gather(me.fields, queue=queue),
        lambda: units.repair(some(me.buildings), queue=queue),
        lambda: units.rally(point),
        lambda: few.cancel(pick([-1, 0, 9])),
        lambda: me.build(pick(["farm", "hall", "works"]), **{pick(["at", "near"]): point}, queue=queue),
        lambda: me.build(pick(["farm", "works"]), near=me.workers or point, by=me.workers, queue=queue),
        lambda: [me.train(pick(["peon", "knight", "ogre", "gunship", "walker", "steel"])) for _ in range(3)],
        lambda: game.add_credits(me.name, pick([-1000, 300, 300, 300])),
        lambda: few.damage(random.uniform(0, 150)),
        lambda: pick([few, few, few, game.units & units]).kill(),
        lambda: few.give_to(me.name),
    ]
    with contextlib.suppress(NoRoomError):
        pick(acts)()


def new_game(seed, index):
    random = np.random.default_rng(seed)
    rock = random.random(SIZES[seed % len(SIZES)][::-1]) < random.choice([0, 0.05, 0.3])
    rock[0, 0] = False
    rows = ["".join(row) for row in np.where(rock, "@", ".")]
    script = SCRIPT.format(after=random.choice(["vision", "orders", "navigation", "projectiles", "production"]))
    return match(PREFABS + ODDITIES, rows=rows, fog=seed % 3 > 0, seed=seed, script=script, top=f'index = "{index}"')


@pytest.mark.parametrize("seed", range(int(os.environ.get("RTS_FUZZ_SEEDS", "8"))))
def test_random_play_keeps_the_invariants_and_is_the_same_on_every_index_and_after_a_fork(seed):
    game, other = new_game(seed, "kdtree"), new_game(seed, ["grid", "brute"][seed // 2 % 2])
    for turn in range(120):
        for copy in (game, other):
            random = np.random.default_rng((seed, turn))
            meddle(copy, random)
            meddle(copy, random)
            copy.run(ticks=int(random.integers(9)))
        if turn % 4 == 0:
            check_invariants(game)
            assert game.digest() == other.digest(), f"turn {turn}"
        if random.random() < 0.15:
            other = other.fork()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RTS_FUZZ_SEEDS", "8"))))
def test_whatever_random_play_leads_to_can_be_saved_loaded_and_replayed(seed, tmp_path):
    game, random = new_game(seed, "kdtree"), np.random.default_rng(seed)
    scene = game.world.scene.path
    with game.record(tmp_path / "a.replay"):
        for turn in range(100):
            meddle(game, random)
            meddle(game, random)
            game.run(ticks=int(random.integers(9)))
            if turn % 20 == 19:
                game.save(tmp_path / "a.save")
                assert rts.load(tmp_path / "a.save", scene=scene).digest() == game.digest()
    assert rts.Replay(tmp_path / "a.replay", scene=scene).verify()
