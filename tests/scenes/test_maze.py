"""The shipped tower defence and its bot. benchmarks/maze_balance.py plays whole matches."""

import numpy as np
import pytest
from modes.tower_defence.mazes import maze, wave

import rts

ALLY = {"players.green": {"commander": "human", "team": "blue"}}


@pytest.fixture(scope="module")
def start():
    return rts.load("maze", autoplay=False)


def test_six_towers_branch_and_all_have_their_own_art(start):
    def family(name):
        morph = start.prefabs[name].morph
        return [name, *(member for new in (morph.to if morph else ()) for member in family(new))]

    towers = start.prefabs["wall"].morph.to
    assert [len(family(name)) for name in towers] == [4] * 6
    assert len({start.prefabs[name].look.shape for name in family("wall")}) == 25


def test_a_slime_splits_and_a_shaman_heals_by_a_share(start):
    game = start.fork()
    game.spawn("slime", at=(10, 10), player="horde").kill()
    ogre = game.spawn("ogre", at=(30, 10), player="horde")
    game.spawn("shaman", at=(31, 10), player="horde")
    ogre.damage(1000)
    game.run(3)
    before = ogre.health[0]
    game.run(4)
    assert len(game.units.of_type("slime_drop")) == 3
    assert ogre.health[0] - before == pytest.approx(4 * 0.03 * ogre.max_health[0])


def test_two_people_share_the_lives_and_each_is_paid_against_tougher_creeps(start):
    game = rts.load("maze", overrides=ALLY | {"difficulty": "hard"}, autoplay=False)
    blue, green = game.view("blue"), game.view("green")
    assert green.build("wall", at=(11, 3)) and green.send_next_wave()
    game.run(12)
    creeps = game.waves.units()
    assert len(creeps) == 14 and green.buildings
    alone = start.fork()
    alone.waves.send_next()
    alone.run(1)
    usual = alone.waves.units().max_health[0]
    assert creeps.max_health == pytest.approx(usual * 1.8 * 1.2)
    before = np.array([blue.credits, green.credits])
    creeps[1:].kill()
    game.run(5)
    assert (blue.lives, green.lives) == (19, 19)
    assert [blue.credits, green.credits] == (before + 35 + (before + 35) // 20).tolist()
    assert game.counters["Score"] == 13 * 10 + 19 * 5


def test_the_bot_holds_the_first_waves_of_the_shipped_scene():
    game = rts.load("maze", autoplay=True)
    game.run(170)
    assert game.waves.survived >= 2 and game.lives == 20
    assert game.path_length("gate", "keep", buildings=True) > 2.5 * game.path_length("gate", "keep")


@pytest.mark.parametrize(("creep", "width"), [("creep", 1), ("ogre", 2)])
def test_the_bot_mazes_another_map_downward_and_for_wide_creeps(creep, width):
    ends = [5.0, 1.0], [5.0, 19.0]
    route = wave(f'{{ prefab = "{creep}" }}', route="from = {}\nto = {}".format(*ends))
    game = maze(route, size=(10, 20), overrides={"players.blue.commander": {"extends": "mazer", "wall": {"share": 1}}})
    assert game.view("blue").wave_routes == [((5, 1), (), (5, 19), width, False)]
    game.run(40)
    assert 2 * game.path_length(*ends) < game.path_length(*ends, buildings=True, width=width) < np.inf


def test_a_lobber_in_survival_outranges_a_turret_and_not_a_mortar():
    start = rts.load("survival", overrides={"fog": False}, autoplay=False)
    for name, falls in ("turret", True), ("mortar_tower", False):
        game = start.fork()
        tower = game.spawn(name, at=(60, 3), player="blue")
        game.spawn("lobber", at=(70, 3), player="horde").attack(tower)
        game.run(20)
        assert (not tower) == falls
