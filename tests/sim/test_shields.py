"""A unit's own shield."""

import pytest
from worlds import match

UNITS = """
[prefabs.guard]
extends = "walker"
shield = { max = 60, regen = 4, delay = 3 }

[prefabs.elite]
extends = "guard"
health = { armour = 10 }
shield = { max = 120 }

[buffs.bubble]
shield = 10

[buffs.capacitor]
multiply = { shield.max = 2 }
"""


def test_it_takes_damage_first_and_grows_back_after_its_delay():
    game = match(UNITS)
    guard = game.spawn("guard", at=(5, 5), player="blue")
    assert guard.would_take(75, "pure")[0] == 15
    guard.damage(75)
    assert (guard.shield[0], guard.max_shield[0], guard.health[0]) == (0, 60, 85)
    game.run(3)
    assert guard.shield[0] == 0
    game.run(2)
    assert guard.shield[0] == pytest.approx(8)
    guard.damage(1)
    game.run(4)
    assert guard.shield[0] == pytest.approx(7 + 4) and guard.health[0] == 85
    game.run(20)
    assert guard.shield[0] == 60


def test_a_hit_that_it_takes_whole_is_still_a_hit():
    game = match(UNITS)
    elite = game.spawn("elite", at=(5, 5), player="blue")
    game.spawn("rifle", at=(9, 5), player="red")
    while not (hits := list(game.events.of_kind("damaged"))):
        game.step()
    assert hits[0].amount.tolist() == [0] and elite.since_hit[0] < 0.1
    assert elite.shield[0] == pytest.approx(120 - 10 / 1.6) and elite.health[0] == 100


def test_a_buff_s_shield_goes_first_and_buffs_and_morphs_keep_the_share():
    game = match(UNITS)
    guard = game.spawn("guard", at=(5, 5), player="blue")
    guard.add_buff("bubble")
    assert guard.shield[0] == 70
    guard.damage(40)
    assert guard.get("shield", "current")[0] == 30
    guard.morph("elite")
    assert guard.shield[0] == 60
    guard.add_buff("capacitor")
    assert (guard.shield[0], guard.max_shield[0]) == (120, 240)


def test_scripts_keep_their_own_components_of_these_names_and_shipped_prefabs_give_way():
    script = "import rts\n" + "".join(
        f"class {name}(rts.Component):\n    level: float = 1.0\n"
        for name in ("Shield", "Cloak", "Detector", "Cargo", "Morph")
    )
    own = "[prefabs.own]\nextends = 'dummy'\nshield = { level = 2 }\ncloak = {}\ndetector = {}\ncargo = {}"
    game = match(own, script=script)
    for prefab in game.view("blue").prefabs:
        if prefab in ("own", "infiltrator", "airlifter", "spotter_drone", "artillery"):
            game.spawn(prefab, at=(5, 5), player="blue")
    game.units.damage(5)
    game.run(1)
    units = game.view("red").enemies
    assert len(units) == len(game.units) and (units.health < units.max_health).all()
    assert not (units.shield.any() or units.cloaked.any() or units.cargo_room.any() or units.detection_range.any())
