"""Asking queries in groups, and joining the answers: a group for each thread, or for each mask."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from rts.spatial.arrays import Ints, offsets_of
from rts.spatial.limits import require_room

Answer: TypeAlias = tuple[NDArray[Any], ...]
Join: TypeAlias = Callable[[Sequence[Answer], Ints | None], Answer]
"""Joins the groups' answers. It is also given where each query is among the groups', unless they are in order."""
Result = TypeVar("Result")

_LEAST_SHARE = 2000  # queries; fewer do not pay for starting a thread


def on_threads(work: Callable[[slice], Result], size: int, threads: int) -> list[Result]:
    """Do equal slices of some work side by side. The calling thread does the first."""
    threads = max(min(threads, size // _LEAST_SHARE), 1)
    shares = [slice(size * each // threads, size * (each + 1) // threads) for each in range(threads)]
    if threads == 1:
        return [work(shares[0])]
    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(work, shares[1:])
        return [work(shares[0]), *others]


def join_columns(answers: Sequence[Answer], places: Ints | None) -> Answer:
    """For answers whose arrays have a line for each query."""
    columns = tuple(np.concatenate(column) for column in zip(*answers, strict=True))
    return columns if places is None else tuple(column.take(places, axis=0) for column in columns)


def join_runs(answers: Sequence[Answer], places: Ints | None) -> Answer:
    """For offsets and rows."""
    require_room(sum(len(rows) for _, rows in answers))
    counts = np.concatenate([np.diff(offsets) for offsets, _ in answers])
    offsets, rows = offsets_of(counts), np.concatenate([rows for _, rows in answers])
    if places is None:
        return offsets, rows
    sources, counts = offsets[places], counts[places]
    offsets = offsets_of(counts)
    return offsets, rows[np.arange(len(rows)) + (sources - offsets[:-1]).repeat(counts)]
