"""The outside peers' work, for peers.py. Nothing here imports rts, so they may have an environment of their own."""

import time
from collections.abc import Iterator
from itertools import count

from turns import serve


def smax(seconds: str) -> Iterator[float]:
    """Game seconds a second of 27 marines against 30, with SMAX's own heuristic on both sides.

    A whole battle and its reset are one compiled call. That is faster than `env.step`, which resets at every step.
    """
    import jax
    import jax.numpy as jnp
    from jaxmarl.environments.smax import SMAX, map_name_to_scenario
    from jaxmarl.environments.smax.heuristic_enemy import create_heuristic_policy, get_heuristic_policy_initial_state

    env = SMAX(scenario=map_name_to_scenario("27m_vs_30m"))
    teams = env.agents[: env.num_allies], env.agents[env.num_allies :]
    policies = [jax.vmap(create_heuristic_policy(env, team)) for team in (0, 1)]

    def step(carried):
        key, seen, state, minds, steps, _ = carried
        key, for_step, *for_teams = jax.random.split(key, 4)
        actions, new_minds = {}, []
        for team, policy, mind, own_key in zip(teams, policies, minds, for_teams, strict=True):
            chosen, mind = policy(jax.random.split(own_key, len(team)), mind, jnp.stack([seen[name] for name in team]))
            actions |= dict(zip(team, chosen, strict=True))
            new_minds.append(mind)
        seen, state, _, done, _ = env.step_env(for_step, state, actions)
        return key, seen, state, new_minds, steps + 1, done["__all__"]

    @jax.jit
    def battle(seed):
        key, for_reset = jax.random.split(jax.random.PRNGKey(seed))
        minds = [jax.vmap(lambda _: get_heuristic_policy_initial_state())(jnp.arange(len(team))) for team in teams]
        return jax.lax.while_loop(lambda now: ~now[-1], step, (key, *env.reset(for_reset), minds, 0, False))[-2]

    seeds = count()
    while True:
        steps, started = 0, time.process_time()
        while time.process_time() - started < float(seconds):
            steps += int(battle(next(seeds)))
        yield steps * env.world_steps_per_env_step * env.time_per_step / (time.process_time() - started)


def pyrvo(steps: str) -> Iterator[float]:
    """Milliseconds of one avoidance step, as two blocks of 5,000 walk into each other. Nothing else is timed."""
    from pyrvo import RVOSimulator

    while True:
        crowd = RVOSimulator(1 / 20, 3.0, 10, 1.0, 1.0, 0.375, 3.15)  # 10 neighbours within 3, and a marine's body
        for side in (-1, 1):
            for number in range(5000):
                rank, file = divmod(number, 100)
                agent = crowd.add_agent((side * (1 + 1.5 * rank), 1.5 * file + 0.2 * side))
                crowd.set_agent_pref_velocity(agent, (-3.15 * side, 0))
        for _ in range(40):  # as long as our squads have to close in
            crowd.do_step()
        started = time.process_time()
        for _ in range(int(steps)):
            crowd.do_step()
        yield 1000 * (time.process_time() - started) / int(steps)


if __name__ == "__main__":
    serve(smax, pyrvo)
