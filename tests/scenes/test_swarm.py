"""The shipped faction `swarm`."""

import pytest
from worlds import match, run_until

import rts
from rts import TechTree


def test_its_opening_leads_to_every_creature_and_to_nothing_of_the_union():
    scene = match().world.scene
    swarm, union = (
        TechTree(scene.prefabs, scene.research, scene.factions[n].opening.units) for n in ("swarm", "union")
    )
    assert swarm.morphs == {"trapjaw": "mite", "bloater": "quill", "goliath": "scarab"}
    assert sum(not prefab.building for prefab in swarm.prefabs) + len(swarm.morphs) >= 8
    assert not swarm.names & union.names


def test_a_burrowed_creature_hides_and_heals_until_its_next_order():
    game = match(fog=True)
    scarab = game.spawn("scarab", at=(10, 10), player="blue")
    game.spawn("walker", at=(14, 10), player="red")
    scarab.damage(100, "pure")
    assert scarab.cast("burrow")
    game.run(2)
    red = game.view("red")
    before = scarab.health[0]
    game.run(4)
    assert not red.enemies and scarab.health[0] - before == pytest.approx(4 * (game.prefabs["scarab"].health.regen + 5))
    scarab.move((10, 14))
    run_until(game, lambda: red.enemies, 1)


def test_a_stock_commander_grows_hatches_and_morphs_its_way_to_a_win():
    seats = {"players.blue.commander": "normal", "players.blue.faction": "swarm", "players.red.commander": "easy"}
    game = rts.load("skirmish", 1, seats | {"players.blue.credits": 2500})
    had = set()
    while not game.outcome and game.time < 900:
        game.run(10)
        had |= set(game.units.owned_by("blue").prefab.tolist())
    assert game.winner == "blue"
    assert had >= {"pod", "den", "roost", "gland", "thorn", "mite", "quill", "scarab", "moth", "trapjaw"}
