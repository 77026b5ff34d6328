"""What makes it hard to build in an enemy's face: foundations are fragile, work slows under fire, and a cancelled
foundation returns only as much of its price as it has left of its health.
"""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.spawning import FOUNDATION_HEALTH
from rts.sim.core.world import World

UNDER_FIRE = 3.0  # seconds for which a hit slows the work on a building
_ROUNDING = 1e-4  # of the share of health that an unhurt foundation has


def harm_foundations(world: World, victims: Array, amounts: Array) -> None:
    """A damage hook."""
    if len(world.units.having("unfinished")):
        amounts[world.units.unfinished[victims] & (amounts > 0)] *= world.scene.keys.foundation_damage


def work_rates(world: World) -> Array:
    """For every unit, the share of the usual speed at which it can be built or repaired."""
    is_under_fire = world.units.hit_at > world.tick - UNDER_FIRE * TICK_RATE
    return np.where(is_under_fire, world.scene.keys.work_under_fire, 1.0)


def refund_shares(world: World, rows: Array) -> Array:
    """For each foundation, its health as a share of what it would have if it had never been hurt."""
    units = world.units
    if world.scene.keys.full_refunds:
        return np.ones(len(rows))
    unhurt = units.health_max[rows] * (FOUNDATION_HEALTH + (1 - FOUNDATION_HEALTH) * units.building_progress[rows])
    shares = np.divide(units.health_current[rows], unhurt, out=np.ones(len(rows)), where=units.hit_at[rows] > -np.inf)
    return np.where(shares > 1 - _ROUNDING, 1.0, shares)
