"""Weapons go by the damage that would land, and units go only where that helps."""

import numpy as np
import pytest
from worlds import match, run_until, walled

import rts
from rts.sim.combat.kernels import small_scan

PREFABS = """
[prefabs.post]
body = { radius = 0.5 }
health = { max = 1000 }

[prefabs.threat]
extends = "post"
attack = { range = 0.1, damage = 1 }

[prefabs.warded]
extends = "threat"
health = { magic_resistance = 1 }

[prefabs.plated]
extends = "threat"
health = { armour = 100 }

[prefabs.bird]
extends = "post"
body = { flying = true }

[prefabs.pike]
extends = "sword"
attack = { targets = "ground" }

[prefabs.mage]
extends = "rifle"
attack = { kind = "magical" }

[prefabs.chiller]
extends = "mage"
attack = { effects = [{ buff = "slowed" }] }

[prefabs.focuser]
extends = "rifle"
brain = { behaviours = ["engage", "focus_fire"] }

[prefabs.bow]
extends = "rifle"
attack = { projectile_speed = 5, cooldown = 5 }

[prefabs.mortar]
extends = "rifle"
attack = { range = 8, min_range = 3 }
navigation = { speed = 2 }

[buffs.barrier]
shield = 25
"""


def spawn(game, prefab, x, y=10, player="red"):
    return game.spawn(prefab, at=(x, y), player=player)


def lost(unit):
    return float((unit.max_health - unit.health)[0])


@pytest.mark.parametrize("order", ["none", "attack", "attack_move"])
@pytest.mark.parametrize(
    ("shooter", "decoy", "buff"),
    [("rifle", "threat", "invulnerable"), ("focuser", "threat", "invulnerable"), ("mage", "threat", "magic_immune")],
)
def test_a_weapon_leaves_a_target_that_turns_immune(shooter, decoy, buff, order):
    game = match(PREFABS)
    gun, decoy, other = spawn(game, shooter, 10, player="blue"), spawn(game, decoy, 12), spawn(game, "post", 6)
    if order != "none":
        getattr(gun, order)(decoy)
    game.run(ticks=5)
    decoy.add_buff(buff, seconds=2)
    game.run(seconds=2)
    assert (lost(decoy), lost(other)) == (10, 40)
    game.run(seconds=1)
    assert lost(decoy) > 10


@pytest.mark.parametrize(("shooter", "near"), [("mage", "warded"), ("rifle", "plated")])
def test_a_weapon_passes_over_heavy_protection(shooter, near):
    game = match(PREFABS)
    spawn(game, shooter, 10, player="blue")
    near, far = spawn(game, near, 12), spawn(game, "threat", 6)
    game.step()
    assert (lost(near), lost(far)) == (0, 10)


def test_a_weapon_still_shoots_for_the_sake_of_its_effects():
    game = match(PREFABS)
    spawn(game, "chiller", 10, player="blue")
    warded = spawn(game, "warded", 12)
    game.step()
    assert warded.stacks("slowed")[0] == 1


def test_a_march_goes_past_an_invulnerable_enemy():
    game = match(PREFABS)
    sword = spawn(game, "sword", 5, player="blue")
    spawn(game, "threat", 12, 14).add_buff("invulnerable", seconds=60)
    sword.attack_move((20, 10))
    run_until(game, lambda: sword.idle, 5.2)


def test_a_shield_counts_toward_whether_the_shots_in_the_air_will_kill():
    game = match(PREFABS)
    bows = game.spawn("bow", 6, at=(10, 10), player="blue")
    frail, _ = spawn(game, "dummy", 12.5), spawn(game, "post", 14.2)
    frail.damage(90)
    frail.add_buff("barrier")
    game.step()
    assert np.count_nonzero(bows.target.handle == frail.handle[0]) == 4  # 10 health and 25 of shield


@pytest.mark.parametrize("buff", [None, "invulnerable", "magic_immune", "barrier"])
@pytest.mark.parametrize("victim", ["post", "warded", "plated"])
@pytest.mark.parametrize("shooter", ["rifle", "mage"])
def test_predictions_agree_with_the_hit(shooter, victim, buff):
    game = match(PREFABS)
    gun, victim = spawn(game, shooter, 10, player="blue"), spawn(game, victim, 13)
    gun.strengthen({"attack.damage": 4})
    if buff:
        victim.add_buff(buff)
    records = gun.enemies_within(5)
    damage, hits, shield = records.best_damage[0], records.hits_to_kill[0], victim.shield[0]
    assert damage == victim.would_take(40, "magical" if shooter == "mage" else "physical")[0]
    game.step()
    assert lost(victim) == pytest.approx(damage)
    landed = lost(victim) + shield - victim.shield[0]
    assert hits == pytest.approx((1000 + shield) / landed if landed else np.inf)


@pytest.mark.parametrize("prefab", ["walker", "pike"])
def test_those_that_cannot_hit_a_target_stay_where_they_are(prefab):
    game = match(PREFABS)
    unit = spawn(game, prefab, 5, player="blue")
    unit.attack(spawn(game, "bird", 30))
    game.step()
    assert [event.reason for event in game.events.of_kind("refused")] == ["It cannot attack that"]
    game.run(seconds=1)
    assert unit.idle and unit.position[0].tolist() == [5, 10]


def test_of_several_targets_a_unit_attacks_those_that_it_can_hit():
    game = match(PREFABS)
    pike, post = spawn(game, "pike", 5, player="blue"), spawn(game, "post", 5, 20)
    pike.attack(spawn(game, "bird", 10) | post)
    run_until(game, lambda: lost(post), 3.2)


def test_an_escort_keeps_behind_and_fights_what_it_can_hit():
    game = match(PREFABS)
    pike, rifle = spawn(game, "pike", 5, player="blue"), spawn(game, "rifle", 7, player="blue")
    bird = spawn(game, "bird", 30)
    (pike | rifle).attack(bird)
    run_until(game, lambda: lost(bird), 8)
    assert 18 < pike.position[0, 0] < rifle.position[0, 0]
    post = spawn(game, "post", 20, 15)
    run_until(game, lambda: lost(post), 3)


CORNERS = {
    "open": [],
    "back to a wall": [(0, 0, 10, 30)],
    "a corner": [(0, 0, 10, 30), (0, 0, 30, 10)],
    "a bent passage": [(0, 0, 9, 30), (0, 0, 30, 10), (10, 11, 30, 30)],
}


@pytest.mark.parametrize("order", ["attack", "aggressive"])
@pytest.mark.parametrize("walls", CORNERS.values(), ids=CORNERS)
def test_a_mortar_finds_a_place_to_fire_from(walls, order):
    game = match(PREFABS, rows=walled(30, 30, *walls))
    mortar, post = spawn(game, "mortar", 10.5, 10.5, "blue"), spawn(game, "post", 12, 10.5)
    if order == "attack":
        mortar.attack(post)
    else:
        mortar.set_stance(order)
    run_until(game, lambda: lost(post), 6)


def test_a_mortar_with_nowhere_to_go_stands_and_shoots_another():
    game = match(PREFABS, rows=walled(30, 30, (0, 0, 10, 30), (0, 0, 30, 10), (13, 0, 14, 30), (0, 13, 14, 30)))
    mortar, near, far = spawn(game, "mortar", 10.5, 10.5, "blue"), spawn(game, "post", 12), spawn(game, "post", 17)
    mortar.attack(near)
    game.run(seconds=3)
    assert (lost(near), lost(far)) == (0, 60) and mortar.position[0].tolist() == [10.5, 10.5]


def test_a_mortar_does_not_run_from_what_would_keep_up():
    game = match(PREFABS)
    mortar, sword, far = spawn(game, "mortar", 10, player="blue"), spawn(game, "sword", 11), spawn(game, "post", 16)
    sword.attack(mortar)
    mortar.attack(sword)
    game.run(seconds=2)
    assert lost(far) >= 30


@pytest.mark.parametrize(("scene", "seconds"), [("3s5z", 15), ("dungeon", 5)])
def test_a_small_matchs_scan_is_that_of_a_large_one(scene, seconds, monkeypatch):
    def digest():
        game = rts.load(scene, 1, autoplay=True)
        assert len(game.units) <= 128
        game.run(seconds)
        return game.digest()

    in_one_call = digest()
    monkeypatch.setattr(small_scan, "MOST_UNITS", 0)
    assert digest() == in_one_call
