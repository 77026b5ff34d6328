"""No public call, from anywhere and with any arguments, corrupts a match. CI also runs this with bounds checked."""

import os

import poking
import pytest
from worlds import check_invariants, match, walled

import rts

SEEDS = int(os.environ.get("RTS_POKING_SEEDS", "3"))  # set it higher for a longer search

SCRIPT = """
import poking
from rts import Behaviour, ByLevel, Component, Effect, UnitBehaviour, saved, system

class Mark(Component):
    label: str = "plain"
    heat: float = saved(0.0)
    count: int = saved(0)

class Poke(Effect):
    poke: ByLevel = 1.0
    def apply(self, game, hits): poking.poker.visit(hits.targets, hits.casters, hits.targets, hits, game, calls=8)

class Meddle(Behaviour):
    def get_weight(self, me):
        poking.poker.visit(me, me.units, calls=1)
        return 1.0
    def execute(self, me): poking.poker.visit(me, me.units, me.enemies, me.fields)

class Fidget(UnitBehaviour):
    def get_weight(self, units):
        poking.poker.visit(units, calls=1)
        return 1.0 * (units.handle % 3 == 0)
    def execute(self, units): poking.poker.visit(units)

@system(after="scan")
def early(game): poking.poker.visit(game, game.units, calls=2)

@system(after="orders")
def midway(game): poking.poker.visit(game, game.units, calls=2)

@system(after="production")
def late(game): poking.poker.visit(game, game.units, calls=2)
"""

SCENE = """
[players.blue]
credits = 9000
commander = { behaviours = ["Meddle"] }

[prefabs.witch]
extends = "rifle"
mark = { label = "witch" }
caster = { abilities = ["jolt"], mana = 100 }
attack = { effects = [{ poke = 1 }], projectile_speed = 20, splash = 1 }
brain = { behaviours = ["engage", "Fidget"] }

[abilities.jolt]
target = "point"
range = 30
effects = [
    { area = 5, affects = "all", then = [{ poke = 1 }, { buff = "cursed" }, { knockback = 1, then = [{ poke = 1 }] }] },
    { delay = 0.2, then = [{ area = 5, then = [{ poke = 1 }] }] },
]

[buffs.cursed]
seconds = 0.5
stacks = 3
every = 0.2
each_pulse = [{ poke = 1 }]
on_end = [{ poke = 1 }]
on_death = [{ area = 3, then = [{ poke = 1 }] }]
"""


def crowded_match(seed):
    game = match(SCENE, script=SCRIPT, rows=walled(32, 32, (14, 0, 16, 10)), fog=bool(seed % 2), seed=seed)
    game.spawn("field", at=(4, 28))
    for player, x in (("blue", 11), ("red", 19)):
        game.spawn("base", at=(x, 27), player=player)
        for prefab in ("worker", "pyromancer", "marauder", "medic", "gunship"):
            game.spawn(prefab, at=(x, 19), player=player)
    return game


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_any_calls_a_match_is_sound_and_its_save_goes_on_alike(seed, tmp_path, monkeypatch):
    poker = poking.Poker(seed, strangers=crowded_match(0).units)
    monkeypatch.setattr(poking, "poker", poker, raising=False)
    game = crowded_match(seed)
    for turn in range(4):
        for player, x in (("blue", 11), ("red", 19)):
            game.spawn("witch", 4, at=(x, 15), player=player).cast("jolt", (15, 16))
        for _ in range(8):
            game.step()
            poker.visit(game, game.units, game.view("red"))
        assert not poker.faults, "\n".join(poker.faults[:3])
        check_invariants(game)

        poker.is_on = False
        game.save(path := tmp_path / f"{turn}.save")
        loaded = rts.load(path, scene=game.world.scene.path)
        assert loaded.digest() == game.digest()
        game.run(ticks=3)
        loaded.run(ticks=3)
        assert loaded.digest() == game.digest()
        poker.is_on = True
    assert len(poker.called) > 120
