"""The stock modes. A hero's lane is the towers and creeps that share its tag, and its home is where it comes back.

Where a mode adds up its interests, those in friends are the smaller, so that it fights whenever it can.
"""

import numpy as np

from rts.ai.considerations import consider
from rts.ai.curves import Scores, ramp
from rts.ai.desires.blackboard import CLOSE, EVERYWHERE, HeroBlackboard
from rts.ai.desires.desire import Desire
from rts.ai.desires.mode import Mode
from rts.api.units import Units
from rts.engine.ecs.schema import saved, setting
from rts.engine.ecs.table import Array
from rts.sim.core.vectors import lengths

_NOTHING = Desire.NONE, None
_LATELY = 2.0  # seconds


class LaneMode(Mode):
    """Keep with the front of its own lane, and take last hits."""

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        ours = now.near.is_ally & ~now.is_hero & now.near.shares_tag
        front = ours * now.from_home / EVERYWHERE
        return Desire.LOW * consider(has_a_lane=now.most(ours)), front + now.easy_creeps


class FarmMode(Mode):
    """Kill creeps that no enemy hero is there to guard."""

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        crowd = ramp(now.total(now.easy_creeps > 0), 0, 3)
        return Desire.MODERATE * 0.8 * consider(creeps=crowd, unopposed=~now.faces_hero), now.easy_creeps


class PushMode(Mode):
    """Break a tower that creeps have reached. Later on, gather behind the team's best wave and go with it."""

    gathers: tuple[float, float] = setting((5, 11), "the levels over which it comes to prefer that to its own lane")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        units = now.units
        towers = now.is_prey & now.is_building & now.is_close & now.is_safe
        has_tower = now.most(towers)
        is_late = ramp(units.level, *self.gathers)
        desire = Desire.MODERATE * consider(
            tower_or_level=np.maximum(has_tower, is_late), odds=ramp(now.odds, 0.35, 0.5)
        )
        if not np.count_nonzero(desire):
            return _NOTHING
        team = near.is_ally & now.is_hero
        middle = np.column_stack([now.total(team * along) for along in near.position.T]) / now.total(team)[:, None]
        promise = now.from_home - 0.6 * now.distance_from(middle)  # team mates draw each other to one lane
        front = (near.is_ally & (now.is_creep | now.is_building)) * (0.25 + promise / EVERYWHERE)
        return desire, front + now.easy_creeps + towers * (1 + now.nearness * ~now.each(now.faces_hero))


class DefendMode(Mode):
    """Go to a building that is under attack, the more so the nearer home it stands and the more stands against it."""

    base: float = setting(12.0, "a building this near home is worth any walk")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        if not np.count_nonzero(struck := near.is_ally & now.is_building & (near.since_hit < 2 * _LATELY)):
            return _NOTHING
        stakes = struck * np.maximum(ramp(now.from_home, 80, 0) * ramp(near.gap, 100, 10), now.from_home < self.base)
        away = now.distance_from_best(stakes)
        besiegers = now.is_prey & (away <= CLOSE)
        helpers = now.other_heroes & (away < now.each(away[near.is_itself]) - CLOSE / 2)
        menace = ramp(now.total(besiegers * now.might) - 0.7 * now.total(helpers * now.might), 0, 200)
        desire = Desire.VERY_HIGH * consider(stakes=now.most(stakes), menace=menace, odds=ramp(now.odds, 0.25, 0.5))
        return desire, (away == 0) * 0.1 + besiegers * now.is_close * now.nearness


class AttackMode(Mode):
    """Go for a close enemy hero, when the odds are good or it is nearly dead."""

    chase: float = setting(5.0, "how far beyond its weapon's range it will go")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        if not np.count_nonzero(now.faces_hero):
            return _NOTHING
        health = now.near.health_fraction
        in_reach = now.enemy_heroes & (now.near.gap < now.each(now.units.attack_range + self.chase))
        in_reach &= now.is_close & (now.is_safe | (health < 0.15))
        weakness = in_reach * (1 - 0.4 * health) * np.sqrt(now.nearness)
        return Desire.ABSOLUTE * consider(odds=ramp(now.odds, 0.46, 0.66), weak=now.most(weakness)), weakness


class RoamMode(Mode):
    """With nothing to do, cross to an enemy hero that is hurt or far from its towers."""

    reach: float = setting(36.0, "how far it will go")
    level: int = setting(3, "the lowest at which it does")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        units = now.units
        if not np.count_nonzero(prey := now.enemy_heroes & ~now.is_close & (near.gap < self.reach)):
            return _NOTHING
        opening = prey * now.is_safe * ramp(near.health_fraction, 1.1, 0.4) * ramp(near.gap, 2 * self.reach, CLOSE)
        desire = Desire.MODERATE * consider(
            opening=now.most(opening),
            healthy=ramp(units.health_fraction, 0.5, 0.8),
            ready=(units.level >= self.level) & ~now.faces_hero,
        )
        return desire, opening


class GankMode(Mode):
    """Set on an enemy hero together with others. Whoever is there first goes back to meet the rest."""

    party: tuple[int, int] = setting((2, 3), "the fewest and the most heroes that go")
    reach: float = setting(28.0, "how far they come from")
    staging: float = setting(14.0, "they go in once enough of them are this near")
    level: int = setting(5, "the lowest at which a hero joins in")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        is_ready = now.units.level >= self.level
        if not np.count_nonzero(prey := now.enemy_heroes & (near.gap < self.reach) & now.each(is_ready)):
            return _NOTHING
        health = near.health_fraction
        prey = (prey & now.is_safe) * (2 - health)  # team mates agree on the weakest
        away = now.distance_from_best(prey)
        able = near.is_ally & now.is_hero & (away < self.reach) & (health > 0.6) & (near.level >= self.level)
        own_distance = away[near.is_itself]
        size = now.total(able)
        desire = (
            Desire.HIGH
            * 0.7
            * consider(
                able=able[near.is_itself],
                enough=(size >= self.party[0]) & (size > now.total(now.enemy_heroes & (away <= self.staging))),
                needed=now.total(able & (away < now.each(own_distance))) < self.party[1],
                odds=ramp(now.odds, 0.4, 0.55),
            )
        )
        is_early = (own_distance <= self.staging) & (now.total(able & (away <= self.staging)) < self.party[0])
        return desire, np.where(now.each(is_early), (able & ~near.is_itself) / (1 + away), prey)


class HelpMode(Mode):
    """Go for an enemy hero that is beside a friend in trouble."""

    reach: float = setting(22.0, "how far it will go")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        if not np.count_nonzero(struck := now.other_heroes & (near.since_hit < _LATELY) & (near.gap < self.reach)):
            return _NOTHING
        need = struck * ramp(near.health_fraction, 0.9, 0.4)
        away = now.distance_from_best(need)
        attackers = (now.enemy_heroes & now.is_safe & (away <= CLOSE)) / (1 + away)
        desire = Desire.HIGH * consider(
            need=now.most(need),
            healthy=ramp(now.units.health_fraction, 0.3, 0.7),
            odds=ramp(now.odds, 0.35, 0.55),
            attacker=now.most(attackers) > 0,
        )
        return desire, attackers


class RetreatMode(Mode):
    """Back away from bad odds and from towers. When badly hurt, go home and stay until mended."""

    below: float = setting(0.3, "the share of its health at which it goes home", most=1)
    until: float = setting(0.9, "the share at which it comes out again", most=1)

    mending_until: Array = saved(0.0, "the time at which it stops mending, unless it has gone on")

    def plan(self, now: HeroBlackboard) -> tuple[Scores, Array | None]:
        near = now.near
        health = now.units.health_fraction
        shot = now.most(now.is_tower & near.is_shooting_it) & (health < 0.7)
        reasons = {
            "mending": self._is_mending(now.units),
            "outmatched": ramp(now.odds + 0.2 * health, 0.62, 0.42) * (now.faces_hero | (health < 0.6)),
            "tower": 0.8 * (shot | ~now.is_safe[near.is_itself]),
        }
        weights = np.array([consider(**{name: score}) for name, score in reasons.items()])
        return Desire.VERY_HIGH * weights.max(axis=0), None

    def execute(self, units: Units) -> None:
        home = units.get("hero", "home")
        self.mending_until = (units.time + _LATELY) * self._is_mending(units)
        if np.count_nonzero(away := ~units.is_busy & (lengths(units.position - home) > 2)):
            units[away].move(home[away])

    def _is_mending(self, units: Units) -> Array:
        return units.health_fraction < np.where(self.mending_until > units.time, self.until, self.below)
