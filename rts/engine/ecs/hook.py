"""Hooks that scripts add: functions that are called when something happens to units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

HookKind = Literal["on_spawn", "modify_damage", "on_remove", "on_change_owner"]


@dataclass(frozen=True)
class Hook:
    kind: HookKind
    run: Callable[..., object]


def modify_damage(function: Callable[..., object], /) -> Hook:
    """Call `function(game, units, amount)` before hits change health. It returns what each unit is to lose.

    `units` are those that are hit, and `amount` is each one's total after armour. Healing is not part of it.
    """
    return Hook("modify_damage", function)


def on_spawn(function: Callable[..., object], /) -> Hook:
    """Call `function(game, units)` with units that have just been placed, spawned, trained, founded or revived."""
    return Hook("on_spawn", function)


def on_remove(function: Callable[..., object], /) -> Hook:
    """Call `function(game, units)` with units that are about to leave the match, while they can still be read."""
    return Hook("on_remove", function)


def on_change_owner(function: Callable[..., object], /) -> Hook:
    """Call `function(game, units)` with units that have just been given to another player."""
    return Hook("on_change_owner", function)
