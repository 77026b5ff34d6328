"""A scene that extends another."""

import tomllib

import pytest
from PIL import Image
from worlds import write_files

import rts
from rts.content.diagnostics import ContentError
from rts.content.finding import find_scene
from rts.content.scene import load_scene
from rts.match.registry import BUILT_IN
from rts.match.reloading import Watcher
from rts.match.sandbox import edits
from rts.match.sandbox.writing import save_scene

BASE = """
title = "Base"
fog = false
stalemate = 5
victory = "none"
map = { size = [20, 20], starts = [[18, 18]] }
places = { gate = [2, 2], keep = [9, 9] }
units = [{ prefab = "guard", player = "blue", at = "gate" }]
players.blue = { credits = 7 }
players.red = { commander = "rush" }
prefabs.guard = { body.radius = 0.4, health = { max = 45, armour = 2 } }
"""
BOT = """
from rts import Behaviour
class Idle(Behaviour):
    def get_weight(self, me): return 0
    def execute(self, me): pass
"""


def scene_of(folder, files, overrides=None):
    return load_scene(write_files(folder, files), BUILT_IN, 0, overrides)


def child_of_base(folder, text, overrides=None):
    return scene_of(folder, {"child.toml": f'extends = "base.toml"\n{text}', "base.toml": BASE}, overrides)


def places_of_errors(folder, files):
    with pytest.raises(ContentError) as caught:
        scene_of(folder, files)
    return {(problem.file.removeprefix(str(folder))[1:], problem.key) for problem in caught.value.problems}


@pytest.mark.parametrize("name", ["skirmish", "classic", "rescue", "lanes"])
def test_a_scene_that_only_extends_a_shipped_one_plays_the_same_match(tmp_path, name):
    path = write_files(tmp_path, {"mine.toml": f'extends = "{name}"'})
    games = [rts.load(source, autoplay=True) for source in (name, path)]
    for game in games:
        game.run(1)
    assert games[0].digest() == games[1].digest()
    assert games[1].title == "mine"


def test_tables_merge_and_lists_are_replaced(tmp_path):
    scene = child_of_base(
        tmp_path,
        'places.gate = [3, 3]\nplayers.blue.team = "a"\nprefabs.guard.health.max = 90\n'
        'units = [{ prefab = "tank", player = "red", at = "keep" }]',
    )
    assert scene.places == {"gate": (3, 3), "keep": (9, 9)} and not scene.keys.fog
    assert (scene.players[0].team, scene.players[0].credits) == ("a", 7)
    assert (scene.prefabs["guard"].health.max, scene.prefabs["guard"].health.armour) == (90, 2)
    assert [placement.prefab for placement in scene.placements] == ["tank"]


def test_a_list_can_be_appended_and_false_removes(tmp_path):
    scene = child_of_base(
        tmp_path,
        'append = ["units"]\nunits = [{ prefab = "tank", player = "blue", at = "gate" }]\n'
        "players.red = false\nplaces.keep = false\nprefabs.guard.health = false",
    )
    assert [placement.prefab for placement in scene.placements] == ["guard", "tank"]
    assert ([player.name for player in scene.players], list(scene.places)) == (["blue"], ["gate"])
    assert scene.prefabs["guard"].health is None


def test_another_map_drops_the_old_ones_starts(tmp_path):
    assert not child_of_base(tmp_path, "map.size = [10, 10]").layout.starts
    assert child_of_base(tmp_path, "map.fields = [[5, 5]]").layout.starts == ((18, 18),)


def test_a_commanders_setting_changes_the_inherited_commander(tmp_path):
    extended = child_of_base(tmp_path, "players.red.commander.strike.first = 50")
    overridden = child_of_base(tmp_path, "", {"players.red.commander.strike.first": 50})
    alone = load_scene(tmp_path / "base.toml", BUILT_IN, 0, {"players.red.commander.strike.first": 50})
    assert extended.players[1].commander == overridden.players[1].commander == alone.players[1].commander


def test_overrides_reach_what_is_inherited(tmp_path):
    scene = child_of_base(tmp_path, "", {"units.0.count": 3, "prefabs.guard.health.max": 1})
    assert (scene.placements[0].count, scene.prefabs["guard"].health.max) == (3, 1)
    assert child_of_base(tmp_path, "", {"extends": "skirmish"}).keys.victory == "buildings"


def test_paths_start_at_the_file_that_wrote_them(tmp_path):
    files = {
        "c/child.toml": 'extends = "../b/middle.toml"\nprefabs.imp.health.max = 9\n'
        'prefabs.elf = { body.radius = 0.5, look.shape = "art.png" }',
        "b/middle.toml": 'extends = "../a"\nplayers.red.commander = "bot.toml"\ninclude = ["imps.toml"]',
        "b/bot.toml": 'extends = "rush"',
        "b/imps.toml": "prefabs.imp = { body.radius = 0.25 }",
        "a/scene.toml": 'map.file = "tiny.toml"\nprefabs.orc = { body.radius = 0.5, look.shape = "art.png" }\n'
        'players.blue.commander = { scripts = ["bot.py"], behaviours = ["Idle"] }',
        "a/tiny.toml": "size = [7, 5]",
        "a/bot.py": BOT,
    }
    path = write_files(tmp_path, files)
    Image.new("RGB", (2, 2), "red").save(tmp_path / "a/art.png")
    Image.new("RGB", (2, 2), "blue").save(tmp_path / "c/art.png")
    scene = load_scene(path, BUILT_IN)
    assert (scene.layout.width, scene.prefabs["imp"].body.radius, scene.prefabs["imp"].health.max) == (7, 0.25, 9)
    assert scene.prefabs["orc"].look.shape != scene.prefabs["elf"].look.shape
    assert {(tmp_path / name).resolve() for name in files} <= set(scene.sources)


def test_an_error_names_the_file_that_wrote_the_value(tmp_path):
    files = {
        "child.toml": 'extends = "middle.toml"\nappend = ["units"]\nprefabs.guard.health.max = -1\n'
        'units = [{ prefab = "tnak", player = "blue", at = "gate" }]\nplayers.blue.colour = "pink"',
        "middle.toml": 'extends = "base.toml"\nfog = 3\nprefabs.guard.body.radius = -1',
        "base.toml": BASE.replace("credits = 7", 'credits = "7"').replace("armour", "armor").replace('"gate" }', "1 }"),
    }
    assert places_of_errors(tmp_path, files) == {
        ("child.toml", "prefabs.guard.health.max"),
        ("child.toml", "units[0].prefab"),
        ("child.toml", "players.blue.colour"),
        ("middle.toml", "fog"),
        ("middle.toml", "prefabs.guard.body.radius"),
        ("base.toml", "players.blue.credits"),
        ("base.toml", "prefabs.guard.health.armor"),
        ("base.toml", "units[0].at"),
    }


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.toml": 'extends = "b.toml"', "b.toml": 'extends = "a.toml"'}, "b.toml: extends: .*a.toml -> b.toml -> a"),
        ({"a.toml": 'extends = "a.toml"'}, "cycle"),
        ({"a.toml": 'extends = "skirmsh"'}, "a.toml: extends: .*did you mean 'skirmish'"),
        ({"a.toml": 'extends = "gone.toml"'}, "a.toml: extends: cannot read"),
        ({"a.toml": 'extends = ["skirmish"]'}, "a.toml: extends: should be"),
        ({"a.toml": 'extend = "skirmish"'}, "did you mean 'extends'"),
        ({"a.toml": 'extends = "skirmish"\nappend = ["unit"]'}, r"append\[0\]: this scene has no list"),
        ({"a.toml": 'extends = "b.toml"', "b.toml": "fog = true\n= 1"}, "b.toml: .*line 2"),
    ],
)
def test_a_bad_parent_is_refused(tmp_path, files, words):
    with pytest.raises(ContentError, match=words):
        scene_of(tmp_path, files)


def test_an_edit_to_the_parent_reloads(tmp_path):
    game = rts.load(child_of_base(tmp_path, "").path)
    watcher = Watcher(game.world.scene)
    (tmp_path / "base.toml").write_text(BASE.replace("max = 45", "max = 100"))
    assert [watcher.has_changed(), watcher.has_changed()] == [False, True]
    assert rts.reload(game).prefabs["guard"].health.max == 100


@pytest.mark.parametrize("name", ["child.toml", "elsewhere/copy.toml"])
def test_the_sandbox_writes_only_what_differs_from_the_parent(tmp_path, name):
    game = rts.load(child_of_base(tmp_path, "").path)
    game = edits.override(edits.remove_place(game, "keep"), {"prefabs.guard.health.max": 60, "stalemate": 600})
    save_scene(game, tmp_path / name, replace=True)
    table = tomllib.loads((tmp_path / name).read_text())
    assert (table["extends"], table["prefabs"]) == ("base.toml", {"guard": {"health": {"max": 60}}})
    assert "victory" not in table
    again = rts.load(tmp_path / name)
    assert (list(again.places), again.world.scene.keys.stalemate, len(again.units)) == (["gate"], 600, 1)
    assert (again.prefabs["guard"].health.max, again.prefabs["guard"].health.armour) == (60, 2)


def test_the_sandbox_does_not_give_the_inherited_opening_twice(tmp_path):
    game = rts.load(write_files(tmp_path, {"mine.toml": 'extends = "skirmish"'}))
    save_scene(game, tmp_path / "mine.toml", replace=True)
    assert len(rts.load(tmp_path / "mine.toml").units) == len(game.units)


def test_a_folder_stands_for_the_scene_that_no_other_extends(tmp_path):
    write_files(tmp_path, {"base.toml": BASE, "hard.toml": 'extends = "base.toml"', "bot.toml": 'extends = "rush"'})
    assert find_scene(tmp_path) == tmp_path / "hard.toml"
    write_files(tmp_path, {"easy.toml": 'extends = "base.toml"'})
    with pytest.raises(ContentError, match=r"several scenes \(easy.toml, hard.toml\)"):
        find_scene(tmp_path)
    assert find_scene(write_files(tmp_path, {"scene.toml": BASE}).parent) == tmp_path / "scene.toml"


def test_an_ancestor_is_not_blamed_for_an_override(tmp_path):
    with pytest.raises(ContentError, match=r"^override: players\.blue\.faction: unknown faction"):
        scene_of(tmp_path, {"mod.toml": 'extends = "skirmish"'}, {"players.blue.faction": "elves"})


def test_a_scenes_key_under_a_table_is_told_where_to_go(tmp_path):
    with pytest.raises(ContentError, match=r"opening\.lives: .*move it up, above the file's first \[table\]$"):
        scene_of(tmp_path, {"mod.toml": 'extends = "skirmish"\n[opening]\nlives = 3'})


@pytest.mark.parametrize("key", ['title = "Golem hunt"', 'resources = ["golem_dust"]'])
def test_a_key_that_is_like_a_tables_name_excuses_no_unknown_name(tmp_path, key):
    scene = f'extends = "skirmish"\n{key}\nprefabs.smith = {{ extends = "worker", worker.builds = ["golem"] }}'
    with pytest.raises(ContentError, match="unknown prefab 'golem'"):
        scene_of(tmp_path, {"mod.toml": scene})
