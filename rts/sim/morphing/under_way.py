"""The table of the morphs that are under way. What was paid comes back unless the morph is completed."""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array, Table
from rts.engine.sets import is_among
from rts.sim.abilities import states
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.economy.accounts import Price
from rts.sim.orders import orders


def table_of(world: World) -> Table:
    return world.tables["morphs"]


def among(world: World, rows: Array) -> Array:
    """Those of these units that are morphing."""
    return rows[world.units.states[rows] & states.MORPHING != 0]


def entries_of(world: World, rows: Array) -> Array:
    """The table's rows for those of these units that are morphing, oldest first."""
    table = table_of(world)
    return table.spawn_order[is_among(table.unit[table.spawn_order], world.units.handle[rows])]


def begin(world: World, rows: Array, kind: int, seconds: float, paid: Price) -> None:
    units = world.units
    world.bring_in_abilities()  # which has the rules look at units' states
    orders.break_casts(world, rows)
    units.states[rows] |= states.MORPHING
    due = world.tick + seconds * TICK_RATE
    table_of(world).add(len(rows), unit=units.handle[rows], into=kind, began=world.tick, due=due, paid=paid)
    accounts.invalidate_economy(world)


def end(world: World, entries: Array) -> None:
    table = table_of(world)
    world.units.states[world.units.rows_of(table.unit[entries])] &= ~states.MORPHING
    table.remove(entries)
    world.movement_asleep = False
    accounts.invalidate_economy(world)


def cancel(world: World, rows: Array) -> None:
    """Call off these units' morphs, if they have any, and give the price back."""
    table = table_of(world)
    if table.size and len(entries := entries_of(world, rows)):
        owners = world.units.owner[world.units.rows_of(table.unit[entries])]
        for owner, paid in zip(owners.tolist(), table.paid[entries], strict=True):
            accounts.refund(world, owner, paid)
        end(world, entries)


def progress(world: World) -> tuple[Array, Array]:
    """The rows of the units that are morphing, and how far each has got, from 0 to 1."""
    table = table_of(world)
    shares = (world.tick - table.began) / np.maximum(table.due - table.began, 1)
    return world.units.rows_of(table.unit), shares.clip(0, 1)
