"""The same scene, seed and commands give the same match: in any process, and whoever looks at it."""

import json
import os
import subprocess
import sys

import rts


def test_a_new_process_with_other_string_hashes_gives_the_same_digest():
    command = [sys.executable, "-m", "rts", "run", "skirmish", "--seed", "1", "--seconds", "330", "--json"]
    done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "12345"}, capture_output=True, check=True)
    game = rts.load("skirmish", 1, autoplay=True)
    game.run(330)
    assert json.loads(done.stdout)["digest"] == game.digest()


def test_another_seed_gives_another_match():
    games = [rts.load("skirmish", seed, autoplay=True) for seed in (0, 1)]
    for game in games:
        game.run(120)
    assert games[0].units.position.tolist() != games[1].units.position.tolist()


def test_looking_at_a_match_does_not_change_it():
    from rts.lab.tick_bench import _timed
    from rts.match.frame import frame_of

    watched = rts.load("skirmish", 5, autoplay=True)
    watched.run(240)
    alone, profiled = watched.fork(), watched.fork()
    for _ in range(300):
        watched.step()
        me = watched.view("red")
        frame_of(watched.world), watched.weights("red"), watched.weights(me.army), watched.digest(), list(me.events)
        me.enemies.position, me.fields.amount, me.can_build("lab", at=(40, 40)), me.army.nearest_enemy.distance
    alone.run(ticks=300)
    assert watched.digest() == alone.digest() == _timed(profiled, 300)["digest"]


def test_nothing_compiles_once_a_match_has_begun():
    from numba.core import event

    game = rts.load("skirmish", 6, autoplay=True)
    with event.install_recorder("numba:compile") as compiles:
        game.run(360)
    assert game.world.players.kills.sum() > 0
    assert compiles.buffer == []


def test_a_cold_start_says_that_it_is_compiling_and_a_warm_one_does_not(tmp_path):
    code = "import rts.ai.kernels.utility_select, rts.engine.jit.compiler as jit; jit.compile_kernels()"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    cold, warm = (
        subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True) for _ in "12"
    )
    assert (cold.stderr.count(b"Compiling the simulation"), warm.stderr) == (1, b"")
