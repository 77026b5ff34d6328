"""Upgrades: the morphs that a player orders, which have a price, take time, and can be refused.

Room is checked when the order is given, and again when the time is up. A new building has to keep the same rules as
one that a worker puts up, unless it covers the same ground as before.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.table import Array
from rts.sim.abilities import states
from rts.sim.abilities.effect import groups
from rts.sim.core import events
from rts.sim.core.catalog import Catalog
from rts.sim.core.placement_grid import PlacementGrid
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts, building_placement, selling
from rts.sim.economy.accounts import Price
from rts.sim.morphing import morphs, relocation, room, under_way
from rts.sim.morphing.components import Morph
from rts.sim.movement.terrain import footprint
from rts.spatial.arrays import smallest

UNABLE = states.STUNNED | states.DISPLACED | states.MORPHING
"""The states in which a unit cannot begin an upgrade."""


class Terms(NamedTuple):
    """What it takes for one unit to become another kind."""

    price: Price
    supply: float
    """How much more it takes up than it did."""
    seconds: float
    is_free: bool


class Verdict(NamedTuple):
    """For units of one owner and kind: those that can start, and the rest with the reason why not."""

    able: Array
    refused: list[tuple[Array, str]]


def choices(catalog: Catalog, kind: int) -> list[str]:
    """What a kind can be told to become. It may have inherited its own name, which is left out."""
    prefab = catalog.prefabs[kind]
    morph = prefab.get(Morph)
    return [name for name in morph.choices if name != prefab.name] if isinstance(morph, Morph) else []


def terms(catalog: Catalog, old: int, kind: int) -> Terms:
    morph = catalog.prefabs[old].get(Morph)
    supply = max(catalog.takes_supply[kind] - catalog.takes_supply[old], 0.0)
    if morph and catalog.names[kind] in morph.free:
        return Terms(np.zeros_like(catalog.prices[kind]), supply, morph.time or 0.0, True)
    return Terms(catalog.prices[kind], supply, catalog.costs[kind].time, False)


def can_upgrade(world: World, rows: Array, kind: int, *, only_free: bool) -> CommandResult:
    """Whether any of these units could start now."""
    reasons = []
    for verdict in _verdicts(world, rows, kind, only_free):
        if len(verdict.able):
            return YES
        reasons += [reason for _, reason in verdict.refused]
    return CommandResult(reasons[0] if reasons else _why_none_is_ready(world, rows, kind))


def upgrade(world: World, rows: Array, kind: int, *, only_free: bool) -> CommandResult:
    """Start as many of these units as can be paid for, taking those of one kind in the order given."""
    started = 0
    refused = []
    for verdict in _verdicts(world, rows, kind, only_free):
        refused += verdict.refused
        if len(able := verdict.able):
            deal = terms(world.catalog, int(world.units.kind[able[0]]), kind)
            accounts.charge(world, int(world.units.owner[able[0]]), deal.price * len(able))
            under_way.begin(world, able, kind, deal.seconds, deal.price)
            started += len(able)
    if not started and not refused:
        return CommandResult(_why_none_is_ready(world, rows, kind))
    return relocation.answer(world, started, refused)


def update(world: World) -> None:
    if under_way.table_of(world).size and _next_due(world) <= world.tick + 1 + EPSILON:
        complete_due(world, world.tick + 1)


@accounts.cached_economy
def _next_due(world: World) -> float:
    return smallest(under_way.table_of(world).due)


def complete_due(world: World, now: int) -> None:
    table = under_way.table_of(world)
    due = table.spawn_order[table.due[table.spawn_order] <= now + EPSILON]
    rows = world.units.rows_of(table.unit[due])
    kinds = len(world.catalog.prefabs)
    pairs = world.units.kind[rows] * kinds + table.into[due]
    for pair in dict.fromkeys(pairs.tolist()):
        old, kind = divmod(pair, kinds)
        alike = rows[pairs == pair]
        # A new footprint may take the ground that the next one needs.
        for batch in alike[:, None] if _takes_new_ground(world, old, kind) else [alike]:
            _complete(world, batch, old, kind)


def _complete(world: World, rows: Array, old: int, kind: int) -> None:
    points, fits = room.after_morph(world, rows, kind)
    reason = morphs.no_room(world, kind)
    if fits[0] and _takes_new_ground(world, old, kind):
        plan = building_placement.true_grid(world, int(world.units.owner[rows[0]]))
        reason = _can_place(world, plan, rows[0], kind, points[0]).reason
        fits[0] = not reason
    if not fits.all():
        under_way.cancel(world, rows[~fits])
        events.emit(world, "refused", rows[~fits], reason=reason)
    if fits.any():
        table = under_way.table_of(world)
        entries = under_way.entries_of(world, rows[fits])
        selling.add_worth(world, world.units.rows_of(table.unit[entries]), table.paid[entries])
        under_way.end(world, entries)
        morphs.transform(world, rows[fits], kind, points[fits])


def _offering(world: World, rows: Array, kind: int) -> Array:
    """Those of the units whose prefab can become a kind."""
    kinds = world.units.kind[rows]
    name = world.catalog.names[kind]
    return rows[np.isin(kinds, [old for old in np.unique(kinds).tolist() if name in choices(world.catalog, old)])]


def _why_none_is_ready(world: World, rows: Array, kind: int) -> str:
    rows = _offering(world, rows, kind)
    if not len(rows):
        return f"None of those units can become {world.catalog.title(kind)}"
    if world.units.unfinished[rows].all():
        return "It is still under construction"
    return "It is already upgrading" if len(under_way.among(world, rows)) else "It cannot act"


def _verdicts(world: World, rows: Array, kind: int, only_free: bool) -> Iterator[Verdict]:
    """Each is worked out when it is asked for, so it allows for what has been spent on the ones before."""
    units = world.units
    rows = _offering(world, rows, kind)
    rows = states.lacking(world, rows[~units.unfinished[rows]], UNABLE)
    for player, theirs in groups(units.owner[rows]):
        for old, places in groups(units.kind[rows[theirs]]):
            alike = rows[theirs[places]]
            deal = terms(world.catalog, old, kind)
            if only_free and not deal.is_free:
                yield Verdict(alike[:0], [(alike, "A brain can order only a free morph")])
            elif not (answer := _is_unlocked(world, player, kind, deal)):
                yield Verdict(alike[:0], [(alike, answer.reason)])
            else:
                yield _verdict(world, alike, player, kind, deal)


def _verdict(world: World, rows: Array, player: int, kind: int, deal: Terms) -> Verdict:
    count, shortage = _affordable(world, player, kind, deal, len(rows))
    if not count:
        return Verdict(rows[:0], [(rows, shortage)])
    points, fits = room.after_morph(world, rows, kind)
    refused = [] if fits.all() else [(rows[~fits], morphs.no_room(world, kind))]
    if _takes_new_ground(world, int(world.units.kind[rows[0]]), kind):
        plan = building_placement.known_grid(world, player)
        for place in fits.nonzero()[0]:
            if not (answer := _can_place(world, plan, rows[place], kind, points[place])):
                fits[place] = False
                refused.append((rows[[place]], answer.reason))
    rows = rows[fits]
    if len(rows) > count:
        refused.append((rows[count:], shortage))
    return Verdict(rows[:count], refused)


def _is_unlocked(world: World, player: int, kind: int, deal: Terms) -> CommandResult:
    """A free morph needs only research, so that a gun can still pack up after the factory that made it has fallen."""
    if not deal.is_free:
        return accounts.is_unlocked(world, player, kind)
    catalog = world.catalog
    for item in map(catalog.item, catalog.costs[kind].requires):
        if catalog.is_research(item) and not accounts.tally(world, player)[0][item]:
            return CommandResult(f"{catalog.title(kind)} requires {catalog.title(item)}")
    return YES


def _affordable(world: World, player: int, kind: int, deal: Terms, wanted: int) -> tuple[int, str]:
    """How many of so many morphs a player can have, and why not one more."""
    is_needed = deal.price > 0
    stock = accounts.stock(world, player) + EPSILON
    count = int((stock[is_needed] / deal.price[is_needed]).min(initial=wanted))
    is_short = stock - count * deal.price < deal.price
    reason = accounts.too_dear(world, deal.price, is_short, world.catalog.title(kind)).reason if count < wanted else ""
    if deal.supply:
        used, cap = accounts.supply(world, player)
        if (fitting := int(max(cap + EPSILON - used, 0) / deal.supply)) < count:
            return fitting, accounts.lacks_supply(world, cap).reason
    return count, reason


def _takes_new_ground(world: World, old: int, kind: int) -> bool:
    return bool(world.catalog.prefabs[kind].building) and not room.keeps_footprint(world, old, kind)


def _can_place(world: World, plan: PlacementGrid, row: int, kind: int, centre: Array) -> CommandResult:
    """The rules for a new building, on ground from which the unit itself has gone."""
    units = world.units
    is_open = plan.is_open.copy()
    is_itself = (plan.centres == units.position[row]).all(axis=1) & (plan.kinds == units.kind[row])
    for half in plan.halves[is_itself]:
        own = footprint(units.position[row], half)
        is_open[own] = world.terrain.static_walkable[own]
    others = ~is_itself
    plan = plan._replace(
        is_open=is_open, centres=plan.centres[others], halves=plan.halves[others], kinds=plan.kinds[others]
    )
    return building_placement.can_place(world, plan, kind, centre)
