"""The number of threads changes nothing but the time."""

import threading

import numpy as np
import pytest

import rts
from rts.engine.threads import side_by_side
from rts.lab import tick_bench
from rts.sim.core import world as world_module


@pytest.mark.parametrize("overrides", [{}, {"line_of_sight": True}])
def test_the_digest_is_the_same_on_any_number_of_threads_and_tick_by_tick(monkeypatch, overrides):
    monkeypatch.setattr(world_module, "UNITS_A_THREAD", 40)
    game = tick_bench.battle(600, **overrides)
    game.threads = 1
    game.run(ticks=tick_bench.APPROACH_TICKS - 10)
    digests = set()
    for threads in (1, 2, 8):
        twin = game.fork()
        twin.threads = threads
        twin.run(ticks=30)
        digests.add(twin.digest())
    for _ in range(30):
        game.step()
    assert digests == {game.digest()}


@pytest.mark.parametrize("others", [("scout", "brawler"), ("artillery", "medic")], ids=["plain", "dependent"])
def test_mixed_armies_that_find_paths_and_fire_shells_play_alike_on_any_number_of_threads(monkeypatch, others):
    monkeypatch.setattr(world_module, "UNITS_A_THREAD", 4)
    game = rts.load("skirmish", 2, {"map.generate": {}, "players.red.commander": "human"})
    for player, enemy in (("blue", "red"), ("red", "blue")):
        start, goal = np.array(game.view(player).start), np.array(game.view(enemy).start)
        for prefab in ("ranger", "tank", "gunship", *others):
            game.spawn(prefab, 8, at=0.6 * start + 0.4 * goal, player=player)
        game.view(player).army.attack_move(goal)
    twins = [game.fork() for _ in range(3)]
    twins[0].world.fewest_for_threads = 10**6  # so that it makes the calls of a small match
    for twin, threads in zip(twins, (1, 2, 7), strict=True):
        twin.threads = threads
        twin.run(9)
    assert len(twins[0].units) < len(game.units)
    assert len({twin.digest() for twin in twins}) == 1


@pytest.mark.parametrize("count", [0, -1, 1.5, True, "2"])
def test_the_number_of_threads_has_to_be_a_whole_number_from_1(count):
    with pytest.raises(ValueError, match="whole number, 1 or more"):
        rts.load({"map": {"size": [8, 8]}}).threads = count


def test_parts_run_at_once_and_their_results_come_in_order():
    everyone = threading.Barrier(3, timeout=30)

    def work(part):
        everyone.wait()
        return part * part

    assert side_by_side(work, [3, 1, 2], 3) == [9, 1, 4]


def test_an_error_on_another_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda part: 1 / part, [1, 2, 0], 3)
