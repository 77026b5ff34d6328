"""Counters, buttons and choices: how a scenario sets them, and how a player reads them and replies."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from rts.api import arguments
from rts.api.steps import method_name
from rts.content.diagnostics import CREDITS, quote
from rts.content.symbols import SYMBOLS
from rts.engine.constants import EPSILON, TICK_RATE
from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.hud import commands
from rts.sim.hud.state import Call, StoredButton, StoredChoice, StoredCounter

MOST_COUNTERS = 100
MOST_BUTTONS = 100
MOST_CHOICES = 100
MOST_OPTIONS = 9
_LONGEST_WAIT = 1e9  # seconds
_LARGEST_WHOLE = 2**63 - 1


class Button(NamedTuple):
    label: str
    cost: Mapping[str, float]
    """By resource."""
    is_enabled: bool


class Question(NamedTuple):
    """A choice that is still to be made."""

    options: list[str]
    default: str
    seconds: float | None
    """Until the default is taken. None if there is no limit."""


class ScenarioHud:
    """A scenario's side."""

    _world: World

    def counter(
        self, name: str, value: float | str, *, icon: str = "", to: str | None = None, show: bool = True
    ) -> None:
        """Show a number, or a few words, under a name. With `show=False` it is only in results, as a statistic."""
        world = self._world
        name = _name(name, "counter", world.mission.counters, MOST_COUNTERS)
        counter = StoredCounter(
            value=_value(value), icon=_icon(world, icon), team=_team(world, to), is_shown=bool(show)
        )
        if world.mission.counters.get(name) != counter:
            commands.set_counter(world, SCENARIO, name, counter)

    def remove_counter(self, name: str) -> None:
        """Take a counter away, if it is there."""
        commands.set_counter(self._world, SCENARIO, arguments.text(name), None)

    @property
    def counters(self) -> dict[str, float | str]:
        """Each counter's value, by name."""
        return {name: counter["value"] for name, counter in self._world.mission.counters.items()}

    def button(
        self,
        label: str,
        then: Callable[..., object] | None = None,
        *args: object,
        name: str | None = None,
        cost: float | Mapping[str, float] = 0,
        tip: str = "",
        icon: str = "",
        to: str | None = None,
        enabled: bool = True,
        once: bool = False,
    ) -> None:
        """Add a button, or replace the one that has this name, which by default is the label.

        A press takes the `cost` from the player, and the script's step `then(game, *args)` runs in the next tick.
        """
        world = self._world
        name = _name(label if name is None else name, "button", world.mission.buttons, MOST_BUTTONS)
        button = StoredButton(
            label=arguments.text(label),
            tip=arguments.text(tip),
            icon=_icon(world, icon),
            team=_team(world, to),
            cost=_cost(world, cost),
            is_enabled=bool(enabled),
            is_once=bool(once),
            then=_call(then, args),
        )
        if world.mission.buttons.get(name) != button:
            commands.set_button(world, SCENARIO, name, button)

    def remove_button(self, name: str) -> None:
        """Take a button away, if it is there."""
        commands.set_button(self._world, SCENARIO, arguments.text(name), None)

    @property
    def buttons(self) -> dict[str, Button]:
        return _buttons(self._world, None)

    def choose(
        self,
        question: str,
        options: Iterable[str] | Mapping[str, str],
        then: Callable[..., object] | None = None,
        *args: object,
        to: str | None = None,
        seconds: float | None = None,
        default: str | None = None,
    ) -> None:
        """Ask the players to choose. The script goes on with `then(game, option, *args)` after the first answer.

        A dict of options gives each a description. After `seconds`, the `default` is taken, which is the first.
        """
        world = self._world
        question = _name(question, "choice", world.mission.choices, MOST_CHOICES)
        if question in world.mission.choices:
            raise ValueError(f"{quote(question)} is being asked already; word this one differently, or withdraw that")
        described = _options(options)
        due = None
        if seconds is not None:
            seconds = min(arguments.amount(seconds, "seconds"), _LONGEST_WAIT)
            due = world.tick + max(math.ceil(seconds * TICK_RATE - EPSILON), 1)
        default = next(iter(described)) if default is None else arguments.text(default)
        choice = StoredChoice(
            options=described,
            default=arguments.one_of(default, described, "option"),
            team=_team(world, to),
            asked=world.tick,
            due=due,
            then=_call(then, args),
        )
        commands.set_choice(world, SCENARIO, question, choice)

    def remove_choice(self, question: str) -> None:
        """Withdraw a choice, if it is still open. Its step is not called."""
        commands.set_choice(self._world, SCENARIO, arguments.text(question), None)

    @property
    def choices(self) -> dict[str, Question]:
        """Those that are still to be made, by question, the oldest first."""
        return _choices(self._world, None)

    @property
    def pressed_by(self) -> str | None:
        """In the step of a button or a choice, the player who pressed or chose. None if a default was taken."""
        player = self._world.mission.replying
        return None if player is None else self._world.scene.players[player].name


class PlayerHud:
    """A player's side. It has only what is meant for the player's team."""

    _world: World
    _player: int
    _authority: Authority

    @property
    def counters(self) -> dict[str, float | str]:
        """The values of the counters that the scenario shows it, by name."""
        return {
            name: counter["value"]
            for name, counter in self._world.mission.counters.items()
            if counter["is_shown"] and commands.is_for(self._world, counter["team"], self._player)
        }

    @property
    def buttons(self) -> dict[str, Button]:
        """The scenario's buttons, by name."""
        return _buttons(self._world, self._player)

    def can_press(self, name: str) -> CommandResult:
        return commands.can_press(self._world, self._player, arguments.text(name))

    def press(self, name: str) -> CommandResult:
        """Press one of the scenario's buttons, and pay its cost."""
        return commands.press(self._world, self._authority, self._player, arguments.text(name))

    @property
    def choices(self) -> dict[str, Question]:
        """What the scenario is asking it, by question, the oldest first."""
        return _choices(self._world, self._player)

    def answer(self, option: str, *, question: str | None = None) -> CommandResult:
        """Make a choice: by default, the oldest that has this option."""
        option = arguments.text(option)
        if question is None:
            choices = self.choices
            fitting = [asked for asked, choice in choices.items() if option in choice.options]
            question = next(iter(fitting or choices), "")
        return commands.answer(self._world, self._authority, self._player, arguments.text(question), option)


def _buttons(world: World, player: int | None) -> dict[str, Button]:
    return {
        name: Button(button["label"], dict(button["cost"]), button["is_enabled"])
        for name, button in world.mission.buttons.items()
        if player is None or commands.is_for(world, button["team"], player)
    }


def _choices(world: World, player: int | None) -> dict[str, Question]:
    choices = {}
    for question, choice in world.mission.choices.items():
        if player is None or commands.is_for(world, choice["team"], player):
            seconds = None if choice["due"] is None else max(choice["due"] - world.tick, 0) / TICK_RATE
            choices[question] = Question(list(choice["options"]), choice["default"], seconds)
    return choices


def _name(name: str, kind: str, known: Mapping[str, object], most: int) -> str:
    name = arguments.text(name)
    if not name.strip():
        raise ValueError(f"a {kind} needs a name")
    if name not in known and len(known) >= most:
        raise ValueError(f"the limit is {most} {kind}s; use a name again, or call remove_{kind}")
    return name


def _value(value: object) -> float | str:
    if isinstance(value, str):
        return arguments.text(value)
    if isinstance(value, Integral | np.bool_):
        if abs(int(value)) <= _LARGEST_WHOLE:
            return int(value)
    elif isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise ValueError(f"a counter's value should be text, or a finite number that fits in 64 bits, not {quote(value)}")


def _icon(world: World, icon: str) -> str:
    if arguments.text(icon):
        arguments.one_of(icon, (*world.scene.prefabs, *SYMBOLS), "icon")
    return str(icon)


def _team(world: World, player: str | None) -> int | None:
    return None if player is None else world.team_of.item(arguments.player(world, player))


def _cost(world: World, cost: float | Mapping[str, float]) -> dict[str, float]:
    amounts = cost if isinstance(cost, Mapping) else {CREDITS: cost}
    checked = {
        str(arguments.one_of(resource, world.catalog.resources, "resource")): arguments.amount(amount, "a cost")
        for resource, amount in amounts.items()
    }
    return {resource: amount for resource, amount in checked.items() if amount}


def _options(options: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    if isinstance(options, str | set | frozenset) or not isinstance(options, Iterable):
        raise TypeError(f'the options should be a list, such as ["Gold", "Lives"], or a dict, not {quote(options)}')
    pairs = list(options.items()) if isinstance(options, Mapping) else [(option, "") for option in options]
    described = {arguments.text(option): arguments.text(description) for option, description in pairs}
    if not 1 <= len(pairs) <= MOST_OPTIONS or len(described) < len(pairs):
        raise ValueError(f"a choice has from 1 to {MOST_OPTIONS} options, all different")
    return described


def _call(then: Callable[..., object] | None, args: tuple[object, ...]) -> Call | None:
    if then is None:
        return None
    method = method_name(then, "`then`")
    script = then.__self__  # type: ignore[attr-defined]
    return Call(script=type(script).__name__, method=method, args=tuple(map(_constant, args)))


def _constant(value: object) -> object:
    """A step may be called many times, so it gets nothing that it could change."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        return tuple(map(_constant, value))
    if value is None or type(value) in (bool, int, float, str):
        return value
    raise TypeError(f"this step can be passed numbers, text and tuples; keep {quote(value)} in a saved() field instead")
