"""The array types that indexes share, and the checks that turn a caller's input into them."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bits: TypeAlias = NDArray[np.uint64]

# Below this no squared distance overflows.
MAX_COORDINATE = 1e150
# Any two points lie within this radius, so a larger one, or infinity, means the same.
MAX_RADIUS = 4 * MAX_COORDINATE
ROUNDING = 1e-12  # far more than the relative error in a distance
UNDERFLOW = 1e-150  # the square of a shorter distance loses its digits
ALL_LAYERS = 2**64 - 1
_LONG = 2000  # numbers; `argmax` is several times as fast as `max` on far fewer, and as slow on far more

Length = TypeVar("Length", float, Floats)


def as_points(values: ArrayLike, name: str) -> Floats:
    """A checked (n, 2) C-contiguous copy."""
    points = _as_floats(values, name)
    if points.ndim != 2 or points.shape[1] != 2:
        if points.shape == (0,):
            return points.reshape(0, 2)
        raise ValueError(f"{name} must have shape (n, 2), as [[x, y]] does, not {points.shape}")
    if points.size and not -MAX_COORDINATE <= smallest(points) <= largest(points) <= MAX_COORDINATE:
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


def as_sizes(values: ArrayLike, circles: int) -> Floats:
    """One checked radius for each circle."""
    radii = as_radii(values, circles, "radii")
    if circles and largest(radii) > MAX_COORDINATE:
        raise ValueError(f"radii[{radii.argmax()}] must be finite, and at most {MAX_COORDINATE:g}")
    return radii


def as_directions(values: ArrayLike, rays: int) -> Floats:
    """A direction of length 1 for each ray."""
    directions = as_points(values, "directions")
    if len(directions) != rays:
        raise ValueError(f"origins and directions must have the same shape, not {(rays, 2)} and {directions.shape}")
    x, y = directions.T
    longer = np.maximum(np.abs(x), np.abs(y))
    if not longer.all():
        raise ValueError(f"directions[{longer.argmin()}] is [0.0, 0.0]: a ray needs a direction")
    # By a power of two, which rounds nothing, so that the squares of a very short direction do not vanish.
    x, y = (np.ldexp(axis, -np.frexp(longer)[1]) for axis in (x, y))
    length = np.sqrt(x * x + y * y)
    directions[:, 0], directions[:, 1] = x / length, y / length
    return directions


def as_rows(values: ArrayLike, name: str) -> Ints:
    """One row or several, as an array with one axis."""
    rows = np.asarray(values)
    if rows.size and (rows.ndim > 1 or rows.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be whole numbers with shape (n,), not {rows.dtype} with shape {rows.shape}")
    return rows.astype(np.int64).ravel()


def as_bits(values: ArrayLike, count: int, name: str) -> Bits:
    """One set of up to 64 layers for each of `count` things. A negative number, such as `~0b10`, keeps its bits."""
    if isinstance(values, int):
        return np.full(count, as_mask(values, name), np.uint64)
    if isinstance(values, list | tuple):  # numpy would make floats of a mix of small and 64-bit numbers
        values = np.array([as_mask(each, f"{name}[{place}]") for place, each in enumerate(values)], np.uint64)
    bits = np.asarray(values)
    if bits.size and bits.dtype.kind not in "iu":
        raise ValueError(f"{name} must be whole numbers, with a bit for each layer, not {bits.dtype}")
    if bits.shape not in ((), (count,)):
        raise ValueError(f"{name} must be one number or have shape ({count},), not {bits.shape}")
    return np.broadcast_to(bits, count).astype(np.uint64)


def as_mask(value: object, name: str = "mask") -> int:
    if not isinstance(value, int | np.integer) or not -(2**63) <= int(value) <= ALL_LAYERS:
        raise ValueError(f"{name} must be a whole number of up to 64 bits, one for each layer, not {value!r}")
    return int(value) & ALL_LAYERS


def widened(length: Length) -> Length:
    """A length with more to spare than rounding can take."""
    return length * (1 + ROUNDING) + UNDERFLOW


def squares_between(gathered: Floats, others: Floats) -> Floats:
    """Squared distances by the exact rule. It overwrites `gathered`."""
    gathered -= others
    gathered *= gathered
    return gathered[..., 0] + gathered[..., 1]


def owners_of(offsets: Ints) -> Ints:
    """The number of the run that each element is in."""
    return np.arange(len(offsets) - 1).repeat(np.diff(offsets))


def largest(values: Floats) -> float:
    """The maximum, or NaN if there is one."""
    return values.item(values.argmax()) if values.size < _LONG else values.max().item()


def smallest(values: Floats) -> float:
    """The minimum, or NaN if there is one."""
    return values.item(values.argmin()) if values.size < _LONG else values.min().item()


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
    rows[beyond] = -1
    squares[beyond] = np.inf
    return rows, np.sqrt(squares, out=squares)


def _as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.array(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
