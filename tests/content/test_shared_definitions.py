"""What is worked out once and then shared: the shipped definitions, and the catalog's tables."""

import json

import pytest
from worlds import match, write_scene

import rts
from rts.match.storage.scene_codec import scene_as_data, scene_from_data

COMPONENT = "from rts import Component\nclass HeatSink(Component):\n    rate: float = 1.0\n"
OWN_ENGAGE = """
from rts import UnitBehaviour

class engage(UnitBehaviour):
    def get_weight(self, units): return 0.0
    def execute(self, units): pass
"""


def stored(game):
    return json.loads(json.dumps(scene_as_data(game.world.scene)))


def test_a_shipped_prefab_knows_a_scripts_component_only_in_that_scripts_scene():
    assert match(script=COMPONENT).prefabs["worker"].heat_sink is None
    assert not hasattr(match().prefabs["worker"], "heat_sink")


def test_a_scripts_class_with_a_stock_name_changes_the_shipped_prefabs_of_its_own_scene_alone(tmp_path):
    def homes(game):
        brains = [prefab.brain for prefab in game.prefabs.values() if prefab.brain]
        return {
            part.cls.__module__.startswith("rts.") for brain in brains for part in brain.parts if part.name == "engage"
        }

    assert homes(match()) == {True}
    scene = write_scene(script=OWN_ENGAGE)
    game = rts.load(scene)
    game.save(tmp_path / "a.save")
    assert homes(game) == homes(rts.load(tmp_path / "a.save", scene=scene)) == {False}
    assert homes(match()) == {True}


def test_a_stored_prefab_that_differs_from_the_shipped_one_keeps_its_own_values(tmp_path):
    data = stored(match())
    data["prefabs"]["worker"]["health"]["max"] = 123
    assert scene_from_data(data, tmp_path, []).prefabs["worker"].health.max == 123


def test_a_stored_prefab_is_refused_if_one_that_it_names_is_missing(tmp_path):
    data = stored(match())
    del data["prefabs"]["worker"]
    with pytest.raises(rts.ContentError, match="unknown prefab 'worker'"):
        scene_from_data(data, tmp_path, [])


def test_the_table_of_damage_factors_agrees_with_each_weapon():
    hunter = """
    [prefabs.hunter]
    extends = "rifle"
    body.classes = ["scout"]
    attack = { targets = "ground", bonus = { scout = 1.1, hunter = 0.3, worker = 2 } }
    """
    catalog = match(hunter).world.catalog
    for attacker, row in zip(catalog.prefabs, catalog.bonus.tolist(), strict=True):
        weapon = attacker.attack
        victims = zip(catalog.prefabs, catalog.classes, strict=True)
        assert row == [weapon.factor_against(victim, classes) if weapon else 0 for victim, classes in victims]
