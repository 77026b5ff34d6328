"""The commands by which a player pings the map, and gives resources to an ally. Only its team hears of either.

Both are kept for a while in `world.mission`, because commanders think only now and then.
"""

from collections.abc import Iterable
from typing import TypeVar, get_args

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.announcements import announce
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command
from rts.sim.core.mission_state import Purpose, StoredGift, StoredPing
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.teams.forces import has_forces

Dated = TypeVar("Dated", StoredPing, StoredGift)

_KEPT_TICKS = 30 * TICK_RATE
_MOST_PINGS = 5  # of one player's, in `_PING_TICKS`
_PING_TICKS = 5 * TICK_RATE
_MOST_GIFTS = 100  # that are remembered, of each player's


def recent(world: World, things: Iterable[Dated]) -> list[Dated]:
    return [thing for thing in things if world.tick - thing["tick"] < _KEPT_TICKS]


def can_ping(world: World, player: int, at: Array, purpose: Purpose) -> CommandResult:
    if purpose not in get_args(Purpose) or np.shape(at) != (2,):
        return CommandResult("That is not a ping")
    since = world.tick - _PING_TICKS
    if sum(ping["player"] == player and ping["tick"] > since for ping in world.mission.pings) >= _MOST_PINGS:
        return CommandResult("That is too many pings; wait a moment")
    return YES


@command(predicate=can_ping, for_brains=False)
def ping_team(world: World, issuer: Authority, player: int, at: Array, purpose: Purpose) -> CommandResult:
    if answer := can_ping(world, player, at, purpose):
        ping = StoredPing(tick=world.tick, player=player, at=(float(at[0]), float(at[1])), purpose=purpose)
        world.mission.pings = [*recent(world, world.mission.pings), ping]
        announce(world, "pinged", "", at, player, purpose=purpose)
    return answer


def can_give(world: World, player: int, recipient: int, resource: str, amount: float) -> CommandResult:
    is_ally = recipient in range(world.neutral) and world.team_of[recipient] == world.team_of[player]
    if recipient == player or not is_ally:
        return CommandResult("Gifts are only for allies")
    if world.outcome:
        return CommandResult("The match is over")
    if resource not in world.catalog.resources or not amount > 0:
        return CommandResult("There is nothing to give")
    if not has_forces(world, recipient):
        return CommandResult(f"{world.scene.players[recipient].name} is out of the match")
    if accounts.stock(world, player)[world.catalog.resource(resource)] + EPSILON < amount:
        return CommandResult(f"Not enough {resource.replace('_', ' ')} to give {amount:.15g}")
    return YES


@command(predicate=can_give, for_brains=False)
def give_resource(
    world: World, issuer: Authority, player: int, recipient: int, resource: str, amount: float
) -> CommandResult:
    """A gift does not count as earned."""
    if not (answer := can_give(world, player, recipient, resource, amount)):
        return answer
    stock = accounts.stock(world, player)
    place = world.catalog.resource(resource)
    amount = min(amount, stock.item(place))  # rounding may have left it a hair short
    amounts = np.zeros(len(stock))
    amounts[place] = amount
    accounts.charge(world, player, amounts)
    accounts.refund(world, recipient, amounts)

    _remember(world, StoredGift(tick=world.tick, player=player, recipient=recipient, resource=resource, amount=amount))
    announce(world, "gift", "", player=player, to=world.scene.players[recipient].name, resource=resource, amount=amount)
    return YES


def _remember(world: World, gift: StoredGift) -> None:
    gifts = recent(world, world.mission.gifts)
    own = [earlier for earlier in gifts if earlier["player"] == gift["player"]]
    if len(own) >= _MOST_GIFTS:
        gifts.remove(own[0])
    world.mission.gifts = [*gifts, gift]
