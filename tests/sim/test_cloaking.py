"""Cloaks and detectors."""

import numpy as np
import pytest
from worlds import match

UNITS = """
[prefabs.phantom_rifle]
extends = "rifle"
cloak = {}

[prefabs.shy_rifle]
extends = "rifle"
attack = { cooldown = 2 }
cloak = { while_firing = false }

[prefabs.mole]
extends = "dummy"
cloak = {}

[prefabs.eye]
extends = "walker"
vision = { range = 20 }
detector = { range = 6 }

[prefabs.mortar]
extends = "rifle"
attack = { splash = 2 }

[buffs.veil]
seconds = 1
states = ["cloaked"]

[buffs.dust]
seconds = 1
states = ["revealed"]
"""

with_and_without_fog = pytest.mark.parametrize("fog", [True, False])


@with_and_without_fog
def test_a_cloaked_unit_kills_unanswered_until_a_detector_comes(fog):
    game = match(UNITS, fog=fog)
    phantom = game.spawn("phantom_rifle", at=(10, 10), player="blue")
    rifle = game.spawn("rifle", at=(14, 10), player="red")
    red = game.view("red")
    assert not len(red.enemies)
    game.step()
    assert not [event for event in red.events if (event.prefab == "phantom_rifle").any()]
    game.run(1.5)
    assert phantom.health[0] == 100 and rifle.health[0] < 100 and phantom.cloaked[0] and not len(red.enemies)
    game.spawn("eye", at=(15, 12), player="red")
    game.run(1)
    assert phantom.health[0] < 100 and red.enemies.cloaked.tolist() == [True]


def test_detection_reaches_the_bodies_within_its_range_and_no_others():
    game = match(UNITS, fog=True)
    points = np.random.default_rng(1).uniform(10, 30, (60, 2))
    for point in points:
        game.spawn("mole", at=point, player="blue")
    eye = game.spawn("eye", at=(20, 20), player="red")
    game.run(2)
    moles = game.units.of_type("mole")
    is_near = np.linalg.norm(moles.position - eye.position, axis=1) - 0.4 <= 6
    assert 0 < is_near.sum() < 60
    assert sorted(game.view("red").enemies.position.tolist()) == sorted(moles.position[is_near].tolist())


@with_and_without_fog
def test_buffs_and_morphs_cloak_and_reveal_at_once_and_leave_no_memory(fog):
    game = match(UNITS, fog=fog)
    unit = game.spawn("dummy", at=(10, 10), player="blue")
    game.spawn("walker", at=(14, 10), player="red")
    red = game.view("red")
    unit.add_buff("veil")
    assert not len(red.enemies)
    game.run(1.1)
    assert len(red.enemies) == 1
    unit.morph("mole")
    assert not len(red.enemies)
    game.run(0.5)
    assert not len(red.enemies) and not game.world.memories.size
    unit.add_buff("dust")
    assert len(red.enemies) == 1 and not unit.cloaked[0]
    game.run(1.1)
    assert not len(red.enemies)


@with_and_without_fog
def test_a_cloak_that_does_not_last_through_firing_comes_back_with_the_weapon(fog):
    game = match(UNITS, fog=fog)
    game.spawn("shy_rifle", at=(10, 10), player="blue")
    game.spawn("walker", at=(17, 10), player="red")
    victim = game.spawn("dummy", at=(14, 10), player="red")
    game.run(0.6)
    assert len(game.view("red").enemies) == 1
    victim.remove()
    game.run(2)
    assert not len(game.view("red").enemies)


def test_splash_hurts_a_cloaked_unit_without_showing_it():
    game = match(UNITS, fog=True)
    mole = game.spawn("mole", at=(10, 11), player="blue")
    game.spawn("dummy", at=(10, 10), player="blue")
    game.spawn("mortar", at=(14, 10), player="red")
    game.run(1)
    assert mole.health[0] < 100 and game.view("red").enemies.prefab.tolist() == ["dummy"]
