"""Random orders on every shipped scene. For a game hour on each, with memory checked too:

RTS_SOAK_SECONDS=3600 pytest -s tests/scenes/test_soak.py
"""

import contextlib
import gc
import os
import sys

import numpy as np
import pytest
from worlds import check_invariants

import rts
from rts.content.files import shipped_scenes
from rts.sim.core.spawn_placement import NoRoomError

SECONDS = int(os.environ.get("RTS_SOAK_SECONDS", "4"))
FEW = 25


def give_random_orders(game, random):
    def pick(options):
        return options[random.integers(len(options))]

    me, queue = game.view(pick(game.players)), bool(random.random() < 0.3)
    point, units = random.uniform(0, game.map_size), me.units[random.random(len(me.units)) < 0.3]
    others = game.units[random.random(len(game.units)) < 0.1]
    if len(me.units) < FEW:  # so that there is always someone to order
        walkers = [name for name, prefab in game.prefabs.items() if prefab.navigation and not prefab.hero]
        with contextlib.suppress(NoRoomError):
            game.spawn(pick(walkers), 3, at=point, player=me.name)
    acts = [
        lambda: units.move(point, queue=queue, formation=pick([None, "line", "wedge"])),
        lambda: units.attack_move(point, queue=queue),
        lambda: units.patrol(point, queue=queue),
        lambda: units.attack(me.enemies[:3], queue=queue),
        lambda: units.follow(others, queue=queue),
        lambda: pick([units.hold, units.stop])(),
        lambda: units.gather(me.fields),
        lambda: units.repair(me.buildings),
        lambda: units.rally(point),
        lambda: units.cancel(),
        lambda: me.train(pick(list(game.prefabs))),
        lambda: me.build(pick(list(game.prefabs)), near=point),
        lambda: [units.cast(name, me.enemies or others, queue=queue) for name in units.abilities],
        lambda: [units.learn(name) for name in units.abilities],
        lambda: others.knock_back(point, 6),
    ]
    pick(acts)()


@pytest.mark.parametrize("name", shipped_scenes())
def test_random_orders_keep_the_invariants_and_memory_flat(name):
    game, random, blocks = rts.load(name, 1, autoplay=True), np.random.default_rng(1), []
    for second in range(SECONDS):
        for _ in range(2):
            give_random_orders(game, random)
            for _ in range(10):
                game.step()  # which goes on after the match has ended
        if second % 10 == 3:
            check_invariants(game)
        if second % 600 == 599:
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    if len(blocks) > 2:
        print(f"{name}: Python's blocks every ten minutes: {blocks}")
        assert blocks[-1] < 1.02 * blocks[1]
