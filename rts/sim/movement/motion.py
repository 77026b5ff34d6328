"""The only rule that moves units. No unit on the ground is ever on a blocked tile."""

from functools import cached_property

import numpy as np

from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.table import Array
from rts.engine.pathing.geometry import node_shift
from rts.engine.sets import is_among
from rts.engine.threads import chunks, side_by_side
from rts.sim.core import spawn_placement
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.movement.kernels import arrival, broadphase, islands, motion
from rts.sim.movement.kernels.arrival import Camps
from rts.sim.movement.kernels.avoidance import Bodies
from rts.sim.movement.kernels.broadphase import CELLS_A_UNIT, SPARE_CELLS, SPARE_CONTACTS, Bins, Contacts
from rts.sim.movement.kernels.islands import Islands
from rts.sim.movement.modes import IDLE, UNPLANNED
from rts.sim.movement.terrain import size_of

_CONTACTS_EACH = 8  # to begin with
_NEAR_ENOUGH = 1 / 64  # to a wall that stops a shove


class _Buffers:
    """Working memory for the kernels, for as many units as the table has room for."""

    def __init__(self, world: World) -> None:
        units = world.columns.length
        self.bins = Bins.zeros(CELLS_A_UNIT * units + SPARE_CELLS)
        self.bodies = Bodies.zeros(units)
        self.contacts = Contacts.zeros(_CONTACTS_EACH * units)
        self.shares: list[tuple[Array, Contacts]] = []  # for each thread, its bodies and their contacts
        tiles = world.terrain.static_walkable.shape
        nodes = world.terrain.room.size
        self.camps = Camps(
            np.zeros(tiles, np.int32), np.zeros(tiles, np.int32), np.empty(nodes, np.int32), np.zeros(nodes, bool)
        )

    @cached_property
    def islands(self) -> Islands:
        return Islands.zeros(self.bodies.length)

    def make_more_room(self) -> None:
        self.contacts = Contacts.zeros(2 * self.contacts.length)
        self.shares.clear()

    def make_shares(self, count: int) -> None:
        """Each has room for everything, but memory that is never touched costs nothing."""
        while len(self.shares) < count:
            self.shares.append((np.zeros(self.bodies.length, np.uint32), Contacts.zeros(self.contacts.length)))


@cached("columns.length", agrees=interchangeable)
def _buffers(world: World) -> _Buffers:
    return _Buffers(world)


def move(world: World) -> None:
    if world.movement_asleep:
        return
    kept = _buffers(world)
    moved: int
    units = world.units
    room = world.terrain.room
    if units.size >= world.fewest_for_threads and world.threads > 1:
        moved = _move_on_threads(world, kept)
    else:
        while (
            moved := motion.move_all(
                world.columns, units.spawn_order, kept.bins, kept.contacts, kept.bodies, room, kept.camps, world.tick
            )
        ) == motion.NO_ROOM:
            kept.make_more_room()
    world.movement_asleep = not moved
    world.position_version += 1


def _move_on_threads(world: World, kept: _Buffers) -> bool:
    """The steps of the kernel `move_all`. Return whether anyone has moved."""
    columns = world.columns
    bodies, side = broadphase.sort_into_cells(columns, world.units.spawn_order, kept.bins)
    threads = world.threads_for(bodies)
    pairs = _find_islands(world, kept, bodies, side, threads)
    moved = _move_islands(world, kept, bodies, pairs, threads)
    arrival.stop_at_camps(columns, kept.bins, bodies, kept.contacts, pairs, kept.bodies, world.terrain.room, kept.camps)
    return moved


def _find_islands(world: World, kept: _Buffers, bodies: int, side: int, threads: int) -> int:
    """Find the contacts, each thread in its own stretch of them, and deal out the islands. Return how many pairs."""

    def find(part: tuple[slice, slice]) -> int:
        own, stretch = part
        return broadphase.find_contacts(
            world.columns, kept.bins, side, own.start, own.stop, kept.contacts, stretch.start, stretch.stop
        )

    while True:
        stretches = chunks(kept.contacts.length - SPARE_CONTACTS, threads)
        ends = side_by_side(find, list(zip(chunks(bodies, threads), stretches, strict=True)), threads)
        if all(end < stretch.stop for end, stretch in zip(ends, stretches, strict=True)):
            break
        kept.make_more_room()
    islands.start_islands(kept.bins, bodies, kept.islands)
    pairs = 0
    for end, stretch in zip(ends, stretches, strict=True):
        pairs = islands.join_islands(kept.contacts, stretch.start, end, pairs, kept.islands)
    islands.deal_islands(kept.bins, bodies, kept.islands, threads)
    return pairs


def _move_islands(world: World, kept: _Buffers, bodies: int, pairs: int, threads: int) -> bool:
    """Return whether anyone has moved."""

    def move_share(share: int) -> bool:
        rows, contacts = kept.shares[share]
        count, own_pairs = islands.take_share(
            kept.bins, bodies, kept.contacts, pairs, kept.islands, share, rows, contacts
        )
        return motion.move(world.columns, rows, count, contacts, own_pairs, kept.bodies, world.terrain.room, world.tick)

    kept.make_shares(threads)
    return any(side_by_side(move_share, range(threads), threads))


def farthest_open(world: World, rows: Array, goals: Array) -> tuple[Array, Array]:
    """How far each unit gets on the straight way to its goal, and whether a wall stops it."""
    units = world.units
    ends = spawn_placement.snap(goals)
    flies = units.flying[rows]
    if np.count_nonzero(flies):
        ends[flies] = spawn_placement.on_map(world, ends[flies])
    starts = units.position.take(rows, axis=0)
    radii = units.radius[rows]
    is_stopped = ~(navigation.clear_ways(world, radii, starts, ends) | flies)
    if len(stopped := is_stopped.nonzero()[0]):
        starts, radii, way = starts[stopped], radii[stopped], ends[stopped] - starts[stopped]
        thin = 1 - node_shift(np.ceil(2 * radii)) + 0.01  # one that was put against a wall can still leave it
        radii = np.where(navigation.clear_ways(world, radii, starts, starts), radii, thin)
        is_stopped[stopped] = ~navigation.clear_ways(world, radii, starts, ends[stopped])
        reached = starts.copy()
        spans = np.abs(way).max(axis=1)
        while np.count_nonzero(is_unsure := spans > _NEAR_ENOUGH):
            way = way / 2
            spans = spans / 2
            tried = spawn_placement.snap(reached + way)
            is_nearer = is_unsure & navigation.clear_ways(world, radii, starts, tried)
            reached[is_nearer] = tried[is_nearer]
        ends[stopped] = np.where(is_stopped[stopped, None], reached, ends[stopped])
    return ends, is_stopped


def displace(world: World, rows: Array, points: Array) -> None:
    """Put units where `farthest_open` has said that they can go."""
    world.units.position[rows] = points
    world.movement_asleep = False
    world.position_version = world.position_version + 1


def evict(world: World, centres: Array, half: float) -> Array:
    """Move those on whom buildings have just risen to open ground. Return those that no longer fit anywhere."""
    units = world.units
    crushed = []
    rows = units.spawn_order[((units.half_extent == 0) & ~units.flying)[units.spawn_order]]
    if world.shoves.size:  # those in a leap find their own ground as they land
        rows = rows[~is_among(units.handle[rows], world.shoves.unit[world.shoves.airborne])]
    for radius in sorted(set(units.radius[rows].tolist())):
        alike = rows[units.radius[rows] == radius]
        points = units.position[alike]
        size = size_of(radius)
        nodes = (points + node_shift(size)).astype(np.int64)
        for row in alike[world.terrain.room[nodes[:, 1], nodes[:, 0]] < size]:
            building = centres[np.abs(centres - units.position[row]).max(axis=1).argmin()]
            try:
                units.position[row] = spawn_placement.beside(world, building, half, radius, units.position[row])
            except (
                spawn_placement.NoRoomError
            ):  # it is rooted for what is left of the tick, since no path starts in a wall
                units.navigation_speed[row] = 0.0
                units.navigation_move_state[row] = IDLE
                crushed.append(row)
            units.navigation_path_mode[row] = UNPLANNED
    return np.array(crushed, np.int64)
