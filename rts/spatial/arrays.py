"""The array types that indexes share, and the checks that turn a caller's input into them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]

# Below this no squared distance overflows.
MAX_COORDINATE = 1e150
# Any two points lie within this radius, so a larger one, or infinity, means the same.
MAX_RADIUS = 4 * MAX_COORDINATE


def as_points(values: ArrayLike, name: str) -> Floats:
    """A checked (n, 2) C-contiguous copy."""
    points = _as_floats(values, name)
    if points.ndim != 2 or points.shape[1] != 2:
        if points.shape == (0,):
            return points.reshape(0, 2)
        raise ValueError(f"{name} must have shape (n, 2), as [[x, y]] does, not {points.shape}")
    if points.size and not largest(np.abs(points)) <= MAX_COORDINATE:
        row = np.argmin(np.abs(points) <= MAX_COORDINATE) // 2
        raise ValueError(
            f"{name}[{row}] is {points[row].tolist()}: "
            f"coordinates must be finite, and at most {MAX_COORDINATE:g} in size"
        )
    return points


def as_radii(values: ArrayLike, queries: int, name: str) -> Floats:
    """One checked radius for each query, capped at `MAX_RADIUS`."""
    radii = _as_floats(values, name)
    if radii.ndim == 0:
        radius = float(radii)
        if not radius >= 0:
            raise ValueError(f"{name} must be zero or more, not {radius}")
        radii = np.empty(queries)
        radii.fill(min(radius, MAX_RADIUS))
        return radii
    if radii.shape != (queries,):
        raise ValueError(f"{name} must be one number or have shape ({queries},), not {radii.shape}")
    if queries and not smallest(radii) >= 0:
        row = np.argmin(radii >= 0)
        raise ValueError(f"{name}[{row}] must be zero or more, not {radii[row]}")
    return np.minimum(radii, MAX_RADIUS, out=radii)


def largest(values: Floats) -> float:
    """The maximum, or NaN if there is one. On a small array `max` takes several times as long."""
    return values.item(values.argmax())


def smallest(values: Floats) -> float:
    """The minimum, or NaN if there is one."""
    return values.item(values.argmin())


def offsets_of(counts: Ints) -> Ints:
    """Where each of several runs starts, and then where the last one ends."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=offsets[1:])
    return offsets


def no_neighbours(queries: int, k: int) -> tuple[Ints, Floats]:
    """A `k_nearest` result that is all padding."""
    return np.full((queries, k), -1, np.int64), np.full((queries, k), np.inf)


def in_range(rows: Ints, squares: Floats, radii: Floats) -> tuple[Ints, Floats]:
    """Turn the nearest rows and their squared distances into a `k_nearest` result, in place."""
    beyond = squares > (radii * radii)[:, None]
    rows[beyond], squares[beyond] = -1, np.inf
    return rows, np.sqrt(squares, out=squares)


def _as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.array(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
