"""Getting in and out. The `orders` system walks units up to their carriers, and this takes them off the map.

It runs first in a slow tick, when no system holds rows, and just before the fog is brought up to date.
"""

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import states
from rts.sim.cargo import holds
from rts.sim.core import events, nearby, off_map, spawn_placement
from rts.sim.core.constants import BOARDING_GAP
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.orders import orders
from rts.sim.orders.kinds import BOARD, LOAD, MOVE, NO_ORDER, PLAYER_LAYER, UNLOAD
from rts.sim.orders.orders import Order

LONGEST_DROP = 2.0  # how far from under a flyer its passengers may land, in tiles
NO_GROUND = "There is no ground to unload on"


def update(world: World) -> Dormancy | None:
    if world.off_map.size:
        for handle in _overloaded(world):
            _shed(world, world.units.rows_of(np.array([handle])).item())
    if not len(holds.carriers(world)):
        return DORMANT
    units = world.units
    given = units.order_kind[:, PLAYER_LAYER]
    if not len(rows := ((given == BOARD) | (given == UNLOAD) | (given == LOAD)).nonzero()[0]):
        return None
    rows = states.lacking(world, rows[units.handle[rows].argsort()], states.HALTED)
    boarders = rows[(given[rows] == BOARD) & units.order_at_work[rows]]
    loaded = [row for row in rows[given[rows] == LOAD].tolist() if not len(holds.on_their_way(world, row))]
    for carrier in rows[given[rows] == UNLOAD].tolist():
        _unload(world, carrier)  # this only adds rows
    if loaded:
        orders.finish(world, np.array(loaded))
    if len(boarders):
        _board(world, boarders)
    return None


def _board(world: World, rows: Array) -> None:
    """These units are beside their carriers, or as near as they can get."""
    units = world.units
    targets = units.order_target[rows, PLAYER_LAYER]
    entering = []
    for handle in dict.fromkeys(targets.tolist()):
        carrier = units.rows_of(np.array([handle])).item()
        if carrier >= 0:
            entering.append(_let_in(world, rows[targets == handle], carrier))
    if entering and len(rows := np.concatenate(entering)):
        carriers = units.order_target[rows, PLAYER_LAYER]
        events.emit(world, "boarded", rows, source=carriers)
        off_map.take_off(world, rows, carriers)
        world.last_activity = world.tick


def _let_in(world: World, rows: Array, carrier: int) -> Array:
    """Return those that get in now. The rest wait for the carrier to fetch them, or give up."""
    units = world.units
    title = world.catalog.title(units.kind[carrier])
    is_welcome = holds.admits(world, int(units.kind[carrier]))[units.kind[rows]]
    is_welcome &= units.owner[rows] == units.owner[carrier]
    _refuse(world, rows[~is_welcome], f"It cannot board {title}")
    rows = rows[is_welcome]
    is_near = nearby.gaps(world, rows, np.full(len(rows), carrier)) <= BOARDING_GAP
    near = rows[is_near]
    fits = holds.fitting(holds.sizes(world)[units.kind[near]], holds.room_left(world, carrier))
    _refuse(world, near[~fits], f"{title} is full")
    if len(cut_off := rows[~is_near]):
        _fetch(world, cut_off, carrier)
    return near[fits]


def _fetch(world: World, rows: Array, carrier: int) -> None:
    """A flyer that is idle, or waiting for them, goes to those who cannot walk to it."""
    units = world.units
    is_idle = units.order_kind[carrier, PLAYER_LAYER] in (NO_ORDER, LOAD)
    if is_idle and units.flying[carrier] and units.navigation_speed[carrier]:
        point = units.position[rows[0]].copy()
        orders.put_first(world, np.array([carrier]), Order(MOVE, point, point))
    elif is_idle or not units.navigation_speed[carrier]:
        _refuse(world, rows, f"It cannot get to {world.catalog.title(units.kind[carrier])}")


def _refuse(world: World, rows: Array, reason: str) -> None:
    if len(rows):
        events.emit(world, "refused", rows, reason=reason)
        orders.finish(world, rows)


def _unload(world: World, carrier: int) -> None:
    """Carry out an order to unload. Its target is one passenger, or `NOBODY` for all."""
    units = world.units
    rows = np.array([carrier])
    places = holds.passengers(world, rows)
    if (chosen := units.order_target[carrier, PLAYER_LAYER]) != NOBODY:
        places = places[world.off_map.unit[places] == chosen]
    point = units.order_point[carrier, PLAYER_LAYER].copy()
    if len(places) and not has_ground(world, carrier, places, units.position[carrier]):
        _refuse(world, rows, NO_GROUND)
        return
    orders.finish(world, rows)
    is_sent_on = not units.navigation_speed[carrier] and (point != units.position[carrier]).any()
    out = let_out(world, carrier, places, point)
    if is_sent_on and len(out):
        orders.give(world, out, Order(MOVE, point, point, arrive_radius=float(np.sqrt(len(out)))))


def has_ground(world: World, carrier: int, places: Array, at: Array) -> bool:
    """Whether these passengers could land from a flyer that is over a point. Any other carrier stands on some."""
    if not world.units.flying[carrier]:
        return True
    widest = max(world.catalog.prefabs[kind].body.radius for kind in world.off_map.kind[places].tolist())
    try:
        ground = spawn_placement.nearest_open(world, at, widest)
    except spawn_placement.NoRoomError:
        return False
    return bool(lengths((ground - at)[None])[0] <= LONGEST_DROP)


def let_out(world: World, carrier: int, places: Array, toward: Array) -> Array:
    """Put passengers on the ground round their carrier, or at a building's side. Return their rows."""
    units = world.units
    centre = units.position[carrier].copy()
    half = float(units.half_extent[carrier])

    def points_for(kind: int, alike: Array) -> Array:
        radius = world.catalog.prefabs[kind].body.radius
        door = spawn_placement.beside(world, centre, half, radius, toward) if half else centre
        return spawn_placement.spots(world, door, len(alike), radius, flying=False)

    rows = off_map.bring_back(world, places, points_for)
    events.emit(world, "unloaded", rows, source=np.full(len(rows), units.handle[carrier]))
    return rows


@cached("units.version")
def _overloaded(world: World) -> list[int]:
    """The handles of those that hold more than they can, as one that has morphed or lost a buff may."""
    units = world.units
    rows = units.live_rows(np.unique(world.off_map.carrier))
    return units.handle[rows[holds.room_used(world, rows) > holds.room(world, rows) + EPSILON]].tolist()


def _shed(world: World, carrier: int) -> None:
    """The last to have boarded get out."""
    rows = np.array([carrier])
    places = holds.passengers(world, rows)
    stays = holds.fitting(holds.sizes(world)[world.off_map.kind[places]], float(holds.room(world, rows)[0]))
    let_out(world, carrier, places[~stays], world.units.position[carrier].copy())
