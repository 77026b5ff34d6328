"""Counters, buttons and choices, as `world.mission` holds them.

The dicts that hold them are replaced and never changed, so whoever keeps one can tell a change with `is`.
"""

from typing import TypedDict


class Call(TypedDict):
    """A step of a script, by name."""

    script: str
    method: str
    args: tuple[object, ...]


class StoredCounter(TypedDict):
    value: float | str
    icon: str
    team: int | None
    """Who is shown it. None is everyone."""
    is_shown: bool


class StoredButton(TypedDict):
    label: str
    tip: str
    icon: str
    team: int | None
    cost: dict[str, float]
    is_enabled: bool
    is_once: bool
    then: Call | None


class StoredChoice(TypedDict):
    options: dict[str, str]
    """Each with its description."""
    default: str
    team: int | None
    asked: int
    """The tick."""
    due: int | None
    """The tick at which the default is taken."""
    then: Call | None


class Reply(TypedDict):
    """A press or an answer, whose step is to run in the next tick."""

    name: str
    player: int | None
    """None if a choice's default was taken."""
    then: Call
