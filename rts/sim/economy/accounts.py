"""Resources, supply and prerequisites: what things cost, and whether a player can have them."""

import math
from typing import TypeAlias

import numpy as np

from rts.content.diagnostics import CREDITS
from rts.content.resources import OtherResources
from rts.content.scene import Scene
from rts.content.validation import Prerequisite, ResourceName
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import ColumnDefaults, Component
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, Stat, saved, setting
from rts.engine.ecs.table import Array
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy.kernels import tallies
from rts.sim.morphing import lineage

Price: TypeAlias = Array
"""An amount of each of the scene's resources, credits first. An item's is `world.catalog.prices[item]`, and a column
that keeps one is declared with `saved(0.0, per_resource=True)`."""

cached_economy = cached("units.version", "economy_version")
"""Keeps a function's answers until the units, a queue or a site changes."""


class Cost(Component):
    """What it takes to train or build one."""

    credits: float = setting(0.0, "paid when it is ordered, and given back if that is cancelled")
    resources: OtherResources = setting({}, "the same in other resources, which can also be written as `gas = 10`")
    supply: float = setting(0.0, "taken up from when it is ordered until it dies")
    time: float = setting(0.0, "seconds of training, or of one worker's building")
    requires: list[Prerequisite] = setting([], "finished buildings or research that the player must have")
    sell: float | None = setting(None, "the share of all that was paid that `sell` returns; default: no sale", most=1)


class Supply(Component, sparse=True):
    """Raises its owner's supply cap."""

    provides: float = setting(doc="how much")


class Income(Component, sparse=True):
    """Earns credits, or another resource, for its owner."""

    rate: float = setting(doc="how much a second", stat=Stat(is_cached=True))
    kind: ResourceName = setting(CREDITS, "the resource that it earns")


class Account(Schema):
    """Each player's columns. `researched` has a place for each of the scene's research."""

    credits: float = saved(0.0)
    earned: float = saved(0.0, "all income so far: loads, buildings' income, bounties and rewards")
    credits_from_scripts: float = saved(0.0, "what scripts have added, less what they have taken")
    spawned: int = saved(0, least=0, most=2**48)
    kills: int = saved(0, least=0, most=2**48)
    losses: int = saved(0, least=0, most=2**48)


def stock_columns(scene: Scene) -> ColumnDefaults:
    """Each player's columns for the resources besides credits. They match the three that credits have."""
    names = ("resources", "resources_earned", "resources_from_scripts")
    return {name: np.zeros(len(scene.resources) - 1) for name in names}


def stock(world: World, player: int) -> Price:
    """What a player has of each resource."""
    players = world.players
    return np.array([players.credits.item(player), *players.resources[player].tolist()])


def stock_without_scripts(world: World, player: int) -> Price:
    """What a player would have if scripts had given and taken nothing."""
    players = world.players
    from_scripts = np.append(players.credits_from_scripts[player], players.resources_from_scripts[player])
    return np.maximum(stock(world, player) - from_scripts, 0.0)


def earn(world: World) -> Dormancy | None:
    if not len(world.units.having("income_rate")):
        return DORMANT
    pay_all(world, _incomes(world))
    return None


@cached("units.version")
def _incomes(world: World) -> Array:
    """By player and then by resource, what one beat brings in."""
    units = world.units
    rows = units.having("income_rate")
    rows = rows[~units.unfinished[rows]]
    width = len(world.catalog.resources)
    places = units.owner[rows] * width + _income_resources(world)[units.kind[rows]]
    amounts = units.income_rate[rows] * SLOW_TICK_PERIOD / TICK_RATE
    return np.bincount(places, amounts, len(world.players) * width).reshape(-1, width)


@cached()
def _income_resources(world: World) -> Array:
    """By kind, the resource that it earns."""
    catalog = world.catalog
    return np.array([catalog.resource(prefab.income.kind) if prefab.income else 0 for prefab in catalog.prefabs])


def pay_all(world: World, incomes: Array) -> None:
    """Give every player its income, from a (players, resources) array."""
    players = world.players
    players.credits[:] += incomes[:, 0]
    players.earned[:] += incomes[:, 0]
    if incomes.shape[1] > 1:
        players.resources[:] += incomes[:, 1:]
        players.resources_earned[:] += incomes[:, 1:]


def grant(world: World, player: int, amounts: Price) -> None:
    """A reward, which counts as earned. A negative amount takes some away, down to 0."""
    _add(world, player, amounts)
    world.players.earned[player] += max(amounts[0], 0.0)
    world.players.resources_earned[player] += np.maximum(amounts[1:], 0.0)


def can_pay(world: World, player: int, price: Price, title: str) -> CommandResult:
    """Whether the player has a price. The refusal names each resource that is short, and the thing by its title."""
    is_short = stock(world, player) + EPSILON < price
    return (
        too_dear(world, price, is_short, title) if np.count_nonzero(is_short) else _within_budget(world, player, price)
    )


def _within_budget(world: World, player: int, price: Price) -> CommandResult:
    """Whether a price leaves what the player's commander is holding for a stronger wish."""
    budget = world.budget
    if budget is None or budget.held is None or budget.player != player:
        return YES
    if not np.count_nonzero((stock(world, player) - budget.held + EPSILON < price) & (price > 0)):
        return YES
    budget.is_held_back = True
    return CommandResult(f"Saving up for {budget.held_for}")


def save_for(world: World, player: int, price: Price, title: str) -> CommandResult:
    """`can_pay`. If the answer is no, and the player's commander is thinking, the price is held until it has done."""
    answer = can_pay(world, player, price, title)
    budget = world.budget
    if not answer and budget and budget.player == player:
        budget.held = price if budget.held is None else budget.held + price
        budget.held_for = budget.held_for or title
        budget.is_saving = True
    return answer


def too_dear(world: World, price: Price, is_short: Array, title: str) -> CommandResult:
    """The refusal for a price, given which of its resources are short."""
    names = [world.catalog.resources[place].replace("_", " ") for place in is_short.nonzero()[0].tolist()]
    amounts = [f"{amount:g}" for amount in price[is_short].tolist()]
    if len(names) > 1:
        amounts = [f"{amount} {name}" for amount, name in zip(amounts, names, strict=True)]
    return CommandResult(f"Not enough {' or '.join(names)}: {title} costs {' and '.join(amounts)}")


def charge(world: World, player: int, price: Price) -> Price:
    """Take a price, and return it. The caller keeps it for a refund, because a reload can change prices."""
    _add(world, player, -price)
    return price


def refund(world: World, player: int, paid: Price) -> None:
    """Give back all or part of what was charged. It does not count as earned."""
    _add(world, player, paid)


def _add(world: World, player: int, amounts: Price) -> None:
    players = world.players
    players.credits[player] = max(players.credits[player] + amounts[0], 0.0)
    if len(amounts) > 1:
        players.resources[player] = np.maximum(players.resources[player] + amounts[1:], 0.0)


def assume_list_prices(world: World) -> None:
    """For state from a release that kept no record of what was paid: all that is on order cost what it does now."""
    units = world.units
    sites = world.sites
    prices = np.pad(world.catalog.prices, ((0, 1), (0, 0)))  # the row of zeros is for a queue's empty places
    units.production_paid[:] = prices[units.production_queue]
    units.building_paid[:] = prices[units.kind] * units.unfinished[:, None]
    sites.paid[:] = prices[sites.kind]


def owned(world: World, player: int) -> Array:
    return world.units.where("owner", player)


def invalidate_economy(world: World) -> None:
    """Whoever changes a queue or a site calls this."""
    world.economy_version += 1


def tally(world: World, player: int) -> tuple[list[int], list[int]]:
    """By item, how many the player has finished, and how many more are paid for."""
    return _tallies(world)[player]


@cached_economy
def _tallies(world: World) -> list[tuple[list[int], list[int]]]:
    """`tally` for all players at once."""
    units = world.units
    sites = world.sites
    done, paid = np.zeros((2, len(world.team_of), len(world.catalog.names)), np.int64)
    production = units.side_tables["production"]
    queues = production.buffers["production_queue"]
    tallies.count_units(world.columns, units.size, production.links(), queues, done, paid)
    if (away := world.off_map).size:  # passengers count, and fallen heroes do not
        np.add.at(done, (away.owner, away.kind), away.carrier != NOBODY)
    for owner, kind in zip(sites.owner.tolist(), sites.kind.tolist(), strict=True):
        paid[owner, kind] += 1
    if (morphs := world.tables["morphs"]).size:
        np.add.at(paid, (units.owner[units.rows_of(morphs.unit)], morphs.into), 1)
    done[:, len(world.catalog.prefabs) :] = world.players.researched
    return list(zip(done.tolist(), paid.tolist(), strict=True))


@cached_economy
def supply(world: World, player: int) -> tuple[float, float]:
    """The supply that a player uses, counting what is on order, and the cap."""
    finished, coming = tally(world, player)
    takers, givers = _supply_terms(world)
    used = sum([takes * (finished[item] + coming[item]) for item, takes in takers], 0.0)
    if world.tables["morphs"].size:
        used -= _counted_twice(world, player)
    cap = sum([gives * finished[kind] for kind, gives in givers], 0.0)
    return used, min(cap, world.scene.keys.supply_limit)


@cached()
def _supply_terms(world: World) -> list[list[tuple[int, float]]]:
    """The items that take any supply, and those that give any, each with how much."""
    amounts = world.catalog.takes_supply, world.catalog.gives_supply
    return [[(item, amount) for item, amount in enumerate(by_item) if amount] for by_item in amounts]


def _counted_twice(world: World, player: int) -> float:
    """A unit in mid-morph takes up the supply of what it is or of what it will be, whichever is more."""
    morphs = world.tables["morphs"]
    takes = np.array(world.catalog.takes_supply)
    rows = world.units.rows_of(morphs.unit)
    lesser = np.minimum(takes[world.units.kind[rows]], takes[morphs.into])
    return math.fsum(lesser[world.units.owner[rows] == player])


def lacks_supply(world: World, cap: float) -> CommandResult:
    return CommandResult("Supply is at its limit" if cap >= world.scene.keys.supply_limit else "Not enough supply")


def can_afford(world: World, player: int, item: int) -> CommandResult:
    """Whether the player has the resources and the supply."""
    cost = world.catalog.costs[item]
    credits = world.players.credits.item(player)
    if cost.resources:
        if not (answer := can_pay(world, player, world.catalog.prices[item], world.catalog.title(item))):
            return answer
    elif credits + EPSILON < cost.credits:  # commanders ask this very often, so it goes without arrays
        return _lacks_credits(world, item)
    elif world.budget and not (answer := _within_budget(world, player, world.catalog.prices[item])):
        return answer
    if cost.supply:
        used, cap = supply(world, player)
        if used + cost.supply > cap + EPSILON:
            return lacks_supply(world, cap)
    return YES


@cached()
def _lacks_credits(world: World, item: int) -> CommandResult:
    price = world.catalog.prices[item]
    return too_dear(world, price, price > 0, world.catalog.title(item))


@cached_economy
def is_unlocked(world: World, player: int, item: int) -> CommandResult:
    catalog = world.catalog
    needed = [catalog.item(name) for name in catalog.costs[item].requires]
    if missing := [catalog.title(other) for other in needed if not _meets(world, player, other)]:
        return CommandResult(f"{catalog.title(item)} requires {' and '.join(missing)}")
    return YES


def _meets(world: World, player: int, item: int) -> bool:
    """Whether the player has a prerequisite, or something that it can be upgraded into."""
    finished = tally(world, player)[0]
    return bool(finished[item]) or any(finished[kind] for kind in lineage.descendants(world, item))
