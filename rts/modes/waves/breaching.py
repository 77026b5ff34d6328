"""Breaking through: a wave's units attack the buildings that shut their way, or make it too narrow for them.

The way that they open is the shortest one there would be if every building that they can hurt were gone. They break
one building on it at a time, and then go on with the orders that they had.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.modes.waves.reach import ARMS_LENGTH, Goal, Reach
from rts.sim.abilities import mitigation
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement import formations, path_queries
from rts.sim.movement.terrain import Terrain, size_of
from rts.sim.orders import orders
from rts.sim.orders.kinds import ATTACK, ATTACK_MOVE, PLAYER_LAYER
from rts.sim.orders.orders import Order

_SQUAD_TILES = 8  # units in one square of this side break through at the same place
_MOST_TRIES = 8  # ways to try, when the building that shuts one lies round a corner from the weapon
_MOST_TERRAINS = 8


class Breach(NamedTuple):
    building: int
    """Its row."""
    approach: Array
    """The last point of the way that is open."""


def can_hurt(world: World, row: int, others: Array) -> Array:
    """Whether a unit's weapon would take health or shields from each of the others."""
    units = world.units
    amounts = units.attack_damage[row] * world.catalog.bonus[units.kind[row], units.kind[others]]
    landing = mitigation.before_shields(world, others, {int(units.attack_damage_code[row]): amounts}, False)
    is_spared = (units.owner[others] == world.neutral) & (units.attack_splash[row] > 0)  # a burst hits only enemies
    return (landing > 0) & (units.team[others] != units.team[row]) & ~is_spared


def goal_at_unit(world: World, row: int, target: int) -> Goal:
    """To have a unit in range, or to stand by one that cannot be hurt."""
    units = world.units
    reach = units.attack_range[row] if can_hurt(world, row, np.array([target]))[0] else ARMS_LENGTH
    within = size_of(units.radius[row]) / 2 + reach + units.radius[target] - units.half_extent[target]
    return Goal(units.position[target], units.half_extent[target], within + POSITION_EPSILON)


def goal_at_point(world: World, row: int, point: Array) -> Goal:
    """To stand at a point, or by the building that is on it."""
    if len(covering := _buildings_in(world, point, point + POSITION_EPSILON)):
        return goal_at_unit(world, row, covering[0])
    return Goal(point, 0.0, world.units.radius[row] + ARMS_LENGTH)


def reach_of(world: World, row: int, start: Array) -> Reach:
    return Reach(world.terrain, world.units.radius[row], start)


def reach_by_breaking(world: World, row: int, start: Array, spared: Array = NO_ROWS) -> Reach:
    """Where a unit could go if every building that it can hurt were gone, but for those that are `spared`."""
    units = world.units
    buildings = world.units.having("half_extent")
    solid = buildings[~can_hurt(world, row, buildings) | np.isin(buildings, spared)]
    centres = units.position[solid]
    halves = units.half_extent[solid]
    return Reach(_terrain_with(world, centres.tobytes(), halves.tobytes()), units.radius[row], start)


@cached("stumps.version", keep=_MOST_TERRAINS, agrees=lambda kept, fresh: np.array_equal(kept.open, fresh.open))
def _terrain_with(world: World, centres: bytes, halves: bytes) -> Terrain:
    """The map with only these buildings on it."""
    terrain = Terrain(world.terrain.static_walkable)
    terrain.stamp_footprints(np.frombuffer(centres).reshape(-1, 2), np.frombuffer(halves), +1)
    return terrain


def find_breach(world: World, row: int, start: Array, goal: Goal) -> Breach | None:
    """The first building to break, for a unit that is cut off from a goal. None if breaking would not help."""
    now = reach_of(world, row, start)
    spared = NO_ROWS
    for _ in range(_MOST_TRIES):
        later = reach_by_breaking(world, row, start, spared)
        end = later.nearest_node(goal)
        if end is None:
            return None
        trail = later.trail(end)
        open_steps = now.has(trail).nonzero()[0]
        if not len(open_steps) or open_steps[-1] == len(trail) - 1:
            return None
        step = now.points_at(trail[open_steps[-1] : open_steps[-1] + 2])
        blockers = _buildings_in(world, step.min(axis=0) - now.size / 2, step.max(axis=0) + now.size / 2)
        for building in blockers[world.units.health_current[blockers].argsort(kind="stable")].tolist():
            if now.meets(goal_at_unit(world, row, building)):
                return Breach(building, step[0])
        spared = np.concatenate((spared, blockers))
    return None


def break_through(world: World, rows: Array, goal: Goal) -> bool:
    """Have alike units that are cut off from a goal open a way to it. Return False if they cannot."""
    units = world.units
    has_way = False
    for squad in groups_by(rows, *(units.position[rows] // _SQUAD_TILES).T):
        breach = find_breach(world, squad[0], units.position[squad[0]], goal)
        if breach is None:
            continue
        has_way = True
        centre = units.position[breach.building]
        near_enough = formations.packed_radius(world, squad) + units.attack_range[squad[0]]
        march = Order(
            ATTACK_MOVE, breach.approach, breach.approach, arrive_radius=near_enough, pace=units.order_pace[squad]
        )
        orders.put_first(world, squad, march, Order(ATTACK, centre, centre, units.handle[breach.building]))
    return has_way


def open_ways(world: World, rows: Array) -> Array:
    """Of these units, have those on an attack-move break what blocks it. Return those that are left with no way."""
    units = world.units
    rows = rows[(units.navigation_speed[rows] > 0) & ~units.flying[rows] & (units.attack_target[rows] == NOBODY)]
    _drop_hopeless_attacks(world, rows)
    rows = rows[units.order_kind[rows, PLAYER_LAYER] == ATTACK_MOVE]
    if not len(rows):
        return NO_ROWS
    rows = rows[~path_queries.can_reach(world, rows, units.order_group_goal[rows, PLAYER_LAYER])]
    cut_off = [NO_ROWS]
    for alike in alike_groups(world, rows, *units.order_group_goal[rows, PLAYER_LAYER].T):
        first = alike[0]
        goal = goal_at_point(world, first, units.order_group_goal[first, PLAYER_LAYER].copy())
        if not reach_of(world, first, units.position[first]).meets(goal) and not break_through(world, alike, goal):
            cut_off.append(alike)
    return np.concatenate(cut_off)


def alike_groups(world: World, rows: Array, *keys: Array) -> Iterator[Array]:
    """The rows, split into those with one body and weapon that stand on connected ground, and by any other keys."""
    units = world.units
    if len(rows):
        weapons = units.attack_range[rows], units.attack_damage[rows] > 0
        yield from groups_by(
            rows, units.kind[rows], units.team[rows], *weapons, path_queries.regions(world, rows), *keys
        )


def groups_by(rows: Array, *keys: Array) -> Iterator[Array]:
    """The rows that agree in every key, each group in the order given."""
    if len(rows):
        order = np.lexsort(keys)
        is_new = np.diff(np.column_stack(keys)[order], axis=0).any(axis=1)
        yield from np.split(rows[order], np.flatnonzero(is_new) + 1)


def _drop_hopeless_attacks(world: World, rows: Array) -> None:
    """End attacks on the way of a march whose building has been walled off, or can no longer be hurt."""
    units = world.units
    rows = rows[(units.order_kind[rows, PLAYER_LAYER] == ATTACK) & (units.order_queued[rows] > 0)]
    if not len(rows):
        return
    targets = units.rows_of(units.order_target[rows, PLAYER_LAYER])
    is_building = (targets >= 0) & (units.half_extent[targets] > 0)
    for alike in alike_groups(world, rows[is_building], targets[is_building]):
        first = alike[0]
        building = units.rows_of(units.order_target[alike[:1], PLAYER_LAYER])
        is_in_reach = reach_of(world, first, units.position[first]).meets(goal_at_unit(world, first, building[0]))
        if not is_in_reach or not can_hurt(world, first, building)[0]:
            orders.finish(world, alike)


def _buildings_in(world: World, low: Array, high: Array) -> Array:
    """Those that overlap the box between two corners."""
    units = world.units
    buildings = world.units.having("half_extent")
    centres = units.position[buildings]
    halves = units.half_extent[buildings, None]
    return buildings[((centres + halves > low) & (centres - halves < high)).all(axis=1)]
