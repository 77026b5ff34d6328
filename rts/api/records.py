"""Records: what a unit could do about each enemy near it. Costly entries are worked out when they are first read."""

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import read_only
from rts.api.sightings import Candidates, Sightings
from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.sim.abilities import ability_summary, casting, mitigation, skills, tables
from rts.sim.combat import attack_slots
from rts.sim.combat.health import DAMAGE_KINDS
from rts.sim.combat.kernels import weapon_queries, weapon_range
from rts.sim.core import nearby
from rts.sim.core.world import World
from rts.sim.movement import path_queries

_TRIED = 3  # a unit that finds no side free at this many of its best targets goes without


class Choice(Sightings):
    """Each unit's target and, where `has_side`, the `side` of it that is the unit's alone; else, its position."""

    side: Array
    has_side: Array


class Records(Candidates):
    """Every pair of a unit and an enemy near it. Exactly one of `now`, `after_moving` and `never` is true of each."""

    @classmethod
    def of(cls, sightings: Sightings) -> "Records":
        """Records of what has been found already, such as `units.nearest_enemy` or `units.allies_within(3)`."""
        records = cls.__new__(cls)
        pairs = sightings.exists.nonzero()[0]
        Sightings.__init__(records, sightings._world, sightings._rows.take(pairs), sightings._others.take(pairs))
        if isinstance(sightings, Candidates):
            records._asked = sightings._asked
            records.unit = sightings.unit
        else:
            records._asked = sightings._rows
            records.unit = read_only(pairs)
        return records

    @cached_property
    def now(self) -> Array:
        """The unit can attack it from where it stands."""
        return read_only(self._can_shoot(self._rows, self._others, self.advantage))

    @cached_property
    def after_moving(self) -> Array:
        """It cannot yet, but it can walk to a place from which it could."""
        hopeful = (self.advantage > 0) & ~self.now & (self._world.units.navigation_speed[self._rows] > 0)
        round_them, lines = _distinct_sides(self._world, self._rows[hopeful], self._others[hopeful])
        hopeful[hopeful] = np.take(round_them.open.any(axis=1), lines)
        return read_only(hopeful)

    @property
    def never(self) -> Array:
        return read_only(~self.now & ~self.after_moving)

    @cached_property
    def path_distance(self) -> Array:
        """How far the unit has to walk to touch the enemy; infinite if it cannot."""
        return read_only(path_queries.distances(self._world, self._rows, self._others, np.maximum(self.gap, 0.0)))

    @property
    def strikes_back(self) -> Array:
        """The enemy could hit the unit as it attacks, from as far off as its weapon lets it."""
        reach = self._world.units.attack_range[self._rows]
        return read_only(
            (self.threat > 0) & (self.attack_range + POSITION_EPSILON >= np.where(self.now, self.gap, reach))
        )

    @property
    def threatens(self) -> Array:
        """The enemy can hit the unit where it stands."""
        return read_only(self._can_shoot(self._others, self._rows, self.threat))

    @cached_property
    def free_sides(self) -> Array:
        """How many places round the enemy the unit could attack from, that nobody outside the selection has."""
        return read_only(self.is_side_free.sum(axis=1))

    @cached_property
    def is_side_free(self) -> Array:
        """Which places those are: a mask of (records, 16). An enemy with fewer sides has false in the rest."""
        round_them, lines = self._sides
        return read_only(round_them.free(self._asked)[lines])

    @cached_property
    def side_points(self) -> Array:
        """Where the unit would stand on each of those sides, as (records, 16, 2)."""
        round_them, lines = self._sides
        return read_only(round_them.points[lines])

    def is_free_at(self, quarter: str) -> Array:
        """Whether a side is free at the enemy's "front", "left", "right" or "back", as it faces."""
        wanted = attack_slots.QUARTERS.index(arguments.one_of(quarter, attack_slots.QUARTERS, "side"))
        units = self._world.units
        offsets = self.side_points - units.position[self._others, None]
        quarters = attack_slots.toward_quarters(units.facing[self._others, None], offsets).argmax(axis=2)
        return read_only((self.is_side_free & (quarters == wanted)).any(axis=1))

    @cached_property
    def _sides(self) -> tuple[attack_slots.AttackSlots, Array]:
        return _distinct_sides(self._world, self._rows, self._others)

    @cached_property
    def hits_to_kill(self) -> Array:
        """How many hits of the unit's weapon would kill the enemy, as a fraction; infinite if they do no damage."""
        world = self._world
        damage = np.empty(len(self))
        weapon_queries.find_weapon_damage(world.columns, self._rows, self._others, world.catalog.bonus, damage)
        left = self.health + mitigation.shields(world)[self._others] if world.buffs.size else self.health
        return read_only(np.divide(left, damage, out=np.full(len(self), np.inf), where=damage > 0))

    @property
    def best_means(self) -> Array:
        """What would do the enemy most damage at a blow: "attack", or an ability that the unit can cast now; or ""."""
        return read_only(np.array(list(self._blows))[np.argmax(list(self._blows.values()), axis=0)])

    @property
    def best_damage(self) -> Array:
        """The health that this would take, after armour, resistance, immunity and shields."""
        return read_only(mitigation.past_shields(self._world, self._others, np.max(list(self._blows.values()), axis=0)))

    @cached_property
    def _blows(self) -> dict[str, Array]:
        """By means: what would reach each enemy. Shields are left out, since wearing one down is of use too."""
        world = self._world
        units = self._world.units
        rows = self._rows
        blows = {"": np.zeros(len(self)), "attack": np.empty(len(self))}
        weapon_queries.find_weapon_damage(world.columns, rows, self._others, world.catalog.bonus, blows["attack"])
        for ability in skills.held_by(world, self._asked) if world.skills.size else ():
            known = ability_summary.at(world, ability, tables.levels_of(world, tables.skills_of(world, rows, ability)))
            is_able = casting.cast_errors(world, rows, ability, self._table_handles) == 0
            amounts = {code: getattr(known, kind) for kind, code in DAMAGE_KINDS.items()}
            landed = mitigation.before_shields(world, self._others, amounts, known.pierces)
            blows[world.ability_catalog.ability_names[ability]] = is_able * landed * (1 + units.caster_power[rows])
        return blows

    def claim(self, scores: ArrayLike, *, sides: bool = True) -> Choice:
        """`best`, and a side of each target that no other unit has.

        The highest score chooses first, and takes its nearest free side. A unit whose best target has none left goes
        to its next best; if none of its three best has one, it keeps the best, without a side.
        """
        world = self._world
        targets = self.best(scores)._others
        places = world.units.position.take(self._asked, axis=0)
        has_side = np.zeros(len(targets), bool)
        if sides:
            pairs, points = self._share_out(np.full(len(self), scores, float))
            served = self.unit[pairs]
            targets[served] = self._others[pairs]
            places[served] = points
            has_side[served] = True
        choice = Choice(world, self._asked, targets)
        choice.side = read_only(places)
        choice.has_side = read_only(has_side)
        return choice

    def _share_out(self, scores: Array) -> tuple[Array, Array]:
        order = np.lexsort((-scores, self.unit))
        pairs = order[(nearby.rank_in_group(self.unit[order]) < _TRIED) & (scores[order] > 0)]
        round_them = attack_slots.AttackSlots(self._world, self._rows[pairs], self._others[pairs])
        served, points = round_them.share_out(scores[pairs], self._asked)
        return pairs[served], points

    def _can_shoot(self, shooters: Array, targets: Array, factors: Array) -> Array:
        units = self._world.units
        in_range = np.empty(len(shooters), bool)
        weapon_range.find_in_range(
            self._world.columns, shooters, targets, self.gap.copy(), self._world.obstacles, in_range
        )
        return in_range & (factors > 0) & ~units.unfinished[shooters]


def _distinct_sides(world: World, rows: Array, targets: Array) -> tuple[attack_slots.AttackSlots, Array]:
    """The attack slots, made once for all the like attackers of a target; and each pair's row in those tables."""
    units = world.units
    attackers = np.bincount(rows).nonzero()[0]
    traits = [units[name][attackers] for name in ("radius", "attack_range", "attack_min_range", "team", "flying")]
    sorts = np.zeros(len(units), np.int64)
    traits.append(path_queries.regions(world, attackers, as_known=True))
    sorts[attackers] = np.unique(traits, axis=1, return_inverse=True)[1]
    _, firsts, lines = np.unique(targets * len(units) + sorts[rows], return_index=True, return_inverse=True)
    return attack_slots.AttackSlots(world, rows[firsts], targets[firsts]), lines
