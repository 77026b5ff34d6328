"""Factions: each seat's opening, and stock commanders that play a faction whose names they were never given."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import rts
from rts.lab.pairing import Arena, Contender
from rts.match.sandbox import edits

RAIDERS = Path(__file__).with_name("raiders.toml")
SCENE = """
include = ["raiders.toml"]
victory = "buildings"
map.size = [80, 40]
map.starts = [[14, 20], [70, 20]]
map.fields = [[6, 14], [6, 17], [6, 20], [6, 23], [6, 26], [9, 29]]
opening = { faction = "union" }
units = [{ prefab = "well", at = [14, 8] }]
players.blue = { commander = "normal", faction = "raiders" }
players.red = {}
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raiders")
    (folder / "raiders.toml").write_bytes(RAIDERS.read_bytes())
    (folder / "scene.toml").write_text(SCENE, encoding="utf-8")
    return folder / "scene.toml"


def opening_of(game, player):
    me = game.view(player)
    return me.faction, me.credits, dict(Counter(me.units.prefab.tolist()))


def test_each_seat_gets_its_faction_s_opening_and_keeps_its_faction_in_a_save(scene, tmp_path):
    rts.load(scene).save(tmp_path / "match.save")
    game = rts.load(tmp_path / "match.save")
    assert opening_of(game, "blue") == ("raiders", 200, {"camp": 1, "looter": 6})
    assert opening_of(game, "red") == ("union", 200, {"base": 1, "worker": 6})


def test_an_opening_s_buildings_and_fields_stand_clear_of_each_other(scene):
    units = {"well": 2, "camp": 1, "pit": 2, "cistern": 1, "looter": 6}
    game = rts.load(scene, overrides={"factions.raiders.opening.units": units})
    buildings = game.units.having("building")
    gaps = (
        np.abs(buildings.position[:, None] - buildings.position).max(axis=2)
        - buildings.radius
        - buildings.radius[:, None]
    )
    assert (gaps[np.triu_indices(len(buildings), 1)] >= 0).all()
    assert game.view("blue").buildings.of_type("camp").position.tolist() == [[14, 20]]
    assert not game.view("blue").units.of_type("well") and len(game.units.of_type("well")) == 2 + 1


def test_the_scene_s_credits_go_to_every_seat_and_its_units_only_to_its_own_faction(scene):
    game = rts.load(scene, overrides={"opening.credits": 900, "opening.units.worker": 2})
    assert opening_of(game, "blue") == ("raiders", 900, {"camp": 1, "looter": 6})
    assert opening_of(game, "red") == ("union", 900, {"base": 1, "worker": 2})
    assert opening_of(rts.load(scene, overrides={"opening.units": {"base": 1}}), "red")[2] == {"base": 1}


def test_an_opening_that_names_no_faction_is_only_for_seats_that_name_none(scene):
    game = rts.load(scene, overrides={"opening": {"credits": 5, "units": {"tank": 1}}})
    assert opening_of(game, "blue") == ("raiders", 200, {"camp": 1, "looter": 6})
    assert opening_of(game, "red") == ("union", 5, {"tank": 1})


@pytest.mark.parametrize(
    ("commander", "seconds", "expected"),
    [
        ("easy", 240, {"pit", "thug", "cistern"}),
        ("normal", 400, {"mule", "pit", "thug", "cistern", "shrine", "garage", "buggy", "spike", "frenzy"}),
        ("hard", 400, {"mule", "pit", "thug", "cistern", "shrine", "garage", "buggy", "frenzy"}),
    ],
)
def test_a_stock_commander_plays_a_faction_with_a_second_resource(scene, commander, seconds, expected):
    game = rts.load(scene, overrides={"players.blue.commander": commander, "victory": "none"})
    game.run(seconds)
    me = game.view("blue")
    assert {name for name in expected if me.count(name)} == expected
    assert len(me.workers) > 6


def test_a_commander_s_own_names_are_kept_and_another_faction_s_are_replaced(scene):
    commander = {"extends": "normal", "build": {"order": ["spike", "factory"]}, "scout": {"unit": "thug"}}
    game = rts.load(scene, overrides={"players.blue.commander": commander, "players.red.commander": commander})
    blue, red = (player.commander.as_data() for player in game.world.scene.players)
    assert (blue["build"]["order"], blue["scout"]["unit"]) == (["spike", "cistern", "pit"], "thug")
    assert (red["build"]["order"], red["scout"]["unit"]) == (["barracks", "turret", "factory"], "scout")


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("players.blue.faction", "raidrs", "did you mean 'raiders'"),
        ("players.blue.commander.add_supply.building", "pit", "gives no supply"),
        ("players.blue.commander.train_workers.worker", "camp", "cannot be trained"),
        ("players.blue.commander.train_army.mix", {"archer": 1}, "nothing can train 'archer'"),
        ("players.blue.commander.expand.building", "shack", "nothing can build"),
        ("factions.raiders.opening.units", {"thug": 3, "garage": 0}, "nothing here can train or build"),
    ],
)
def test_a_setting_that_can_never_work_is_an_error(scene, key, value, words):
    with pytest.raises(rts.ContentError) as caught:
        rts.load(scene, overrides={"prefabs.archer": {"body": {}}, key: value})
    (problem,) = caught.value.problems
    assert problem.key == key and words in problem.message


def test_each_side_of_a_duel_keeps_its_faction_when_the_seats_are_swapped(scene):
    arena = Arena(str(scene), {}, {"blue": ["blue"], "red": ["red"]}, {"blue": "raiders", "red": "union"})
    first, second = arena.side_factions()
    for a, b, factions in (
        (Contender.named("easy", first), Contender.named("hard", second), ["raiders", "union"]),
        (Contender.named("easy@union", first), Contender.named("hard@raiders", second), ["union", "raiders"]),
    ):
        for spec in arena.paired_specs(a, b, [0]):
            game = rts.load(scene, overrides=spec.overrides)
            assert [game.view(team).faction for team in spec.contenders] == factions


@pytest.mark.parametrize(
    "undoing", [{"train_army": {"mix": {"pyromancer": 0}}}, {"behaviours": ["gather"]}], ids=["zeroed", "unlisted"]
)
def test_a_setting_that_a_later_table_undoes_is_no_error(tmp_path, undoing):
    parent = tmp_path / "parent.toml"
    parent.write_text('behaviours = ["train_army"]\ntrain_army.mix = { ranger = 1, pyromancer = 1 }')
    with pytest.raises(rts.ContentError, match=r"parent\.toml: train_army\.mix: nothing can train 'pyromancer'"):
        rts.load("skirmish", overrides={"players.red.commander": {"extends": str(parent)}})
    assert rts.load("skirmish", overrides={"players.red.commander": {"extends": str(parent), **undoing}})


def test_a_shipped_scenes_own_commander_makes_do_too():
    changes = {f"prefabs.{name}.production": False for name in ("base", "barracks", "factory")}
    assert rts.load("classic", overrides=changes | {"players.red.commander": "classic"})


def test_a_save_can_be_edited_though_its_stock_commander_names_what_nothing_trains(tmp_path):
    rts.load("skirmish", overrides={"prefabs.factory.production.trains": ["scout"]}).save(tmp_path / "a.save")
    edited = edits.override(rts.load(tmp_path / "a.save"), {"prefabs.scout.health.max": 7})
    assert edited.prefabs["scout"].health.max == 7
