"""Asking queries in groups, and joining the answers: a group for each thread, or for each mask."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from rts.engine.threads import chunks, side_by_side
from rts.spatial.arrays import Ints, offsets_of
from rts.spatial.limits import require_room

Answer: TypeAlias = tuple[NDArray[Any], ...]
Join: TypeAlias = Callable[[Sequence[Answer], Ints | None], Answer]
"""Joins the groups' answers. It is also given where each query is among the groups', unless each is a thread's."""
Result = TypeVar("Result")

_LEAST_SHARE = 2000  # queries; fewer do not pay for waking a thread
_LEAST_COPY = 500_000  # and nor do fewer bytes


def on_threads(work: Callable[[slice], Result], size: int, threads: int) -> list[Result]:
    """Do equal slices of some work side by side. The calling thread does the first."""
    threads = max(min(threads, size // _LEAST_SHARE), 1)
    return side_by_side(work, chunks(size, threads), threads)


def _joined_on_threads(answers: Sequence[Answer]) -> Answer:
    """Each of the answers' arrays, end to end. Every answer is copied by a thread of its own."""
    if sum(array.nbytes for array in answers[0]) < _LEAST_COPY:
        return _joined(answers)
    ends = np.cumsum([[len(array) for array in answer] for answer in answers], axis=0)
    wholes = tuple(np.empty((end, *like.shape[1:]), like.dtype) for end, like in zip(ends[-1], answers[0], strict=True))

    def copy(number: int) -> None:
        for whole, array, end in zip(wholes, answers[number], ends[number], strict=True):
            whole[end - len(array) : end] = array

    side_by_side(copy, range(len(answers)), len(answers))
    return wholes


def _joined(answers: Sequence[Answer]) -> Answer:
    return tuple(np.concatenate(column) for column in zip(*answers, strict=True))


def join_columns(answers: Sequence[Answer], places: Ints | None) -> Answer:
    """For answers whose arrays have a line for each query."""
    if places is None:
        return _joined_on_threads(answers)
    return tuple(column.take(places, axis=0) for column in _joined(answers))


def join_runs(answers: Sequence[Answer], places: Ints | None) -> Answer:
    """For offsets and rows."""
    require_room(sum(len(rows) for _, rows in answers))
    counted = [(np.diff(offsets), rows) for offsets, rows in answers]
    counts, rows = _joined_on_threads(counted) if places is None else _joined(counted)
    offsets = offsets_of(counts)
    if places is None:
        return offsets, rows
    sources = offsets[places]
    counts = counts[places]
    offsets = offsets_of(counts)
    return offsets, rows[np.arange(len(rows)) + (sources - offsets[:-1]).repeat(counts)]
