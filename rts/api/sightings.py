"""What each unit of a selection sees: one other unit apiece, or several to choose among."""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rts.api.areas import Areas, best_circles
from rts.api.arguments import Index, amounts, distinct_positions, mask, pair_scores, positions, read_only
from rts.api.candidate_notes import CANDIDATES, ScoredPairs
from rts.api.query_limits import require_room_for
from rts.api.selection import fraction, owner_names
from rts.api.status import Status, recent_wounds
from rts.api.think_cache import cached_per_think
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.engine.sets import is_among
from rts.engine.threads import side_by_side
from rts.sim.abilities import states
from rts.sim.combat import projectiles
from rts.sim.combat.kernels import weapon_queries, weapons
from rts.sim.core import nearby, public_handles
from rts.sim.core.kernels import unit_queries
from rts.sim.core.nearby import Nearby
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement.velocities import velocities


def _column(name: str) -> Array:
    def read(self: "Sightings") -> Array:
        return read_only(self._world.units.buffers[name][self._others])

    return cached_per_think(read)


class Sightings(Status):
    """For each unit of a selection, one other unit or none. Read it at once: it is not for keeping.

    Where there is none, `distance` and `gap` are infinite, `position` is the unit's own, and the rest are 0.
    The whole is false when no unit has one.
    """

    def __init__(self, world: World, rows: Array, others: Array, exists: Array | None = None) -> None:
        self._source = world
        self._rows = rows
        self._others = others
        self._tick = world.tick
        self._deaths = world.units.births - world.units.size
        self.exists = read_only(others >= 0 if exists is None else exists)
        self._count = int(np.count_nonzero(self.exists))

    @property
    def _world(self) -> World:  # type: ignore[override]
        """A tick that passes may hide a unit, and a death moves rows."""
        world = self._source
        if self._tick != world.tick or self._deaths != world.units.births - world.units.size:
            raise RuntimeError("these sightings are out of date; ask the selection for them again")
        return world

    @classmethod
    def of_column(cls, world: World, rows: Array, column: str) -> "Sightings":
        """The units whose handles a column holds, as far as they are alive and their teams can see them."""
        others = np.empty(len(rows), np.int64)
        exists = np.empty(len(rows), bool)
        nearby.for_each(world, unit_queries.find_seen, rows, world.units[column].take(rows), others, exists)
        return cls(world, rows, others, exists)

    def _read(self, values: Callable[[Array], Array]) -> Array:
        found = values(np.where(self.exists, self._others, self._rows))
        return read_only(np.where(self.exists, found, found.dtype.type(0)))

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return bool(self._count)

    def __getitem__(self, index: Index) -> "Sightings":
        picked = positions(index, len(self))
        return Sightings(self._world, self._rows.take(picked), self._others.take(picked))

    health = _column("health_current")
    max_health = _column("health_max")
    armour = _column("health_armour")
    radius = _column("radius")
    speed = _column("navigation_speed")
    flying = _column("flying")
    armed = _column("has_attack")
    attack_range = _column("attack_range")
    attack_damage = _column("attack_damage")
    attack_cooldown = _column("attack_cooldown")
    cost = _column("cost_credits")

    @property
    def handle(self) -> Array:
        return read_only(public_handles.of(self._world, self._table_handles))

    @property
    def _table_handles(self) -> Array:
        return self._world.columns.handle[self._others]

    @cached_property
    def position(self) -> Array:
        return read_only(self._world.units.position.take(np.where(self.exists, self._others, self._rows), axis=0))

    @cached_property
    def distance(self) -> Array:
        """Between centres."""
        distances = lengths(self.position - self._world.units.position.take(self._rows, axis=0))
        return read_only(np.where(self.exists, distances, np.inf))

    @cached_property
    def gap(self) -> Array:
        """Between bodies, which is what a weapon's range is measured against."""
        return read_only(nearby.gaps(self._world, self._rows, self._others))

    @cached_per_think
    def health_fraction(self) -> Array:
        return read_only(fraction(self.health, self.max_health) * self.exists)

    @cached_per_think
    def advantage(self) -> Array:
        """The unit's damage factor against the other: 0 if it cannot hurt it now, and over 1 with a bonus."""
        return self._factor(self._rows, self._others)

    @cached_per_think
    def threat(self) -> Array:
        """The other's damage factor against the unit."""
        return self._factor(self._others, self._rows)

    @property
    def is_shooting_it(self) -> Array:
        """Whether the other's weapon is aimed at the unit."""
        units = self._world.units
        return read_only((units.attack_target.take(self._others) == units.handle.take(self._rows)) & self.exists)

    @property
    def velocity(self) -> Array:
        """Tiles a second, as (n, 2), for one that is walking."""
        return read_only(velocities(self._world, self._others))

    @property
    def prefab(self) -> Array:
        """It is "" where there is none."""
        names = self._world.catalog.name_of[self._world.columns.kind[self._others]]
        return read_only(np.where(self.exists, names, ""))

    @property
    def owner(self) -> Array:
        """Players' names. It is "" for what nobody owns, and where there is none."""
        world = self._world
        return owner_names(world, np.where(self.exists, world.columns.owner[self._others], world.neutral))

    def has_damaged(self, seconds: float) -> Array:
        """Whether the other has damaged the unit in the last seconds, of which five are remembered."""
        units = self._world.units
        size = len(self._world.units) + 1
        victims, sources = (units.rows_of(handles) + 1 for handles in recent_wounds(self._world, seconds))
        return read_only(is_among((self._rows + 1) * size + self._others + 1, victims * size + sources) & self.exists)

    def _factor(self, attackers: Array, victims: Array) -> Array:
        world = self._world
        factors = np.empty(len(self))
        weapon_queries.find_factors(
            world.columns, attackers, victims, world.catalog.bonus, world.catalog.has_effects, factors
        )
        return read_only(factors)


def _pairs(question: tuple[Nearby, Array, Array], *, bounded: bool) -> tuple[Array, Array]:
    index, points, reach = question
    return index.pairs(points, reach, bounded=bounded)


class Candidates(Sightings):
    """Every pair of a unit and an enemy, or an ally, near it. `unit` has each pair's position in the selection."""

    def __init__(self, world: World, rows: Array, gaps: Array, *, allies: bool = False, bounded: bool = False) -> None:
        units = world.units
        askers = []
        questions = []
        teams = units.team.take(rows)
        reaches = gaps + nearby.outer_radius(world, rows)
        for team in range(len(world.teams)):
            if len(mine := (teams == team).nonzero()[0]):
                points = units.position.take(rows.take(mine), axis=0)
                reach = reaches.take(mine)
                if allies:
                    mates = states.lacking(world, nearby.team_rows(world, team), states.HIDDEN)
                    index = Nearby(world, mates, team)
                    max_radius = nearby.max_radius(world, mates)
                else:
                    index, max_radius = nearby.foes(world, team, seen=True)
                askers.append(mine)
                questions.append((index, points, reach + max_radius))
        if not bounded:
            require_room_for(*questions)
        answers = side_by_side(partial(_pairs, bounded=bounded), questions, world.threads_for(len(rows)))
        asking = [NO_ROWS]
        found = [NO_ROWS]
        for mine, (which, others) in zip(askers, answers, strict=True):
            asking.append(mine.take(which))
            found.append(others)
        unit = np.concatenate(asking)
        others = np.concatenate(found)
        apart = nearby.gaps(world, rows.take(unit), others)
        close = (apart <= gaps.take(unit)).nonzero()[0]
        self._asked = rows
        self.unit = read_only(unit.take(close))
        super().__init__(world, rows.take(self.unit), others.take(close))
        vars(self)["gap"] = read_only(apart.take(close))

    def __getitem__(self, index: Index) -> Self:
        """Some of the pairs, in the order that they had. What has been worked out for them is kept."""
        kept = np.sort(distinct_positions(index, len(self)))
        part = type(self).__new__(type(self))
        Sightings.__init__(part, self._world, self._rows[kept], self._others[kept])
        part._asked = self._asked
        for name, values in vars(self).items():
            if not name.startswith("_") and isinstance(values, np.ndarray):
                vars(part)[name] = read_only(values[kept])
        return part

    def weakest(self, among: ArrayLike = True) -> Sightings:
        """For each unit, the one with the least health, of those that can be hurt. `among` is a mask of the pairs."""
        among = mask(among, len(self), "`among`")
        return self.best(among * (self.max_health > 0) * ~self.invulnerable / (1 + self.health))

    def count(self, among: ArrayLike = True) -> Array:
        """For each unit, how many it has. `among` is a mask of the pairs that count."""
        counted = self.unit[mask(among, len(self), "`among`")]
        return read_only(np.bincount(counted, minlength=len(self._asked)))

    def best_area(
        self,
        reach: ArrayLike,
        radius: ArrayLike,
        *,
        lead: ArrayLike = 0.0,
        below: ArrayLike | None = None,
        among: ArrayLike = True,
    ) -> Areas:
        """For each unit, the point within `reach` of its centre whose circle holds the most centres.

        Walkers are taken to go straight on for `lead` seconds. Only those with at most `below` health count.
        """
        world = self._world
        count = len(self._asked)
        reach = amounts(reach, count, "the reach")
        radius = amounts(radius, count, "the radius")
        counted = mask(among, len(self), "`among`") & (self.max_health > 0) & ~self.invulnerable
        if below is not None:
            counted &= self.health <= amounts(below, count, "the health")[self.unit]
        points = self.position + self.velocity * amounts(lead, count, "the lead")[self.unit, None]
        pairs = counted.nonzero()[0]
        pairs = pairs[self.unit[pairs].argsort(kind="stable")]
        centres = world.units.position.take(self._asked, axis=0)
        return Areas(
            *map(read_only, best_circles(world.index, centres, reach, radius, self.unit[pairs], points[pairs]))
        )

    def best(self, scores: ArrayLike, *, overkill: bool = True) -> Sightings:
        """For each unit, the enemy of its highest-scoring pair. Ties go to the oldest, and 0 or less never wins.

        With `overkill=False`, enemies that the shots in the air and the earlier units' next hits will kill come last.
        """
        world = self._world
        scores = pair_scores(scores, len(self))
        if (notes := CANDIDATES.get()) is not None:
            notes.append(ScoredPairs(self._rows, self._others, scores))
        picks = np.full(len(self._asked), -1)
        claimed = np.zeros(0) if overkill else projectiles.incoming(world)
        pairs = self.unit.copy(), self._others, scores
        weapons.pick_pairs(world.columns, self._asked, *pairs, world.catalog.bonus, claimed, picks)
        return Sightings(world, self._asked, picks)
