"""What the peers share: putting queries in order of place, and putting answers into our shape."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.spatial.arrays import Floats, Ints, Length, offsets_of, squares_between
from rts.spatial.query_order import QueryOrder

_MANY = 5000  # queries, from which our own indexes put them in order


class Tour:
    """Queries in order of place, if they are many. Sorting them is timed, and putting the answers back is not."""

    def __init__(self, queries: Floats) -> None:
        self._order = QueryOrder(queries) if len(queries) >= _MANY else None
        self.queries = self.out(queries)

    def out(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._order.out(values) if self._order else values

    def home(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._order.home(values)[0] if self._order else values

    def askers(self, numbers: Ints) -> Ints:
        """The queries' own numbers, from their places in the tour."""
        return self._order.order[numbers] if self._order else numbers


def padded(reach: Length) -> Length:
    """For libraries that leave the bound itself out, or round in float32."""
    return reach * (1 + 1e-6) + 1e-15


def squares_to(points: ArrayLike, rows: Ints, places: ArrayLike) -> Floats:
    return squares_between(np.asarray(points, float).take(rows, axis=0), np.asarray(places, float))


def nearest(points: ArrayLike, queries: ArrayLike, rows: ArrayLike, max_distance: float) -> tuple[Ints, Floats]:
    """A row past the last stands for none."""
    points = np.asarray(points)
    rows = np.asarray(rows, np.int64).ravel()
    squares = squares_to(points, rows % len(points), queries)
    is_found = (rows < len(points)) & (squares <= max_distance * max_distance)
    return np.where(is_found, rows, -1), np.where(is_found, np.sqrt(squares), np.inf)


def ranked(points: ArrayLike, queries: ArrayLike, rows: ArrayLike) -> tuple[Ints, Floats]:
    queries = np.asarray(queries)
    rows = np.asarray(rows, np.int64).reshape(len(queries), -1)
    return rows, np.sqrt(squares_to(points, rows, queries[:, None]))


def by_query(askers: Ints, rows: Ints, queries: int) -> tuple[Ints, Ints]:
    return offsets_of(np.bincount(askers, minlength=queries)), rows[askers.argsort()]
