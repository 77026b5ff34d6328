"""What can be judged of a scene's waves only once its map is laid out and its units are placed."""

from collections.abc import Iterator

import numpy as np

from rts.content.diagnostics import Diagnostic
from rts.content.placements import MOST_UNITS
from rts.content.prefabs import Prefab
from rts.engine.ecs.table import Array
from rts.modes.waves import routes
from rts.modes.waves.composition import Composition, points_of, prefabs_of
from rts.modes.waves.config import NEAREST, Wave
from rts.sim.core import spawn_placement
from rts.sim.core.world import World
from rts.sim.movement.terrain import Terrain, size_of

_MOST_GOALS = 64  # of the units that a goal stands for, only the nearest are tried


def wave_problems(world: World) -> Iterator[Diagnostic]:
    """Buildings can be destroyed, so only the terrain counts as in the way."""
    mission = world.scene.mission
    bare = Terrain(world.terrain.static_walkable)
    if world.scene.keys.lives and not mission.scripts and all(wave.to == NEAREST for wave in mission.waves):
        advice = "no wave has a `to`, so none could take a life; give them a place or a tag to go to"
        yield Diagnostic(str(world.scene.path), "lives", advice)
    judged: dict[str, list[tuple[str, str]]] = {}
    for index, wave in enumerate(mission.waves):
        route = repr((wave.player, wave.origins, wave.via, wave.to))
        faults = list(_numbers(world, wave, index))
        for name in dict.fromkeys(name for group in wave.groups for name in prefabs_of(group)):
            if route + name not in judged:
                judged[route + name] = list(_ways(world, bare, wave, name))
            faults += judged[route + name]
        for key, message in faults:
            where = world.scene.location_of("waves", index, key)
            yield Diagnostic(*where, f"{f'wave {wave.name!r}' if wave.name else 'this wave'} {message}")


def _numbers(world: World, wave: Wave, entry: int) -> Iterator[tuple[str, str]]:
    prefabs = world.scene.prefabs
    for index, group in enumerate(wave.groups):
        cheapest = min((points_of(pick, prefabs) for pick in group.pool if pick.weight), default=np.inf)
        if group.pool and group.budget < cheapest and group.grow <= 0 and group.compound <= 1:
            yield f"groups[{index}].budget", "cannot spawn this group, as its budget pays for nothing in its pool"
    count = sum(
        s.count for s in Composition(wave, 1, world.scene.mission.difficulty, {}).squads(prefabs, world.seed, entry)
    )
    if count > MOST_UNITS and not wave.most_alive:
        yield "groups", f"cannot spawn: it would pass the limit of {MOST_UNITS:,} units"


def _ways(world: World, bare: Terrain, wave: Wave, name: str) -> Iterator[tuple[str, str]]:
    prefab = world.scene.prefabs[name]
    kind = world.catalog.kind(name)
    player = [seat.name for seat in world.scene.players].index(wave.player)
    body = prefab.body
    walks = prefab.navigation and prefab.navigation.speed
    for origin in wave.origins:
        if (
            isinstance(origin, dict)
            and origin["tag"] in world.tags
            and not len(routes.sources(world, [origin], player))
        ):
            yield "from", f"cannot spawn: the units tagged {origin['tag']!r} are its enemy's"
    if not walks and (wave.to != NEAREST or wave.via):
        yield "to", f"cannot reach its goal: a {name} cannot move"
    for source in () if body.flying else routes.sources(world, wave.origins, player):
        x, y = spawn_placement.on_map(world, source[:2])
        try:
            first = np.array(wave.via[0]) if wave.via else routes.aim(world, wave.to, player, kind, source[None, :2])[0]
            start = routes.door(world, source, body, first)
        except spawn_placement.NoRoomError as error:
            yield "from", f"cannot spawn a {name}: {error}"
            return
        if not source[2] and not bare.static_walkable[int(y), int(x)]:
            yield "from", f"cannot spawn at {_shown(source)}, which is on a blocked tile; move it to open ground"
        elif routes.way(bare, 0.5, start, source[:2], source[2] * 1.5 + body.radius + _covered(world, x, y)) is None:
            yield "from", f"cannot spawn a {name} at {_shown(source)}: it is {size_of(body.radius)} tiles wide"
        elif walks:
            yield from _legs(world, bare, wave, prefab, player, start)


def _covered(world: World, x: float, y: float) -> float:
    """Units step out from under a building that stands on their spawn point."""
    return 0.0 if world.terrain.open[int(y), int(x)] else 2 * float(world.units.half_extent.max())


def _legs(
    world: World, bare: Terrain, wave: Wave, prefab: Prefab, player: int, start: Array
) -> Iterator[tuple[str, str]]:
    legs = [(f"via[{index}]", [(point, 0.0)]) for index, point in enumerate(wave.via)]
    if isinstance(wave.to, tuple):
        legs.append(("to", [(wave.to, 0.0)]))
    elif wave.to == NEAREST or wave.to["tag"] in world.tags:
        units = world.units
        rows = routes.quarry(world, wave.to, player, world.catalog.kind(prefab.name))
        rows = rows[np.square(units.position[rows] - start).sum(axis=1).argsort()[:_MOST_GOALS]]
        reach = units.radius[rows] + (prefab.attack.range if prefab.attack else 0.0)
        if len(rows):
            legs.append(("to", list(zip(units.position[rows], reach, strict=True))))
    for key, goals in legs:
        if all(routes.way(bare, prefab.body.radius, start, np.array(at), slack) is None for at, slack in goals):
            width = size_of(prefab.body.radius)
            cause = f"a {prefab.name} is {width} tiles wide, and no way is" if width > 1 else "there is no way"
            yield key, f"cannot reach {_shown(goals[0][0])} from {_shown(start)}: {cause}"


def _shown(point: Array | tuple[float, float]) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
