"""Sharing a large job among threads. Only kernels that release the GIL, numpy and scipy gain by it.

The parts of a job must not touch each other's data, and their results come back in order. So the number of threads
changes nothing but the time.
"""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from numpy.typing import NDArray

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 64


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks(size: int, count: int) -> list[slice]:
    """Cut a length into so many slices, as nearly equal as can be."""
    return [slice(size * each // count, size * (each + 1) // count) for each in range(count)]


def side_by_side(work: Callable[[Part], Result], parts: Sequence[Part], threads: int) -> list[Result]:
    """Do the work for each part, on up to so many threads. The calling thread is one of them.

    It takes back whatever no other thread has begun, so busy cores cost little. Nothing is still running when this
    returns or raises.
    """
    if threads == 1 or len(parts) < 2:
        return [work(part) for part in parts]

    def do_share(share: slice) -> list[Result]:
        return [work(part) for part in parts[share]]

    own, *others = chunks(len(parts), min(threads, len(parts)))
    futures = [_pool(os.getpid()).submit(do_share, share) for share in others]
    try:
        results = do_share(own)
        for share, future in zip(others, futures, strict=True):
            results += do_share(share) if future.cancel() else future.result()
    except BaseException:
        wait([future for future in futures if not future.cancel()])
        raise
    return results


def in_chunks(work: Callable[[slice], Result], size: int, threads: int) -> list[tuple[int, Result]]:
    """Cut a length into a slice for each thread, and do the work for each. Return their starts and their results."""
    parts = chunks(size, threads)
    return list(zip((part.start for part in parts), side_by_side(work, parts, threads), strict=True))


def close_gaps(columns: Iterable[NDArray[Any]], lists: Sequence[tuple[int, int]]) -> int:
    """Threads have written lists to these columns, each a start and a length. Move them up behind the first.

    Return where they now end.
    """
    end = 0
    for column in columns:
        end = lists[0][0]
        for start, length in lists:
            column[end : end + length] = column[start : start + length]
            end += length
    return end


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """It starts threads as they are needed. A forked process has none of its parent's, so it gets a new pool."""
    return ThreadPoolExecutor(MOST_THREADS, "rts")
