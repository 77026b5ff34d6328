"""Healers mend the most hurt friend in range, twice a second. They do not heal themselves or buildings."""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import Component
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Stat, saved_handle, setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import states
from rts.sim.combat import health
from rts.sim.combat.kernels import healing as kernels
from rts.sim.core import events, nearby
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import World
from rts.sim.vision import fog
from rts.spatial.arrays import largest

HEAL_PERIOD = TICK_RATE // 2


class Healer(Component):
    """Heals one friend at a time."""

    range: float = setting(doc="the gap between the two bodies, in tiles", most=4096, stat=Stat(is_cached=True))
    rate: float = setting(doc="hit points a second", stat=True)

    patient: int = saved_handle("whom it is healing, or else the most hurt friend in sight")


def heal(world: World) -> Dormancy | None:
    units = world.units
    if not len(healers := units.having("has_healer")):
        return DORMANT
    units.healer_patient[healers] = NOBODY
    for team in _healing_teams(world):
        able, hurt = np.empty((2, units.size), np.int64)
        able_count, hurt_count = kernels.list_parties(
            world.columns, healers, nearby.team_rows(world, team), team, states.HALTED, able, hurt
        )
        if able_count and hurt_count:
            _tend(world, able[:able_count], hurt[:hurt_count])
    return None


@cached("units.version")
def _healing_teams(world: World) -> list[int]:
    return sorted(set(world.units.team[world.units.having("has_healer")].tolist()))


def _tend(world: World, healers: Array, hurt: Array) -> None:
    units = world.units
    points = units.position.take(healers, axis=0)
    reach = fog.acquisition_range(world)[healers] + largest(units.radius[hurt])
    offsets, candidates = nearby.Nearby(world, hurt).within(points, reach, in_order=True, bounded=True)
    reached = np.empty(len(healers), np.int64)
    kernels.choose_patients(world.columns, healers, offsets, candidates, reached)
    if not len(places := (reached >= 0).nonzero()[0]):
        return
    working = healers[places]
    patients = reached[places]
    health.heal(world, patients, units.healer_rate[working] * HEAL_PERIOD / TICK_RATE)
    aims = units.position.take(patients, axis=0)
    events.emit(world, "healed", working, target=units.handle[patients], aim=aims, aim_seen_by=units.seen_by[patients])
