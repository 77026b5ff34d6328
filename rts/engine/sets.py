"""Questions about sets of numbers. numpy's own answers take as long for ten numbers as Python's take for hundreds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_FEW = 400


def is_among(values: NDArray[Any], others: NDArray[Any]) -> NDArray[np.bool_]:
    """`np.isin`, for two flat arrays."""
    if len(values) + len(others) > _FEW:
        return np.isin(values, others)
    return np.fromiter(map(set(others.tolist()).__contains__, values.tolist()), bool, len(values))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique`, for a flat array."""
    if len(values) > _FEW:
        return np.unique(values)
    return np.array(sorted(set(values.tolist())), values.dtype)


def alike(*columns: NDArray[Any]) -> dict[tuple[Any, ...], NDArray[np.int64]]:
    """For each distinct line across some columns, the lowest first, the places that have it."""
    found: dict[tuple[Any, ...], list[int]] = {}
    for place, line in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        found.setdefault(line, []).append(place)
    return {line: np.array(found[line]) for line in sorted(found)}
