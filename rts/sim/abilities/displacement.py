"""Forced movement: dashes, leaps, charges, knockbacks and pulls.

A displaced unit goes straight, through other bodies, and stops short of the first wall. Its orders wait. A new shove
takes the place of the one that it is in. What cannot walk cannot be displaced. A leap alone passes over walls, so only
another leap can take its place: any other shove could leave the unit inside one.
"""

from typing import Annotated, ClassVar

import numpy as np

from rts.content.effects import Effects, Numbers, Tiles, by_level
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved, setting
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import effect, states
from rts.sim.abilities.area_effects import Speed
from rts.sim.abilities.effect import Effect, ImpactColumns, Impacts, Strips
from rts.sim.abilities.states import Side
from rts.sim.core import spawn_placement
from rts.sim.core.vectors import directions, lengths
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.orders import orders

PLAIN = -1
Seconds = Annotated[Numbers, by_level(0, 600)]


class ForcedMove(ImpactColumns):
    unit: int = saved(NOBODY, "who is displaced")
    effect: int = saved(PLAIN)
    goal: tuple[float, float] = saved((0.0, 0.0))
    ticks: int = saved(1, "how many it has left", least=1)
    stride: float = saved(0.0, "for a charge, which homes on its target: tiles a tick")
    airborne: bool = saved(False, "it is a leap")
    until_step: float = saved(float("inf"), "tiles until its `each_step` next lands", least=0, most=float("inf"))


class ForcedMoveHit(Schema):
    """A unit that a shove has met on its way, and so does not meet again."""

    shove: int = saved(NOBODY)
    unit: int = saved(NOBODY)


class Displacing(Effect):
    moves_caster: ClassVar[bool] = False
    is_airborne: ClassVar[bool] = False

    along: Effects = setting([], "what lands on each unit that it meets, once")
    affects: Side | None = setting(
        None,
        "whom it can meet, as for an area; with no `along` or `stop_at_first`, the side that its target must be on",
    )
    stop_at_first: bool = setting(False, "it ends at the first unit that it meets")
    then: Effects = setting([], "what lands where it ends: on whom it pushed or pulled, or else on whom it ran into")
    each_step: Effects = setting([], "what lands on the moving unit and its place, as it sets out and at every step")
    step: float = setting(0.5, "tiles from one step to the next", least=0.1, most=4096)

    @property
    def meets_units(self) -> bool:
        return bool(self.along or self.stop_at_first)

    @property
    def target_side(self) -> Side | None:
        return None if self.meets_units else self.affects

    @property
    def ends_on_whom_it_meets(self) -> bool:
        return self.moves_caster and self.stop_at_first

    @property
    def side(self) -> Side:
        return effect.side_sought(self.affects, self.along + self.then if self.ends_on_whom_it_meets else self.along)

    @property
    def spares_allies(self) -> bool:
        return self.affects is None and self.side == "all"

    def ground_covered(self, world: World, impacts: Impacts) -> list[Strips]:
        if not self.moves_caster:
            return []
        casters = world.units.rows_of(impacts.source)
        widths = np.where(casters >= 0, world.units.radius[casters], 0.0)
        way = [Strips(impacts.origin, impacts.point, widths)] if self.meets_units or self.each_step else []
        return way + [strips for last in self.then for strips in last.ground_covered(world, impacts)]


class Dash(Displacing):
    """The caster goes to the point."""

    needs_unit: ClassVar[bool] = False
    moves_caster: ClassVar[bool] = True

    dash: Speed = setting(doc="tiles a second")

    def land(self, world: World, impacts: Impacts) -> None:
        impacts, rows = _casters(world, impacts)
        seconds = lengths(impacts.point - world.units.position[rows]) / impacts.value(self.dash)
        begin(world, rows, impacts, impacts.point, seconds, self)


class Leap(Displacing):
    """The caster goes over walls and water, and lands on the open ground that is nearest to the point."""

    needs_unit: ClassVar[bool] = False
    moves_caster: ClassVar[bool] = True
    is_airborne: ClassVar[bool] = True

    leap: Speed = setting(doc="tiles a second")

    def land(self, world: World, impacts: Impacts) -> None:
        impacts, rows = _casters(world, impacts)
        movers = (world.units.navigation_speed[rows] > 0).nonzero()[0]
        if not len(movers):
            return
        impacts = impacts.only(movers)
        rows = rows[movers]
        start = world.units.position[rows]
        goals = landing_places(world, rows, impacts.point)
        speeds = impacts.value(self.leap)
        effect.show(world, "leapt", self, impacts, start, goals, speed=speeds)
        begin(world, rows, impacts, goals, lengths(goals - start) / speeds, self)


class Charge(Displacing):
    """The caster homes on the target while it is seen, and stops at contact."""

    moves_caster: ClassVar[bool] = True

    charge: Speed = setting(doc="tiles a second")
    seconds: Seconds = setting(5.0, "it gives up after this long")

    def land(self, world: World, impacts: Impacts) -> None:
        impacts, rows = _casters(world, impacts)
        strides = impacts.value(self.charge) / TICK_RATE
        begin(world, rows, impacts, impacts.point, impacts.value(self.seconds), self, strides)


class Knockback(Displacing):
    """The target is pushed away from where the blow comes from."""

    knockback: Tiles = setting(doc="how far")
    seconds: Seconds = setting(0.3, "how long that takes")

    def land(self, world: World, impacts: Impacts) -> None:
        knock_back(world, impacts, impacts.value(self.knockback), impacts.value(self.seconds), self)


class Pull(Displacing):
    """The target is drawn toward where the blow comes from, and no further than to touch a body there."""

    pull: Tiles = setting(doc="how far, at most")
    seconds: Seconds = setting(0.3, "how long that takes")

    def land(self, world: World, impacts: Impacts) -> None:
        units = world.units
        rows = units.rows_of(impacts.target)
        room = np.maximum(lengths(units.position[rows] - impacts.origin) - 2 * units.radius[rows], 0.0)
        knock_back(world, impacts, -np.minimum(impacts.value(self.pull), room), impacts.value(self.seconds), self)


def _casters(world: World, impacts: Impacts) -> tuple[Impacts, Array]:
    rows = world.units.rows_of(impacts.source)
    return impacts.only((rows >= 0).nonzero()[0]), rows[rows >= 0]


def landing_places(world: World, rows: Array, goals: Array) -> Array:
    """For each unit, the place nearest to its goal where its body fits. One that fits nowhere stays where it is."""
    units = world.units
    places = spawn_placement.on_map(world, goals)
    is_open = navigation.clear_ways(world, units.radius[rows], places, places) | units.flying[rows]
    for blocked in (~is_open).nonzero()[0]:
        try:
            places[blocked] = spawn_placement.very_nearest_open(world, places[blocked], units.radius[rows[blocked]])
        except spawn_placement.NoRoomError:
            places[blocked] = units.position[rows[blocked]]
    return places


def knock_back(world: World, impacts: Impacts, distances: Array, seconds: Array, how: Displacing | None = None) -> None:
    """Push units away from a point. One that stands exactly on it is pushed backward."""
    rows = world.units.rows_of(impacts.target)
    at = world.units.position[rows]
    away = directions(at - impacts.origin, -world.units.facing[rows])
    begin(world, rows, impacts, at + away * distances[:, None], seconds, how)


def begin(
    world: World,
    rows: Array,
    impacts: Impacts,
    goals: Array,
    seconds: Array,
    how: Displacing | None,
    stride: float | Array = 0.0,
) -> None:
    units = world.units
    shoves = world.shoves
    first = np.unique(units.handle[rows], return_index=True)[1]
    is_airborne = how is not None and how.is_airborne
    if shoves.size and not is_airborne:
        first = first[~is_among(units.handle[rows[first]], shoves.unit[shoves.airborne])]
    if not len(first := first[units.navigation_speed[rows[first]] > 0]):
        return
    world.bring_in_abilities()
    rows = rows[first]
    if len(again := rows[units.states[rows] & states.DISPLACED != 0]):
        shoves.remove(is_among(shoves.unit, units.handle[again]).nonzero()[0])
    orders.break_casts(world, rows)
    units.states[rows] |= states.DISPLACED
    shoves.add(
        len(rows),
        unit=units.handle[rows],
        effect=PLAIN if how is None else world.ability_catalog.number_of(how),
        goal=spawn_placement.snap(goals[first]),
        ticks=np.maximum(np.ceil(seconds[first] * TICK_RATE - EPSILON), 1),
        stride=np.broadcast_to(stride, impacts.size)[first],
        airborne=is_airborne,
        until_step=0.0 if how is not None and how.each_step else np.inf,
        **impacts.only(first)._asdict(),
    )
