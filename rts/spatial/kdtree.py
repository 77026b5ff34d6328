"""The default index: scipy's KD-tree.

The tree rounds in its own way, leaves the boundary out of some searches and breaks ties as it likes. There
are two ways to get exact answers from it:

- On any floats, ask for slightly too much, and let the exact rule pick among what comes back.
- Between positions snapped to 1/1024, a squared distance is a whole number of `_STEP`s. A radius that lies
  between two steps has no boundary cases. And the tree's points get a height that grows with the row and
  adds less than a step, so the tree itself breaks ties toward the lowest row.

A question so small that calling the tree would cost more than looking at every point is answered by looking. So the
tree of a few points is grown only when it is first needed.
"""

import math
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.spatial import cKDTree

from rts.spatial.arrays import (
    ROUNDING,
    UNDERFLOW,
    Floats,
    Ints,
    in_range,
    largest,
    no_neighbours,
    offsets_of,
    smallest,
    squares_between,
    widened,
)
from rts.spatial.brute import BruteIndex
from rts.spatial.index import SpatialIndex
from rts.spatial.limits import batches, room_for
from rts.spatial.query_order import QueryOrder

Tree: TypeAlias = "cKDTree[None, None]"

_SNAP = 1024.0
_STEP = 1 / _SNAP**2
_LIFT = 0.75  # steps that the greatest height adds to a squared distance
_MARGIN = (1 - _LIFT) / 2  # steps of rounding that can be told from a height
_PRECISION = 2.0**47  # the tree tells squares apart that differ by one part in this: 32 rounding errors
_STEPS_REACH = 4096.0  # within this, rounding stays under the margin

_SMALL_TABLE = 12_000  # queries times points
_FEW_POINTS = 500  # with more, the tree is grown at once
_FEW_FOR_ONE = 3000  # with more, the tree answers a single query sooner than a look at every point does
_FEW_QUERIES = 48  # for more, a second tree is faster than Python lists,
_POINTS_A_QUERY = 64  # unless they are this thinly spread among the points
_MANY = 5000  # from this many queries or matches, it pays to put them in order by cleverer means
_HUGE = 300_000  # queries, from which their own tree grows faster in order of place
_DENSE = 80  # neighbours a query, past which counting twice is faster than listing once; counting once, a third of it
_SAMPLE_EVERY = 61
_LARGEST_SAMPLE = 400
_CACHED = 8000  # points or pairs that are checked at a time
_BAND = 3.0
_NARROW_BAND = 1.1  # in a crowd
_CROWD = 200  # points in reach of a query
_CROWD_SAMPLE = 8
_PILE = 32  # more points than this on one spot are worth thinning


class KDTreeIndex(BruteIndex):
    """Adapts to any spread of points, and needs nothing compiled."""

    pays_from = 120_000

    _looks_at_every_point = False

    def __init__(
        self, points: ArrayLike, radii: ArrayLike | None = None, layers: ArrayLike | None = None, *, threads: int = 1
    ) -> None:
        super().__init__(points, radii, layers, threads=threads)
        self._thinned: tuple[int, Tree, Ints] | None = None
        if len(self._points) > _FEW_POINTS and radii is None and layers is None:
            _ = self._tree

    @cached_property
    def _lifted(self) -> bool:
        return _snapped(self._points)

    @cached_property
    def _tree(self) -> Tree:
        return _tree_of(self._placed(self._points, _heights(len(self._points)) if self._lifted else None))

    @property
    def _slack(self) -> float:
        """The most that a height adds to a distance."""
        return math.sqrt(_STEP) if self._lifted else 0.0

    def _is_small(self, queries: Floats) -> bool:
        return len(queries) * len(self._points) <= _SMALL_TABLE

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        if self._is_small(queries):
            return super()._k_nearest(queries, k, radii)
        reach = widened(largest(radii)) + self._slack
        if self._lifted and _snapped(queries):
            rows, squares = self._closest_by_height(queries, k, reach)
        else:
            rows, squares = self._closest(queries, k, k + 1, reach)
        return in_range(rows, squares, radii)

    def _nearest_one(self, x: float, y: float, radius: float) -> tuple[int, float]:
        """The tree's nearest is the answer, unless its second may be as near."""
        if len(self._points) > _FEW_FOR_ONE:
            two: Any = self._tree.query((x, y, 0.0) if self._lifted else (x, y), 2)
            first, second = two[0].tolist()
            if second * second > widened(first * first) + (_STEP if self._lifted else 0.0):
                row = two[1].item(0)
                dx, dy = self._points.item(row, 0) - x, self._points.item(row, 1) - y
                square = dx * dx + dy * dy
                return (row, math.sqrt(square)) if square <= radius * radius else (-1, math.inf)
            if len(self._points) > _SMALL_TABLE:
                return SpatialIndex._nearest_one(self, x, y, radius)
        return super()._nearest_one(x, y, radius)

    def _closest_by_height(self, queries: Floats, k: int, reach: float) -> tuple[Ints, Floats]:
        """The k nearest rows to snapped queries, and their squared distances: inf where out of reach."""
        # Farther out than this, the heights of neighbouring rows drown in rounding.
        trusted = min(math.sqrt(_PRECISION * _LIFT * _STEP / len(self._points)), _STEPS_REACH)
        if reach > trusted and len(queries) >= _MANY:
            sample = _query(self._tree, self._placed(queries[::_SAMPLE_EVERY]), k, trusted)[0]
            if np.isinf(sample[:, -1]).mean() > 0.5:
                return self._closest(queries, k, k + 1, reach)
        rough, rows = _query(self._tree, self._placed(queries), k, min(reach, trusted))
        squares = np.floor(rough * rough / _STEP + _MARGIN) * _STEP
        if reach > trusted and len(far := np.isinf(rough[:, -1]).nonzero()[0]):
            rows[far], squares[far] = self._closest(queries[far], k, k + 1, reach)
        return rows, squares

    def _closest(self, queries: Floats, k: int, asked: int, reach: float) -> tuple[Ints, Floats]:
        """The same for any queries. Where the last that was asked for may tie with the kth, ask for more."""
        tree, members = self._without_piles(k)
        rows, squares = no_neighbours(len(queries), k)
        for part in batches(len(queries), asked):
            rough, found = _query(tree, queries[part], asked, reach)
            found = members.take(found, mode="clip")
            rows[part] = found[:, :k]
            squares[part] = self._exact(queries[part], found[:, :k], rough[:, :k])
            if len(mixed := np.unique((rough[:, 1:] < widened(rough[:, :-1])).ravel().nonzero()[0] // (asked - 1))):
                found, exact = found[mixed], self._exact(queries[part][mixed], found[mixed], rough[mixed])
                order = np.arange(len(mixed))[:, None], np.lexsort((found, exact))[:, :k]
                rows[part][mixed] = found[order]
                squares[part][mixed] = exact[order]
            tied = (rough[:, -1] < widened(rough[:, k - 1])).nonzero()[0] + part.start
            if len(tied):
                rows[tied], squares[tied] = self._closest(queries[tied], k, 3 * asked, reach)
        return rows, squares

    def _exact(self, queries: Floats, found: Ints, rough: Floats) -> Floats:
        """The squared distances of what the tree found."""
        squares = squares_between(self._points.take(found, axis=0), queries[:, None])
        np.putmask(squares, np.isinf(rough), np.inf)
        return squares

    def _without_piles(self, k: int) -> tuple[Tree, Ints]:
        """A flat tree and its points' rows. Of a pile on one spot it keeps the k lowest: no others win."""
        thinned = self._thinned  # another thread may replace it
        if not thinned or thinned[0] != k:
            members = np.arange(len(self))
            x, y = self._points.T
            spots = np.sort(x + math.pi * y)
            if (spots[_PILE:] == spots[:-_PILE]).any():
                members = np.lexsort((x, y))
                ordered = self._points[members]
                members = np.append(members[:k], members[k:][(ordered[k:] != ordered[:-k]).any(axis=1)])
                tree = _tree_of(self._points[members])
            else:
                tree = _tree_of(self._points) if self._lifted else self._tree
            thinned = self._thinned = k, tree, members
        return thinned[1:]

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        if self._is_small(queries):
            return super()._within(queries, radii)
        owners, rows = self._matches(queries, radii)
        if len(owners) >= _MANY:  # frees the tree's bulky answer, whose memory then serves for what follows
            owners = owners.astype(np.int32)
            rows = rows.astype(np.int32)
        return _by_query(owners, rows, len(queries))

    def _matches(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        """The query and the row of each point in range, in no order."""
        if self._in_steps(queries, radii):
            return self._candidates(queries, _between_steps(radii))[:2]
        owners, rows, rough = self._candidates(queries, widened(radii) + self._slack)
        inner = _narrowed(radii)
        doubtful = (rough >= (inner[0] if smallest(inner) == largest(inner) else inner.take(owners))).nonzero()[0]
        asking = owners[doubtful]
        squares = squares_between(self._points.take(rows[doubtful], axis=0), queries.take(asking, axis=0))
        misses = doubtful[squares > np.square(radii[asking])]
        return (np.delete(owners, misses), np.delete(rows, misses)) if len(misses) else (owners, rows)

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        if self._is_small(queries):
            return super()._count(queries, radii)
        is_exact = self._in_steps(queries, radii)
        outer = _between_steps(radii) if is_exact else widened(radii) + self._slack
        if len(queries) >= _MANY:
            sample = slice(None, None, max(_SAMPLE_EVERY, len(queries) // _LARGEST_SAMPLE))
            usual = self._count_candidates(queries[sample], outer[sample]).mean()
            if usual < (_DENSE / 3 if is_exact else _DENSE):
                return self._count_matches(queries, radii, batches(len(queries), usual + 1, room_for(len(queries))))
        counts = self._count_candidates(queries, outer)
        if not is_exact:
            inner = _narrowed(radii)
            doubtful = (counts > self._count_candidates(queries, np.maximum(inner, 0)) * (inner > 0)).nonzero()[0]
            if len(doubtful):
                parts = batches(len(doubtful), counts[doubtful].max())
                counts[doubtful] = self._count_matches(queries[doubtful], radii[doubtful], parts)
        return counts

    def _count_matches(self, queries: Floats, radii: Floats, parts: list[slice]) -> Ints:
        asked = ((queries[part], radii[part]) for part in parts)
        return np.concatenate([np.bincount(self._matches(*each)[0], minlength=len(each[0])) for each in asked])

    def _pairs(self, radius: float, expected: float) -> Ints:
        if self._lifted and radius < _STEPS_REACH:
            return self._tree.query_pairs(_between_steps(np.array([radius])).item(), output_type="ndarray")
        pairs = self._tree.query_pairs(widened(radius) + self._slack, output_type="ndarray")
        keep = np.empty(len(pairs), np.bool_)
        for part in batches(len(pairs), 1, _CACHED):
            ends = self._points.view(np.complex128).take(pairs[part], mode="clip")  # a point as one number: one load
            gaps = (ends[:, 0] - ends[:, 1]).view(np.float64)
            gaps *= gaps
            np.less_equal(gaps[::2] + gaps[1::2], radius * radius, out=keep[part])
        return pairs if keep.all() else pairs[keep]

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        if self._is_small(lows):
            return super()._box(lows, highs)
        centres = (lows + highs) / 2
        reach = widened(np.maximum(highs - centres, centres - lows).max(axis=1)) + self._slack
        order = QueryOrder(centres).order if len(lows) >= _MANY else np.arange(len(lows))
        parts = []
        # The tree searches squares, and the square around a thin box may hold far more than the box does.
        for stretch in batches(len(lows), self._count_candidates(centres, reach, np.inf).max(initial=1)):
            part = order[stretch]
            owners, found, _ = self._candidates(centres[part], reach[part], np.inf)
            points = self._points.take(found, axis=0)
            inside = (points >= lows[part].take(owners, axis=0)) & (points <= highs[part].take(owners, axis=0))
            kept = (inside[:, 0] & inside[:, 1]).nonzero()[0]
            parts.append((part.take(owners[kept]), found[kept]))
        owners, found = map(np.concatenate, zip(*parts, strict=True))
        return _by_query(owners, found, len(lows))

    def _candidates(self, queries: Floats, reach: Floats, norm: float = 2) -> tuple[Ints, Ints, Floats]:
        """The query and the row of each point within reach by the tree's own measure, and at least that measure."""
        placed = self._placed(queries)
        if len(queries) <= max(_FEW_QUERIES, len(self._points) // _POINTS_A_QUERY):
            lists = self._tree.query_ball_point(placed, reach, norm, return_sorted=False).tolist()
            owners = np.arange(len(lists)).repeat(list(map(len, lists)))
            return owners, np.fromiter(chain.from_iterable(lists), np.int64, len(owners)), reach.take(owners)
        # Two trees meet at one radius, so queries go in groups whose radii are within some factor.
        factor = _BAND
        if largest(reach) > _NARROW_BAND * smallest(reach) and self._is_crowded(placed, largest(reach), norm):
            factor = _NARROW_BAND
        if largest(reach) <= factor * smallest(reach):
            return self._meet(placed, reach, norm)
        bands = (np.log(largest(reach) / reach) / math.log(factor)).astype(np.int64)
        groups = [(bands == band).nonzero()[0] for band in np.bincount(bands).nonzero()[0]]
        askers, rows, rough = zip(*(self._meet(placed[group], reach[group], norm) for group in groups), strict=True)
        return np.concatenate(list(map(np.take, groups, askers))), np.concatenate(rows), np.concatenate(rough)

    def _is_crowded(self, placed: Floats, reach: float, norm: float) -> bool:
        """Whether asking all of the queries at one reach would find so many points that more meetings cost less."""
        sample = placed[:: len(placed) // _CROWD_SAMPLE + 1]
        return bool(self._tree.query_ball_point(sample, reach, norm, return_length=True).mean() > _CROWD)

    def _meet(self, placed: Floats, reach: Floats, norm: float) -> tuple[Ints, Ints, Floats]:
        if tour := QueryOrder(placed) if len(placed) >= _HUGE else None:
            placed = tour.out(placed)
            reach = tour.out(reach)
        met = _tree_of(placed).sparse_distance_matrix(self._tree, largest(reach), norm, output_type="ndarray")
        askers = met["i"]
        rows = met["j"]
        rough = met["v"]
        if smallest(reach) < largest(reach):
            kept = (rough <= reach[askers]).nonzero()[0]
            askers = askers[kept]
            rows = rows[kept]
            rough = rough[kept]
        return tour.order[askers] if tour else askers, rows, rough

    def _count_candidates(self, queries: Floats, reach: Floats, norm: float = 2) -> Ints:
        count: Any = partial(self._tree.query_ball_point, p=norm, return_length=True)
        if len(queries) < _MANY:
            return count(self._placed(queries), reach).astype(np.int64, copy=False)
        tour = QueryOrder(queries)
        return tour.home(count(self._placed(tour.out(queries)), tour.out(reach)))[0].astype(np.int64, copy=False)

    def _in_steps(self, queries: Floats, radii: Floats) -> bool:
        return self._lifted and largest(radii) < _STEPS_REACH and _snapped(queries)

    def _placed(self, points: Floats, heights: Floats | None = None) -> Floats:
        """Points with as many coordinates as the tree has."""
        if not self._lifted:
            return points
        placed = np.zeros((len(points), 3))
        placed[:, :2] = points
        if heights is not None:
            placed[:, 2] = heights
        return placed


def _tree_of(points: Floats) -> Tree:
    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def _query(tree: Tree, queries: Floats, k: int, reach: float) -> tuple[Floats, Ints]:
    """The tree's own distances and rows, each of shape (queries, k)."""
    tour = QueryOrder(queries) if len(queries) >= _MANY else None
    answer = tree.query(tour.out(queries) if tour else queries, k, distance_upper_bound=reach)
    rough, rows = tour.home(*answer) if tour else map(np.asarray, answer)
    return rough.reshape(-1, k), rows.reshape(-1, k)


def _by_query(owners: Ints, rows: Ints, queries: int) -> tuple[Ints, Ints]:
    """Offsets and rows, from the query and the row of each match."""
    if len(owners) < _MANY:  # numpy sorts 16-bit keys by radix, several times faster than wider ones
        order = owners.astype(np.min_scalar_type(queries - 1)).argsort(kind="stable")
        return offsets_of(np.bincount(owners, minlength=queries)), rows.take(order)
    # Turning one line of a sparse matrix into columns is a counting sort.
    parts = np.asarray(rows, np.int32), np.asarray(owners, np.int32), np.array([0, len(rows)], np.int32)
    line = csr_array(parts, shape=(1, queries)).tocsc()
    return line.indptr.astype(np.int64), line.data.astype(np.int64)


def _snapped(points: Floats) -> bool:
    parts = (points[part] * _SNAP for part in batches(len(points), 1, _CACHED))
    return all(np.rint(scaled).tobytes() == scaled.tobytes() for scaled in parts)


@lru_cache(maxsize=8)
def _heights(points: int) -> Floats:
    return np.sqrt(np.arange(points) * (_LIFT * _STEP / max(points, 1)))


def _between_steps(radii: Floats) -> Floats:
    """Radii that take in the last whole step in range, at any height, and not the next."""
    distinct = radii[:1] if smallest(radii) == largest(radii) else radii
    reaches = np.sqrt((np.floor(distinct * distinct / _STEP) + (_LIFT + _MARGIN)) * _STEP)
    return reaches if distinct is radii else np.full(len(radii), reaches[0])


def _narrowed(lengths: Floats) -> Floats:
    return lengths * (1 - ROUNDING) - UNDERFLOW
