"""Real time into ticks."""

import time

import pytest

from rts.client.game_clock import GameClock


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    return now


@pytest.mark.parametrize(("steps", "ticks"), [(0, 200), (-1, 100), (2, 400), (99, 1600)])
def test_ten_seconds_hold_twenty_ticks_each_times_the_speed(clock, steps, ticks):
    pace, played = GameClock(), []
    pace.change_speed(steps)
    for _ in range(640):
        pace.run(1 / 64, lambda: not played.append(1))
        assert 0 <= pace.blend <= 1
    assert len(played) == ticks and pace.kept == 1


def test_slow_ticks_slow_the_game_and_leave_no_backlog(clock):
    def slow_tick():
        clock[0] += 0.2
        return True

    pace = GameClock()
    for frame in range(1, 41):
        pace.run(0.2, slow_tick)
        assert clock[0] == pytest.approx(0.2 * frame), "one tick a frame"
    assert pace.kept == pytest.approx(0.25, abs=0.01)
