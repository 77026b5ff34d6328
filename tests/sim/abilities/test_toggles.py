"""Instant abilities, toggles, autocast, and abilities that research grants."""

import pytest
from worlds import match, run_until

from rts.content.diagnostics import ContentError

POWERS = """
[buffs.veiled]
states = ["cloaked"]

[buffs.quick]
seconds = 2
multiply = { navigation.speed = 2 }

[buffs.hexed]
seconds = 30
harmful = true

[abilities.veil]
toggle = "veiled"
mana = 4
drain = 2
autocast = false

[abilities.sprint]
instant = true
cooldown = 5
autocast = false
effects = [{ buff = "quick" }]

[abilities.hex]
target = "unit"
range = 6
cooldown = 1
autocast = true
effects = [{ buff = "hexed" }]

[abilities.patch]
target = "unit"
affects = "allies"
range = 6
cooldown = 1
autocast = true
effects = [{ heal = 10 }]

[prefabs.spy]
extends = "walker"
caster = { abilities = ["veil"], mana = 10 }

[prefabs.witch]
extends = "walker"
caster = { abilities = ["hex", "patch"] }

[prefabs.school]
extends = "lab"
production = { researches = ["drill"] }

[research.drill]
applies_to = ["rifle"]
grants = ["sprint"]
"""


def test_a_toggle_leaves_orders_alone_and_lasts_until_its_mana_is_gone():
    game = match(POWERS)
    spy = game.spawn("spy", at=(5, 5), player="blue")
    spy.move((35, 5))
    assert spy.toggle("veil") and spy.is_on("veil")[0]
    game.run(1)
    assert spy.cloaked[0] and spy.mana[0] == 10 - 4 - 2 and spy.order[0] == "move"
    assert run_until(game, lambda: not spy.cloaked[0], 5) == pytest.approx(2, abs=0.3)
    assert spy.toggle("veil").reason == "Not enough mana for Veil"


def test_casting_a_toggle_switches_a_mixed_group_on_and_then_off():
    game = match(POWERS)
    spies = game.spawn("spy", 2, at=(5, 5), player="blue")
    spies[:1].toggle("veil", True)
    game.step()
    for wanted in (True, False):
        assert spies.cast("veil")
        game.step()
        assert spies.cloaked.tolist() == [wanted] * 2
    spies.toggle("veil")
    spies.toggle("veil")
    game.step()
    assert spies.mana.tolist() == [6, 6] and not spies.cloaked.any()


@pytest.mark.parametrize("order", ["toggle", "set_autocast"])
@pytest.mark.parametrize("on", ["off", [True, False]])
def test_a_switch_takes_one_truth_value(order, on):
    spies = match(POWERS).spawn("spy", 2, at=(5, 5), player="blue")
    with pytest.raises(ValueError, match="`on` should be True or False"):
        getattr(spies, order)("veil", on)


def test_a_toggle_on_autocast_is_on_while_an_enemy_is_in_sight():
    game = match(POWERS)
    spy = game.spawn("spy", at=(5, 5), player="blue")
    assert spy.set_autocast("veil") and spy.autocasts("veil")[0]
    game.run(1)
    assert not spy.cloaked[0]
    enemy = game.spawn("dummy", at=(9, 5), player="red")
    game.run(0.5)
    assert spy.cloaked[0]
    enemy.remove()
    game.run(0.5)
    assert not spy.cloaked[0]


def test_autocast_spreads_over_the_seen_enemies_in_range_and_heals_the_most_hurt():
    game = match(POWERS)
    witches = game.spawn("witch", 2, at=(10, 10), player="blue")
    witches.hold()
    near = game.spawn("dummy", 3, at=(14, 10), player="red")
    others = game.spawn("dummy", at=(18.5, 10), player="red") | game.spawn("dummy", at=(10, 13), player="red")
    others[1:].add_buff("veiled")
    friends = game.spawn("dummy", 2, at=(7, 10), player="blue")
    friends.damage([5, 50])
    game.run(0.2)
    assert near.stacks("hexed").sum() in (1, 2)
    game.run(0.6)
    assert friends.health.tolist()[1] > 50 and friends.health[0] == 95
    game.run(6)
    assert near.stacks("hexed").tolist() == [1, 1, 1] and not others.stacks("hexed").any()
    assert (friends.health == 100).all() and (witches.order == "hold").all()


def test_autocast_waits_while_it_is_off_or_the_unit_is_told_to_walk():
    game = match(POWERS)
    witches = game.spawn("witch", 2, at=(10, 10), player="blue")
    enemy = game.spawn("dummy", at=(14, 12), player="red")
    witches[:1].set_autocast("hex", False)
    witches[1:].move((35, 10))
    game.run(2)
    assert not enemy.stacks("hexed")[0]
    assert enemy.set_autocast("hex").reason == "It does not know Hex"


def test_research_grants_an_ability_to_old_and_new_units_while_they_are_that_player_s():
    game = match(POWERS)
    game.spawn("school", at=(20, 20), player="blue")
    old = game.spawn("rifle", at=(5, 5), player="blue")
    assert not old.abilities and not game.world.uses_abilities
    game.view("blue").research("drill")
    game.run(0.2)
    rifles = old | game.spawn("rifle", at=(5, 8), player="blue")
    rifles.move((35, 5))
    assert rifles.cast("sprint") and not game.spawn("sword", at=(5, 30), player="blue").abilities
    game.step()
    assert rifles.speed.tolist() == [6, 6] and (rifles.order == "move").all()
    assert rifles.cast("sprint").reason == "Sprint is not ready"
    old.give_to("red")
    assert rifles.ability_level("sprint").tolist() == [0, 1]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('instant = true\ntarget = "unit"', "cannot have this"),
        ("drain = 1", "only a toggle"),
        ("autocast = true", "nothing to cast"),
    ],
)
def test_settings_that_do_not_fit_are_errors(table, cause):
    with pytest.raises(ContentError, match=cause):
        match(f"[abilities.odd]\n{table}")
