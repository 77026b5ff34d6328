"""Everyone near each unit of a selection, friend and foe, from one range query."""

from collections.abc import Callable

import numpy as np

from rts.api.arguments import Index, plain_positions, read_only
from rts.api.query_limits import require_room_for
from rts.api.sightings import Candidates, Sightings
from rts.engine.constants import POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.sim.core import nearby
from rts.sim.core.nearby import Nearby
from rts.sim.core.world import World
from rts.sim.orders.kinds import AI_LAYER, ATTACK, FOLLOW
from rts.sim.vision import fog_filter
from rts.sim.vision.fog_filter import sees


class Neighbours(Candidates):
    """Every pair of a unit and one that its team sees near it, in order of `unit`. Each is its own neighbour."""

    def __init__(self, world: World, rows: Array, gaps: Array, *, bounded: bool = False) -> None:
        units = world.units
        points = world.units.position.take(rows, axis=0)
        reach = gaps + 2 * nearby.outer_radius(world, units.spawn_order).max(initial=0)
        everyone = Nearby(world, units.spawn_order)
        if not bounded:
            require_room_for((everyone, points, reach))
        which, others = everyone.pairs(points, reach, bounded=bounded)
        if np.count_nonzero(is_itself := rows.take(which) == others) < len(rows):  # many older ones share its spot
            left_out = np.setdiff1d(np.arange(len(rows)), which[is_itself])
            others[which.searchsorted(left_out, "right") - 1] = rows[left_out]
        askers = rows.take(which)
        is_seen = sees(units.team.take(askers), units.seen_by.take(others))
        is_near = nearby.gaps(world, askers, others) <= gaps.take(which) + POSITION_EPSILON
        kept = ((is_seen & is_near) | (askers == others)).nonzero()[0]
        self._keep(world, rows, which.take(kept), others.take(kept))

    def _keep(self, world: World, asked: Array, unit: Array, others: Array) -> None:
        self._asked = asked
        self.unit = read_only(unit)
        Sightings.__init__(self, world, asked.take(unit), others)

    def __getitem__(self, index: Index) -> "Neighbours":
        """Some of the pairs, by a mask, a slice or positions, which may repeat. They stay in order of `unit`."""
        picked = plain_positions(index, len(self))
        return self._take(picked[self.unit[picked].argsort(kind="stable")])

    def _take(self, picked: Array) -> "Neighbours":
        part = Neighbours.__new__(Neighbours)
        part._keep(self._world, self._asked, self.unit[picked], self._others[picked])
        return part

    def _read(self, values: Callable[[Array], Array]) -> Array:
        return read_only(values(self._others))

    @cached_property
    def is_ally(self) -> Array:
        return self._share("team")

    @cached_property
    def is_enemy(self) -> Array:
        return read_only(~self.is_ally & (self._world.units.team.take(self._others) != len(self._world.teams)))

    @cached_property
    def is_itself(self) -> Array:
        return read_only(self._rows == self._others)

    @property
    def shares_tag(self) -> Array:
        """Whether the two have the same tag, or both have none."""
        return self._share("tag")

    @cached_property
    def since_hit(self) -> Array:
        """Seconds since the other was last damaged; infinite if it never was, or has been out of sight since."""
        world = self._world
        ticks = fog_filter.last_hit_known(world, world.columns.team[self._rows], self._others)
        return read_only((world.tick - ticks) / TICK_RATE)

    @cached_property
    def is_pursued(self) -> Array:
        """Whether the unit's own brain has it attacking or following the other."""
        units = self._world.units
        kinds = units.order_kind[:, AI_LAYER]
        targets = units.order_target[:, AI_LAYER]
        pursued = targets * ((kinds == ATTACK) | (kinds == FOLLOW))
        return read_only(pursued.take(self._rows) == units.handle.take(self._others))

    def _share(self, column: str) -> Array:
        values = self._world.units[column]
        return read_only(values.take(self._rows) == values.take(self._others))
