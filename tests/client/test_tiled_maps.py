"""A Tiled map is drawn as the editor draws it. The expected pictures are put together with numpy."""

import numpy as np
import pytest
from PIL import Image
from tiled_files import ACROSS, DIAGONAL, DOWN, TILE, group, objects, sheet, tile_pixels, tiles, write, write_map

import rts
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.maps import read_map_file

RANDOM = np.random.default_rng(1)
GIDS = RANDOM.integers(1, 13, (6, 8)) | RANDOM.integers(0, 8, (6, 8)) << 29


@pytest.fixture(params=["tmx", "tmj"])
def file(request, tmp_path):
    return tmp_path / f"keep.{request.param}"


@pytest.fixture(scope="module")
def painted(window):
    """Call it with a map's file, to get its picture."""
    from rts.client.render.terrain import Terrain

    window.switch_to()
    terrain = Terrain(np.full((1, 1), ord("."), np.uint8))

    def painted(path, pixels=TILE):
        diagnostics = Diagnostics()
        layout = read_map_file(path, SourceLocation(""), diagnostics)
        diagnostics.raise_if_any()
        terrain.set_tiles(layout.tiles, layout.heights, layout.art)
        return terrain.overview(layout.width * pixels, layout.height * pixels).pixels()[..., 2::-1].astype(int)

    return painted


def turned(gid):
    pixels = tile_pixels((gid & 0xFF) - 1)
    pixels = pixels.swapaxes(0, 1) if gid & DIAGONAL else pixels
    return pixels[:: -1 if gid & DOWN else 1, :: -1 if gid & ACROSS else 1]


def picture_of(gids):
    return np.vstack([np.hstack([turned(gid) for gid in row]) for row in gids]).astype(float)


def test_flipped_tiles_of_an_outside_tileset_with_margins_and_spacing_at_any_scale(file, painted):
    write(file.parent / "art" / "set.tsx", "tileset", sheet(file.parent / "art", margin=3, spacing=2))
    write_map(file, tiles("Ground", GIDS), tilesets=[{"firstgid": 1, "source": "art/set.tsx"}])
    expected = picture_of(GIDS)
    assert np.abs(painted(file) - expected).max() <= 1
    assert np.abs(painted(file, 4 * TILE)[::4, 3::4] - expected).max() <= 1
    assert np.abs(painted(file, 1) - expected.reshape(6, TILE, 8, TILE, 3).mean(axis=(1, 3))).max() <= 2


def test_a_picture_with_no_display_shows_the_tiles_too(file):
    write_map(file, tiles("Ground", GIDS))
    game = rts.load({"map": {"file": file}, "players": {"blue": {}}})
    assert np.abs(game.render(size=8 * TILE) - picture_of(GIDS)).max() <= 1


def test_groups_pass_on_their_offset_opacity_tint_and_hiding(file, painted):
    one = np.zeros((6, 8), int)
    one[1, 1] = 5
    faint = group("G", tiles("A", one, offsetx=3, opacity=0.5), offsety=2, opacity=0.8, tintcolor="#ff00ff")
    write_map(file, tiles("Ground", GIDS), faint, group("H", tiles("B", one * 0 + 2), visible=False))
    expected = picture_of(GIDS)
    expected[10:18, 11:19] = 0.6 * expected[10:18, 11:19] + 0.4 * turned(5) * (1, 0, 1)
    assert np.abs(painted(file) - expected).max() <= 2


def test_large_tiles_tile_objects_and_image_layers_stand_where_tiled_puts_them(file, painted):
    tall = np.vstack((turned(1), turned(2)))
    Image.fromarray(tall).save(file.parent / "tall.png")
    keyed = np.full((TILE, TILE, 3), (255, 0, 255), np.uint8)
    keyed[:2] = 9
    Image.fromarray(keyed).save(file.parent / "keyed.png")
    collection = {"firstgid": 20, "tilewidth": 8, "tileheight": 16, "tileoffset": {"x": 2, "y": 0}}
    tilesets = [{"firstgid": 1, **sheet(file.parent)}, collection | {"tiles": [{"id": 7, "image": "tall.png"}]}]
    trees = np.zeros((6, 8), int)
    trees[1:3, 0] = 27
    things = objects(
        {"gid": 3 | ACROSS, "x": 16, "y": 32, "width": 16, "height": 16},
        {"gid": 4, "x": 40, "y": 8, "rotation": 90},
        {"gid": 4, "x": 0, "y": 8, "visible": False},
    )
    stripe = {"type": "imagelayer", "image": "keyed.png", "transparentcolor": "#ff00ff", "offsety": 40, "repeatx": True}
    write_map(file, tiles("Trees", trees), things, stripe, tilesets=tilesets, backgroundcolor="#102030")
    expected = np.full((48, 64, 3), (16, 32, 48))
    expected[0:16, 2:10] = tall
    expected[8:24, 2:10] = tall
    expected[8:16, 40:48] = np.rot90(turned(4), -1)
    expected[16:32, 16:32] = turned(3 | ACROSS).repeat(2, axis=0).repeat(2, axis=1)
    expected[40:42] = 9
    assert np.abs(painted(file) - expected).max() <= 1


def test_the_window_and_its_minimap_show_the_map_wherever_the_camera_goes(tmp_path, sit):
    gids = np.random.default_rng(2).integers(1, 13, (12, 16)).repeat(8, axis=0).repeat(8, axis=1)
    write_map(tmp_path / "keep.tmx", tiles("Ground", gids, "zlib"), size=(128, 96))
    (tmp_path / "scene.toml").write_text(
        'fog = false\nvictory = "none"\nmap.file = "keep.tmx"\nplayers.blue.commander = "human"'
    )
    player = sit(rts.load(tmp_path), looks=True)
    for x, y in (20, 20), (29, 23), (100, 70):
        player.session.camera.centre[:] = x, y
        screen = player.screenshot()[::-1].astype(int)
        for column, row in (np.indices((9, 5)).reshape(2, -1).T * 2 + (x - 8, y - 4)).tolist():
            across, up = map(int, player.pixel((column + 0.75, row + 0.25)))
            assert np.abs(screen[up, across] - turned(gids[row, column])[0, -1]).max() <= 2
    across, up = map(int, player.on_minimap((60, 44)))
    patch = screen[up - 3 : up + 3, across - 3 : across + 3]
    assert np.abs(patch.mean(axis=(0, 1)) - turned(gids[44, 60]).mean(axis=(0, 1))).max() <= 20
