"""The ground as walkers meet it: the map's tiles, less those under buildings.

Everything here follows from the map and the buildings, and is computed when first needed. See
`rts.engine.pathing.geometry` for `room`, sizes and nodes.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.pathing import flow_field, jps
from rts.engine.pathing.costs import STEP

FIELD_MEMORY = 256 * 2**20
_BYTES_A_NODE = 8
_MOST_FIELDS = 64
_LARGE_MAP = 256**2  # tiles; on a smaller one, measuring it all again is as quick as measuring round a change
_MOST_PATCHES = 16  # footprints at once
_DETOUR = 24  # how far from a change to look for a way round it

Tiles = tuple[slice, slice]
"""Rows and columns."""


def size_of(radius: float) -> int:
    """How many tiles wide a gap has to be for a body."""
    return math.ceil(2 * radius)


def footprint(centre: Sequence[float] | Array, half: float) -> Tiles:
    """The rows and columns of the tiles under a square."""
    left, top = round(centre[0] - half), round(centre[1] - half)
    return slice(max(top, 0), max(top + size_of(half), 0)), slice(max(left, 0), max(left + size_of(half), 0))


def label_regions(is_open: Array) -> Array:
    """Number the connected parts of open ground from 1. Diagonals connect nothing that sides do not."""
    from scipy import ndimage

    return ndimage.label(is_open)[0]


def _relabel(regions: Array, fits: Array) -> bool:
    """Bring a window on the regions up to date, where only nodes inside its rim have changed.

    Return False if the window cannot tell that every region is still whole and apart, and still starts at the same
    node. The last decides its number.
    """
    before = label_regions(regions > 0)
    after = label_regions(fits)
    labels, firsts = np.unique(after, return_index=True)
    old_labels, old_firsts = np.unique(before, return_index=True)
    if not np.array_equal(firsts[labels > 0], old_firsts[old_labels > 0]):
        return False
    if not np.array_equal(before[[0, -1]], after[[0, -1]]) or not np.array_equal(before[:, [0, -1]], after[:, [0, -1]]):
        return False
    regions[:] = np.append(0, regions.flat[firsts[labels > 0]])[after]
    return True


def _widened(tiles: Tiles, before: int, after: int) -> Tiles:
    rows, columns = (slice(max(span.start - before, 0), span.stop + after) for span in tiles)
    return rows, columns


class FlowField:
    """The distance to the nearest of some distinct goals, from every node that has been asked about so far."""

    def __init__(self, ground: "NavGrid", *goals: int) -> None:
        nodes = len(ground.passable)
        self._ground = ground
        # Pages that the wave never reaches are never touched, and so take no memory.
        queues = np.empty((3, nodes), np.int32)
        spent = np.empty(2 * nodes, np.int32)
        spent[0] = 0
        lengths = np.array([len(goals), 0, 0])
        self._wave = flow_field.Wavefront(np.zeros(nodes, np.int32), queues, lengths, spent, np.zeros(1, np.int64))
        self._wave.cost[list(goals)] = 1
        queues[0, : len(goals)] = goals
        self.last_used = 0  # by its ground's clock

    def reach(self, nodes: Array, allowance: int = 2**62) -> int:
        """Spread to the nodes, or everywhere if there are none. See `fields.spread`."""
        return flow_field.spread(self._wave, self._ground.passable, self._ground.width, nodes, allowance)

    @property
    def expiry(self) -> int:
        """When it is to make room, by its ground's clock. The more nodes it has cost, the longer it is kept."""
        return self.last_used + int(self._wave.spent.item(self._wave.ring.item(0)))

    def distances(self, nodes: Array) -> Array:
        cost = self._wave.cost[nodes]
        return np.where(cost > 0, (cost - 1) / STEP, np.inf)

    def trails(self, starts: Array, length: int) -> Array:
        trails = np.empty(len(starts) * length, np.int64)
        flow_field.descend(self._wave.cost, self._ground.passable, self._ground.width, starts, trails)
        return trails

    def goals_of(self, starts: Array) -> Array:
        """The goal that each start is nearest to."""
        goals = np.empty(len(starts), np.int64)
        flow_field.find_goals(self._wave.cost, self._ground.passable, self._ground.width, starts, goals)
        return goals


class NavGrid:
    """Where bodies of one size can go."""

    def __init__(self, room: Array, size: int) -> None:
        self.fits = room >= size
        self.width = room.shape[1]
        self.passable = self.fits.view(np.uint8).ravel()
        self.most_fields = max(2, min(_MOST_FIELDS, FIELD_MEMORY // (_BYTES_A_NODE * room.size)))
        self._fields: dict[tuple[int, ...], FlowField] = {}
        self._clock = 0  # the expiry of the last field that made room
        self.is_shared = False  # forks of a match use it too

    def inherit(self, old: "NavGrid", nodes: Tiles) -> None:
        """Take the regions and jumps away from a ground that differs only in some nodes, and mend them."""
        if (regions := vars(old).pop("regions", None)) is not None:
            window = _widened(nodes, _DETOUR, _DETOUR)
            if _relabel(regions[window], self.fits[window]):
                self.regions = regions
        if (search := vars(old).pop("search_grid", None)) is not None:
            rows, columns = _widened(nodes, 1, 1)
            jps.measure_jumps(
                self.passable, self.width, search.jumps, rows.start, rows.stop, columns.start, columns.stop
            )
            self.search_grid = search._replace(passable=self.passable)

    @cached_property
    def regions(self) -> Array:
        return label_regions(self.fits)

    def field(self, *goals: int) -> FlowField:
        """The field for some goals, shared by everyone who asks.

        Room is made by the GreedyDual rule, so that a stream of short chases does not push out the long marches.
        """
        if goals not in self._fields:
            if len(self._fields) >= self.most_fields:
                first_to_go = min(self._fields, key=lambda kept: self._fields[kept].expiry)
                self._clock = self._fields.pop(first_to_go).expiry
            self._fields[goals] = FlowField(self, *goals)
        self._fields[goals].last_used = self._clock
        return self._fields[goals]

    def paths(self, starts: Array, goals: Array, length: int, budget: int = 2**62) -> tuple[Array, Array]:
        """Trails and distances for as many of the walks as the budget covers."""
        trails = np.empty(len(starts) * length, np.int64)
        distances = np.empty(len(starts), np.int64)
        done = jps.search(self.search_grid, self.width, starts, goals, trails, distances, budget)
        return trails[: done * length], distances[:done] / STEP

    @cached_property
    def search_grid(self) -> jps.Search:
        nodes = len(self.passable)
        jumps = np.zeros((4, nodes), np.int16)
        jps.measure_jumps(self.passable, self.width, jumps, 0, len(self.fits), 0, self.width)
        cost, parent, touched = np.zeros((3, nodes), np.int32)
        return jps.Search(self.passable, jumps, cost, parent, touched, np.empty(2 * nodes, np.int64))


class Terrain:
    def __init__(self, is_open: Array) -> None:
        self.static_walkable = is_open
        self.height, self.width = is_open.shape
        self._covers = np.zeros(is_open.shape, np.int32)  # how many buildings are on each tile
        self._grounds: dict[int, NavGrid] = {}
        self.version = 0  # goes up when a building comes or goes, or a tree falls

    def copy(self) -> "Terrain":
        """For a fork. The two share all that has been worked out, until the ground changes for either."""
        twin = Terrain.__new__(Terrain)
        vars(twin).update(vars(self))
        twin._covers = self._covers.copy()
        twin._grounds = self._grounds.copy()
        for ground in self._grounds.values():
            ground.is_shared = True
        return twin

    @cached_property
    def open(self) -> Array:
        return self.static_walkable & (self._covers == 0)

    @cached_property
    def room(self) -> Array:
        room = np.zeros((self.height + 2, self.width + 2), np.uint8)
        flow_field.measure_clearance(self.open, room, 0, self.height, 0, self.width)
        return room

    def prepare(self) -> None:
        """Compute now what the first order would, which on the largest maps takes longer than a tick."""
        ground = self.ground(1)
        _ = ground.regions, ground.search_grid

    def ground(self, size: int) -> NavGrid:
        if size not in self._grounds:
            self._grounds[size] = NavGrid(self.room, size)
        return self._grounds[size]

    def stamp_footprints(self, centres: Array, halves: Array, change: int) -> None:
        """Put buildings' footprints on the ground (+1), or take them off (-1)."""
        for centre, half in zip(centres.tolist(), halves.tolist(), strict=True):
            tiles = footprint(centre, half)
            self._covers[tiles] += change
            self._changed(tiles if len(halves) <= _MOST_PATCHES else None)

    def open_tiles(self, columns: Array, rows: Array) -> None:
        """Make some of the map's own tiles walkable, as when the trees on them fall."""
        if len(rows):
            self.static_walkable = self.static_walkable.copy()
            self.static_walkable[rows, columns] = True
            vars(self).pop("static_grid", None)
            tiles = slice(int(rows.min()), int(rows.max()) + 1), slice(int(columns.min()), int(columns.max()) + 1)
            self._changed(tiles)

    def _changed(self, tiles: Tiles | None) -> None:
        """Some of these tiles have opened or closed. With None, any may have."""
        self.version += 1
        if tiles and "room" in vars(self) and self._covers.size > _LARGE_MAP:
            self._patch(tiles)
        else:
            self._grounds.clear()
            vars(self).pop("open", None)
            vars(self).pop("room", None)

    def _patch(self, tiles: Tiles) -> None:
        self.open = self.open.copy()
        self.open[tiles] = self.static_walkable[tiles] & (self._covers[tiles] == 0)
        self.room = self.room.copy()
        rows, columns = _widened(tiles, flow_field.LARGEST_ROOM, 0)
        bottom = min(rows.stop, self.height)
        right = min(columns.stop, self.width)
        flow_field.measure_clearance(self.open, self.room, rows.start, bottom, columns.start, right)
        old_grounds = self._grounds
        self._grounds = {}
        for size, old in old_grounds.items():
            if not old.is_shared:
                self.ground(size).inherit(old, _widened(tiles, size, 1))

    def path_length(self, start: Sequence[float] | Array, goal: Sequence[float] | Array) -> float:
        """The shortest way between the tiles of two points, over the map alone. It is infinite if there is none."""
        ground = self.static_grid
        tiles = [(math.floor(y) + 1, math.floor(x) + 1) for x, y in (start, goal)]
        regions = {ground.regions[y, x] if 0 < x <= self.width and 0 < y <= self.height else 0 for y, x in tiles}
        if len(regions) > 1 or 0 in regions:
            return math.inf
        first, last = (np.array([y * ground.width + x]) for y, x in tiles)
        return float(ground.paths(first, last, 1)[1][0])

    @cached_property
    def static_grid(self) -> NavGrid:
        return Terrain(self.static_walkable).ground(1)
