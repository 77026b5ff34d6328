"""The inspector, the AI report and `rts why`."""

import json

import pytest
from typer.testing import CliRunner
from worlds import match, write_scene

import rts
from rts.cli import app

SCRIPT = """
from rts import Behaviour, consider

class Quiet(Behaviour):
    def get_weight(self, me):
        return 0.0
    def execute(self, me):
        me.units.stop()

class Tick(Quiet):
    def get_weight(self, me):
        return consider(early=me.time < 4, keen=0.5 + 0.2 * (-1) ** round(me.time * 20))

class Tock(Quiet):
    def get_weight(self, me):
        return 0.5 * (me.time < 4)

class Loafer(Quiet):
    def get_weight(self, me):
        return 0.2 * (me.time < 6)
    def execute(self, me):
        me.workers.stop()
        me.train("tank")
"""
SCENE = """
[players.blue]
commander = { behaviours = ["Quiet", "Tick", "Tock", "Loafer"], Quiet.confusion = 9 }
[prefabs.bot]
extends = "rifle"
[prefabs.bot.brain]
behaviours = ["engage", "flinch"]
flinch = { action = "move_away", rank = 1, cooldown = 2, considerations = [{ input = "enemy_distance", linear = [9, 1] }] }
[[units]]
prefab = "bot"
player = "blue"
at = [20, 20]
[[units]]
prefab = "dummy"
player = "red"
at = [25.8, 20]
"""  # noqa: E501


def statuses(inspector):
    return {option.name: option.status for option in inspector.decision.options}


def test_an_inspector_shows_the_scores_that_were_compared_and_their_considerations():
    game = match(SCENE, script=SCRIPT)
    with game.inspect("blue") as inspector:
        game.run(ticks=3)
    game.run(ticks=3)
    assert inspector.decision[:3] == ("blue", 2, "Tick") and inspector.switches == [
        (0, "Tick"),
        (1, "Tock"),
        (2, "Tick"),
    ]
    assert [option.score for option in inspector.decision.options] == pytest.approx([0, 0.7, 0.55, 0.2])
    assert inspector.decision.options[1].considerations == [("early", None, 1), ("keen", None, 0.7)]
    assert not game.world.commanders["blue"].listeners


def test_when_every_weight_is_zero_nothing_runs_and_the_trace_says_so():
    game = match(SCENE, script=SCRIPT)
    inspector = game.inspect("blue")
    game.run(7)
    assert inspector.decision.winner is None and "every weight is zero" in inspector.decision.note


def test_a_units_inspector_tells_of_rank_cooldown_and_direct_orders():
    game = match(SCENE, script=SCRIPT, overrides={"players.blue": {}})
    bot = game.units.of_type("bot")
    inspector = game.inspect(bot)
    game.step()
    assert statuses(inspector) == {"engage": "outranked", "flinch": "won"}
    assert inspector.decision.options[1].considerations[0] == pytest.approx(("enemy_distance", 5, 0.5), abs=0.01)
    game.run(ticks=10)
    assert statuses(inspector) == {"engage": "won", "flinch": "ready in 1.5 s"}
    bot.hold(), game.step()
    assert "direct order" in inspector.decision.note


def test_watching_changes_no_digest():
    plain, watched = (rts.load("skirmish", 2, autoplay=True) for _ in range(2))
    for game in (plain, watched):
        game.spawn("scout", 4, at=game.view("red").start, player="blue")
    watched.ai_report(), watched.inspect("red"), watched.inspect(watched.units.of_type("scout")[0])
    for _ in range(20):
        plain.run(1), watched.run(1), watched.view("blue").influence("threat")
    assert plain.digest() == watched.digest()


def test_the_report_flags_what_never_wins_flip_flops_or_does_nothing():
    result = CliRunner().invoke(
        app, ["run", str(write_scene(SCENE, script=SCRIPT)), "--seconds", "8", "--ai-report", "--json"]
    )
    rows = {row["name"]: row for row in json.loads(result.stdout)["ai_report"][0]["behaviours"]}
    assert {name: (row["win_share"], row["flags"]) for name, row in rows.items()} == {
        "Quiet": (0, ["never wins"]),
        "Tick": (0.25, ["flip-flops"]),
        "Tock": (0.25, ["flip-flops"]),
        "Loafer": (0.25, ["wins and does nothing"]),
    }
    assert sum(row["time_share"] for row in rows.values()) == pytest.approx(1)


def test_why_gives_what_a_live_inspector_saw(tmp_path):
    scene = write_scene(SCENE, script=SCRIPT)
    game = rts.load(scene)
    live = [game.inspect("blue"), game.inspect(game.units.of_type("bot"))]
    with game.record(tmp_path / "a.replay"):
        game.run(ticks=51)
        seen = [(inspector.decision, inspector.switches) for inspector in live]
        game.run(2)

    def why(*options):
        return CliRunner().invoke(app, ["why", str(tmp_path / "a.replay"), "--scene", str(scene), "--at", *options])

    agents = json.loads(why("2.5", "--player", "blue", "--unit", "0", "--json").stdout)["agents"]
    for agent, (decision, switches) in zip(agents, seen, strict=True):
        assert (agent["agent"], agent["tick"], agent["winner"]) == decision[:3]
        assert [option["score"] for option in agent["options"]] == [option.score for option in decision.options]
        assert [tuple(switch.values()) for switch in agent["switches"]] == switches
    assert all(word in why("0:02.5").stdout for word in ("blue, at 2.5 s: Tick", "keen", "blue's bot"))
    for options, message in (
        (["99"], "outside"),
        (["1", "--unit", "7"], "no unit 7"),
        (["1", "--player", "blu"], "'blue'"),
    ):
        assert (refused := why(*options)).exit_code == 2 and message in refused.stderr


def test_the_report_names_a_brain_by_the_prefabs_that_used_it():
    game = rts.load("skirmish", autoplay=True)
    report = game.ai_report()
    game.spawn("ranger", at=game.view("blue").start, player="blue")
    game.run(2)
    titles = [table["mind"] for table in report.as_data() if table["mind"].startswith("the brain of ")]
    named = {name for title in titles for name in title.removeprefix("the brain of ").split(", ")}
    assert "ranger" in named
    assert named <= set(game.units.prefab)
