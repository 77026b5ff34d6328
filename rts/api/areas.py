"""The best centre for an area spell: the circle, centred within reach of a caster, that holds the most points.

The centres that hold some set of points are where their circles and the caster's overlap. Such a region has a corner
where two circles cross, or else is one whole circle. So trying every crossing and every middle is exact.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rts.api.query_limits import MOST_PAIRS, require_room
from rts.engine.ecs.table import Array
from rts.sim.core.nearby import best_of_each
from rts.sim.core.vectors import directions, lengths
from rts.spatial.index import SpatialIndex
from rts.spatial.limits import batches

_SLACK = 1e-6  # a crossing lies on its circles only as nearly as rounding lets it
_COUNTED = 100_000  # centres at a time, which bounds the index's scratch memory


class Areas(NamedTuple):
    """For each unit, where to aim and how many that hits. Where that is none, the point is the unit's own place."""

    point: Array
    hits: Array


def best_circles(
    index: Callable[[Array], SpatialIndex], casters: Array, reach: Array, radius: Array, whose: Array, points: Array
) -> tuple[Array, Array]:
    """Each point belongs to one caster. `whose` says which, in ascending order."""
    aims = casters.copy()
    hits = np.zeros(len(casters), np.int64)
    # From here on, each caster's points are measured from it, in radii.
    scale = np.maximum(radius, _SLACK)
    points = (points - casters[whose]) / scale[whose, None]
    reach = reach / scale
    if not len(kept := (lengths(points) <= reach[whose] + 1 + _SLACK).nonzero()[0]):
        return aims, hits
    points = points[kept]
    whose = whose[kept]
    apart = np.arange(len(casters))[:, None] * np.array([2 * np.abs(points).max() + 8, 0.0])  # so one index serves all
    placed = index(points + apart[whose])
    if len(points) ** 2 > MOST_PAIRS:
        require_room(placed.estimate(points + apart[whose], 2 + _SLACK, MOST_PAIRS))
    first, second = np.divmod(np.sort(placed.pairs(2 + _SLACK) @ np.array([len(points), 1])), len(points))
    away = lengths(points)
    nearest = points * (np.minimum(away, reach[whose]) / np.maximum(away, _SLACK**2))[:, None]
    on_rim = (away + 1 >= reach[whose]).nonzero()[0]
    centres = np.concatenate(
        (
            nearest,
            *_crossings(points[first], np.ones(len(first)), points[second]),
            *_crossings(np.zeros((len(on_rim), 2)), reach[whose[on_rim]], points[on_rim]),
        )
    )
    askers = np.concatenate((whose, *[whose[first]] * 2, *[whose[on_rim]] * 2))
    in_reach = lengths(centres) <= reach[askers] + _SLACK
    centres = centres[in_reach]
    askers = askers[in_reach]
    parts = batches(len(centres), 1, _COUNTED)
    counts = np.concatenate([placed.count(centres[part] + apart[askers[part]], 1 + _SLACK) for part in parts])
    best = best_of_each(askers, counts)
    hits[askers[best]] = counts[best]
    # A corner only just holds its points. The mean of the best corners is safer, wherever it holds as many.
    ties = (counts == hits[askers]).nonzero()[0]
    sums = np.stack([np.bincount(askers[ties], centres[ties, axis], len(casters)) for axis in (0, 1)], axis=1)
    chosen = askers[best]
    means = sums[chosen] / np.bincount(askers[ties])[chosen, None]
    is_as_good = placed.count(means + apart[chosen], 1 + _SLACK) == counts[best]
    aims[chosen] += np.where(is_as_good[:, None], means, centres[best]) * scale[chosen, None]
    return aims, hits


def _crossings(centres: Array, radii: Array, others: Array) -> tuple[Array, Array]:
    """The two points where each circle meets one of radius 1. Where they do not meet, these do no harm."""
    ahead = directions(others - centres)
    apart = np.maximum(lengths(others - centres), _SLACK**2)
    along = ((apart**2 + radii**2 - 1) / (2 * apart)).clip(-radii, radii)
    middles = centres + ahead * along[:, None]
    aside = ahead[:, ::-1] * (-1, 1) * np.sqrt(radii**2 - along**2)[:, None]
    return middles + aside, middles - aside
