"""A script may take the name of any built-in effect or optional component, whatever the shipped definitions use."""

import pytest

import rts
from rts.match.registry import BUILT_IN

SCENE = """
extends = "skirmish"
scripts = ["mine.py"]
prefabs.probe = {{ extends = "ranger", {keys} }}
"""
EFFECT = """
class {cls}(Effect):
    {key}: float = 0.0

    def apply(self, game, hits):
        pass
"""
COMPONENT = """
class {cls}(Component):
    mine: float = setting(1.0)
"""


def load_with(folder, template, keys, probe):
    classes = [template.format(cls=key.title().replace("_", ""), key=key) for key in keys]
    (folder / "mine.py").write_text("from rts import Component, Effect, setting\n" + "".join(classes))
    (folder / "scene.toml").write_text(SCENE.format(keys=probe))
    game = rts.load(folder / "scene.toml", autoplay=True)
    game.run(seconds=2)
    game.save(folder / "a.save")
    return game, rts.load(folder / "a.save", scripts=[folder / "mine.py"])


def test_the_shipped_abilities_keep_the_effects_whose_names_a_script_takes(tmp_path):
    keys = BUILT_IN.effects.named
    game, loaded = load_with(tmp_path, EFFECT, keys, "attack = { effects = [{ pull = 3 }] }")
    shipped = rts.load("skirmish").world.scene.abilities
    assert loaded.digest() == game.digest()
    for scene in (game.world.scene, loaded.world.scene):
        assert type(scene.prefabs["probe"].attack.effects[0]) is not keys["pull"]
        for name, ability in shipped.items():
            assert list(map(type, scene.abilities[name].effects)) == list(map(type, ability.effects))


@pytest.mark.parametrize("key", sorted(component.key for component in BUILT_IN.optional))
def test_the_shipped_prefabs_go_without_a_component_whose_name_a_script_takes(tmp_path, key):
    game, loaded = load_with(tmp_path, COMPONENT, [key], f"{key} = {{ mine = 5 }}")
    assert loaded.digest() == game.digest()
    having = {
        name: prefab.parts[key].mine for name, prefab in loaded.world.scene.prefabs.items() if key in prefab.parts
    }
    assert having == {"probe": 5}
