"""Small players for the environments."""

import numpy as np


def random_actions(observations, random):
    return {agent: int(random.choice(seen["action_mask"].nonzero()[0])) for agent, seen in observations.items()}


def attack_nearest(observations):
    """Attack the nearest enemy in sight, or else go toward the other side."""
    choices = (5, 0, 4)
    return {agent: next(a for a in choices if seen["action_mask"][a]) for agent, seen in observations.items()}


def play(env, seed, choose):
    """Play an episode of a parallel environment. Return each agent's total reward, and the last step's results."""
    observations, _ = env.reset(seed=seed)
    totals = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        observations, rewards, *last = env.step(choose(observations))
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
    return totals, last


def random_layers(*sizes, seed=0):
    """Their numbers are multiples of 1/64, so rounding changes none."""
    random = np.random.default_rng(seed)
    shapes = zip(sizes[1:], sizes, strict=False)
    return [(random.integers(-64, 65, shape) / 64, random.integers(-8, 9, shape[0]) / 64) for shape in shapes]


def forward(layers, observation, activation=np.tanh):
    *hidden, (weights, biases) = layers
    for hidden_weights, hidden_biases in hidden:
        observation = activation(hidden_weights @ observation + hidden_biases)
    return weights @ observation + biases
