import math

import numpy as np
import pytest
from scipy import optimize, stats

from rts.lab import statistics


@pytest.mark.parametrize(("wins", "count"), [(0, 20), (13, 20), (55, 100), (100, 100)])
def test_on_plain_wins_and_losses_the_interval_is_close_to_wilsons(wins, count):
    estimate = statistics.share([1.0] * wins + [0.0] * (count - wins))
    wilson = stats.binomtest(wins, count).proportion_ci(method="wilson")
    assert estimate == pytest.approx((wins / count, wilson.low, wilson.high), abs=0.04)


@pytest.mark.parametrize("pairs", [5, 20, 100])
@pytest.mark.parametrize(
    "chances", [(0.5, 0, 0.5), (0.25, 0.5, 0.25), (0.02, 0.96, 0.02), (0.05, 0.15, 0.8), (0, 0.05, 0.95)]
)
def test_the_interval_covers_the_truth_however_a_pairs_games_are_tied_together(pairs, chances):
    truth, samples = chances[1] / 2 + chances[2], np.random.default_rng(0).choice([0, 0.5, 1], (600, pairs), p=chances)
    assert np.mean([statistics.share(sample).excludes(truth) for sample in samples]) <= 0.07


def test_a_clean_sweep_is_real_from_six_pairs_as_in_a_sign_test():
    assert [statistics.share([1.0] * pairs).excludes(0.5) for pairs in (1, 5, 6)] == [False, False, True]


def test_pairing_narrows_the_interval_when_the_seed_decides_the_game():
    paired, apart = statistics.share([0.5] * 50), statistics.share([1.0, 0.0] * 50)
    assert paired.high - paired.low < (apart.high - apart.low) / 2


def test_ratings_are_those_of_greatest_likelihood_and_their_intervals_hold_the_truth():
    truth, rng = np.array([1750.0, 1550, 1450, 1250]), np.random.default_rng(1)
    chance = 1 / (1 + 10 ** ((truth - truth[:, None]) / 400))
    games = {(i, j): (rng.random(400) < chance[i, j]) * 1.0 for i in range(4) for j in range(i + 1, 4)}

    def misfit(elo):
        return sum(np.log1p(10 ** ((elo[j] - elo[i]) * (2 * won - 1) / 400)).sum() for (i, j), won in games.items())

    best = optimize.minimize(misfit, truth, method="Powell").x
    found = statistics.ratings(4, games)
    assert [rating.value for rating in found] == pytest.approx(best - best.mean() + 1500, abs=3)
    assert not any(rating.excludes(value) for rating, value in zip(found, truth, strict=True))
    assert all(20 < rating.high - rating.low < 70 for rating in found)


def test_one_who_never_lost_has_a_finite_rating():
    best, worst = statistics.ratings(2, {(0, 1): [1.0] * 10})
    assert best.value - worst.value == pytest.approx(400 * math.log10(10.5 / 0.5))
    assert best.low < best.value < best.high < 2200
