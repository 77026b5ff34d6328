"""The ground as a team believes it to be: the map, less the buildings that the team sees or remembers.
A tree that has fallen still stands in it until the team sees its stump.

Questions and choices that go by the length of a walk are answered on it, so that they tell nothing of hidden buildings.
Bodies themselves walk on the true ground.
"""

from collections.abc import Iterator

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.movement.terrain import Terrain
from rts.sim.vision.fog_filter import sees

_MOST_KEPT = 8


def known_terrain(world: World, team: int) -> Terrain:
    if not world.scene.keys.fog:
        return world.terrain
    footprints = _known_footprints(world, team)
    if footprints is None and known_map(world, team) is world.terrain:
        return world.terrain
    if footprints is None:
        buildings = world.units.having("half_extent")
        footprints = np.column_stack((world.units.position[buildings], world.units.half_extent[buildings])).tobytes()
    return _terrain_with(world, footprints, _known_stumps(world, team))


def known_map(world: World, team: int | None) -> Terrain:
    """A terrain to ask only of the map beneath the buildings. With a team of None, it is the true one."""
    if team is None or not world.stumps.size or sees(team, world.stumps.seen_by).all():
        return world.terrain
    return _terrain_with(world, b"", _known_stumps(world, team))


def _known_stumps(world: World, team: int) -> bytes:
    return world.stumps.position[sees(team, world.stumps.seen_by)].tobytes()


def by_team(world: World, rows: Array) -> Iterator[tuple[Terrain, Array]]:
    """For each team among these units: the terrain that it knows, and a mask of its units."""
    teams = world.units.team[rows]
    for team in sorted(set(teams.tolist())):
        yield known_terrain(world, team), teams == team


@cached("units.version", "fog_version")
def _known_footprints(world: World, team: int) -> bytes | None:
    """The x, y and half-side of each building that a team knows of. None if it knows just those that there are."""
    units = world.units
    memories = world.memories
    buildings = units.having("half_extent")
    standing = _footprints(units.position[buildings], units.half_extent[buildings])
    seen = buildings[sees(team, units.seen_by[buildings])]
    remembered = (memories.team == team) & (memories.half_extent > 0)
    known = _footprints(units.position[seen], units.half_extent[seen])
    known |= _footprints(memories.position[remembered], memories.half_extent[remembered])
    return None if known == standing else np.array(sorted(known), float).tobytes()


def _footprints(centres: Array, halves: Array) -> set[tuple[float, float, float]]:
    return {(x, y, half) for (x, y), half in zip(centres.tolist(), halves.tolist(), strict=True)}


def _has_same_ground(kept: Terrain, fresh: Terrain) -> bool:
    return np.array_equal(kept.open, fresh.open)


@cached(keep=_MOST_KEPT, agrees=_has_same_ground)
def _terrain_with(world: World, footprints: bytes, stumps: bytes) -> Terrain:
    table = np.frombuffer(footprints).reshape(-1, 3)
    terrain = Terrain(world.scene.layout.open)
    terrain.open_tiles(*world.scene.layout.trees_at(np.frombuffer(stumps).reshape(-1, 2)))
    terrain.stamp_footprints(table[:, :2], table[:, 2], +1)
    return terrain
