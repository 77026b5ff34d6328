"""PettingZoo's parallel interface, for the task in which each unit is an agent."""

from collections.abc import Mapping
from typing import Any, Unpack

from gymnasium import spaces
from pettingzoo import ParallelEnv

from rts.api.units import Units
from rts.content.diagnostics import quote, unknown
from rts.content.objects import SceneSource
from rts.engine.ecs.table import Array
from rts.envs.spaces import MaskedDiscrete, Observation, features_space, observation_space
from rts.envs.unit_task import UnitOptions, UnitTask, unit_rules
from rts.envs.wrapping import TaskWrapper
from rts.match.game import Game

Infos = dict[str, dict[str, bool]]


def parallel_env(scene: SceneSource, *, render_mode: str | None = None, **options: Unpack[UnitOptions]) -> "UnitEnv":
    """A PettingZoo environment of any scene, in which each of a seat's starting units is an agent."""
    return UnitEnv(scene, render_mode=render_mode, **options)


class UnitEnv(TaskWrapper, ParallelEnv):  # type: ignore[misc]
    """Get one from `parallel_env`."""

    def __init__(self, scene: SceneSource, *, render_mode: str | None = None, **options: Unpack[UnitOptions]) -> None:
        self._task = task = UnitTask(unit_rules(scene, **options))
        self._wrap(task, "rts_units_v0", render_mode)
        self.possible_agents = list(task.agents)
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space(task) for agent in task.agents}
        self.action_spaces = {agent: MaskedDiscrete(task.masks, place) for place, agent in enumerate(task.agents)}
        self.state_space = features_space(task.state_size)

    @property
    def game(self) -> Game:
        """The episode's match. A reset may use it again, so `fork()` it to keep it."""
        return self._task.game

    def unit(self, agent: str) -> Units:
        """An agent's unit, as a selection. It is empty once the unit has died."""
        return self._task.unit(agent)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> MaskedDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._task.reset(seed)
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        task = self._task
        agents = task.agents
        task.require_running()
        task.step(task.checked(self._in_order(actions)))
        if task.is_running:
            infos: Infos = {agent: {} for agent in agents}
        else:
            infos = {agent: {"won": won} for agent, won in zip(agents, task.winners().tolist(), strict=True)}
            self.agents = []
        return (
            self._observations(),
            dict(zip(agents, task.rewards.tolist(), strict=True)),
            dict.fromkeys(agents, task.is_terminated),
            dict.fromkeys(agents, task.is_truncated),
            infos,
        )

    def state(self) -> Array:
        """Every unit's features, with no fog, for a critic that sees everything."""
        return self._task.state()

    def render(self) -> Array | None:
        return self.game.render() if self.render_mode else None

    def close(self) -> None:
        self._task.close()

    def _observations(self) -> dict[str, Observation]:
        task = self._task
        rows = zip(task.agents, task.observations.copy(), task.masks.copy(), strict=False)
        return {agent: {"observation": seen, "action_mask": mask} for agent, seen, mask in rows}

    def _in_order(self, actions: Mapping[str, Any]) -> list[Any]:
        agents = self._task.agents
        if type(actions) is dict and list(actions) == agents:
            return list(actions.values())
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions should be a dict by agent, such as {{{agents[0]!r}: 0}}, not {quote(actions)}")
        listed = [actions[agent] for agent in agents if agent in actions]
        if len(listed) < len(actions):
            raise ValueError(unknown("agent", next(str(name) for name in actions if name not in agents), agents))
        if len(listed) < len(agents):
            missing = next(agent for agent in agents if agent not in actions)
            raise ValueError(f"{missing} has no action; every agent needs one, and that of a dead unit is to stop")
        return listed
