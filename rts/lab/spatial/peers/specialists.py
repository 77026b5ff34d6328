"""The peers that do one thing well: pairs, edits and single calls, overlaps, and rays."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from rts.lab.spatial.frames import Frame, share_moving
from rts.lab.spatial.later import Later
from rts.lab.spatial.peers.shaping import Tour, by_query, padded, squares_to
from rts.spatial import KDTreeIndex
from rts.spatial.arrays import Floats, Ints, owners_of

Place: TypeAlias = tuple[float, float]

_LEAST_CUTOFF = 1e-5  # vesin refuses a much smaller one
_LEAF = 64  # points in a quadtree's leaf
_MOST_UPDATED = 0.15  # share of a quadtree's points; if more move, building it anew is quicker
_NODE = 8  # boxes in an R-tree's node


class Vesin:
    """Cell lists for atoms, so points are padded to three dimensions."""

    def __init__(self, points: Floats, threads: int = 1) -> None:
        self._points = np.zeros((len(points), 3))
        self._points[:, :2] = points
        self._threads = threads

    def pairs(self, radius: float) -> Later:
        from vesin import NeighborList

        cutoff = max(padded(radius), _LEAST_CUTOFF)
        self._owner = NeighborList(cutoff=cutoff, full_list=False, n_threads=self._threads)  # of the answer's memory
        (pairs,) = self._owner.compute(self._points, np.zeros((3, 3)), False, "P", copy=False)
        points = self._points[:, :2]
        return Later(lambda: pairs[squares_to(points, pairs[:, 0], self._points[pairs[:, 1], :2]) <= radius * radius])


class Fastquadtree:
    """It answers one query a call, and has no bounded nearest search."""

    takes_float32 = True

    def __init__(self, points: Floats, extent: Floats | None = None) -> None:
        """The tree has room for the places in `extent`, or else for the points."""
        from fastquadtree import QuadTree

        x, y = (points if extent is None else extent).T
        left, top, right, bottom = float(x.min()), float(y.min()), float(x.max()), float(y.max())
        room = 1 + 1e-6 * max(-left, -top, right, bottom)  # it leaves out its far edges
        kind: Any = "f32" if points.dtype == np.float32 else "f64"
        self._tree = QuadTree((left - room, top - room, right + room, bottom + room), _LEAF, dtype=kind)
        self._tree.insert_many_np(points)

    @staticmethod
    def for_frames(points: Floats, frames: Sequence[Frame]) -> "_EditedQuadtree | None":
        return _EditedQuadtree(points, frames) if share_moving(points, frames) <= _MOST_UPDATED else None

    def nearest(self, queries: Floats | list[Place], max_distance: float) -> Later:
        tour = Tour(queries if isinstance(queries, np.ndarray) else np.empty((0, 2)))
        places = list(zip(*tour.queries.T.tolist(), strict=True)) if isinstance(queries, np.ndarray) else queries
        found = list(map(self._tree.nearest_neighbor, places))
        return Later(lambda: tuple(map(tour.home, _as_nearest(found, places, max_distance))))

    def nearest_one(self, x: float, y: float) -> tuple[int, float]:
        rows, distances = _as_nearest([self._tree.nearest_neighbor((x, y))], [(x, y)], math.inf)
        return rows.item(), distances.item()

    def nearest_one_by_one(self, places: list[Place]) -> Later:
        nearest_neighbor = self._tree.nearest_neighbor
        found = [nearest_neighbor(place) for place in places]
        return Later(lambda: list(zip(*(each.tolist() for each in _as_nearest(found, places, math.inf)), strict=True)))


class _EditedQuadtree(Fastquadtree):
    """It is told beforehand where the points will go, as a game knows its map. An edit needs a point's old place."""

    takes_lists = True

    def __init__(self, points: Floats, frames: Sequence[Frame]) -> None:
        super().__init__(
            points, np.concatenate([points, *(a for each in frames for a in (each.inserted, each.places))])
        )
        self._places: list[Place] = list(zip(*points.T.tolist(), strict=True))

    def remove(self, rows: list[int]) -> None:
        for row in rows:
            self._tree.delete(row, *self._places[row])

    def insert(self, points: list[Place]) -> None:
        self._tree.insert_many(points)
        self._places += points

    def move(self, rows: list[int], points: list[Place]) -> None:
        update = self._tree.update_tuple
        places = self._places
        for row, point in zip(rows, points, strict=True):
            update(row, places[row], point)
            places[row] = point


def _as_nearest(found: list[Any], places: list[Place], max_distance: float) -> tuple[Ints, Floats]:
    """From a row, an x and a y for each place."""
    table = np.array(found, float)
    squares = np.square(table[:, 1:] - places).sum(axis=1)
    is_near = squares <= max_distance * max_distance
    return np.where(is_near, table[:, 0].astype(np.int64), -1), np.where(is_near, np.sqrt(squares), np.inf)


class Geoindex:
    """Packed R-trees, which are joined. For overlaps that gives boxes that touch; testing the circles is untimed."""

    takes_float32 = True

    def __init__(self, points: Floats, radii: Floats | None = None) -> None:
        self._points = points
        self._radii = radii
        margins = 0 if radii is None else padded(radii).astype(points.dtype)[:, None]
        self._tree = _rtree(points - margins, points + margins)

    def box(self, lows: Floats, highs: Floats) -> Later:
        from geoindex_rs.rtree import tree_join

        met = tree_join(_rtree(lows, highs), self._tree)
        return Later(lambda: by_query(*_sides(met), len(lows)))

    def overlaps(self) -> Later:
        from geoindex_rs.rtree import tree_join

        met = tree_join(self._tree, self._tree)

        def finish() -> Ints:
            assert self._radii is not None
            first, second = _sides(met)
            reach = self._radii[first] + self._radii[second]
            touches = squares_to(self._points, first, self._points.take(second, axis=0)) <= reach * reach
            return np.column_stack((first, second))[touches & (first < second)]

        return Later(finish)


def _rtree(lows: Floats, highs: Floats) -> Any:
    from geoindex_rs.rtree import RTreeBuilder

    builder = RTreeBuilder(len(lows), _NODE, "float32" if lows.dtype == np.float32 else "float64")
    builder.add(np.hstack((lows, highs)))
    return builder.finish()


def _sides(met: Any) -> tuple[Ints, Ints]:
    return np.asarray(met["left"]).astype(np.int64), np.asarray(met["right"]).astype(np.int64)


class Pymunk:
    """Chipmunk's tree of shapes. It passes through a circle that a ray starts in, and mending that is untimed."""

    def __init__(self, points: Floats, radii: Floats) -> None:
        from pymunk import Circle, ShapeFilter, Space

        self._points = points
        self._radii = radii
        self._everything = ShapeFilter()
        self._space = Space()
        body = self._space.static_body
        self._circles = [Circle(body, *each) for each in zip(radii.tolist(), points.tolist(), strict=True)]
        self._space.add(*self._circles)

    def raycast(self, origins: Floats, directions: Floats, max_distance: float) -> Later:
        tour = Tour(origins)
        ends = tour.out(origins + directions * (max_distance / np.hypot(*directions.T))[:, None])
        first = self._space.segment_query_first
        everything = self._everything
        hits = [first(*ray, 0, everything) for ray in zip(tour.queries.tolist(), ends.tolist(), strict=True)]

        def finish() -> tuple[Ints, Floats]:
            row_of = {id(circle): row for row, circle in enumerate(self._circles)}
            rows = tour.home(np.array([row_of[id(hit.shape)] if hit else -1 for hit in hits]))
            distances = tour.home(np.array([hit.alpha * max_distance if hit else math.inf for hit in hits]))
            offsets, around = KDTreeIndex(self._points, self._radii).touching(origins)
            rows[owners_of(offsets)] = around
            distances[owners_of(offsets)] = 0
            return rows, distances

        return Later(finish)
