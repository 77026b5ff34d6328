"""The candidates that a behaviour chose among, noted for an inspector while one listens."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from rts.engine.ecs.table import Array

Key = TypeVar("Key")


class ScoredPairs(NamedTuple):
    """A score for each pair of a unit and a target, which are rows of this tick."""

    rows: Array
    others: Array
    scores: Array


class ScoredActions(NamedTuple):
    """A score for each unit, which is a row of this tick, and each named action. One that is masked has -inf."""

    rows: Array
    names: list[str]
    scores: Array


CandidateNote = ScoredPairs | ScoredActions | list[tuple[str, float]]
CANDIDATES: ContextVar[list[CandidateNote] | None] = ContextVar("candidates", default=None)


def best_of(scores: Mapping[Key, float]) -> Key | None:
    """The key with the highest score, or None if no score is above 0. The inspector shows them all.

    Of equal scores, the first wins.
    """
    if (notes := CANDIDATES.get()) is not None:
        notes.append([(str(key), float(score)) for key, score in scores.items()])
    return max((key for key, score in scores.items() if score > 0), key=scores.__getitem__, default=None)
