"""What scripts have told the players."""

from typing import Any

from rts.engine.ecs.schema import Schema, saved
from rts.sim.hud.state import Reply, StoredButton, StoredChoice, StoredCounter


class MissionState(Schema):
    objectives: dict[str, dict[str, Any]] = saved({}, "by name: the `text`, and the `state`")
    log: list[tuple[int, str]] = saved([], "the latest announcements, each with its tick")
    counters: dict[str, StoredCounter] = saved({}, "by name")
    buttons: dict[str, StoredButton] = saved({}, "by name")
    choices: dict[str, StoredChoice] = saved({}, "by question, those that are still to be made")
    replies: list[Reply] = saved([], "the presses and answers whose steps run in the next tick")
    replying: int | None = saved(None, "while such a step runs, the player who replied")
