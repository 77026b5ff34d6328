"""Inputs and actions about targets, skills and posts. Every brain can name them."""

from typing import Literal

import numpy as np

from rts.ai.curves import Scores
from rts.ai.monsters import blackboard
from rts.ai.monsters.blackboard import recall, remember, target_of
from rts.ai.monsters.movement import go_for
from rts.ai.nodes import UnitAction, UnitInput
from rts.api.records import Records
from rts.api.sightings import Sightings
from rts.api.units import Units
from rts.content.validation import AbilityName, BuffName, Spot
from rts.engine.constants import TICK_RATE
from rts.engine.ecs import rng
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import buffs
from rts.sim.combat.attack_slots import Quarter
from rts.sim.core.vectors import lengths
from rts.sim.movement import path_queries

_AT_POINT = 1.5
_PATH_SLACK = 0.5  # a path ends in the middle of a tile


class HasTarget(UnitInput):
    """Whether it has a target, seen or not."""

    def read(self, units: Units) -> Scores:
        return blackboard.has_target(units)


class TargetDistance(UnitInput):
    """The gap to its target; infinite with none in sight."""

    def read(self, units: Units) -> Scores:
        return target_of(units).gap


class TargetHealth(UnitInput):
    """The share of its health that its target has left; 0 with none in sight."""

    is_share = True
    in_points = "target_hit_points"

    def read(self, units: Units) -> Scores:
        return target_of(units).health_fraction


class TargetHitPoints(UnitInput):
    """How many hit points its target has left; 0 with none in sight."""

    def read(self, units: Units) -> Scores:
        return target_of(units).health


class TargetSideFree(UnitInput):
    """Whether there is an open place on one side of its target that nobody has, but for those of its own brain."""

    side: Quarter = setting(doc="as the target faces")

    def read(self, units: Units) -> Scores:
        records = Records.of(target_of(units))
        is_free = np.zeros(len(units), bool)
        if len(records):
            is_free[records.unit] = records.is_free_at(self.side)
        return is_free


class TargetCasting(UnitInput):
    """Whether its target is casting or channelling, or has begun a cast since the last think."""

    def read(self, units: Units) -> Scores:
        target = target_of(units)
        began = units._world.units.caster_began
        return target.casting | (target.exists & (began[target._others] >= blackboard.last_think(units)))


class Mana(UnitInput):
    """The share of its mana that is left."""

    is_share = True
    in_points = "mana_points"

    def read(self, units: Units) -> Scores:
        return units.mana_fraction


class ManaPoints(UnitInput):
    """How much mana it has left."""

    def read(self, units: Units) -> Scores:
        return units.mana


class Stacks(UnitInput):
    """How many stacks of a buff a unit has. Of several units, it is the most that any one has.

    Stacks that have come and gone since the last think count too.
    """

    buff: BuffName = setting(doc="which")
    of: Literal["self", "target", "enemies", "allies", "anyone"] = setting("self", "whose; allies include itself")
    radius: float | None = setting(None, "the gap within which others count; default: its sight", most=4096)

    def read(self, units: Units) -> Scores:
        if self.of in ("self", "target"):
            return self._count(units, units if self.of == "self" else target_of(units))
        world = units._world
        most = np.zeros(len(units), np.int64)
        if world.brief_stacks or np.count_nonzero(world.buffs.buff == world.ability_catalog.buff(self.buff)):
            for side, find in (("enemies", units.enemies_within), ("allies", units.allies_within)):
                if self.of in (side, "anyone"):
                    pairs = find(units.sight if self.radius is None else self.radius)
                    np.maximum.at(most, pairs.unit, self._count(units, pairs))
        return most

    def _count(self, units: Units, holders: Units | Sightings) -> Array:
        world = units._world
        held = holders.stacks(self.buff)
        if not world.brief_stacks:
            return held
        return np.maximum(held, holders._read(buffs.missed_since(world, self.buff, blackboard.last_think(units)).take))


class Timer(UnitInput):
    """Seconds since it entered its state. With rules and no states, since it was born; with neither, the clock."""

    def read(self, units: Units) -> Scores:
        return (units._world.tick - recall(units, "since")) / TICK_RATE

    def at_last_think(self, units: Units) -> Scores:
        return (blackboard.last_think(units) - recall(units, "since")) / TICK_RATE


class HomeDistance(UnitInput):
    """Tiles to its post; 0 while it has a standing goal."""

    def read(self, units: Units) -> Scores:
        return lengths(units.position - blackboard.homes(units._world, units._rows))


class Marching(UnitInput):
    """Whether it has a standing goal, as a wave's units do."""

    def read(self, units: Units) -> Scores:
        return blackboard.is_marching(units._world, units._rows)


class WaveArrived(UnitInput):
    """Whether it came with a wave, and has marched as far as it will."""

    def read(self, units: Units) -> Scores:
        table = units._world.units
        rows = units._rows
        has_walked = table.navigation_end.take(rows, axis=0).any(axis=1)  # an ambusher that a script placed has not
        has_stopped = has_walked & ~blackboard.is_marching(units._world, rows)
        return (table.wave[rows] > 0) & (has_stopped | (table.navigation_speed[rows] == 0))


class CutOff(UnitInput):
    """Whether the nearest that it can walk to its target is too far for its weapon and its skills; or it has no
    skills, and a weapon that can never hit the target."""

    def read(self, units: Units) -> Scores:
        world = units._world
        target = target_of(units)
        plan = getattr(blackboard.brain_of(units), "plan", None)
        abilities = world.scene.abilities
        skills = [abilities[name] for name in (plan.casts if plan else ()) if abilities[name].affects != "allies"]
        reach = np.maximum(units.attack_range, max((_longest(skill.range) for skill in skills), default=0.0))
        is_short = target.exists & (target.gap > reach)
        if np.count_nonzero(is_short):
            goal, end = (world.units[f"navigation_{name}"].take(units._rows, axis=0) for name in ("planned", "end"))
            is_short &= lengths(end - target.position) > units.radius + target.radius + reach + _PATH_SLACK
            is_short &= lengths(goal - target.position) <= _AT_POINT
        if np.count_nonzero(is_short):
            is_short[is_short] = ~path_queries.can_reach(world, units._rows[is_short], target.position[is_short])
        if not skills:
            kinds = world.units.kind
            is_short |= (
                units.armed & target.exists & (world.catalog.bonus[kinds[units._rows], kinds[target._others]] == 0)
            )
        return is_short


def _longest(by_level: float | list[float]) -> float:
    return max(by_level) if isinstance(by_level, list) else by_level


class Alerted(UnitInput):
    """Whether a monster with its tag is fighting an enemy that is within its own leash."""

    def read(self, units: Units) -> Scores:
        return recall(units, "alerted")


class Cast(UnitAction):
    """Walk into range, and cast. In a rule, the skill goes on a higher list, and stays there until it lands."""

    ability: AbilityName = setting(doc="which")
    at: Literal["target", "self", "ally"] | None = setting(
        None, "`ally` is the most hurt in sight, and the default for an ability that affects allies"
    )

    def is_possible(self, units: Units) -> Scores:
        return units.can_cast(self.ability, self._aim(units))

    def perform(self, units: Units) -> None:
        if units:
            units.cast(self.ability, self._aim(units))

    def _aim(self, units: Units) -> Sightings:
        at = self.at or ("ally" if units._world.scene.abilities[self.ability].affects == "allies" else "target")
        if at == "ally":
            friends = units.allies_within(units.sight, bounded=True)
            return friends.best((1 - friends.health_fraction) * ~friends.is_building)
        return target_of(units) if at == "target" else Sightings(units._world, units._rows, units._rows)


class Attack(UnitAction):
    """Go straight for its target. In a rule, that pays no heed to its group."""

    def is_possible(self, units: Units) -> Scores:
        return target_of(units).exists

    def perform(self, units: Units) -> None:
        go_for(units, target_of(units))


class Flee(UnitAction):
    """Run from its target."""

    distance: float = setting(4.0, "how far ahead it aims")

    def is_possible(self, units: Units) -> Scores:
        return blackboard.has_target(units)

    def perform(self, units: Units) -> None:
        units.move_away(blackboard.lead_of(units), self.distance)


class GoHome(UnitAction):
    """Walk back to its post."""

    def perform(self, units: Units) -> None:
        units.move(blackboard.homes(units._world, units._rows))


class Pastime(UnitAction):
    """It gives way to a standing goal."""

    def is_possible(self, units: Units) -> Scores:
        return ~blackboard.is_marching(units._world, units._rows)


class Wander(Pastime):
    """Now and then, stroll to a point near its post."""

    radius: float = setting(3.0, "how far from its post")
    every: float = setting(4.0, "seconds between strolls, on average")

    def perform(self, units: Units) -> None:
        world = units._world
        if units := units[recall(units, "roams_at") <= world.tick]:
            keys = world.units.owner[units._rows], world.units.owner_spawn_index[units._rows], np.arange(3)[:, None]
            draws = rng.uniform(world.seed, "wander", world.tick, *keys)
            units.move(blackboard.homes(world, units._rows) + (draws[:2].T - 0.5) * self.radius * np.sqrt(2))
            remember(units, roams_at=world.tick + (0.5 + draws[2]) * self.every * TICK_RATE)


class Patrol(Pastime):
    """Walk round some points. Its post goes with it, so its leash counts from where a fight begins."""

    through: list[Spot] = setting(doc="places or [x, y]")

    def is_possible(self, units: Units) -> Scores:
        return np.logical_and(super().is_possible(units), bool(self.through))

    def perform(self, units: Units) -> None:
        points = np.array(self.through)
        legs = recall(units, "leg") % len(self.through)
        has_stopped = ~units.is_busy & units._world.units.navigation_arrived[units._rows]
        away = units.distance_to(points[legs])
        legs = (legs + ((away <= _AT_POINT) | (has_stopped & (away <= 3 * _AT_POINT)))) % len(points)
        remember(units, leg=legs)
        units._world.units.navigation_home[units._rows] = units.position
        units.move(points[legs])


INPUTS = (
    HasTarget, TargetDistance, TargetHealth, TargetCasting, Mana, Stacks, Timer, HomeDistance, Marching, WaveArrived,
    CutOff, Alerted, TargetHitPoints, TargetSideFree, ManaPoints,
)  # fmt: skip
ACTIONS = (Cast, Attack, Flee, GoHome, Wander, Patrol)
