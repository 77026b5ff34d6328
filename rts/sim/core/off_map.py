"""Units that are alive and off the map: heroes that wait to respawn, passengers, and whatever else has been taken off.

Such a unit has a row in `world.off_map` and none in `world.units`, so no system sees it. Its handle is reserved, and
is the same when it comes back. Features hear of its going through the removal hook, and of its return through the spawn
hook. A feature's `left_behind` names the columns that mean nothing off the map, and those start afresh.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import removal, spawn_placement, spawning, stats
from rts.sim.core.world import World


class OffMap(Schema):
    """The columns of `world.off_map`, besides those that it copies from the units."""

    unit: int = saved(NOBODY)
    returns: float = saved(math.inf, "the tick at which a fallen hero is back; the rest wait until they are put back")
    carrier: int = saved(NOBODY, "the unit that it is inside")


def fallen(world: World) -> Array:
    """The places in `world.off_map` of the heroes that wait to respawn, in the order in which they fell."""
    table = world.off_map
    return table.spawn_order[np.isfinite(table.returns[table.spawn_order])]


def is_leaving(world: World, rows: Array) -> bool:
    """For a removal hook: whether these units are being taken off the map, and are not dying."""
    return bool(world.off_map.size and len(rows)) and world.units.handle[rows[0]] in world.off_map.unit


def keep_fallen(world: World, rows: Array, returns: Array) -> None:
    """Keep a place for these dying units, with the columns that survive death."""
    _copy(world, rows, _reserve(world, rows, returns), world.lasting_columns)


def take_off(world: World, rows: Array, carriers: Array | int = NOBODY) -> None:
    """This moves rows, so it may be called only when no system holds any."""
    if len(rows):
        places = _reserve(world, rows, math.inf)
        world.off_map.carrier[places] = carriers
        removal.remove(world, rows, after_hooks=partial(_copy, world, rows, places, _carried_columns(world)))


def put_back(world: World, handles: Array, at: Array) -> None:
    """Put those of these units that were taken off the map back on it, packed round a point."""
    table = world.off_map
    places = table.spawn_order[(is_among(table.unit, handles) & np.isinf(table.returns))[table.spawn_order]]

    def points_for(kind: int, alike: Array) -> Array:
        return spawning.points_round(world, kind, len(alike), at)

    bring_back(world, places, points_for)


def bring_back(world: World, places: Array, points_for: Callable[[int, Array], Array]) -> Array:
    """Put back units that were taken off the map, and return their rows. `points_for(kind, places)` says where."""
    return _bring_back(world, places, _carried_columns(world), points_for)


def revive(world: World, places: Array, homes: Callable[[Array], Array]) -> Array:
    """Bring fallen units back, and return their rows. `homes` gives a point for each of some places."""

    def points_for(kind: int, alike: Array) -> Array:
        body = world.catalog.prefabs[kind].body
        if body.flying:
            return homes(alike)
        return np.array([spawn_placement.nearest_open(world, home, body.radius) for home in homes(alike)])

    return _bring_back(world, places, world.lasting_columns, points_for)


def release(world: World, places: Array) -> None:
    """Give up these places in `world.off_map`. A unit that has not come back is then gone for good."""
    world.off_map.remove(places)
    world.units.reserve_slots(world.off_map.unit)


def change(world: World, handles: Array, at: Array | None) -> None:
    """Take units off the map or, given a point, put them back. Inside a tick, that waits for the tick's end."""
    if world.in_tick:
        world.map_changes.append((handles.copy(), at if at is None else at.copy()))
    else:
        _make_change(world, handles, at)


def make_waiting_changes(world: World) -> None:
    """Those that hooks ask for meanwhile wait for the next tick, so two hooks cannot set each other off for ever."""
    waiting = world.map_changes
    world.map_changes = []
    for handles, at in waiting:
        _make_change(world, handles, at)


def _make_change(world: World, handles: Array, at: Array | None) -> None:
    if at is None:
        take_off(world, world.units.live_rows(handles))
    else:
        put_back(world, handles, at)
    spawning.report_units_changed(world)


def _carried_columns(world: World) -> list[str]:
    return [name for name in world.off_map.defaults if name != "handle" and name in world.units.defaults]


def _reserve(world: World, rows: Array, returns: Array | float) -> Array:
    places = world.off_map.add(len(rows), unit=world.units.handle[rows], returns=returns)
    world.units.reserve_slots(world.off_map.unit)
    return places


def _copy(world: World, rows: Array, places: Array, columns: Iterable[str]) -> None:
    for name in columns:
        world.off_map[name][places] = world.units[name][rows]


def _bring_back(world: World, places: Array, columns: list[str], points_for: Callable[[int, Array], Array]) -> Array:
    """Each is made from its prefab as that is now, and is then given the columns that it took with it."""
    table = world.off_map
    units = world.units
    kinds = len(world.catalog.prefabs)
    handles = table.unit[places]
    entries = table.handle[places]  # places move as others come back
    pairs = table.owner[places] * kinds + table.kind[places]
    for pair in np.unique(pairs).tolist():
        player, kind = divmod(pair, kinds)
        alike = table.rows_of(entries[pairs == pair])
        points = points_for(kind, alike)
        state = {name: table[name][alike] for name in columns} | {"handle": table.unit[alike]}
        table.remove(alike)
        spawning.create(world, kind, player, points, state=state)
        units.reserve_slots(table.unit)
    rows = units.rows_of(handles)
    stats.refresh(world, rows)
    return rows
