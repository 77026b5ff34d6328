"""A person shops, uses items, waits for the courier and buys back."""

from worlds import match

import rts
from rts.match.replay.replay import Replay


def test_a_person_shops_in_lanes(sit):
    game = rts.load("lanes", 0, {"options.Lanes.picks.blue1": "thornbow", "players.blue1.credits": 1000})
    player = sit(game)
    player.wait(0.1)
    hero, me = game.units.owned_by("blue1"), game.view("blue1")
    player.press("B")
    player.click("ware swift_greaves")
    player.click("made of boots", "right")
    player.click("ware greatsword", "right")
    assert hero.items == ["boots"] and player.notices[-1] == "Not enough credits: Greatsword costs 1000"

    hero.teleport((16, 58))
    player.click("ware swift_greaves")
    player.click("Buy")
    player.wait(6, until=lambda: hero.items == ["swift_greaves"])
    player.press("ESCAPE", "1")
    player.wait(0.1)
    assert "hasted" in hero.buffs and not player.session.dialog
    player.click("slot 1")
    assert player.notices[-1] == "Sprint is not ready"

    hero.kill()
    player.wait(0.1)
    credits = me.credits
    player.click("Buy back")
    assert hero and me.credits == credits - 150


def test_a_person_drops_an_item_and_picks_it_up_and_a_replay_shows_it(sit, tmp_path):
    game = match('[players.blue]\ncommander = "human"\nstart = [14, 10]\n', size=(40, 24))
    hero = game.spawn("bulwark", at=(12, 9), player="blue")
    hero.add_item("boots")
    hero.add_experience(600)
    with game.record(tmp_path / "a.replay"):
        game.run(0.5)
        hero.remove_item("boots")
        game.run(0.5)
    replay = Replay(tmp_path / "a.replay")
    assert [item.name for item in replay.items(5)[hero.handle[0]]] == ["boots"] and not replay.items(15)

    hero.add_item("heartstone")
    player = sit(game)
    player.wait(0.05)
    player.click("Talents")
    assert hero.buffs == ["talent_stride"]
    player.click("slot 1", "right")
    player.click("Drop")
    player.press("ESCAPE")
    player.wait(0.5)
    assert not hero.items
    player.click(game.units.of_type("dropped_item"), "right")
    player.wait(2, until=lambda: hero.items)
