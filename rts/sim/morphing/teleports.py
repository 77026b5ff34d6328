"""Teleports. A unit keeps its orders, and goes on with them from where it lands."""

from rts.engine.ecs.table import Array
from rts.sim.abilities.effect import groups
from rts.sim.core import events
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.morphing import relocation, room
from rts.sim.vision import fog


def teleport(world: World, rows: Array, to: Array) -> CommandResult:
    """Move distinct units to a point on the map, or each to its own. Those with no room stay where they are."""
    done = 0
    refused = []
    for kind, places in groups(world.units.kind[rows]):
        alike = rows[places]
        points, fits = room.after_teleport(world, alike, to if to.ndim == 1 else to[places])
        if not fits.all():
            refused.append((alike[~fits], no_room(world, kind)))
        if fits.any():
            move(world, alike[fits], points[fits])
            done += int(fits.sum())
    return relocation.answer(world, done, refused)


def no_room(world: World, kind: int) -> str:
    return f"There is no room for {world.catalog.title(kind)} there"


def move(world: World, rows: Array, points: Array) -> None:
    """Put units where they are known to fit. They are all walkers, or all of one kind."""
    units = world.units
    with relocation.changing_ground(world, rows):
        relocation.place(world, rows, points)
    units.navigation_home[rows] = points
    units.navigation_strayed[rows] = False
    # Teams that saw them go must not learn where to, which they would until the fog is next brought up to date.
    units.seen_by[rows] &= fog.teams_seeing(world, points, units.radius[rows]) | 1 << units.team[rows]
    units.invalidate()
    events.emit(world, "teleported", rows)
