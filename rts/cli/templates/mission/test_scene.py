"""Run `pytest` in this folder. A test gives a player's orders, as a person would."""

from pathlib import Path

import rts

SCENE = Path(__file__).with_name("scene.toml")


def test_the_mission_can_be_won() -> None:
    game = rts.load(SCENE, autoplay=False)
    me = game.view("blue")
    me.army.attack_move("ford")
    game.run(seconds=10)
    assert game.objectives["cross"].state == "done"
    assert me.answer("gunship")
    game.run(seconds=20)
    me.army.attack_move("outpost")
    game.run(seconds=120)
    assert game.winner == "blue"


def test_losing_the_squad_loses_the_mission() -> None:
    game = rts.load(SCENE, autoplay=False)
    game.step()
    game.units.owned_by("blue").kill()
    game.run(seconds=1)
    assert game.winner == "rebels"
