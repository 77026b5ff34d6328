"""Taking units out of the world, and giving them to another player."""

import numpy as np

from rts.ecs.table import Array
from rts.kernels.codes import NOBODY
from rts.sim import navigation, orders, production, stats
from rts.sim.world import World


def remove(world: World, rows: Array) -> None:
    """This moves rows, so only `health.settle` calls it, when no system holds any."""
    units = world.units
    _let_go(world, rows)
    if len(buildings := rows[units.square[rows] > 0]):
        world.terrain.cover(units.position[buildings], units.square[buildings], -1)
        navigation.notice_change(world, int(np.bitwise_or.reduce(units.seen_by[buildings])))
    units.remove(rows)


def transfer(world: World, rows: Array, player: int) -> None:
    units = world.units
    rows = rows[units.owner[rows] != player]
    _let_go(world, rows)
    orders.stop(world, rows)
    units.owner[rows], units.team[rows] = player, world.team_of[player]
    units.seen_by[rows] |= 1 << int(world.team_of[player])
    units.serial[rows] = world.players.spawned[player] + np.arange(len(rows))
    world.players.spawned[player] += len(rows)
    units.attack_target[rows] = units.attack_prey[rows] = units.vision_enemy[rows] = units.worker_depot[rows] = NOBODY
    world.memories.remove(
        np.flatnonzero(
            np.isin(world.memories.unit, units.handle[rows]) & (world.memories.team == world.team_of[player])
        )
    )
    stats.refresh(world, rows)
    world.is_calm = False


def _let_go(world: World, rows: Array) -> None:
    orders.clear_queues(world, rows)
    production.cancel_all(world, rows)
