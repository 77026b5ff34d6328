"""The places round a target from which it can be attacked, and how attackers share them out."""

from functools import cached_property
from typing import Literal, get_args

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import path_queries
from rts.sim.orders.kinds import AI_LAYER, MOVE

FEWEST_SIDES = 3
MOST_SIDES = 16
_INSIDE_RANGE = 0.7  # the share of its range at which a unit stands
_ELBOW = 0.8  # a body this near a place, as a share of the two radii together, has it

Quarter = Literal["front", "left", "right", "back"]
"""A quarter of the circle round a unit, as it faces."""
QUARTERS: tuple[Quarter, ...] = get_args(Quarter)


def toward_quarters(facing: Array, offsets: Array) -> Array:
    """How far each offset from a unit reaches toward each of `QUARTERS`, on a new last axis. It lies in the largest."""
    ahead = facing[..., 0] * offsets[..., 0] + facing[..., 1] * offsets[..., 1]
    leftward = facing[..., 1] * offsets[..., 0] - facing[..., 0] * offsets[..., 1]  # y runs down the map
    return np.stack((ahead, leftward, -leftward, -ahead), axis=-1)


def bearings(count: int) -> Array:
    """Unit vectors spread evenly round a circle, rounded so that they are the same on every processor."""
    angles = 2 * np.pi * np.arange(count) / count
    return np.round(np.stack((np.cos(angles), np.sin(angles)), axis=1), 6) + 0.0


BEARINGS = np.array([np.resize(bearings(max(count, 1)), (MOST_SIDES, 2)) for count in range(MOST_SIDES + 1)])


def stand_off(world: World, rows: Array) -> Array:
    """The gap from which each unit attacks."""
    return np.maximum(_INSIDE_RANGE * world.units.attack_range[rows], world.units.attack_min_range[rows])


class AttackSlots:
    """For pairs of an attacker and a target, (pairs, MOST_SIDES) tables of the target's sides.

    A target has as many sides as the bulkiest of its attackers fit on, so a side is the same side to all of them.
    """

    def __init__(self, world: World, rows: Array, targets: Array) -> None:
        self._world = world
        self._rows = rows
        self._targets = targets
        units = world.units
        distances = units.radius[targets] + units.radius[rows] + stand_off(world, rows)
        fitting = np.full(len(units), MOST_SIDES)
        np.minimum.at(fitting, targets, (3 * distances / units.radius[rows]).astype(np.int64))
        self._counts = np.maximum(fitting[targets], FEWEST_SIDES)
        ways = BEARINGS[self._counts]
        corners = units.half_extent[targets, None] * (1 / np.abs(ways).max(axis=2) - 1)
        self.points = spawn_placement.snap(
            units.position[targets, None] + ways * (distances[:, None] + corners)[..., None]
        )

    @cached_property
    def open(self) -> Array:
        """Which sides there are that the attacker can get to, as far as its team knows."""
        is_open = np.arange(MOST_SIDES) < self._counts[:, None]
        pairs = is_open.nonzero()[0]
        is_open[is_open] = path_queries.can_reach(self._world, self._rows[pairs], self.points[is_open], as_known=True)
        return is_open

    def free(self, sharing: Array) -> Array:
        """Which open sides no seen body stands on and no friend is bound for, leaving those `sharing` aside."""
        world = self._world
        units = self._world.units
        is_free = self.open.copy()
        pairs, sides = is_free.nonzero()
        is_other = units.half_extent == 0
        is_other[sharing] = False
        for team in np.unique(units.team[self._rows]).tolist():
            standing = nearby.seen(world, team, units.spawn_order[is_other[units.spawn_order]])
            bound = standing[(units.team[standing] == team) & (units.order_kind[standing, AI_LAYER] == MOVE)]
            bodies = np.concatenate((standing, bound))
            spots = np.concatenate((units.position[standing], units.order_point[bound, AI_LAYER]))
            if len(bodies) and len(theirs := (units.team[self._rows[pairs]] == team).nonzero()[0]):
                taken = theirs[self._crowded(pairs[theirs], sides[theirs], bodies, spots)]
                is_free[pairs[taken], sides[taken]] = False
        return is_free

    def share_out(self, scores: Array, sharing: Array) -> tuple[Array, Array]:
        """The pairs whose attackers get a side, and those sides. High scores go first, and then short walks."""
        units = self._world.units
        pairs, sides = self.free(sharing).nonzero()
        rows = self._rows[pairs]
        points = self.points[pairs, sides]
        order = np.lexsort((np.square(points - units.position[rows]).sum(axis=1), -scores[pairs]))
        places = (self._targets[pairs] * len(self._world.team_of) + units.team[rows]) * MOST_SIDES + sides
        served = order[first_come(rows[order], places[order])]
        return pairs[served], points[served]

    def _crowded(self, pairs: Array, sides: Array, bodies: Array, spots: Array) -> Array:
        units = self._world.units
        rows = self._rows[pairs]
        points = self.points[pairs, sides]
        reach = units.radius[rows] + units.radius[bodies].max()
        offsets, found = nearby.bounded_within(self._world.index(spots), points, reach)
        asking = np.arange(len(points)).repeat(np.diff(offsets))
        rows = rows[asking]
        others = bodies[found]
        near = _ELBOW * (units.radius[rows] + units.radius[others])
        overlaps = np.square(points[asking] - spots[found]).sum(axis=1) < near * near
        in_the_way = (units.flying[rows] == units.flying[others]) & (others != self._targets[pairs[asking]])
        return asking[overlaps & in_the_way]


def first_come(askers: Array, things: Array) -> Array:
    """Which requests are met, if they are taken in order and nobody gets two things or shares one."""
    waiting = np.arange(len(askers))
    met = [NO_ROWS]
    askers, things = (np.unique(keys, return_inverse=True)[1] for keys in (askers, things))
    is_served, is_taken = np.zeros((2, len(askers)), bool)
    while len(waiting):  # a request that is the first of both its asker's and its thing's is met whatever follows
        who = askers[waiting]
        what = things[waiting]
        firsts = np.full((2, len(askers)), len(askers))
        np.minimum.at(firsts[0], who, waiting)
        np.minimum.at(firsts[1], what, waiting)
        met.append(waiting[(firsts[0][who] == waiting) & (firsts[1][what] == waiting)])
        is_served[askers[met[-1]]] = is_taken[things[met[-1]]] = True
        waiting = waiting[~(is_served[who] | is_taken[what])]
    return np.concatenate(met)
