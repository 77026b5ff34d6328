"""The scheduler's one rule: which behaviour wins."""

from typing import NamedTuple

from rts.kernels.codes import EPSILON
from rts.kernels.jit import Floats, Floats2, Ints, kernel


class Agents(NamedTuple):
    mind_running: Ints  # the behaviour that won last time, or -1
    mind_weights: Floats2  # the latest weights
    mind_ready_at: Floats2  # the tick at which each behaviour's cooldown is over


class Tuning(NamedTuple):
    """One value a behaviour."""

    multiplier: Floats
    rank: Floats
    commitment: Floats


@kernel
def choose(
    agents: Agents, rows: Ints, weights: Floats2, noise: Floats2, tuning: Tuning, tick: int, winners: Ints
) -> int:
    """Write each row's winner, or -1. `weights` and `noise` are (behaviours, rows).

    `noise` may be empty. If not, it is left holding the scores, which are 0 for behaviours that cannot run.
    Return the first behaviour that gave a weight that is not finite, having changed nothing; else -1.
    """
    for behaviour in range(len(weights)):
        is_finite = True
        for weight in weights[behaviour]:
            is_finite &= weight - weight == 0
        if not is_finite:
            return behaviour
    for index in range(len(rows)):
        i = rows[index]
        winner, best = -1, (0.0, 0.0, False)
        for behaviour in range(len(weights)):
            weight = agents.mind_weights[i, behaviour] = weights[behaviour, index]
            score = weight * tuning.multiplier[behaviour]
            if score <= 0 or tick + EPSILON < agents.mind_ready_at[i, behaviour]:
                score = 0.0
            else:
                running = behaviour == agents.mind_running[i]
                score += tuning.commitment[behaviour] * running + (noise[behaviour, index] if len(noise) else 0.0)
                if winner < 0 or (tuning.rank[behaviour], score, running) > best:
                    winner, best = behaviour, (tuning.rank[behaviour], score, running)
            if len(noise):
                noise[behaviour, index] = score
        winners[index] = winner
    return -1
