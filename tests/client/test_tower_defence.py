"""A maze, in the window."""

from modes.tower_defence.mazes import column, maze, put_walls, wave


def test_a_drag_builds_a_row_that_leaves_the_way_open(sit):
    game = maze(wave())
    player = sit(game)
    player.click(game.view("blue").workers)
    player.press("B", "W")
    player.drag((10.5, 0.5), (10.7, 8.5))
    assert "It would block the way" in player.notices
    player.wait(8, until=lambda: len(game.units.having("building")) == 8)
    assert game.units.having("building").position.tolist() == [[10.5, y + 0.5] for y in range(8)]


def test_the_card_changes_targeting_and_a_key_or_a_button_calls_a_wave(sit):
    game = maze(wave(more="repeat = 3"), top="mazing = true\nlives = 5\nearly_bonus = 7")
    put_walls(game, column(10, gaps=[0]))
    tower = game.spawn("tower", at=(14.5, 4.5), player="blue")
    player = sit(game)
    player.click(tower)
    player.press("V")
    assert tower.targeting.tolist() == ["strongest"]
    player.press("COMMA")
    player.wait(0.2)
    player.click("next wave")
    player.wait(0.2)
    assert (game.waves.number, game.view("blue").credits) == (2, 1014)
    player.wait(8, until=lambda: "An enemy has got through" in player.notices)


def test_a_builder_that_has_nothing_else_to_do_is_not_called_idle(sit):
    game = maze(wave())
    player = sit(game)
    assert not [spot.name for spot in player.app.screen.paint.spots if spot.name.startswith("Idle")]
    game.spawn("worker", at=(3, 3), player="blue")
    player.wait(0.1)
    assert player.pixel("Idle 1")
