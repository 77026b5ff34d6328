"""The first layer: what a mode is."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.desires.situation import Situation, Wish
from rts.api.units import Units
from rts.ecs.schema import snake_case


class Mode(UnitBehaviour):
    """One way for a hero to spend its time. It goes for the unit that interests it most: a foe to attack, or a friend
    to keep beside."""

    called: ClassVar[str]
    """What abilities know it by: its class's name in lower case, less "Mode". A subclass of a mode keeps that one's."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.called = getattr(cls, "called", snake_case(cls.__name__).removesuffix("_mode"))

    @abstractmethod
    def plan(self, now: Situation) -> tuple[Any, Any]:
        """A desire for each hero, and an interest in each of `now.near`'s pairs. Either may be one number for all."""

    def get_weight(self, units: Units) -> Any:
        now = Situation.of(units)
        desire, interest = self.plan(now)
        now.wishes[type(self).__name__] = Wish(self.called, desire * np.full(len(units), self.multiplier), interest)
        return desire

    def execute(self, units: Units) -> None:
        now = Situation.latest()
        aims = now.near.best(now.wishes[type(self).__name__].interest)
        is_foe = now.most(now.near.is_enemy & (now.near.handle == now.each(aims.handle)))
        chosen = now.units.is_in(units) & aims.exists
        for order, mask in ((Units.attack, chosen & is_foe), (Units.follow, chosen & ~is_foe)):
            if np.count_nonzero(mask):
                order(now.units[mask], aims[mask])
