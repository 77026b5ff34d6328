"""Units that are alive and off the map."""

import pytest
from worlds import match, write_scene

import rts

SCRIPT = """
from rts import Component, Script, after, saved, system

class Pack(Component, sparse=True):
    size: int = 3
    filled: float = saved(0.0)
"""
FERRY = """
class Ferry(Script):
    riders = saved(None)

    def start(self, game):
        self.riders = game.spawn("porter", 3, at=(5, 5), player="blue")
        self.riders.add_buff("tough", seconds=10)
        self.riders.take_off_map()
        return after(1, then=self.land)

    def land(self, game):
        self.riders.put_on_map((30, 30))
"""
HOP = """
@system
def hop(game):
    if game.tick == 3:
        hoppers = game.units
        hoppers.take_off_map()
        hoppers.put_on_map((30, 30))
"""
CONTENT = """
[prefabs.porter]
extends = "rifle"
pack = {}

[buffs.tough]
multiply = { health.max = 2 }
states = ["magic_immune"]
"""


@pytest.fixture
def game():
    return match(CONTENT, script=SCRIPT)


def test_a_unit_comes_back_with_its_handle_and_state_and_without_its_orders(game):
    porter = game.spawn("porter", at=(5, 5), player="blue", tag="own")
    handle = porter.handle.copy()
    porter.strengthen({"attack.damage": 3})
    porter.add_buff("tough", seconds=2)
    porter.damage(50)
    porter.set("pack", "filled", 1.5)
    porter.move((5, 35))
    porter.move((35, 35), queue=True)
    game.run(0.5)
    porter.take_off_map()
    assert not porter and not game.units and not game.fallen
    others = game.spawn("dummy", 4, at=(10, 10), player="red")
    game.run(5)
    porter.put_on_map((30, 20))
    assert porter.handle == handle and len(others) == 4 and len(game.units.tagged("own")) == 1
    assert porter.health == [150] and porter.max_health == [200] and porter.attack_damage == [30]
    assert porter.get("pack", "filled") == [1.5] and porter.get("pack", "size") == [3]
    assert porter.buff_left("tough") == pytest.approx([1.5]) and porter.magic_immune.all()
    game.run(2)
    assert porter.position.tolist() == [[30, 20]] and porter.health == [75]


def test_a_unit_off_the_map_neither_shoots_nor_is_shot_and_is_no_loss(game):
    blue = game.spawn("rifle", at=(5, 5), player="blue")
    red = game.spawn("rifle", at=(8, 5), player="red")
    blue.take_off_map()
    game.run(3)
    blue.put_on_map((30, 30))
    assert blue.health == red.health == [100]
    assert not game.world.players.losses.any()


def test_a_hero_keeps_its_level_and_skills_and_only_death_starts_its_timer(game):
    hero = game.spawn("pyromancer", at=(5, 5), player="blue")
    hero.add_experience(900)
    game.run(0.2)
    level, mana, skills = hero.level.copy(), hero.max_mana.copy(), len(game.world.skills)
    hero.take_off_map()
    game.run(60)
    assert not hero
    hero.put_on_map((9, 9))
    assert hero.level == level > 1 and hero.max_mana == mana and len(game.world.skills) == skills
    hero.kill()
    hero.put_on_map((9, 9))
    assert not hero and len(hero.fallen) == 1


def test_inside_a_tick_both_verbs_wait_for_its_end_and_keep_their_order():
    game = match(CONTENT, script=SCRIPT + HOP)
    porter = game.spawn("porter", at=(5, 5), player="blue")
    game.run(0.5)
    assert porter.position.tolist() == [[30, 30]]


def test_a_save_a_fork_a_reload_and_a_replay_all_bring_them_back_alike(tmp_path):
    scene = write_scene(CONTENT, script=SCRIPT + FERRY, fog=True)
    game = rts.load(scene)
    with game.record(tmp_path / "ferry.replay"):
        extra = game.spawn("porter", at=(20, 5), player="red")
        extra.take_off_map()
        game.run(0.5)
        assert not game.units
        extra.put_on_map((5, 30))
        game.save(tmp_path / "ferry.save")
        copies = [game.fork(), rts.load(tmp_path / "ferry.save", scene=scene)]
        reloaded = rts.reload(game.fork())
        for each in (game, reloaded, *copies):
            each.run(1)
            assert sorted(each.units.max_health.tolist()) == [100, 200, 200, 200]
    assert {copy.digest() for copy in copies} == {game.digest()}
    assert rts.Replay(tmp_path / "ferry.replay", scene=scene).verify()


def test_only_a_scenario_takes_units_off_and_never_a_building(game):
    game.spawn("porter", at=(5, 5), player="blue")
    with pytest.raises(PermissionError):
        game.view("blue").units.take_off_map()
    with pytest.raises(PermissionError):
        game.view("blue").units.put_on_map((9, 9))
    game.spawn("barracks", at=(20, 20), player="blue")
    with pytest.raises(ValueError, match="building"):
        game.units.take_off_map()
    assert len(game.units) == 2
