"""Run `pytest` in this folder. With no window, a whole match takes under a second."""

from pathlib import Path

import rts

SCENE = Path(__file__).with_name("scene.toml")


def test_the_stock_commander_holds_out() -> None:
    game = rts.load(SCENE, autoplay=True)
    game.run(seconds=600)
    assert game.winner == "blue"
