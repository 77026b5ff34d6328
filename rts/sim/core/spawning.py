"""Bringing units into the world."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rts.content.placements import MOST_UNITS
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.core import events, public_handles, spawn_placement, stats
from rts.sim.core.constants import EVERYONE
from rts.sim.core.world import NO_ROWS, World
from rts.sim.movement.terrain import footprint

FOUNDATION_HEALTH = 0.1  # the share of its health that a building starts construction with


class Origin(Schema):
    """Every unit's column."""

    is_from_script: bool = saved(
        False, "a script spawned it, and so would spawn it again in a new match", survives_death=True
    )


def spawn(world: World, kind: int, player: int, count: int, at: ArrayLike, tag: str | None = None) -> Array:
    """Add units round a point, and return their rows. A single one stands exactly there, if the ground allows."""
    prefab = world.catalog.prefabs[kind]
    if len(world.units) + len(world.off_map) + count > MOST_UNITS:
        raise ValueError(f"{count:,} more {prefab.name!r} would pass the limit of {MOST_UNITS:,} units")
    if tag and tag not in world.tags:
        world.tags.append(tag)
    if count == 0:
        return NO_ROWS
    return create(world, kind, player, points_round(world, kind, count, at), tag)


def points_round(world: World, kind: int, count: int, at: ArrayLike) -> Array:
    """Where so many new units of a kind can stand, as near to a point as can be."""
    prefab = world.catalog.prefabs[kind]
    radius = prefab.body.radius
    flying = prefab.body.flying
    if prefab.building:
        return _plots(world, at, count, radius)
    if count > 1:
        return spawn_placement.spots(world, at, count, radius, flying)
    if flying:
        return spawn_placement.on_map(world, at)[None]
    return spawn_placement.nearest_open(world, at, radius)[None]


def create(
    world: World,
    kind: int,
    player: int,
    points: Array,
    tag: str | None = None,
    *,
    unfinished: bool = False,
    state: Mapping[str, Array] | None = None,
) -> Array:
    """Add a unit at each point, which the caller has checked.

    Units that come back from off the map have a `state`: their handles, and the other columns that they kept.
    """
    units = world.units
    count = len(points)
    team = int(world.team_of[player])
    is_public = not world.scene.keys.fog or (player == world.neutral and world.tick == 0)
    inward = np.where(points[:, :1] < world.terrain.width / 2, (1.0, 0.0), (-1.0, 0.0))
    columns = {
        "position": points,
        "facing": inward,
        "navigation_home": points,
        "owner": player,
        "team": team,
        "owner_spawn_index": world.players.spawned[player] + np.arange(count),
        "tag": world.tags.index(tag or ""),
        "seen_by": EVERYONE if is_public else 1 << team,
        **(state or {}),
    }
    rows = units.add(count, stats.template_of(world, player, kind), **columns)
    world.players.spawned[player] += count
    if state is None:
        public_handles.assign(world, kind, player, points)
    if unfinished:
        units.unfinished[rows] = True
        units.building_progress[rows] = 0.0
        units.health_current[rows] *= FOUNDATION_HEALTH
    world.movement_asleep = False
    world.last_activity = world.tick
    seen_by = units.seen_by[rows]
    events.emit(world, "spawned", rows, seen_by=seen_by)
    for hook in world.hooks.on_spawn:
        hook(world, rows, state is None)
    seen_by &= units.seen_by[rows]  # the event keeps this array, and must not show a unit that a hook has hidden
    units.invalidate()
    return rows


def report_units_changed(world: World) -> None:
    """Tell features that units have come, gone or changed hands, at a time when no system is about to notice."""
    for hook in world.hooks.after_units_change:
        hook(world)


def aligned(world: World, at: ArrayLike, half: float) -> Array:
    """The nearest centre at which a square lies on whole tiles, inside the map."""
    corner = np.floor(np.asarray(at, float) - half + 0.5)
    limits = (world.terrain.width - 2 * half, world.terrain.height - 2 * half)
    return np.maximum(np.minimum(corner, limits), 0.0) + half


def _plots(world: World, at: ArrayLike, count: int, half: float) -> Array:
    """Centres for buildings: one exactly there, or several on open ground with lanes between them."""
    if 2 * half > min(world.terrain.static_walkable.shape):
        raise spawn_placement.NoRoomError(f"the map is too small for a building {2 * half:g} tiles wide")
    centre = aligned(world, at, half)
    if count == 1:
        return centre[None]
    pitch = int(2 * half) + 1
    terrain = world.terrain
    steps = (
        np.arange(-(max(terrain.static_walkable.shape) // pitch), max(terrain.static_walkable.shape) // pitch + 1)
        * pitch
    )
    plots = centre + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    plots = plots[((plots >= half) & (plots <= (terrain.width - half, terrain.height - half))).all(axis=1)]
    chosen = []
    for plot in plots[spawn_placement.by_nearness(world, plots, centre)]:
        if terrain.open[footprint(plot, half)].all():
            chosen.append(plot)
            if len(chosen) == count:
                return np.array(chosen)
    raise spawn_placement.NoRoomError(f"the map has room for only {len(chosen)} of these {count} buildings")
