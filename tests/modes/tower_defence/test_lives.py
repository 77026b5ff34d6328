"""Leaks and lives, and calling a wave early."""

import pytest
from modes.tower_defence.mazes import PREFABS, column, maze, put_walls, wave
from worlds import run_until, write_scene

import rts
from rts.cli.run import summary
from rts.match.replay.replay import Replay

MIXED = '{ prefab = "creep", count = 30 }, { prefab = "creep", lives = 5 }, { prefab = "ogre" }, { prefab = "bat" }'


@pytest.mark.parametrize("mazing", ["true", "false"])
def test_a_leak_costs_lives_and_is_no_death(mazing, tmp_path):
    bounty = '[prefabs.prize]\nextends = "creep"\nbounty = { credits = 9 }\n'
    waves = wave(MIXED, start=0) + wave('{ prefab = "prize" }', start='"cleared"')
    game = maze(bounty, waves, top=f"mazing = {mazing}\nlives = 100")
    game.units.remove()
    events = []
    with game.record(tmp_path / "leaks.replay"):
        while game.waves.number < 2 or game.waves.open:
            assert game.time < 30
            game.step()
            events += game.events.of_kind("leaked", "died")
    assert {event.kind for event in events} == {"leaked"} and sum(map(len, events)) == 34
    assert sum(event.lives.sum() for event in events) == 30 + 5 + 3 + 1 + 1
    report = summary(game)
    assert (report["lives"], report["lives_lost"]) == (60, [39, 1])
    assert report["players"]["red"]["losses"] == 0 and game.view("blue").credits == 1000
    game.save(tmp_path / "leaks.save")
    assert rts.load(tmp_path / "leaks.save").lives == 60
    replay = Replay(tmp_path / "leaks.replay")
    first = events[0]
    assert [replay.lives(tick) for tick in (first.tick, first.tick + 1, game.tick)] == [
        100,
        100 - first.lives.sum(),
        60,
    ]


def test_the_defender_loses_with_its_last_life():
    game = maze(wave('{ prefab = "ogre" }', start=0), top="lives = 1")
    game.add_lives(1)
    game.run(10)
    assert (game.lives, game.winner, game.waves.survived, game.waves.lives_lost) == (0, "red", 0, [2])
    assert maze().lives is None


def test_nobody_leaks_through_a_wall_or_before_its_waypoints():
    game = maze(wave(start=0, route="from = [1, 4]\nvia = [[18, 4]]\nto = [10, 4]"), top="mazing = true\nlives = 5")
    run_until(game, lambda: game.waves.units() and game.waves.units().position[0, 0] > 16, 5)
    put_walls(game, column(11, gaps=[8]))
    run_until(game, lambda: game.waves.units().position[0, 1] > 7.5, 5)
    run_until(game, lambda: game.lives == 4, 5)


def test_what_a_creep_summons_runs_on_and_leaks_too():
    split = '[buffs.split]\non_death = [{ summon = "creep", count = 2 }]\n'
    game = maze(split, wave('{ prefab = "creep", buffs = ["split"] }', start=0), top="mazing = true\nlives = 5")
    put_walls(game, column(10, gaps=[8]))
    game.run(1)
    game.waves.units().kill()
    run_until(game, lambda: game.lives == 3, 6)
    assert (game.units.having("building").health == 50).all()


def test_calling_a_wave_early_pays_for_the_time_saved():
    waves = wave(start=30, more="repeat = 2\ndelay = 4")
    game = maze(waves, top="early_bonus = 10\nearly_bonus_per_second = 2")
    me = game.view("blue")
    assert game.waves.send_next()
    assert game.waves.send_next().reason == "The next wave is on its way already"
    game.step()
    assert (game.waves.open, me.credits) == ([1], 1000 + 10 + 2 * 34)
    assert game.view("red").send_next_wave().reason == "Only the defenders can call a wave"
    assert me.send_next_wave()
    game.step()
    assert (game.waves.open, me.credits) == ([1, 2], 1078 + 10 + 2 * 4)
    assert me.send_next_wave().reason == "There is no wave to call"
    assert maze(wave(), top="").view("blue").send_next_wave().reason == "Waves cannot be called early in this scene"


def test_lives_that_no_wave_could_take_are_an_error():
    with pytest.raises(rts.ContentError, match="lives: no wave has a `to`"):
        maze(wave(route="from = [1, 4]"), top="lives = 5")


def test_a_preview_that_plays_gives_the_lives_lost_to_each_wave(tmp_path):
    waves = wave('{ prefab = "creep", count = 2, grow = 1 }', start=0, more="repeat = 3")
    scene = write_scene(
        PREFABS.replace('commander = "human"', "") + waves, top="mazing = true\nlives = 4", size=(20, 9)
    )
    preview = rts.waves(scene, play=1, workers=1, results=tmp_path / "results.jsonl")
    assert [line["lives_lost"] for line in preview.table()] == [2, 2, None]
