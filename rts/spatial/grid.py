"""The compiled index. It owns the arrays that the grid's kernels fill and read."""

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.jit.compiler import compile_kernels
from rts.spatial import grid_kernels
from rts.spatial.arrays import Floats, Ints, offsets_of
from rts.spatial.index import SpatialIndex, room_for
from rts.spatial.query_order import QueryOrder

_CELLS_PER_POINT = 6 * grid_kernels.SLICES  # room for five or so full grids inside each other
_SPARE_CELLS = 64 * grid_kernels.SLICES
_CACHED_POINTS = 30_000  # the grid of more does not fit in the CPU's cache
_MANY_QUERIES = 5000

compile_kernels()  # now, so that no query ever waits for the compiler


class GridIndex(SpatialIndex):
    """Narrow cells, with a finer grid inside each crowded one."""

    def __init__(self, points: ArrayLike) -> None:
        super().__init__(points)
        size = len(self._points)
        if size == 0:
            return
        most = 1 + 2 * size // grid_kernels.CROWD
        self._grids = grid_kernels.Grids(
            np.empty((most, 6)),
            np.empty((most, 7), np.int64),
            np.empty(_CELLS_PER_POINT * size + _SPARE_CELLS, np.uint32),
            np.empty((size + most, 2)),
            np.empty(size + most, np.int64),
        )
        self._entries = grid_kernels.build(self._points, self._grids, np.empty((3, size), np.int64))

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        rows, squares = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))
        if tour := self._tour(queries):
            queries, radii = tour.out(queries), tour.out(radii)
        grid_kernels.k_nearest(self._grids, queries, radii, self._queue(), rows, squares)
        if tour:
            rows, squares = tour.home(rows, squares)
        return rows, np.sqrt(squares, out=squares)

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        return self._list(grid_kernels.CIRCLE, queries, radii[:, None])

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return self._tally(grid_kernels.CIRCLE, queries, radii[:, None])

    def _pairs(self, radius: float, expected: float) -> Ints:
        places = self._grids.places[: self._entries]
        return self._find(grid_kernels.PAIR, places, np.full((len(places), 1), radius), expected)[1].reshape(-1, 2)

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        return self._list(grid_kernels.BOX, lows, highs)

    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints:
        return self._tally(grid_kernels.BOX, lows, highs)

    def _tally(self, shape: int, places: Floats, extents: Floats) -> Ints:
        if tour := self._tour(places):
            places, extents = tour.out(places), tour.out(extents)
        counts = np.diff(self._search(shape, places, extents, 0)[0])
        return tour.home(counts)[0] if tour else counts

    def _list(self, shape: int, places: Floats, extents: Floats) -> tuple[Ints, Ints]:
        if not (tour := self._tour(places)):
            return self._find(shape, places, extents)
        toured, found = self._find(shape, tour.out(places), tour.out(extents))
        sources, counts = tour.home(toured[:-1], np.diff(toured))
        offsets, rows = offsets_of(counts), np.empty(len(found), np.int64)
        grid_kernels.copy_runs(found, sources, offsets, rows)
        return offsets, rows

    def _find(self, shape: int, places: Floats, extents: Floats, expected: float = 0.0) -> tuple[Ints, Ints]:
        """Search once with ample room, which costs nothing until it is written, and again if it was short."""
        room = min(len(places) * len(self._points), max(2 * room_for(len(places)), int(1.25 * expected)))
        offsets, found = self._search(shape, places, extents, room)
        if offsets[-1] > room:
            offsets, found = self._search(shape, places, extents, offsets[-1])
        found.resize(offsets[-1], refcheck=False)
        return offsets, found

    def _search(self, shape: int, places: Floats, extents: Floats, room: int) -> tuple[Ints, Ints]:
        offsets, found = np.empty(len(places) + 1, np.int64), np.empty(room + 2, np.int64)
        grid_kernels.search(self._grids, shape, places, extents, self._queue(), offsets, found)
        return offsets, found

    def _tour(self, queries: Floats) -> QueryOrder | None:
        return QueryOrder(queries) if len(queries) >= _MANY_QUERIES and len(self._points) > _CACHED_POINTS else None

    def _queue(self) -> Ints:
        return np.empty(len(self._grids.frames), np.int64)
