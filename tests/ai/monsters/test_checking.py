"""Loading a scene, like `rts check`, finds the skills and rules that could never work."""

import pytest
from worlds import write_scene

import rts
from rts.content.diagnostics import ContentError
from rts.match.checking import check_paths

OGRE = """
[abilities]
zap = { mana = 20, target = "unit", effects = [{ damage = 1 }] }
calm = { passive = "enraged" }
[prefabs.ogre]
extends = "sword"
"""
ZAPS = 'brain.skills.use = ["zap"]\n'
WAVE = '[[waves]]\nplayer = "red"\nfrom = [4, 4]\ngroups = [{ prefab = "ogre", brain.skills.use = ["zap"] }]'


def problems(toml):
    return check_paths([str(write_scene(OGRE + toml))])[1]


@pytest.mark.parametrize(
    ("toml", "key", "cause"),
    [
        (ZAPS + "caster.mana = 19", "prefabs.ogre.brain", "costs 20 mana, and 'ogre' holds 19"),
        (WAVE, "waves[0].groups[0].brain", "costs 20 mana, and 'ogre' holds 0"),
        ('brain.rules.r.action = { do = "cast", ability = "calm" }', "prefabs.ogre.brain", "passive"),
        (ZAPS + "caster.mana = 20\nhero = {}", "prefabs.ogre.brain", "has to learn 'zap'"),
        ('brain.rules.r = { when = { input = "mana", below = 30 }, action = "flee" }', "r.when.below", "30% as 0.3"),
        ('brain.rules.r = { when = { input = "health", below = 30 }, action = "flee" }', "r.when.below", "hit_points"),
        ('brain.rules.r = { when = { input = "mana", below = 300 }, action = "flee" }', "r.when.below", "25% as 0.25"),
        ('brain.monster.entrance_when = "alertd"', "monster.entrance_when", "did you mean 'alerted'"),
        ('brain.group.calls = [["left"], []]', "group.calls[1]", "each of its sides once"),
    ],
)
def test_what_could_never_happen_is_reported_with_its_place(toml, key, cause):
    (problem,) = problems(toml)
    assert problem.key.endswith(key) and cause in problem.message
    with pytest.raises(ContentError, match=cause):
        rts.load(write_scene(OGRE + toml))


@pytest.mark.parametrize(
    "toml",
    [
        '[prefabs.mage]\nextends = "ogre"\ncaster.mana = 20',
        'caster.abilities = ["zap"]\nhero.growth = { caster.mana = 10 }',
    ],
)
def test_mana_that_comes_from_a_child_or_from_levels_is_enough(toml):
    assert not problems(ZAPS + toml)
