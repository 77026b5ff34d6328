"""When things that happen every so many seconds are due."""

import math
from fractions import Fraction

import pytest

from rts.sim.core.clock import Cadence

TICKS = 200


def ticks_of(seconds):
    """The first tick at or after each multiple of an interval, in exact arithmetic."""
    period = max(Fraction(str(seconds)) * 20, 1)
    return {math.ceil(turn * period) for turn in range(TICKS)}


@pytest.mark.parametrize(
    "intervals", [(), (0,), (0.05,), (0.25,), (0.25, 0.5, 1), (0.5, 0.75), (0.125, 0.25), (0.33,), (0, 0.5), (1e6,)]
)
def test_a_cadence_is_due_when_any_of_its_intervals_is_in_whatever_order_it_is_asked(intervals):
    cadence = Cadence(*intervals)
    ticks = {seconds: ticks_of(seconds) for seconds in intervals}
    for tick in [*range(TICKS), *reversed(range(TICKS))]:
        due = [seconds for seconds in intervals if tick in ticks[seconds]]
        assert cadence.is_due(tick) == bool(due)
        if due:
            assert list(cadence.due()) == due
