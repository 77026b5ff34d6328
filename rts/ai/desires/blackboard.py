"""What each hero knows at one think. It is worked out once, and all of a brain's modes and abilities share it."""

from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rts.ai.curves import Scores
from rts.api.arguments import read_only
from rts.api.units import Units
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.sim.core.vectors import distances

if TYPE_CHECKING:
    from rts.ai.desires.cast_candidates import CastCandidates

EVERYWHERE = 4096.0
CLOSE = 9.0
"""Those within this gap of a hero are in its fight."""

_TOWER_MARGIN = 2.5  # from a tower's range, which is between bodies, to a safe distance between centres
_DIVE = 2.2  # a side with this many times the might of what stands under a tower walks in
_HERO_MIGHT, _CREEP_MIGHT = 1.5, 0.4  # a hero has abilities besides its weapon, and a creep has creeps to fight


class Wish(NamedTuple):
    """What one mode would like."""

    mode: str
    desire: Scores
    """For each hero, or one for all."""
    interest: Array | None
    """For each pair."""


class HeroBlackboard:
    """`near` has a pair for each hero and each unit that its team sees. Arrays here have a value for each such pair,
    unless they are said to have one for each hero."""

    def __init__(self, units: Units, gaps: Array | None) -> None:
        self.units = units
        self.time = units.time
        self._gaps = gaps
        self.near = units.neighbours(EVERYWHERE if gaps is None else gaps, bounded=True)
        self.wishes: dict[str, Wish] = {}
        """What each mode that has been weighed so far wants, by its class name."""
        self.candidates: dict[str, CastCandidates] = {}
        """The cast candidates that have been weighed so far, by the behaviour's class name."""
        self._starts = self.near.unit.searchsorted(np.arange(len(units)))

    @classmethod
    def of(cls, units: Units, gaps: Array | None = None) -> "HeroBlackboard":
        """The one that this think's earlier behaviours have used, or else a new one that looks as far as `gaps`."""
        now = _LATEST.get()
        if now is None or now.units is not units or now.time != units.time:
            _LATEST.set(now := cls(units, gaps))
        if gaps is None and now._gaps is not None:
            raise ValueError("abilities are chosen to suit the mode, so list the modes first in `behaviours`")
        return now

    @staticmethod
    def latest() -> "HeroBlackboard":
        """For use in `execute`: the blackboard that `get_weight` used in this think."""
        now = _LATEST.get()
        assert now is not None
        return now

    # Between pairs and heroes

    def most(self, values: Array) -> Array:
        """For each hero, the largest of its pairs' values; for a mask, whether any is true."""
        return np.maximum.reduceat(values, self._starts)

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values, self._starts, dtype=float)

    def each(self, values: Array) -> Array:
        """For each pair, its hero's value."""
        return values.take(self.near.unit, axis=0)

    def distance_from(self, points: Array) -> Array:
        """For each pair, the distance from the other unit to a point. `points` has one for each hero."""
        return read_only(distances(self.near.position, self.each(np.asarray(points, float))))

    def best(self, scores: Array) -> tuple[Array, Array]:
        """For each hero, the position of its highest-scoring pair, and whether that score is above 0."""
        top = self.most(scores)
        return self.most((scores == self.each(top)) * np.arange(len(scores))), top > 0

    def distance_from_best(self, scores: Array) -> Array:
        """From the unit of each hero's highest-scoring pair. It is infinite if no score is above 0."""
        pairs, exists = self.best(scores)
        return self.distance_from(np.where(exists[:, None], self.near.position.take(pairs, axis=0), np.inf))

    # Who is who

    @cached_property
    def is_hero(self) -> Array:
        return self.near.is_hero

    @cached_property
    def is_building(self) -> Array:
        return self.near.is_building

    @cached_property
    def is_creep(self) -> Array:
        """Whatever is no hero, building or courier."""
        return ~(self.is_hero | self.is_building | self.near.is_courier)

    @cached_property
    def is_tower(self) -> Array:
        return self.is_building & self.near.armed

    @cached_property
    def is_prey(self) -> Array:
        """An enemy that can be hurt."""
        return self.near.is_enemy & (self.near.health > 0) & ~self.near.invulnerable

    @cached_property
    def enemy_heroes(self) -> Array:
        return self.is_prey & self.is_hero

    @cached_property
    def enemy_creeps(self) -> Array:
        return self.is_prey & self.is_creep

    @cached_property
    def other_heroes(self) -> Array:
        """The hero's team mates."""
        return self.near.is_ally & self.is_hero & ~self.near.is_itself

    # Where things are

    @cached_property
    def is_close(self) -> Array:
        return self.near.gap <= CLOSE

    @cached_property
    def nearness(self) -> Array:
        """1 for what touches the hero, and toward 0 further off."""
        return CLOSE / (CLOSE + np.maximum(self.near.gap, 0.0))

    @cached_property
    def home(self) -> Array:
        """For each hero, where it comes back."""
        return self.units.get("hero", "home")

    @cached_property
    def from_home(self) -> Array:
        return self.distance_from(self.home)

    @cached_property
    def is_safe(self) -> Array:
        """Whether the hero can go there: the nearest enemy tower is far off, has creeps to shoot, or is outmatched."""
        near = self.near
        towers = self.is_tower & self.near.is_enemy
        beyond = self.distance_from_best(towers * self.nearness) - self.each(self.most(towers * near.attack_range))
        is_under = beyond <= _TOWER_MARGIN
        ours = self.total(self.might * (near.is_ally & self.is_close))
        theirs = self.total(self.might * (near.is_enemy & is_under))
        return ~is_under | self.each(self.most(near.is_ally & self.is_creep & is_under) | (ours > _DIVE * theirs))

    # Who would win

    @cached_property
    def might(self) -> Array:
        """The root of health times damage a second, which adds up fairly over a side."""
        near = self.near
        weights = 1 + (_HERO_MIGHT - 1) * self.is_hero + (_CREEP_MIGHT - 1) * self.is_creep
        return weights * np.sqrt(near.health * near.attack_damage / np.maximum(near.attack_cooldown, 0.05))

    @cached_property
    def odds(self) -> Array:
        """For each hero, its side's share of the might that is close."""
        might = self.might * (self.near.gap <= np.where(self.is_building, self.near.attack_range + 1, CLOSE))
        return (self.total(might * self.near.is_ally) + 1) / (self.total(might) + 1)

    @cached_property
    def faces_hero(self) -> Array:
        """For each hero, whether an enemy hero is close."""
        return self.most(self.enemy_heroes & self.is_close)

    @cached_property
    def easy_creeps(self) -> Array:
        """A score for each enemy creep that is close and safe to go for: above 1, and most for the weakest."""
        return (self.enemy_creeps & self.is_close & self.is_safe) * (1 + self.nearness / (1 + self.near.health))


_LATEST: ContextVar[HeroBlackboard | None] = ContextVar("hero_blackboard", default=None)
