"""What each team sees, has explored and remembers. It is brought up to date on every beat.

A tile is lit when a unit's circle of sight reaches into it, and a body is seen when any tile under it is lit.
With `line_of_sight`, a unit on the ground lights only the tiles that it has a line to, though it sees any flyer in
its circle; and a unit that has just fired is seen by its victim's team. A thing that cannot move is remembered from
when it leaves a team's sight until the team sees its place again.
"""

import numpy as np

from rts.engine.ecs.component import Component
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, Stat, saved, saved_handle, setting
from rts.engine.ecs.table import Array
from rts.sim.abilities.states import HIDDEN
from rts.sim.core import events, nearby
from rts.sim.core.constants import NO_ONE
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import NO_ROWS, World
from rts.sim.vision.kernels import sight as kernels
from rts.sim.vision.kernels.known_structures import Memories


class Vision(Component):
    """How far a unit sees. Without it, a unit sees as far as it shoots, heals or works."""

    range: float = setting(doc="from its centre, in tiles", most=4096, stat=Stat(is_cached=True))
    watchtower: bool = setting(False, "it sees over obstacles, for every team that has a walker within 2 tiles of it")

    enemy: int = saved_handle("the nearest enemy at its last scan", visible="scenario")


class LastSeen(Schema):
    team: int = saved(0, "who remembers", indexes="teams")
    unit: int = saved(NOBODY)
    kind: int = saved(0, indexes="prefabs")
    owner: int = saved(0, indexes="players")
    position: tuple[float, float] = saved((0.0, 0.0))
    radius: float = saved(0.0)
    half_extent: float = saved(0.0)
    health_current: float = saved(0.0)
    resource_left: float = saved(0.0)
    building_progress: float = saved(0.0)


_REMEMBERED = [name for name in LastSeen.declared if name not in ("team", "unit")]


def sight(world: World) -> Array:
    return nearby.extents(world)[1]


def acquisition_range(world: World) -> Array:
    """How far each unit looks for something to do: its sight, or its reach if friends have to see for it."""
    return nearby.extents(world)[2]


def keep_up(world: World) -> Dormancy | None:
    """The tick's system. With no fog, it has work only while something may be concealed."""
    update_fog(world)
    if world.scene.keys.fog or world.is_concealing or any(hook(world) is not None for hook in world.hooks.conceal):
        return None
    return DORMANT


def update_fog(world: World) -> None:
    concealed = _concealed(world)
    if not world.scene.keys.fog:
        if len(concealed) or world.is_concealing:
            _update_without_fog(world, concealed)
        return
    units = world.units
    changes = world.changes
    world.fog_version += 1
    columns = world.columns
    lit = world.visible
    sky = world.visible_sky
    all_seeing = kernels.stamp_vision(
        columns,
        units.size,
        world.terrain.width,
        world.obstacles,
        world.beams,
        *world.viewsheds,
        lit,
        sky,
        world.explored,
    )
    sighted, vanished = kernels.update_seen_by(columns, units.spawn_order, lit, sky, all_seeing, HIDDEN, changes)
    sighted = _conceal(world, concealed, sighted)
    if world.memories.size:
        _forget(world, sighted > 0)
    if world.stumps.size:
        _notice_stumps(world)
    if vanished:
        _remember(world, changes.vanished[:vanished], changes.lost[:vanished])
    if sighted:
        events.emit(world, "sighted", changes.sighted[:sighted], seen_by=changes.gained[:sighted].copy())


def hide_or_show(world: World, rows: Array) -> None:
    """These units have gone into hiding or under a cloak, or come out."""
    world.units.invalidate()
    concealed = _concealed(world)
    world.is_concealing |= len(concealed) > 0 and not world.scene.keys.fog
    no_sky = world.visible_sky[:0]  # it is not saved, so a flyer over an obstacle waits for the next beat
    kernels.update_seen_by(world.columns, np.unique(rows), world.visible, no_sky, NO_ONE, HIDDEN, world.changes)
    _conceal(world, concealed, 0)
    world.fog_version += 1


def _concealed(world: World) -> Array:
    """For every unit, a bit for each team that cannot see it even in plain sight. It is empty if there are none."""
    concealed = NO_ROWS
    for hook in world.hooks.conceal:
        if (bits := hook(world)) is not None and len(bits):
            concealed = concealed | bits if len(concealed) else bits
    return concealed


def _conceal(world: World, concealed: Array, sighted: int) -> int:
    """Nobody remembers the concealed: a team that watches a thing cloak does not go on believing that it is there."""
    return kernels.conceal(world.columns, concealed, world.changes, sighted) if len(concealed) else sighted


def _update_without_fog(world: World, concealed: Array) -> None:
    """With no fog, sight changes only while something is concealed, and once more when nothing is."""
    world.fog_version += 1
    world.is_concealing = len(concealed) > 0
    everywhere = world.visible
    changes = world.changes
    rows = world.units.spawn_order
    sighted, _ = kernels.update_seen_by(world.columns, rows, everywhere, everywhere, NO_ONE, HIDDEN, changes)
    if sighted := _conceal(world, concealed, sighted):
        events.emit(world, "sighted", changes.sighted[:sighted], seen_by=changes.gained[:sighted].copy())


def teams_seeing(world: World, points: Array, radii: Array) -> Array:
    """For each circle, a bit for every team that sees some of it."""
    teams = np.empty(len(points), np.int64)
    kernels.teams_seeing(points, radii, world.visible, teams)
    return teams


def tiles(world: World, bits: Array, team: int) -> Array:
    """A team's part of `world.visible` or `world.explored`, as a (height, width) array of booleans."""
    if not world.scene.keys.fog:
        return np.ones(world.terrain.static_walkable.shape, bool)
    return unpack(bits[team], world.terrain.width)


def unpack(bits: Array, width: int) -> Array:
    return np.unpackbits(bits.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def memories_of(world: World, team: int) -> Array:
    return world.memories.where("team", team)


def _remember(world: World, rows: Array, lost: Array) -> None:
    units = world.units
    for team in range(len(world.teams)):
        if len(gone := rows[lost & (1 << team) != 0]):
            columns = {name: units[name][gone] for name in _REMEMBERED}
            world.memories.add(len(gone), team=team, unit=units.handle[gone], **columns)


def _notice_stumps(world: World) -> None:
    stumps = world.stumps
    seen_by = stumps.seen_by | teams_seeing(world, stumps.position, np.full(stumps.size, 0.5))
    if np.count_nonzero(seen_by != stumps.seen_by):
        stumps.seen_by[:] = seen_by
        stumps.invalidate()


def _forget(world: World, has_sighted: bool) -> None:
    """A memory ends when its place is in sight, or the thing itself is, as one that has fired or moved may be."""
    memories = world.memories
    rows = np.empty(memories.size, np.int64)
    if count := kernels.list_forgotten(
        world.columns, memories.view(Memories), len(rows), world.visible, has_sighted, rows
    ):
        memories.remove(rows[:count])
