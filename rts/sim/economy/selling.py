"""Selling, and the worth of a unit: the price of the prefab that it began as, and all that its upgrades have cost."""

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import events, removal
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts


class Investment(Schema):
    """A unit that has morphed. The rows of those that are gone are dropped when the next is added."""

    unit: int = saved(NOBODY)
    over_price: float = saved(0.0, "its worth, less the price of the prefab that it now is", per_resource=True)


def add_worth(world: World, rows: Array, paid: Array) -> None:
    """Add to the worth of distinct units."""
    table = world.tables["investments"]
    if (is_new := _investments(world, rows) < 0).any():
        is_gone = (world.units.rows_of(table.unit) < 0) & ~is_among(table.unit, world.off_map.unit)
        table.remove(np.flatnonzero(is_gone))
        table.add(int(is_new.sum()), unit=world.units.handle[rows[is_new]])
    table.over_price[_investments(world, rows)] += paid


def _investments(world: World, rows: Array) -> Array:
    """Each unit's row in the table, or -1."""
    table = world.tables["investments"]
    places = np.full(len(world.units) + 1, -1)  # the last one is for units that are gone
    places[world.units.rows_of(table.unit)] = np.arange(len(table))
    return places[rows]


def keep_worth(world: World, rows: Array, kind: int) -> None:
    """These units are about to become another kind, which by itself makes them worth no more and no less."""
    prices = world.catalog.prices
    add_worth(world, rows, prices[world.units.kind[rows]] - prices[kind])


def for_sale(world: World, rows: Array) -> Array:
    """Those of these units that can be sold now."""
    units = world.units
    rows = rows[~np.isnan(_shares(world, rows)) & ~units.unfinished[rows]]
    if world.removals:
        rows = rows[~is_among(units.handle[rows], np.concatenate(world.removals))]
    return rows


def proceeds(world: World, rows: Array) -> Array:
    """(units, resources): what each of some units that are for sale would fetch."""
    worth = world.catalog.prices[world.units.kind[rows]]
    places = _investments(world, rows)
    worth[places >= 0] += world.tables["investments"].over_price[places[places >= 0]]
    return np.maximum(worth, 0.0) * _shares(world, rows)[:, None]


def can_sell(world: World, rows: Array) -> CommandResult:
    if len(for_sale(world, rows)):
        return YES
    sellable = rows[~np.isnan(_shares(world, rows))]
    if not len(sellable):
        return CommandResult("That cannot be sold")
    if world.units.unfinished[sellable].any():
        return CommandResult("It is still under construction; cancel it instead")
    return CommandResult("It is gone already")


def sell(world: World, rows: Array) -> None:
    """Pay for units that are for sale, and have them removed. That refunds their queues and upgrades in full."""
    amounts = proceeds(world, rows)
    for owner, amount in zip(world.units.owner[rows].tolist(), amounts, strict=True):
        accounts.refund(world, owner, amount)
    events.emit(world, "sold", rows, credits=amounts[:, 0].copy())
    removal.mark_for_removal(world, rows)


def _shares(world: World, rows: Array) -> Array:
    """The share of its worth that each unit sells for, or NaN if it cannot be sold."""
    kinds, places = np.unique(world.units.kind[rows], return_inverse=True)
    return np.array([world.catalog.costs[kind].sell for kind in kinds.tolist()], float)[places]
