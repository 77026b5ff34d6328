"""The scheduler leaves out work that cannot change a decision, unless someone listens."""

import pytest
from worlds import match

import rts
from rts.ai.brains.fighting import Engage

GUARD = """
[prefabs.guard]
body.radius = 0.4
health.max = 10
vision.range = 5
brain = { behaviours = ["Wary"] }
"""
WARY = """
from rts import UnitBehaviour

class Wary(UnitBehaviour):
    needs_enemy = True

    def get_weight(self, units):
        return 0.5  # which breaks the promise, and so shows when it is asked

    def execute(self, units):
        pass
"""


@pytest.mark.parametrize(("scene", "seconds"), [("dungeon", 25), ("classic", 60), ("skirmish", 30)])
def test_a_match_is_the_same_when_every_behaviour_is_asked_at_every_think(scene, seconds):
    unwatched = rts.load(scene, 5, autoplay=True)
    watched = unwatched.fork()
    report = watched.ai_report()
    for _ in range(seconds // 5):
        unwatched.run(5)
        watched.run(5)
        assert watched.digest() == unwatched.digest()
    assert report


def test_a_behaviour_that_needs_an_enemy_is_asked_only_while_there_is_one():
    game = match(GUARD, script=WARY)
    guard = game.spawn("guard", at=(5, 5), player="blue")
    game.run(1)
    assert game.weights(guard)["Wary"].tolist() == [0]
    enemy = game.spawn("guard", at=(8, 5), player="red")
    game.run(1)
    assert game.weights(guard)["Wary"].tolist() == [0.5]
    enemy.kill()
    game.run(1)
    assert game.weights(guard)["Wary"].tolist() == [0]


def test_the_need_for_an_enemy_does_not_pass_to_another_get_weight():
    class Renamed(Engage):
        pass

    class Restless(Engage):
        def get_weight(self, units):
            return 1.0

    assert Renamed.needs_enemy
    assert not Restless.needs_enemy
