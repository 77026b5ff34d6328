import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from rts.client.art import GLYPHS, PLAYER_COLOURS, SHAPES, assign_colours, glyph, icon
from rts.client.art.atlas import CELL, SPRITES, sprite

# Dichromats' sight in linear RGB, after Viénot, Brettel and Mollon (1999).
SIGHT = {
    "typical": np.eye(3),
    "protanopia": [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
    "deuteranopia": [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
}


def lab(colour, sight):
    srgb = np.array(colour) / 255
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ np.clip(sight @ linear, 0, 1) / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHT)
def test_player_colours_stay_apart_for_the_colour_blind(sight):
    seen = {name: lab(colour, np.array(SIGHT[sight])) for name, colour in PLAYER_COLOURS.items()}
    assert len(seen) >= 8
    assert [(a, b) for a, b in combinations(seen, 2) if np.linalg.norm(seen[a] - seen[b]) < 18] == []


def test_a_player_named_after_a_colour_gets_it_and_nobody_shares():
    names = list(PLAYER_COLOURS)
    given = assign_colours(["horde", "Blue", "teal", "cyan", "red", "grey"])
    assert [names[given[seat]] for seat in (1, 2, 4, 5)] == ["blue", "cyan", "red", "white"]
    assert len(set(given)) == 6
    assert set(assign_colours([str(seat) for seat in range(20)])) == set(range(len(names)))


@pytest.mark.parametrize("name", SPRITES)
def test_a_sprite_keeps_clear_of_its_neighbours(name):
    left, top, right, bottom = sprite(name).getbbox()
    assert min(left, top, CELL - right, CELL - bottom) >= 10


@pytest.mark.parametrize("shape", SHAPES)
def test_all_but_fields_and_rocks_wear_their_owners_colour_and_no_magenta(shape):
    blue, red = (np.asarray(icon(shape, colour, 64), int) for colour in (0, PLAYER_COLOURS["red"]))
    solid = blue[..., 3] > 200
    share = (np.abs(blue - red).max(axis=2) > 60)[solid].mean()
    assert share == 0 if shape in ("field", "rich_field", "vent", "rocks") else share > 0.1
    assert (np.minimum(blue[..., 0], blue[..., 2]) - blue[..., 1])[solid].max() < 40


def test_each_unit_has_its_own_silhouette():
    masks = {name: np.asarray(sprite(name))[..., 3] > 127 for name in SHAPES[: SHAPES.index("base")]}
    alike = [
        (a, b) for a, b in combinations(masks, 2) if (masks[a] & masks[b]).sum() > 0.87 * (masks[a] | masks[b]).sum()
    ]
    assert alike == []


@pytest.mark.parametrize("pixels", [16, 45])
def test_glyphs_differ_and_have_the_size_asked_for(pixels):
    pictures = [glyph(name, pixels) for name in GLYPHS]
    assert {(picture.mode, picture.size) for picture in pictures} == {("RGBA", (pixels, pixels))}
    assert len({picture.tobytes() for picture in pictures}) == len(GLYPHS)
    assert all(0.15 < np.asarray(picture)[..., 3].mean() / 255 < 0.85 for picture in pictures)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'tnak'.*tank"):
        icon("tnak", 0, 32)
    with pytest.raises(ValueError, match=r"'halt'.*stop"):
        glyph("halt", 32)


def test_art_and_camera_need_no_pyglet():
    code = "import sys, rts.client.art, rts.client.camera; sys.exit('pyglet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
