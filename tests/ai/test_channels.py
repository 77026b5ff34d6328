"""Channels, the budget, hooks and squads."""

import json

import pytest
from typer.testing import CliRunner
from worlds import match, write_scene

import rts
from rts.cli import app

SCRIPT = """
from rts import Behaviour, SquadBehaviour, UnitBehaviour, best_of, on, saved

class Count(Behaviour):
    weight: float = 0.5
    runs: int = saved(0)
    def get_weight(self, me): return self.weight
    def execute(self, me): self.runs += 1
class Fight(Count):
    channel = "army"
class Idle(Count):
    pass

class Dear(Count):
    channel = "economy"
    def get_weight(self, me): return 0 if me.count("tank") else self.weight
    def execute(self, me):
        if me.save_for(best_of({"tank": 2, "scout": 1})): me.train("tank")
class Cheap(Count):
    def execute(self, me): me.train("worker")

class Listen(Count):
    starts: int = saved(0)
    thinks: int = saved(0)
    heard: list = saved([])
    read: int = saved(0)
    def on_start(self, me): self.starts += 1
    def on_think(self, me): self.thinks += 1
    @on("died")
    def hear(self, me, event): self.heard += event.prefab.tolist()
    def execute(self, me): self.read += sum(map(len, me.events.of_kind("died")))

class Form(Count):
    latest: object = saved(None)
    def get_weight(self, me): return float(len(me.free_army) > 0)
    def execute(self, me):
        unit = me.free_army[0]
        self.latest = me.form_squad(str(unit.prefab[0]), me.free_army.of_type(unit.prefab[0]), (30, 30))
class March(SquadBehaviour):
    steps: list = saved([])
    def get_weight(self, squad): return 0.5
    def execute(self, squad):
        self.steps.append(squad.me.time)
        squad.units.idle.move(squad.goal)
class Rest(SquadBehaviour):
    squad = "sword"
    cooldown = 2
    def get_weight(self, squad): return 1
    def execute(self, squad): squad.units.stop()

class Tick(UnitBehaviour):
    weight: float = 0.5
    runs: int = saved(0)
    def get_weight(self, units): return self.weight
    def execute(self, units): self.runs += 1
class Tock(Tick):
    channel = "aside"
class Tack(Tock):
    weight = 0.2
"""


def table(commander, credits=0):
    return f"[players.blue]\ncredits = {credits}\n[players.blue.commander]\nthink_every = 1\n{commander}"


def led(commander, credits=0, **scene):
    return match(table(commander, credits), script=SCRIPT, **scene)


def field(game, behaviour, name):
    commander = game.world.commanders["blue"]
    return getattr(commander.behaviours[commander.names.index(behaviour)], name)


def statuses(game, seconds=1):
    with game.inspect("blue") as inspector:
        game.run(seconds)
    return {option.name: option.status for option in inspector.decision.options}


def test_the_strongest_of_each_channel_runs():
    game = led('behaviours = ["Count", "Idle", "Fight"]\nIdle.weight = 0.3\nFight.weight = 0.1')
    assert statuses(game, 3) == {"Count": "won", "Idle": "outscored", "Fight": "won"}
    assert [field(game, name, "runs") for name in ("Count", "Idle", "Fight")] == [3, 0, 3]


def test_a_brain_has_channels_and_a_direct_order_silences_them_all():
    brain = '[prefabs.rifle.brain]\nbehaviours = ["Tick", "Tock", "Tack"]'
    game = match(brain, script=SCRIPT)
    game.spawn("rifle", 2, at=(5, 5), player="blue")[0].hold()
    game.run(ticks=4)
    assert [game.world.units[f"{name}.runs"].tolist() for name in ("Tick", "Tock", "Tack")] == [[0, 4], [0, 4], [0, 0]]


def shopping(commander, credits):
    game = led(commander, credits)
    for prefab, x in (("base", 8), ("factory", 20)):
        game.spawn(prefab, at=(x, 8), player="blue")
    return game, game.view("blue")


def test_a_wish_holds_its_price_from_weaker_ones_which_pass_their_turn_on():
    game, me = shopping(
        'behaviours = ["Cheap", "Idle", "Dear"]\nDear = { weight = 1, cooldown = 9 }\nIdle.weight = 0.1', 0
    )
    price = me.price("tank")["credits"]
    game.add_credits("blue", price - 1)
    assert statuses(game, 2) == {"Cheap": "held back", "Idle": "stood in", "Dear": "saving up"}
    assert me.credits == price - 1 and me.can_afford("worker")
    game.add_credits("blue", 1)
    game.run(1)
    assert (me.count("tank"), me.count("worker")) == (1, 0)


def test_a_stronger_wish_spends_first():
    game, me = shopping('behaviours = ["Dear", "Cheap"]\nDear.weight = 1\nCheap.rank = 1', 60)
    game.run(1)
    assert me.count("worker") == 1


def test_a_behaviour_in_toml_saves_up():
    wish = 'tank = { channel = "army", action = { do = "train", item = "tank", save_up = true } }'
    game, me = shopping(f'behaviours = ["Cheap", "tank"]\n{wish}', 150)
    assert statuses(game) == {"Cheap": "held back", "tank": "saving up"} and me.credits == 150


def test_a_commander_hears_each_death_in_sight_once_even_across_a_save(tmp_path):
    game = led('behaviours = ["Listen"]', fog=True)
    game.spawn("walker", at=(5, 5), player="blue")
    seen = game.spawn("dummy", 6, at=(7, 7), player="red")
    hidden = game.spawn("rifle", at=(35, 35), player="red")
    for victim in (*seen, hidden):
        game.run(ticks=7)
        victim.kill()
    game.run(ticks=3)
    game.save(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save", scene=game.world.scene.path)
    for each in (game, loaded):
        each.run(2)
        assert field(each, "Listen", "heard") == ["dummy"] * 6 and field(each, "Listen", "read") == 6
        assert field(each, "Listen", "starts") == 1 and field(each, "Listen", "thinks") == 1 + int(each.time)
    assert game.digest() == loaded.digest()


SQUADS = 'behaviours = ["Form", "March", "Rest"]'


def with_squads():
    game = led(SQUADS)
    game.spawn("rifle", 2, at=(5, 5), player="blue")
    game.spawn("sword", 3, at=(5, 9), player="blue")
    game.run(1.5)
    return game, game.view("blue")


def test_each_squad_has_its_own_behaviours_state_and_cooldowns():
    game, me = with_squads()
    assert [(squad.name, len(squad.units), squad.running) for squad in me.squads] == [
        ("rifle", 2, ("March",)),
        ("sword", 3, ("Rest",)),
    ]
    game.run(3)
    records = game.world.commanders["blue"].state.squads.values()
    assert [record["fields"]["March"]["steps"] for record in records] == [[0, 1, 2, 3, 4], [2, 4]]
    with pytest.raises(PermissionError):
        me.squads[0].disband()


def test_a_squad_ends_with_its_last_unit():
    game, me = with_squads()
    rifles, swords = me.squads
    game.units.of_type("rifle").kill()
    game.units.of_type("sword")[0].give_to("red")
    game.units.owned_by("red").set_stance("passive")
    game.run(1)
    assert not rifles and me.squads == [swords] and set(swords.units.owner) == {"blue"}


def test_squads_go_on_exactly_after_a_save_a_fork_or_a_look(tmp_path):
    game, _ = with_squads()
    game.save(tmp_path / "a.save")
    copies = [rts.load(tmp_path / "a.save", scene=game.world.scene.path), game.fork(), game.fork()]
    copies[-1].inspect("blue")
    for each in (game, *copies):
        each.run(4)
        assert field(each, "Form", "latest") == each.view("blue").squads[1]
    assert {each.digest() for each in copies} == {game.digest()}


def test_why_and_the_report_show_squads(tmp_path):
    units = 'units = [{ prefab = "sword", player = "blue", count = 2, at = [5, 5] }]'
    scene = str(write_scene(table(SQUADS), script=SCRIPT, top=units))
    replay = str(tmp_path / "a.replay")
    run = CliRunner().invoke(app, ["run", scene, "--seconds", "4", "--record", replay, "--ai-report", "--json"])
    assert [agent["mind"] for agent in json.loads(run.stdout)["ai_report"]] == ["blue's commander", "blue's squads"]
    assert (
        "blue's squad 1, sword, of 2, at 2 s: Rest"
        in CliRunner().invoke(app, ["why", replay, "--scene", scene, "--at", "2"]).stdout
    )
    why = json.loads(CliRunner().invoke(app, ["why", replay, "--scene", scene, "--at", "3", "--json"]).stdout)
    assert why["agents"][0]["squads"][0]["winner"] == "March"


def test_a_squads_action_in_a_commanders_behaviour_is_refused():
    with pytest.raises(rts.ContentError, match="advance is for a squad"):
        led('behaviours = ["go"]\ngo.action = "advance"')


def test_the_inspector_has_each_candidates_score():
    game, _ = shopping('behaviours = ["Dear"]', 0)
    hunter = game.spawn("ranger", at=(20, 30), player="blue")
    game.spawn("dummy", at=(23, 30), player="red")
    game.spawn("rifle", at=(20, 33), player="red")
    with game.inspect("blue") as commander, game.inspect(hunter) as brain:
        game.run(0.6)
    assert commander.decision.options[0].candidates == [("tank", 2), ("scout", 1)]
    names = {each.name for option in brain.decision.options for each in option.candidates}
    assert names == {"dummy at 23, 30", "rifle at 20, 33"}


def test_a_winner_repeats_between_thinks_and_a_loser_does_not():
    class Quick(rts.Behaviour):
        repeat_every = 0.25
        times: list[float] = rts.saved([])

        def get_weight(self, me):
            return float(me.time != 1)

        def execute(self, me):
            self.times = [*self.times, me.time]

    game = rts.load("skirmish", 1, {"players.blue.commander": {"behaviours": [Quick], "think_every": 1}})
    game.run(2.6)
    assert game.world.commanders["blue"].behaviours[0].times == [0, 0.25, 0.5, 0.75, 2, 2.25, 2.5]
