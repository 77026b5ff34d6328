"""Putting an index through a case once, on the clock.

An index that can be edited, or that takes layers, is left to do that itself. Any other is built anew from just the
points that the queries can find, as its user would have to do.
"""

import inspect
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rts.lab.spatial.cases import FOES, METHODS, Case

Kind: TypeAlias = Callable[..., Any]
"""An index's class."""

_EDITS = ("move", "insert", "remove")


class Timing(NamedTuple):
    """Seconds. In a frame, `build` is the time of the edits or of building anew."""

    build: float
    query: float
    processor: float


class Played(NamedTuple):
    timings: list[Timing]
    """One, or one for each frame that was played."""
    answers: dict[int, object]
    """By the number of the frame, for those that are checked."""
    keeps_rows: bool
    """Whether the answers hold the whole case's rows, and not those of its stills."""


def queries_of(kind: Kind) -> list[str]:
    """The queries that an index has the means for."""
    return [
        query
        for query, method in METHODS.items()
        if (hasattr(kind, method) or not isinstance(kind, type))
        and (query not in ("overlaps", "raycast") or _takes(kind, "radii"))
        and (query != "nearest_one" or isinstance(kind, type))
    ]


def play(kind: Kind, case: Case, in_float32: bool) -> Played:
    """The index gets copies of the arrays, which it may change."""
    given = partial(_given, in_float32)
    if case.threads > 1:
        if not _takes(kind, "threads"):
            raise NotImplementedError
        kind_built = partial(kind, threads=case.threads)
    else:
        kind_built = partial(kind)
    can_mask = case.layers is None or (_takes(kind, "layers") and _takes(getattr(kind, case.method), "mask"))
    if can_mask and not case.frames:
        timing, answer = _build_and_ask(kind_built, case, given)
        return Played([timing], {0: answer}, True)
    if can_mask and (index := _editable(kind, kind_built, case, given)) is not None:
        return _edit_and_ask(index, case, given)
    rebuilt = {still.frame: _build_and_ask(kind_built, still.case, given) for still in case.stills()}
    return Played([each[0] for each in rebuilt.values()], {frame: each[1] for frame, each in rebuilt.items()}, False)


def _editable(kind: Kind, build: Kind, case: Case, given: Callable[[Any], Any]) -> Any:
    if for_frames := getattr(kind, "for_frames", None):  # a peer whose edits need more than its class has
        return for_frames(given(case.points), case.frames)
    if all(hasattr(kind, name) for name in _EDITS):
        return build(given(case.points), **_traits(case, slice(len(case.points))))
    return None


def _build_and_ask(build: Kind, case: Case, given: Callable[[Any], Any]) -> tuple[Timing, object]:
    points = given(case.points)
    traits = _traits(case, slice(len(case.points)))
    ask = _question(case, given)
    processor = _processor_time()
    started = time.perf_counter()
    index = build(points, **traits)
    built = time.perf_counter()
    answer = ask(index)
    return Timing(built - started, time.perf_counter() - built, _processor_time() - processor), answer


def _edit_and_ask(index: Any, case: Case, given: Callable[[Any], Any]) -> Played:
    if getattr(index, "takes_lists", False):
        given = _listed
    played = Played([], {}, True)
    next_row = len(case.points)
    for number, frame in enumerate(case.frames):
        removed, inserted, moved, places = map(given, frame)
        traits = _traits(case, slice(next_row, next_row + len(inserted)))
        next_row += len(inserted)
        ask = _question(case.in_frame(number), given)
        processor = _processor_time()
        started = time.perf_counter()
        if len(removed):
            index.remove(removed)
        if len(inserted):
            index.insert(inserted, **traits)
        if len(moved):
            index.move(moved, places)
        edited = time.perf_counter()
        answer = ask(index)
        played.timings.append(Timing(edited - started, time.perf_counter() - edited, _processor_time() - processor))
        if number in case.checked_frames:
            played.answers[number] = answer
    return played


def _question(case: Case, given: Callable[[Any], Any]) -> Callable[[Any], object]:
    """What asks an index the case's queries. All that can be done beforehand is done here."""
    method = case.method
    if method == "nearest_one":
        return partial(_ask_one_by_one, _listed(case.arguments[0]))
    arguments = [given(each) for each in case.arguments]
    keywords = {} if case.layers is None else {"mask": FOES}
    return lambda index: getattr(index, method)(*arguments, **keywords)


def _ask_one_by_one(places: list[tuple[float, float]], index: Any) -> object:
    if own_loop := getattr(index, "nearest_one_by_one", None):  # so that a peer pays for no call of ours around its own
        return own_loop(places)
    nearest_one = index.nearest_one
    return [nearest_one(x, y) for x, y in places]


def _traits(case: Case, rows: slice) -> dict[str, Any]:
    traits = {"radii": case.radii, "layers": case.layers}
    return {name: values[rows].copy() for name, values in traits.items() if values is not None}


def _given(in_float32: bool, value: Any) -> Any:
    if not np.ndim(value):
        return value
    return value.astype(np.float32) if in_float32 and value.ndim == 2 else value.copy()


def _listed(value: Any) -> Any:
    if not np.ndim(value):
        return value
    return list(zip(*value.T.tolist(), strict=True)) if value.ndim == 2 else value.tolist()


@cache
def _takes(function: Kind, name: str) -> bool:
    try:
        return name in inspect.signature(function).parameters
    except ValueError:  # a compiled class need not tell
        return False


def _processor_time() -> float:
    """Windows counts it in steps of 15.6 ms, which are longer than most trials, so there the wall's clock stands in."""
    return time.perf_counter() if sys.platform == "win32" else time.process_time()
