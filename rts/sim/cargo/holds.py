"""Who is inside what, and who would fit. Everything here only reads.

A passenger is off the map, and its `carrier` in `world.off_map` is the handle of the unit that holds it. The two always
have one owner. A *place* is a row of `world.off_map`.
"""

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.cargo.components import Cargo
from rts.sim.core.optional import rows_having
from rts.sim.core.world import NO_ROWS, World
from rts.sim.orders.kinds import BOARD, PLAYER_LAYER


def carriers(world: World) -> Array:
    return rows_having(world, Cargo)


def cargo_of(world: World, row: int) -> Cargo | None:
    cargo = world.catalog.prefabs[world.units.kind[row]].get(Cargo)
    return cargo if isinstance(cargo, Cargo) else None


@cached()
def sizes(world: World) -> Array:
    """By kind, the room that it takes up."""
    return np.maximum(world.catalog.takes_supply[: len(world.catalog.prefabs)], 1.0)


@cached()
def admits(world: World, carrier_kind: int) -> Array:
    """By kind, whether that can ever board a carrier of this kind. A carrier cannot, so holds never nest."""
    catalog = world.catalog
    cargo = catalog.prefabs[carrier_kind].get(Cargo)
    if not isinstance(cargo, Cargo):
        return np.zeros(len(catalog.prefabs), bool)
    walks = [bool(prefab.navigation and not prefab.body.flying and not prefab.building) for prefab in catalog.prefabs]
    is_listed = [not cargo.takes or not classes.isdisjoint(cargo.takes) for classes in catalog.classes]
    return np.logical_and(walks, is_listed) & ~catalog.having(Cargo)


def passengers(world: World, rows: Array) -> Array:
    """The places of those inside these units, in the order in which they boarded."""
    table = world.off_map
    if not table.size:
        return NO_ROWS
    places = table.having("carrier")
    return places[is_among(table.carrier[places], world.units.handle[rows])]


def room(world: World, rows: Array) -> Array:
    """Each unit's room when it is empty: 0 for one that is no carrier."""
    return world.units.cargo_room[rows] if len(carriers(world)) else np.zeros(len(rows), np.int64)


def room_used(world: World, rows: Array) -> Array:
    table = world.off_map
    places = passengers(world, rows)
    holders = world.units.rows_of(table.carrier[places])
    return np.bincount(holders, sizes(world)[table.kind[places]], len(world.units))[rows]


def room_left(world: World, carrier: int) -> float:
    rows = np.array([carrier])
    return float(room(world, rows)[0] - room_used(world, rows)[0])


def on_their_way(world: World, carrier: int) -> Array:
    """The rows of the units whose order is to board a carrier."""
    units = world.units
    is_boarding = units.order_kind[:, PLAYER_LAYER] == BOARD
    return np.flatnonzero(is_boarding & (units.order_target[:, PLAYER_LAYER] == units.handle[carrier]))


def fitting(needs: Array, space: float) -> Array:
    """Which of some passengers get in, taking them in turn. A small one may fit after a large one has not."""
    fits = np.zeros(len(needs), bool)
    for place, need in enumerate(needs.tolist()):
        if space < 1:
            break
        if need <= space + EPSILON:
            fits[place] = True
            space -= need
    return fits
