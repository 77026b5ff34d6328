"""Resources: gathering them, and spending them on buildings, units and research."""

from functools import partial

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.features import Feature
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World
from rts.sim.economy import dropoffs, production, under_fire
from rts.sim.economy.accounts import Account, Cost, Income, Supply
from rts.sim.economy.construction import Building, Site, drop_abandoned
from rts.sim.economy.gathering import Dropoff, Resource, Worker
from rts.sim.economy.selling import Investment
from rts.sim.movement.feature import teams_seeing_it_rise


def _open_up(world: World, rows: Array, is_new: bool) -> None:
    """They have nothing in reserve. Teams that see a building rise choose their drop-offs again."""
    if is_new and world.units.has_production[rows[0]]:
        production.empty_reserves(world, rows)
    if world.units.half_extent[rows[0]]:
        dropoffs.review(world, teams_seeing_it_rise(world, rows))


def _close_down(world: World, rows: Array) -> FollowUp | None:
    """Refund their queues. Teams that see a building or a drop-off fall then choose their drop-offs again."""
    units = world.units
    if len(units.having("has_production")):
        production.cancel_all(world, rows)
    if not len(units.having("worker_capacity")):
        return None
    landmarks = rows[(units.half_extent[rows] > 0) | units.has_dropoff[rows]]
    if seen_by := int(np.bitwise_or.reduce(units.seen_by[landmarks])):
        return partial(dropoffs.review, world, seen_by)
    return None


def _hand_over(world: World, rows: Array, player: int) -> FollowUp | None:
    """Refund their queues to the old owner."""
    units = world.units
    production.cancel_all(world, rows)
    if units.has_dropoff[rows].any():
        return lambda: dropoffs.review(world, int(np.bitwise_or.reduce(units.seen_by[rows])))
    return None


ECONOMY = Feature(
    components=(Cost, Worker, Building, production.Production, Supply, Income, Dropoff, Resource),
    player_state=(Account,),
    left_behind=("worker_dug", "worker_returning", "worker_depot"),
    tables={"sites": Site, "investments": Investment},
    on_spawn=_open_up,
    modify_damage=under_fire.harm_foundations,
    on_remove=_close_down,
    on_change_owner=_hand_over,
    after_command=drop_abandoned,
)
