"""Gymnasium's interface, for the task in which the agent is a commander."""

from typing import Any, Unpack

import gymnasium

from rts.content.objects import SceneSource
from rts.engine.ecs.table import Array
from rts.envs.commander_task import CommanderOptions, CommanderTask, commander_rules
from rts.envs.spaces import commander_action_space, features_space
from rts.envs.wrapping import TaskWrapper
from rts.match.game import Game


def commander_env(
    scene: SceneSource = "skirmish", *, render_mode: str | None = None, **options: Unpack[CommanderOptions]
) -> "CommanderEnv":
    """A Gymnasium environment of any scene, in which the agent scales the weights of a commander's behaviours."""
    return CommanderEnv(scene, render_mode=render_mode, **options)


class CommanderEnv(TaskWrapper, gymnasium.Env[Array, Any]):
    """Get one from `commander_env`, or from `gymnasium.make("rts.envs.commander:RtsCommander-v0")`."""

    metadata = {"render_modes": ["rgb_array"]}  # `gymnasium.make` reads it before there is an environment

    def __init__(
        self, scene: SceneSource = "skirmish", *, render_mode: str | None = None, **options: Unpack[CommanderOptions]
    ) -> None:
        self._task = task = CommanderTask(commander_rules(scene, **options))
        self._wrap(task, "rts_commander_v0", render_mode)
        self.feature_names = task.feature_names
        """What each number of an observation means."""
        self.observation_space = features_space(len(task.feature_names))
        self.action_space = commander_action_space(task)

    @property
    def game(self) -> Game:
        """The episode's match. A reset may use it again, so `fork()` it to keep it."""
        return self._task.game

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        self._task.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._task.observations[0].copy(), {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        task = self._task
        task.require_running()
        task.step(task.checked([action]))
        info = {} if task.is_running else {"won": task.winners().item()}
        return task.observations[0].copy(), task.rewards.item(), task.is_terminated, task.is_truncated, info

    def render(self) -> Any:
        return self.game.render(self._task.rules.seat) if self.render_mode else None

    def close(self) -> None:
        self._task.close()


gymnasium.register("RtsCommander-v0", entry_point=f"{__name__}:CommanderEnv")
