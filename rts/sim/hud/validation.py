"""Checks on counters, buttons and choices that came from a save or a replay. Each raises a `ValueError`."""

import math
from collections.abc import Iterable, Mapping

from rts.sim.hud.state import Call, Reply, StoredButton, StoredChoice, StoredCounter


def check_counters(counters: Mapping[str, StoredCounter], teams: int) -> None:
    for name, counter in counters.items():
        is_sound = isinstance(counter["value"], str) or _are_finite(counter["value"])
        is_sound &= _are_text(name, counter["icon"]) and isinstance(counter["is_shown"], bool)
        _require("counter", is_sound and _is_seat(counter["team"], teams))


def check_buttons(buttons: Mapping[str, StoredButton], teams: int) -> None:
    for name, button in buttons.items():
        is_sound = _are_text(name, button["label"], button["tip"], button["icon"], *button["cost"])
        is_sound &= _are_finite(*button["cost"].values()) and min(button["cost"].values(), default=0) >= 0
        is_sound &= isinstance(button["is_enabled"], bool) and isinstance(button["is_once"], bool)
        _require("button", is_sound and _is_seat(button["team"], teams) and _is_call(button["then"]))


def check_choices(choices: Mapping[str, StoredChoice], teams: int) -> None:
    for question, choice in choices.items():
        options = choice["options"]
        is_sound = _are_text(question, *options, *options.values()) and choice["default"] in options
        is_sound &= _are_finite(choice["asked"], choice["due"] or 0)
        _require("choice", is_sound and _is_seat(choice["team"], teams) and _is_call(choice["then"]))


def check_replies(replies: Iterable[Reply], players: int) -> None:
    for reply in replies:
        is_sound = _are_text(reply["name"]) and _is_seat(reply["player"], players)
        _require("press", is_sound and reply["then"] is not None and _is_call(reply["then"]))


def _are_text(*values: object) -> bool:
    return all(isinstance(value, str) for value in values)


def _are_finite(*values: object) -> bool:
    return all(isinstance(value, int | float) and abs(value) < math.inf for value in values)


def _is_seat(number: int | None, count: int) -> bool:
    return number is None or (type(number) is int and 0 <= number < count)


def _is_call(then: Call | None) -> bool:
    return then is None or (_are_text(then["script"], then["method"]) and isinstance(then["args"], tuple))


def _require(kind: str, is_sound: bool) -> None:
    if not is_sound:
        raise ValueError(f"a script's {kind} holds an impossible value")
