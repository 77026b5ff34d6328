"""Training queues, research and rally points.

An item is paid for when it joins a queue, and what was paid comes back if it is cancelled or its building falls.

A building with a `reserve` saves up the time for which it is idle, and takes that off the time of its next items.
"""

import math

import numpy as np

from rts.content.placements import MOST_UNITS
from rts.content.validation import PrefabName, ResearchName
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import saved, setting
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.economy.accounts import Price
from rts.sim.morphing import lineage

QUEUE_LENGTH = 8
EMPTY = -1
_QUICKEST_FROM_RESERVE = TICK_RATE // 2  # ticks; so that a brood walks out one by one, and is no heap


class Production(Component, sparse=True):
    """Trains units and carries out research, one item at a time."""

    trains: list[PrefabName] = setting([], "the units that it can train")
    researches: list[ResearchName] = setting([], "the research that it offers")
    reserve: float = setting(0.0, "the most seconds of work that it saves up while idle, to finish later items sooner")

    queue: tuple[int, ...] = saved(
        (EMPTY,) * QUEUE_LENGTH, "items, the one in hand first", least=EMPTY, indexes="items"
    )
    paid: tuple[float, ...] = saved((0.0,) * QUEUE_LENGTH, "what was paid for each of those", per_resource=True)
    due: float = saved(math.inf, "the tick count at which the item in hand is ready")
    spent_until: float = saved(0.0, "with a reserve, the tick up to which its time has gone into finished items")
    rally: tuple[float, float] = saved((0.0, 0.0))
    has_rally: bool = saved(False)


@cached("units.version")
def producers(world: World, player: int, item: int) -> Array:
    """The player's finished buildings that offer an item."""
    rows = accounts.owned(world, player)
    return rows[world.catalog.makers[item][world.units.kind[rows]] & ~world.units.unfinished[rows]]


def queue_lengths(world: World, rows: Array) -> Array:
    return (world.units.production_queue[rows] != EMPTY).sum(axis=1)


def can_produce(world: World, player: int, item: int, among: Array | None = None) -> CommandResult:
    catalog = world.catalog
    rows = _candidates(world, player, item, among)
    if not len(rows):
        return CommandResult(_why_nothing_offers(world, item))
    if catalog.is_research(item):
        finished, coming = accounts.tally(world, player)
        if finished[item] or coming[item]:
            return CommandResult(f"{catalog.title(item)} is already {'researched' if finished[item] else 'under way'}")
    elif catalog.prefabs[item].building:
        return CommandResult(f"{catalog.title(item)} is a building, which a worker has to put up")
    answer = accounts.is_unlocked(world, player, item) and accounts.can_afford(world, player, item)
    if answer and (world.units.production_queue[rows, -1] != EMPTY).all():
        return CommandResult("The queue is full")
    return answer


def enqueue(world: World, player: int, item: int, among: Array | None = None) -> CommandResult:
    """Order an item at whichever building has the shortest queue."""
    if not (answer := can_produce(world, player, item, among)):
        return answer
    rows = _candidates(world, player, item, among)
    lengths = queue_lengths(world, rows)
    row = rows[lengths.argmin()]
    place = lengths.min()
    world.units.production_paid[row, place] = accounts.charge(world, player, world.catalog.prices[item])
    world.units.production_queue[row, place] = item
    if place == 0:
        _start(world, row, world.tick)
    accounts.invalidate_economy(world)
    return YES


def cancel(world: World, row: int, place: int) -> CommandResult:
    """Take an item out of a queue. Places count from 0, and -1 is the last."""
    length = int(queue_lengths(world, np.array([row]))[0])
    if not -length <= place < length:
        return CommandResult("There is nothing to cancel")
    _, paid = _pop(world, row, place % length, world.tick)
    accounts.refund(world, world.units.owner[row], paid)
    return YES


def cancel_all(world: World, rows: Array) -> None:
    for row in rows[world.units.production_queue[rows, 0] != EMPTY]:
        while cancel(world, row, -1):
            pass


def take_ready(world: World) -> list[tuple[int, int, Price]]:
    """Remove the items that are ready by the end of this tick. Return each one's building, itself and its price."""
    units = world.units
    now = world.tick + 1 + EPSILON
    if _soonest(world) > now or units.size >= MOST_UNITS:
        return []
    rows = units.having("has_production")
    rows = rows[units.production_due[rows] <= now]
    if len(saving := rows[units.production_reserve[rows] > 0]):
        units.production_spent_until[saving] += _ticks_in_hand(world, saving)
    return [(row, *_pop(world, row, 0, max(units.production_due[row], world.tick))) for row in rows.tolist()]


def reserves(world: World, rows: Array) -> Array:
    """The seconds of work that each has saved up, less what the item in hand will use."""
    units = world.units
    ticks = world.tick - units.production_spent_until[rows] - _ticks_in_hand(world, rows)
    return (ticks / TICK_RATE).clip(0, units.production_reserve[rows] * ~units.unfinished[rows])


def empty_reserves(world: World, rows: Array) -> None:
    """A new building has saved nothing up."""
    if len(saving := rows[world.units.production_reserve[rows] > 0]):
        world.units.production_spent_until[saving] = world.tick


def _ticks_in_hand(world: World, rows: Array) -> Array:
    """How many ticks of work the first item in each one's queue takes in all."""
    return _ticks_by_item(world)[world.units.production_queue[rows][:, 0]]


@cached()
def _ticks_by_item(world: World) -> Array:
    """A last place, for `EMPTY`, has 0."""
    return np.array([*(cost.time * TICK_RATE for cost in world.catalog.costs), 0.0])


@accounts.cached_economy
def _soonest(world: World) -> float:
    units = world.units
    return min(units.production_due[units.having("has_production")].tolist(), default=math.inf)


@accounts.cached_economy
def active_items(world: World) -> tuple[Array, Array, Array]:
    """The rows of the busy buildings, the tick at which each began its item, and how many ticks that takes."""
    producers = world.units.having("has_production")
    rows = producers[world.units.production_due[producers] < math.inf]
    ticks = np.maximum(_ticks_in_hand(world, rows), 1)
    return rows, world.units.production_due[rows] - ticks, ticks


def _why_nothing_offers(world: World, item: int) -> str:
    catalog = world.catalog
    if not catalog.makers[item].any() and (sources := lineage.sources(world, item)):
        return f"{catalog.title(item)} is not trained, but is an upgrade of {catalog.title(sources[0])}"
    return f"No finished building offers {catalog.title(item)}"


def _candidates(world: World, player: int, item: int, among: Array | None) -> Array:
    rows = producers(world, player, item)
    return rows if among is None else rows[is_among(rows, among)]


def _start(world: World, row: int, since: float) -> None:
    units = world.units
    item = units.production_queue[row, 0]
    ticks = math.inf if item == EMPTY else world.catalog.costs[item].time * TICK_RATE
    due = since + ticks
    if reserve := units.production_reserve[row]:
        began = max(units.production_spent_until[row], since - reserve * TICK_RATE)
        units.production_spent_until[row] = began
        due = max(began + ticks, since + min(ticks, _QUICKEST_FROM_RESERVE))
    units.production_due[row] = due


def _pop(world: World, row: int, place: int, since: float) -> tuple[int, Price]:
    """Take an item out of a queue, and return it with what was paid for it."""
    units = world.units
    queue = units.production_queue[row].tolist()
    prices = units.production_paid[row].tolist()
    item = queue.pop(place)
    paid = np.array(prices.pop(place))
    units.production_queue[row] = [*queue, EMPTY]
    units.production_paid[row] = [*prices, np.zeros_like(paid)]
    if place == 0:
        _start(world, row, since)
    accounts.invalidate_economy(world)
    return item, paid
