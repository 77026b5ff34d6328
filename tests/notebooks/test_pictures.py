"""Pictures with no display."""

import subprocess
import sys

import numpy as np
import pytest

import rts

FIELD = {
    "map": {"size": (40, 20)},
    "fog": True,
    "players": {"blue": {}, "red": {}},
    "units": [{"prefab": "tank", "player": "blue", "at": (5, 5)}, {"prefab": "tank", "player": "red", "at": (36, 16)}],
}
SIZE = 200  # five pixels a tile


@pytest.fixture
def game():
    return rts.load(FIELD)


def middle_of_change(before, after):
    """In pixels, as (x, y)."""
    return np.argwhere((before != after).any(axis=2)).mean(axis=0)[::-1] + 0.5


@pytest.mark.parametrize(
    ("arguments", "shape", "pixel"),
    [
        ({"size": SIZE}, (100, 200, 3), (100, 60)),
        ({"size": (200, 200)}, (200, 200, 3), (100, 110)),
        ({"size": 80, "area": (16, 8, 32, 24)}, (80, 80, 3), (20, 20)),
    ],
)
def test_a_unit_is_drawn_where_it_stands_in_its_owners_colour(game, arguments, shape, pixel):
    before = game.render(**arguments)
    game.spawn("ranger", at=(20, 12), player="red")
    after = game.render(**arguments)
    assert (after.shape, after.dtype) == (shape, np.uint8)
    assert middle_of_change(before, after) == pytest.approx(pixel, abs=1)
    red, green, blue = after[pixel[1], pixel[0]].astype(int)
    assert red > 2 * max(green, blue)


@pytest.mark.parametrize("overlay", ["targets", "ranges", "threat", "strength", "value"])
def test_a_players_picture_tells_nothing_of_what_its_fog_hides(game, overlay):
    other = game.fork()
    other.spawn("turret", at=(30, 4), player="red")
    other.spawn("ranger", 5, at=(28, 14), player="red").move((34, 14))
    for each in game, other:
        each.run(ticks=8)
    assert np.array_equal(*(each.render("blue", size=SIZE, overlays=overlay) for each in (game, other)))
    assert not np.array_equal(*(each.render("red", size=SIZE, overlays=overlay) for each in (game, other)))


def test_fog_darkens_only_what_is_out_of_sight(game):
    whole, fogged = (game.render(player, size=SIZE).astype(int) for player in (None, "blue"))
    assert np.abs(whole - fogged)[15:35, 15:35].max() <= 1
    assert fogged[:, 150:].mean() < 0.5 * whole[:, 150:].mean()


def test_the_ring_of_a_range_has_the_weapons_reach(game):
    tanks = game.units
    is_changed = (game.render(size=SIZE) != game.render(size=SIZE, overlays="ranges")).any(axis=2)
    points = (np.argwhere(is_changed)[:, None, ::-1] + 0.5) / 5
    distances = np.linalg.norm(points - tanks.position, axis=2).min(axis=1)
    assert np.median(distances) == pytest.approx(tanks.attack_range[0] + tanks.radius[0], abs=0.2)


def test_a_picture_changes_nothing_and_is_the_callers_own(game):
    twin = game.fork()
    first = game.render("blue", size=SIZE, overlays=["threat", "targets", "ranges"])
    kept = first.copy()
    first[:] = 0
    assert np.array_equal(game.render("blue", size=SIZE, overlays=["threat", "targets", "ranges"]), kept)
    for each in game, twin:
        each.run(ticks=5)
    assert game.digest() == twin.digest()


def test_a_replay_draws_what_the_match_did(game, tmp_path):
    game.view("blue").units.move((20, 10))
    with game.record(tmp_path / "a.replay"):
        game.run(ticks=20)
        live = game.render(size=SIZE)
        game.run(ticks=20)
    replay = rts.Replay(tmp_path / "a.replay")
    assert np.array_equal(replay.render(20, size=SIZE), live)
    assert not np.array_equal(replay.render(40, size=SIZE), live)
    assert np.array_equal(
        *(each[:, 150:] for each in (replay.render(40, "blue", size=SIZE), game.render("blue", size=SIZE)))
    )
    with pytest.raises(ValueError, match="no tick 41"):
        replay.render(41)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"player": "bleu"}, "blue"),
        ({"size": 100_000}, "size should be from 16 to 4096"),
        ({"size": 64.5}, "size should be"),
        ({"area": (9, 9, 3, 3)}, "area should be"),
        ({"area": (0, 0, np.nan, 5)}, "area should be"),
        ({"overlays": "range"}, "ranges"),
        ({"overlays": "threat"}, "name a player"),
        ({"player": "blue", "overlays": ["threat", "value"]}, "one influence map"),
    ],
)
def test_a_wrong_argument_is_named(game, arguments, message):
    with pytest.raises(ValueError, match=message):
        game.render(**arguments)


def test_pictures_need_no_pyglet():
    code = "import sys; sys.modules['pyglet'] = None; import rts.notebook.matches"
    subprocess.run([sys.executable, "-c", code], check=True)
