"""What every environment has besides its standard interface."""

from pathlib import Path
from typing import Any

from rts.ai.policies.network import Activation, Layers
from rts.api import arguments
from rts.envs.task import Task

_RENDER_MODES = ["rgb_array"]


class TaskWrapper:
    def _wrap(self, task: Task, name: str, render_mode: str | None) -> None:
        self._any_task = task
        self.render_mode = render_mode and arguments.one_of(render_mode, _RENDER_MODES, "render_mode")
        self.metadata: dict[str, Any] = {
            "name": name,
            "render_modes": _RENDER_MODES,
            "render_fps": 1 / task.rules.step_seconds,
        }
        self.action_names = task.action_names
        """By action, what it means."""

    def export(
        self, layers: Layers, path: str | Path | None = None, *, activation: Activation = "tanh", force: bool = False
    ) -> dict[str, Any]:
        """Turn a trained network into a brain, or a commander, as a dict. With a path, write that as a file too.

        `layers` has each layer's weights, as (outputs, inputs), and its biases. The activation follows each but the
        last. It replaces an earlier policy, but no other file unless `force` is given.
        """
        return self._any_task.export(layers, path, activation, force)
