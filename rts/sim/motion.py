"""The only rule that moves units. No unit on the ground is ever on a blocked tile."""

from typing import Any, NamedTuple

import numpy as np

from rts.ecs.table import Array
from rts.kernels import arrival, contacts, crowd
from rts.kernels.codes import RESTING, UNPLANNED
from rts.sim import navigation, placing
from rts.sim.powers import states
from rts.sim.terrain import size_of
from rts.sim.world import World

_CONTACTS_EACH = 8  # to begin with
_NEAR_ENOUGH = 1 / 64  # to a wall that stops a shove


class _Buffers(NamedTuple):
    side: int
    bins: contacts.Bins
    pairs: Array
    scratch: crowd.Scratch
    rested: Array


def move(world: World) -> None:
    if world.is_calm:
        return
    units, room = world.units, world.terrain.room
    rows = units.derived("round", lambda: units.by_age[units.square[units.by_age] == 0].astype(np.uint32))
    if world.shoves.size:
        rows = states.lacking(world, rows, states.DISPLACED)
    size = max(64, 1 << len(units).bit_length())
    most = _CONTACTS_EACH * size
    while True:
        side, bins, pairs, scratch, rested = _buffers(world, size, most)
        count = contacts.find_contacts(world.columns, rows, bins, side, pairs)
        if count < len(pairs):
            break
        most = 2 * len(pairs)
    pairs = pairs[:count]
    bodies, world.moves = world.columns, world.moves + 1
    crowd.walk(bodies, rows, pairs, scratch, room)
    world.is_calm = not crowd.separate(bodies, rows, pairs, scratch, room, world.tick)
    arrival.arrive(world.columns, rows, pairs, rested)


def farthest_open(world: World, rows: Array, goals: Array) -> tuple[Array, Array]:
    """How far each unit gets on the straight way to its goal, and whether a wall stops it."""
    units, ends = world.units, placing.snap(goals)
    flies = units.flying[rows]
    ends[flies] = placing.on_map(world, ends[flies])
    starts, radii = units.position.take(rows, axis=0), units.radius[rows]
    is_stopped = ~(navigation.clear_ways(world, radii, starts, ends) | flies)
    if len(stopped := is_stopped.nonzero()[0]):
        starts, radii, way = starts[stopped], radii[stopped], ends[stopped] - starts[stopped]
        thin = (np.ceil(2 * radii) - 1) / 2 + 0.01  # one that was put against a wall can still leave it
        radii = np.where(navigation.clear_ways(world, radii, starts, starts), radii, thin)
        is_stopped[stopped] = ~navigation.clear_ways(world, radii, starts, ends[stopped])
        reached, spans = starts.copy(), np.abs(way).max(axis=1)
        while np.count_nonzero(is_unsure := spans > _NEAR_ENOUGH):
            way, spans = way / 2, spans / 2
            tried = placing.snap(reached + way)
            is_nearer = is_unsure & navigation.clear_ways(world, radii, starts, tried)
            reached[is_nearer] = tried[is_nearer]
        ends[stopped] = np.where(is_stopped[stopped, None], reached, ends[stopped])
    return ends, is_stopped


def displace(world: World, rows: Array, points: Array) -> None:
    """Put units where `farthest_open` has said that they can go."""
    world.units.position[rows], world.is_calm, world.moves = points, False, world.moves + 1


def evict(world: World, centres: Array, half: float) -> Array:
    """Move those on whom buildings have just risen to open ground. Return those that no longer fit anywhere."""
    units, crushed = world.units, []
    rows = units.by_age[((units.square == 0) & ~units.flying)[units.by_age]]
    for radius in np.unique(units.radius[rows]).tolist():
        alike = rows[units.radius[rows] == radius]
        points, size = units.position[alike], size_of(radius)
        nodes = (points + 1 - (size - 1) / 2).astype(np.int64)
        for row in alike[world.terrain.room[nodes[:, 1], nodes[:, 0]] < size]:
            building = centres[np.abs(centres - units.position[row]).max(axis=1).argmin()]
            try:
                units.position[row] = placing.beside(world, building, half, radius, units.position[row])
            except placing.NoRoomError:  # it is rooted for what is left of the tick, since no path starts in a wall
                units.navigation_speed[row], units.navigation_gait[row] = 0.0, RESTING
                crushed.append(row)
            units.navigation_course[row] = UNPLANNED
    return np.array(crushed, np.int64)


def _buffers(world: World, size: int, most_pairs: int) -> _Buffers:
    """Working memory for the kernels, made again only when it is outgrown."""
    kept: Any = world.caches.get("crowd")
    if kept is None or len(kept.bins.cells) != size or len(kept.pairs) < most_pairs:
        side = 1 << (size.bit_length() // 2)
        (cells, members), first = np.empty((2, size), np.uint32), np.empty(size, np.int32)
        bins = contacts.Bins(np.empty(side * side + 2, np.uint32), cells, members, np.empty((size, 4)))
        pairs = np.empty((most_pairs, 2), np.uint32)
        (before, mark), (eagerness, crush) = np.empty((2, size, 2)), np.empty((2, size))
        links, terms = np.empty((2 * len(pairs), 2), np.int32), np.empty((len(pairs), 2))
        scratch = crowd.Scratch(before, mark, np.empty(size, bool), eagerness, crush, first, links, terms)
        rested = np.zeros(world.terrain.bare.shape, np.int32)
        kept = world.caches["crowd"] = _Buffers(side, bins, pairs, scratch, rested)
    return kept
