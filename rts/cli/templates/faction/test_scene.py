"""Run `pytest` in this folder. With no window, minutes of a match take about a second."""

from pathlib import Path

import rts

SCENE = Path(__file__).with_name("scene.toml")


def test_the_stock_commander_plays_the_faction() -> None:
    game = rts.load(SCENE, autoplay=True)
    game.run(seconds=200)
    me = game.view("blue")
    assert me.count("thug") and me.count("buggy")


def test_a_thug_is_paid_for_a_kill() -> None:
    game = rts.load(SCENE, autoplay=False)
    me = game.view("blue")
    before = me.credits
    thug = game.spawn("thug", at=me.start, player="blue")
    victim = game.spawn("medic", at=thug.center, player="red")
    victim.damage(victim.health - 1)
    game.run(seconds=4)
    assert not victim and me.credits == before + 10
