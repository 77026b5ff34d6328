"""Trains units with Stable-Baselines3's MaskablePPO, and writes their brain and a chart of the training.

    pip install ".[learn]" sb3-contrib
    python docs/train.py 2s3z

All the units share one network. To the trainer, each unit of each match is an environment of its own.
"""

import argparse
import time

import numpy as np
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv

import rts
from rts.envs import vector_env

MATCHES = 32
STEPS_A_ROLLOUT = 64
ROLLOUTS_A_ROUND = 8
LEARNING_RATE = 1.5e-3  # in the first round; it then falls steadily
TEST_GAMES = 100
FIRST_TEST_SEED = 2**31  # above those of the training's matches


class Units(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, in which a match begins again at the step that ends it."""

    def __init__(self, scene):
        self.env = vector_env(scene, MATCHES, autoreset="same_step")
        observation_space = self.env.single_observation_space["observation"]
        super().__init__(self.env.num_envs, observation_space, self.env.single_action_space)

    def reset(self):
        return self.env.reset(seed=self._seeds[0])[0]["observation"]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, rewards, terminated, truncated, infos = self.env.step(self.actions)
        each = [{} for _ in range(self.num_envs)]
        for row in truncated.nonzero()[0]:
            each[row] = {"TimeLimit.truncated": True, "terminal_observation": infos["final_obs"][row]["observation"]}
        return seen["observation"], rewards.astype(np.float32), terminated | truncated, each

    def env_method(self, method_name, *arguments, indices=None):
        return getattr(self.env, method_name)(*arguments)

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name)] * self.num_envs

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.env.close()


def layers_of(model):
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    linear = [module for module in modules if isinstance(module, torch.nn.Linear)]
    return [(module.weight.detach().cpu().numpy(), module.bias.detach().cpu().numpy()) for module in linear]


def win_rate(scene, brain):
    """The share of ordinary matches that blue wins with this brain. No environment or trainer takes part."""
    wins = 0
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + TEST_GAMES):
        game = rts.load(scene, seed, {"players.blue.brain": brain})
        game.run(seconds=50)
        wins += game.winner == "blue"
    return wins / TEST_GAMES


def draw(curve, scene, path):
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    minutes, rates = np.transpose(curve)
    axes.plot(minutes, 100 * rates, marker="o")
    axes.set(
        title=f"MaskablePPO on {scene}", xlabel="CPU minutes", ylabel=f"% of {TEST_GAMES} games won", ylim=(-3, 103)
    )
    axes.grid(alpha=0.3)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", nargs="?", default="2s3z")
    parser.add_argument("--rounds", type=int, default=30, help="the policy is tested and written after each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="trained.toml")
    parser.add_argument("--chart", default="training.png")
    options = parser.parse_args()

    torch.set_num_threads(1)
    units = Units(options.scene)
    model = MaskablePPO(
        "MlpPolicy",
        units,
        learning_rate=LEARNING_RATE,
        n_steps=STEPS_A_ROLLOUT,
        batch_size=1024,
        n_epochs=4,
        gamma=0.98,
        ent_coef=0.005,
        seed=options.seed,
        device="cpu",
    )
    curve = []
    for number in range(options.rounds + 1):
        if number:
            model.lr_schedule = ConstantSchedule(LEARNING_RATE * (1 - (number - 1) / options.rounds))
            model.learn(ROLLOUTS_A_ROUND * STEPS_A_ROLLOUT * units.num_envs, reset_num_timesteps=False)
        rate = win_rate(options.scene, units.env.export(layers_of(model), options.out))
        minutes = time.process_time() / 60
        curve.append((minutes, rate))
        steps = model.num_timesteps // len(units.env.agents)
        print(f"{minutes:4.1f} CPU minutes, {steps:7,} steps: it wins {rate:4.0%}", flush=True)
        draw(curve, options.scene, options.chart)


if __name__ == "__main__":
    main()
