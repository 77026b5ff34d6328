"""Response curves, which turn a measurement into a score from 0 to 1. Each takes a number or an array.

Those that need more than arithmetic are rounded to six places, so that every processor gives the same score.
"""

from collections.abc import Sequence
from typing import TypeAlias, overload

import numpy as np

from rts.engine.ecs.table import Array

Scores: TypeAlias = float | Array
"""One number or truth value for all agents, or an array with one for each."""
Values: TypeAlias = Array | list[float] | tuple[float, ...]

_TAIL = 4.59512  # ln 99: the logistic curve is within 0.01 of its limits this far from its middle
_BELL = 4.60517  # ln 100


@overload
def ramp(x: float, a: float, b: float) -> float: ...
@overload
def ramp(x: Values, a: Scores, b: Scores) -> Array: ...
@overload
def ramp(x: Scores, a: Scores, b: Scores) -> Scores: ...
def ramp(x: float | Values, a: Scores, b: Scores) -> Scores:
    """0 at `a` and 1 at `b`, clamped, in either direction. Where they are equal it steps up at `a`."""
    span = b - a
    if isinstance(span, np.ndarray) or isinstance(x, (np.ndarray, list, tuple)):
        x = np.asarray(x)
        has_width = span.all() if isinstance(span, np.ndarray) else span != 0
        if has_width:
            scores = np.asarray((x - a) / span)
            return scores.clip(0.0, 1.0, out=scores)
        return np.where(span == 0, x >= a, ramp(x, a, b + (span == 0)))
    return float(x >= a) if span == 0 else float(min(max((x - a) / span, 0.0), 1.0))


linear = ramp


@overload
def power(x: float, a: float, b: float, exponent: float = 2.0) -> float: ...
@overload
def power(x: Values, a: Scores, b: Scores, exponent: float = 2.0) -> Array: ...
@overload
def power(x: Scores, a: Scores, b: Scores, exponent: float = 2.0) -> Scores: ...
def power(x: float | Values, a: Scores, b: Scores, exponent: float = 2.0) -> Scores:
    """`ramp` to a power. Above 1 it starts slowly, and below 1 quickly."""
    if not exponent > 0:
        raise ValueError(f"the exponent should be above 0, not {exponent}")
    return _rounded(np.power(ramp(x, a, b), exponent))


@overload
def logistic(x: float, a: float, b: float) -> float: ...
@overload
def logistic(x: Values, a: Scores, b: Scores) -> Array: ...
@overload
def logistic(x: Scores, a: Scores, b: Scores) -> Scores: ...
def logistic(x: float | Values, a: Scores, b: Scores) -> Scores:
    """An S from 0.01 at `a`, through 0.5 halfway, to 0.99 at `b`, in either direction."""
    return _rounded(1 / (1 + np.exp(np.minimum(-_TAIL * _from_middle(x, a, b), 50.0))))


@overload
def bell(x: float, a: float, b: float) -> float: ...
@overload
def bell(x: Values, a: Scores, b: Scores) -> Array: ...
@overload
def bell(x: Scores, a: Scores, b: Scores) -> Scores: ...
def bell(x: float | Values, a: Scores, b: Scores) -> Scores:
    """1 halfway from `a` to `b`, and 0.01 at each."""
    return _rounded(np.exp(-_BELL * np.minimum(np.abs(_from_middle(x, a, b)), 10.0) ** 2))


@overload
def step(x: float, at: float) -> float: ...
@overload
def step(x: Values, at: Scores) -> Array: ...
@overload
def step(x: Scores, at: Scores) -> Scores: ...
def step(x: float | Values, at: Scores) -> Scores:
    """1 from `at` on, and 0 below it."""
    return ramp(x, at, at)


@overload
def points(x: float, through: Sequence[Sequence[float]]) -> float: ...
@overload
def points(x: Values, through: Sequence[Sequence[float]]) -> Array: ...
def points(x: float | Values, through: Sequence[Sequence[float]]) -> Scores:
    """Straight lines through (x, score) points in rising order of x, and level beyond the ends."""
    xs, scores = np.reshape(through, (-1, 2)).T
    if not len(xs) or (xs[1:] <= xs[:-1]).any():
        raise ValueError("a curve needs at least one point, and each has to lie to the right of the one before")
    return _rounded(np.interp(x, xs, scores))


def _from_middle(x: float | Values, a: Scores, b: Scores) -> Array:
    """-1 at `a`, and 1 at `b`."""
    if np.count_nonzero(a == b):
        raise ValueError("a curve's two ends have to differ; for a sudden change, use `step`")
    return (np.asarray(x, float) - (a + b) / 2) / ((b - a) / 2)


def _rounded(scores: Scores) -> Scores:
    rounded: Array = np.rint(scores * 1e6) / 1e6
    return rounded if rounded.ndim else float(rounded)
