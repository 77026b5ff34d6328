import json
import os
import subprocess
import sys

import numpy as np
import pytest
from worlds import match, write_scene

import rts
from rts.match.frame import frame_of

MEDDLER = """
from rts import system

@system
def meddle(game):
    if game.tick == 499:
        {}
"""
HERD = '[[units]]\nprefab = "walker"\nplayer = "red"\ncount = 5\nat = [20, 20]'


@pytest.fixture(scope="module")
def skirmish(tmp_path_factory):
    """A recorded match in which a caller also gives commands, and what was true at some of its ticks."""
    path, game, moments = tmp_path_factory.mktemp("replay") / "a.replay", rts.load("skirmish", 1, autoplay=True), {}
    game.run(ticks=33)
    with game.record(path):
        for tick in (33, 501, 1201, 1202, 2750, 5001, 6001, 6503):
            game.run(ticks=tick - game.tick)
            blue = game.view("blue")
            moments[tick] = {"frame": frame_of(game.world), "fog": (blue.visible, blue.explored)}
            blue.train("worker")
            blue.build("depot")
            game.spawn("medic", 2, at=(44, 44), player="red", tag="gift").move((50, 40), formation="line")
            game.units.owned_by("red")[:1].damage(game.random.uniform(1, 5))
            moments[tick]["digest"] = game.digest()
    return path, moments


def test_any_tick_is_re_created_exactly_and_as_often_as_is_asked(skirmish):
    path, moments = skirmish
    replay = rts.Replay(path)
    assert (replay.first_tick, replay.last_tick, replay.fault, replay.changes()) == (33, 6503, None, [])
    for tick in [*reversed(moments), 2750]:
        assert replay.game_at(tick).digest() == moments[tick]["digest"]


def test_it_verifies_twice_in_one_process_and_under_other_string_hashes(skirmish):
    replay = rts.Replay(skirmish[0])
    verdict = replay.verify()
    assert verdict
    assert verdict.checks > 650
    assert replay.verify() == verdict
    command = [sys.executable, "-m", "rts", "replay", str(skirmish[0]), "--verify", "--json"]
    done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "77"}, capture_output=True, check=True)
    assert json.loads(done.stdout).items() >= {"verified": True, "checks": verdict.checks}.items()


def test_the_track_shows_what_was_there_seeking_either_way(skirmish):
    path, moments = skirmish
    replay = rts.Replay(path)
    for tick in (6001, 501, 5001, 1201):
        frame, live = replay.frame(tick), moments[tick]["frame"]
        assert frame.units.handle.tolist() == live.units.handle.tolist()
        assert np.abs(frame.units.position - live.units.position).max() <= 1 / 64
        assert frame.units.health == pytest.approx(live.units.health, rel=1e-6)
        assert frame.units.seen_by.tolist() == live.units.seen_by.tolist()
        assert frame.memories.handle.tolist() == live.memories.handle.tolist()
        assert frame.totals.tolist() == live.totals.tolist()
        for shown, true in zip(replay.fog(tick, 0), moments[tick]["fog"], strict=True):
            assert np.array_equal(shown, true)


def test_objectives_are_stored_with_every_change_of_their_words(tmp_path):
    game = match()
    game.objective("old", "Set before: the recording")
    with game.record(tmp_path / "a.replay"):
        truth = {}
        for left in range(12, 0, -1):
            game.objective("count", f"{left} left", state="open" if left > 1 else "done")
            game.run(ticks=47)
            truth[game.tick] = game.objectives
    replay = rts.Replay(tmp_path / "a.replay")
    assert {tick: replay.objectives(tick) for tick in truth} == truth
    assert replay.objectives(0) == {"old": ("Set before: the recording", "open")}


def test_the_track_as_arrays_follows_a_walk(tmp_path):
    game = match()
    with game.record(tmp_path / "a.replay"):
        game.spawn("walker", at=(2, 10), player="blue").move((38, 10))
        game.add_credits("red", 70)
        game.run(11)
    replay = rts.Replay(tmp_path / "a.replay")
    track = replay.track()
    assert track["tick"].tolist() == [*range(1, 220, 10), 220]
    assert track["position"][:, 0] == pytest.approx(2 + 3 * track["tick"] / 20, abs=0.1)
    assert {*track["prefab"], *track["player"]} == {"walker", "blue"}
    assert replay.frame(103).units.position[0] == pytest.approx((2 + 3 * 103 / 20, 10), abs=0.06)
    assert replay.totals()["credits"][[0, -1]].tolist() == [[0, 0], [0, 70]]


def test_shots_and_deaths_are_on_their_own_ticks(tmp_path):
    game = match("[prefabs.gun]\nbody = {}\nattack = { range = 20, damage = 60, cooldown = 2, projectile_speed = 10 }")
    game.spawn("gun", at=(5, 5), player="blue")
    game.spawn("dummy", at=(15, 5), player="red")
    with game.record(tmp_path / "a.replay"):
        game.run(5)
    replay = rts.Replay(tmp_path / "a.replay")
    events = [(event["kind"], event["tick"]) for event in replay.events(0, 100)]
    assert events == [("shot", 0), ("damaged", 19), ("shot", 40), ("damaged", 59), ("died", 59)]
    assert replay.frame(50).missiles.position.tolist() == [[10, 5]]
    assert [len(replay.frame(tick).units.handle) for tick in (59, 60, 61)] == [2, 1, 1]


@pytest.mark.parametrize(
    ("change", "tick", "field", "unit"),
    [
        ("game.units[2].damage(1)", 501, "health", "unit 2 (red's walker"),
        ("game.units[3].kill()", 501, "existence", "unit 3"),
        ("game.units[4].set_stance('passive')", 601, "units.navigation_posture", "unit 4 (red's walker"),
        ("game.add_credits('red', 1)", 501, "players.credits", None),
    ],
)
def test_verifying_names_the_first_check_that_differs_the_unit_and_the_field(change, tick, field, unit, tmp_path):
    scene = write_scene(HERD, script=MEDDLER.format("pass"))
    game = rts.load(scene)
    with game.record(tmp_path / "a.replay"):
        game.run(40)
    assert rts.Replay(tmp_path / "a.replay", scene=scene).verify()
    scene.with_name("script.py").write_text(MEDDLER.format(change))
    replay = rts.Replay(tmp_path / "a.replay", scene=scene)
    verdict = replay.verify()
    assert (bool(verdict), verdict.tick, verdict.field) == (False, tick, field)
    assert verdict.unit is None if unit is None else verdict.unit.startswith(unit)
    assert replay.changes() == ["script.py has changed since it was recorded"]
    assert replay.frame(700).units.health.tolist() == [100] * 5
    assert replay.game_at(400).tick == 400
    with pytest.raises(rts.ContentError, match="no longer plays as it was recorded"):
        replay.game_at(700)
    with pytest.raises(rts.ContentError, match=f"in {field}"):
        replay.game_at(tick)


def test_watching_needs_no_script_and_runs_none(tmp_path):
    scene = write_scene(HERD, script=f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    game = rts.load(scene)
    with game.record(scene.with_name("a.replay")):
        game.run(1)
    (tmp_path / "ran").unlink()
    replay = rts.Replay(scene.with_name("a.replay"))
    assert len(replay.frame(10).units.handle) == 5
    assert "--script script.py" in replay.changes()[0]
    with pytest.raises(rts.ContentError, match=r"--script script\.py"):
        replay.verify()
    assert not (tmp_path / "ran").exists()


def test_taking_over_gives_the_seat_to_the_caller(skirmish):
    game = rts.Replay(skirmish[0]).game_at(3000, humans=["red"])
    game.view("red").units.stop()
    game.run(20)
    assert game.weights("blue")
    assert len(game.view("red").workers.idle) >= 10


def test_a_match_that_went_on_past_a_script_error_verifies(tmp_path):
    scene = write_scene(HERD, script=MEDDLER.format("game.units[0].damage(5); 1 / 0"))
    game = rts.load(scene)
    with game.record(tmp_path / "a.replay"):
        with pytest.raises(rts.ScriptError):
            game.run(30)
        game.run(10)
    assert rts.Replay(tmp_path / "a.replay", scene=scene).verify()


def test_a_crash_leaves_a_replay_that_plays_up_to_shortly_before_it(tmp_path):
    code = f"import os, rts; g = rts.load('classic', autoplay=True); g.record({str(tmp_path / 'a.replay')!r})"
    code += "; g.run(95); os._exit(1)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 1
    replay = rts.Replay(tmp_path / "a.replay")
    assert 85 <= replay.seconds <= 95
    assert "truncated" in str(replay.fault)
    assert len(replay.frame(replay.last_tick).units.handle) > 2
    assert replay.verify()


def test_recording_does_not_change_the_match(tmp_path):
    game = rts.load("skirmish", 4, autoplay=True)
    twin = game.fork()
    with game.record(tmp_path / "a.replay"):
        game.run(70)
    twin.run(70)
    assert game.digest() == twin.digest()


@pytest.mark.parametrize("ticks", [0, 1, 2, 201, 1201])
def test_a_recording_may_end_on_any_tick_with_commands_after_it(ticks, tmp_path):
    game = match(HERD, fog=True, victory="units")
    game.spawn("walker", at=(1, 1), player="blue")
    with game.record(tmp_path / "a.replay"):
        game.run(ticks=ticks)
        game.units[0].damage(3)
        game.win("blue")
    replay = rts.Replay(tmp_path / "a.replay")
    assert (replay.last_tick, replay.winner, bool(replay.verify())) == (ticks, "blue", True)
    assert replay.game_at(ticks).digest() == game.digest()


@pytest.mark.parametrize("ticks", [0, 7, 201])
def test_what_commands_do_after_the_last_tick_is_recorded(tmp_path, ticks):
    game = match(HERD)
    with game.record(tmp_path / "a.replay"):
        game.run(ticks=ticks)
        dead = game.units[:2].handle.tolist()
        game.units[:2].kill(), game.say("bye")
    events = rts.Replay(tmp_path / "a.replay").events(0, ticks + 1)
    assert [(event["kind"], event["tick"]) for event in events] == [("died", ticks), ("message", ticks)]
    assert events[0]["handle"].tolist() == dead
