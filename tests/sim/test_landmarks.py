"""Things that a map places for the players to contest."""

import math

import pytest
from worlds import match, run_until, walled

import rts


def match_with(*objects, **scene):
    placed = [{"prefab": prefab, "at": list(at)} for prefab, at in objects]
    return match(overrides={"map.objects": placed}, fog=True, top="line_of_sight = true", **scene)


def test_a_watchtower_shows_the_ground_behind_a_wall_to_whoever_stands_by_it():
    game = match_with(("watchtower", (10, 10)), rows=walled(40, 20, (14, 0, 15, 20)))
    game.spawn("dummy", at=(26, 10), player="red")
    holder = game.spawn("walker", at=(7, 10), player="blue")
    assert game.view("blue").enemies and not game.view("red").enemies
    holder.move((3, 10))
    game.run(2)
    assert not game.view("blue").enemies


def test_rocks_block_the_way_until_they_are_broken_on_an_order():
    game = match_with(("rocks", (16, 10)), rows=walled(30, 20, (14, 0, 18, 8), (14, 12, 18, 20)))
    army = game.spawn("rifle", 8, at=(9, 10), player="blue")
    army.attack_move((26, 10))
    game.run(5)
    me = game.view("blue")
    assert me.landmarks.health.tolist() == [1200] and army.position[:, 0].max() < 14
    army.attack(me.landmarks)
    army.move((26, 10), queue=True)
    run_until(game, lambda: army.position[:, 0].min() > 20, 25)
    assert not me.landmarks


def test_guards_fight_whoever_comes_near_and_go_back_to_their_post():
    game = match_with(("camp_guard", (20, 20)))
    guard, scout = game.units, game.spawn("walker", at=(15, 20), player="red")
    run_until(game, lambda: scout.health[0] < 100, 2)
    scout.move((1, 20))
    game.run(12)
    assert scout and math.dist(guard.position[0], (20, 20)) < 1


def test_a_camp_and_its_guards_pay_whoever_destroys_them():
    game = match_with(("camp", (20, 20)), ("camp_guard", (17, 20)))
    army, me = game.spawn("rifle", 6, at=(6, 20), player="blue"), game.view("blue")
    army.attack_move((15, 20))
    run_until(game, lambda: me.credits == 40, 10)
    army.attack(me.landmarks)
    run_until(game, lambda: me.credits == 340, 10)


def test_a_rich_field_is_among_the_fields():
    assert match_with(("rich_field", (20, 20))).view("blue").fields.amount.tolist() == [2000]


@pytest.mark.parametrize(
    ("prefab", "at", "message"),
    [("tank", (5, 5), "needs an owner"), ("rokcs", (5, 5), "rocks"), ("rocks", (50, 5), "objects")],
)
def test_an_object_that_cannot_be_placed_is_refused(prefab, at, message):
    with pytest.raises(rts.ContentError, match=message):
        match_with((prefab, at))
