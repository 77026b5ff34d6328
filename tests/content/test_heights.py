"""A map's heights: which steps can be walked, what is refused, and that they are kept wherever a map is."""

import math

import numpy as np
import pytest

import rts
from rts.content.tile_map import MapError, parse_heights
from rts.match.sandbox import edits, writing

PLATEAU = """
    00000000
    00222200
    00222210
    00222210
    00222200
    00000000
"""


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "plateau.toml"
    path.write_text(f'[map]\nsize = [8, 6]\nheights = """{PLATEAU}"""\n[players.blue]\n')
    return rts.load(path)


def test_a_step_of_two_is_a_cliff_and_a_step_of_one_is_a_ramp(game):
    drawn = ["".join(".#"[not is_open] for is_open in row) for row in game.world.scene.layout.open]
    assert drawn == ["........", "..####..", "..#.....", "..#.....", "..####..", "........"]
    assert 10 < game.path_length((1.5, 2.5), (3.5, 2.5)) < math.inf


@pytest.mark.parametrize(
    ("text", "message"),
    [("00\n0x", "'x' at tile 2"), ("00\n0", "width is 2; add 1"), ("00", "the map has 2"), ("", "0 rows")],
)
def test_heights_that_do_not_fit_the_map_are_refused(text, message):
    with pytest.raises(MapError, match=message):
        parse_heights(text, 2, 2)


def test_heights_survive_painting_saving_and_writing_the_scene(game, tmp_path):
    corner = np.zeros((6, 8), bool)
    corner[0, 0] = True
    expected = parse_heights(PLATEAU, 8, 6) + corner
    game = edits.paint(edits.paint_height(game, corner, 1), corner, "G")
    game.save(tmp_path / "plateau.save")
    loaded = rts.load(tmp_path / "plateau.save")
    writing.save_scene(loaded, tmp_path / "written.toml")
    for copy in (game, loaded, rts.load(tmp_path / "written.toml")):
        assert (copy.world.scene.layout.heights == expected).all()
