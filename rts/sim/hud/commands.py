"""The commands by which a scenario sets its counters, buttons and choices, and by which players reply.

A reply is paid for and announced at once. The script's step waits in `world.mission.replies` for the next tick.
"""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from rts.sim.core.announcements import announce
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, scenario_power
from rts.sim.core.constants import EVERYONE
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.hud.state import Call, Reply, StoredButton, StoredChoice, StoredCounter

T = TypeVar("T")


@scenario_power()
def set_counter(world: World, name: str, counter: StoredCounter | None) -> None:
    world.mission.counters = _changed(world.mission.counters, name, counter)


@scenario_power()
def set_button(world: World, name: str, button: StoredButton | None) -> None:
    world.mission.buttons = _changed(world.mission.buttons, name, button)


@scenario_power()
def set_choice(world: World, question: str, choice: StoredChoice | None) -> None:
    world.mission.choices = _changed(world.mission.choices, question, choice)
    world.wake_systems()
    if choice:
        announce(world, "asked", "", name=question, teams=_audience(choice))


def is_for(world: World, team: int | None, player: int) -> bool:
    return team is None or team == world.team_of.item(player)


def can_press(world: World, player: int, name: str) -> CommandResult:
    button = world.mission.buttons.get(name)
    if button is None or not is_for(world, button["team"], player):
        return CommandResult(f"There is no button called {name}")
    if world.outcome:
        return CommandResult("The match is over")
    if not button["is_enabled"]:
        return CommandResult(f"{button['label']} cannot be used now")
    # Its step has not run yet, and may be about to raise its price or to take it away.
    if any(reply["name"] == name and reply["player"] == player for reply in world.mission.replies):
        return CommandResult(f"{button['label']} has just been pressed")
    return accounts.can_pay(world, player, _price(world, button), button["label"])


@command(predicate=can_press, for_brains=False)
def press(world: World, issuer: Authority, player: int, name: str) -> CommandResult:
    if answer := can_press(world, player, name):
        button = world.mission.buttons[name]
        accounts.charge(world, player, _price(world, button))
        if button["is_once"]:
            world.mission.buttons = _changed(world.mission.buttons, name, None)
        announce(world, "pressed", "", player=player, name=name)
        _reply(world, name, player, button["then"])
    return answer


def can_answer(world: World, player: int, question: str, option: str) -> CommandResult:
    choice = world.mission.choices.get(question)
    if choice is None or not is_for(world, choice["team"], player):
        return CommandResult("There is no such choice to make")
    if world.outcome:
        return CommandResult("The match is over")
    return YES if option in choice["options"] else CommandResult(f"{option} is not one of the options")


@command(predicate=can_answer, for_brains=False)
def answer(world: World, issuer: Authority, player: int, question: str, option: str) -> CommandResult:
    if result := can_answer(world, player, question, option):
        settle_choice(world, question, option, player)
    return result


def settle_choice(world: World, question: str, option: str, player: int | None) -> None:
    """Close a choice with a player's answer, or with nobody's."""
    choice = world.mission.choices[question]
    world.mission.choices = _changed(world.mission.choices, question, None)
    announce(world, "chosen", "", player=player, teams=_audience(choice), name=question, option=option)
    if then := choice["then"]:
        _reply(
            world, question, player, Call(script=then["script"], method=then["method"], args=(option, *then["args"]))
        )


def _audience(choice: StoredChoice) -> int:
    return EVERYONE if choice["team"] is None else 1 << choice["team"]


def _reply(world: World, name: str, player: int | None, then: Call | None) -> None:
    if then:
        world.mission.replies.append(Reply(name=name, player=player, then=then))


def _price(world: World, button: StoredButton) -> accounts.Price:
    return np.array([button["cost"].get(resource, 0.0) for resource in world.catalog.resources])


def _changed(things: Mapping[str, T], name: str, thing: T | None) -> dict[str, T]:
    """A copy with one thing set in its place, or with None left out."""
    if thing is None:
        return {other: kept for other, kept in things.items() if other != name}
    return {**things, name: thing}
