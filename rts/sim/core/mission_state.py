"""What scripts have told the players, and what allies have told each other."""

from typing import Any, Literal, TypedDict

from rts.engine.ecs.schema import Schema, saved
from rts.sim.hud.state import Reply, StoredButton, StoredChoice, StoredCounter

Purpose = Literal["look", "attack", "defend"]


class StoredPing(TypedDict):
    tick: int
    player: int
    at: tuple[float, float]
    purpose: Purpose


class StoredGift(TypedDict):
    tick: int
    player: int
    recipient: int
    resource: str
    amount: float


class MissionState(Schema):
    objectives: dict[str, dict[str, Any]] = saved({}, "by name: the `text`, and the `state`")
    player_titles: dict[str, str] = saved({}, "by player, what it is called on screen")
    log: list[tuple[int, str]] = saved([], "the latest announcements, each with its tick")
    counters: dict[str, StoredCounter] = saved({}, "by name")
    buttons: dict[str, StoredButton] = saved({}, "by name")
    choices: dict[str, StoredChoice] = saved({}, "by question, those that are still to be made")
    replies: list[Reply] = saved([], "the presses and answers whose steps run in the next tick")
    replying: int | None = saved(None, "while such a step runs, the player who replied")
    pings: list[StoredPing] = saved([], "the latest that players have made")
    gifts: list[StoredGift] = saved([], "the latest")
