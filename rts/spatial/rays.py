"""Where a ray first meets a circle, and how an index with only point queries finds that."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rts.spatial.arrays import MAX_RADIUS, ROUNDING, Floats, Ints, owners_of, widened
from rts.spatial.limits import batches
from rts.spatial.table import PointTable

if TYPE_CHECKING:
    from rts.spatial.parts import Part

SMALL_TABLE = 30_000  # rays times circles, up to which it is quickest to try them all
_AT_A_STEP = 12  # circles that a marching ray tries at a time


class Cast(NamedTuple):
    """Rays, and what each has hit so far."""

    origins: Floats
    directions: Floats
    """Each of length 1."""
    ignored: Ints
    """The slot that each ray passes through, or -1."""
    slots: Ints
    """-1 for no hit."""
    distances: Floats
    """To the hit or, with none, to the ray's end."""


def distances_to(origins: Floats, directions: Floats, centres: Floats, radii: Floats) -> Floats:
    """How far rays go before they meet circles: 0 from inside one, and inf for a miss. The arguments broadcast."""
    to_x, to_y = centres[..., 0] - origins[..., 0], centres[..., 1] - origins[..., 1]
    dx, dy = directions[..., 0], directions[..., 1]
    along = to_x * dx + to_y * dy
    aside = to_x * dy - to_y * dx
    half_chord = radii * radii - aside * aside
    distances = np.maximum(along - np.sqrt(np.abs(half_chord)), 0.0)
    distances[(half_chord < 0) | (along <= 0)] = np.inf
    distances[to_x * to_x + to_y * to_y <= radii * radii] = 0.0
    return distances


def try_every_circle(cast: Cast, table: PointTable, slots: Ints) -> None:
    centres = table.points.take(slots, axis=0)
    radii = table.radii.take(slots)
    for part in batches(len(cast.origins), len(slots), SMALL_TABLE):
        distances = distances_to(cast.origins[part, None], cast.directions[part, None], centres, radii)
        distances[slots == cast.ignored[part, None]] = np.inf
        rays = np.arange(part.start, part.start + len(distances))
        _improve(cast, rays, slots[distances.argmin(axis=1)], distances.min(axis=1))


def march(cast: Cast, part: Part, widest: float) -> None:
    """Each ray tries the circles around its tip, and then goes as far as no other circle can reach."""
    table = part.table
    centres = part.centres()
    low, high = centres.min(axis=0), centres.max(axis=0)
    # Past the far corner of the centres' box, and a radius more, there is nothing to hit.
    to_corner = np.where(cast.directions > 0, high, low) - cast.origins
    ends = widened((to_corner * cast.directions).sum(axis=1) + widest + np.abs(to_corner).sum(axis=1) * ROUNDING)
    rays = np.arange(len(ends))
    gone = np.zeros(len(ends))
    while len(rays):
        origins = cast.origins[rays]
        directions = cast.directions[rays]
        tips = origins + directions * gone[:, None]
        margins = widened(widest + (np.abs(origins).sum(axis=1) + gone) * ROUNDING)
        around = part.k_nearest(tips, np.full(len(rays), 2 * MAX_RADIUS), min(_AT_A_STEP, part.size))[1][:, -1]
        reach = np.maximum(around, 3 * margins)
        offsets, slots = part.within(tips, reach)
        owners = owners_of(offsets)
        distances = distances_to(origins[owners], directions[owners], table.points[slots], table.radii[slots])
        hits = ((distances < np.inf) & (slots != cast.ignored[rays][owners])).nonzero()[0]
        hits = hits[np.lexsort((slots[hits], distances[hits], owners[hits]))]
        firsts = hits[np.diff(owners[hits], prepend=-1) > 0]
        _improve(cast, rays[owners[firsts]], slots[firsts], distances[firsts])
        gone += reach * (1 - ROUNDING) - margins
        goes_on = gone <= np.minimum(ends[rays], cast.distances[rays])
        rays = rays[goes_on]
        gone = gone[goes_on]


def _improve(cast: Cast, rays: Ints, slots: Ints, distances: Floats) -> None:
    """Keep each of these hits, one a ray, if it is the best so far."""
    old_slots = cast.slots[rays]
    old_distances = cast.distances[rays]
    wins_ties = (old_slots < 0) | (slots < old_slots)
    is_better = (distances < old_distances) | ((distances == old_distances) & wins_ties)
    cast.slots[rays[is_better]] = slots[is_better]
    cast.distances[rays[is_better]] = distances[is_better]
