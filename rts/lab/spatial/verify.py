"""Checking answers. Each is boiled down to two numbers a query, which are compared with brute force's.

Rows must be exactly right, boundary and all. Distances may differ by rounding. Of points that are equally near
any will do, because no outside library promises the lowest row. Equally near means that float32 cannot tell them apart.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, cast

import numpy as np

from rts.lab.spatial.cases import AMONG_THE_POINTS, Case
from rts.spatial import BruteIndex, rays
from rts.spatial.arrays import Floats, Ints, as_directions

BY_DISTANCE = ("nearest", "k_nearest", "nearest_one", "raycast")
_ROUNDING = 2e-7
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


def summarise(case: Case, answer: object, names: Ints | None = None) -> Summary:
    """`names` are the rows that the answer uses for the case's points, in rising order, if not 0, 1, 2 and so on."""
    size = len(case.points)
    rows_in = partial(_rows, size=size, names=names)
    if case.method == "count":
        return Summary(_array(answer, "counts", (case.queries,)), np.zeros(case.queries))
    if case.method in AMONG_THE_POINTS:
        first, second = rows_in(answer, "pairs", (None, 2)).T
        if (first == second).any():
            raise WrongAnswerError("it paired a point with itself")
        checksums = np.bincount(first, _row_hashes(size)[second], size) + np.bincount(
            second, _row_hashes(size)[first], size
        )
        return Summary(np.bincount(first, minlength=size) + np.bincount(second, minlength=size), checksums)
    if case.method == "nearest_one":
        answer = list(zip(*(_two(each, "row, distance") for each in cast(list[object], answer)), strict=True))
    return _nearest(case, answer, rows_in) if case.method in BY_DISTANCE else _listed(case, answer, rows_in)


def verdicts(case: Case, summaries: Sequence[Summary]) -> list[str]:
    """What is wrong with each answer, or "".

    Brute force answers a sample of the queries, and also some of those on which the indexes disagree.
    """
    wanted = min(case.queries, max(_WHOLE_TABLE // len(case.points), _LEAST_SAMPLE))
    chosen = [np.linspace(0, case.queries - 1, wanted).round().astype(np.int64)]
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
    if case.method == "raycast":
        fault = "another circle than the first on the ray"
    elif case.method in BY_DISTANCE:
        fault = "other points than the nearest in range"
    elif found == expected:
        fault = "as many points as are in range, but not the same ones"
    else:
        fault = f"{found:,.0f} in range, where brute force finds {expected:,.0f}"
    subject = "point" if case.method in AMONG_THE_POINTS else "query"
    return f"for {subject} {sample[wrong[0]]} it found {fault} ({len(wrong):,} wrong of {len(sample):,} checked)"


def _differences(case: Case, one: Summary, other: Summary) -> Ints:
    if case.method in BY_DISTANCE:
        return np.flatnonzero(~(np.abs(one.amounts - other.amounts) <= _ROUNDING * np.abs(other.amounts)))
    return np.flatnonzero((one.amounts != other.amounts) | (one.checksums != other.checksums))


def _by_brute_force(case: Case, sample: Ints) -> Summary:
    index = BruteIndex(case.points, case.radii)
    if case.method in AMONG_THE_POINTS:
        places = case.points[sample]
        found = (
            index.within(places, *case.arguments) if case.radii is None else index.touching(places, case.radii[sample])
        )
        amounts, checksums = summarise(Case("within", case.points, (places,)), found)
        return Summary(amounts - 1, checksums - _row_hashes(len(index))[sample])
    asked = case.asking(sample)
    if case.method == "nearest_one":
        asked = asked._replace(query="nearest")
    return summarise(asked, getattr(index, asked.method)(*asked.arguments))


def _nearest(case: Case, answer: object, rows_in: Callable[..., Ints]) -> Summary:
    places = case.arguments[0]
    shape = (len(places), case.arguments[1]) if case.method == "k_nearest" else (len(places),)
    given_rows, given_distances = _two(answer, "rows, distances")
    rows = rows_in(given_rows, "rows", shape, lowest=-1).reshape(len(places), -1)
    distances = _array(given_distances, "distances", shape, whole=False).reshape(rows.shape)
    if case.radii is None:
        dx, dy = (case.points[:, axis][rows] - places[:, axis, None] for axis in (0, 1))
        real = np.sqrt(dx * dx + dy * dy)
        scale = 0.0
    else:
        directions = as_directions(case.arguments[1], len(places))
        real = rays.distances_to(places[:, None], directions[:, None], case.points[rows], case.radii[rows])
        scale = case.arguments[2]
    real[rows < 0] = np.inf
    is_close = np.isclose(distances, real, rtol=_REPORTED_ROUNDING, atol=_REPORTED_ROUNDING * scale)
    if len(wrong := np.argwhere(~is_close)):
        at = tuple(wrong[0])
        raise WrongAnswerError(f"for query {at[0]} it put row {rows[at]} at {distances[at]:g}, not {real[at]:g}, away")
    if (real[:, :-1] > real[:, 1:] * (1 + _ROUNDING)).any():
        raise WrongAnswerError("its rows do not come nearest first")
    ordered = np.sort(rows, axis=1)
    if ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any():
        raise WrongAnswerError("it returned one row twice for one query")
    if (np.isinf(real) & (rows >= 0)).any():
        raise WrongAnswerError("it returned a circle that its ray misses")
    return Summary(np.where(rows < 0, -1, real).sum(axis=1), np.zeros(len(rows)))


def _listed(case: Case, answer: object, rows_in: Callable[..., Ints]) -> Summary:
    queries = len(case.arguments[0])
    size = len(case.points)
    given_offsets, given_rows = _two(answer, "offsets, rows")
    offsets = _array(given_offsets, "offsets", (queries + 1,))
    rows = rows_in(given_rows, "rows", (None,))
    counts = np.diff(offsets)
    if offsets[0] != 0 or offsets[-1] != len(rows) or (counts < 0).any():
        raise WrongAnswerError(f"its offsets do not rise from 0 to the number of rows, {len(rows):,}")
    return Summary(counts, np.bincount(np.arange(queries).repeat(counts), _row_hashes(size)[rows], queries))


def _two(answer: object, names: str) -> Sequence[object]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise WrongAnswerError(f"it returned {_described(answer)}, not `{names}`")
    return answer


def _rows(
    values: object, name: str, shape: tuple[int | None, ...], size: int, names: Ints | None, lowest: int = 0
) -> Ints:
    rows = _array(values, name, shape)
    if names is not None:
        places = np.where(rows < 0, rows, names[:-1].searchsorted(rows))
        if len(stray := rows[(rows >= 0) & (names.take(places, mode="clip") != rows)]):
            raise WrongAnswerError(f"its {name} hold {stray[0]}, which is removed, masked out or not a row at all")
        rows = places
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
