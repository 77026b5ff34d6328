"""Resources besides credits: gathered, earned, spent and given back, and shown in saves, replays and reports."""

import numpy as np
import pytest
from economies import PREFABS, economy
from worlds import run_until, write_scene

import rts
from rts.cli.run import summary

TOP = 'resources = ["gas", "wood"]'
EXTRA = """
[prefabs.vent]
extends = "ore"
resource = { amount = 12, kind = "gas" }

[prefabs.still]
extends = "farm"
dropoff = { takes = ["gas"] }

[prefabs.pump]
extends = "farm"
income = { rate = 2, kind = "gas" }

[prefabs.mage]
extends = "walker"
cost = { credits = 50, gas = 10, wood = 4, time = 1 }
bounty = { credits = 3, wood = 7 }
caster = { abilities = ["blast"] }

[prefabs.tower]
extends = "farm"
production = { trains = ["mage"], researches = ["runes", "wards"] }
cost = { credits = 0, gas = 40, time = 10 }

[prefabs.mason]
extends = "peon"
worker = { builds = ["tower"] }

[research.runes]
credits = 5
gas = 20
time = 1

[research.wards]
cost = { wood = 3, time = 1 }

[abilities.blast]
cost = { credits = 1, gas = 6 }
effects = [{ heal = 1 }]
"""


def rich(**amounts):
    game, me = economy(extra=EXTRA, top=TOP)
    for name, amount in amounts.items():
        game.add_resource("blue", name, amount)
    return game, me


def stock(me):
    return tuple(me.resources.values())


def test_a_queue_charges_every_resource_and_gives_each_back():
    game, me = rich(credits=100, gas=100, wood=10)
    tower = game.spawn("tower", at=(10, 10), player="blue")
    assert me.train("mage") and me.research("runes") and me.research("wards")
    assert stock(me) == (100 - 50 - 5, 100 - 10 - 20, 10 - 4 - 3)
    tower.cancel(1)
    assert stock(me) == (50, 90, 3)
    tower.kill()
    game.step()
    assert stock(me) == (100, 100, 10)


def test_a_refusal_names_what_is_short_and_charges_nothing():
    game, me = rich(credits=100, gas=9, wood=10)
    game.spawn("tower", at=(10, 10), player="blue")
    assert me.train("mage").reason == "Not enough gas: Mage costs 10"
    game.add_resource("blue", "wood", -1000)
    assert me.train("mage").reason == "Not enough gas or wood: Mage costs 10 gas and 4 wood"
    assert stock(me) == (100, 9, 0)


def test_a_site_and_a_foundation_are_refunded_and_a_repair_costs_its_share():
    game, me = rich(gas=100)
    mason = game.spawn("mason", at=(5, 5), player="blue")
    assert me.build("tower", at=(30, 30)) and me.resources["gas"] == 60
    mason.stop()
    game.run(1)
    assert me.build("tower", at=(7, 5)) and me.resources["gas"] == 60
    run_until(game, lambda: me.buildings, 3)
    me.buildings.cancel()
    assert me.resources["gas"] == 100
    game.step()
    tower = game.spawn("tower", at=(7, 5), player="blue")
    tower.damage(100)
    game.step()
    mason.repair(tower)
    run_until(game, lambda: tower.health[0] == 200, 10)
    assert stock(me) == pytest.approx((0, 100 - 40 * 0.25 * 0.5, 0), abs=1e-3)


def test_loads_keep_their_resource_and_go_to_a_drop_off_that_takes_it():
    game, me = rich()
    game.spawn("still", at=(10, 10), player="blue")
    vent = game.spawn("vent", at=(15, 8), player="blue")
    ore = game.spawn("ore", at=(15, 12), player="blue")
    crew = game.spawn("peon", 3, at=(12, 10), player="blue")
    assert me.fields.resource.tolist() == ["gas", "credits"]
    crew[:2].gather(vent)
    crew[2].gather(ore)
    game.run(15)
    assert stock(me) == (0, 12, 0) and len(crew[:2].idle) == 2  # nobody moves on to another resource
    crew[2].gather(game.spawn("vent", at=(15, 8), player="blue"))
    game.run(25)
    assert stock(me) == (0, 24, 0)  # the credits that nothing took were dropped, and did not turn into gas


def test_income_bounties_and_rewards_pay_their_own_resources():
    wave = """
    [[waves]]
    player = "red"
    from = [30, 30]
    to = [12, 10]
    start = 0
    groups = [{ prefab = "mage" }]
    reward = { credits = 20, wood = 100 }
    """
    game, me = economy(extra=EXTRA + wave, top=TOP)
    game.spawn("pump", at=(10, 10), player="blue")
    game.spawn("rifle", 3, at=(14, 12), player="blue")
    game.run(20)
    assert stock(me) == (3 + 20, 2 * 20, 7 + 100)
    assert summary(game)["players"]["blue"]["resources_earned"] == dict(me.resources)


def test_casters_who_want_the_same_money_are_served_until_it_runs_out():
    game, me = rich(credits=10, gas=13)
    mages = game.spawn("mage", 3, at=(10, 10), player="blue")
    assert mages.cast("blast")
    game.run(1)
    assert stock(me) == (8, 1, 0)
    assert mages.cast("blast").reason == "Not enough gas: Blast costs 6" and not mages.can_cast("blast").any()


def test_resources_survive_a_save_a_replay_and_a_reload_that_adds_one(tmp_path):
    scene = write_scene(
        PREFABS + EXTRA + "[players.blue]\nresources = { gas = 30, credits = 50 }\nwood = 4\n[players.red]", top=TOP
    )
    game = rts.load(scene)
    game.spawn("tower", at=(10, 10), player="blue")
    with game.record(tmp_path / "match.replay"):
        assert game.view("blue").train("mage")
        game.save(tmp_path / "match.save")
        game.step()
        scene.write_text(scene.read_text().replace('["gas", "wood"]', '["oil", "wood", "gas"]'))
        game = rts.reload(game)
        game.add_resource("red", "oil", 9)
        game.view("blue").buildings.cancel()
        game.run(1)
    assert dict(game.view("blue").resources) == {"credits": 50, "gas": 30, "wood": 4, "oil": 0}
    loaded = rts.load(tmp_path / "match.save").view("blue")
    assert stock(loaded) == (0, 20, 0) and loaded.buildings.cancel() and stock(loaded) == (50, 30, 4)
    replay = rts.Replay(tmp_path / "match.replay")
    totals = replay.totals()
    assert np.array_equal(totals["resources.gas"][[0, -1]], [[30, 0], [30, 0]])
    assert np.array_equal(totals["earned.oil"][[0, -1]], [[0, 0], [0, 9]])
    assert replay.verify()


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ('[prefabs.x]\nextends = "dummy"\ncost = { gaz = 1 }', "prefabs.x.cost.gaz"),
        ('[prefabs.x]\nextends = "dummy"\nbounty = { gaz = 1 }', "prefabs.x.bounty.gaz"),
        ('[prefabs.x]\nextends = "dummy"\nresource = { amount = 1, kind = "gaz" }', "prefabs.x.resource.kind"),
        ('[prefabs.x]\nextends = "dummy"\ndropoff = { takes = ["gaz"] }', "prefabs.x.dropoff.takes[0]"),
        ("[research.x]\ncost = { gaz = 1 }", "research.x.cost.gaz"),
        ("[abilities.x]\ncost = { gaz = 1 }", "abilities.x.cost.gaz"),
        ("[players.red]\nresources = { gaz = 1 }", "players.red.resources.gaz"),
        ("[opening]\ngaz = 1", "opening.gaz"),
    ],
)
def test_a_misspelt_resource_is_an_error_with_its_place(table, place):
    with pytest.raises(rts.ContentError) as caught:
        rts.load(write_scene(table, top=TOP))
    (problem,) = caught.value.problems
    assert problem.key == place and "did you mean 'gas'?" in problem.message


@pytest.mark.parametrize("name", ["time", "experience", "two words"])
def test_a_resource_cannot_take_a_name_that_could_not_be_a_key_of_a_cost(name):
    with pytest.raises(rts.ContentError, match=r"resources\[0\]"):
        rts.load(write_scene(top=f'resources = ["{name}"]'))


def test_a_script_that_misspells_a_resource_is_told_the_right_name():
    game, me = rich()
    with pytest.raises(KeyError, match="did you mean 'gas'"):
        me.resources["gaz"]
    with pytest.raises(ValueError, match="did you mean 'gas'"):
        game.add_resource("blue", "gaz", 1)
