"""SMAX's work, for envs.py. Nothing here imports rts, so it may have an environment of its own."""

import time
from collections.abc import Iterator

import numpy as np
from turns import serve


def random_actions(random: np.random.Generator, masks: np.ndarray) -> np.ndarray:
    """One of each agent's allowed actions. Both sides of the benchmark are played by this."""
    return (random.random(masks.shape) + masks).argmax(axis=-1)


def smax(scenario: str, matches: str, seconds: str) -> Iterator[float]:
    """Steps a CPU second against SMAX's own opponent. A step, its observations and its masks are one compiled call.

    `env.step` works out a reset at every step, as a batch has to. One match alone is spared that.
    """
    import jax
    import jax.numpy as jnp
    from jaxmarl.environments.smax import HeuristicEnemySMAX, map_name_to_scenario

    env = HeuristicEnemySMAX(scenario=map_name_to_scenario(scenario))
    is_batch = int(matches) > 1

    def seen(observations, state):
        masks = env.get_avail_actions(state)
        return [jnp.stack([by_agent[agent] for agent in env.agents]) for by_agent in (observations, masks)]

    def reset(key):
        key, for_reset = jax.random.split(key)
        observations, state = env.reset(for_reset)
        return key, state, seen(observations, state)

    def step(key, state, actions):
        key, for_step = jax.random.split(key)
        advance = env.step if is_batch else env.step_env
        observations, state, rewards, ends, _ = advance(for_step, state, dict(zip(env.agents, actions, strict=True)))
        return key, state, [*seen(observations, state), rewards[env.agents[0]], ends["__all__"]]

    reset, step = (jax.jit(jax.vmap(function) if is_batch else function) for function in (reset, step))
    key = jax.random.PRNGKey(0)
    key, state, (_, masks) = reset(jax.random.split(key, int(matches)) if is_batch else key)
    random = np.random.default_rng(0)
    while True:
        steps, started = 0, time.process_time()
        while steps < 2 * int(matches) or time.process_time() - started < float(seconds):
            key, state, results = step(key, state, random_actions(random, np.asarray(masks)))
            _, masks, _, is_over = map(np.asarray, results)
            if not is_batch and is_over:
                key, state, (_, masks) = reset(key)
            steps += int(matches)
        yield steps / (time.process_time() - started)


if __name__ == "__main__":
    serve(smax)
