"""Our work, for envs.py."""

import time
from collections.abc import Iterator

import numpy as np
from envs_theirs import random_actions
from turns import serve

from rts.envs import parallel_env, vector_env


def single(scenario: str, seconds: str) -> Iterator[float]:
    env = parallel_env(scenario)
    random = np.random.default_rng(0)
    observations, _ = env.reset(seed=0)
    while True:
        steps, started = 0, time.process_time()
        while time.process_time() - started < float(seconds):
            masks = np.array([seen["action_mask"] for seen in observations.values()])
            actions = dict(zip(env.agents, random_actions(random, masks).tolist(), strict=True))
            observations, *_ = env.step(actions)
            if not env.agents:
                observations, _ = env.reset()
            steps += 1
        yield steps / (time.process_time() - started)


def vector(scenario: str, matches: str, seconds: str) -> Iterator[float]:
    """As in SMAX, a match begins again at the step that ends it. So every step that is counted is played."""
    env = vector_env(scenario, int(matches), autoreset="same_step")
    random = np.random.default_rng(0)
    observations, _ = env.reset(seed=0)
    while True:
        steps, started = 0, time.process_time()
        while time.process_time() - started < float(seconds):
            observations, *_ = env.step(random_actions(random, observations["action_mask"]))
            steps += int(matches)
        yield steps / (time.process_time() - started)


if __name__ == "__main__":
    serve(single, vector)
