import numpy as np
import pytest
from worlds import match

PATCH, SAME_PATCH, OTHER_PATCH, OUTSIDE = (10.5, 10.5), (13.5, 13.5), (15.5, 10.5), (7.5, 10.5)


def thicket(fog=True):
    """Two squares of brush that touch at a corner, and a strip by itself."""
    tiles = np.full((24, 24), ".")
    tiles[9:12, 9:12] = tiles[12:15, 12:15] = tiles[9:11, 15:17] = "B"
    more = '[players.blue]\n[players.red]\n[prefabs.bird]\nextends = "walker"\nbody = { flying = true }\n'
    return match(more, rows=list(map("".join, tiles)), fog=fog, top="line_of_sight = true" if fog else "")


@pytest.mark.parametrize("fog", [True, False])
@pytest.mark.parametrize(("watcher", "is_seen"), [(OUTSIDE, False), (OTHER_PATCH, False), (SAME_PATCH, True)])
def test_a_walker_in_brush_is_seen_only_from_the_same_patch(fog, watcher, is_seen):
    game = thicket(fog)
    lurker = game.spawn("walker", at=PATCH, player="red")
    game.spawn("rifle", at=watcher, player="blue").set_stance("passive")
    game.run(0.5)
    assert len(game.view("blue").enemies) == is_seen
    assert game.view("red").units and game.fork().digest() == game.digest()
    lurker.move((10.5, 7.5))
    game.run(2)
    assert len(game.view("blue").enemies) == 1


def test_brush_hides_no_flyer_and_no_building():
    game = thicket()
    game.spawn("bird", at=OTHER_PATCH, player="red")
    game.spawn("depot", at=(10, 10), player="red")
    game.spawn("rifle", at=(13, 8), player="blue").set_stance("passive")
    game.run(0.5)
    assert sorted(game.view("blue").enemies.prefab) == ["bird", "depot"]


def test_firing_gives_a_unit_away_for_a_while():
    game = thicket()
    sniper = game.spawn("rifle", at=PATCH, player="red")
    game.spawn("rifle", at=OUTSIDE, player="blue").set_stance("passive")
    game.run(1.5)
    assert len(game.view("blue").enemies) == 1
    sniper.set_stance("passive")
    game.run(5)
    assert game.view("blue").units and not game.view("blue").enemies
