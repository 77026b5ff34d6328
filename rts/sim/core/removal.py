"""Taking units out of the world, and giving them to another player."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import events, stats
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World


def remove(world: World, rows: Array, after_hooks: FollowUp | None = None) -> None:
    """This moves rows, so it may be called only when no system holds any."""
    follow_ups = [hook(world, rows) for hook in world.hooks.on_remove]
    if after_hooks:
        after_hooks()
    world.units.remove(rows)
    for follow_up in filter(None, follow_ups):
        follow_up()


def mark_for_removal(world: World, rows: Array) -> None:
    """Have units go, without dying, just before this tick's hits land."""
    if len(rows):
        world.removals.append(world.units.handle[rows])


def erase_marked(world: World) -> None:
    """Remove the marked units. This moves rows, so it may be called only when no system holds any."""
    rows = world.units.live_rows(np.unique(np.concatenate(world.removals)))
    world.removals = []
    if not len(rows):
        return
    events.emit(world, "removed", rows)
    world.last_activity = world.tick
    world.is_erasing = True
    try:
        remove(world, rows)
    finally:
        world.is_erasing = False


def transfer(world: World, rows: Array, player: int) -> None:
    """Give units to a player, whose research they take on."""
    units = world.units
    rows = rows[units.owner[rows] != player]
    follow_ups = [hook(world, rows, player) for hook in world.hooks.on_change_owner]
    units.owner[rows] = player
    units.team[rows] = world.team_of[player]
    units.owner_spawn_index[rows] = world.players.spawned[player] + np.arange(len(rows))
    world.players.spawned[player] += len(rows)
    stats.refresh(world, rows)
    units.invalidate()
    world.movement_asleep = False
    for follow_up in filter(None, follow_ups):
        follow_up()
