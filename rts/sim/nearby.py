"""Range queries between units. They all go through the scene's spatial index.

An index is built from rows in order of age, and answers are sorted, so that every index gives the same match.
"""

from typing import Any

import numpy as np

from rts.ecs.table import Array
from rts.kernels import weapons
from rts.kernels.codes import CORNER
from rts.sim.world import NO_ROWS, World
from rts.spatial.arrays import largest

_WORTH_CULLING = 200


def team_rows(world: World, team: int) -> Array:
    units = world.units
    return units.derived(("team", team), lambda: units.by_age[units.team[units.by_age] == team])


def foe_rows(world: World, team: int) -> Array:
    """Every unit that is hostile to a team, seen or not."""
    units = world.units

    def foes() -> Array:
        teams = units.team[units.by_age]
        return units.by_age[(teams != team) & (teams != len(world.teams))]

    return units.derived(("foes", team), foes)


def seen(world: World, team: int, rows: Array) -> Array:
    """Those of the rows that a team sees."""
    return rows.take((world.units.seen_by.take(rows) & (1 << team)).nonzero()[0]) if world.has_secrets else rows


def seen_foes(world: World, team: int, reach: float) -> tuple["Nearby", float]:
    """An index of the foes that a team sees, and their girth. It may lack those beyond `reach` of all its units.

    Whoever asks first has it built for all, until anyone moves.
    """
    kept: dict[int, tuple[object, float, tuple[Nearby, float]]] = world.units.derived("seen foes", dict)
    moment = world.looks, world.moves
    if team not in kept or kept[team][0] != moment or kept[team][1] < reach:
        rows, around = seen(world, team, foe_rows(world, team)), None
        if len(rows) > _WORTH_CULLING:
            around = world.units.position.take(team_rows(world, team), axis=0)
        widest = girth(world, rows)
        kept[team] = moment, np.inf if around is None else reach, (Nearby(world, rows, around, reach + widest), widest)
    return kept[team][2]


def girth(world: World, rows: Array) -> float:
    """How far from its centre the largest of these bodies reaches."""
    return largest(outer_radius(world, rows)) if len(rows) else 0.0


def outer_radius(world: World, rows: Array) -> Array:
    """How far from its centre a body reaches."""
    units = world.units
    return units.derived("outer", lambda: units.radius + CORNER * units.square).take(rows)


def gaps(world: World, rows: Array, others: Array) -> Array:
    """The distance between the bodies of each pair of units; infinite where the other is -1."""
    result = np.empty(len(rows))
    weapons.measure_pairs(world.units.view(weapons.Shapes), rows, others, result)
    return result


def gaps_to(world: World, rows: Array, points: Array, radii: Array, squares: Array) -> Array:
    result = np.empty(len(rows))
    weapons.measure_gaps(world.units.view(weapons.Shapes), rows, points, radii, squares, result)
    return result


class Nearby:
    """An index over some units, whose answers are rows."""

    def __init__(self, world: World, rows: Array, around: Array | None = None, reach: float = np.inf) -> None:
        """With `around`, it leaves out units that are plainly beyond `reach` of all those points."""
        points = world.units.position.take(rows, axis=0)
        if around is not None and len(around) and len(rows) > _WORTH_CULLING:
            kept = is_near_box(points, around, reach).nonzero()[0]
            rows, points = rows.take(kept), points.take(kept, axis=0)
        self.rows, self.points = rows, points
        self._index = world.index(points) if len(rows) else None

    def nearest(self, points: Array, reach: Any = np.inf) -> tuple[Array, Array]:
        """For each point, the nearest unit and its distance, or -1 and infinity. Ties go to the oldest."""
        if self._index is None:
            return np.full(len(points), -1), np.full(len(points), np.inf)
        found, distances = self._index.nearest(points, reach)
        return np.where(found >= 0, self.rows.take(found), -1), distances

    def within(self, points: Array, reach: Any) -> tuple[Array, Array]:
        """Point i has `rows[offsets[i]:offsets[i + 1]]`, in an order that differs from index to index."""
        if self._index is None:
            return np.zeros(len(points) + 1, np.int64), NO_ROWS
        offsets, found = self._index.within(points, reach)
        return offsets, self.rows.take(found)

    def count(self, points: Array, reach: Any) -> Array:
        return np.zeros(len(points), np.int64) if self._index is None else self._index.count(points, reach)

    def pairs(self, points: Array, reach: Any) -> tuple[Array, Array]:
        """Each point's number beside each row in reach of it, sorted by point and then by age."""
        if self._index is None:
            return NO_ROWS, NO_ROWS
        offsets, found = self._index.within(points, reach)
        asking = np.arange(len(points)).repeat(offsets[1:] - offsets[:-1])
        bits = len(self.rows).bit_length()
        return asking, self.rows.take(np.sort(asking << bits | found) & (1 << bits) - 1)


def is_near_box(points: Array, others: Array, reach: float) -> Array:
    """Which points lie within a margin of the box round the others."""
    x, y, box_x, box_y = points[:, 0], points[:, 1], others[:, 0], others[:, 1]
    across = (x >= box_x.min() - reach) & (x <= box_x.max() + reach)
    return across & (y >= box_y.min() - reach) & (y <= box_y.max() + reach)


def best_of_each(groups: Array, scores: Array) -> Array:
    """Where each run of equal `groups` has its highest score. Ties go to the first."""
    order = np.lexsort((-scores, groups))
    return order[rank_in_group(groups[order]) == 0]


def rank_in_group(groups: Array) -> Array:
    """Each element's place among its equals, in sorted `groups`."""
    return np.arange(len(groups)) - groups.searchsorted(groups)
