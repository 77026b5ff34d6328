"""Which units are cloaked, and from which teams that hides them.

A cloak changes only who sees a unit, so every rule that needs sight obeys it. What hits an area hits the cloaked too.
Nothing here is stored: it follows from prefabs, buffs and where the detectors stand.
"""

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.cloaking import kernels
from rts.sim.cloaking.components import Cloak, Detector
from rts.sim.core import nearby
from rts.sim.core.optional import rows_having
from rts.sim.core.status_bits import CLOAKED, REVEALED
from rts.sim.core.world import NO_ROWS, World


def is_cloaked(world: World, rows: Array) -> Array:
    """Whether each unit's cloak is working, whoever has detected it."""
    is_working = np.zeros(len(world.units), bool)
    is_working[cloaked_rows(world)] = True
    return is_working[rows]


def cloaked_rows(world: World) -> Array:
    """The units whose cloaks are working, oldest first."""
    rows, shy = _wearers(world)
    if len(shy):
        units = world.units
        has_fired = units.attack_cooldown_left[shy] > units.attack_windup[shy] * TICK_RATE + EPSILON
        rows = rows[~is_among(rows, shy[has_fired])]
    return rows


def detection_range(world: World, rows: Array) -> Array:
    """0 for a unit that is not a detector, or is still being built."""
    if not len(rows_having(world, Detector)):
        return np.zeros(len(rows))
    return world.units.detector_range[rows] * ~world.units.unfinished[rows]


def concealed_from(world: World) -> Array | None:
    """For every unit, a bit for each team that its cloak hides it from. It is a `ConcealHook`."""
    rows = cloaked_rows(world)
    if not len(rows):
        return NO_ROWS if len(_wearers(world)[0]) else None
    units = world.units
    blind = np.zeros(units.size, np.int64)
    blind[rows] = _other_teams(world)[rows]
    if len(detectors := _detectors(world)):
        ranges = units.detector_range[detectors]
        points = units.position.take(detectors, axis=0)
        in_reach = nearby.Nearby(world, rows).within(points, ranges + nearby.max_radius(world, rows), bounded=True)
        kernels.detect(world.columns, detectors, ranges, *in_reach, blind)
    return blind


@cached("units.version")
def _other_teams(world: World) -> Array:
    """For every unit, a bit for each team but its own."""
    return ~(1 << world.units.team)


@cached("units.version")
def _wearers(world: World) -> tuple[Array, Array]:
    """The units with a cloak that nothing has lifted; and those of them that show themselves when they fire."""
    units = world.units
    if not (world.buffs.size or len(rows_having(world, Cloak))):
        return NO_ROWS, NO_ROWS
    rows = units.spawn_order
    states = units.states[rows]
    by_prefab = world.catalog.having(Cloak)[units.kind[rows]] & ~units.unfinished[rows]
    by_buff = states & CLOAKED != 0
    is_wearing = (by_prefab | by_buff) & (states & REVEALED == 0)
    only_by_prefab = rows[is_wearing & ~by_buff]
    shy = only_by_prefab[~units.cloak_while_firing[only_by_prefab]] if len(only_by_prefab) else NO_ROWS
    return rows[is_wearing], shy


@cached("units.version")
def _detectors(world: World) -> Array:
    rows = rows_having(world, Detector)
    return rows[~world.units.unfinished[rows]]
