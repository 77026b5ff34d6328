"""How large a result may be. Its size is judged from a sample first, and a large one is found in parts."""

import math
from collections.abc import Callable

import numpy as np

from rts.spatial.arrays import Floats, Ints, offsets_of

MAX_RESULT = 250_000_000  # numbers in one result: 2 GB
BATCH = 4_000_000  # a larger result is found in parts of about this size, to bound the scratch memory

_SAMPLE_EVERY = 64, 256  # queries: the fewer the points, the less that one query left out can hide
_FEW_POINTS = 200_000
_USUAL = 32  # results a query
_TELLING = 32  # queries
_GOLDEN = (math.sqrt(5) - 1) / 2

Search = Callable[[Floats, Floats], tuple[Ints, Ints]]
Count = Callable[[Floats, Floats], Ints]


def collect(search: Search, count: Count, points: int, places: Floats, extents: Floats) -> tuple[Ints, Ints]:
    """Search circles (centres and radii) or boxes (lows and highs), in parts if the result is large."""
    most = len(places) * points
    if most == 0:
        return np.zeros(len(places) + 1, np.int64), np.empty(0, np.int64)
    budget = room_for(len(places))
    if most <= budget or (expected := estimate(count, points, places, extents)) <= budget:
        return search(places, extents)
    require_room(expected)
    counts = []
    rows = []
    total = 0
    for part in batches(len(places), expected / len(places), budget):
        offsets, found = search(places[part], extents[part])
        total += len(found)
        require_room(total)
        counts.append(np.diff(offsets))
        rows.append(found)
    return offsets_of(np.concatenate(counts)), np.concatenate(rows)


def estimate(count: Count, points: int, places: Floats, extents: Floats, enough: float = MAX_RESULT) -> float:
    every = _SAMPLE_EVERY[points <= _FEW_POINTS]
    # Steps of the golden ratio spread evenly, and never fall in step with a pattern in the queries.
    steps = np.arange(len(places) // every + 1) * _GOLDEN
    sample = (steps % 1 * len(places)).astype(np.int64)
    expected = 0.0
    done = 0
    # In parts that double, so that a result far too large is known for one after the first.
    while done < len(sample) and expected <= enough:
        rows = sample[done : 2 * done + max(1, BATCH // points)]
        done += len(rows)
        counts = count(places[rows], extents[rows])
        expected += int(counts.sum()) * len(places) / len(sample)
        # Half of all the queries find about the median, or more.
        if _TELLING <= len(rows) < len(sample) and (least := float(np.median(counts)) * len(places) / 2) > enough:
            return least
    return expected


def room_for(queries: int) -> int:
    """How many results are found in one go."""
    return max(BATCH, _USUAL * queries)


def batches(queries: int, cost_of_each: float, budget: int = BATCH) -> list[slice]:
    """Slices of the queries that each cost about the budget."""
    step = max(1, int(budget / cost_of_each))
    return [slice(start, start + step) for start in range(0, queries, step)]


def require_room(size: float) -> None:
    if size > MAX_RESULT:
        raise ValueError(
            f"the result would be too large for memory, at over {MAX_RESULT:,} numbers: "
            "ask for fewer neighbours, send the queries in parts, or use count()"
        )
