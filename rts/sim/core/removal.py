"""Taking units out of the world, and giving them to another player."""

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import death
from rts.sim.core import stats, wave_members
from rts.sim.core.world import World
from rts.sim.economy import dropoffs, production
from rts.sim.movement import navigation
from rts.sim.orders import orders


def remove(world: World, rows: Array) -> None:
    """This moves rows, so only `health.resolve_damage` calls it, when no system holds any."""
    units = world.units
    if world.queued.size:
        orders.clear_queues(world, rows)
        orders.forget_targets(world, rows)
    if len(units.having("has_production")):
        production.cancel_all(world, rows)
    seen_by = 0  # the teams that see a building or a drop-off fall
    if len(units.having("half_extent")) and len(buildings := rows[units.half_extent[rows].nonzero()[0]]):
        world.terrain.stamp_footprints(units.position[buildings], units.half_extent[buildings], -1)
        seen_by = int(np.bitwise_or.reduce(units.seen_by[buildings]))
        navigation.notice_change(world, seen_by)
    if len(units.having("has_dropoff")):
        seen_by |= int(np.bitwise_or.reduce(units.seen_by[rows] * units.has_dropoff[rows]))
    if world.has_powers:
        wave_members.note_deaths(world, rows)
        death.die(world, rows)
    units.remove(rows)
    if seen_by:
        dropoffs.review(world, seen_by)


def transfer(world: World, rows: Array, player: int) -> None:
    """Their orders end, their queues are refunded to the old owner, and they take on the new one's research."""
    units, memories, team = world.units, world.memories, int(world.team_of[player])
    rows = rows[units.owner[rows] != player]
    handles = units.handle[rows]
    production.cancel_all(world, rows)
    orders.stop(world, rows)
    units.owner[rows], units.team[rows] = player, team
    units.seen_by[rows] |= 1 << team
    units.owner_spawn_index[rows] = world.players.spawned[player] + np.arange(len(rows))
    world.players.spawned[player] += len(rows)
    for foes in (units.attack_target, units.attack_chase_target, units.vision_enemy):
        foes[rows] = foes[np.isin(foes, handles) & (units.team == team)] = NOBODY
    units.healer_patient[rows] = units.healer_patient[np.isin(units.healer_patient, handles)] = NOBODY
    memories.remove(np.flatnonzero(np.isin(memories.unit, handles) & (memories.team == team)))
    death.change_hands(world, rows, player)
    stats.refresh(world, rows)
    units.invalidate()
    if units.has_dropoff[rows].any():
        dropoffs.review(world, int(np.bitwise_or.reduce(units.seen_by[rows])))
    world.movement_asleep = False
