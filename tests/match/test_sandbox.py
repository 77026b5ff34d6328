"""The sandbox's tools, with no window."""

import tomllib

import numpy as np
import pytest
from worlds import match

import rts
from rts.match.sandbox import edits, tunables
from rts.match.sandbox.undo import History
from rts.match.sandbox.writing import save_scene
from rts.match.storage.scene_codec import scene_as_data


def tuned(game, prefab, value):
    return tunables.tune_brain(game, prefab, game.prefabs[prefab].brain.parts[0], ("weight",), value)


def saved(game, path):
    save_scene(game, path)
    return tomllib.loads(path.read_text()), rts.load(path)


def test_only_what_differs_is_written(tmp_path):
    game = tuned(tuned(tuned(match(), "tank", 0.9), "ranger", 0.9), "ranger", 0.4)  # the ranger's is as it was
    table, loaded = saved(game, tmp_path / "a.toml")
    assert table["prefabs"]["tank"] == {"extends": "tank", "brain": {"engage": {"weight": 0.9}}}
    assert "ranger" not in table["prefabs"] and table["map"] == {"size": [40, 40]}
    assert loaded.prefabs["tank"].brain == game.prefabs["tank"].brain


def test_a_shipped_prefab_keeps_what_it_inherits_from_a_tuned_parent(tmp_path):
    changes = {"prefabs.stormcaller.vision.range": 20, "prefabs.pyromancer.health.max": 9}
    game = edits.override(
        match(), changes | {"prefabs.bulwark.caster.abilities.0": "grapnel", "prefabs.bulwark.health.max": 5}
    )
    _, loaded = saved(game, tmp_path / "a.toml")
    for name in "pyromancer", "thornbow", "bulwark", "outrider":
        assert loaded.prefabs[name].as_data() == game.prefabs[name].as_data()


def test_a_prefab_of_an_included_file_can_be_tuned_and_saved(tmp_path):
    (tmp_path / "beasts.toml").write_text('[prefabs.wolf]\nextends = "tank"\n[prefabs.cub]\nextends = "wolf"\n')
    (tmp_path / "a.toml").write_text('include = ["beasts.toml"]\nmap.size = [9, 9]\n[players."le bleu.1"]\n')
    game = tuned(rts.load(tmp_path / "a.toml"), "wolf", 0.7)
    game.spawn("cub", at=(3, 3), player="le bleu.1")
    _, loaded = saved(game, tmp_path / "b.toml")
    assert loaded.prefabs["cub"].brain.parts[0].settings == {"weight": 0.7} and len(loaded.units) == 1


def test_crowds_are_one_line_and_a_row_of_units_keeps_its_shape_and_its_brains(tmp_path):
    game = match()
    game.spawn("ranger", 40, at=(10, 10), player="blue", tag="crowd")
    for x in range(5, 30, 2):
        game.spawn("tank", at=(x, 30), player="red").set_brain("scout" if x < 9 else None)
    table, loaded = saved(game, tmp_path / "a.toml")
    assert len(table["units"]) == 1 + 13 and len(loaded.units.tagged("crowd")) == 40
    tanks = loaded.units.owned_by("red")
    assert sorted(tanks.position.tolist()) == [[x, 30] for x in range(5, 30, 2)]
    brains = [loaded.prefabs[name].brain for name in tanks.prefab[tanks.position[:, 0].argsort()]]
    assert brains == [game.prefabs["scout"].brain] * 2 + [None] * 11


@pytest.mark.parametrize("name", ["skirmish", "survival", "classic"])
def test_a_shipped_scene_is_saved_with_its_units_waves_and_scripts(name, tmp_path):
    game = rts.load(name)
    _, loaded = saved(game, tmp_path / "a.toml")
    assert sorted(loaded.units.prefab) == sorted(game.units.prefab)
    for part in "players", "places":
        assert repr(getattr(loaded.world.scene, part)) == repr(getattr(game.world.scene, part))
    assert loaded.world.scene.mission.as_data() == game.world.scene.mission.as_data()


def test_rock_spares_buildings_moves_walkers_and_outlasts_a_reload():
    game = match('[[units]]\nprefab = "walker"\nplayer = "blue"\nat = [5.5, 5.5]\n')
    game.spawn("turret", at=(9, 9), player="blue")
    where = np.zeros((40, 40), bool)
    where[:12, :12] = True
    game = rts.reload(edits.paint(game, where, "@"))
    assert (~game.world.scene.layout.open).sum() == 12 * 12 - 2 * 2
    assert game.units.of_type("walker").position.max() >= 12


def test_an_erased_hero_does_not_die_or_come_back():
    game = match()
    game.spawn("pyromancer", at=(5, 5), player="blue").remove()
    game.step()
    assert not game.units and not len(game.fallen.handle) and not list(game.events.of_kind("died"))


def test_a_rewound_match_goes_on_as_it_did():
    game, history, digests = rts.load("sandbox"), History(), {}
    for _ in range(130):
        history.before_tick(game)
        game.step()
        digests[game.tick] = game.digest()
    game = history.rewind(game, 5)
    assert game.tick == 20
    game.run(ticks=110)
    assert game.digest() == digests[130]


GUARDS = """
from rts import Script, after

class Guards(Script):
    def start(self, game):
        game.spawn("ranger", 5, at=(20, 20), player="blue")
        game.spawn("pyromancer", at=(25, 20), player="blue").kill()
        game.add_credits("blue", 100)
"""
UNITS = {
    "inline": """
units = [
    # the front line
    { prefab = "tank", player = "blue", at = [5, 5] },  # slow
    { prefab = "scout", player = "blue", at = [9, 9] },  # soon gone
]
""",
    "headed": """
# the front line
[[units]]
prefab = "tank"  # slow
player = "blue"
at = [5, 5]
[[units]]
prefab = "scout"  # soon gone
player = "blue"
at = [9, 9]
""",
}
NOTED = """# my design notes
title = "Gate #1"  # working title
scripts = ["guards.py"]
victory = "none"
map.size = [40, 40]  # square
{}
[players.blue]  # us
credits = 50  # tight
[prefabs.tank]
extends = "tank"
health = {{ max = 99 }}  # was 240
"""


@pytest.mark.parametrize("style", UNITS)
def test_saving_over_a_scene_keeps_its_comments_and_doubles_nothing(style, tmp_path):
    path = tmp_path / "a.toml"
    path.write_text(NOTED.format(UNITS[style]))
    (tmp_path / "guards.py").write_text(GUARDS)
    for turrets in range(3):
        game = rts.load(path)
        game.run(1)
        game.units.of_type("scout").kill()
        assert len(game.units) == 1 + 5 + turrets
        assert (game.title, game.view("blue").credits) == ("Gate #1", 150)
        game.spawn("turret", at=(30, 5 + 5 * turrets), player="blue")
        game = edits.override(game, {"prefabs.tank.health.max": 77})
        save_scene(game, path, replace=True)
    text = path.read_text()
    for comment in "my design notes", "working title", "square", "us", "tight", "front line", "slow", "soon gone":
        assert text.count(f" {comment}\n") == 1
    assert text.startswith("# my design notes\n") and "health = { max = 77 }  # was 240\n" in text


def test_painting_and_saving_under_another_name_keeps_the_comments_too(tmp_path):
    (tmp_path / "a.toml").write_text(NOTED.format(UNITS["inline"]))
    (tmp_path / "guards.py").write_text(GUARDS)
    where = np.zeros((40, 40), bool)
    where[30:, 30:] = True
    _, loaded = saved(edits.paint(rts.load(tmp_path / "a.toml"), where, "W"), tmp_path / "b.toml")
    assert (loaded.title, (~loaded.world.scene.layout.open).sum()) == ("B", 100)
    assert (tmp_path / "b.toml").read_text().count("#") == NOTED.count("#") - 1 + UNITS["inline"].count("#")


@pytest.mark.parametrize("name", ["classic", "dungeon", "lanes", "rescue", "sandbox", "skirmish", "survival"])
def test_a_save_with_no_scene_file_can_be_edited_and_saved_as_a_scene(name, tmp_path):
    original = rts.load(name)
    original.save(tmp_path / "a.save")
    game = tuned(edits.set_place(rts.load(tmp_path / "a.save"), "here", (3, 4)), "tank", 0.9)
    _, loaded = saved(game, tmp_path / "scenes" / "a.toml")
    expected = scene_as_data(tuned(edits.set_place(original, "here", (3, 4)), "tank", 0.9).world.scene)
    found = scene_as_data(loaded.world.scene)
    for part in "rows", "places", "prefabs", "research", "abilities", "buffs":
        assert found[part] == expected[part], part
    assert [seat["commander"] for seat in found["players"].values()] == [
        seat["commander"] for seat in expected["players"].values()
    ]
    assert found["plot"]["waves"] == expected["plot"]["waves"]
    assert sorted(loaded.units.prefab) == sorted(original.units.prefab)
    loaded.run(1)


def test_a_save_with_a_commander_from_a_script_is_saved_as_a_scene_with_a_copy_of_it(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("import rts\nclass Idle(rts.Behaviour):\n    get_weight = execute = lambda self, me: 0.0\n")
    rts.load("skirmish", overrides={"players.red.commander": f"{bot}:Idle"}).save(tmp_path / "a.save")
    game = edits.set_place(rts.load(tmp_path / "a.save", scripts=[bot]), "here", (3, 4))
    table, loaded = saved(game, tmp_path / "scenes" / "a.toml")
    assert table["players"]["red"]["commander"]["scripts"] == ["bot.py"] and "Idle" in loaded.weights("red")
    assert table["players"]["blue"]["commander"] == "human" and "prefabs" not in table
