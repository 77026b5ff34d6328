"""Credits, supply and prerequisites: what things cost, and whether a player can have them."""

from operator import add, mul

import numpy as np

from rts.content.validation import Prerequisite
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Schema, Stat, saved, setting
from rts.engine.ecs.table import Array
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World

cached_economy = cached("units.version", "economy_version")
"""Keeps a function's answers until the units, a queue or a site changes."""


class Cost(Component):
    """What it takes to train or build one."""

    credits: float = setting(0.0, "paid when it is ordered, and given back if that is cancelled")
    supply: float = setting(0.0, "taken up from when it is ordered until it dies")
    time: float = setting(0.0, "seconds of training, or of one worker's building")
    requires: list[Prerequisite] = setting([], "finished buildings or research that the player must have")


class Supply(Component, sparse=True):
    """Raises its owner's supply cap."""

    provides: float = setting(doc="how much")


class Income(Component, sparse=True):
    """Earns credits for its owner."""

    rate: float = setting(doc="credits a second", stat=Stat(is_cached=True))


class Account(Schema):
    """Each player's columns. `researched` has a place for each of the scene's research."""

    credits: float = saved(0.0)
    earned: float = saved(0.0, "all income so far: loads, buildings' income, bounties and rewards")
    credits_from_scripts: float = saved(0.0, "what scripts have added, less what they have taken")
    spawned: int = saved(0)
    kills: int = saved(0)
    losses: int = saved(0)


def earn(world: World) -> None:
    if len(rows := world.units.having("income_rate")):
        units = world.units
        rows = rows[~units.unfinished[rows]]
        totals = np.bincount(
            units.owner[rows], units.income_rate[rows] * SLOW_TICK_PERIOD / TICK_RATE, len(world.players)
        )
        world.players.credits[:] += totals
        world.players.earned[:] += totals


def grant(world: World, player: int, amount: float) -> None:
    """A reward, which counts as earned. A negative one takes credits away, down to 0."""
    world.players.credits[player] = max(world.players.credits[player] + amount, 0.0)
    world.players.earned[player] += max(amount, 0.0)


def charge(world: World, player: int, item: int) -> float:
    """Take an item's price, and return it. The caller keeps it for a refund, because a reload can change prices."""
    price = world.catalog.costs[item].credits
    world.players.credits[player] = max(world.players.credits[player] - price, 0.0)
    return price


def refund(world: World, player: int, paid: float) -> None:
    world.players.credits[player] += paid


def assume_list_prices(world: World) -> None:
    """For state from a release that kept no record of what was paid: all that is on order cost what it does now."""
    units, sites = world.units, world.sites
    prices = np.array([*(cost.credits for cost in world.catalog.costs), 0.0])  # the last is for a queue's empty places
    units.production_paid[:] = prices[units.production_queue]
    units.building_paid[:] = prices[units.kind] * units.unfinished
    sites.paid[:] = prices[sites.kind]


def owned(world: World, player: int) -> Array:
    return world.units.where("owner", player)


def invalidate_economy(world: World) -> None:
    """Whoever changes a queue or a site calls this."""
    world.economy_version += 1


@cached_economy
def tally(world: World, player: int) -> tuple[list[int], list[int]]:
    """By item, how many the player has finished, and how many more are paid for."""
    units, sites, size = world.units, world.sites, len(world.catalog.names)
    rows = owned(world, player)
    unfinished, kinds, queues = units.unfinished[rows], units.kind[rows], units.production_queue.take(rows, 0).ravel()
    finished = np.bincount(kinds[~unfinished], minlength=size)
    finished[len(world.catalog.prefabs) :] = world.players.researched[player]
    coming = (kinds[unfinished], queues[queues >= 0], sites.kind[sites.owner == player])
    return finished.tolist(), np.bincount(np.concatenate(coming), minlength=size).tolist()


@cached_economy
def supply(world: World, player: int) -> tuple[float, float]:
    """The supply that a player uses, counting what is on order, and the cap."""
    (finished, coming), catalog = tally(world, player), world.catalog
    used = sum(map(mul, catalog.takes_supply, map(add, finished, coming)))
    cap = sum(map(mul, catalog.gives_supply, finished))
    return used, min(cap, world.scene.keys.supply_limit)


def can_afford(world: World, player: int, item: int) -> CommandResult:
    """Whether the player has the credits and the supply."""
    cost, credits = world.catalog.costs[item], world.players.credits.item(player)
    if credits + EPSILON < cost.credits:
        return _cannot_afford(world, item)
    if cost.supply:
        used, cap = supply(world, player)
        if used + cost.supply > cap + EPSILON:
            at_limit = cap >= world.scene.keys.supply_limit
            return CommandResult("Supply is at its limit" if at_limit else "Not enough supply")
    return YES


@cached()
def _cannot_afford(world: World, item: int) -> CommandResult:
    return CommandResult(f"Not enough credits: {world.catalog.title(item)} costs {world.catalog.costs[item].credits:g}")


@cached_economy
def is_unlocked(world: World, player: int, item: int) -> CommandResult:
    catalog = world.catalog
    needed = [catalog.item(name) for name in catalog.costs[item].requires]
    if missing := [catalog.title(other) for other in needed if not tally(world, player)[0][other]]:
        return CommandResult(f"{catalog.title(item)} requires {' and '.join(missing)}")
    return YES
