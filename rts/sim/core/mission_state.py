"""What scripts have told the players."""

from typing import Any

from rts.engine.ecs.schema import Schema, saved


class MissionState(Schema):
    objectives: dict[str, dict[str, Any]] = saved({}, "by name: the `text`, and the `state`")
    log: list[tuple[int, str]] = saved([], "the latest announcements, each with its tick")
