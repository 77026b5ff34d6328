import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rts

SCENE = "showdown.toml"
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, SIGTERM kills outright


def games(duel):
    return [(result.winner, result.outcome, result.seconds, result.digest) for result in duel.results]


def stored(path):
    return len(Path(path).read_text().splitlines()) - 1


@pytest.mark.slow
def test_a_hundred_seeds_give_the_same_results_on_one_worker_on_two_and_on_four():
    runs = [games(rts.duel(SCENE, "sharp.toml", "blunt.toml", 200, workers=workers)) for workers in (1, 2, 4)]
    assert runs[0] == runs[1] == runs[2]
    assert len(set(runs[0])) == 200


def test_each_game_is_the_match_that_rts_run_would_play_with_the_same_jitter():
    duel = rts.duel("skirmish", "normal", "classic", 2, seed=5, seconds=20, workers=1, overrides={"map.generate": {}})
    for result, (blue, red) in zip(duel.results, [("normal", "classic"), ("classic", "normal")], strict=True):
        seats = {"players.blue.commander": blue, "players.red.commander": red}
        game = rts.load("skirmish", 5, {"map.generate": {}, "jitter": 0.5, **seats})
        game.run(20)
        assert result.digest == game.digest()
    assert (duel.wins, duel.draws) == ((0, 0), 2)
    assert duel.thinking_ms(0) > 0


@pytest.mark.slow
def test_a_cluster_gives_the_same_results_without_the_files_and_despite_a_killed_worker(folder):
    distributed = pytest.importorskip("distributed")
    expected, killed = games(rts.duel(SCENE, "slow.toml", "blunt.toml", 30, workers=2)), []
    with (
        distributed.LocalCluster(
            n_workers=2,
            host="127.0.0.1",
            processes=True,
            threads_per_worker=1,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = list(client.run(os.getpid).values())

        def meddle(done, total):
            for path in [*folder.glob("*.toml"), *folder.glob("*.py")]:
                path.unlink()
            if done >= 8 and not killed:
                killed.append(os.kill(workers[0], KILL))

        duel = rts.duel(SCENE, "slow.toml", "blunt.toml", 30, cluster=cluster.scheduler_address, progress=meddle)
    assert killed
    assert games(duel) == expected


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("raise", ["bots.py, line", "Shoot.execute", "KeyError: 'no such plan'", "Traceback"]),
        ("hang", ["hung for 1 s at tick", 'bots.py", line', "in execute"]),
        ("hoard", ["Shoot.hoard: a set cannot be saved"]),
        ("exit", ["ended with status 7 at tick"]),
        ("segfault", ["Segmentation fault", 'bots.py", line']),
    ],
)
def test_a_bot_that_fails_loses_in_either_seat_and_the_batch_finishes(bot, words):
    duel = rts.duel(SCENE, f"{bot}.toml", "idle.toml", 2, think_limit=1, keep_losses="lost")
    assert duel.wins == (0, 2)
    for row in duel.table():
        assert (row["outcome"], row["b_fault"]) == ("forfeit", None)
        assert all(word in row["a_fault"] for word in words), row["a_fault"]
    assert all(rts.Replay(path).seconds >= 0 for path in duel.replays)
    assert words[-1] in json.loads(duel.results_file.read_text().splitlines()[1])["result"]["faults"].popitem()[1]


def test_a_process_that_is_lost_while_a_bot_happens_to_be_thinking_has_its_game_run_again(folder):
    duel = rts.duel(SCENE, "once.toml", "idle.toml", 2, workers=1)
    assert (folder / "mark").exists()
    assert (duel.wins, [result.faults for result in duel.results]) == ((2, 0), [{}, {}])


@pytest.mark.parametrize(("body", "message"), [("1 / 0", "ZeroDivisionError"), ("while True: pass", "hung")])
def test_a_fault_in_the_scenes_own_script_stops_the_batch_and_blames_no_bot(body, message, folder):
    (folder / "rules.py").write_text(f"import rts\n@rts.system\ndef referee(game):\n    {body}")
    with pytest.raises(rts.ContentError, match=f"(?s)the scene failed.*{message}"):
        rts.duel(SCENE, "sharp.toml", "idle.toml", 2, overrides={"scripts": ["rules.py"]}, think_limit=1, workers=1)


def test_a_script_that_kills_its_process_as_it_loads_is_bad_input(folder):
    (folder / "bots.py").write_text("import os; os._exit(3)")
    with pytest.raises(rts.ContentError, match=r"while loading showdown\.toml.*status 3"):
        rts.duel(SCENE, "sharp.toml", "idle.toml", 2, workers=1)


def test_results_are_reused_until_a_bot_or_the_scene_changes(folder):
    def play(count, **more):
        return rts.duel(SCENE, "sharp.toml", "blunt.toml", count, results="r.jsonl", workers=1, **more)

    first = play(10)
    with (folder / "r.jsonl").open("a") as file:
        file.write('{"key": "cut short by a cra')
    assert play(14).results[:10] == first.results
    assert stored("r.jsonl") == 15
    (folder / "bots.py").write_text((folder / "bots.py").read_text().replace("- 7)", "- 3)"))
    assert play(10).wins[0] < first.wins[0]
    assert stored("r.jsonl") == 25
    play(10, overrides={"prefabs.gun.health.max": 20})
    assert stored("r.jsonl") == 35


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (KILL, -9)])
def test_the_same_command_resumes_after_ctrl_c_or_a_crash(stop, status, folder):
    command = [sys.executable, "-m", "rts", "duel", SCENE, "slow.toml", "idle.toml", "--games", "30", "--json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        while not (found := list(folder.rglob("*.jsonl"))) or stored(found[0]) < 6:
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(stop)
    before = found[0].read_text()
    assert (first.returncode, before.count("\n") < 30) == (status, True)
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (report["games"], report["wins"], report["draws"]) == (30, [30, 0], 0)
    assert Path(report["results_file"]).read_text().startswith(before)
    assert stored(report["results_file"]) == 30


def test_only_the_games_that_a_lost_have_replays_and_they_verify():
    duel = rts.duel(SCENE, "fair.toml", "sharp.toml", 12, keep_losses="lost", workers=1)
    assert [replay is not None for replay in duel.replays] == [score == 0 for score in duel.scores]
    kept = sorted(Path("lost").iterdir())
    assert 0 < len(kept) == duel.wins[1] < 12
    assert rts.Replay(kept[0], scripts=["bots.py"]).verify()


def test_seat_bias_is_told_apart_from_skill():
    duel = rts.duel(
        SCENE,
        "sharp.toml",
        "sharp.toml",
        40,
        overrides={"units.0.count": 4, "units.1.prefab": "depot"},
        seconds=60,
        workers=1,
    )
    assert duel.first_seat.value == 1
    assert duel.first_seat.excludes(0.5)
    assert (duel.win_rate.value, duel.as_data()["significant"]) == (0.5, False)


def test_a_file_that_is_not_results_is_left_alone(folder):
    before = (folder / SCENE).read_text()
    with pytest.raises(rts.ContentError, match="left alone"):
        rts.duel(SCENE, "sharp.toml", "idle.toml", results=SCENE)
    assert (folder / SCENE).read_text() == before


def test_results_of_format_1_are_read(folder):
    from rts.lab.batch.jobs import Result
    from rts.lab.batch.journal import Journal

    (folder / "old.jsonl").write_text(
        '{"rts-sandbox results": 1}\n{"key": "k", "scene": "skirmish", "seed": 0, "set": {}, "result": {'
        '"winner": "red", "outcome": "victory", "seconds": 464.05, "digest": "d", "thinking": {"red": 0.2}, '
        '"faults": {}, "wall_seconds": 2.1}}\n'
    )
    journal = Journal(folder / "old.jsonl")
    journal.close()
    stored = Result("red", "victory", 464.05, "d", {"red": 0.2}, {}, 2.1)
    assert journal.results["k"] == stored
    assert (stored.waves_survived, stored.course) == (0, None)
