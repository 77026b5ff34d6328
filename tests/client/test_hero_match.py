"""A person follows a match of heroes."""

import pytest
from worlds import match


def words_on(player, monkeypatch):
    """All the text of one frame."""
    paint, written = player.app.screen.paint, []
    text = paint.text
    with monkeypatch.context() as patch:
        patch.setattr(paint, "text", lambda words, *rest, **more: written.append(words) or text(words, *rest, **more))
        player.settle()
    return written


def duel():
    seats = '[players.blue]\ncommander = "human"\nstart = [14, 10]\ncredits = 111\n[players.red]\ncredits = 777\n'
    game = match(seats, size=(60, 24), fog=True)
    mine, foe = game.spawn("oathkeeper", at=(12, 9), player="blue"), game.spawn("thornbow", at=(50, 9), player="red")
    foe.set_brain(None)
    mine.set_stance("passive")
    game.set_title("red", "Robin")
    return game, mine, foe


def test_the_scoreboard_keeps_an_enemys_gold_and_unseen_items_until_the_end(sit, monkeypatch):
    game, _, foe = duel()
    foe.add_item("boots")  # this and the heartstone are each worth 300 more gold
    player = sit(game)
    player.press("TAB")
    assert {"You", "Robin", "Assists", "111", "?"} <= set(words_on(player, monkeypatch))
    with pytest.raises(KeyError):
        player.pixel("red's boots")

    for place in (20, 9), (50, 9):
        foe.teleport(place)
        player.wait(0.3)
    foe.add_item("heartstone")
    player.wait(0.3)
    assert player.pixel("red's boots")
    with pytest.raises(KeyError):
        player.pixel("red's heartstone")
    player.click("Scoreboard")
    assert "Assists" not in words_on(player, monkeypatch)

    game.win("blue")
    player.press("ESCAPE")
    words = words_on(player, monkeypatch)
    assert {"VICTORY", "Assists", "1,377"} <= set(words) and "Supply" not in words and player.pixel("red's heartstone")


def test_a_death_is_in_the_feed_and_its_recap_adds_up_to_the_health_lost(sit, monkeypatch):
    game, mine, foe = duel()
    player = sit(game)
    mine.damage(mine.health[0] - 40, "pure")
    foe.teleport((17, 9))
    player.wait(0.3)
    foe.attack(mine)
    player.wait(5, until=lambda: not mine)
    player.wait(0.1)
    words = words_on(player, monkeypatch)
    # The rest of 400 was from nobody. Each arrow does 23 / (1 + 0.06 x 2), and the third kills, as it mends meanwhile.
    assert {"What killed you", "Something unseen", "360", "Thornbow", "62", "Robin", "You"} <= set(words)
    assert not [notice for notice in player.notices if "under attack" in notice]
    player.wait(13)
    assert not {"What killed you", "Robin"} & set(words_on(player, monkeypatch))
