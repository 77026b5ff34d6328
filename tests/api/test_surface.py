"""The scene, the scripts and the calls that the manual promises, as it writes them."""

import math

import numpy as np
import pytest
from worlds import match, walled

import rts

SCENE = '''
title = "Hold the gate"
fog = false
index = "kdtree"
victory = "none"
scripts = ["gate.py"]
include = ["beasts.toml"]

[map]
rows = """
........@.......
................
........@.......
"""

[places]
gate = [1.5, 1.5]
keep = [14.5, 1.5]

[players.blue]
commander = "human"
start = "keep"
credits = 500
[players.horde]
team = "wild"

[prefabs.guard]
body = { radius = 0.4 }
health = { max = 45 }
navigation = { speed = 3.0 }
vision = { range = 9 }
attack = { range = 5, damage = 9, cooldown = 0.6 }
brain = { behaviours = ["engage", "retreat", "Dodge"], think_every = 0.25 }

[prefabs.grunt]
extends = "guard"
attack = { range = 0.2 }

[[units]]
prefab = "guard"
player = "blue"
count = 4
at = "keep"
tag = "garrison"
'''
SCRIPT = """
from rts import Behaviour, UnitBehaviour, ramp, saved

class Raid(Behaviour):
    squad: int = 8
    raids: int = saved(0)

    def get_weight(self, me):
        return ramp(len(me.army.idle), self.squad - 1, 2 * self.squad)

    def execute(self, me):
        prey = me.enemies.of_type("worker")
        me.army.idle.attack_move(prey.center if prey else me.enemy_start)
        self.raids += 1

class Dodge(UnitBehaviour):
    reach: float = 6.0

    def get_weight(self, units):
        threatened = units.nearest_enemy.distance < self.reach
        return threatened * ramp(units.health_fraction, 0.5, 0.1)

    def execute(self, units):
        units.move_away(units.nearest_enemy.position, self.reach)
"""
COMMANDER = """
extends = "normal"
scripts = ["raid.py"]
behaviours = ["gather", "train_workers", "Raid"]
think_every = 0.5
Raid = { squad = 12, multiplier = 1.0, rank = 0, cooldown = 5 }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    beasts = '[prefabs.wolf]\nextends = "grunt"'
    files = {"gate.toml": SCENE, "gate.py": SCRIPT, "raid.py": SCRIPT, "raider.toml": COMMANDER, "beasts.toml": beasts}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def test_the_scene_loads_as_it_is_written():
    game = rts.load("gate.toml")
    me, wolf = game.view("blue"), game.prefabs["wolf"]
    assert (game.title, me.credits, me.start, game.view("horde").team) == ("Hold the gate", 500, (14.5, 1.5), "wild")
    assert (wolf.attack.range, wolf.attack.damage, wolf.health.max) == (0.2, 9, 45)
    assert len(game.units.tagged("garrison").idle.within("keep", 2)) == 4
    assert game.path_length((1.5, 1.5), (14.5, 1.5)) == 13


def test_every_index_and_a_fork_play_the_same_fight():
    digests = set()
    for index in ("grid", "kdtree", "brute"):
        game = rts.load("gate.toml", seed=3, overrides={"index": index})
        squad = game.units.owned_by("blue").of_type("guard")
        squad.attack_move((2, 1))
        extra = game.spawn("grunt", 10, at="gate", player="horde", tag="raid")
        game.run(ticks=50)
        twin = game.fork()
        game.run(seconds=30), twin.run(seconds=30)
        digests |= {game.digest(), twin.digest()}
    assert (game.tick, game.time, game.winner, len(digests)) == (650, 32.5, None, 1)
    assert len(squad) + len(extra) < 14 and squad.position.shape == (len(squad.health), 2)


def test_dodge_takes_only_the_hurt_away():
    game = rts.load(
        "gate.toml", overrides={"prefabs.guard.brain.behaviours": ["Dodge"], "prefabs.grunt.attack.damage": 0}
    )
    game.units.kill()
    hurt, well = (game.spawn("grunt", at=(11, y), player="blue") for y in (0.5, 2.5))
    game.spawn("grunt", at=(9, 1.5), player="horde")
    hurt.damage(45 * 0.7)
    game.step()
    assert game.weights(hurt | well)["Dodge"] == pytest.approx([0.5, 0])
    game.run(1)
    assert hurt.position[0, 0] > 13 and well.position[0, 0] == 11


def test_a_commander_file_sets_its_behaviours_and_their_settings():
    game = rts.load("skirmish", overrides={"players.red.commander": "raider.toml"})
    army = game.spawn("ranger", 11, at=(60, 25), player="red")
    game.run(3)
    assert list(game.weights("red")) == ["gather", "train_workers", "Raid"] and len(army.idle) == 11
    army |= game.spawn("ranger", 13, at=(60, 25), player="red")
    game.run(1)
    assert not army.idle and game.snapshot()["commanders"]["red"]["Raid"] == {"raids": 1}


def test_a_class_in_a_file_is_added_to_normal():
    plain, raider = (rts.load("skirmish", overrides={"players.red.commander": c}) for c in ("normal", "raid.py:Raid"))
    assert list(raider.weights("red")) == [*plain.weights("red"), "Raid"]
    with pytest.raises(rts.ContentError, match="did you mean 'Raid'"):
        rts.load("skirmish", overrides={"players.red.commander": "raid.py:Riad"})


def test_a_view_spends_as_a_commander_would():
    game = rts.load("skirmish", overrides={"opening.credits": 450})
    me = game.view("blue")
    assert me.can_afford("worker") and me.train("worker") and me.build("base", near=(22, 64))
    assert (me.credits, len(me.units), len(me.enemies), me.enemy_start) == (0, 7, 0, (72, 16))


def test_of_two_orders_that_cannot_both_be_paid_one_is_refused_with_a_reason():
    me = rts.load("skirmish", overrides={"opening.credits": 100, "prefabs.worker.cost.credits": 75}).view("blue")
    first, second = me.train("worker"), me.train("worker")
    assert first and not second and "credits" in second.reason and me.credits == 25


def test_an_order_to_the_dead_does_not_reach_the_unit_that_reused_its_slot():
    game = match()
    old = game.spawn("rifle", at=(5, 5), player="blue")
    old.kill()
    new = game.spawn("rifle", at=(5, 5), player="blue")
    before = game.digest()
    old.move((20, 20)), old.attack_move(old), old.attack(new), old.hold(), old.damage(5), old.kill(), old.give_to("red")
    new.attack(old), new.follow(old), new.repair(old), old.rally(old)
    assert game.digest() == before and not old and not old.closest_to(old)


def test_a_kept_selection_shows_its_living_members_in_order():
    game = match()
    squad = game.spawn("walker", 5, at=(9, 9), player="blue")
    squad.damage(np.arange(5))
    squad[[0, 2]].kill()
    assert squad.health.tolist() == [99, 97, 96] and squad[squad.health < 98][-1].health.tolist() == [96]
    with pytest.raises(ValueError, match="read-only"):
        squad.health[0] = 1


def test_sightings_that_are_out_of_date_refuse_to_be_read():
    game = match()
    mine, foes = game.spawn("walker", at=(5, 5), player="blue"), game.spawn("walker", 2, at=(8, 5), player="red")
    game.step()
    kept = mine.nearest_enemy
    foes[0].kill()
    with pytest.raises(RuntimeError, match="out of date"):
        _ = kept.health


def test_path_length_and_can_reach_agree_about_walls():
    me = match(rows=walled(10, 4, (5, 0, 6, 4))).view("blue")
    assert me.path_length((0.5, 0.5), (3.5, 2.5)) == pytest.approx(1 + 2 * math.sqrt(2), abs=1e-4)
    assert me.path_length((0.5, 0.5), (8, 2)) == math.inf
    assert me.can_reach((0.5, 0.5), [(3.5, 2.5), (8, 2)]).tolist() == [True, False]


def test_random_follows_the_seed_and_goes_on_in_a_fork():
    game, other = match(seed=1), match(seed=2)
    assert game.random.random() != other.random.random()
    assert game.fork().random.integers(0, 6, 200).tolist() == (rolls := game.random.integers(0, 6, 200).tolist())
    assert set(rolls) == set(range(6))


SHIELD = """
import numpy as np
from rts import Component, saved, system

class Shield(Component):
    rate: float = 1.0
    charge: float = saved(0.0)

@system
def recharge(game):
    units = game.units.having(Shield)
    units.set(Shield, "charge", units.get(Shield, "charge") + units.get(Shield, "rate") * game.dt)
    for event in game.events.of_kind("damaged"):
        event.units.having(Shield).set(Shield, "charge", 0)
    assert game.tick != 70, "burnt out"
"""


def test_a_script_adds_a_component_and_a_system():
    game = match('[prefabs.knight]\nextends = "walker"\nshield = { rate = 4 }', script=SHIELD)
    units = game.spawn("knight", 2, at=(5, 5), player="blue") | game.spawn("walker", at=(9, 9), player="blue")
    game.run(2)
    assert game.fork().units.get("shield", "charge") == pytest.approx([8, 8, 0])
    units[0].damage(1)
    game.run(ticks=22)
    assert units.get("shield", "charge") == pytest.approx([4, 12.4, 0])
    with pytest.raises(PermissionError):
        game.view("blue").units.set("shield", "charge", 99)
    with pytest.raises(rts.ScriptError, match=r"script.py, line 15, in recharge at tick 70: AssertionError: burnt"):
        game.run(1)
