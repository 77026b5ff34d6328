"""A task is one match after another, as arrays with a row for each agent. The standard interfaces wrap it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import index
from pathlib import Path
from typing import Any, get_args

import numpy as np

from rts.ai.policies.network import Activation, Layers, network_settings
from rts.api import arguments
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.envs.exporting import write_policy
from rts.envs.kernels import steps
from rts.envs.rules import Rules
from rts.match.game import Game

_SEEDS = 2**31
_NO_ACTION = -1


class Task(ABC):
    """Its arrays are written in place, by `reset` and `step`."""

    agents: list[str]
    action_names: list[str]
    observations: Array
    """(agents, features), each from -1 to 1."""
    masks: Array
    """(agents, actions)"""
    rewards: Array

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._random = np.random.default_rng()
        self._game: Game | None = None
        self._steps = 0
        self.is_running = False
        self.is_terminated = False
        self.is_truncated = False

    @property
    def game(self) -> Game:
        if self._game is None:
            raise RuntimeError("there is no match yet; call reset() first")
        return self._game

    def reset(self, seed: int | None = None) -> None:
        """Begin an episode. A seed is its match's, and decides those of the episodes that follow."""
        if seed is None:
            seed = int(self._random.integers(_SEEDS))
        else:
            seed = arguments.whole(seed, "the seed")
            self._random = np.random.default_rng(seed)
        self.close()
        self._game = self._new_match(seed)
        self._steps = 0
        self.is_terminated = self.is_truncated = False
        self._begin(self._game)
        self.rewards[:] = 0.0
        self.is_running = True

    def checked(self, actions: Sequence[Any], where: str = "") -> Array:
        """An action for each agent, as `step` takes them. An error names the agent, and then says `where`."""
        try:
            numbers = np.fromiter(map(index, actions), np.int64, len(actions))
        except (TypeError, OverflowError):
            numbers = np.fromiter(map(_as_number, actions), np.int64, len(actions))
        if (refused := steps.first_refused(numbers, self.masks)) < 0:
            return numbers
        agent = self.agents[refused] + where
        number = numbers[refused]
        if not 0 <= number < len(self.action_names):
            wanted = f"a whole number from 0 to {len(self.action_names) - 1}"
            raise ValueError(f"{agent}: an action should be {wanted}, not {quote(actions[refused])}")
        allowed = self.masks[refused].nonzero()[0].tolist()
        raise ValueError(f"{agent}: action {number} ({self.action_names[number]}) is masked; its mask allows {allowed}")

    def require_running(self, where: str = "") -> None:
        if not self.is_running:
            cause = "its episode is over" if self._game else "no episode has begun"
            raise RuntimeError(f"{self.agents[0]}{where} cannot act, because {cause}; call reset() first")

    def step(self, actions: Array) -> None:
        """Take actions that have been `checked`. If the match raises an error, the episode is over."""
        game = self.game
        world = game.world
        self.start_step(actions)
        # `game.run` would do, but holding Ctrl-C back costs as much as a small tick, and `step` finishes one anyway.
        for _ in range(self.rules.step_ticks):
            if world.outcome:
                break
            game.step()
        self.finish_step()

    def start_step(self, actions: Array) -> None:
        """The part of `step` that comes before its ticks."""
        self.is_running = False
        self._steps += 1
        self._act(self.game, actions)

    def finish_step(self) -> None:
        """The part of `step` that comes after its ticks."""
        self.is_terminated = self._observe(self.game)
        self.is_truncated = self._steps >= self.rules.max_steps and not self.is_terminated
        if self.is_terminated or self.is_truncated:
            self.close()
        else:
            self.is_running = True

    def close(self) -> None:
        """End the episode, and any recording of it."""
        self.is_running = False
        if self._game and self._game.recorder:
            self._game.recorder.close()

    def export(self, layers: Layers, path: str | Path | None, activation: Activation, force: bool) -> dict[str, Any]:
        arguments.one_of(activation, get_args(Activation), "activation")
        table = self._mind(network_settings(layers, activation, self.observations.shape[1], len(self.action_names)))
        if path is not None:
            write_policy(table, Path(path), force=force)
        return table

    def _new_match(self, seed: int) -> Game:
        game = self.rules.starts.begin(seed, self._game)
        self.rules.replays.note_start(game)
        return game

    @abstractmethod
    def winners(self) -> Array:
        """For each agent, whether its team has won."""

    @abstractmethod
    def _begin(self, game: Game) -> None:
        """Write the first observations and masks."""

    @abstractmethod
    def _act(self, game: Game, actions: Array) -> None: ...

    @abstractmethod
    def _observe(self, game: Game) -> bool:
        """After a step, write the observations, masks and rewards, and return whether the episode is decided."""

    @abstractmethod
    def _mind(self, network: dict[str, Any]) -> dict[str, Any]:
        """The table of a brain or a commander that plays as a learner with this network would."""


def _as_number(action: Any) -> int:
    try:
        return int(np.int64(index(action)))
    except (TypeError, OverflowError):
        return _NO_ACTION
