"""Gymnasium's spaces for a task. An action space samples only what the present masks allow."""

from typing import Any

import numpy as np
from gymnasium import spaces

from rts.engine.ecs.table import Array
from rts.envs.commander_task import CommanderTask
from rts.envs.task import Task

Observation = dict[str, Array]


class MaskedDiscrete(spaces.Discrete):
    """One agent's actions. A masked action is an error, so `sample()` must never give one."""

    def __init__(self, masks: Array, agent: int) -> None:
        super().__init__(masks.shape[1])
        self._masks = masks  # the task's own, which it rewrites at each step
        self._agent = agent

    def sample(self, mask: Array | None = None, probability: Array | None = None) -> np.int64:
        if probability is not None:
            return super().sample(mask, probability)
        return super().sample(self._masks[self._agent] if mask is None else mask)


class MaskedMultiDiscrete(spaces.MultiDiscrete):
    """The actions of every agent of a vector environment."""

    def __init__(self, masks: list[Array]) -> None:
        super().__init__(np.full(len(masks) * len(masks[0]), masks[0].shape[1]))
        self._masks = masks  # each task's own

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        masks = np.concatenate(self._masks)
        return (self.np_random.random(masks.shape) + masks).argmax(axis=1)


def commander_action_space(task: CommanderTask) -> spaces.Space[Any]:
    count = len(task.action_names)
    return spaces.Discrete(count) if task.is_discrete else spaces.Box(-1.0, 1.0, (count,), np.float32)


def observation_space(task: Task) -> spaces.Dict:
    return spaces.Dict(
        observation=features_space(task.observations.shape[1]),
        action_mask=spaces.Box(0, 1, task.masks.shape[1:], np.int8),
    )


def features_space(size: int) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (size,), np.float32)
