"""Gymnasium's vector interface: many matches, with a row for each agent of each, match by match."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar, Unpack

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rts.api import arguments
from rts.content.diagnostics import quote
from rts.content.objects import SceneSource
from rts.engine.ecs.table import Array
from rts.envs.commander_task import CommanderOptions, CommanderTask, commander_rules
from rts.envs.pens import Pens, can_share_a_match, make_pens
from rts.envs.spaces import MaskedMultiDiscrete, commander_action_space, features_space, observation_space
from rts.envs.starts import at_least
from rts.envs.task import Task
from rts.envs.unit_task import UnitOptions, UnitTask, unit_rules
from rts.envs.wrapping import TaskWrapper
from rts.match.game import Game

AnyTask = TypeVar("AnyTask", bound=Task)

_MOST_MATCHES = 4096
_AUTORESET = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}


def vector_env(
    scene: SceneSource,
    matches: int,
    *,
    autoreset: str = "next_step",
    pens: bool = True,
    render_mode: str | None = None,
    **options: Unpack[UnitOptions],
) -> "UnitVectorEnv":
    """Many matches of `parallel_env`, as a Gymnasium vector environment with a row for each agent of each.

    With `pens`, small and plain battles share a match, which is faster.
    """
    rules = unit_rules(scene, **options)
    count = _checked_count(matches)
    if pens and count > 1 and not render_mode and can_share_a_match(rules):
        return PennedVectorEnv(make_pens(rules, count), autoreset)
    return UnitVectorEnv([UnitTask(rules) for _ in range(count)], autoreset, render_mode)


def commander_vector_env(
    scene: SceneSource,
    matches: int,
    *,
    autoreset: str = "next_step",
    render_mode: str | None = None,
    **options: Unpack[CommanderOptions],
) -> "CommanderVectorEnv":
    """Many matches of `commander_env`, as a Gymnasium vector environment."""
    rules = commander_rules(scene, **options)
    return CommanderVectorEnv([CommanderTask(rules) for _ in range(_checked_count(matches))], autoreset, render_mode)


class TaskVectorEnv(TaskWrapper, VectorEnv[Any, Any, Array], Generic[AnyTask]):
    """A match that ends begins again by itself: at the next step, or with `autoreset="same_step"` at once."""

    def __init__(self, tasks: list[AnyTask], autoreset: str, render_mode: str | None) -> None:
        self._tasks = tasks
        self._wrap(tasks[0], type(self).__name__, render_mode)
        self.metadata["autoreset_mode"] = _AUTORESET[arguments.one_of(autoreset, _AUTORESET, "autoreset")]
        self._resets_at_once = autoreset == "same_step"
        self.agents = list(tasks[0].agents)
        """Those of one match. Row r is agent `r % len(agents)` of match `r // len(agents)`."""
        self.num_envs = len(tasks) * len(self.agents)
        self._places = [f" in match {number}" for number in range(len(tasks))]

    @property
    def games(self) -> list[Game]:
        return [task.game for task in self._tasks]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """With a seed, the matches get that one and the next numbers. A list has one for each match."""
        count = len(self._tasks)
        if isinstance(seed, Sequence) and len(seed) != count:
            raise ValueError(f"a list of seeds should have one for each of the {count} matches, not {len(seed)}")
        if seed is None:
            seed = [None] * count
        elif not isinstance(seed, Sequence):
            super().reset(seed=(first := arguments.whole(seed, "the seed")))
            seed = range(first, first + count)
        for task, own_seed in zip(self._tasks, seed, strict=True):
            task.reset(own_seed)
        return self._observations(), {}

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Every action is checked before any match moves. Those of a match that is due to begin again are ignored."""
        tasks = self._tasks
        checked = self._checked(actions)
        self._play({task: own for task, own in zip(tasks, checked, strict=True) if own is not None})
        for task, own_actions in zip(tasks, checked, strict=True):
            if own_actions is None:
                task.reset()
        rewards = np.concatenate([task.rewards for task in tasks])
        terminated = np.array([task.is_terminated for task in tasks]).repeat(len(self.agents))
        truncated = np.array([task.is_truncated for task in tasks]).repeat(len(self.agents))
        infos = {} if all(task.is_running for task in tasks) else self._finish(terminated | truncated)
        return self._observations(), rewards, terminated, truncated, infos

    def render(self) -> Any:
        return tuple(game.render() for game in self.games) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        for task in self._tasks:
            task.close()

    def _play(self, actions: Mapping[Task, Array]) -> None:
        for task, own_actions in actions.items():
            task.step(own_actions)

    def _checked(self, actions: Any) -> list[Array | None]:
        count = len(self.agents)
        if not isinstance(actions, Sequence):
            actions = np.atleast_1d(actions)
        if len(actions) != self.num_envs:
            match, place = divmod(min(len(actions), self.num_envs - 1), count)
            fault = "has no action" if len(actions) < self.num_envs else "is the last agent"
            wanted = f"there should be {self.num_envs} actions, one for each agent of each match"
            raise ValueError(f"{self.agents[place]} in match {match} {fault}; {wanted}, not {quote(actions)}")
        listed = actions.tolist() if isinstance(actions, np.ndarray) else actions
        checked: list[Array | None] = []
        for number, (task, where) in enumerate(zip(self._tasks, self._places, strict=True)):
            if (task.is_terminated or task.is_truncated) and not self.closed:
                checked.append(None)
            else:
                task.require_running(where)
                checked.append(task.checked(listed[number * count : (number + 1) * count], where))
        return checked

    def _finish(self, is_over: Array) -> dict[str, Any]:
        """The infos of a step at which some matches have ended. As in Gymnasium, `_key` says which rows have `key`."""
        count = len(self.agents)
        won = np.zeros(self.num_envs, bool)
        last_seen = np.full(self.num_envs, None, object)
        for first in range(0, self.num_envs, count):
            if is_over[first]:
                task = self._tasks[first // count]
                won[first : first + count] = task.winners()
                if self._resets_at_once:
                    for place in range(count):
                        last_seen[first + place] = self._observation(task, place)
                    task.reset()
        infos = {"won": won, "_won": is_over}
        if self._resets_at_once:
            return {"final_info": infos, "_final_info": is_over, "final_obs": last_seen, "_final_obs": is_over}
        return infos

    def _observations(self) -> Any:
        return np.concatenate([task.observations for task in self._tasks])

    def _observation(self, task: Task, place: int) -> Any:
        return task.observations[place].copy()

    def _set_spaces(self, observation: Space[Any], action: Space[Any]) -> None:
        self.single_observation_space = observation
        self.single_action_space = action
        self.observation_space = batch_space(observation, self.num_envs)
        self.action_space = batch_space(action, self.num_envs)


class UnitVectorEnv(TaskVectorEnv[UnitTask]):
    """Get one from `vector_env`."""

    def __init__(self, tasks: list[UnitTask], autoreset: str, render_mode: str | None) -> None:
        super().__init__(tasks, autoreset, render_mode)
        self._set_spaces(observation_space(tasks[0]), spaces.Discrete(len(self.action_names)))
        self.action_space = MaskedMultiDiscrete([task.masks for task in tasks])
        self.state_space = batch_space(features_space(tasks[0].state_size), len(tasks))

    def action_masks(self) -> Array:
        return np.concatenate([task.masks for task in self._tasks])

    def state(self) -> Array:
        """A row for each match, with every unit's features and no fog."""
        return np.stack([task.state() for task in self._tasks])

    def _observations(self) -> dict[str, Array]:
        return {"observation": super()._observations(), "action_mask": self.action_masks()}

    def _observation(self, task: Task, place: int) -> dict[str, Array]:
        return {"observation": task.observations[place].copy(), "action_mask": task.masks[place].copy()}


class PennedVectorEnv(UnitVectorEnv):
    """Get one from `vector_env`. Its battles share a few matches."""

    def __init__(self, pens: list[Pens], autoreset: str) -> None:
        super().__init__([task for each in pens for task in each.tasks], autoreset, None)
        self._pens = pens

    @property
    def games(self) -> list[Game]:
        raise RuntimeError("these battles share a match; for a game each, call vector_env with pens=False")

    def _play(self, actions: Mapping[Task, Array]) -> None:
        for pens in self._pens:
            pens.step(actions)


class CommanderVectorEnv(TaskVectorEnv[CommanderTask]):
    """Get one from `commander_vector_env`."""

    def __init__(self, tasks: list[CommanderTask], autoreset: str, render_mode: str | None) -> None:
        super().__init__(tasks, autoreset, render_mode)
        self.feature_names = tasks[0].feature_names
        self._set_spaces(features_space(len(self.feature_names)), commander_action_space(tasks[0]))


def _checked_count(matches: int) -> int:
    if at_least(1, matches, "matches") > _MOST_MATCHES:
        raise ValueError(f"matches is {matches}, and the limit is {_MOST_MATCHES}")
    return int(matches)
