"""What a morph and a teleport have in common: the rest of the match has to notice that a body is not as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import states
from rts.sim.combat import health
from rts.sim.core import events
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import dropoffs
from rts.sim.movement import motion, navigation
from rts.sim.movement.modes import UNPLANNED
from rts.sim.orders import orders
from rts.sim.orders.kinds import BUILD, IS_CHORE, PLAYER_LAYER
from rts.sim.vision import fog

_NEVER_PLANNED = -1e9


@contextmanager
def changing_ground(world: World, rows: Array) -> Iterator[None]:
    """Lift these units' footprints, and put down the ones that they have after the block. They are of one kind."""
    units = world.units
    witnesses = int(np.bitwise_or.reduce(units.seen_by[rows]))
    was_building = bool(units.half_extent[rows[0]])
    if was_building:
        world.terrain.stamp_footprints(units.position[rows], units.half_extent[rows], -1)
    yield
    if half := float(units.half_extent[rows[0]]):
        points = units.position[rows]
        world.terrain.stamp_footprints(points, units.half_extent[rows], +1)
        health.mark_for_death(world, motion.evict(world, points, half))
        witnesses |= int(np.bitwise_or.reduce(fog.teams_seeing(world, points, units.radius[rows])))
    if was_building or half:
        navigation.notice_change(world, witnesses)
        dropoffs.review(world, witnesses)
        call_off_work_on(world, rows)


def call_off_work_on(world: World, rows: Array) -> None:
    """Workers who were building, mending or digging these go on to their next orders."""
    units = world.units
    is_chore = IS_CHORE[units.order_kind[:, PLAYER_LAYER]] & (units.order_kind[:, PLAYER_LAYER] != BUILD)
    is_theirs = is_chore & is_among(units.order_target[:, PLAYER_LAYER], units.handle[rows])
    if is_theirs.any():
        orders.finish(world, units.spawn_order[is_theirs[units.spawn_order]])


def place(world: World, rows: Array, points: Array) -> None:
    """Put units where `room` has said that they fit. They leave any shove, and find their way afresh."""
    units = world.units
    motion.displace(world, rows, points)
    units.navigation_path_mode[rows] = UNPLANNED
    units.navigation_planned[rows] = _NEVER_PLANNED
    units.navigation_arrived[rows] = False
    units.order_at_work[rows] = False
    if world.shoves.size:
        world.shoves.remove(np.flatnonzero(is_among(world.shoves.unit, units.handle[rows])))
        world.brushes.remove(np.flatnonzero(world.shoves.rows_of(world.brushes.shove) < 0))
        units.states[rows] &= ~states.DISPLACED
    world.last_activity = world.tick


def answer(world: World, done: int, refused: list[tuple[Array, str]]) -> CommandResult:
    """Yes if anything was done, and then the owners of the rows that were left out are told why. Else the reason."""
    if refused and not done:
        return CommandResult(refused[0][1])
    for rows, reason in refused:
        events.emit(world, "refused", rows, reason=reason)
    return YES
