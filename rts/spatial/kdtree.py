"""The default index: scipy's KD-tree.

The tree rounds in its own way, leaves the boundary out of some searches and breaks ties as it likes. There
are two ways to get exact answers from it:

- On any floats, ask for slightly too much, and let the exact rule pick among what comes back.
- Between positions snapped to 1/1024, a squared distance is a whole number of `_STEP`s. A radius that lies
  between two steps has no boundary cases. And the tree's points get a height that grows with the row and
  adds less than a step, so the tree itself breaks ties toward the lowest row.
"""

import math
from functools import lru_cache
from itertools import accumulate, chain
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from rts.spatial.arrays import Floats, Ints, largest, no_neighbours, offsets_of, smallest
from rts.spatial.index import SpatialIndex, batches

Tree: TypeAlias = "cKDTree[None, None]"
Length = TypeVar("Length", float, Floats)

_ROUNDING = 1e-12  # far more than the tree's relative error in a distance
_UNDERFLOW = 1e-150  # the square of a shorter distance loses its digits

_SNAP = 1024.0
_STEP = 1 / _SNAP**2
_LIFT = 0.75  # steps that the greatest height adds to a squared distance
_MARGIN = (1 - _LIFT) / 2  # steps of rounding that can be told from a height
_PRECISION = 2.0**47  # the tree tells squares apart that differ by one part in this: 32 rounding errors
_STEPS_REACH = 4096.0  # within this, rounding stays under the margin

_FEW_QUERIES = 48  # for more, a second tree is faster than Python lists
_FEW_TABLE = 4096  # queries times points
_BAND = 4.0
_PILE = 32  # more points than this on one spot are worth thinning


class KDTreeIndex(SpatialIndex):
    """Adapts to any spread of points, and needs nothing compiled."""

    def __init__(self, points: ArrayLike) -> None:
        super().__init__(points)
        self._lifted = _snapped(self._points)
        self._tree = _tree_of(self._placed(self._points, _heights(len(self._points))))
        self._slack = math.sqrt(_STEP) if self._lifted else 0.0  # the most that a height adds to a distance
        self._thinned: dict[int, tuple[Tree, Ints]] = {}

    def _k_nearest(self, queries: Floats, k: int, radii: Floats) -> tuple[Ints, Floats]:
        reach = _widened(largest(radii)) + self._slack
        if self._lifted and _snapped(queries):
            rows, squares = self._closest_by_height(queries, k, reach)
        else:
            rows, squares = self._closest(queries, k, k + 1, reach)
        beyond = squares > (radii * radii)[:, None]
        rows[beyond], squares[beyond] = -1, np.inf
        return rows, np.sqrt(squares, out=squares)

    def _closest_by_height(self, queries: Floats, k: int, reach: float) -> tuple[Ints, Floats]:
        """The k nearest rows to snapped queries, and their squared distances: inf where out of reach."""
        # Farther out than this, the heights of neighbouring rows drown in rounding.
        trusted = min(math.sqrt(_PRECISION * _LIFT * _STEP / len(self._points)), _STEPS_REACH)
        rough, rows = self._tree.query(self._placed(queries), k, distance_upper_bound=min(reach, trusted))
        rough, rows = np.asarray(rough).reshape(-1, k), np.asarray(rows).reshape(-1, k)
        squares = np.floor(rough * rough / _STEP + _MARGIN) * _STEP
        if reach > trusted and len(far := np.isinf(rough[:, -1]).nonzero()[0]):
            rows[far], squares[far] = self._closest(queries[far], k, k + 1, reach)
        return rows, squares

    def _closest(self, queries: Floats, k: int, asked: int, reach: float) -> tuple[Ints, Floats]:
        """The same for any queries. Where the last that was asked for may tie with the kth, ask for more."""
        tree, members = self._without_piles(k)
        rows, squares = no_neighbours(len(queries), k)
        for part in batches(len(queries), asked):
            answer = tree.query(queries[part], asked, distance_upper_bound=reach)
            rough, found = np.asarray(answer[0]), members.take(answer[1], mode="clip")
            exact = _squares(self._points.take(found, axis=0), queries[part, None])
            exact[np.isinf(rough)] = np.inf
            close = rough[:, 1:] < _widened(rough[:, :-1])
            if len(mixed := np.flatnonzero(close.any(axis=1))):
                order = mixed[:, None], np.lexsort((found[mixed], exact[mixed]))
                found[mixed], exact[mixed] = found[order], exact[order]
            rows[part], squares[part] = found[:, :k], exact[:, :k]
            tied = (rough[:, -1] < _widened(rough[:, k - 1])).nonzero()[0] + part.start
            if len(tied):
                rows[tied], squares[tied] = self._closest(queries[tied], k, 3 * asked, reach)
        return rows, squares

    def _without_piles(self, k: int) -> tuple[Tree, Ints]:
        """A flat tree and its points' rows. Of a pile on one spot it keeps the k lowest: no others win."""
        if k not in self._thinned:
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
            self._thinned = {k: (tree, members)}
        return self._thinned[k]

    def _within(self, queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
        if self._in_steps(queries, radii):
            return self._candidates(queries, _between_steps(radii))
        offsets, rows = self._candidates(queries, _widened(radii) + self._slack)
        counts = np.diff(offsets)
        squares = _squares(self._points.take(rows, axis=0), queries.repeat(counts, axis=0))
        return _without(offsets, rows, (squares > (radii * radii).repeat(counts)).nonzero()[0])

    def _count(self, queries: Floats, radii: Floats) -> Ints:
        if self._in_steps(queries, radii):
            return self._count_candidates(queries, _between_steps(radii))
        counts = self._count_candidates(queries, _widened(radii) + self._slack)
        inner = radii * (1 - _ROUNDING) - _UNDERFLOW
        doubtful = (counts > self._count_candidates(queries, np.maximum(inner, 0)) * (inner > 0)).nonzero()[0]
        for part in batches(len(doubtful), counts[doubtful].max(initial=1)):
            again = doubtful[part]
            counts[again] = np.diff(self._within(queries[again], radii[again])[0])
        return counts

    def _pairs(self, radius: float) -> Ints:
        if self._lifted and radius < _STEPS_REACH:
            return self._tree.query_pairs(_between_steps(np.array(radius)).item(), output_type="ndarray")
        pairs = self._tree.query_pairs(_widened(radius) + self._slack, output_type="ndarray")
        keep = np.empty(len(pairs), np.bool_)
        for part in batches(len(pairs), 4):
            first, second = (self._points.take(rows, axis=0) for rows in pairs[part].T)
            keep[part] = _squares(first, second) <= radius * radius
        return pairs if keep.all() else pairs[keep]

    def _box(self, lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
        centres = (lows + highs) / 2
        reach = _widened(np.maximum(highs - centres, centres - lows).max(axis=1)) + self._slack
        counts, rows = [], []
        # The tree searches squares, and the square around a thin box may hold far more than the box does.
        for part in batches(len(lows), self._count_candidates(centres, reach, np.inf).max(initial=1)):
            offsets, found = self._candidates(centres[part], reach[part], np.inf)
            points, sizes = self._points.take(found, axis=0), np.diff(offsets)
            outside = (points < lows[part].repeat(sizes, axis=0)) | (points > highs[part].repeat(sizes, axis=0))
            offsets, found = _without(offsets, found, (outside[:, 0] | outside[:, 1]).nonzero()[0])
            counts.append(np.diff(offsets))
            rows.append(found)
        return offsets_of(np.concatenate(counts)), np.concatenate(rows)

    def _candidates(self, queries: Floats, reach: Floats, norm: float = 2) -> tuple[Ints, Ints]:
        """Offsets and rows of the points that are within reach by the tree's own measure."""
        placed = self._placed(queries)
        if len(queries) <= _FEW_QUERIES or len(queries) * len(self._points) <= _FEW_TABLE:
            lists = self._tree.query_ball_point(placed, reach, norm, return_sorted=False).tolist()
            offsets = np.array([0, *accumulate(map(len, lists))], np.int64)
            return offsets, np.fromiter(chain.from_iterable(lists), np.int64, offsets.item(-1))
        # Two trees meet at one radius, so queries go in groups whose radii are within a factor of `_BAND`.
        if largest(reach) <= _BAND * smallest(reach):
            owners, rows = self._meet(placed, reach, norm)
        else:
            bands = (np.log(largest(reach) / reach) / math.log(_BAND)).astype(np.int64)
            groups = [(bands == band).nonzero()[0] for band in np.bincount(bands).nonzero()[0]]
            met = [self._meet(placed[group], reach[group], norm) for group in groups]
            owners = np.concatenate([group[found[0]] for group, found in zip(groups, met, strict=True)])
            rows = np.concatenate([found[1] for found in met])
        # numpy sorts 16-bit keys by radix, several times faster than wider ones.
        order = owners.astype(np.min_scalar_type(len(queries) - 1)).argsort(kind="stable")
        return offsets_of(np.bincount(owners, minlength=len(queries))), rows.take(order)

    def _meet(self, placed: Floats, reach: Floats, norm: float) -> tuple[Ints, Ints]:
        """The query and the row of each candidate, in no order."""
        met = _tree_of(placed).sparse_distance_matrix(self._tree, largest(reach), norm, output_type="ndarray")
        if smallest(reach) < largest(reach):
            met = met.compress(met["v"] <= reach.take(met["i"]))
        return met["i"], met["j"]

    def _count_candidates(self, queries: Floats, reach: Floats, norm: float = 2) -> Ints:
        counts = self._tree.query_ball_point(self._placed(queries), reach, norm, return_length=True)
        return np.asarray(counts, np.int64)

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


def _snapped(points: Floats) -> bool:
    scaled = points * _SNAP
    return np.rint(scaled).tobytes() == scaled.tobytes()


@lru_cache(maxsize=8)
def _heights(points: int) -> Floats:
    return np.sqrt(np.arange(points) * (_LIFT * _STEP / max(points, 1)))


def _between_steps(radii: Floats) -> Floats:
    """Radii that take in the last whole step in range, at any height, and not the next."""
    return np.sqrt((np.floor(radii * radii / _STEP) + (_LIFT + _MARGIN)) * _STEP)


def _widened(length: Length) -> Length:
    return length * (1 + _ROUNDING) + _UNDERFLOW


def _squares(gathered: Floats, others: Floats) -> Floats:
    """Squared distances by the exact rule. It overwrites `gathered`."""
    gathered -= others
    gathered *= gathered
    return gathered[..., 0] + gathered[..., 1]


def _without(offsets: Ints, rows: Ints, misses: Ints) -> tuple[Ints, Ints]:
    """Drop the candidates at some positions, given in rising order."""
    return (offsets - misses.searchsorted(offsets), np.delete(rows, misses)) if len(misses) else (offsets, rows)
