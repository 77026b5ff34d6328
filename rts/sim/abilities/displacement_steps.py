"""Moving the displaced units on by a tick, and landing the effects of what they meet and where they end.

A tick's way is gone in one leg, unless the shove has `each_step`. Then a leg ends at each step, so that a tree which is
felled there does not stop the next leg.
"""

from typing import NamedTuple

import numpy as np

from rts.engine.constants import EPSILON, POSITION_EPSILON
from rts.engine.ecs.handles import NOBODY, SLOT_BITS, SLOT_MASK
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import area_effects, effect, states
from rts.sim.abilities.displacement import Displacing, landing_places
from rts.sim.abilities.effect import Effect, Impacts
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.vectors import directions, dots, lengths
from rts.sim.core.world import World
from rts.sim.movement import motion
from rts.sim.movement.modes import UNPLANNED
from rts.sim.vision.fog_filter import sees


class _Ways(NamedTuple):
    """Where some shoves are going in this tick. Effects add and remove shoves meanwhile, so these are handles."""

    shove: Array
    end: Array
    is_last: Array
    struck: Array
    """The unit that a charge touches at its end."""

    def only(self, places: Array) -> "_Ways":
        return _Ways(*(column[places] for column in self))


class _Landing(NamedTuple):
    effects: list[Effect]
    impacts: Impacts
    spares_allies: bool


def update(world: World) -> None:
    shoves = world.shoves
    if not shoves.size:
        return
    ways = _plan(world)
    shoves.ticks[:] -= 1
    if np.isinf(shoves.until_step).all():
        _go(world, ways)
        return
    while len(ways.shove):
        _land_steps(world, shoves.rows_of(ways.shove))
        ways = _still_going(world, ways)
        if len(ways.shove):
            legs, goes_on = _to_next_steps(world, ways)
            _go(world, legs)
            ways = _still_going(world, ways.only(goes_on))


def _plan(world: World) -> _Ways:
    units = world.units
    shoves = world.shoves
    live = shoves.spawn_order
    rows = units.rows_of(shoves.unit[live])
    start = units.position.take(rows, axis=0)
    ticks = shoves.ticks[live]
    struck = np.full(len(live), NOBODY)
    steps = (shoves.goal.take(live, axis=0) - start) / ticks[:, None]
    is_last = ticks <= 1
    if len(homing := shoves.stride[live].nonzero()[0]):
        steps[homing], is_there, struck[homing] = _home(world, live[homing], rows[homing])
        is_last[homing] |= is_there
    ends = start + steps
    if len(flyers := units.flying[rows].nonzero()[0]):
        ends[flyers] = spawn_placement.on_map(world, ends[flyers])
    return _Ways(shoves.handle[live], ends, is_last, struck)


def _still_going(world: World, ways: _Ways) -> _Ways:
    return ways.only(world.shoves.rows_of(ways.shove) >= 0)


def _by_effect(world: World, live: Array) -> list[tuple[Displacing, Array]]:
    """The effects of some shoves, each with the places of those that it began. A plain shove has none."""
    numbered = effect.groups(world.shoves.effect[live] + 1)
    return [(world.ability_catalog.parts[number - 1], places) for number, places in numbered if number]


def _land_steps(world: World, live: Array) -> None:
    shoves = world.shoves
    due = live[shoves.until_step[live] <= EPSILON]
    landings = []
    for how, places in _by_effect(world, due):
        theirs = due[places]
        shoves.until_step[theirs] = how.step
        at = world.units.position[world.units.rows_of(shoves.unit[theirs])]
        landings.append((how.each_step, Impacts.kept_in(shoves, theirs, at)._replace(target=shoves.unit[theirs])))
    for effects, impacts in landings:
        effect.run(world, effects, impacts)


def _to_next_steps(world: World, ways: _Ways) -> tuple[_Ways, Array]:
    """The ways, cut short at their next steps; and which of them were."""
    shoves = world.shoves
    live = shoves.rows_of(ways.shove)
    start = world.units.position[world.units.rows_of(shoves.unit[live])]
    left = lengths(ways.end - start)
    until = shoves.until_step[live]
    is_cut = until < left - POSITION_EPSILON
    ends = ways.end.copy()
    ends[is_cut] = start[is_cut] + (ways.end - start)[is_cut] * (until[is_cut] / left[is_cut])[:, None]
    shoves.until_step[live] = np.maximum(until - left, 0.0)
    return _Ways(ways.shove, ends, ways.is_last & ~is_cut, np.where(is_cut, NOBODY, ways.struck)), is_cut


def _go(world: World, ways: _Ways) -> None:
    units = world.units
    shoves = world.shoves
    live = shoves.rows_of(ways.shove)
    rows = units.rows_of(shoves.unit[live])
    start = units.position.take(rows, axis=0)
    is_airborne = shoves.airborne[live]
    ends, is_blocked = _farthest(world, rows, ways.end, is_airborne)
    struck = np.where(is_blocked, NOBODY, ways.struck)
    is_over = ways.is_last | is_blocked
    landings = []
    for how, places in _by_effect(world, live):
        if how.meets_units:
            which, met, shares = _meet(world, how, live[places], rows[places], ends[places] - start[places])
            which = places[which]
            if how.stop_at_first:
                contacts = start[which] + (ends - start)[which] * shares
                ends[which] = _farthest(world, rows[which], contacts, is_airborne[which])[0]
                struck[which] = units.handle[met]
                is_over[which] = True
            impacts = Impacts.kept_in(shoves, live[which])._replace(origin=start[which]).onto(world, met)
            landings.append(_Landing(how.along, impacts, how.spares_allies))
        if how.moves_caster:
            units.facing[rows[places]] = directions((ways.end - start)[places], units.facing[rows[places]])
        if not len(over := places[is_over[places]]):
            continue
        if how.is_airborne:  # a building may have risen there since it set out
            ends[over] = landing_places(world, rows[over], ends[over])
        impacts = Impacts.kept_in(shoves, live[over])._replace(point=ends[over])
        if how.moves_caster:
            impacts = impacts._replace(target=struck[over], origin=ends[over])
        landings.append(_Landing(how.then, impacts, how.ends_on_whom_it_meets and how.spares_allies))
    motion.displace(world, rows, ends)
    if len(done := rows[is_over]):
        units.states[done] &= ~states.DISPLACED
        units.navigation_path_mode[done] = UNPLANNED
        units.navigation_planned[done] = -1e9
        shoves.remove(live[is_over])
        world.brushes.remove((shoves.rows_of(world.brushes.shove) < 0).nonzero()[0])
    for landing in landings:
        effect.hand_on(world, landing.effects, landing.impacts, spares_allies=landing.spares_allies)


def _farthest(world: World, rows: Array, goals: Array, is_airborne: Array) -> tuple[Array, Array]:
    """How far each unit gets toward its goal, and whether a wall stops it."""
    if not np.count_nonzero(is_airborne):
        return motion.farthest_open(world, rows, goals)
    ends = spawn_placement.on_map(world, goals)
    is_blocked = np.zeros(len(rows), bool)
    if len(walkers := (~is_airborne).nonzero()[0]):
        ends[walkers], is_blocked[walkers] = motion.farthest_open(world, rows[walkers], goals[walkers])
    return ends, is_blocked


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
    which, met = area_effects.caught(world, impacts, start + steps / 2, reach, how.side)
    to = units.position[met] - start[which]
    touching = units.radius[met] + units.radius[rows[which]]
    ahead = dots(to, directions(steps)[which])
    inside = touching**2 - (dots(to, to) - ahead**2)
    until = np.maximum(ahead - np.sqrt(np.maximum(inside, 0.0)), 0.0)
    is_met = (ahead > 0) & (inside >= 0) & (until <= sizes[which] + 2 * POSITION_EPSILON) & (met != rows[which])
    if brushes.size:
        known = shoves.rows_of(brushes.shove) << SLOT_BITS | brushes.unit & SLOT_MASK
        is_met &= ~is_among(live[which] << SLOT_BITS | units.handle[met] & SLOT_MASK, known)
    pairs = is_met.nonzero()[0]
    if how.stop_at_first:
        pairs = pairs[nearby.best_of_each(which[pairs], -until[pairs])]
    elif len(pairs):
        brushes.add(len(pairs), shove=shoves.handle[live[which[pairs]]], unit=units.handle[met[pairs]])
    shares = np.minimum(until[pairs] / np.maximum(sizes[which[pairs]], EPSILON), 1.0)
    return which[pairs], met[pairs], shares[:, None]
