"""A condition sees all that has happened since it was last asked, and sees it once."""

import pytest
from worlds import match

from rts.sim.core.clock import last_due, next_due

SCENE = """
[prefabs.witch]
extends = "walker"
caster = { abilities = ["zap", "mark", "purge"] }

[abilities]
zap = { target = "unit", range = 8, effects = [{ damage = 1 }] }
mark = { target = "unit", range = 8, effects = [{ buff = "marked" }] }
purge = { target = "unit", range = 8, effects = [{ buff = "slowed" }, { dispel = "all" }] }

[buffs]
marked = { seconds = 0.05 }
tally = { stacks = 100 }

[prefabs.bird]
extends = "rifle"
body = { flying = true }
attack = { damage = 0.1 }

[prefabs.ogre]
extends = "rifle"
attack = { damage = 0.01, targets = "ground" }

[prefabs.ogre.brain]
think_every = %s
monster = { leash = 30 }
rules.react = { when = %s, action = { do = "add_buff", buff = "tally" } }
"""


@pytest.mark.parametrize("seconds", [0.01, 0.25, 0.33, 1])
def test_the_last_due_tick_is_the_one_before(seconds):
    due = [tick for tick in range(100) if next_due(tick, seconds) == tick]
    assert [last_due(tick, seconds) for tick in range(1, 100)] == [max(d for d in due if d < t) for t in range(1, 100)]
    assert last_due(0, seconds) < 0


@pytest.mark.parametrize("think_every", [0.25, 0.33])
@pytest.mark.parametrize(
    ("ability", "when"),
    [
        ("zap", '{ input = "target_casting" }'),
        ("zap", '{ input = "since_hit", below = 0.06 }'),
        ("mark", '{ input = "stacks", buff = "marked" }'),
        ("mark", '{ input = "stacks", buff = "marked", of = "allies" }'),
        ("purge", '{ input = "stacks", buff = "slowed" }'),
    ],
)
def test_what_is_over_between_two_thinks_is_seen_once(ability, when, think_every):
    game = match(SCENE % (think_every, when))
    witch, ogre = game.spawn("witch", at=(10, 10), player="blue"), game.spawn("ogre", at=(14, 10), player="red")
    game.run(seconds=1)
    for casts in range(1, 8):
        assert witch.cast(ability, ogre)
        game.run(ticks=16)
        assert ogre.stacks("tally")[0] == casts


def test_a_brief_buff_is_still_seen_after_a_fork():
    game = match(SCENE % (0.25, '{ input = "stacks", buff = "marked" }'))
    witch, ogre = game.spawn("witch", at=(10, 10), player="blue"), game.spawn("ogre", at=(14, 10), player="red")
    game.run(ticks=21)
    witch.cast("mark", ogre)
    game.run(ticks=2)
    fork = game.fork()
    fork.run(ticks=5)
    assert fork.units.of_type("ogre").stacks("tally")[0] == 1


@pytest.mark.parametrize("clock", ["timer", "time"])
def test_a_clock_does_not_skip_a_short_span(clock):
    game = match(SCENE % (0.25, f'{{ input = "{clock}", at_least = 1.1, below = 1.2 }}'))
    game.spawn("witch", at=(10, 10), player="blue")
    ogre = game.spawn("ogre", at=(14, 10), player="red")
    game.run(seconds=3)
    assert ogre.stacks("tally")[0] == 1


def test_a_monster_turns_from_a_target_that_it_cannot_hurt():
    game = match(SCENE % (0.25, '{ input = "cut_off" }'))
    first, second = (game.spawn("witch", at=(x, 10), player="blue") for x in (12, 17))
    game.spawn("ogre", at=(14, 10), player="red")
    game.run(seconds=1)
    first.add_buff("invulnerable")
    game.run(seconds=1)
    assert second.health[0] < 100


def test_a_monster_gives_up_on_a_flyer_that_it_can_never_hit():
    game = match(SCENE % (0.25, '{ input = "target_casting" }'))
    game.spawn("bird", at=(9, 10), player="blue")
    ogre = game.spawn("ogre", at=(14, 10), player="red")
    with game.inspect(ogre) as inspector:
        game.run(seconds=5)
    assert "combat > disengage" in [switch.winner for switch in inspector.switches]
    assert ogre.position[0].tolist() == [14, 10]
