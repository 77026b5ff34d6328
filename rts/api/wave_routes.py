"""Where a scene's waves come from and go to, for bots that build mazes."""

from typing import NamedTuple

import numpy as np

from rts.content.validation import Point
from rts.sim.core.world import World
from rts.sim.movement.terrain import size_of


class WaveRoute(NamedTuple):
    start: Point
    via: tuple[Point, ...]
    goal: Point
    width: int
    """In tiles, of the widest walker that takes it; 0 if none does."""
    has_flyers: bool


def wave_routes(world: World, team: int) -> list[WaveRoute]:
    """Each different route of `[[waves]]` that has a goal. A tag stands for those of its units that the team sees."""
    names_by_stops: dict[tuple[Point, tuple[Point, ...], Point], set[str]] = {}
    for wave in world.scene.mission.waves:
        names = {group.prefab for group in wave.groups if group.prefab}
        names |= {pick.prefab for group in wave.groups for pick in group.pool}
        for goal in _points(world, team, wave.to)[:1]:
            for start in (point for origin in wave.origins for point in _points(world, team, origin)):
                names_by_stops.setdefault((start, tuple(wave.via), goal), set()).update(names)
    routes = []
    for stops, names in names_by_stops.items():
        bodies = [world.scene.prefabs[name].body for name in names]
        width = max((size_of(body.radius) for body in bodies if not body.flying), default=0)
        routes.append(WaveRoute(*stops, width, any(body.flying for body in bodies)))
    return routes


def _points(world: World, team: int, where: Point | dict[str, str] | str) -> list[Point]:
    if isinstance(where, tuple):
        return [where]
    if isinstance(where, str) or where["tag"] not in world.tags:
        return []
    units = world.units
    rows = units.spawn_order
    is_known = (units.team[rows] == team) | (np.right_shift(units.seen_by[rows], team) & 1 == 1)
    rows = rows[is_known & (units.tag[rows] == world.tags.index(where["tag"]))]
    return [(x, y) for x, y in units.position[rows].tolist()]
