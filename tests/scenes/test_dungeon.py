"""The dungeon's doors, checkpoints and chests, and a game of it to its end."""

import pytest
from worlds import run_until

import rts


def test_the_stand_in_clears_every_room_and_a_save_in_the_boss_fight_goes_on_alike(tmp_path):
    game = rts.load("dungeon", 1, autoplay=True)
    boss = game.units.tagged("throne")
    while not game.units.of_type("embers"):
        assert game.time < 600 and not game.outcome
        game.run(1)
    assert boss.stacks("ablaze")[0] and len(game.units.tagged("hero").items) >= 4
    game.save(tmp_path / "a.save")
    twin = rts.load(tmp_path / "a.save")
    game.run(5), twin.run(5)
    assert twin.digest() == game.digest()
    game.run(300)
    assert game.winner == "blue" and game.counters["Rooms cleared"] == 7 and not game.units.of_type("door", "chest")


def entered(hero="pyromancer"):
    game = rts.load("dungeon", 1, {"options.Dungeon.hero": hero}, autoplay=False)
    game.step()
    return game, game.units.tagged("hero")


def clear(game, *rooms):
    for room in rooms:
        game.units.tagged(room).kill()
        game.run(ticks=3)


def test_each_door_is_shut_until_the_room_before_it_is_clear():
    game, hero = entered("thornbow")
    assert hero.prefab[0] == "thornbow" and hero.skill_points[0] == 3
    rooms = ["hall", "kennels", "crypt", "gallery", "barracks", "spring", "throne"]
    for number, room in enumerate(rooms):
        is_open = [game.path_length("gate", other, buildings=True) < 1000 for other in rooms]
        assert is_open == [later <= number for later in range(7)]
        clear(game, room)
    assert game.winner == "blue"


def test_a_hero_wakes_at_the_last_waystone_even_if_that_lit_while_it_was_down():
    game, hero = entered()
    for room in ("hall", "kennels"):
        hero.kill()
        clear(game, room)
        run_until(game, lambda: hero, 5)
        assert hero.distance_to(game.units.tagged(f"{room}_waystone"))[0] < 1.5
    hero.kill()
    game.run(ticks=3)
    assert game.outcome and game.winner != "blue"


def test_a_chest_keeps_its_treasure_until_the_hero_has_room():
    game, hero = entered()
    me = game.view("blue")
    clear(game, "hall", "kennels")
    for _ in range(5):
        hero.add_item("heartstone")
    hero.teleport("kennels_chest")
    for has_room in (False, True):
        run_until(game, lambda: me.choices, 6)
        me.answer("Boots")
        game.run(ticks=3)
        assert ("boots" in hero.items) == has_room != bool(game.units.of_type("chest"))
        hero.remove_item("heartstone")


def test_an_unknown_hero_is_refused_with_the_choices():
    with pytest.raises(rts.ContentError, match="bulwark"):
        entered("bulwrak")
