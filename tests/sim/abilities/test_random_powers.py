"""Random use of every shipped ability and buff, on rocky maps, among deaths and changes of owner."""

import os

import numpy as np
import pytest
from worlds import match

import rts

PREFABS = ["stormcaller", "pyromancer", "bulwark", "outrider", "oathkeeper", "thornbow", "ranger", "gunship", "medic"]
PREFABS += ["worker", "turret", "dummy"]
QUICK = {f"prefabs.{name}.hero.respawn": 0.5 for name in PREFABS[:6]}
QUICK |= {f"prefabs.{name}.hero.respawn_growth": 0 for name in PREFABS[:6]}


def meddle(game, random):
    def pick(options):
        return list(options)[random.integers(len(options))]

    def some(units, share):
        return units[random.random(len(units)) < share]

    def cast():
        name = pick(units.abilities or game.abilities)
        aims = [few, units.nearest_enemy, units.weakest_ally(5)]
        aims += [] if game.abilities[name].target == "unit" else [point, units.best_area(5, 2, lead=0.5).point]
        units.cast(name, pick(aims), queue=queue)

    me, point, queue = game.view(pick(game.players)), random.uniform(0, game.map_size), bool(random.random() < 0.2)
    units, few = some(me.units, 0.7), some(game.units, 0.2)
    acts = [
        *[lambda: game.spawn(pick(PREFABS), at=point, player=me.name).add_experience(pick([0, 5000]))] * 4,
        *[cast] * 8,
        lambda: units.attack_move(point, queue=queue),
        lambda: few.add_buff(pick(game.buffs), seconds=pick([None, 0, 0.4]), level=pick([1, 9]), source=units[:1]),
        lambda: few.add_buff(pick(["stunned", "hidden", "rooted", "mending_shield"]), seconds=0.5),
        lambda: few.remove_buff(pick(few.buffs or game.buffs)),
        lambda: few.add_ability(pick(game.abilities), pick([1, 9])),
        lambda: few.remove_ability(pick(few.abilities or game.abilities)),
        lambda: few.knock_back(point, random.uniform(0, 20), pick([0, 0.6])),
        lambda: few.strengthen({pick(["health.max", "navigation.speed", "caster.mana"]): pick([0, 0.5, 3, 1e12])}),
        lambda: few.give_to(me.name),
        lambda: few.kill(),
    ]
    pick(acts)()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RTS_FUZZ_SEEDS", "2"))))
def test_random_play_stays_on_open_ground_and_is_the_same_on_another_index_after_a_save_and_in_a_replay(seed, tmp_path):
    rock = np.random.default_rng(seed).random((16, 16)) < 0.1
    scene = {"rows": ["".join(row) for row in np.where(rock, "@", ".")], "fog": seed % 2 == 0, "overrides": QUICK}
    game, other = match(**scene), match(top='index = "grid"', **scene)
    with game.record(tmp_path / "a.replay"):
        for turn in range(80):
            for copy in (game, other):
                random = np.random.default_rng((seed, turn))
                for _ in range(4):
                    meddle(copy, random)
                copy.run(ticks=int(random.integers(7)))
            units = game.units
            x, y = units[~units.flying & (units.speed > 0)].position.astype(int).T
            assert not rock[y, x].any() and (units.position * 1024 % 1 == 0).all()
            assert (units.health <= units.max_health).all() and (units.mana <= units.max_mana).all()
            if turn % 16 == 15:
                assert game.digest() == other.digest(), f"turn {turn}"
                other.save(tmp_path / "a.save")
                other = rts.load(tmp_path / "a.save")
    assert rts.Replay(tmp_path / "a.replay").verify()
