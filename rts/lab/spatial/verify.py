"""Checking answers. Each is boiled down to two numbers a query, which are compared with brute force's.

Rows must be exactly right, boundary and all. Distances may differ by rounding. Of points that are equally near
any will do, because no outside library promises the lowest row.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rts.lab.spatial.cases import Case
from rts.spatial import BruteIndex
from rts.spatial.arrays import Floats, Ints

_NEAREST = ("nearest", "k_nearest")
_ROUNDING = 1e-12
_REPORTED_ROUNDING = 1e-6  # of the distances that an index returns beside its rows
_WHOLE_TABLE = 1_000_000  # up to this many queries times points, brute force answers every query
_LEAST_SAMPLE = 24


class WrongAnswerError(Exception):
    """An answer that is malformed or contradicts itself."""


class Summary(NamedTuple):
    amounts: np.ndarray
    """How many points each query found or, for the nearest, how far away they really are in all."""
    checksums: np.ndarray
    """The sum of a random whole number for each row that it found."""


def summarise(case: Case, answer: object) -> Summary:
    size = len(case.points)
    if case.method == "count":
        return Summary(_array(answer, "counts", (size,)), np.zeros(size))
    if case.method == "pairs":
        first, second = _rows(answer, "pairs", (None, 2), size).T
        if (first >= second).any():
            raise WrongAnswerError("it returned a pair (i, j) that does not have i < j")
        checksums = np.bincount(first, _row_hashes(size)[second], size) + np.bincount(
            second, _row_hashes(size)[first], size
        )
        return Summary(np.bincount(first, minlength=size) + np.bincount(second, minlength=size), checksums)
    return _nearest(case, answer) if case.method in _NEAREST else _listed(case, answer)


def verdicts(case: Case, summaries: Sequence[Summary]) -> list[str]:
    """What is wrong with each answer, or "".

    Brute force answers a sample of the queries, and also some of those on which the indexes disagree.
    """
    size = len(case.points)
    chosen = [np.linspace(0, size - 1, min(size, max(_WHOLE_TABLE // size, _LEAST_SAMPLE))).round().astype(np.int64)]
    chosen += [_differences(case, summaries[0], other)[:_LEAST_SAMPLE] for other in summaries[1:]]
    sample = np.unique(np.concatenate(chosen))
    truth = _by_brute_force(case, sample)
    samples = [Summary(summary.amounts[sample], summary.checksums[sample]) for summary in summaries]
    return [_verdict(case, sample, theirs, truth) for theirs in samples]


def _verdict(case: Case, sample: Ints, theirs: Summary, truth: Summary) -> str:
    if not len(wrong := _differences(case, theirs, truth)):
        return ""
    found = theirs.amounts[wrong[0]]
    expected = truth.amounts[wrong[0]]
    if case.method in _NEAREST:
        fault = "other points than the nearest in range"
    elif found == expected:
        fault = "as many points as are in range, but not the same ones"
    else:
        fault = f"{found:,.0f} in range, where brute force finds {expected:,.0f}"
    subject = "point" if case.method == "pairs" else "query"
    return f"for {subject} {sample[wrong[0]]} it found {fault} ({len(wrong):,} wrong of {len(sample):,} checked)"


def _differences(case: Case, one: Summary, other: Summary) -> Ints:
    differs = ~np.isclose(one.amounts, other.amounts, rtol=_ROUNDING, atol=0)
    return np.flatnonzero(differs if case.method in _NEAREST else differs | (one.checksums != other.checksums))


def _by_brute_force(case: Case, sample: Ints) -> Summary:
    index = BruteIndex(case.points)
    if case.method == "pairs":
        asked = Case("within", case.points, (case.points[sample], *case.arguments))
        amounts, checksums = _listed(asked, index.within(*asked.arguments))
        return Summary(amounts - 1, checksums - _row_hashes(len(index))[sample])
    asked = case.asking(sample)
    answer = getattr(index, case.method)(*asked.arguments)
    return Summary(answer, np.zeros(len(sample))) if case.method == "count" else summarise(asked, answer)


def _nearest(case: Case, answer: object) -> Summary:
    places, k = case.arguments
    shape = (len(places), k) if case.method == "k_nearest" else (len(places),)
    given_rows, given_distances = _two(answer, "rows, distances")
    rows = _rows(given_rows, "rows", shape, len(case.points), lowest=-1).reshape(len(places), -1)
    distances = _array(given_distances, "distances", shape, whole=False).reshape(rows.shape)
    dx, dy = (case.points[:, axis][rows] - places[:, axis, None] for axis in (0, 1))
    real = np.where(rows < 0, np.inf, np.sqrt(dx * dx + dy * dy))
    if len(wrong := np.argwhere(~np.isclose(distances, real, rtol=_REPORTED_ROUNDING, atol=0))):
        at = tuple(wrong[0])
        raise WrongAnswerError(f"for query {at[0]} it put row {rows[at]} at {distances[at]:g}, not {real[at]:g}, away")
    if (real[:, :-1] > real[:, 1:] * (1 + _ROUNDING)).any():
        raise WrongAnswerError("its rows do not come nearest first")
    ordered = np.sort(rows, axis=1)
    if ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any():
        raise WrongAnswerError("it returned one row twice for one query")
    return Summary(np.where(rows < 0, -1, real).sum(axis=1), np.zeros(len(rows)))


def _listed(case: Case, answer: object) -> Summary:
    queries = len(case.arguments[0])
    size = len(case.points)
    given_offsets, given_rows = _two(answer, "offsets, rows")
    offsets = _array(given_offsets, "offsets", (queries + 1,))
    rows = _rows(given_rows, "rows", (None,), size)
    counts = np.diff(offsets)
    if offsets[0] != 0 or offsets[-1] != len(rows) or (counts < 0).any():
        raise WrongAnswerError(f"its offsets do not rise from 0 to the number of rows, {len(rows):,}")
    return Summary(counts, np.bincount(np.arange(queries).repeat(counts), _row_hashes(size)[rows], queries))


def _two(answer: object, names: str) -> Sequence[object]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise WrongAnswerError(f"it returned {_described(answer)}, not `{names}`")
    return answer


def _rows(values: object, name: str, shape: tuple[int | None, ...], size: int, lowest: int = 0) -> Ints:
    rows = _array(values, name, shape)
    if len(stray := rows[(rows < lowest) | (rows >= size)]):
        raise WrongAnswerError(f"its {name} hold {stray[0]}, which is not a row of the {size:,} points")
    return rows


def _array(values: object, name: str, shape: tuple[int | None, ...], whole: bool = True) -> np.ndarray:
    """In `shape`, None stands for any length."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise WrongAnswerError(f"its {name} are lists of unequal lengths, not an array") from None
    if array.size == 0 and shape[0] is None:
        return np.zeros([length or 0 for length in shape], np.int64)
    fits = array.ndim == len(shape) and all(want in (None, has) for want, has in zip(shape, array.shape, strict=True))
    if not fits or array.dtype.kind not in ("iu" if whole else "iuf"):
        wanted = f"{'integers' if whole else 'numbers'} of shape {shape}".replace("None", "m")
        raise WrongAnswerError(f"its {name} are {_described(array if array.ndim else values)}, not {wanted}")
    return array.astype(np.int64 if whole else float, copy=False)


def _described(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} of shape {value.shape}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


@lru_cache(maxsize=1)
def _row_hashes(size: int) -> Floats:
    """A random whole number for each row, small enough that millions of them add up exactly, in any order."""
    return np.random.default_rng(0).integers(1, 2**30, size).astype(np.float64)
