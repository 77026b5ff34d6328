"""Stock inputs and actions for brains."""

import numpy as np

from rts.ai.curves import Scores
from rts.ai.monsters.blackboard import last_think
from rts.ai.nodes import UnitAction, UnitInput
from rts.api.units import Units
from rts.content.validation import Spot
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.schema import setting

_COMPASS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7), (-0.7, -0.7), (0.7, -0.7), (-0.7, 0.7)])


class Health(UnitInput):
    """The share of its health that is left."""

    is_share = True
    in_points = "hit_points"

    def read(self, units: Units) -> Scores:
        return units.health_fraction


class HitPoints(UnitInput):
    """How many hit points it has left."""

    def read(self, units: Units) -> Scores:
        return units.health


class SinceHit(UnitInput):
    """Seconds since it was last damaged; infinite if it never was."""

    def read(self, units: Units) -> Scores:
        return units.since_hit

    def at_last_think(self, units: Units) -> Scores:
        ticks = last_think(units) - units._world.units.hit_at[units._rows]
        return np.where(ticks > 0, ticks / TICK_RATE, -np.inf)  # a hit on that very tick came after the think


class ReadyIn(UnitInput):
    """Seconds until its weapon is ready."""

    def read(self, units: Units) -> Scores:
        return units.ready_in


class Time(UnitInput):
    """The match's clock, in seconds."""

    def read(self, units: Units) -> Scores:
        return units.time

    def at_last_think(self, units: Units) -> Scores:
        return last_think(units) / TICK_RATE


class Distance(UnitInput):
    """Tiles to a point."""

    to: Spot = setting(doc="a place or [x, y]")

    def read(self, units: Units) -> Scores:
        return units.distance_to(self.to)


class EnemyDistance(UnitInput):
    """The gap to the nearest enemy in sight; infinite with none."""

    def read(self, units: Units) -> Scores:
        return units.nearest_enemy.gap


class EnemyHealth(UnitInput):
    """The share of its health that the nearest enemy has left; 0 with none."""

    is_share = True
    in_points = "enemy_hit_points"

    def read(self, units: Units) -> Scores:
        return units.nearest_enemy.health_fraction


class EnemyHitPoints(UnitInput):
    """How many hit points the nearest enemy has left; 0 with none."""

    def read(self, units: Units) -> Scores:
        return units.nearest_enemy.health


class RangeAdvantage(UnitInput):
    """How many tiles further it shoots than the nearest enemy."""

    def read(self, units: Units) -> Scores:
        return units.attack_range - units.nearest_enemy.attack_range


class EnemiesNear(UnitInput):
    """How many enemies it sees close by."""

    radius: float = setting(6.0, "the gap that counts as close", most=4096)

    def read(self, units: Units) -> Scores:
        return units.enemies_within(self.radius, bounded=True).count()


class AlliesNear(EnemiesNear):
    """How many others of its own team are close by."""

    def read(self, units: Units) -> Scores:
        return np.maximum(units.allies_within(self.radius, bounded=True).count() - 1, 0)


class Threat(UnitInput):
    """The enemy's damage a second where it stands, from the influence map."""

    def read(self, units: Units) -> Scores:
        return units.influence("threat")


class Strength(UnitInput):
    """Its own team's damage a second where it stands, from the influence map."""

    def read(self, units: Units) -> Scores:
        return units.influence("strength")


class Value(UnitInput):
    """The price of what the enemy has round it, from the influence map."""

    def read(self, units: Units) -> Scores:
        return units.influence("value")


class Odds(UnitInput):
    """Strength over strength plus threat: 0.5 in an even fight, and 1 where there is no threat."""

    is_share = True

    def read(self, units: Units) -> Scores:
        threat = units.influence("threat")
        return 1 - threat / np.maximum(threat + units.influence("strength"), 1e-9)


class Engage(UnitAction):
    """Fight the best enemy in sight."""

    def is_possible(self, units: Units) -> Scores:
        return units.nearest_enemy.exists & units.armed

    def perform(self, units: Units) -> None:
        units.engage()


class AttackWeakest(Engage):
    """Fight the enemy in sight that has the least health."""

    def perform(self, units: Units) -> None:
        foes = units.enemies_within(units.sight, bounded=True)
        units.engage(foes.weakest(foes.advantage > 0))


class MoveAway(UnitAction):
    """Walk straight away from the nearest enemy."""

    distance: float = setting(3.0, "how far")

    def is_possible(self, units: Units) -> Scores:
        return units.nearest_enemy.exists

    def perform(self, units: Units) -> None:
        units.move_away(units.nearest_enemy.position, self.distance)


class SeekSafety(UnitAction):
    """Walk to where the threat is least, and of such places to where its own team is strongest."""

    distance: float = setting(4.0, "how far it looks")

    def perform(self, units: Units) -> None:
        places = units.position + self.distance * _COMPASS[:, None]
        danger = [1000 * units.influence("threat", at) - units.influence("strength", at) for at in places]
        units.move(places[np.argmin(danger, axis=0), np.arange(len(units))])


class Move(UnitAction):
    """Walk to a point, without stopping to fight."""

    to: Spot = setting(doc="a place or [x, y]")

    def perform(self, units: Units) -> None:
        units.move(self.to)


class AttackMove(Move):
    """Walk to a point, and fight on the way."""

    def perform(self, units: Units) -> None:
        units.attack_move(self.to)


class Hold(UnitAction):
    """Stand firm, and shoot what comes in range."""

    def perform(self, units: Units) -> None:
        units.hold()


INPUTS = (
    Health, SinceHit, ReadyIn, Time, Distance, EnemyDistance, EnemyHealth, RangeAdvantage, EnemiesNear, AlliesNear,
    Threat, Strength, Value, Odds, HitPoints, EnemyHitPoints,
)  # fmt: skip
ACTIONS = (Engage, AttackWeakest, MoveAway, SeekSafety, Move, AttackMove, Hold)
