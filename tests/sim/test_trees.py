"""Felling trees: what does it, what follows from it, and who finds out."""

import math

import pytest
from worlds import match, run_until

import rts
from rts.match.sandbox import writing

HEDGE = ["." * 14 + "T" + "." * 25] * 12
ON = {"rows": HEDGE, "fog": True, "top": "line_of_sight = true"}
FELLERS = """
[abilities.chop]
target = "point"
range = 5
effects = [{ fell_trees = 0.6 }]
[prefabs.woodsman]
extends = "walker"
caster = { abilities = ["chop"] }
[prefabs.mortar]
extends = "rifle"
attack = { lobs = true, splash = 1 }
[prefabs.grenadier]
extends = "rifle"
attack = { splash = 1 }
"""


def gaps(game, player):
    return game.view(player).terrain[:, 14].nonzero()[0].tolist()


def test_a_felled_tree_lets_sight_and_walkers_through():
    game = match(**ON)
    walker = game.spawn("walker", at=(12.5, 5.5), player="blue")
    game.spawn("dummy", at=(17.5, 5.5), player="red")
    me = game.view("blue")
    assert not me.enemies and me.path_length((12.5, 5.5), (20.5, 5.5)) == math.inf
    assert game.fell_trees((14.5, 5.5), 0.5) == 3 and game.fell_trees((14.5, 5.5), 0.5) == 0
    assert me.enemies and me.path_length((12.5, 5.5), (20.5, 5.5)) == 8
    walker.move((20, 2))
    run_until(game, lambda: walker.position[0, 0] > 19, 4)


@pytest.mark.parametrize(("prefab", "expected"), [("mortar", [4, 5, 6]), ("grenadier", [])])
def test_only_a_lobbed_shell_fells_trees(prefab, expected):
    game = match(FELLERS, rows=HEDGE, top=ON["top"])
    game.spawn(prefab, at=(10, 5.5), player="blue")
    game.spawn("dummy", at=(13.5, 5.5), player="red")
    game.run(1)
    assert gaps(game, "blue") == expected


def test_an_effect_fells_trees():
    game = match(FELLERS, rows=HEDGE)
    game.spawn("woodsman", at=(11, 5.5), player="blue").cast("chop", (14.5, 5.5))
    game.run(1)
    assert gaps(game, "blue") == [4, 5, 6]


def test_a_team_learns_of_a_stump_when_it_sees_it_and_saves_and_replays_keep_that(tmp_path):
    game = match(**ON)
    game.spawn("walker", at=(10, 5.5), player="blue")
    late = game.spawn("walker", at=(30, 5.5), player="red")
    before = game.snapshot()
    with game.record(tmp_path / "a.replay"):
        game.run(1)
        game.fell_trees((14.5, 5.5))
        game.run(1)
        assert (gaps(game, "blue"), gaps(game, "red")) == ([5], [])
        assert game.view("red").path_length((30, 5), (2, 5)) == math.inf
        game.save(tmp_path / "a.save")
        loaded = rts.load(tmp_path / "a.save")
        assert (gaps(loaded, "blue"), gaps(loaded, "red")) == ([5], [])
        for each in (game, loaded):
            each.units.owned_by("red").move((5, 5.5))
            each.run(8)
    assert gaps(game, "red") == [5] and late.position[0, 0] < 10 and loaded.digest() == game.digest()

    replay = rts.Replay(tmp_path / "a.replay")
    assert [replay.frame(tick).stumps.seen_by.tolist() for tick in (15, 35, 200)] == [[], [0b01], [0b11]]
    assert replay.game_at(200).digest() == game.digest()

    writing.save_scene(game, tmp_path / "cleared.toml")
    assert gaps(rts.load(tmp_path / "cleared.toml"), "red") == [5]

    game.restore(before)
    game.run(0.5)
    assert gaps(game, "blue") == [] and not game.view("blue").visible[:, 14:20].any()
