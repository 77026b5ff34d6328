"""Where a wave's units come out, where they are going, and whether they can get there."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.modes.waves.config import Destination, Origin
from rts.modes.waves.reach import ARMS_LENGTH, Goal, Reach
from rts.sim.core import nearby, spawn_placement
from rts.sim.core.body import Body
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement.terrain import Terrain


def tagged(world: World, tag: str) -> Array:
    rows = world.units.spawn_order
    return rows[world.units.tag[rows] == world.tags.index(tag)] if tag in world.tags else NO_ROWS


def sources(world: World, origins: list[Origin], player: int) -> Array:
    """(n, 3): each spawn point that is left, and half the side of the building that stands on it, or 0.

    A spawner that the enemy has taken over is as good as destroyed.
    """
    units = world.units
    found = []
    for origin in origins:
        if isinstance(origin, dict):
            rows = tagged(world, origin["tag"])
            rows = rows[(units.team[rows] == world.team_of[player]) | (units.owner[rows] == world.neutral)]
            found += np.column_stack((units.position[rows], units.half_extent[rows])).tolist()
        else:
            found.append([*origin, 0.0])
    return np.reshape(found, (-1, 3))


def door(world: World, source: Array, body: Body, toward: Array) -> Array:
    """The point that a group is packed round."""
    if body.flying:
        return spawn_placement.on_map(world, source[:2])
    if source[2]:
        return spawn_placement.beside(world, source[:2], source[2], body.radius, toward)
    return spawn_placement.nearest_open(world, source[:2], body.radius)


def standing_near(world: World, row: int, point: Array) -> Array:
    """The nearest place to a point at which a unit can be."""
    if world.units.flying[row]:
        return spawn_placement.on_map(world, point)
    return spawn_placement.nearest_open(world, point, world.units.radius[row])


def quarry(world: World, goal: Destination, player: int, kind: int) -> Array:
    """The rows of the units that a goal stands for. Of enemies, those that a kind can hit come before the rest."""
    if isinstance(goal, dict) and len(rows := tagged(world, goal["tag"])):
        return rows
    foes = nearby.foes(world, int(world.team_of[player]), seen=False)[0].rows
    hittable = foes[world.catalog.bonus[kind, world.units.kind[foes]] > 0]
    return hittable if len(hittable) else foes


def aim(world: World, goal: Destination, player: int, kind: int, points: Array) -> Array:
    """Which way the goal lies from these points, as the crow flies. When a tag's units are gone, it is the enemy."""
    if not isinstance(goal, str | dict):
        return np.tile(goal, (len(points), 1)).astype(float)
    rows = nearby.Nearby(world, quarry(world, goal, player, kind)).nearest(points)[0]
    return world.units.position[rows] if rows.min(initial=0) >= 0 else points


def way(terrain: Terrain, radius: float, start: Array, goal: Array, slack: float = 0.0) -> Array | None:
    """The corners of a shortest way for a walker to within `slack` of a point, as (n, 2); None if it has none."""
    reach = Reach(terrain, radius, start)
    end = reach.nearest_node(Goal(goal, 0.0, radius + slack + ARMS_LENGTH))
    return None if end is None else np.vstack((start, reach.points_at(reach.trail(end)[1:])))
