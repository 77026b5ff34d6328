"""Where a tower guards a base's workers. `me.build(near=...)` keeps out of their way, and so out of range of them."""

import numpy as np

from rts import Array, Units, View
from rts.ai.commanders.economy import HOME_RADIUS

COVER = 6.0  # a tower this near a base's `work_place` guards its workers
_SEARCH = 9  # tiles from the base
_CLOSE = 2.5  # a tower this near a field leaves a raider nowhere to shoot its workers from
_IN_THE_WAY = 4.0  # what it costs to stand between a field and the base, in squared tiles of lost cover
_TRIES = 12


def work_place(me: View, base: Units) -> Array:
    """The middle of the ground between a base and its fields."""
    fields = me.fields.within(base, HOME_RADIUS)
    return (base.center + 2 * fields.center) / 3 if fields else base.center


def among_workers(me: View, tower: str, base: Units) -> object:
    """Build a tower where it best covers the fields that the others leave bare, and hinders the workers least."""
    home = base.center
    fields = me.fields.within(home, HOME_RADIUS)
    if not fields:
        return me.build(tower, near=home)
    radius = me.prefabs[tower].body.radius
    steps = np.arange(-_SEARCH, _SEARCH + 1) + radius % 1
    sites = np.floor(home) + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    buildings = me.buildings
    for places, radii in ((fields.position, fields.radius + 1), (buildings.position, buildings.radius)):
        sites = sites[(np.abs(sites[:, None] - places).max(axis=2) >= radii + radius).all(axis=1)]
    sites = sites[_distances(sites, work_place(me, base)[None])[:, 0] < COVER]
    sites = sites[((sites > radius) & (sites < np.subtract(me.map_size, radius))).all(axis=1)]
    covered = _distances(fields.position, buildings.having("attack").position).min(axis=1, initial=np.inf)
    bare = np.maximum(np.minimum(_distances(sites, fields.position), covered) - _CLOSE, 0.0)
    hindrance = _distances(sites, (fields.position + home) / 2) < radius + 1
    costs = (bare * bare + _IN_THE_WAY * hindrance).sum(axis=1)
    for site in sites[costs.argsort(kind="stable")[:_TRIES]]:
        if me.can_place(tower, site):
            return me.build(tower, at=site)
    return me.build(tower, near=work_place(me, base))


def _distances(points: Array, others: Array) -> Array:
    return np.sqrt(np.square(points[:, None] - others).sum(axis=2))
