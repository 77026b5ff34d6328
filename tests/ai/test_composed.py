"""Behaviours that are written wholly in TOML."""

import pytest
from worlds import match, run_until

import rts
from rts.ai.registries import BRAINS, COMMANDERS

FLINCH = """
[prefabs.bot]
extends = "rifle"
[prefabs.bot.brain]
behaviours = ["engage", "flinch"]
[prefabs.bot.brain.flinch]
weight = 0.8
action = { do = "move_away", distance = 4 }
considerations = [{ input = "health", linear = [0.6, 0.1] }, { input = "enemy_distance", logistic = [9, 1] }]
"""
NEEDED = {"to": [30, 20], "of": "worker", "item": "depot", "name": "band"}
FOR_UNITS = {
    "to": [30, 20],
    "ability": "quake",
    "buff": "hasted",
    "through": [[5, 5]],
    "state": "only",
    "side": "front",
}


def flinching(**scene):
    game = match(FLINCH, **scene)
    bot = game.spawn("bot", at=(20, 20), player="blue")
    game.spawn("dummy", at=(25.8, 20), player="red")
    bot.damage(80)
    return game, bot


def test_its_weight_is_the_compensated_product_and_it_acts():
    game, bot = flinching()
    game.step()
    assert game.weights(bot)["flinch"] == pytest.approx([0.8 * (0.8 + 0.16 / 2) * (0.5 + 0.25 / 2)], abs=1e-4)
    assert bot.position[0] == pytest.approx([20 - 3 / 20, 20], abs=0.01)


def test_it_survives_a_save_and_can_be_overridden(tmp_path):
    game, _ = flinching(overrides={"prefabs.bot.brain.flinch.considerations.0.linear": [0.9, 0.2]})
    game.run(0.2), game.save(tmp_path / "a.save")
    twin = rts.load(tmp_path / "a.save")
    game.run(2), twin.run(2)
    assert twin.digest() == game.digest() != flinching()[0].digest()


def test_a_child_changes_one_key_and_a_stock_name_can_be_taken():
    game = match(
        FLINCH + '[prefabs.child]\nextends = "bot"\nbrain = { flinch.weight = 0.1, engage = { action = "hold" } }'
    )
    child = game.spawn("child", at=(5, 5), player="blue")
    game.step()
    assert game.weights(child)["engage"] == [1] and game.world.brains[-1].behaviours[1].weight == 0.1


def test_a_commander_in_toml_trains_and_attacks():
    game = match("""
        [players.blue]
        credits = 500
        [players.blue.commander]
        behaviours = ["recruit", "charge"]
        recruit = { action = { do = "train", item = "drone" }, considerations = [{ input = "count", of = "drone", below = 3 }] }
        charge = { action = "attack", considerations = [{ input = "army", idle = true, step = 3 }] }
        [prefabs.drone]
        extends = "rifle"
        [prefabs.hive]
        extends = "depot"
        production = { trains = ["drone"] }
    """)  # noqa: E501
    game.spawn("hive", at=(5, 5), player="blue")
    prey = game.spawn("dummy", at=(25, 25), player="red")
    run_until(game, lambda: not prey, 15)
    assert len(game.view("blue").army) == 3


def test_seek_safety_leaves_the_threat():
    game = match("""
        [prefabs.bot]
        extends = "walker"
        vision = { range = 20 }
        brain = { behaviours = ["hide"], hide = { action = "seek_safety", considerations = [{ input = "odds", invert = true }] } }
    """)  # noqa: E501
    bot = game.spawn("bot", at=(20, 20), player="blue")
    game.spawn("rifle", at=(20, 12), player="red")
    game.run(3)
    assert bot.influence("threat")[0] == 0 and bot.health[0] == 100


@pytest.mark.parametrize("repertoire", [BRAINS, COMMANDERS], ids=["brains", "commanders"])
def test_every_stock_input_and_action_runs(repertoire):
    def table(key, name, cls):
        needed = FOR_UNITS if repertoire is BRAINS else NEEDED
        return {key: name} | {one: needed[one] for one in needed.keys() & cls.settings().keys()}

    inputs, actions = (repertoire.words[kind].named.items() for kind in ("input", "action"))
    factors = [table("input", *one) | {"points": [[0, 1]]} for one in inputs]
    mind = {
        name + "_it": {"action": table("do", name, cls), "considerations": factors, "cooldown": 9}
        for name, cls in actions
    }
    if repertoire is COMMANDERS:  # a squad's behaviour can name them all
        mind = {name: table | {"squad": "band"} for name, table in mind.items()}
        mind["form"] = {"action": {"do": "form_squad", "name": "band"}}
    key = "prefabs.rifle.brain" if repertoire is BRAINS else "players.blue.commander"
    states = {"states": {"only": {}}} if repertoire is BRAINS else {}
    game = match(overrides={key: {"behaviours": list(mind), **mind, **states}, "players.blue.credits": 500})
    rifles = game.spawn("rifle", 2, at=(20, 20), player="blue")
    game.spawn("worker", at=(10, 10), player="blue"), game.spawn("dummy", at=(27, 20), player="red")
    with game.inspect(rifles[0] if repertoire is BRAINS else "blue") as inspector:
        game.run(ticks=len(mind) + 1)
    decisions = [inspector.decision, *inspector.squads]
    assert {option.name for decision in decisions for option in decision.options} == mind.keys()


def test_a_script_adds_an_input_and_an_action():
    script = """
        from rts import UnitAction, UnitInput
        class Eastness(UnitInput):
            scale: float = 1.0
            def read(self, units):
                return units.position[:, 0] * self.scale
        class GoWest(UnitAction):
            def perform(self, units):
                units.move(units.position - (1, 0))
    """
    mind = {"action": "GoWest", "considerations": [{"input": "Eastness", "scale": 2, "at_least": 36}]}
    game = match(script=script, overrides={"prefabs.walker.brain": {"behaviours": ["drift"], "drift": mind}})
    walker = game.spawn("walker", at=(21, 20), player="blue")
    game.run(3)
    assert 16.8 < walker.position[0, 0] < 18


def test_every_slip_is_reported_with_its_place_and_no_text_is_run(tmp_path):
    with pytest.raises(rts.ContentError) as caught:
        match(f"""
            [prefabs.bot]
            extends = "rifle"
            [prefabs.bot.brain]
            behaviours = ["a", "b"]
            b = {{ considerations = [] }}
            [prefabs.bot.brain.a]
            action = ["move_awya", {{ do = "move" }}]
            considerations = [
                {{ input = "helth" }},
                {{ input = "health", liner = [0, 1] }},
                {{ input = "health", bell = [1, 1] }},
                {{ input = "health", step = 1, below = 2 }},
                {{ input = "open('{tmp_path}/ran', 'w')" }},
                {{ inptu = "health" }},
                {{ input = "health", at_least = 0.8, below = 0.2 }},
            ]
        """)
    found = {problem.key.removeprefix("prefabs.bot.brain."): problem.message for problem in caught.value.problems}
    expected = {
        "a.action[0]": "did you mean 'move_away'",
        "a.action[1].to": "required",
        "a.considerations[0].input": "did you mean 'health'",
        "a.considerations[1].liner": "did you mean 'linear'",
        "a.considerations[2].bell": "have to differ",
        "a.considerations[3].below": "one curve",
        "a.considerations[4].input": "unknown input",
        "a.considerations[5].input": "not in 'inptu'",
        "a.considerations[6].below": "nothing is both",
        "b.action": "required",
    }
    assert found.keys() == expected.keys() and all(expected[key] in found[key] for key in found)
    assert not (tmp_path / "ran").exists()
