"""The effects that morph a unit, and that move one at once."""

from typing import ClassVar, Literal

import numpy as np

from rts.content.effects import Effects, Tiles
from rts.content.validation import PrefabName, Spot
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import displacement, effect
from rts.sim.abilities.effect import Effect, Impacts
from rts.sim.core import spawn_placement
from rts.sim.core.vectors import directions, lengths
from rts.sim.core.world import World
from rts.sim.morphing import morphs, room, teleports


class Morph(Effect):
    """Turns a unit into another prefab, if there is room. It keeps its orders, its buffs and its share of health."""

    can_be_refused: ClassVar[bool] = True

    morph: PrefabName = setting(doc="what it becomes")

    def refusal(self, world: World, impact: Impacts) -> str:
        kind = world.catalog.kind(self.morph)
        _, fits = room.after_morph(world, world.units.rows_of(impact.target), kind)
        return "" if fits[0] else morphs.no_room(world, kind)

    def land(self, world: World, impacts: Impacts) -> None:
        morphs.morph(world, world.units.rows_of(np.unique(impacts.target)), world.catalog.kind(self.morph))


class Teleport(Effect):
    """Puts the caster at the point, or the target beside the caster, if there is room. Walls are no obstacle."""

    can_be_refused: ClassVar[bool] = True

    teleport: Literal[True] = setting(doc="always true")
    who: Literal["caster", "target"] = setting("caster", "who is moved")
    to: Spot | None = setting(None, "a point to go to instead")

    @property
    def needs_unit(self) -> bool:  # type: ignore[override]
        return self.who == "target"

    @property
    def moves_caster(self) -> bool:
        return self.who == "caster"

    def refusal(self, world: World, impact: Impacts) -> str:
        rows, points = self._journeys(world, impact)
        if not len(rows) or room.after_teleport(world, rows, points)[1][0]:
            return ""
        return teleports.no_room(world, int(world.units.kind[rows[0]]))

    def land(self, world: World, impacts: Impacts) -> None:
        rows, points = self._journeys(world, impacts)
        if len(rows):
            teleports.teleport(world, rows, points[0] if (points == points[0]).all() else points)

    def _journeys(self, world: World, impacts: Impacts) -> tuple[Array, Array]:
        """The rows of those who go, each once, and where to."""
        units = world.units
        casters = units.rows_of(impacts.source)
        rows = casters if self.who == "caster" else units.rows_of(impacts.target)
        if self.to is not None:
            points = np.tile(self.to, (impacts.size, 1))
        elif self.who == "caster":
            points = impacts.point
        else:
            points = np.where((casters >= 0)[:, None], units.position[casters], impacts.origin)
        there = (rows >= 0).nonzero()[0]
        first = there[np.unique(units.handle[rows[there]], return_index=True)[1]]
        return rows[first], spawn_placement.on_map(world, points[first])


class Blink(Effect):
    """The caster is at once on the open ground that is nearest to the point, whatever lies between."""

    needs_unit: ClassVar[bool] = False
    moves_caster: ClassVar[bool] = True

    blink: Tiles = setting(doc="how far toward the point it aims, at most")
    then: Effects = setting([], "what lands where it arrives")

    def land(self, world: World, impacts: Impacts) -> None:
        units = world.units
        first = np.unique(impacts.source, return_index=True)[1]
        rows = units.rows_of(impacts.source[first])
        goes = (rows >= 0).nonzero()[0]
        goes = goes[units.navigation_speed[rows[goes]] > 0]
        if not len(goes):
            return
        impacts = impacts.only(first[goes])
        rows = rows[goes]
        start = units.position[rows]
        way = impacts.point - start
        goals = start + directions(way) * np.minimum(lengths(way), impacts.value(self.blink))[:, None]
        ends = displacement.landing_places(world, rows, goals)
        effect.show(world, "blinked", self, impacts, start, ends)
        units.facing[rows] = directions(way, units.facing[rows])
        teleports.move(world, rows, ends)
        effect.run(world, self.then, impacts._replace(target=np.full(len(rows), NOBODY), point=ends, origin=ends))
