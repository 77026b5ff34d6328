import numpy as np
import pytest
from scipy import stats

from rts.engine.ecs.rng import uniform


@pytest.mark.parametrize("seed", [0, 1, 2**70])
def test_draws_are_uniform_and_unrelated_to_their_neighbours(seed):
    draws = uniform(seed, "test", np.arange(20_000))
    assert draws.min() >= 0 and draws.max() < 1 and stats.kstest(draws, "uniform").pvalue > 0.001
    for others in (
        np.roll(draws, 1),
        uniform(seed + 1, "test", np.arange(20_000)),
        uniform(seed, "x", np.arange(20_000)),
    ):
        assert abs(np.corrcoef(draws, others)[0, 1]) < 0.03


def test_a_draw_depends_on_its_keys_and_not_on_its_batch():
    grid = uniform(5, "test", 3, np.arange(-2, 2)[:, None], np.arange(3))
    assert grid.tolist() == [[uniform(5, "test", 3, a, b)[0] for b in range(3)] for a in range(-2, 2)]
    assert len(np.unique(grid)) == 12
