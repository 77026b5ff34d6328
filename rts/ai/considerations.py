"""Considerations: named scores that multiply into one weight, and that an inspector can show."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, TypeAlias, overload

import numpy as np

from rts.ai.curves import Scores
from rts.api.selection import Selection
from rts.engine.ecs.table import Array
from rts.sim.core.result import CommandResult

Note = tuple[str, Scores | None, Scores]
"""A consideration's name, the input behind it or None, and its score."""

NOTES: ContextVar[list[Note] | None] = ContextVar("notes", default=None)
"""While a watched behaviour is being weighed, the list that its considerations go to."""

_TRUTHS = (CommandResult, Selection)
_BOOL = np.dtype(bool)
_Single: TypeAlias = float | np.floating | np.integer | np.bool_ | CommandResult | Selection


@overload
def consider(**scores: _Single) -> float: ...
@overload
def consider(**scores: _Single | Array) -> Scores: ...
def consider(**scores: object) -> Scores:
    """Multiply scores from 0 to 1, each a number or an array, making up for how many there are. Any zero vetoes.

    Of n scores, each s counts as s + s(1 - s)(1 - 1/n). A truth value can only veto, so it does not count towards n.
    A selection counts as a truth value, and so does the result of `can_afford` and its like.
    """
    are_truths = True
    for name, score in scores.items():
        if isinstance(score, _TRUTHS):
            scores[name] = bool(score)
        elif type(score) is not bool:
            are_truths = False
    if are_truths and NOTES.get() is None:  # as most of a commander's are
        return 0.0 if False in scores.values() else 1.0
    return weigh(scores, {})


def weigh(scores: Mapping[str, Any], inputs: Mapping[str, Scores]) -> Scores:
    """Combine scores as `consider` does. `inputs` has the measurement behind each, for the inspector."""
    if (notes := NOTES.get()) is not None:
        notes += [(name, inputs.get(name), score) for name, score in scores.items()]
    weight: Scores = True
    graded = []
    for score in scores.values():
        if type(score) is bool or getattr(score, "dtype", None) == _BOOL:
            weight = score if weight is True else weight & score
        else:
            graded.append(_clamped(score))
    for score in graded:
        make_up = 1 - 1 / len(graded)
        made_up = score * (1 + make_up - make_up * score) if make_up else score
        weight = made_up if weight is True else weight * made_up
    return weight if isinstance(weight, np.ndarray) else float(weight)


def _clamped(score: Scores) -> Scores:
    """Limit a score to the range 0 to 1. NaN is kept, so that the scheduler can report it."""
    return score.clip(0.0, 1.0) if isinstance(score, np.ndarray) else min(max(score, 0.0), 1.0)
