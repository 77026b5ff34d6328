"""Range queries between units. They go through the scene's spatial index, unless they are very small.

An index is built from rows in order of age, and answers are sorted, so that every index gives the same match.

In a heap of units the pairs grow with the square of their number. So the rules ask `bounded` questions: one that
would have over `CROWDED` pairs in all gives each point only its `NEAREST_IN_A_CROWD` nearest.
"""

from collections.abc import Callable

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.threads import in_chunks
from rts.sim.core.kernels import neighbours, unit_queries
from rts.sim.core.kernels.neighbours import Box, Gathered
from rts.sim.core.world import World
from rts.spatial.arrays import largest, offsets_of
from rts.spatial.index import SpatialIndex

CROWDED = 2_000_000  # pairs; a battle of 10,000 has a tenth of that
NEAREST_IN_A_CROWD = 64
_SAMPLE = 128  # points from which a question's pairs are judged
_FEWEST_TO_SHARE = 8  # times what is worth moving on threads, since these kernels do less for each unit
_EVERYWHERE = (-np.inf, -np.inf, np.inf, np.inf)


def team_rows(world: World, team: int) -> Array:
    return world.units.where("team", team)


def seen(world: World, team: int, rows: Array) -> Array:
    """Those of the rows that a team sees."""
    kept = np.empty(len(rows), np.int64)
    return kept[: unit_queries.list_seen(world.columns, rows, team, kept)]


def foes(world: World, team: int, *, seen: bool) -> tuple["Nearby", float]:
    """A team's foes, or those that it sees, and the largest of their radii."""
    return _foes(world, team, seen)


@cached("units.version", "fog_version", "position_version")
def _foes(world: World, team: int, seen: bool) -> tuple["Nearby", float]:
    units = world.units
    rows = np.empty(units.size, np.int64)
    count, widest = unit_queries.list_foes(world.columns, units.spawn_order, team, len(world.teams), seen, rows)
    return Nearby(world, rows[:count], team), widest


@cached("units.version")
def extents(world: World) -> Array:
    """Three lines: each unit's outer radius, its sight and its scope. See `rts.sim.core.kernels.units`."""
    lines = np.empty((3, world.units.size))
    unit_queries.measure_extents(world.columns, lines[0], lines[1], lines[2])
    return lines


def max_radius(world: World, rows: Array) -> float:
    """How far from its centre the largest of these bodies reaches."""
    return largest(outer_radius(world, rows)) if len(rows) else 0.0


def outer_radius(world: World, rows: Array) -> Array:
    """How far from its centre a body reaches."""
    return extents(world)[0][rows]


def for_each(world: World, kernel: Callable[..., None], *arrays: Array) -> None:
    """Call a `nogil_kernel` that takes the units' columns and arrays of one length, and treats each place by itself."""
    size = len(arrays[0])
    if size < _FEWEST_TO_SHARE * world.fewest_for_threads:
        kernel(world.columns, *arrays)
    else:
        in_chunks(lambda part: kernel(world.columns, *(each[part] for each in arrays)), size, world.threads_for(size))


def gaps(world: World, rows: Array, others: Array) -> Array:
    """The distance between the bodies of each pair of units; infinite where the other is -1."""
    result = np.empty(len(rows))
    for_each(world, unit_queries.measure_pairs, rows, others, result)
    return result


def gaps_to(world: World, rows: Array, points: Array, radii: Array, squares: Array) -> Array:
    result = np.empty(len(rows))
    unit_queries.measure_gaps(world.columns, rows, points, radii, squares, result)
    return result


class Nearby:
    """Distinct units to ask about, before anyone moves. Answers are rows. A reach is one number, or one a point."""

    def __init__(self, world: World, rows: Array, user: int = 0) -> None:
        """Those of different users may be asked on different threads at once."""
        self._world = world
        self._near = world.units.scratch(Gathered, user)
        self._user = user
        self.rows = np.ascontiguousarray(rows, np.int64)
        self._built: tuple[Box, Array, SpatialIndex] | None = None

    def nearest(self, points: Array, reach: float | Array = np.inf) -> tuple[Array, Array]:
        """For each point, the nearest unit and its distance, or -1 and infinity. Ties go to the oldest."""
        points, radii, near, count, box = self._gather(points, reach)
        if count * len(points) > self._world.index.pays_from:
            rows, index = self._indexed(near, count, box)
            found, distances = index.nearest(points, reach)
            return np.where(found >= 0, rows.take(found), -1), distances
        found = np.empty(len(points), np.int64)
        distances = np.empty(len(points))
        neighbours.nearest(near, count, points, radii, found, distances)
        return found, distances

    def within(
        self, points: Array, reach: float | Array, *, in_order: bool = False, bounded: bool = False
    ) -> tuple[Array, Array]:
        """Point i has `rows[offsets[i]:offsets[i + 1]]`. Unless `in_order` of age, they differ from index to index."""
        points, radii, near, count, box = self._gather(points, reach)
        if count * len(points) > min(self._world.index.pays_from, CROWDED):
            rows, index = self._indexed(near, count, box)
            may_be_crowded = bounded and count * len(points) > CROWDED
            offsets, found = bounded_within(index, points, reach) if may_be_crowded else index.within(points, reach)
            if not in_order:
                return offsets, rows.take(found)
            scratch = np.zeros(len(rows) + len(points) + 2, np.int64)
            neighbours.sort_runs(offsets, found, rows, scratch, np.empty_like(found))
            return offsets, found
        offsets = np.empty(len(points) + 1, np.int64)
        found = self._world.scratch(("within", self._user), count * len(points))
        return offsets, found[: neighbours.within(near, count, points, radii, offsets, found)].copy()

    def count(self, points: Array, reach: float | Array) -> Array:
        points, _, near, count, box = self._gather(points, reach)
        return self._indexed(near, count, box)[1].count(points, reach)

    def estimate(self, points: Array, reach: float | Array, enough: float) -> float:
        """About how many `pairs` there would be, or any number over `enough`."""
        points, _, near, count, box = self._gather(points, reach)
        return self._indexed(near, count, box)[1].estimate(points, reach, enough)

    def pairs(self, points: Array, reach: float | Array, *, bounded: bool = False) -> tuple[Array, Array]:
        """Each point's number beside each row in reach of it, sorted by point and then by age."""
        offsets, rows = self.within(points, reach, in_order=True, bounded=bounded)
        return np.arange(len(points)).repeat(offsets[1:] - offsets[:-1]), rows

    def _gather(self, points: Array, reach: float | Array) -> tuple[Array, Array, Gathered, int, Box]:
        """The question as kernels take it, and the units that are not plainly beyond reach."""
        world = self._world
        points = np.ascontiguousarray(points, float)
        radii = np.ascontiguousarray(reach, float)
        near = self._near
        count, box = neighbours.gather(world.columns, self.rows, points, radii, near)
        return points, radii, near, count, box

    def _indexed(self, near: Gathered, count: int, box: Box) -> tuple[Array, SpatialIndex]:
        """An index of the gathered, and their rows. If that will not do for a later question, a second has all."""
        world = self._world
        if not self._built:
            self._built = box, near.rows[:count].copy(), world.index(near.points[:count])
        elif not _contains(self._built[0], box):
            self._built = _EVERYWHERE, self.rows, world.index(world.units.position.take(self.rows, axis=0))
        return self._built[1:]


def nearest_few(world: World, among: Array, points: Array, count: int) -> Array:
    """For each point, the places of the nearest few among some others, of which there are at least so many."""
    if len(among) * len(points) * count > world.index.pays_from:
        return np.ascontiguousarray(world.index(among).k_nearest(points, count)[0], np.int64)
    found = np.empty((len(points), count), np.int64)
    neighbours.k_nearest(among, points, np.empty(len(among)), found)
    return found


def bounded_within(index: SpatialIndex, points: Array, reach: float | Array) -> tuple[Array, Array]:
    """`index.within`, or each point's nearest few if there would be too many pairs. Every index judges that alike."""
    radii = np.broadcast_to(reach, len(points))
    step = len(points) // _SAMPLE + 1
    if len(index) * len(points) <= CROWDED or index.count(points[::step], radii[::step]).sum() * step <= CROWDED:
        return index.within(points, reach)
    found = index.k_nearest(points, NEAREST_IN_A_CROWD, radii)[0]
    return offsets_of((found >= 0).sum(axis=1)), found[found >= 0]


def _contains(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def best_of_each(groups: Array, scores: Array) -> Array:
    """Where each run of equal `groups` has its highest score. Ties go to the first."""
    order = np.lexsort((-scores, groups))
    return order[rank_in_group(groups[order]) == 0]


def rank_in_group(groups: Array) -> Array:
    """Each element's place among its equals, in sorted `groups`."""
    return np.arange(len(groups)) - groups.searchsorted(groups)
