"""The interface of every index. It checks input and sizes, and keeps the points, so a subclass only searches."""

import math
import threading
from collections.abc import Callable, Set
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.spatial import circles
from rts.spatial.arrays import (
    MAX_COORDINATE,
    MAX_RADIUS,
    Floats,
    Ints,
    as_bits,
    as_directions,
    as_mask,
    as_points,
    as_radii,
    as_rows,
    as_sizes,
    largest,
)
from rts.spatial.circles import Band
from rts.spatial.limits import batches, require_room
from rts.spatial.parts import FixedPart, Part
from rts.spatial.splitting import Answer, Join, join_columns, join_runs, on_threads
from rts.spatial.table import EVERYTHING, Filter, PointTable

Searched = TypeVar("Searched", Part, list[Band])

_MOST_PARTS = 64  # that an index keeps; the oldest makes way
_parts_lock = threading.Lock()


class SpatialIndex:
    """Points or circles, each known by its row: at first, its place in the (n, 2) array that was given.

    `radii` and `layers` are one value, or one for each point. Layers are bits, and a query with a `mask` sees only the
    points that share a bit with it. Large queries are split among up to `threads` threads.

    In range means `dx*dx + dy*dy <= r*r` in float64, and ties go to the lowest row.

    A subclass fills in `_k_nearest`, `_within`, `_count`, `_pairs` and `_box`, which search the fixed `_points`. They
    get checked arrays, and are never called without points or queries. For masks, circles and edits, this class makes
    further instances of the subclass from points alone.
    """

    pays_from: ClassVar[int] = 20_000
    """Queries times points. For fewer, a compiled look at every pair is quicker than building and asking this."""
    _looks_at_every_point: ClassVar[bool] = False
    _table_class: ClassVar[type[PointTable]] = PointTable

    def __init__(
        self, points: ArrayLike, radii: ArrayLike | None = None, layers: ArrayLike | None = None, *, threads: int = 1
    ) -> None:
        self._points = as_points(points, "points")
        self._table = self._table_class(self._points, *_traits(radii, layers, len(self._points)))
        if not isinstance(threads, int | np.integer) or threads < 1:
            raise ValueError(f"threads must be a whole number, 1 or more, not {threads!r}")
        self.threads = int(threads)
        self._parts: dict[Filter, Part] = {}
        self._band_limits: list[float] = []
        self._is_edited = False
        self._backlog: list[Ints] = []
        """The slots of edits that the parts have yet to follow. They do so all at once, at the next query."""
        self._backlog_size = 0

    def __len__(self) -> int:
        return self._table.size

    def __contains__(self, row: object) -> bool:
        is_row = isinstance(row, int | np.integer) and 0 <= int(row) < 2**63
        return is_row and self._table.find(np.array([row], np.int64)).item() >= 0

    @property
    def rows(self) -> Ints:
        """The rows that are in the index, in rising order."""
        return self._table.rows_of(self._table.slots(EVERYTHING))

    def move(self, rows: ArrayLike, points: ArrayLike) -> None:
        """Give these rows new places. One row may come with one bare (x, y)."""
        slots = self._table.require(rows)
        points = as_points(np.atleast_2d(points) if np.ndim(rows) == 0 and np.ndim(points) == 1 else points, "points")
        if len(points) != len(slots):
            raise ValueError(f"points must have shape ({len(slots)}, 2), a place for each row, not {points.shape}")
        self._table.move(slots, points)
        self._note_edit(slots)

    def insert(self, points: ArrayLike, radii: ArrayLike | None = None, layers: ArrayLike | None = None) -> Ints:
        """Add points, and return their rows. These are higher than any before, so a removed row never comes back."""
        points = as_points(points, "points")
        sizes, bits = _traits(radii, layers, len(points))
        if not self._table.has_room(len(points)):
            self._table.make_room(len(points))
            self._forget()
        slots = self._table.append(points, sizes, bits)
        self._note_edit(slots, sizes)
        return self._table.rows_of(slots.copy())

    def remove(self, rows: ArrayLike | Set[int]) -> None:
        """Take these rows out. The others keep their numbers."""
        slots = self._table.require(list(rows) if isinstance(rows, Set) else rows)
        self._table.remove(slots)
        self._note_edit(slots)

    def change(self, rows: ArrayLike, radii: ArrayLike | None = None, layers: ArrayLike | None = None) -> None:
        """Give these rows new radii, new layers, or both."""
        slots = self._table.require(rows)
        sizes, bits = _traits(radii, layers, len(slots))
        if sizes is not None:
            self._table.radii[slots] = sizes
        if bits is not None:
            self._table.layers[slots] = bits
        self._note_edit(slots, sizes)

    def nearest(
        self, queries: ArrayLike, max_distance: ArrayLike = math.inf, mask: ArrayLike | None = None
    ) -> tuple[Ints, Floats]:
        """The row of each query's nearest point, and its distance: -1 and inf where none is in range."""
        rows, distances = self._nearest(queries, 1, max_distance, mask)
        return rows.ravel(), distances.ravel()

    def k_nearest(
        self, queries: ArrayLike, k: int, max_distance: ArrayLike = math.inf, mask: ArrayLike | None = None
    ) -> tuple[Ints, Floats]:
        """Rows and distances of shape (queries, k), nearest first, padded with -1 and inf."""
        if not isinstance(k, int | np.integer) or k < 0:
            raise ValueError(f"k must be a whole number, zero or more, not {k!r}")
        return self._nearest(queries, int(k), max_distance, mask)

    def within(self, queries: ArrayLike, radius: ArrayLike, mask: ArrayLike | None = None) -> tuple[Ints, Ints]:
        """Offsets and rows: query i has `rows[offsets[i]:offsets[i + 1]]` in range, in any order."""
        offsets, slots = self._ask(self._part, Part.within, join_runs, mask, *_circles(queries, radius))
        return offsets, self._table.rows_of(slots)

    def count(self, queries: ArrayLike, radius: ArrayLike, mask: ArrayLike | None = None) -> Ints:
        """How many points are in range of each query."""
        return self._ask(self._part, _counts, join_columns, mask, *_circles(queries, radius))[0]

    def estimate(
        self, queries: ArrayLike, radius: ArrayLike, enough: float = math.inf, mask: int | None = None
    ) -> float:
        """About how many rows `within` would give, judged from a sample. It stops counting once past `enough`."""
        return self._part(mask).estimate(*_circles(queries, radius), enough)

    def pairs(self, radius: float, mask: int | None = None) -> Ints:
        """Each pair of rows (i, j) in range of each other, with i < j, in any order. Shape (m, 2)."""
        if np.ndim(radius):
            raise ValueError(f"radius must be one number, not an array of shape {np.shape(radius)}")
        radius = as_radii(radius, 1, "radius").item()
        return self._table.rows_of(self._part(mask).pairs(radius, self.threads))

    def box(self, lows: ArrayLike, highs: ArrayLike, mask: ArrayLike | None = None) -> tuple[Ints, Ints]:
        """Offsets and rows, as `within` gives them, of the points with `low <= point <= high`."""
        lows, highs = as_points(lows, "lows"), as_points(highs, "highs")
        if len(lows) != len(highs):
            raise ValueError(f"lows and highs must have the same shape, not {lows.shape} and {highs.shape}")
        if (lows > highs).any():
            row = np.argmax(lows > highs) // 2
            raise ValueError(f"lows[{row}] is {lows[row].tolist()}, past highs[{row}], {highs[row].tolist()}")
        offsets, slots = self._ask(self._part, Part.box, join_runs, mask, lows, highs)
        return offsets, self._table.rows_of(slots)

    def overlaps(self, mask: int | None = None) -> Ints:
        """Each pair of rows (i, j) whose circles touch, with i < j, in any order. Shape (m, 2)."""
        return self._table.rows_of(circles.overlaps(self._bands(mask), self.threads))

    def touching(self, queries: ArrayLike, radius: ArrayLike = 0.0, mask: ArrayLike | None = None) -> tuple[Ints, Ints]:
        """Offsets and rows, as `within` gives them, of the circles that touch a circle around each query."""
        offsets, slots = self._ask(self._bands, circles.touching, join_runs, mask, *_circles(queries, radius))
        return offsets, self._table.rows_of(slots)

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        mask: ArrayLike | None = None,
        ignore: ArrayLike = -1,
    ) -> tuple[Ints, Floats]:
        """The row of the first circle on each ray, and how far along it is met: -1 and inf where there is none.

        A direction may have any length but 0. A ray that starts in a circle meets it at 0, unless `ignore`, which is
        one row or one for each ray, names it.
        """
        origins = as_points(origins, "origins")
        rays = origins, as_directions(directions, len(origins)), as_radii(max_distance, len(origins), "max_distance")
        ignored = self._table.find(as_rows(ignore, "ignore"))
        if np.ndim(ignore) == 0:
            ignored = ignored.repeat(len(origins))
        elif len(ignored) != len(origins):
            raise ValueError(f"ignore must be one row or have shape ({len(origins)},), not {ignored.shape}")
        slots, distances = self._ask(self._bands, circles.raycast, join_columns, mask, *rays, ignored)
        return self._table.rows_of(slots), distances

    def nearest_one(
        self, x: float, y: float, max_distance: float = math.inf, mask: int | None = None
    ) -> tuple[int, float]:
        """`nearest` for one place, as a plain int and float."""
        try:
            x = float(x)
            y = float(y)
            max_distance = float(max_distance)
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"x, y and max_distance must each be one number: {error}") from None
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
            raise ValueError(f"x and y must be finite, and at most {MAX_COORDINATE:g} in size, not {x} and {y}")
        if not max_distance >= 0:
            raise ValueError(f"max_distance must be zero or more, not {max_distance}")
        is_as_built = mask is None and not self._is_edited and len(self._points)
        search = self._nearest_one if is_as_built else self._part(mask).nearest_one
        return search(x, y, min(max_distance, MAX_RADIUS))

    def within_one(self, x: float, y: float, radius: float, mask: int | None = None) -> list[int]:
        """The rows in range of one place, in rising order."""
        return sorted(self.within([(x, y)], radius, mask)[1].tolist())

    def raycast_one(
        self,
        x: float,
        y: float,
        dx: float,
        dy: float,
        max_distance: float = math.inf,
        mask: int | None = None,
        ignore: int = -1,
    ) -> tuple[int, float]:
        """`raycast` for one ray, as a plain int and float."""
        rows, distances = self.raycast([(x, y)], [(dx, dy)], max_distance, mask, ignore)
        return rows.item(), distances.item()

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        """`k` is from 1 to the number of points."""
        raise NotImplementedError

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        raise NotImplementedError

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        raise NotImplementedError

    def _pairs(self, radius: float, expected: float) -> Ints:
        """`expected` is about how many numbers the result holds, or 0 where there are too few points to judge it."""
        raise NotImplementedError

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        raise NotImplementedError

    def _count_boxes(self, lows: Floats, highs: Floats) -> Ints:
        parts = batches(len(lows), len(self))
        return np.concatenate([np.diff(self._box(lows[part], highs[part])[0]) for part in parts])

    def _nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        rows, distances = self._k_nearest(np.array([(x, y)]), 1, np.array([radius]))
        return rows.item(), distances.item()

    def _nearest(
        self, queries: ArrayLike, k: int, max_distance: ArrayLike, mask: ArrayLike | None
    ) -> tuple[Ints, Floats]:
        queries, radii = _circles(queries, max_distance, "max_distance")
        require_room(2 * len(queries) * k)
        slots, distances = self._ask(self._part, partial(Part.k_nearest, k=k), join_columns, mask, queries, radii)
        return self._table.rows_of(slots), distances

    def _ask(
        self,
        select: Callable[[Any], Searched],
        search: Callable[..., Answer],
        join: Join,
        mask: ArrayLike | None,
        *columns: NDArray[Any],
    ) -> Answer:
        """Search what `select` gives for a mask. Each of the columns has a value for each query."""
        size = len(columns[0])
        if mask is None or isinstance(mask, int) or np.ndim(mask) == 0:
            searched = select(mask)
            if self.threads == 1:
                return search(searched, *columns)
            answers = on_threads(lambda share: search(searched, *(c[share] for c in columns)), size, self.threads)
            return answers[0] if len(answers) == 1 else join(answers, None)
        masks = as_bits(mask, size, "mask")
        order = masks.argsort(kind="stable")
        groups = np.split(order, np.diff(masks[order]).nonzero()[0] + 1)
        answers = [
            self._ask(select, search, join, masks[group[0]] if size else None, *(c[group] for c in columns))
            for group in groups
        ]
        return join(answers, order.argsort())

    def _part(self, mask: int | None) -> Part:
        return self._filtered(EVERYTHING if mask is None else Filter(as_mask(mask)))

    def _bands(self, mask: int | None) -> list[Band]:
        mask = None if mask is None else as_mask(mask)
        if not self._band_limits:
            self._band_limits = circles.band_limits(self._table.radii.take(self._table.slots(EVERYTHING)))
        tops = self._band_limits
        filters = [Filter(mask, *each) for each in zip([-1.0, *tops], tops, strict=False)]
        parts = map(self._filtered, filters if len(tops) > 1 else [Filter(mask)])
        return [Band(part, widest) for part, widest in zip(parts, tops, strict=True) if part.size]

    def _filtered(self, wanted: Filter) -> Part:
        if self._backlog:
            self._catch_up()
        if part := self._parts.get(wanted):
            return part
        if wanted == EVERYTHING and not self._is_edited:
            return FixedPart(self._table, wanted, self, None)  # not kept, for it would keep this index alive
        part = self._make_part(wanted)
        with _parts_lock:
            if len(self._parts) >= _MOST_PARTS:
                del self._parts[next(iter(self._parts))]
            self._parts[wanted] = part
        return part

    def _make_part(self, wanted: Filter) -> Part:
        slots = self._table.slots(wanted)
        index = type(self)(self._table.points.take(slots, axis=0))
        is_renumbered = len(slots) and slots[-1] != len(slots) - 1
        return FixedPart(self._table, wanted, index, slots if is_renumbered else None)

    def _note_edit(self, slots: Ints, radii: Floats | None = None) -> None:
        if not len(slots):
            return
        self._is_edited = True
        if radii is not None and self._band_limits and largest(radii) > self._band_limits[-1]:
            self._forget()
        if self._parts:
            self._backlog.append(slots)
            self._backlog_size += len(slots)
            if self._backlog_size >= self._table.size:
                self._keep({})

    def _catch_up(self) -> None:
        """Bring the parts up to date. Those that cannot follow are made again when they are asked for."""
        with _parts_lock:
            if self._backlog:
                slots = np.concatenate(self._backlog)
                self._keep({wanted: part for wanted, part in self._parts.items() if part.update(slots)})

    def _keep(self, parts: dict[Filter, Part]) -> None:
        """These parts are up to date, and any others are dropped."""
        self._parts = parts
        self._backlog_size = 0
        self._backlog = []

    def _forget(self) -> None:
        self._keep({})
        self._band_limits = []


def _traits(radii: ArrayLike | None, layers: ArrayLike | None, size: int) -> tuple[Floats | None, NDArray[Any] | None]:
    return None if radii is None else as_sizes(radii, size), None if layers is None else as_bits(layers, size, "layers")


def _circles(queries: ArrayLike, radius: ArrayLike, name: str = "radius") -> tuple[Floats, Floats]:
    queries = as_points(queries, "queries")
    return queries, as_radii(radius, len(queries), name)


def _counts(part: Part, queries: Floats, radii: Floats) -> Answer:
    return (part.count(queries, radii),)
