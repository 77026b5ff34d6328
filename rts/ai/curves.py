"""Response curves, which turn a measurement into a score from 0 to 1. Each takes a number or an array.

Those that need more than arithmetic are rounded to six places, so that every processor gives the same score.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

_TAIL = 4.59512  # ln 99: the logistic curve is within 0.01 of its limits this far from its middle
_BELL = 4.60517  # ln 100


def ramp(x: Any, a: Any, b: Any) -> Any:
    """0 at `a` and 1 at `b`, clamped, in either direction. Where they are equal it steps up at `a`."""
    span = b - a
    if isinstance(span, np.ndarray) or isinstance(x, np.ndarray | list | tuple):
        x = np.asarray(x)
        if span.all() if isinstance(span, np.ndarray) else span:
            scores = np.asarray((x - a) / span)
            return scores.clip(0.0, 1.0, out=scores)
        return np.where(span == 0, x >= a, ramp(x, a, b + (span == 0)))
    return float(x >= a) if span == 0 else float(min(max((x - a) / span, 0.0), 1.0))


linear = ramp


def power(x: Any, a: Any, b: Any, exponent: float = 2.0) -> Any:
    """`ramp` to a power. Above 1 it starts slowly, and below 1 quickly."""
    if not exponent > 0:
        raise ValueError(f"the exponent should be above 0, not {exponent}")
    return _rounded(np.power(ramp(x, a, b), exponent))


def logistic(x: Any, a: Any, b: Any) -> Any:
    """An S from 0.01 at `a`, through 0.5 halfway, to 0.99 at `b`, in either direction."""
    return _rounded(1 / (1 + np.exp(np.minimum(-_TAIL * _from_middle(x, a, b), 50.0))))


def bell(x: Any, a: Any, b: Any) -> Any:
    """1 halfway from `a` to `b`, and 0.01 at each."""
    return _rounded(np.exp(-_BELL * np.minimum(np.abs(_from_middle(x, a, b)), 10.0) ** 2))


def step(x: Any, at: Any) -> Any:
    """1 from `at` on, and 0 below it."""
    return ramp(x, at, at)


def points(x: Any, through: Sequence[Sequence[float]]) -> Any:
    """Straight lines through (x, score) points in rising order of x, and level beyond the ends."""
    xs, scores = np.reshape(through, (-1, 2)).T
    if not len(xs) or (xs[1:] <= xs[:-1]).any():
        raise ValueError("a curve needs at least one point, and each has to lie to the right of the one before")
    return _rounded(np.interp(x, xs, scores))


def _from_middle(x: Any, a: Any, b: Any) -> Any:
    """-1 at `a`, and 1 at `b`."""
    if np.count_nonzero(a == b):
        raise ValueError("a curve's two ends have to differ; for a sudden change, use `step`")
    return (np.asarray(x, float) - (a + b) / 2) / ((b - a) / 2)


def _rounded(scores: Any) -> Any:
    scores = np.rint(scores * 1e6) / 1e6
    return scores if scores.ndim else float(scores)
