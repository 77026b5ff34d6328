"""What each team sees, has explored and remembers. It is brought up to date on every beat.

A tile is lit when a unit's circle of sight reaches into it, and a body is seen when any tile under it is lit.
Terrain does not block sight. A thing that cannot move is remembered from when it leaves a team's sight until the
team sees its place again.
"""

import numpy as np

from rts.ecs.component import Component
from rts.ecs.schema import Declared, saved, setting
from rts.ecs.table import Array
from rts.kernels import sight as kernels
from rts.kernels.codes import HAIR, NOBODY
from rts.kernels.orders import WORK_REACH
from rts.sim import events, nearby
from rts.sim.powers.states import HIDDEN
from rts.sim.world import World

EVERYONE, NO_ONE = -1, 0


class Vision(Component):
    """How far a unit sees. Without it, a unit sees as far as it shoots, heals or works."""

    range: float = setting(doc="from its centre, in tiles", most=4096)

    enemy: int = saved(NOBODY, "the nearest enemy at its last scan")


class Memory(Declared):
    team: int = saved(0, "who remembers")
    unit: int = saved(NOBODY)
    kind: int = saved(0)
    owner: int = saved(0)
    position: tuple[float, float] = saved((0.0, 0.0))
    radius: float = saved(0.0)
    square: float = saved(0.0)
    health_current: float = saved(0.0)
    resource_left: float = saved(0.0)
    building_progress: float = saved(0.0)


_REMEMBERED = [name for name in Memory.declared if name not in ("team", "unit")]


def _reach(world: World) -> Array:
    """How far from its centre each unit's weapon, healing or work reaches."""
    units = world.units

    def measure() -> Array:
        ranges = np.maximum(np.maximum(units.attack_range, units.healer_range), WORK_REACH * units.has_worker)
        return ranges + nearby.outer_radius(world, np.arange(len(units))) + 2 * HAIR

    return units.derived("reach", measure)


def sight(world: World) -> Array:
    units = world.units
    return units.derived("sight", lambda: np.where(units.has_vision, units.vision_range, _reach(world)))


def scope(world: World) -> Array:
    """How far each unit looks for something to do: its sight, or its reach if friends have to see for it."""
    return world.units.derived("scope", lambda: np.maximum(sight(world), _reach(world)))


def update(world: World) -> None:
    if world.is_on_beat:
        look(world)


def look(world: World) -> None:
    if not world.scene.keys.fog:
        return
    units = world.units
    world.looks += 1
    world.visible.fill(0)
    kernels.light(units.view(kernels.Watchers), sight(world), world.terrain.width, world.visible)
    world.explored |= world.visible
    seen_by = _watchers(world, slice(None))
    changed = (seen_by != units.seen_by).nonzero()[0]
    if len(world.memories):
        _forget(world)
    if len(changed):
        changed = changed[units.handle[changed].argsort()]
        before, now = units.seen_by[changed], seen_by[changed]
        units.seen_by[changed] = now
        _remember(world, changed, before & ~now)
        gained = now & ~before
        events.emit(world, "sighted", changed[gained != 0], seen_by=gained[gained != 0])


def hide_or_show(world: World, rows: Array) -> None:
    """These units have gone into hiding, or come out."""
    world.units.seen_by[rows] = _watchers(world, rows)
    world.units.touch()


def _watchers(world: World, rows: Array | slice) -> Array:
    units = world.units
    seen_by = teams_seeing(world, units.position[rows], units.radius[rows]) | (1 << units.team[rows])
    return np.where(units.states[rows] & HIDDEN, NO_ONE, seen_by) if world.has_powers else seen_by


def teams_seeing(world: World, points: Array, radii: Array) -> Array:
    """For each circle, a bit for every team that sees some of it."""
    teams = np.full(len(points), EVERYONE)
    if world.scene.keys.fog:
        kernels.watchers(points, radii, world.visible, teams)
    return teams


def tiles(world: World, bits: Array, team: int) -> Array:
    """A team's part of `world.visible` or `world.explored`, as a (height, width) array of booleans."""
    if not world.scene.keys.fog:
        return np.ones(world.terrain.bare.shape, bool)
    return unpack(bits[team], world.terrain.width)


def unpack(bits: Array, width: int) -> Array:
    return np.unpackbits(bits.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def memories_of(world: World, team: int) -> Array:
    memories = world.memories
    return memories.derived(team, lambda: memories.by_age[memories.team[memories.by_age] == team])


def _remember(world: World, rows: Array, lost: Array) -> None:
    units = world.units
    still = (lost != 0) & (units.navigation_speed[rows] == 0)
    rows, lost = rows[still], lost[still]
    for team in range(len(world.teams) if len(rows) else 0):
        if len(gone := rows[lost & (1 << team) != 0]):
            columns = {name: units[name][gone] for name in _REMEMBERED}
            world.memories.add(len(gone), team=team, unit=units.handle[gone], **columns)


def _forget(world: World) -> None:
    memories = world.memories
    in_sight = teams_seeing(world, memories.position, memories.radius) & (1 << memories.team)
    memories.remove(in_sight.nonzero()[0])
