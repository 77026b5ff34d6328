"""Scripts' hooks: damage modifiers, and what is called at a spawn, a removal and a change of owner."""

import pytest

import rts

HEAD = """
import numpy as np
from rts import *

class Barrier(Component):
    strength: float = setting(1.0, stat=True)
    left: float = saved(500.0)
"""
ABSORB = """
@modify_damage
def absorb(game, units, amount):
    taken = np.minimum(units.get(Barrier, "left"), amount * units.get(Barrier, "strength"))
    units.set(Barrier, "left", units.get(Barrier, "left") - taken)
    return amount - taken
"""
SCENE = """
scripts = ["hooks.py"]
victory = "none"
map = { size = [32, 32] }
players = { blue = {}, red = {} }
prefabs.dummy = { body = { radius = 0.4 }, health = { max = 100 } }
prefabs.guard = { extends = "dummy", barrier = {} }
prefabs.plated = { extends = "dummy", health = { max = 100, armour = 50 }, barrier = { strength = 0.5 } }
units = [{ prefab = "guard", player = "blue", at = [8, 8], tag = "guard" }]
"""


@pytest.fixture
def start(tmp_path):
    def load(script, more=""):
        (tmp_path / "hooks.py").write_text(HEAD + script)
        (tmp_path / "scene.toml").write_text(SCENE + more)
        return rts.load(tmp_path / "scene.toml")

    return load


def left(game):
    return game.units.get("barrier", "left").tolist()


def test_a_barrier_stops_a_lethal_hit_until_it_is_used_up(start):
    game = start(ABSORB)
    game.units.damage(450)
    assert (game.units.health.tolist(), left(game)) == ([100], [50])
    assert not list(game.events.of_kind("damaged"))
    game.units.damage(80)
    assert (game.units.health.tolist(), left(game)) == ([70], [0])


def test_a_modifier_sees_damage_after_armour_and_no_healing(start):
    game = start(ABSORB)
    plated = game.spawn("plated", player="blue", at=(20, 20))
    plated.damage(80, kind="physical")  # a quarter gets through the armour
    assert plated.health.tolist() == [90]
    plated.heal(4)
    assert (plated.health.tolist(), left(game)) == ([94], [500, 490])


def test_a_barrier_survives_a_fork_a_save_a_reload_and_a_replay(start, tmp_path):
    game = start(ABSORB)
    with game.record(tmp_path / "a.replay"):
        game.spawn("ranger", 2, player="red", at=(11, 8))
        game.units.tagged("guard").damage(100)
        game.run(seconds=2)
    assert rts.Replay(tmp_path / "a.replay", scripts=[tmp_path / "hooks.py"]).verify()
    assert left(game)[0] < 400
    game.save(tmp_path / "a.save")
    copies = [game.fork(), rts.load(tmp_path / "a.save", scripts=[tmp_path / "hooks.py"]), rts.reload(game.fork())]
    for each in (game, *copies):
        each.run(seconds=2)
    assert game.units.health[0] == 100
    assert [left(copy) for copy in copies] == [left(game)] * 3


def test_modifiers_run_in_the_order_in_which_they_are_written(start):
    game = start("""
@modify_damage
def double(game, units, amount):
    return amount * 2

@modify_damage
def block(game, units, amount):
    return amount - 5
""")
    game.units.damage(10)
    game.units.damage(1)  # less than nothing heals nothing
    assert game.units.health.tolist() == [85]


@pytest.mark.parametrize("result", ["None", "[1, 2]", "amount * np.nan", "'none'", "1 / 0"])
def test_a_failed_modifier_is_reported_and_the_hit_lands_whole(start, result):
    game = start(f"@modify_damage\ndef broken(game, units, amount):\n    return {result}\n")
    game.units.damage(10)
    with pytest.raises(rts.ScriptError, match=r"hooks\.py, line \d+, in broken"):
        game.step()
    assert game.units.health.tolist() == [90]


def test_a_hooks_own_hits_land_in_the_next_tick_even_across_a_fork(start):
    game = start("""
@modify_damage
def share(game, units, amount):
    game.units.tagged("crowd").damage(1)
    return amount / 2
""")
    game.spawn("dummy", 300, player="blue", at=(20, 20), tag="crowd")
    game.units.tagged("guard").damage(10)
    assert game.units.health.tolist() == [95] + [100] * 300
    twin = game.fork()
    twin.run(ticks=2)
    assert twin.units.health.tolist() == [95] + [99] * 300


def test_a_removal_hook_reads_the_dead_and_hurts_the_right_survivors(start):
    game = start("""
@on_remove
def explode(game, units):
    game.add_credits("red", units.position[:, 0].sum())
    game.units.tagged("near").damage(30)
    game.units.tagged("fuse").kill()
""")
    for tag in ("far", "fuse", "near"):
        game.spawn("dummy", player="blue", at=(20, 20), tag=tag)
    credits = game.view("red").credits
    game.units.tagged("guard").kill()
    assert game.view("red").credits == credits + 8
    game.step()
    assert game.units.health.tolist() == [100, 70]


def test_spawn_and_owner_hooks_hear_of_each_unit_once(start):
    game = start("""
@on_spawn
def charge(game, units):
    units.set(Barrier, "left", units.get(Barrier, "left") + 1)

@on_change_owner
def drain(game, units):
    units[units.owner == "red"].set(Barrier, "left", 7)

@system
def reinforce(game):
    if game.tick == 0:
        game.spawn("guard", player="blue", at=(12, 12))
""")
    game.spawn("guard", player="blue", at=(20, 20))
    assert left(game) == [501, 501]
    game = game.fork()
    game.step()
    game.units[0].give_to("red")
    assert left(game) == [7, 501, 501]


def test_a_system_runs_when_it_is_due_even_under_a_built_in_name(start):
    game = start("""
@system(every=0.15)
def income(game):
    game.units.set(Barrier, "left", game.units.get(Barrier, "left") + game.tick)
""")
    game.run(ticks=10)
    assert left(game) == [500 + 0 + 3 + 6 + 9]


def test_a_scripts_effect_wins_over_a_built_in_one(start):
    script = """
class Pull(Effect):
    pull: float = 0.0

    def apply(self, game, hits):
        hits.targets.set(Barrier, "left", self.pull)
"""
    game = start(script, 'prefabs.thief = { extends = "ranger", attack = { effects = [{ pull = 3 }] } }')
    game.spawn("thief", player="red", at=(10, 8))
    game.run(seconds=2)
    assert left(game)[0] == 3


def test_a_buff_strengthens_a_barrier(start):
    game = start(ABSORB, "buffs.focus = { seconds = 9, multiply = { barrier.strength = 1.5 } }")
    plated = game.spawn("plated", player="blue", at=(20, 20))
    plated.add_buff("focus")
    plated.damage(40, kind="pure")
    assert plated.health.tolist() == [90]


def test_hooks_that_set_each_other_off_for_ever_are_stopped(start):
    game = start("@on_spawn\ndef breed(game, units):\n    game.spawn('dummy', player='blue', at=(20, 20))\n")
    with pytest.raises(rts.ScriptError, match="set each other off 16 times"):
        game.step()
    assert len(game.units) == 17
