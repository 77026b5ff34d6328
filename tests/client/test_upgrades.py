"""Upgrading and selling, in the window."""

from worlds import match

CONTENT = """
[players.blue]
commander = "human"
credits = 150
resources = { gas = 50 }

[prefabs.arrow]
extends = "turret"
cost = { credits = 40, sell = 0.5, requires = [] }
look = { title = "Arrow" }
morph = { to = ["cannon"], free = ["crawler"], time = 1 }

[prefabs.cannon]
extends = "arrow"
cost = { credits = 100, gas = 20, time = 1 }
look = { title = "Cannon", hotkey = "C" }

[prefabs.crawler]
extends = "tank"
cost = { supply = 0 }
look = { title = "Crawler", hotkey = "W" }
"""


def test_the_card_upgrades_cancels_and_sells(sit):
    game = match(CONTENT, top='resources = ["gas"]')
    me = game.view("blue")
    tower = game.spawn("arrow", at=(20, 20), player="blue")
    player = sit(game)
    player.click(tower)
    player.press("C")
    assert me.credits == 50
    player.press("X")
    assert me.credits == 150
    player.wait(0.1)
    player.click("Upgrade to Cannon")
    player.wait(2, until=lambda: tower.prefab[0] == "cannon")
    player.press("L")
    assert not tower and me.credits == 50 + 70

    tower = game.spawn("arrow", at=(20, 20), player="blue")
    game.add_credits("blue", -100)
    player.wait(0.1)
    player.click(tower)
    player.press("C")
    assert "Not enough credits: Cannon costs 100" in player.notices
    player.press("W")
    player.wait(2, until=lambda: tower.prefab[0] == "crawler")
    assert player.selected == set(tower.handle)
