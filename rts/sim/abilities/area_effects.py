"""Effects that pass others on: to more units, or to a later tick."""

from typing import Annotated, ClassVar

import numpy as np

from rts.content.effects import ByLevel, Effects, Numbers, Tiles, by_level
from rts.content.validation import ClassName
from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import effect, target_kernels
from rts.sim.abilities.effect import Effect, Impacts, Strips
from rts.sim.abilities.states import Side
from rts.sim.core import nearby
from rts.sim.core.nearby import Nearby
from rts.sim.core.vectors import directions, dots, lengths
from rts.sim.core.world import NO_ROWS, World

MOST_IMPACTS = 2_000_000
Speed = Annotated[Numbers, by_level(0.1, 200)]


def caught(
    world: World, impacts: Impacts, points: Array, radii: Array, side: Side, buildings: bool = False
) -> tuple[Array, Array]:
    """Pairs of an impact's index and the row of a unit that its circle touches, sorted by impact and then by age."""
    pairs = []
    for team, theirs in effect.groups(world.team_of[impacts.owner]):
        rows, max_radius = _on_side(world, team, side, buildings)
        if not len(rows):
            continue
        reach = radii[theirs] + max_radius + POSITION_EPSILON
        centres = points.take(theirs, axis=0)
        index = Nearby(world, rows)
        if len(theirs) * len(rows) > MOST_IMPACTS and index.count(centres, reach).sum() > MOST_IMPACTS:
            world.errors.append(RuntimeError(f"an effect would hit over {MOST_IMPACTS:,} times at once; narrow it"))
            continue
        which, rows = index.pairs(centres, reach)
        which = theirs[which]
        count = target_kernels.keep_caught(world.columns, team, points, radii, impacts.pierces, which, rows)
        pairs.append((which[:count], rows[:count]))
    if len(pairs) < 2:
        return pairs[0] if pairs else (NO_ROWS, NO_ROWS)
    which, rows = map(np.concatenate, zip(*pairs, strict=True))
    order = which.argsort(kind="stable")
    return which[order], rows[order]


class Spreading(Effect):
    needs_unit: ClassVar[bool] = False
    spreads: ClassVar[bool] = True

    affects: Side | None = setting(
        None, "whom it reaches, seen or not; default: enemies, and allies for each effect in `then` that names them"
    )
    buildings: bool = setting(False, "it reaches buildings too")
    only: ClassName | None = setting(None, "it reaches only this class or prefab")
    then: Effects = setting(doc="what lands on each of them")

    @property
    def side(self) -> Side:
        return effect.side_sought(self.affects, self.then)

    def hand_on(self, world: World, impacts: Impacts) -> None:
        effect.hand_on(world, self.then, impacts, spares_allies=self.affects is None and self.side == "all")

    def reached(self, world: World, impacts: Impacts, points: Array, radii: Array) -> tuple[Array, Array]:
        which, rows = caught(world, impacts, points, radii, self.side, self.buildings)
        if self.only is None:
            return which, rows
        fits = np.array([self.only in classes for classes in world.catalog.classes])[world.units.kind[rows]]
        return which[fits], rows[fits]


class Area(Spreading):
    """Reaches every body that a circle round the point touches. What follows comes from its centre."""

    area: Tiles = setting(doc="its radius; 4096 covers any map")
    most: ByLevel = setting(0.0, "it reaches only so many, nearest first; 0 is all")

    def ground_covered(self, world: World, impacts: Impacts) -> list[Strips]:
        return [Strips(impacts.point, impacts.point, impacts.value(self.area))]

    def land(self, world: World, impacts: Impacts) -> None:
        radii = impacts.value(self.area)
        effect.show(world, "burst", self, impacts, impacts.point, impacts.point, radius=radii)
        which, rows = self.reached(world, impacts, impacts.point, radii)
        if self.most:
            order = np.lexsort((lengths(world.units.position[rows] - impacts.point[which]), which))
            order = order[nearby.rank_in_group(which) < impacts.value(self.most)[which]]
            which = which[order]
            rows = rows[order]
        self.hand_on(world, impacts._replace(origin=impacts.point).only(which).onto(world, rows))


class Line(Spreading):
    """Reaches every body on a strip that runs from the caster toward the point."""

    line: Tiles = setting(doc="its length")
    width: Tiles = setting(1.0, "from edge to edge")

    def ground_covered(self, world: World, impacts: Impacts) -> list[Strips]:
        way = directions(impacts.point - impacts.origin) * impacts.value(self.line)[:, None]
        return [Strips(impacts.origin, impacts.origin + way, impacts.value(self.width) / 2)]

    def land(self, world: World, impacts: Impacts) -> None:
        start = impacts.origin
        length = impacts.value(self.line)
        half = impacts.value(self.width) / 2
        ahead = directions(impacts.point - start)
        way = ahead * length[:, None]
        effect.show(world, "swept", self, impacts, start, start + way, radius=half)
        which, rows = self.reached(world, impacts, start + way / 2, length / 2 + half)
        along = dots(world.units.position[rows] - start[which], ahead[which])
        nearest = start[which] + ahead[which] * np.minimum(along, length[which])[:, None]
        nothing = np.zeros(len(rows))
        is_hit = (along >= 0) & (
            nearby.gaps_to(world, rows, nearest, nothing, nothing) <= half[which] + POSITION_EPSILON
        )
        self.hand_on(world, impacts.only(which[is_hit]).onto(world, rows[is_hit]))


class Chain(Spreading):
    """Reaches the target, and then hops to the nearest unit that it has not yet reached, all in one tick."""

    needs_unit: ClassVar[bool] = True

    chain: Annotated[Numbers, by_level(1, 64)] = setting(doc="how many units it reaches in all")
    radius: Tiles = setting(4.0, "how far it hops")
    fade: float = setting(0.0, "the share of its damage and healing that it loses at each hop", most=1)

    def land(self, world: World, impacts: Impacts) -> None:
        rows = world.units.rows_of(impacts.target)
        impacts = impacts.onto(world, rows)
        visited = rows[:, None]
        while impacts.size:
            effect.show(world, "hopped", self, impacts, impacts.origin, impacts.point)
            self.hand_on(world, impacts)
            which, rows = self.reached(world, impacts, impacts.point, impacts.value(self.radius))
            is_new = (visited[which] != rows[:, None]).all(axis=1)
            is_new &= visited.shape[1] + 1 <= impacts.value(self.chain)[which]
            which = which[is_new]
            rows = rows[is_new]
            best = nearby.best_of_each(which, -lengths(world.units.position[rows] - impacts.point[which]))
            impacts = impacts._replace(origin=impacts.point, power=impacts.power * (1 - self.fade))
            impacts = impacts.only(which[best]).onto(world, rows[best])
            visited = np.column_stack((visited[which[best]], rows[best]))


class Delay(Effect):
    """Waits. The point stays where it was, so an area that follows can be dodged."""

    needs_unit: ClassVar[bool] = False

    delay: ByLevel = setting(doc="seconds")
    then: Effects = setting(doc="what lands afterwards, even if the caster has died")

    def land(self, world: World, impacts: Impacts) -> None:
        effect.schedule(world, self, impacts, seconds=impacts.value(self.delay))

    def resume(self, world: World, impacts: Impacts) -> None:
        effect.run(world, self.then, impacts)


class Telegraph(Effect):
    """A delay that marks the ground on which each area, line, dash and leap in its `then` is going to land."""

    needs_unit: ClassVar[bool] = False

    telegraph: ByLevel = setting(doc="seconds")
    then: Effects = setting(doc="what lands afterwards, even if the caster has died")

    def land(self, world: World, impacts: Impacts) -> None:
        for coming in self.then:
            theirs = effect.impacts_for(world, coming, impacts)
            seconds = theirs.value(self.telegraph)
            for start, end, radii in coming.ground_covered(world, theirs) if theirs.size else ():
                effect.show(world, "telegraphed", self, theirs, start, end, radius=radii, delay=seconds)
        effect.schedule(world, self, impacts, seconds=impacts.value(self.telegraph))

    def resume(self, world: World, impacts: Impacts) -> None:
        effect.run(world, self.then, impacts)


class Projectile(Effect):
    """Flies to the point, or follows the target."""

    needs_unit: ClassVar[bool] = False

    projectile: Speed = setting(doc="tiles a second")
    then: Effects = setting(doc="what lands when it arrives")

    def land(self, world: World, impacts: Impacts) -> None:
        speeds = impacts.value(self.projectile)
        effect.show(world, "launched", self, impacts, impacts.origin, impacts.point, speed=speeds)
        effect.schedule(world, self, impacts, speed=speeds)

    def resume(self, world: World, impacts: Impacts) -> None:
        effect.run(world, self.then, impacts)


@cached("units.version")
def _on_side(world: World, team: int, side: Side, buildings: bool) -> tuple[Array, float]:
    """Their rows, and how far from its centre the largest of them reaches."""
    rows = np.empty(world.units.size, np.int64)
    code = target_kernels.SIDES[side]
    count = target_kernels.list_on_side(
        world.columns, world.units.spawn_order, team, code, buildings, len(world.teams), rows
    )
    return rows[:count], nearby.max_radius(world, rows[:count])
