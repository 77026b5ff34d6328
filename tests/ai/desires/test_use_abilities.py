"""A small scene for each stock consideration. The abilities are the tests' own, so no name can drive a cast."""

import pytest
from worlds import match

import rts

ABILITIES = """
[abilities]
zap = { target = "unit", range = 6, mana = 30, cooldown = 5, effects = [{ damage = 50 }] }
daze = { target = "unit", range = 6, mana = 30, cooldown = 5, effects = [{ buff = "stunned" }] }
doom = { target = "unit", range = 6, mana = 80, cooldown = 60, effects = [{ damage = 300 }] }
blast = { target = "point", range = 6, cooldown = 5, effects = [{ area = 1.5, then = [{ damage = 20 }] }] }
beam = { target = "point", range = 6, cooldown = 5, effects = [{ line = 8, then = [{ damage = 20 }] }] }
arc = { target = "unit", range = 6, cooldown = 5, effects = [{ chain = 4, radius = 2, then = [{ damage = 20 }] }] }
nova = { cooldown = 5, effects = [{ area = 6, then = [{ damage = 20 }] }] }
smite = { cooldown = 60, effects = [{ area = 4096, only = "hero", then = [{ damage = 100 }] }] }
cloud = { target = "point", range = 30, cooldown = 45, effects = [{ summon = "storm_cloud", seconds = 5 }] }
salve = { target = "unit", affects = "allies", range = 6, cooldown = 5, effects = [{ heal = 100 }] }
drain = { target = "unit", range = 6, cooldown = 5, effects = [{ damage = 5 }, { heal = 5, on = "caster" }] }
rage = { cooldown = 20, effects = [{ buff = "hasted" }] }
hop = { target = "point", range = 5, cooldown = 5, effects = [{ dash = 20 }] }
chant = { channel = 10, each_pulse = [{ mana = 0 }] }

[prefabs.knight]
extends = "walker"
body = { classes = ["hero"] }
health = { max = 1000 }
hero = {}

[prefabs.mage]
extends = "knight"
attack = { range = 2, damage = 0 }
caster = { mana = 100 }

[prefabs.biter]
extends = "knight"
attack = { range = 6, damage = 1 }

[prefabs.post]
extends = "turret"
attack = { range = 1 }
"""
SCRIPT = """
import numpy as np
from rts.ai.desires import Desire, Mode, UseAbilities

class Still:
    def plan(self, now):
        return Desire.HIGH, now.enemy_heroes * now.nearness

    def execute(self, units):
        pass

class Lane(Still, Mode): ...
class Farm(Still, Mode): ...
class Push(Still, Mode): ...
class Attack(Still, Mode): ...
class Retreat(Still, Mode): ...
"""


def scene(mode, *abilities, mana=100, layer="use_abilities", script=""):
    """A blue mage at (10, 20) that stands in one mode, whose target is the nearest enemy hero."""
    behaviours = [mode.title(), layer] if mode else [layer]
    game = match(ABILITIES, script=SCRIPT + script, overrides={"prefabs.mage.brain": {"behaviours": behaviours}})
    mage = game.spawn("mage", at=(10, 20), player="blue")
    for ability in abilities:
        mage.add_ability(ability)
    mage.add_mana(mana - 100)
    return game, mage


def put(game, prefab, at, health=None, player="red"):
    unit = game.spawn(prefab, at=at, player=player)
    if health:
        unit.damage(unit.health - health)
    return unit


def casts(game, seconds=0.5):
    """What blue casts, in order: each ability's name, and its target's handle."""
    found = []
    for _ in range(round(seconds / game.dt)):
        game.step()
        found += [(event.name, event.target[0]) for event in game.events.of_kind("cast") if event.owner[0] == "blue"]
    return found


def names(game, seconds=0.5):
    return [name for name, _ in casts(game, seconds)]


def test_it_interrupts_a_channel_with_whatever_can():
    game, _ = scene("farm", "zap", "daze")
    put(game, "knight", (15, 19))
    chanter = put(game, "knight", (16, 21))
    chanter.add_ability("chant")
    assert not casts(game)
    chanter.cast("chant")
    assert casts(game) == [("daze", chanter.handle[0])] and not chanter.channelling[0]


@pytest.mark.parametrize("guard", [None, "talent_warding", "mending_shield", "magic_immune"])
def test_it_finishes_a_kill_only_if_enough_would_land(guard):
    game, _ = scene("farm", "zap")
    victim = put(game, "knight", (16, 20), health=45)  # the zap's 50 is 40 through the warding
    if guard:
        victim.add_buff(guard)
    assert names(game) == ([] if guard else ["zap"]) and bool(victim) == bool(guard)


def test_of_two_spells_that_would_kill_it_uses_the_cheaper():
    game, _ = scene("farm", "doom", "zap")
    put(game, "knight", (16, 20), health=45)
    assert names(game) == ["zap"]


@pytest.mark.parametrize(("x", "health", "expected"), [(16, 50, ["zap"]), (16, 51, []), (12, 50, [])])
def test_it_last_hits_a_creep_that_its_weapon_cannot_reach(x, health, expected):
    game, _ = scene("lane", "zap")
    put(game, "dummy", (x, 20), health)
    assert names(game) == expected


@pytest.mark.parametrize("ability", ["blast", "beam", "arc", "nova"])
def test_in_farming_it_counts_kills_and_not_hits(ability):
    game, _ = scene("farm", ability)
    put(game, "dummy", (11, 20), health=15)  # its weapon reaches these, so they are no last hits
    second, third = put(game, "dummy", (11.85, 20)), put(game, "dummy", (12.7, 20))
    assert not casts(game)
    second.damage(85)
    assert names(game) == [ability] and game.units.of_type("dummy") == third


@pytest.mark.parametrize("ability", ["blast", "beam", "arc", "nova"])
def test_in_a_push_it_clears_three_creeps_and_not_two(ability):
    game, _ = scene("push", ability)
    creeps = put(game, "dummy", (13.5, 20)) | put(game, "dummy", (14.5, 20))
    put(game, "dummy", (3, 22))
    assert not casts(game)
    creeps |= put(game, "dummy", (15.5, 20))
    assert names(game) == [ability] and creeps.health.tolist() == [80, 80, 80]


@pytest.mark.parametrize("mode", ["retreat", "farm"])
def test_in_retreat_it_stuns_the_one_that_has_hurt_it(mode):
    game, _ = scene(mode, "daze")
    put(game, "knight", (14, 22), health=200)
    attacker = put(game, "biter", (16, 20))
    assert casts(game) == ([("daze", attacker.handle[0])] if mode == "retreat" else [])


@pytest.mark.parametrize(("mana", "expected"), [(41, ["zap"]), (40, [])])
def test_it_harasses_while_its_mana_is_above_two_fifths(mana, expected):
    game, _ = scene("lane", "zap", mana=mana)
    put(game, "knight", (16, 20))
    assert names(game) == expected


@pytest.mark.parametrize(("health", "expected"), [(400, []), (900, ["zap"])])
def test_it_holds_a_lesser_spell_whose_mana_the_finisher_needs(health, expected):
    game, _ = scene("lane", "zap", "doom")
    victim = put(game, "knight", (16, 20), health)
    assert names(game) == expected
    victim.damage(victim.health - 300)
    assert names(game) == ([] if expected else ["doom"])


def test_it_casts_on_its_modes_target_and_not_on_the_weakest():
    game, _ = scene("attack", "zap")
    put(game, "knight", (16, 21), health=200)
    nearest = put(game, "knight", (15, 19))
    assert casts(game) == [("zap", nearest.handle[0])]


@pytest.mark.parametrize(("x", "allies"), [(18, 1), (20, 2), (22, 3)])
def test_it_goes_further_for_its_modes_target_with_each_ally_near(x, allies):
    game, _ = scene("attack", "zap")
    put(game, "knight", (x, 20))
    for ally in range(allies):
        assert not casts(game, 0.5)
        put(game, "knight", (8, 22 + ally), player="blue")
    assert names(game, 2) == ["zap"]


def test_away_from_home_it_uses_a_salve_when_hurt_and_a_draught_when_dry():
    game, mage = scene("lane")
    mage.strengthen({"caster.mana": 3})
    mage.add_item("salve")
    mage.add_item("mana_draught")
    mage.teleport((30, 20))
    assert not casts(game)
    mage.add_mana(-250)
    assert names(game) == ["drink_draught"]
    mage.damage(600)
    assert names(game) == ["apply_salve"] and not mage.items


@pytest.mark.parametrize(("x", "expected"), [(13, ["zap"]), (16, [])])
def test_just_hurt_it_hits_an_enemy_that_is_close(x, expected):
    game, mage = scene("farm", "zap")
    put(game, "knight", (x, 20))
    assert not casts(game)
    mage.damage(1)
    assert names(game) == expected


def test_it_holds_the_map_wide_finisher_while_an_ally_is_by_the_victim():
    game, _ = scene("lane", "smite")
    victim, ally = put(game, "knight", (38, 2), health=90), put(game, "knight", (36, 3), player="blue")
    put(game, "knight", (14, 20))
    assert not casts(game)
    ally.kill()
    assert names(game) == ["smite"] and not victim


@pytest.mark.parametrize("owner", ["blue", "red"])
def test_it_puts_the_cloud_by_a_contested_tower(owner):
    game, _ = scene("lane", "cloud")
    put(game, "knight", (12, 35), health=100)
    tower, besieger = put(game, "post", (30, 10), player=owner), put(game, "knight", (34, 10))
    assert not casts(game)
    tower.damage(1)
    assert names(game) == ["cloud"] and game.units.of_type("storm_cloud").distance_to(besieger)[0] < 1


def test_it_heals_a_friend_that_is_being_hurt_and_never_with_what_is_for_enemies():
    game, _ = scene("farm", "drain", "salve")
    put(game, "knight", (12, 18), player="blue")
    friend = put(game, "knight", (14, 20), health=300, player="blue")
    assert casts(game) == [("salve", friend.handle[0])] and friend.health[0] == 400


def test_with_no_modes_it_strengthens_itself_and_casts_on_whom_it_is_shooting():
    game, _ = scene(None, "rage", "daze")
    assert not casts(game)
    put(game, "knight", (12, 20))
    assert sorted(names(game, 1)) == ["daze", "rage"]


def test_in_retreat_it_dashes_toward_home():
    game, mage = scene("retreat", "hop")
    mage.knock_back((9, 20), 10, 0.05)
    put(game, "biter", (25, 20))
    assert names(game, 1) == ["hop"] and mage.position[0].tolist() == [15, 20]


def test_a_script_takes_over_one_ability_for_one_hero_and_keeps_the_rest():
    script = """
class Mine(UseAbilities):
    def use_daze(self, c):
        return np.where(c.casters(c.now.units.position[:, 1] == 20), Desire.ABSOLUTE * c.in_reach, c.desire)
"""
    game, mage = scene("lane", "zap", "daze", layer="Mine", script=script)
    other = game.spawn("mage", at=(10, 22), player="blue")
    other.add_ability("daze")
    put(game, "knight", (16, 20))
    assert names(game) == ["daze", "zap"] and (mage.mana[0], other.mana[0]) == (40, 100)


def test_a_slip_in_the_name_of_an_ability_that_is_taken_over_is_an_error():
    with pytest.raises(rts.ContentError, match=r"zapp.*'zap'"):
        scene("lane", "zap", layer="Mine", script="class Mine(UseAbilities):\n    def use_zapp(self, c): ...")


def test_modes_that_are_listed_after_the_abilities_are_an_error():
    game, _ = scene("early", "zap", layer="Lane", script="class Early(UseAbilities): ...")
    with pytest.raises(rts.ScriptError, match="list the modes first"):
        game.step()


def test_the_inspector_shows_which_consideration_wanted_what():
    game, mage = scene("lane", "zap", "daze")
    put(game, "knight", (16, 20))
    with game.inspect(mage) as inspector:
        game.step()
    wanted = {note.name: note.score for note in inspector.decision.options[-1].considerations if note.score}
    assert inspector.decision.winner == "use_abilities" and wanted == {"harass": 0.25, "cast zap": 0.25}


def test_casting_at_random_spends_everything_that_has_a_target():
    game, mage = scene("farm", "zap", "daze", "rage", layer="cast_at_random")
    put(game, "dummy", (16, 20))
    assert sorted(names(game)) == ["daze", "rage", "zap"] and mage.mana[0] == 40
