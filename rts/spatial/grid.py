"""The compiled index. It owns the arrays that the grid's kernels fill and read."""

import math
import sys
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.engine.jit.compiler import compile_kernels
from rts.engine.jit.extras import IS_COMPILED, Packed
from rts.spatial import rays
from rts.spatial.arrays import Floats, Ints, as_rows, offsets_of
from rts.spatial.index import SpatialIndex
from rts.spatial.kernels import build, nearest, search
from rts.spatial.kernels.layout import CROWD, FIELDS, NO_ROW, SIZE, SLICES, Grids
from rts.spatial.parts import Part
from rts.spatial.query_order import QueryOrder
from rts.spatial.splitting import on_threads
from rts.spatial.table import EVERYTHING, Filter, PointTable

_CELLS_PER_POINT = 8 * SLICES  # room for several full grids inside each other
_SPARE_CELLS = 256 * SLICES
_CACHED_POINTS = 30_000  # the grid of more does not fit in the CPU's cache
_FETCHED_POINTS = 250_000
_MANY_QUERIES = 5000
_SPARE = 2  # places past its answer, on which a search may write
_SMALL_ANSWER = 16_000  # numbers
_SAMPLE_EVERY = 61  # queries
_EDIT_COST = 6  # building a grid of this many points costs about as much as moving one
_NO_NUMBERS = np.empty(0, np.int64)

compile_kernels()  # now, so that no query of a match ever waits for the compiler


class _FurtherKernels(NamedTuple):
    edits: ModuleType
    circles: ModuleType
    single: ModuleType


@cache
def further_kernels() -> _FurtherKernels:
    """Load the kernels that a match does without."""
    from rts.spatial.kernels import circles, edits, single

    compile_kernels(
        lambda _: print("Compiling the grid's edits, circles and rays. This happens once.", file=sys.stderr)
    )
    return _FurtherKernels(edits, circles, single)


class CompiledTable(PointTable):
    """Kernels do what every frame needs."""

    def require(self, values: ArrayLike) -> Ints:
        slots = as_rows(values, "rows")
        numbers = _NO_NUMBERS if self.numbers is None else self.numbers
        if further_kernels().edits.find_rising(slots, numbers, self.is_present, self._used):
            return slots
        return super().require(values)

    def move(self, slots: Ints, points: Floats) -> None:
        further_kernels().edits.place(self.points, slots, points)


class GridIndex(SpatialIndex):
    """Narrow cells, with a finer grid inside each crowded one. Small edits are made in place."""

    _table_class = CompiledTable

    def __init__(
        self, points: ArrayLike, radii: ArrayLike | None = None, layers: ArrayLike | None = None, *, threads: int = 1
    ) -> None:
        super().__init__(points, radii, layers, threads=threads)
        self._is_edited = True  # so that it searches only through parts
        self._single_calls: dict[int | None, Callable[[float, float, float], tuple[int, float]]] = {}
        """For each mask, the kernel of `nearest_one`, ready to call until the next edit."""
        if radii is None and layers is None:
            self._part(None)

    def __getstate__(self) -> dict[str, object]:
        """A copy must not hold the addresses of the original's arrays."""
        return self.__dict__ | {"_single_calls": {}, "_parts": {}}

    def nearest_one(
        self, x: float, y: float, max_distance: float = math.inf, mask: int | None = None
    ) -> tuple[int, float]:
        try:
            return self._single_calls[mask](x, y, max_distance)
        except (KeyError, TypeError, ValueError, OverflowError):
            pass  # it is the first call, or else the checks below say what is wrong
        answer = super().nearest_one(x, y, max_distance, mask)
        if isinstance(part := self._part(mask), GridPart) and (call := part.single_call()):
            if len(self._single_calls) > len(self._parts):
                self._single_calls.clear()
            self._single_calls[mask] = call
        return answer

    def _make_part(self, wanted: Filter) -> Part:
        return GridPart(self._table, wanted)

    def _note_edit(self, slots: Ints, radii: Floats | None = None) -> None:
        self._single_calls.clear()
        super()._note_edit(slots, radii)


class GridPart(Part):
    def __init__(self, table: PointTable, wanted: Filter) -> None:
        slots = table.slots(wanted)
        size = self._size_when_built = len(slots)
        super().__init__(table, wanted, size)
        self._entry_of: NDArray[np.int32] | None = None
        """Each slot's entry, or -1. Once this is made, the grid has holes."""
        self._packed: Packed | None = None
        if not size:
            return
        most = 1 + 2 * size // CROWD
        members = np.empty((2, size), np.int64)
        members[0] = slots
        grids = Grids(
            np.empty((most, FIELDS)),
            np.empty((most, FIELDS), np.int64),
            np.empty(_CELLS_PER_POINT * size + _SPARE_CELLS, np.uint32),
            np.empty((size + most, 2)),
            np.empty(size + most, np.int64),
        )
        entries, cells, made = build.build(table.points, members, np.empty(size, np.uint32), grids)
        frames, layouts, starts, places, rows = grids
        places[entries], rows[entries] = math.inf, NO_ROW  # a spare entry, where the last empty cells start
        self._grids = Grids(frames[:made], layouts[:made], starts[:cells], places[: entries + 1], rows[: entries + 1])

    def update(self, slots: Ints) -> bool:
        belongs = self.table.passes(self.wanted, slots)
        changes = len(slots) if self.wanted == EVERYTHING else np.count_nonzero(belongs)
        if not self.size or changes * _EDIT_COST > max(self.size, _EDIT_COST):
            return False
        edits = further_kernels().edits
        if self._entry_of is None:
            entries = len(self._grids.rows) - 1
            length = entries + entries // edits.HOLE_EVERY + 1
            places = np.empty((length, 2))
            rows = np.empty(length, np.int64)
            self._entry_of = np.full(len(self.table.points), -1, np.int32)
            edits.make_holes(self._grids, places, rows, self._entry_of)
            self._grids = self._grids._replace(places=places, rows=rows)
            self._packed = None
        is_whole = edits.update(self._grids, self._entry_of, self.table.points, slots, belongs)
        self.size = self._grids.layouts.item(0, SIZE)
        return is_whole and 2 * self.size > self._size_when_built

    def nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        if call := self.single_call():
            return call(x, y, radius)
        slots, distances = self.k_nearest(np.array([(x, y)]), np.array([radius]), 1)
        return self.table.rows_of(slots).item(), distances.item()

    def single_call(self) -> Callable[[float, float, float], tuple[int, float]] | None:
        """The kernel for one nearest point, with this grid's address. It keeps what lies there alive."""
        if not (self.size and IS_COMPILED):
            return None
        single = further_kernels().single
        packed = self._packed = self._packed or single.pack(self._grids, self.table.numbers)
        call = partial(single.nearest_one, packed.address)
        call.__dict__["packed"] = packed
        return call

    def cast(self, cast: rays.Cast, widest: float) -> None:
        progress = np.full((len(self._grids.frames), 2), -1.0)
        further_kernels().circles.cast(
            self._grids, self.table.radii, widest, *cast[:3], self._queue(), progress, cast.slots, cast.distances
        )

    def keep_touching(self, pairs: Ints) -> Ints:
        return pairs[: further_kernels().circles.keep_touching(self.table.points, self.table.radii, pairs)]

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        rows = np.empty((len(queries), k), np.int64)
        distances = np.empty((len(queries), k))
        if tour := self._tour(queries, is_costly=k > 1):
            queries = tour.out(queries)
            radii = tour.out(radii)
        order = tour.order if tour else np.arange(len(queries))
        if k == 1:
            nearest.nearest(self._grids, queries, radii, order, self._queue(), rows, distances)
        else:
            net = nearest.Net(*(np.empty(nearest.NET_SIZE, kind) for kind in (np.int64, float, np.float32, np.int64)))
            nearest.k_nearest(self._grids, queries, radii, order, self._queue(), net, rows, distances)
        return rows, distances

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        return self._list(search.CIRCLE, queries, radii[:, None])

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        return self._tally(search.CIRCLE, queries, radii[:, None])

    def _pairs(self, radius: float, expected: float, threads: int) -> Ints:
        def pair(share: slice) -> Ints:
            def fill(step: int, found: Ints) -> int:
                return search.pairs(self._grids, share.start, share.stop, step, radius, self._queue(), found)

            size = share.stop - share.start
            return _filled(fill, size, 2 * size * self.size).reshape(-1, 2)

        shares = on_threads(pair, len(self._grids.rows) - 1, threads)
        return shares[0] if len(shares) == 1 else np.concatenate(shares)

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        return self._list(search.BOX, lows, highs)

    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints:
        return self._tally(search.BOX, lows, highs)

    def _tally(self, shape: int, places: Floats, extents: Floats) -> Ints:
        if tour := self._tour(places):
            places = tour.out(places)
            extents = tour.out(extents)
        offsets = np.empty(len(places) + 1, np.int64)
        search.search(self._grids, shape, places, extents, 1, False, self._queue(), offsets, np.empty(_SPARE, np.int64))
        counts = np.diff(offsets)
        return tour.home(counts)[0] if tour else counts

    def _list(self, shape: int, places: Floats, extents: Floats) -> tuple[Ints, Ints]:
        # Bringing long answers back into order costs more than fetching ahead does, where that works.
        if shape == search.CIRCLE and _CACHED_POINTS < self.size < _FETCHED_POINTS and self._is_flat():
            return self._find(shape, places, extents, is_cold=True)
        if not (tour := self._tour(places)):
            return self._find(shape, places, extents)
        toured, found = self._find(shape, tour.out(places), tour.out(extents))
        sources, counts = tour.home(toured[:-1], np.diff(toured))
        offsets = offsets_of(counts)
        rows = np.empty(len(found), np.int64)
        search.copy_runs(found, sources, offsets, rows)
        return offsets, rows

    def _find(self, shape: int, places: Floats, extents: Floats, is_cold: bool = False) -> tuple[Ints, Ints]:
        offsets = np.empty(len(places) + 1, np.int64)

        def fill(step: int, found: Ints) -> int:
            return search.search(self._grids, shape, places, extents, step, is_cold, self._queue(), offsets, found)

        return offsets, _filled(fill, len(places), len(places) * self.size)

    def _tour(self, queries: Floats, is_costly: bool = False) -> QueryOrder | None:
        pays = len(queries) >= _MANY_QUERIES and (is_costly or self.size > _CACHED_POINTS)
        return QueryOrder(queries) if pays else None

    def _is_flat(self) -> bool:
        """Whether most points are in the outermost grid."""
        return 2 * self._grids.layouts[1:, SIZE].sum() < self.size

    def _queue(self) -> Ints:
        return np.empty(len(self._grids.frames), np.int64)


def _filled(fill: Callable[[int, Ints], int], queries: int, most: int) -> Ints:
    """What a search finds. `fill(step, found)` asks every `step`th query, and returns how many numbers they find.

    The room is judged from a sample, and a search that it is too small for is made again. Ample room would be simpler,
    but the system hands a large array over afresh each time, and that takes as long as filling it.
    """
    room = most
    if most > _SMALL_ANSWER:
        sampled = fill(_SAMPLE_EVERY, np.empty(_SPARE, np.int64)) * min(_SAMPLE_EVERY, queries)
        room = min(most, int(1.4 * sampled) + _SMALL_ANSWER)
    found = np.empty(room + _SPARE, np.int64)
    if (total := fill(1, found)) > room:
        found = np.empty(total + _SPARE, np.int64)
        fill(1, found)
    return found[:total] if 2 * total > room else found[:total].copy()
