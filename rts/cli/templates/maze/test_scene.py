"""Run `pytest` in this folder. With no window, a whole match takes a second or two."""

from pathlib import Path

import rts

SCENE = Path(__file__).with_name("scene.toml")


def test_a_bot_that_builds_a_maze_wins() -> None:
    game = rts.load(SCENE, autoplay=True)
    game.run(seconds=900)
    assert game.winner == "blue"
    assert game.path_length("gate", "exit", buildings=True) > 2 * game.path_length("gate", "exit")


def test_doing_nothing_loses() -> None:
    game = rts.load(SCENE, autoplay=False)
    game.run(seconds=900)
    assert game.lives == 0
