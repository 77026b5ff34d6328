"""Building in an enemy's face."""

import pytest
from worlds import match, run_until

CONTENT = """
[players.blue]
credits = 1000

[prefabs.tower]
body = { radius = 1 }
building = {}
health = { max = 1000 }
attack = { range = 1, damage = 1 }
cost = { credits = 100, time = 20 }

[prefabs.mason]
extends = "walker"
worker = { builds = ["tower", "depot"] }
"""
AS_RELEASED = "foundation_damage = 1\nwork_under_fire = 1\nfull_refunds = true"


def foundation(top):
    game = match(CONTENT, top=top)
    game.spawn("mason", at=(8, 10), player="blue")
    game.view("blue").build("tower", at=(10, 10))
    run_until(game, lambda: game.units.unfinished, 3)
    game.run(10)
    return game, game.units.unfinished


@pytest.mark.parametrize(("top", "factor", "rate", "refund"), [("", 2, 0.25, 60), (AS_RELEASED, 1, 1, 100)])
def test_a_foundation_is_fragile_rises_slowly_under_fire_and_is_refunded_by_its_health(top, factor, rate, refund):
    game, tower = foundation(top)
    assert tower.health[0] == pytest.approx(550)
    tower.damage(110)
    assert tower.health[0] == pytest.approx(550 - 110 * factor)
    cancelled = game.fork()
    cancelled.units.unfinished.cancel()
    assert cancelled.view("blue").credits == pytest.approx(900 + refund)
    game.run(2)
    assert tower.get("building", "progress")[0] == pytest.approx(0.5 + 0.1 * rate)


def test_repair_is_slow_for_three_seconds_after_a_hit():
    game = match(CONTENT)
    tower = game.spawn("tower", at=(10, 10), player="blue")
    tower.damage(500)
    game.spawn("mason", at=(8.5, 10), player="blue").repair(tower)
    game.run(3)
    assert tower.health[0] == pytest.approx(500 + 3 * 50 / 4)
    game.run(2)
    assert tower.health[0] == pytest.approx(500 + 3 * 50 / 4 + 2 * 50)


def test_defence_range_keeps_armed_buildings_near_a_finished_base_of_the_team():
    game = match(CONTENT, top="defence_range = 10")
    game.spawn("base", at=(6, 6), player="blue")
    game.spawn("base", at=(30, 30), player="red")
    game.spawn("mason", at=(12, 12), player="blue")
    me = game.view("blue")
    assert me.can_place("tower", (16, 6)) and me.can_place("depot", (24, 30))
    for answer in (me.build("tower", at=(17, 6)), me.build("tower", near=(24, 30))):
        assert answer.reason == "Tower must be within 10 tiles of a base"
