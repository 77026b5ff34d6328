"""The first layer: what a mode is."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.curves import Scores
from rts.ai.desires.blackboard import HeroBlackboard, Wish
from rts.api.units import Units
from rts.engine.ecs.schema import snake_case
from rts.engine.ecs.table import Array


class Mode(UnitBehaviour):
    """One way for a hero to spend its time. It goes for the unit that interests it most: a foe to attack, or a friend
    to keep beside."""

    called: ClassVar[str]
    """What abilities know it by: its class's name in lower case, less "Mode". A subclass of a mode keeps that one's."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.called = getattr(cls, "called", snake_case(cls.__name__).removesuffix("_mode"))

    @abstractmethod
    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        """A desire for each hero, or one for all; and an interest in each of `now.near`'s pairs, or None."""

    def get_weight(self, units: Units) -> Scores:
        now = HeroBlackboard.of(units)
        desire, interest = self.plan(now)
        now.wishes[type(self).__name__] = Wish(self.called, desire * self.multiplier, interest)
        return desire

    def execute(self, units: Units) -> None:
        now = HeroBlackboard.latest()
        if (interest := now.wishes[type(self).__name__].interest) is None:
            return
        pairs, exists = now.best(interest)
        if np.count_nonzero(is_new := exists & now.units.is_in(units) & ~now.near.is_pursued.take(pairs)):
            is_foe = (now.near.is_enemy | (now.near.armed & ~now.near.is_ally)).take(pairs)
            for order, mask in ((Units.attack, is_new & is_foe), (Units.follow, is_new & ~is_foe)):
                if np.count_nonzero(mask):
                    order(now.units[mask], now.near[pairs[mask]])
