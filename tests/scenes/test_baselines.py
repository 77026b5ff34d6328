"""Each baseline plays its own idea."""

import rts


def after(seconds, commander):
    game = rts.load("skirmish", 1, {"players.red.commander": commander, "victory": "none"})
    game.run(seconds)
    return game.view("red"), game.view("blue")


def test_rush_stays_on_one_base_and_has_struck_within_five_minutes():
    me, victim = after(300, "rush")
    assert (me.count("base"), victim.count("base")) == (1, 0)
    assert me.count("worker") <= 12


def test_turtle_digs_in_and_upgrades_before_it_strikes():
    me, victim = after(360, "turtle")
    assert me.count("turret") >= 3 and me.count("weapons_1")
    assert victim.count("base") == 1


def test_boom_has_more_workers_and_bases_than_normal_after_four_minutes():
    boom, normal = after(240, "boom")[0], after(240, "normal")[0]
    assert boom.count("base") > normal.count("base")
    assert boom.count("worker") > normal.count("worker")
