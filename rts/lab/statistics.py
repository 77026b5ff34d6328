"""The statistics of match results. A score is 1 for a win, a half for a draw and 0 for a loss.

Two games on one seed, with the seats swapped, are not independent, so the unit of every interval is the pair.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964  # for 95%
_PSEUDO = 2  # wins, and as many losses, added to a sample
_ELO = 400 / math.log(10)
_DRAWS = 2000


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high


def share(scores: Sequence[float]) -> Estimate:
    """The mean of independent scores from 0 to 1.

    The interval is Agresti and Coull's, taken over to scores that may be fractions: the normal one, after adding two
    wins and two losses. Without those, a short clean sweep would seem to leave no doubt.
    """
    padded = np.array([*scores, *[0.0, 1.0] * _PSEUDO])
    mean = float(np.mean(scores))
    margin = _Z * padded.std(ddof=1) / math.sqrt(len(padded))
    return Estimate(
        mean, float(max(min(padded.mean() - margin, mean), 0)), float(min(max(padded.mean() + margin, mean), 1))
    )


def gain(scores: Sequence[float], baseline: Sequence[float]) -> Estimate:
    """The mean difference between two runs on the same seeds."""
    return Estimate(*(2 * value - 1 for value in share(((np.subtract(scores, baseline) + 1) / 2).tolist())))


def ratings(count: int, pairings: Mapping[tuple[int, int], Sequence[float]]) -> list[Estimate]:
    """Bradley-Terry strengths on the Elo scale, with a mean of 1500. `pairings[i, j]` has i's scores against j.

    The intervals come from a Bayesian bootstrap of each pairing's scores, with half a win and half a loss added, which
    also keeps the rating of one who never lost finite.
    """
    generator = np.random.default_rng(0)
    wins = np.zeros((1 + _DRAWS, count, count))
    for (first, second), scores in pairings.items():
        values, counts = np.unique([*scores, 0.0, 1.0], return_counts=True)
        weights = counts - 0.5 * np.isin(values, (0, 1))
        shares = np.vstack((weights / weights.sum(), generator.dirichlet(weights, _DRAWS))) @ values
        shares = shares.clip(1e-3, 1 - 1e-3)
        wins[:, first, second] = shares * len(scores)
        wins[:, second, first] = (1 - shares) * len(scores)
    elo = 1500 + _ELO * _strengths(wins)
    lows, highs = np.quantile(elo[1:], (0.025, 0.975), axis=0)
    return [Estimate(*map(float, row)) for row in zip(elo[0], lows, highs, strict=True)]


def _strengths(wins: NDArray[np.float64]) -> NDArray[np.float64]:
    """The log-strengths of greatest likelihood for each table of wins, by Newman's fixed-point iteration."""
    strength = np.ones(wins.shape[:2])
    for _ in range(100):
        for i in range(wins.shape[1]):
            together = strength[:, i, None] + strength
            strength[:, i] = (wins[:, i] * strength / together).sum(axis=1) / (wins[:, :, i] / together).sum(axis=1)
        strength /= np.exp(np.log(strength).mean(axis=1, keepdims=True))
    return np.log(strength)
