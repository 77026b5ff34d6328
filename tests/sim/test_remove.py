"""Removing units, which is no death."""

import pytest
from worlds import match

CONTENT = """
[buffs.bomb]
on_death = [{ area = 3, affects = "all", then = [{ damage = 10 }] }]

[abilities.banish]
target = "unit"
range = 20
effects = [{ damage = 9999 }, { remove = true }]

[prefabs.mark]
body = { radius = 0.4 }
health = { max = 50 }
bounty = { credits = 30 }

[prefabs.priest]
extends = "mark"
caster = { abilities = ["banish"] }
"""
SCRIPT = """
from rts import system

@system
def sweep(game):
    if game.tick == 2:
        game.units.tagged("hurt").damage(20)
        game.units.tagged("swept").kill()
        game.units.tagged("swept").remove()
"""


@pytest.fixture
def game():
    return match(CONTENT, script=SCRIPT)


def test_a_removal_is_no_loss_and_sets_nothing_off(game):
    gone = game.spawn("mark", at=(5, 5), player="red")
    near = game.spawn("mark", at=(6, 5), player="red")
    gone.add_buff("bomb", seconds=10)
    gone.remove()
    assert not gone
    assert [event.kind for event in game.events if event.kind in ("died", "removed")] == ["removed"]
    game.run(0.5)
    assert near.health[0] == 50
    assert not game.world.players.losses.any()


def test_inside_a_tick_a_removal_comes_before_death_and_other_hits_still_find_their_victims(game):
    game.spawn("mark", at=(5, 5), player="red", tag="swept")
    spared = game.spawn("mark", at=(9, 5), player="red")
    hurt = game.spawn("mark", at=(7, 5), player="red", tag="hurt")
    game.run(ticks=3)
    assert len(game.units) == 2
    assert (hurt.health[0], spared.health[0]) == (30, 50)
    assert not game.world.players.losses.any()


def test_the_effect_pays_no_bounty(game):
    priest = game.spawn("priest", at=(5, 5), player="blue")
    victim = game.spawn("mark", at=(8, 5), player="red")
    credits = game.view("blue").credits
    priest.cast("banish", victim)
    game.run(1)
    assert not victim
    assert game.view("blue").credits == credits
    assert not game.world.players.kills.any()


def test_a_player_cannot_remove(game):
    game.spawn("mark", at=(5, 5), player="blue")
    with pytest.raises(PermissionError):
        game.view("blue").units.remove()
