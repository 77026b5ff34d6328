"""The shipped maze, from the menu to a best score."""

import rts
from rts.client.saves import best_scores


def test_from_the_menu_through_a_row_an_upgrade_and_a_sale_to_a_best_score(sit):
    player = sit(None)
    for name in "Maze", "hard", "Start (Enter)":
        player.click(name)
    game = player.session.game
    me = game.view("blue")
    assert game.difficulty == 1.4
    player.wait(0.1)  # and the mason is selected
    for x in 19, 23:  # the second row does not call the first off
        player.press("W")
        player.drag((x, 9), (x, 13))
    player.wait(5, until=lambda: me.count("wall") == 6 and not me.pending("wall"))
    player.click((19, 11))
    player.press("A")
    player.wait(0.1)
    player.press("U")
    player.wait(0.1)
    player.wait(2, until=lambda: me.buildings.of_type("arrow_2"))
    player.click((19, 9))
    player.session.controller.units.upgrade("arrow")
    player.session.controller.units.sell()
    for _ in range(2):  # with no frame, which would play the sounds
        player.app.screen.update(0.05)
    assert {"morphed", "sold"} <= {sound.name for sound in player.app.screen.sounds()}
    game.add_lives(-19)
    player.press("COMMA")
    player.wait(40, until=lambda: player.session.dialog == "end")
    assert best_scores.best_score("Maze", 1.4) == game.counters["Score"] > 0
    assert best_scores.best_score("Maze", 1.0) is None


def test_only_a_higher_score_of_an_unchanged_game_replaces_the_best():
    game = rts.load("maze", autoplay=False)
    for points, before in (50, None), (20, 50), (70, 50):
        game.counter("Score", points)
        assert best_scores.record(game) == (points, before)
    cheat = rts.load("maze", overrides={"players.blue.credits": 999}, autoplay=False)
    cheat.counter("Score", 1000)
    assert best_scores.record(cheat) is None and best_scores.best_score("Maze", 1.0) == 70
