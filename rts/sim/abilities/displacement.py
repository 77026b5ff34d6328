"""Forced movement: dashes, charges, knockbacks and pulls.

A displaced unit goes straight, through other bodies, and stops short of the first wall. Its orders wait. A new shove
takes the place of the one that it is in. What cannot walk cannot be displaced.
"""

from typing import Annotated, ClassVar

import numpy as np

from rts.content.effects import Effects, Numbers, Tiles, by_level
from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY, SLOT_BITS, SLOT_MASK
from rts.engine.ecs.schema import Schema, saved, setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import area_effects, effect, states
from rts.sim.abilities.area_effects import Speed
from rts.sim.abilities.effect import Effect, ImpactColumns, Impacts
from rts.sim.abilities.states import Side
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.vectors import directions, dots, lengths
from rts.sim.core.world import World
from rts.sim.movement import motion
from rts.sim.movement.modes import UNPLANNED
from rts.sim.orders import orders
from rts.sim.vision.fog_filter import sees

PLAIN = -1
Seconds = Annotated[Numbers, by_level(0, 600)]


class ForcedMove(ImpactColumns):
    unit: int = saved(NOBODY, "who is displaced")
    effect: int = saved(PLAIN)
    goal: tuple[float, float] = saved((0.0, 0.0))
    ticks: int = saved(1, "how many it has left", least=1)
    stride: float = saved(0.0, "for a charge, which homes on its target: tiles a tick")


class ForcedMoveHit(Schema):
    """A unit that a shove has met on its way, and so does not meet again."""

    shove: int = saved(NOBODY)
    unit: int = saved(NOBODY)


class Displacing(Effect):
    moves_caster: ClassVar[bool] = False

    along: Effects = setting([], "what lands on each unit that it meets, once")
    affects: Side = setting("enemies", "whom it can meet")
    stop_at_first: bool = setting(False, "it ends at the first unit that it meets")
    then: Effects = setting([], "what lands where it ends: on whom it pushed or pulled, or else on whom it ran into")


class Dash(Displacing):
    """The caster goes to the point."""

    needs_unit: ClassVar[bool] = False
    moves_caster: ClassVar[bool] = True

    dash: Speed = setting(doc="tiles a second")

    def land(self, world: World, impacts: Impacts) -> None:
        impacts, rows = _casters(world, impacts)
        seconds = lengths(impacts.point - world.units.position[rows]) / impacts.value(self.dash)
        begin(world, rows, impacts, impacts.point, seconds, self)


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
    if not len(first := first[units.navigation_speed[rows[first]] > 0]):
        return
    world.uses_abilities = True
    rows = rows[first]
    if len(again := rows[units.states[rows] & states.DISPLACED != 0]):
        shoves.remove(np.isin(shoves.unit, units.handle[again]).nonzero()[0])
    orders.break_casts(world, rows)
    units.states[rows] |= states.DISPLACED
    shoves.add(
        len(rows),
        unit=units.handle[rows],
        effect=PLAIN if how is None else world.ability_catalog.number_of(how),
        goal=spawn_placement.snap(goals[first]),
        ticks=np.maximum(np.ceil(seconds[first] * TICK_RATE - EPSILON), 1),
        stride=np.broadcast_to(stride, impacts.size)[first],
        **impacts.only(first)._asdict(),
    )


def update(world: World) -> None:
    units = world.units
    shoves = world.shoves
    if not shoves.size:
        return
    live = shoves.spawn_order
    rows = units.rows_of(shoves.unit[live])
    numbers = shoves.effect[live]
    start = units.position.take(rows, axis=0)
    ticks = shoves.ticks[live]
    struck = np.full(len(live), NOBODY)
    steps = (shoves.goal.take(live, axis=0) - start) / ticks[:, None]
    is_over = ticks <= 1
    shoves.ticks[:] -= 1
    if len(homing := shoves.stride[live].nonzero()[0]):
        steps[homing], is_there, struck[homing] = _home(world, live[homing], rows[homing])
        is_over[homing] |= is_there
    ends, is_blocked = motion.farthest_open(world, rows, start + steps)
    struck[is_blocked] = NOBODY
    is_over = is_over | is_blocked
    landings = []
    kinds = [
        (world.ability_catalog.parts[number - 1], places) for number, places in effect.groups(numbers + 1) if number
    ]
    for how, places in kinds:
        if how.along or how.stop_at_first:
            which, met, shares = _meet(world, how, live[places], rows[places], ends[places] - start[places])
            which = places[which]
            if how.stop_at_first:
                ends[which] = motion.farthest_open(world, rows[which], start[which] + (ends - start)[which] * shares)[0]
                struck[which] = units.handle[met]
                is_over[which] = True
            landings.append(
                (how.along, Impacts.kept_in(shoves, live[which])._replace(origin=start[which]).onto(world, met))
            )
        if how.moves_caster:
            units.facing[rows[places]] = directions(steps[places], units.facing[rows[places]])
        if how.then and len(over := places[is_over[places]]):
            impacts = Impacts.kept_in(shoves, live[over])._replace(point=ends[over])
            landings.append(
                (how.then, impacts._replace(target=struck[over], origin=ends[over]) if how.moves_caster else impacts)
            )
    motion.displace(world, rows, ends)
    if len(done := rows[is_over]):
        units.states[done] &= ~states.DISPLACED
        units.navigation_path_mode[done] = UNPLANNED
        units.navigation_planned[done] = -1e9
        shoves.remove(live[is_over])
        world.brushes.remove((shoves.rows_of(world.brushes.shove) < 0).nonzero()[0])
    for effects, impacts in landings:
        effect.run(world, effects, impacts)


def _home(world: World, charges: Array, rows: Array) -> tuple[Array, Array, Array]:
    """Each charge's step, whether that ends it, and the target that it then touches."""
    units = world.units
    shoves = world.shoves
    quarry = units.rows_of(shoves.target[charges])
    is_seen = (quarry >= 0) & sees(units.team[rows], units.seen_by[quarry])
    shoves.goal[charges[is_seen]] = units.position[quarry[is_seen]]
    way = shoves.goal[charges] - units.position[rows]
    strides = shoves.stride[charges]
    left = np.maximum(np.where(is_seen, nearby.gaps(world, rows, quarry), lengths(way)), 0.0)
    is_there = left <= strides + POSITION_EPSILON
    steps = directions(way) * np.minimum(left, strides)[:, None]
    return steps, is_there, np.where(is_there & is_seen, shoves.target[charges], NOBODY)


def _meet(world: World, how: Displacing, live: Array, rows: Array, steps: Array) -> tuple[Array, Array, Array]:
    """The new collisions in these steps: each step's index, the unit hit, and how far along the step it was."""
    units = world.units
    shoves = world.shoves
    brushes = world.brushes
    start = units.position[rows]
    sizes = lengths(steps)
    impacts = Impacts.kept_in(shoves, live)
    reach = sizes / 2 + units.radius[rows] + POSITION_EPSILON
    which, met = area_effects.caught(world, impacts, start + steps / 2, reach, how.affects)
    to = units.position[met] - start[which]
    touching = units.radius[met] + units.radius[rows[which]]
    ahead = dots(to, directions(steps)[which])
    inside = touching**2 - (dots(to, to) - ahead**2)
    until = np.maximum(ahead - np.sqrt(np.maximum(inside, 0.0)), 0.0)
    is_met = (ahead > 0) & (inside >= 0) & (until <= sizes[which] + 2 * POSITION_EPSILON) & (met != rows[which])
    if brushes.size:
        known = shoves.rows_of(brushes.shove) << SLOT_BITS | brushes.unit & SLOT_MASK
        is_met &= ~np.isin(live[which] << SLOT_BITS | units.handle[met] & SLOT_MASK, known)
    pairs = is_met.nonzero()[0]
    if how.stop_at_first:
        pairs = pairs[nearby.best_of_each(which[pairs], -until[pairs])]
    elif len(pairs):
        brushes.add(len(pairs), shove=shoves.handle[live[which[pairs]]], unit=units.handle[met[pairs]])
    shares = np.minimum(until[pairs] / np.maximum(sizes[which[pairs]], EPSILON), 1.0)
    return which[pairs], met[pairs], shares[:, None]
