import pytest
from worlds import match

import rts

NESTED = "[{ area = 9, then = [{ delay = 1, then = [{ chain = 3, then = [{ line = 3, then = [] }] }] }] }]"
POINT = '[abilities.a]\ntarget = "point"\n'
ENDLESS = "[{ delay = 0, then = " * 20 + "[]" + " }]" * 20


@pytest.mark.parametrize(
    ("toml", "key", "cause"),
    [
        ("[abilities.a]\neffects = [{ damge = 3 }]", "abilities.a.effects[0]", "did you mean 'damage'"),
        ("[abilities.a]\neffects = { damage = 3 }", "abilities.a.effects", "should be a list"),
        ("[abilities.a]\neffects = [{ area = 3 }]", "abilities.a.effects[0].then", "required"),
        ('[abilities.a]\neffects = [{ buff = "stuned" }]', "abilities.a.effects[0].buff", "did you mean 'stunned'"),
        (POINT + "effects = [{ damage = 5 }]", "abilities.a.effects[0]", "put it in an area"),
        (POINT + "effects = [{ charge = 5 }]", "abilities.a.effects[0]", "charge needs a unit"),
        (POINT + "channel = 1\neach_pulse = [{ delay = 1, then = [{ heal = 5 }] }]", "pulse[0].then[0]", "at a point"),
        (POINT + "effects = [{ projectile = 9, then = [{ pull = 2 }] }]", "effects[0].then[0]", "at a point"),
        ("[abilities.a]\neffects = [{ dash = 9, then = [{ damage = 5 }] }]", "effects[0].then[0]", "stop_at_first"),
        ("[buffs.b]\non_death = [{ damage = 5 }]", "buffs.b.on_death[0]", "holder is gone"),
        ('[buffs.b]\ntriggers = [{ when = "kills", effects = [{ heal = 5 }] }]', "effects[0]", 'on = "caster"'),
        ("[abilities.a]\neffects = [{ stun = 3 }]", "abilities.a.effects[0]", 'states = ["stunned"]'),
        ('[abilities.a]\neffects = [{ damage = 4, buff = "enraged" }]', "effects[0]", "holds one effect"),
        ("[buffs.b]\nmultiply = { speed = 0.5 }", "buffs.b.multiply", "navigation.speed"),
        ('[research.r]\nadd = { "health.max" = 5 }', "research.r.add", "without the quotes"),
        ('[prefabs.p]\nextends = "dummy"\nmonster = {}', "prefabs.p.monster", "`brain.monster`"),
        ("[abilities.a]\nmana = [1, -2]", "abilities.a.mana", "should be from 0"),
        ("[abilities.a]\nmana = nan", "abilities.a.mana", "should be from 0"),
        ("[abilities.a]\nlevels = 3\nmana = [1, 2]", "abilities.a.mana", "2 values, and `levels` is 3"),
        ("[abilities.a]\neffects = [{ delay = 1, then = [{ heal = [1, 2] }] }]", "effects[0].then[0].heal", "2 values"),
        ('[abilities.a]\nlevels = 5\npassive = "counter_spin"', "abilities.a.passive", "has 4 levels"),
        ("[abilities.a]\neach_pulse = [{ heal = 1 }]", "abilities.a.each_pulse", "set `channel`"),
        (f"[abilities.a]\neffects = {NESTED}", "abilities.a.effects[0].area", "only 2 deep"),
        (f"[abilities.a]\neffects = {ENDLESS}", "then[0].then", "more than 12 deep"),
        ("[buffs.b]\nadd = { health.armor = 1 }", "buffs.b.add", "did you mean 'health.armour'"),
        ("[buffs.b]\nadd = { health.max = [1, 2] }", "buffs.b.add.health.max", "2 values"),
        ("[buffs.b]\nmultiply = { navigation.speed = 0 }", "buffs.b.multiply", "at least 0.01"),
        ('[buffs.b]\naura = "b"', "buffs.b.aura", "for ever"),
        ('[buffs.b]\ngrants = ["a"]\n[abilities.a]\npassive = "b"', "buffs.b.grants[0]", "for ever"),
        ('[buffs.b]\ntriggers = [{ when = "damagd", effects = [] }]', "triggers[0].when", "did you mean 'damaged'"),
        ('[buffs.b]\ntriggers = [{ when = "kills", chance = 25, effects = [] }]', "triggers[0].chance", "0.25"),
        ('[prefabs.p]\nextends = "dummy"\ncaster = { abilities = ["valt"] }', "abilities[0]", "did you mean 'vault'"),
        ('[prefabs.p]\nextends = "dummy"\nhero = { build = ["vault"] }', "prefabs.p.hero", "which it lacks"),
    ],
)
def test_a_bad_ability_or_buff_is_refused_with_its_place_and_cause(toml, key, cause):
    with pytest.raises(rts.ContentError) as refusal:
        match(toml)
    (problem,) = refusal.value.problems
    assert problem.key.endswith(key) and cause in problem.message


def test_an_override_changes_a_shipped_ability_for_that_match_and_its_saves_alone(tmp_path):
    match(overrides={"abilities.rebuke.effects.0.projectile": 3}).save(tmp_path / "a.save")
    speeds = [game.abilities["rebuke"].effects[0].projectile for game in (rts.load(tmp_path / "a.save"), match())]
    assert speeds == [3, 14]


def test_an_area_that_would_land_without_bound_is_an_error_and_the_match_goes_on():
    game = match("[buffs.b]\nseconds = 0\non_end = [{ area = 99, affects = 'all', then = [{ damage = 1 }] }]")
    units = game.spawn("dummy", 1500, at=(20, 20), player="blue")
    units.add_buff("b")
    with pytest.raises(RuntimeError, match="narrow it"):
        game.step()
    game.step()
    assert (units.health == 100).all()
