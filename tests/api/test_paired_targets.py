"""Picking by positions keeps their order and repeats, and orders keep the pairing."""

import numpy as np
import pytest

import rts

SCENE = {
    "map": {"size": (32, 32)},
    "fog": False,
    "players": {"blue": {}, "red": {}},
    "prefabs": {
        "gun": {"extends": "ranger", "attack": {"range": 20}, "vision": {"range": 25}},
        "dummy": {"body": {"radius": 0.4}, "health": {"max": 1000}},
    },
}


@pytest.fixture
def sides():
    game = rts.load(SCENE)
    for y in (8, 12, 16, 20):
        game.spawn("gun", at=(10, y), player="blue")
        game.spawn("dummy", at=(16, y), player="red")
    game.step()
    me = game.view("blue")
    return game, me.units, me.enemies


def test_positions_keep_their_order_and_repeats(sides):
    _, _, foes = sides
    assert foes[[3, 0, 3]].position[:, 1].tolist() == [20, 8, 20]
    assert len(foes[[3, 0, 3]].distinct) == 2


@pytest.mark.parametrize("which", [[3, 2, 1, 0], [3, 3, 0, 2], [2, 2, 2, 2]])
@pytest.mark.parametrize("is_indexed", [False, True])
def test_each_unit_shoots_the_target_that_it_was_paired_with(sides, which, is_indexed):
    game, units, foes = sides
    if is_indexed:
        units.attack(foes[np.array(which)])
    else:
        units.attack_each(foes, which)
    game.run(1)
    assert units.target.handle.tolist() == foes.handle[which].tolist()


def test_units_go_on_to_the_rest_only_after_attack(sides):
    game, units, foes = sides
    units[:2].attack(foes[[3, 2]])
    units[2:].attack_each(foes, [3, 3])
    game.units.owned_by("red")[3].kill()
    game.run(1)
    assert units.order.tolist() == ["attack", "attack", "idle", "idle"]


@pytest.mark.parametrize("which", [[0, 1, 2], [0, 1, 2, 4], [0, 1, 2, -1], [0.0] * 4, [True] * 4, 1, [[0] * 4]])
def test_a_wrong_pairing_is_refused_whole(sides, which):
    _, units, foes = sides
    with pytest.raises(ValueError, match="`which"):
        units.attack_each(foes, which)
    assert len(units.idle) == 4


def test_repeated_targets_for_another_number_of_units_are_refused(sides):
    _, units, foes = sides
    with pytest.raises(ValueError, match="attack_each"):
        units.attack(foes[[2, 2, 3]])
