"""Pings, gifts, and workers who find work by themselves."""

import pytest
from economies import economy
from worlds import match, run_until, walled

import rts

TEAMS = """
[players.blue]
team = "west"
credits = 100
resources = { gas = 30 }
[players.green]
team = "west"
"""


def allies(extra=""):
    game = match(TEAMS + extra, top='resources = ["gas"]')
    for index, player in enumerate(game.players):
        game.spawn("walker", at=(5 + 10 * index, 5), player=player)
    return game, *map(game.view, ("blue", "green", "red"))


def test_a_gift_moves_exactly_that_much_and_is_not_earned():
    game, blue, green, red = allies()
    assert blue.give("green", 40) and blue.give("green", 30, "gas")
    assert (dict(blue.resources), dict(green.resources)) == ({"credits": 60, "gas": 0}, {"credits": 40, "gas": 30})
    game.step()
    assert [(event.to, event.amount) for event in green.events.of_kind("gift")] == [("green", 40), ("green", 30)]
    assert not list(red.events.of_kind("gift")) and not game.world.players.earned.any()
    game.run(1.95)
    assert green.gifts == [("blue", "credits", 40, 2), ("blue", "gas", 30, 2)]
    assert blue.gifts == red.gifts == []


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        (("red", 10), "Gifts are only for allies"),
        (("blue", 10), "Gifts are only for allies"),
        (("green", 0), "There is nothing to give"),
        (("green", 31, "gas"), "Not enough gas to give 31"),
    ],
)
def test_a_gift_that_is_refused_changes_nothing(terms, reason):
    game, blue, *_ = allies()
    before = game.digest()
    assert blue.can_give(*terms).reason == blue.give(*terms).reason == reason
    assert game.digest() == before


def test_nothing_is_lost_to_an_ally_that_is_out():
    game, blue, *_ = allies()
    game.units.owned_by("green").kill()
    assert blue.give("green", 10).reason == "green is out of the match"


def test_only_the_team_hears_a_ping_and_it_is_kept_for_thirty_seconds(tmp_path):
    game, blue, green, red = allies()
    assert [bool(blue.ping((9, 9), "attack")) for _ in range(6)] == [True] * 5 + [False]
    game.step()
    assert not red.pings and not list(red.events.of_kind("pinged"))
    assert len(list(green.events.of_kind("pinged"))) == 5
    game.run(29.9)
    game.save(tmp_path / "a.save")
    game = rts.load(tmp_path / "a.save")
    assert game.view("green").pings[0] == ("blue", (9, 9), "attack", 29.95)
    game.step()
    assert not game.view("green").pings and game.view("blue").ping((1, 1))


def test_an_ally_is_under_attack_for_five_seconds_after_a_hit():
    game, blue, _, red = allies()
    game.units.damage(1)
    game.run(5)
    assert blue.allies_under_attack.owner.tolist() == ["green"] and not red.allies_under_attack
    game.step()
    assert not blue.allies_under_attack


def test_a_stock_ally_answers_a_ping_once():
    game, blue, green, _ = allies('commander = { behaviours = ["assist"] }')
    blue.ping((30, 30))
    game.run(1)
    assert green.army.idle
    blue.ping((30, 30), "defend")
    run_until(game, lambda: green.army.distance_to((30, 30))[0] < 2, 15)
    assert [ping.player for ping in blue.pings] == ["blue", "blue", "green"]


def test_a_new_worker_gathers_unless_it_has_a_rally_point_or_a_commander():
    game, blue = economy(1000, "[players.red]\ncommander = { behaviours = [] }")
    for player, y in ("blue", 5), ("red", 30):
        game.spawn("hall", at=(5, y), player=player)
        game.spawn("ore", at=(12, y))
        game.view(player).train("peon")
    game.run(2.5)
    assert blue.workers.order.tolist() == ["gather"] and game.view("red").workers.idle
    blue.buildings.rally((5, 12))
    blue.train("peon")
    game.run(2.2)
    assert blue.workers.order.tolist() == ["gather", "move"]


@pytest.mark.parametrize(
    ("building", "owner", "goal"), [("hall", "blue", 55), ("farm", "blue", 30), ("hall", "red", 30)]
)
def test_when_a_base_is_mined_out_its_workers_go_to_another_or_to_the_nearest_free_fields(building, owner, goal):
    game, blue = economy(extra="[players.red]\nstart = [5, 35]", size=(64, 40))
    game.spawn("hall", at=(5, 5), player="blue")
    game.spawn(building, at=(55, 11), player=owner)
    for x, y in (30, 5), (55, 5), (5, 25):  # the nearest is at red's start
        game.spawn("ore", at=(x, y))
    game.spawn("scrap", at=(11, 5))
    game.spawn("peon", at=(8, 5), player="blue")
    blue.workers.gather(blue.fields.within((11, 5), 2))
    run_until(game, lambda: any(event.moved_on for event in blue.events.of_kind("mined_out")), 40)
    assert not list(game.view("red").events.of_kind("mined_out"))
    assert blue.fields.position[blue.workers_at(blue.fields) > 0].tolist() == [[goal, 5]]


def test_workers_who_can_reach_no_other_field_stop():
    game, blue = economy(rows=walled(64, 20, (20, 0, 22, 20)), extra="[players.red]\nstart = [63, 19]")
    game.spawn("hall", at=(5, 5), player="blue")
    game.spawn("ore", at=(30, 5))
    game.spawn("scrap", at=(11, 5))
    game.spawn("peon", at=(8, 5), player="blue")
    blue.workers.gather(blue.fields.within((11, 5), 2))
    run_until(game, lambda: any(not event.moved_on for event in blue.events.of_kind("mined_out")), 40)
    assert blue.workers.idle


@pytest.mark.parametrize("x", [10, 17])
def test_as_many_workers_as_a_base_has_room_for_keep_its_field_dug(x):
    def income(fewer):
        game, blue = economy()
        game.spawn("hall", at=(5, 10), player="blue")
        game.spawn("ore", at=(x, 10))
        count = blue.bases[0].room - fewer
        game.spawn("peon", count, at=(8, 10), player="blue")
        blue.workers.gather(blue.fields)
        assert blue.bases[0].workers == count
        game.run(20)
        before = blue.credits
        game.run(60)
        return blue.credits - before

    most = 60 / 2 * 5  # a load of 5 every 2 seconds
    assert income(0) >= 0.9 * most and income(1) < most
