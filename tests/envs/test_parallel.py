"""The environment in which each unit is an agent."""

import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from rts.envs import parallel_env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"opponent": "self"}])
def test_pettingzoos_own_tests_pass(options):
    parallel_api_test(parallel_env("2s3z", **options), num_cycles=120)
    parallel_seed_test(lambda: parallel_env("3m", **options), num_cycles=120)
