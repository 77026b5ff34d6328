"""A task is one match after another, as arrays with a row for each agent. The standard interfaces wrap it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import index
from typing import Any

import numpy as np

from rts.api import arguments
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.envs.kernels import steps
from rts.envs.starts import Replays, Starts
from rts.match.game import Game

RENDER_MODES = ["rgb_array"]

_SEEDS = 2**31
_NO_ACTION = -1


class Task(ABC):
    """Its arrays are written in place, by `reset` and `step`."""

    agents: list[str]
    action_names: list[str]
    masks: Array
    rewards: Array

    def __init__(self, starts: Starts, replays: Replays, max_steps: int) -> None:
        self._starts = starts
        self._replays = replays
        self._max_steps = max_steps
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
        self._game = self._starts.begin(seed, self._game)
        self._replays.note_start(self._game)
        self._steps = 0
        self.is_terminated = self.is_truncated = False
        self._begin(self._game)
        self.rewards[:] = 0.0
        self.is_running = True

    def checked(self, actions: Sequence[Any], where: str = "") -> Array:
        """An action for each agent, as `step` takes them. An error names the agent, and then says `where`."""
        self.require_running(where)
        try:
            numbers = np.fromiter(map(index, actions), np.int64, len(actions))
        except (TypeError, OverflowError):
            numbers = np.fromiter(map(_as_number, actions), np.int64, len(actions))
        if (refused := steps.first_refused(numbers, self.masks)) < 0:
            return numbers
        agent, number = self.agents[refused] + where, numbers[refused]
        if not 0 <= number < len(self.action_names):
            last = len(self.action_names) - 1
            raise ValueError(
                f"{agent}: an action should be a whole number from 0 to {last}, not {quote(actions[refused])}"
            )
        allowed = self.masks[refused].nonzero()[0].tolist()
        raise ValueError(f"{agent}: action {number} ({self.action_names[number]}) is masked; its mask allows {allowed}")

    def require_running(self, where: str = "") -> None:
        if not self.is_running:
            cause = "its episode is over" if self._game else "no episode has begun"
            raise RuntimeError(f"{self.agents[0]}{where} cannot act, because {cause}; call reset() first")

    def step(self, actions: Array) -> None:
        """Take actions that have been `checked`. If the match raises an error, the episode is over."""
        game = self.game
        self.is_running = False
        self._steps += 1
        self.is_terminated = self._play(game, actions)
        self.is_truncated = self._steps >= self._max_steps and not self.is_terminated
        if self.is_terminated or self.is_truncated:
            self.close()
        else:
            self.is_running = True

    def close(self) -> None:
        """End the episode, and any recording of it."""
        self.is_running = False
        if self._game and self._game.recorder:
            self._game.recorder.close()

    @property
    @abstractmethod
    def observations(self) -> Array:
        """(agents, features), each from -1 to 1."""

    @abstractmethod
    def winners(self) -> Array:
        """For each agent, whether its team has won."""

    @abstractmethod
    def _begin(self, game: Game) -> None:
        """Write the first observations and masks."""

    @abstractmethod
    def _play(self, game: Game, actions: Array) -> bool:
        """Play one step, write the observations, masks and rewards, and return whether the episode is decided."""


def render_mode_of(mode: str | None) -> str | None:
    return mode and arguments.one_of(mode, RENDER_MODES, "render_mode")


def play_until(game: Game, tick: int) -> None:
    """`game.run` would do, but holding Ctrl-C back costs as much as a small tick, and `step` finishes one anyway."""
    world = game.world
    while world.tick < tick and not world.outcome:
        game.step()


def _as_number(action: Any) -> int:
    try:
        return int(np.int64(index(action)))
    except (TypeError, OverflowError):
        return _NO_ACTION
