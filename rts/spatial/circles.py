"""Queries about circles of mixed sizes.

A search for circles is a search for centres, wider by the largest radius. So that a few large circles do not widen
every search, the circles are kept in bands of like sizes, each in a part of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rts.spatial import limits, rays
from rts.spatial.arrays import Floats, Ints, offsets_of, owners_of, squares_between, widened
from rts.spatial.parts import Part

_USUAL = 2.0  # times the median radius, up to which circles are in the first band
_GROWTH = 3.0  # from one band's radii to the next's
_MOST_BANDS = 8
_SAMPLE = 255


class Band(NamedTuple):
    part: Part
    widest: float


def band_limits(radii: Floats) -> list[float]:
    """The largest radius of each band, in rising order."""
    if not len(radii):
        return [0.0]
    sample = np.sort(radii[:: len(radii) // _SAMPLE + 1])
    limit = _USUAL * sample[len(sample) // 2]
    tops: list[float] = []
    while len(tops) < _MOST_BANDS - 1 and len(larger := radii[radii > limit]):
        tops.append(float((radii * (radii <= limit)).max()))
        radii = larger
        limit = _GROWTH * radii.min()
    return [*tops, float(radii.max())]


def overlaps(bands: Sequence[Band], threads: int) -> Ints:
    found = [np.empty((0, 2), np.int64)]
    for number, (part, widest) in enumerate(bands):
        found.append(part.keep_touching(part.pairs(widened(2 * widest), threads)))
        if not number:
            continue
        table = part.table
        slots = table.slots(part.wanted)
        for smaller in bands[:number]:
            offsets, others = smaller.part.within(table.points[slots], widened(table.radii[slots] + smaller.widest))
            own = slots.repeat(np.diff(offsets))
            found.append(part.keep_touching(np.column_stack((np.minimum(own, others), np.maximum(own, others)))))
            limits.require_room(sum(each.size for each in found))
    return found[1] if len(found) == 2 else np.concatenate(found)


def touching(bands: Sequence[Band], queries: Floats, radii: Floats) -> tuple[Ints, Ints]:
    askers = [np.empty(0, np.int64)]
    found = [np.empty(0, np.int64)]
    for part, widest in bands:
        offsets, slots = part.within(queries, widened(radii + widest))
        owners = owners_of(offsets)
        reach = radii.take(owners) + part.table.radii.take(slots)
        touches = squares_between(part.table.points.take(slots, axis=0), queries.take(owners, axis=0)) <= reach * reach
        askers.append(owners[touches])
        found.append(slots[touches])
    owners = np.concatenate(askers)
    return offsets_of(np.bincount(owners, minlength=len(queries))), np.concatenate(found)[owners.argsort(kind="stable")]


def raycast(
    bands: Sequence[Band], origins: Floats, directions: Floats, lengths: Floats, ignored: Ints
) -> tuple[Ints, Floats]:
    cast = rays.Cast(origins, directions, ignored, np.full(len(origins), -1, np.int64), lengths.copy())
    if len(origins):
        for part, widest in bands:
            part.cast(cast, widest)
    cast.distances[cast.slots < 0] = np.inf
    return cast.slots, cast.distances
