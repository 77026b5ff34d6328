"""What each unit of a selection sees: one other unit apiece, or several to choose among."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from rts.api.areas import Areas, best_circles
from rts.api.arguments import amounts, read_only
from rts.api.conditions import Conditions, recent_wounds
from rts.api.selection import fraction, lengths
from rts.ecs.table import Array
from rts.kernels import weapons
from rts.kernels.codes import NOBODY, WALKING
from rts.sim import nearby, projectiles
from rts.sim.nearby import Nearby
from rts.sim.powers import states
from rts.sim.world import NO_ROWS, World


def _column(name: str) -> Any:
    def read(self: "Sightings") -> Array:
        return read_only(self._world.units[name][self._others] * self.exists)

    return property(read)


def _moment(world: World) -> tuple[int, int]:
    """It changes when a tick passes, which may hide a unit, or when a death moves rows."""
    return world.tick, world.units.births - world.units.size


class Sightings(Conditions):
    """For each unit of a selection, one other unit or none. Read it at once: it is not for keeping.

    Where there is none, `distance` and `gap` are infinite, `position` is the unit's own, and the rest are 0.
    The whole is false when no unit has one.
    """

    def __init__(self, world: World, rows: Array, others: Array) -> None:
        self._source, self._rows, self._others = world, rows, others
        self._made_at = _moment(world)
        self.exists = read_only(others >= 0)

    @property
    def _world(self) -> World:  # type: ignore[override]
        if self._made_at != _moment(self._source):
            raise RuntimeError("these sightings are out of date; ask the selection for them again")
        return self._source

    @classmethod
    def of_column(cls, world: World, rows: Array, column: str) -> "Sightings":
        """The units whose handles a column holds, as far as they are alive and their teams can see them."""
        units = world.units
        others = units.rows_of(units[column][rows])
        if world.has_secrets:
            others[(units.seen_by[others] >> units.team[rows]) & 1 == 0] = -1
        return cls(world, rows, others)

    def _read(self, values: Callable[[Array], Array]) -> Array:
        found = values(np.where(self.exists, self._others, self._rows))
        return read_only(np.where(self.exists, found, found.dtype.type(0)))

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return bool(np.count_nonzero(self.exists))

    def __getitem__(self, index: Any) -> "Sightings":
        return Sightings(self._world, np.atleast_1d(self._rows[index]), np.atleast_1d(self._others[index]))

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
        return read_only(np.where(self.exists, self._world.units.handle[self._others], NOBODY))

    @cached_property
    def position(self) -> Array:
        return read_only(self._world.units.position.take(np.where(self.exists, self._others, self._rows), axis=0))

    @cached_property
    def distance(self) -> Array:
        """Between centres."""
        return self._or_far(lengths(self.position - self._world.units.position.take(self._rows, axis=0)))

    @cached_property
    def gap(self) -> Array:
        """Between bodies, which is what a weapon's range is measured against."""
        return self._or_far(nearby.gaps(self._world, self._rows, self._others))

    @property
    def health_fraction(self) -> Array:
        return read_only(fraction(self.health, self.max_health) * self.exists)

    @property
    def advantage(self) -> Array:
        """The unit's damage factor against the other: 0 if it cannot hit it, and over 1 with a bonus."""
        return self._factor(self._rows, self._others)

    @property
    def threat(self) -> Array:
        """The other's damage factor against the unit."""
        return self._factor(self._others, self._rows)

    @property
    def velocity(self) -> Array:
        """Tiles a second, as (n, 2), for one that is walking."""
        units = self._world.units
        speeds = self.speed * (units.navigation_gait[self._others] == WALKING)
        return read_only(units.facing[self._others] * np.minimum(speeds, units.navigation_pace[self._others])[:, None])

    def has_damaged(self, seconds: float) -> Array:
        """Whether the other has damaged the unit in the last seconds, of which five are remembered."""
        units, size = self._world.units, len(self._world.units) + 1
        victims, sources = (units.rows_of(handles) + 1 for handles in recent_wounds(self._world, seconds))
        return read_only(np.isin((self._rows + 1) * size + self._others + 1, victims * size + sources) & self.exists)

    def _factor(self, attackers: Array, victims: Array) -> Array:
        kinds = self._world.units.kind
        return read_only(self._world.catalog.bonus[kinds[attackers], kinds[victims]] * self.exists)

    def _or_far(self, distances: Array) -> Array:
        return read_only(np.where(self.exists, distances, np.inf))


class Candidates(Sightings):
    """Every pair of a unit and an enemy, or an ally, near it. `unit` has each pair's position in the selection."""

    def __init__(self, world: World, rows: Array, gaps: Array, *, allies: bool = False) -> None:
        units, asking, found = world.units, [NO_ROWS], [NO_ROWS]
        teams = units.team[rows]
        for team in range(len(world.teams)):
            mine = (teams == team).nonzero()[0]
            if allies:
                foes = states.lacking(world, nearby.team_rows(world, team), states.HIDDEN)
            else:
                foes = nearby.seen(world, team, nearby.foe_rows(world, team))
            if len(mine) and len(foes):
                points = units.position.take(rows[mine], axis=0)
                reach = gaps[mine] + nearby.outer_radius(world, rows[mine]) + nearby.outer_radius(world, foes).max()
                which, others = Nearby(world, foes, points, reach.max()).pairs(points, reach)
                close = nearby.gaps(world, rows[mine[which]], others) <= gaps[mine[which]]
                asking.append(mine[which[close]])
                found.append(others[close])
        self._asked, self.unit = rows, read_only(np.concatenate(asking))
        super().__init__(world, rows[self.unit], np.concatenate(found))

    def weakest(self, among: Any = True) -> Sightings:
        """For each unit, the one with the least health, of those that can be hurt. `among` is a mask of the pairs."""
        return self.best(among * (self.max_health > 0) * ~self.invulnerable / (1 + self.health))

    def count(self, among: Any = True) -> Array:
        """For each unit, how many it has."""
        return read_only(np.bincount(self.unit[np.broadcast_to(among, len(self))], minlength=len(self._asked)))

    def best_area(self, reach: Any, radius: Any, *, lead: Any = 0.0, below: Any = None, among: Any = True) -> Areas:
        """For each unit, the point within `reach` of its centre whose circle holds the most centres.

        Walkers are taken to go straight on for `lead` seconds. Only those with at most `below` health count.
        """
        world, count = self._world, len(self._asked)
        reach, radius = amounts(reach, count, "the reach"), amounts(radius, count, "the radius")
        counted = among & (self.max_health > 0) & ~self.invulnerable
        if below is not None:
            counted &= self.health <= amounts(below, count, "the health")[self.unit]
        points = self.position + self.velocity * amounts(lead, count, "the lead")[self.unit, None]
        pairs = counted.nonzero()[0]
        pairs = pairs[self.unit[pairs].argsort(kind="stable")]
        centres = world.units.position.take(self._asked, axis=0)
        return Areas(
            *map(read_only, best_circles(world.index, centres, reach, radius, self.unit[pairs], points[pairs]))
        )

    def best(self, scores: Any, *, overkill: bool = True) -> Sightings:
        """For each unit, the enemy of its highest-scoring pair. Ties go to the oldest, and 0 or less never wins.

        With `overkill=False`, enemies that the shots in the air and the earlier units' next hits will kill come last.
        """
        world, scores = self._world, np.array(np.broadcast_to(scores, len(self)), float)
        if np.isnan(scores).any():
            raise ValueError("a score is NaN")
        picks, claimed = np.full(len(self._asked), -1), np.zeros(0) if overkill else projectiles.incoming(world)
        pairs = self.unit.copy(), self._others, scores
        weapons.pick_pairs(world.units.view(weapons.Fighters), self._asked, *pairs, world.catalog.bonus, claimed, picks)
        return Sightings(world, self._asked, picks)
