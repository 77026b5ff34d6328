"""The mode in which a hero clears the jungle's camps."""

import numpy as np

from rts.ai.considerations import consider
from rts.ai.curves import Scores
from rts.ai.desires.blackboard import CLOSE, HeroBlackboard
from rts.ai.desires.desire import Desire
from rts.ai.desires.mode import Mode
from rts.api.units import Units
from rts.engine.ecs.schema import saved, setting
from rts.engine.ecs.table import Array

_THERE = 4.0  # tiles from a camp, at which a hero can see that it is empty


class JungleMode(Mode):
    """While there is no enemy to fight, clear the nearest camp of creatures that belong to nobody."""

    camps: list[str] = setting([], "the places where they live")
    reach: float = setting(14.0, "how far it will go")
    level: int = setting(3, "the lowest at which it does")
    rest: float = setting(45.0, "seconds for which it stays away, once it has seen a camp empty")

    resting_until: Array = saved(0.0)

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        units = now.units
        is_free = (self.resting_until <= now.time) & ~now.most(now.is_prey & (near.gap < CLOSE + 3))
        if not self.camps or not np.count_nonzero(is_free := is_free & (units.level >= self.level)):
            return Desire.NONE, None
        is_near = self._distances(units).min(axis=0) < self.reach
        creatures = ~near.is_ally & ~near.is_enemy & near.armed & now.is_close
        desire = 1.4 * Desire.LOW * consider(free=is_free, near=is_near, healthy=units.health_fraction > 0.5)
        return desire, creatures / (1 + near.health)

    def execute(self, units: Units) -> None:
        super().execute(units)
        now = HeroBlackboard.latest()
        creatures = now.wishes[type(self).__name__].interest
        assert creatures is not None
        is_looking = now.most(creatures)[now.units.is_in(units)] == 0
        distances = self._distances(units)
        is_there = distances.min(axis=0) < _THERE
        self.resting_until = np.where(is_looking & is_there, now.time + self.rest, self.resting_until)
        for index, camp in enumerate(self.camps):
            if np.count_nonzero(going := is_looking & ~is_there & (distances.argmin(axis=0) == index)):
                units[going].move(camp)

    def _distances(self, units: Units) -> Array:
        """By camp, and then by hero."""
        return np.array([units.distance_to(camp) for camp in self.camps])
