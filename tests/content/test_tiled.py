"""Tiled maps: what their layers and objects mean, what is refused, and who knows their files."""

import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tiled_files import ACROSS, TILE, custom, group, objects, sheet, tiles, write, write_map

import rts
from rts.content.diagnostics import ContentError
from rts.content.scene import load_scene
from rts.lab.batch.bundling import bundle, unbundle
from rts.match.checking import check_paths
from rts.match.packing import pack
from rts.match.registry import BUILT_IN
from rts.match.reloading import Watcher
from rts.match.sandbox import edits, writing

SAMPLES = Path(__file__).parents[3] / "shared" / "tiled"
GROUND = np.ones((6, 8), int)
WALLS = np.zeros((6, 8), int)
WALLS[1:4, 5] = 2, 3 | ACROSS, 4
WALLS[5, 0] = 5


@pytest.fixture(params=["tmx", "tmj"])
def file(request, tmp_path):
    return tmp_path / "mod" / f"keep.{request.param}"


def scene_for(file, keys="", rest=""):
    path = file.with_name("scene.toml")
    path.write_text(f'victory = "none"\n[map]\nfile = "{file.name}"\n{keys}\n[players.blue]\n[players.red]\n{rest}')
    return path


def read(file, keys="", rest=""):
    return load_scene(scene_for(file, keys, rest), BUILT_IN)


def refusal(file, keys="", rest=""):
    with pytest.raises(ContentError) as caught:
        read(file, keys, rest)
    return str(caught.value)


def at(x, y, **more):
    return {"x": x * TILE, "y": y * TILE, **more}


def box(x, y, width, height, **more):
    return at(x, y, width=width * TILE, height=height * TILE, **more)


def points(*pairs):
    return [at(x, y) for x, y in pairs]


@pytest.mark.parametrize("encoding", ["csv", "xml", "", "zlib", "gzip", "zstd"])
@pytest.mark.parametrize("corner", [None, (-16, 32)])
def test_every_encoding_gives_the_same_walls_and_an_infinite_map_is_as_large_as_its_tiles(file, encoding, corner):
    margin = 2 if corner else 0
    layers = [tiles(name, np.pad(gids, margin), encoding, corner) for name, gids in (("A", GROUND), ("Walls", WALLS))]
    x, y = np.add(corner or (0, 0), margin).tolist()
    write_map(file, *layers, objects(at(x + 2, y + 3, name="gate")), infinite=bool(corner))
    scene = read(file)
    assert np.array_equal(scene.layout.open, WALLS == 0)
    assert scene.places == {"gate": (2, 3)}


def test_blocked_names_layers_and_groups_in_any_case_even_hidden_or_shifted_ones(file):
    moat = tiles("Moat", WALLS, offsetx=-TILE, visible=False)
    write_map(file, tiles("COLLISION", WALLS), group("Castle", moat, offsetx=-TILE))
    assert np.array_equal(read(file).layout.open, WALLS == 0)
    assert read(file, "blocked = []").layout.open.all()
    for name in "moat", "Castle", "Castle/Moat":
        assert np.argwhere(read(file, f'blocked = ["{name}"]').layout.tiles == ord("@")).tolist() == [
            [1, 3],
            [2, 3],
            [3, 3],
        ]
    assert f"map.blocked: in {file.name}, unknown layer 'Mote'; did you mean 'Moat'?" in refusal(
        file, 'blocked = ["Mote"]'
    )


def test_a_tile_can_say_what_it_is_and_a_bridge_opens_water(file):
    kinds = [{"id": n, "properties": custom(terrain=name)} for n, name in enumerate(["water", "dirt", "trees", "lava"])]
    tileset = {"firstgid": 1, **sheet(file.parent, tiles=kinds)}
    write_map(file, tiles("Low", [[1, 1, 3, 4]]), tiles("High", [[0, 2, 0, 0]]), size=(4, 1), tilesets=[tileset])
    assert read(file).layout.as_text() == {"rows": "WGT.\n"}


def test_shapes_in_a_blocking_layer_block_the_tiles_whose_centres_they_cover(file):
    shapes = box(0, 0, 2, 1), box(3, 0, 4, 4, ellipse=True), at(0, 2, polygon=points((0, 0), (2.2, 0), (0, 2.2)))
    write_map(file, objects(*shapes, at(0.5, 5.5, polyline=points((0, 0), (2, 0))), box(5, 5, 2, 0.25), name="walls"))
    assert read(file).layout.as_text()["rows"].split() == [
        "@@..@@..",
        "...@@@@.",
        "@@.@@@@.",
        "@...@@..",
        "........",
        "@@@..@@.",
    ]


def test_heights_come_from_a_layer_of_numbered_tiles_or_from_a_layers_property(file):
    tileset = {"firstgid": 1, **sheet(file.parent, tiles=[{"id": 11, "properties": custom(height=1)}])}
    hill = tiles("Hill", [[0, 0, 0, 0, 7]], properties=custom(Height=4))
    for name, keys in ("Heights", ""), ("Levels", 'heights = "Levels"'):
        write_map(file, tiles(name, [[0, 1, 12, 3, 3]]), hill, size=(5, 1), tilesets=[tileset])
        assert read(file, keys).layout.heights.tolist() == [[0, 0, 1, 2, 4]]
    assert read(file, 'heights = "11111"').layout.heights.tolist() == [[1] * 5]
    write_map(file, tiles("heights", [[11]]), size=(1, 1))
    assert "layer 'heights': tile 10 of its tileset has no height" in refusal(file)


def test_a_named_object_is_a_place_at_its_middle(file):
    things = [
        at(1, 2, name="point", point=True, properties=[{"name": "unset", "type": "color", "value": ""}]),
        box(1, 1, 2, 4, name="box"),
        box(4, 1, 2, 1, name="turned", rotation=90),
        box(2, 4, 2, 2, name="tile", gid=1 | ACROSS),
        at(1, 1, name="Tür ost", polygon=points((0, 0), (4, 0), (0, 2))),
        at(-3, 2, name="beyond"),
        at(1, 1, name="twin"),
        at(2, 2, name="twin"),
        at(1, 1, name="mine"),
    ]
    write_map(file, objects(*things), group("G", objects(at(1, 1, name="shifted"), offsety=TILE), offsetx=TILE))
    assert read(file, rest="[places]\nmine = [7, 5]").places == {
        "point": (1, 2), "box": (2, 3), "turned": (3.5, 2), "tile": (3, 3), "Tür ost": (3, 2), "beyond": (0.5, 2),
        "twin 1": (1, 1), "twin 2": (2, 2), "mine": (7, 5), "shifted": (2, 2),
    }  # fmt: skip
    assert "several places are called 'twin'" in refusal(file, rest='start = "twin"')


def test_objects_give_starts_fields_and_units(file):
    squad = custom(player="red", count=3, tag="guard", attack_move="home")
    things = [
        at(1, 1, type="start", properties=custom(player="red")),
        at(6, 1, name="home", **{"class": "Start"}),
        at(4, 4, type="field"),
        box(1, 5, 1, 1, type="Ranger", gid=2, properties=squad),
        box(2, 5, 1, 1, type="signpost", gid=3),
        at(6, 5, properties=custom(prefab="watchtower")),
    ]
    write_map(file, objects(*things))
    scene = read(file)
    assert [player.start for player in scene.players] == [(6, 1), (1, 1)]
    assert [(one.prefab, one.at, one.player, one.count, one.tag, one.attack_move) for one in scene.placements] == [
        ("field", (4, 4), None, 1, None, None),
        ("ranger", (1.5, 4.5), "red", 3, "guard", (6, 1)),
        ("watchtower", (6, 5), None, 1, None, None),
    ]
    assert scene.layout.art.layers[0].stamps[:, 1:3].tolist() == [[2, 4]]  # the signpost, and not the ranger


@pytest.mark.parametrize("suffix", ["tx", "tj"])
def test_an_object_wins_over_its_template_in_either_format(file, suffix):
    art = file.parent / "art"
    write(art / "men.tsx", "tileset", sheet(art, tiles=[{"id": 2, "type": "ranger"}]))
    model = {"name": "guard", "gid": 3, "width": TILE, "height": TILE, "properties": custom(player="red", count=2)}
    write(art / f"guard.{suffix}", "template", {"tileset": {"firstgid": 1, "source": "men.tsx"}, "object": model})
    template = f"art/guard.{suffix}"
    changed = box(4, 4, 2, 2, template=template, name="chief", properties=custom(player="blue"))
    write_map(file, group("G", objects(at(1, 2, template=template), changed)))
    scene = read(file)
    assert scene.places == {"guard": (1.5, 1.5), "chief": (5, 3)}
    assert [(one.prefab, one.player, one.count) for one in scene.placements] == [
        ("ranger", "red", 2),
        ("ranger", "blue", 2),
    ]
    assert {art / "men.tsx", art / f"guard.{suffix}", art / "tiles.png"} < set(scene.sources)


@pytest.mark.parametrize(
    ("layers", "keys", "words"),
    [
        ([], {"orientation": "hexagonal"}, "this map is hexagonal"),
        ([], {"orientation": "isometric"}, "this map is isometric"),
        ([], {"orientation": "staggered"}, "this map is isometric (staggered)"),
        ([], {"size": (4096, 10)}, "make each side 1 to 2048"),
        ([], {"infinite": True}, "has no tiles"),
        ([], {"tilesets": [{"firstgid": 1, "source": "gone.tsx"}]}, "gone.tsx"),
        (
            [],
            {"tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "gone.png"}]},
            "gone.png is missing",
        ),
        ([tiles("A", GROUND)], {"tilesets": []}, "layer 'A': tile 1 is in no tileset"),
        ([tiles("A", GROUND * 13)], {}, "layer 'A': the tileset 'set' has no tile 12"),
        ([tiles("A", GROUND) | {"height": 7}], {}, "8 by 7 is 56 tiles, and it has 48"),
        ([tiles("A", np.ones((99, 99)), "zstd") | {"height": 1}], {}, "and it has more"),
        ([tiles("A", GROUND, "zlib") | {"data": "AAAA"}], {}, "zlib data is damaged"),
        ([tiles("A", GROUND) | {"width": 10**5, "height": 10**5}], {}, "the limit is 33,554,432"),
        ([tiles("A", GROUND, properties=custom(terrain="watr"))], {}, "did you mean 'water'?"),
        ([objects(at(1, 1, template="gone.tx"))], {}, "a template is missing"),
        ([objects(at(1, 1, type="tank"))], {}, "object 1.player: this key is required"),
        ([objects(at(1, 1, type="rangr", properties=custom(player="red")))], {}, "did you mean 'ranger'?"),
        ([objects(at(1, 1, type="start", properties=custom(player="bleu")))], {}, "did you mean 'blue'?"),
        ([tiles("Walls", WALLS), objects(at(5.5, 1.5, type="start", name="A"))], {}, "object 1 (A): this start"),
    ],
)
def test_a_bad_map_is_refused_with_its_file_and_the_cause(file, layers, keys, words):
    write_map(file, *layers, **keys)
    (line,) = refusal(file, rest="").splitlines()
    assert words in line
    assert file.name in line


def test_a_map_is_not_taken_for_a_scene(file):
    with pytest.raises(ContentError, match="this is a map and not a scene"):
        rts.load(write_map(file))


def test_a_file_that_is_cut_short_or_changed_anywhere_is_read_or_refused(file):
    text = write_map(file, tiles("Walls", WALLS, "zlib"), objects(box(1, 1, 1, 1, gid=1, name="a"))).read_text()
    file.write_text("\ufeff\r\n" + text, encoding="utf-8")
    assert read(file).places == {"a": (1.5, 0.5)}
    file.write_text(text[:-20])
    assert "is not a whole Tiled map" in refusal(file)
    random = np.random.default_rng(0)
    for place, letter in zip(random.integers(len(text), size=40), random.choice(list('-09x" '), 40), strict=True):
        file.write_text(text[:place] + letter + text[place + 1 :])
        assert all(problem.file == str(file) for problem in check_paths([str(file)])[1])


@pytest.fixture
def mod(tmp_path):
    """A scene whose map, tileset and image lie in three folders."""
    folder = tmp_path / "mod"
    write(folder / "sets" / "set.tsj", "tileset", sheet(folder / "art") | {"image": "../art/tiles.png"})
    return scene_for(keep(folder, WALLS))


def keep(folder, walls):
    things = objects(at(1.5, 1.5, name="gate", type="ranger", properties=custom(player="blue")))
    layers = tiles("Ground", GROUND), tiles("Walls", walls), things
    return write_map(folder / "keep.tmx", *layers, tilesets=[{"firstgid": 1, "source": "sets/set.tsj"}])


def test_saving_the_map_its_tileset_or_its_image_reloads_the_match_and_changes_a_batchs_hash(mod):
    game = rts.load(mod)
    watcher = Watcher(game.world.scene)
    for name in "keep.tmx", "sets/set.tsj", "art/tiles.png":
        os.utime(mod.parent / name, (1, 1))
        assert [watcher.has_changed(), watcher.has_changed()] == [False, True]
    digests = {bundle(str(mod), 0, {}).digest}
    Image.new("RGB", (32, 24), "red").save(mod.parent / "art/tiles.png")
    digests.add(bundle(str(mod), 0, {}).digest)
    keep(mod.parent, WALLS * 0)
    digests.add(bundle(str(mod), 0, {}).digest)
    game = rts.reload(game)
    assert game.world.terrain.static_walkable.all()
    assert (255, 0, 0, 255) in map(tuple, np.reshape(game.world.scene.layout.art.sheet, (-1, 4)))
    assert len(digests) == 3
    assert len(game.world.units) == 1


def test_saves_replays_packs_and_batches_need_none_of_the_files(mod, tmp_path):
    game = rts.load(mod)
    picture = game.world.scene.layout.art.data
    with game.record(tmp_path / "a.replay"):
        game.run(0.5)
    game.save(tmp_path / "a.save")
    pack(mod.parent, tmp_path / "a.zip")
    bundled = bundle(str(mod), 0, {})
    shutil.rmtree(mod.parent)
    assert rts.load(tmp_path / "a.save").digest() == game.digest()
    for other in rts.load(tmp_path / "a.save"), rts.load(tmp_path / "a.zip"), unbundle(bundled, 0):
        assert np.array_equal(other.world.scene.layout.open, WALLS == 0)
        assert other.world.scene.layout.art.data == picture
        assert other.places["gate"] == (1.5, 1.5)
    assert rts.Replay(tmp_path / "a.replay").match_info.art.data == picture
    assert "art/tiles.png" in zipfile.ZipFile(tmp_path / "a.zip").namelist()


def test_check_pack_and_extends_know_the_maps_files(mod, tmp_path):
    child = tmp_path / "child.toml"
    child.write_text('extends = "mod"\n[map]\nblocked = []')
    assert load_scene(child, BUILT_IN).layout.open.all()
    write_map(mod.with_name("spare.tmj"), orientation="hexagonal")
    assert [Path(problem.file).name for problem in check_paths([str(mod.parent)])[1]] == ["spare.tmj"]
    write(mod.parent / "sets" / "set.tsj", "tileset", sheet(tmp_path) | {"image": "../../tiles.png"})
    with pytest.raises(ContentError, match=r"tiles\.png: the scene needs this, but it is outside"):
        pack(mod.parent, tmp_path / "a.zip")


def test_the_sandbox_paints_over_a_tiled_map_and_saves_it_with_its_picture(mod, tmp_path):
    game = rts.load(mod)
    for row, letter in (0, "W"), (1, "@"):
        game = edits.paint(game, np.indices((6, 8))[0] == row, letter)
    writing.save_scene(game, tmp_path / "other" / "edited.toml")
    saved = rts.load(tmp_path / "other" / "edited.toml")
    assert saved.world.scene.layout.as_text()["rows"].split()[:3] == ["WWWWWWWW", "@.@@@@@@", ".....@.."]
    assert saved.world.scene.layout.art.data == game.world.scene.layout.art.data
    assert len(saved.world.units) == 1


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="Tiled's own examples are not in ../shared/tiled")
def test_tileds_own_examples(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "maps", copy_function=shutil.copyfile)
    assert read(tmp_path / "maps" / "desert.tmx").layout.open.shape == (40, 40)
    island = read(tmp_path / "maps" / "rpg" / "island.tmx")
    assert island.places["Exit"] == ((336 + 24) / 16, (208 + 24) / 16)
    assert island.layout.starts == (island.places["Starting Point"],)
    assert "hexagonal" in refusal(tmp_path / "maps" / "hexagonal-mini.tmx").rpartition(": ")[2]
