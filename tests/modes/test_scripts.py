"""Scripts and their waits."""

import signal
import subprocess
import sys
from textwrap import dedent, indent

import pytest
from worlds import match, write_scene

import rts

HEAD = """
from rts import *

class Logged(Script):
    log: list = saved([])
    def note(self, game, what="done"):
        self.log.append((game.tick, what))
"""
SIEGE = """
from rts import Script, after, saved, when_cleared

class Siege(Script):
    wave: int = saved(0)
    last: int = 10

    def start(self, game):
        self.wave += 1
        game.spawn("walker", 4 + 2 * self.wave, at=(5, 5), player="red", tag="raid").attack_move((30, 30))
        return when_cleared("raid", then=self.rest)

    def rest(self, game):
        if self.wave < self.last:
            return after(20, then=self.start)
        game.win("blue")
"""
FLAG = '[[units]]\nprefab = "walker"\nplayer = "blue"\nat = [30, 30]\ntag = "flag"\n'


def source(start, more=""):
    start, more = indent(dedent(start), " " * 8), indent(dedent(more), " " * 4)
    return f"{HEAD}\nclass Tale(Logged):\n    def start(self, game):\n{start}\n{more}"


def told(start, more="", **scene):
    game = match(FLAG, script=source(start, more), **scene)
    return game, game.world.script_host.runners[0].script


def test_a_chain_of_timed_waits_keeps_time_and_threads_run_side_by_side():
    game, tale = told(
        "return [after(0.125, self.beat), after(0, self.note, 'soon')]",
        "def beat(self, game):\n    self.note(game, 'beat')\n    return after(0.125, then=self.beat)",
    )
    game.run(ticks=11)
    assert tale.log == [(1, "soon"), (3, "beat"), (5, "beat"), (8, "beat"), (10, "beat")]


@pytest.mark.parametrize(
    ("wait", "cause"),
    [
        ("when_cleared('flag', then=self.note)", lambda game: game.units.kill()),
        ("when_cleared(game.units, then=self.note)", lambda game: game.units.give_to("red")),
        (
            "when_cleared('later', then=self.note)",
            lambda game: game.spawn("dummy", at=(3, 3), player="red", tag="later").kill(),
        ),
        ("when_hurt('flag', 0.5, then=self.note)", lambda game: game.units.damage(51)),
        (
            "when_entered((5, 5), 2, then=self.note, by='red')",
            lambda game: game.spawn("walker", at=(6, 6), player="red"),
        ),
        ("when(self.is_rich, then=self.note)", lambda game: game.add_credits("blue", 1)),
        (
            "first_of(after(9, self.note, 'late'), when(self.is_rich), then=self.note)",
            lambda game: game.add_credits("blue", 1),
        ),
    ],
)
def test_a_wait_ends_when_its_cause_comes_and_only_once(wait, cause):
    game, tale = told(f"return {wait}", "def is_rich(self, game):\n    return game.view('blue').credits")
    game.run(1), cause(game), game.run(10)
    assert tale.log == [(20, "done")]


def test_handlers_get_each_event_and_a_wait_for_an_event_can_be_narrowed():
    game, tale = told(
        "return when_event('died', self.note, 'a sword', prefab='sword')",
        "@on('died')\ndef mourn(self, game, event):\n    return after(1, self.note, len(event))",
    )
    game.spawn("dummy", 3, at=(5, 5), player="red").kill(), game.run(2)
    game.spawn("sword", at=(5, 5), player="red").kill(), game.run(0.5)
    assert tale.log == [(21, 3), (41, "a sword")]


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("return after(1, then=lambda game: None)", "a lambda cannot be saved"),
        ("return after(1, then=self.note(game))", "then=self.some_method"),
        ("return when(lambda game: True, then=self.note)", "a lambda"),
        ("return after(float('nan'), then=self.note)", "finite"),
        ("return after(1, self.note, object())", "cannot be saved"),
        ("yield after(1, then=self.note)", "cannot yield"),
        ("after(1, then=self.note)", "did not return it"),
        ("return when_hurt('flag', 50, then=self.note)", "as 0.5"),
        ("return when_entered((1, 1), then=self.note, by='bleu')", "did you mean 'blue'"),
        ("return self.note", "returns a wait"),
        ("self.count = 1", "count = saved"),
        ("return when_event('dead', then=self.note)", "did you mean 'died'"),
    ],
)
def test_what_cannot_be_saved_or_is_no_wait_is_refused_at_its_line(start, words):
    game, _ = told(start)
    with pytest.raises(rts.ScriptError, match=rf"script.py, line \d+, in Tale.start at tick 0: .*{words}"):
        game.run(1)
    game.run(1)


def test_objectives_messages_pings_and_losing():
    game, _ = told("""
        game.objective("hold", "Hold on"), game.objective("hold", state="failed")
        game.say("Psst", to="red"), game.ping((3, 4), look=True), game.lose("blue")
    """)
    game.run(1)
    heard = [(event.kind, event.text) for event in game.view("blue").events.of_kind("objective", "message", "ping")]
    assert heard == [("objective", "New objective: Hold on"), ("objective", "Objective failed: Hold on"), ("ping", "")]
    assert (game.objectives, game.winner) == ({"hold": ("Hold on", "failed")}, "red")


def test_a_scripts_side_has_not_lost_between_its_waves_and_its_spawns_count_as_waves():
    game = match(FLAG + "[options.Siege]\nlast = 3", script=SIEGE, victory="units")
    sizes = []
    while not game.outcome:
        game.run(21)
        sizes.append(len(raid := game.units.tagged("raid"))), raid.kill()
    assert (sizes, game.winner, game.waves.number) == ([6, 8, 10, 0], "blue", 3)


def test_a_script_that_only_watches_for_defeat_holds_no_victory_up():
    game, _ = told("return when_cleared('flag', then=self.note)", victory="units")
    game.run(1)
    assert game.winner == "blue"


def test_several_scripts_survive_a_save_and_a_replay(tmp_path):
    scene = write_scene(
        FLAG, script=SIEGE + source("return [when_hurt(game.units, 0.5, self.note), after(3, self.note, (1, 2))]")
    )
    game = rts.load(scene)
    with game.record(tmp_path / "a.replay"):
        game.run(1), game.units.tagged("raid").kill(), game.run(1), game.save(tmp_path / "a.save")
        twin = rts.load(tmp_path / "a.save", scene=scene)
        for one in (game, twin):
            one.units.damage(60), one.run(21)
    assert twin.digest() == game.digest() and len(twin.units.tagged("raid")) == 8
    assert twin.world.script_host.runners[1].script.log == [(40, "done"), (60, (1, 2))]
    assert rts.Replay(tmp_path / "a.replay", scene=scene).verify()


def test_the_preview_runs_a_script_with_a_stated_time_to_clear_each_wave():
    preview = rts.waves(write_scene(FLAG, script=SIEGE), clear=15)
    assert [(row.seconds, row.units, row.health) for row in preview.rows] == [
        (35 * wave, {"walker": 6 + 2 * wave}, 600 + 200 * wave) for wave in range(10)
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_a_script_that_loops_for_ever_stops_on_ctrl_c_and_shows_where_it_was():
    scene = write_scene(FLAG, script=source("print('looping', flush=True)\nwhile True: game.units.health.sum()"))
    with subprocess.Popen([sys.executable, "-m", "rts", "run", scene], stdout=-1, stderr=-1, text=True) as process:
        process.stdout.readline(), process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert (
        process.returncode == 130
        and 'script.py", line 1' in errors
        and "in start" in errors
        and "Traceback" not in errors
    )


def test_waves_that_a_handler_chains_hold_the_victory_up():
    send = "game.waves.number < 3 and game.spawn('walker', at=(5, 5), player='red')"
    game, _ = told(send, f"@on('wave_cleared')\ndef again(self, game, event):\n    {send}", victory="units")
    for _ in range(5):
        game.run(1), game.waves.units().kill()
    assert (game.winner, game.waves.survived) == ("blue", 3)


@pytest.mark.parametrize(("player", "waves"), [("red", [0, 30, 60]), ("blue", [])])
def test_the_preview_of_a_steady_trickle_ends(player, waves):
    trickle = source(f"game.spawn('walker', 4, at=(9, 9), player='{player}')\nreturn after(2, then=self.start)")
    assert [row.seconds for row in rts.waves(write_scene(FLAG, script=trickle), 3).rows] == waves
