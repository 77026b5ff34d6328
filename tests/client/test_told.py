"""Scripts' counters, buttons and choices, team play and the economy's news, in the window."""

import numpy as np
from economies import economy
from modes.test_script_hud import RICH, SHOP
from sim.test_team_play import TEAMS
from worlds import match

import rts
from rts.client.art.icons import GLYPHS, glyph
from rts.content.symbols import SYMBOLS

HUMAN = {"players.blue.commander": "human"}


def spots(player):
    return [spot.name for spot in player.app.screen.paint.spots]


def test_a_click_presses_a_button_and_makes_a_choice(sit):
    game = match(script=SHOP, overrides=RICH | HUMAN)
    player = sit(game)
    player.wait(0.1)
    for _ in range(3):
        player.click("button buy")
        player.wait(0.1)
    assert player.notices == ["Not enough credits: Buy for 120 costs 120"]
    player.click("button Call the boss")
    player.wait(0.1)
    player.click("option Glory")
    player.wait(0.1)
    assert game.counters == {"Price": 120, "Reward": "Glory 100 blue"}
    assert not {"button Call the boss", "option Glory"} & set(spots(player))


def test_every_button_of_a_hundred_can_be_reached_and_another_teams_cannot(sit):
    game = match(overrides=HUMAN)
    game.button("Theirs", to="red")
    for number in range(99):
        game.button(f"<b>{number}</b>")
    player = sit(game)
    seen = set()
    for _ in range(12):
        seen |= {name for name in spots(player) if name.startswith("button ")}
        player.click("page >")
    assert seen == {f"button <b>{number}</b>" for number in range(99)}


def test_an_ability_has_the_icon_that_it_is_given():
    assert set(SYMBOLS) <= set(GLYPHS)
    game = match('[abilities.glow]\nicon = [{ disc = [0, 0, 1], colour = "green" }]\neffects = [{ heal = 1 }]')
    red, green, blue, alpha = np.asarray(glyph(game.abilities["glow"].icon, 32))[16, 16].tolist()
    assert alpha == 255 and green > max(red, blue)


def test_a_player_pings_gives_and_hears_of_its_ally(sit):
    game = match(TEAMS, top='resources = ["gas"]', overrides=HUMAN)
    game.spawn("walker", at=(5, 5), player="blue")
    depot = game.spawn("depot", at=(32, 32), player="green")
    player = sit(game)
    player.press("SLASH")
    player.drag_pixels(player.on_minimap(depot))
    player.wait(0.1)
    assert player.notices == ["blue: defend here"]
    player.press("SEMICOLON")
    player.click("give 50 credits")
    player.click("give All gas")
    player.press("ESCAPE")
    assert dict(game.view("green").resources) == {"credits": 50, "gas": 30}
    player.session.notices.forget()
    game.view("green").give("blue", 5)
    for _ in range(2):
        depot.damage(1)
        player.wait(0.1)
    assert player.notices == ["green gave you 5 credits", "green's base is under attack"]
    assert player.session.notices.last_alert.tolist() == [32, 32]


def test_the_player_is_told_its_income_and_once_that_a_base_is_mined_out(sit):
    game, blue = economy(overrides=HUMAN)
    game.spawn("hall", at=(5, 5), player="blue")
    game.spawn("mill", at=(5, 15), player="blue")
    player = sit(game)
    player.wait(6.1)
    assert player.session.income.a_minute(0) == [3 * 60]
    field = game.spawn("scrap", at=(10, 5))
    game.spawn("peon", 3, at=(8, 5), player="blue")
    blue.workers.gather(blue.fields)
    player.wait(20, until=lambda: not field and len(blue.workers.idle) == 3)
    assert player.notices == ["A base is mined out. Its workers have nowhere to go."]


def test_several_buildings_show_their_queues_and_a_click_cancels_that_item(sit):
    game, blue = economy(1000, overrides=HUMAN)
    first, second = (game.spawn("hall", at=(x, 20), player="blue") for x in (16, 22))
    player = sit(game)
    player.session.selection.select(blue.buildings.handle)
    for _ in range(3):
        player.session.controller.train("peon", many=False)
    player.settle()
    one, other = first.handle[0], second.handle[0]
    queued = [name for name in spots(player) if name.startswith("queued")]
    assert queued == [f"queued 0 at {one}", f"queued 1 at {one}", f"queued 0 at {other}"]
    player.click(f"queued 0 at {other}")
    assert blue.producers("peon", free=True).handle.tolist() == [other] and blue.credits == 1000 - 2 * 75


def test_twice_the_army_key_goes_to_the_army(sit):
    game = match(size=(120, 120), overrides=HUMAN)
    army = game.spawn("rifle", 5, at=(80, 80), player="blue")
    player = sit(game)
    player.session.camera.look_at((20, 20))
    player.press("F2", "F2")
    assert np.allclose(player.session.camera.centre, army.center, atol=5)


def test_the_sandbox_undoes_a_stroke_at_a_time_and_redoes_it(sit):
    player = sit(rts.load("sandbox"))
    x, y = player.session.camera.centre.tolist()

    def state():
        game = player.session.game
        return game.digest(), game.world.scene.layout.tiles.tobytes()

    states = [state()]
    for tool in "Units", "Ground", "Erase":
        player.click(tool)
        player.drag((x - 4, y), (x + 4, y))
        states.append(state())
    assert len(set(states)) == 4
    for earlier in states[-2::-1]:
        player.press("Z", hold="ctrl")
        assert state() == earlier
    player.click("Undo")
    assert player.notices == ["There is nothing to undo"]
    for later in states[1:]:
        player.press("Z", hold="ctrl shift")
        assert state() == later
