import pytest
from worlds import match

PREFABS = """
[prefabs.troll]
extends = "dummy"
health = { regen = 4, armour = 10, magic_resistance = 0.25 }

[prefabs.cannon]
extends = "rifle"
attack = { damage = 60 }

[prefabs.nurse]
extends = "dummy"
vision = { range = 1 }
healer = { range = 3, rate = 8 }
"""


@pytest.fixture
def game():
    return match(PREFABS)


@pytest.mark.parametrize(("kind", "taken"), [("physical", 40 / 1.6), ("magical", 30), ("pure", 40)])
def test_armour_and_magic_resistance_each_reduce_their_own_kind(game, kind, taken):
    troll = game.spawn("troll", at=(5, 5), player="red")
    troll.damage(40, kind)
    assert troll.health[0] == pytest.approx(100 - taken)


def test_regeneration_stops_at_full_health(game):
    troll = game.spawn("troll", at=(5, 5), player="red")
    troll.damage(20)
    game.run(seconds=2)
    assert troll.health[0] == pytest.approx(88)
    game.run(seconds=4)
    assert troll.health[0] == 100


def test_many_hits_on_one_target_in_one_tick_all_count(game):
    game.spawn("rifle", 7, at=(10, 10), player="blue")
    dummy = game.spawn("dummy", at=(14, 10), player="red")
    game.step()
    assert dummy.health[0] == 30


def test_the_heaviest_hit_gets_the_kill_once(game):
    rifles, cannon = (
        game.spawn("rifle", 5, at=(10, 10), player="blue"),
        game.spawn("cannon", at=(17, 10), player="blue"),
    )
    handle = game.spawn("dummy", at=(14, 10), player="red").handle
    game.step()
    assert (rifles.kills.sum(), cannon.kills[0]) == (0, 1)
    (died,) = game.events.of_kind("died")
    assert (died.handle, died.source, died.source_owner, died.prefab) == (handle, cannon.handle, "blue", "dummy")
    assert died.position.tolist() == [[14, 10]]


def test_events_tell_of_spawns_and_damage_for_one_tick(game):
    cannon, troll = game.spawn("cannon", at=(10, 10), player="blue"), game.spawn("troll", at=(14, 10), player="red")
    game.step()
    assert [event.prefab[0] for event in game.events.of_kind("spawned")] == ["cannon", "troll"]
    (damaged,) = game.events.of_kind("damaged")
    assert (damaged.tick, damaged.handle, damaged.source) == (0, troll.handle, cannon.handle)
    assert damaged.amount == pytest.approx([60 / 1.6])
    game.step()
    assert not list(game.events)


def test_a_healer_mends_the_most_hurt_friend_in_range_at_its_rate(game):
    nurse = game.spawn("nurse", at=(10, 10), player="blue")
    worse, better, far = (game.spawn("dummy", at=at, player="blue") for at in ((13.8, 10), (8, 10), (10, 14)))
    foe, depot = game.spawn("dummy", at=(10, 8), player="red"), game.spawn("depot", at=(8, 8), player="blue")
    everyone = nurse | worse | better | far | foe | depot
    everyone.damage([90, 50, 20, 90, 90, 340])
    game.run(seconds=2)
    assert everyone.health.tolist() == [10, 66, 80, 10, 10, 10]
    game.run(seconds=10)
    assert everyone.health.tolist() == [10, 100, 100, 10, 10, 10]


def test_a_unit_that_changes_owner_drops_its_orders_and_turns_on_its_old_side(game):
    turncoat, comrade = (game.spawn("rifle", at=(x, 10), player="blue") for x in (10, 7))
    foe = game.spawn("rifle", at=(14, 10), player="red")
    turncoat.attack(foe)
    turncoat.move((30, 30), queue=True)
    game.step()
    turncoat.give_to("red")
    assert turncoat.idle and turncoat.owner == "red"
    assert not foe.nearest_enemy and not foe.target
    game.run(ticks=10)
    assert (turncoat | comrade | foe).health.tolist() == [80, 90, 90]
