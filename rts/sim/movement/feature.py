"""Walking and flying, and the ground that buildings block."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.combat import health
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.movement import motion, navigation
from rts.sim.vision import fog


def teams_seeing_it_rise(world: World, buildings: Array) -> int:
    """A bit for each team that sees any of these new buildings, which have one owner."""
    units = world.units
    watching = fog.teams_seeing(world, units.position[buildings], units.radius[buildings])
    return int(np.bitwise_or.reduce(watching)) | 1 << int(units.team[buildings[0]])


def _take_ground(world: World, rows: Array, is_new: bool) -> None:
    units = world.units
    first = rows[0]
    if units.has_navigation[first] and not units.navigation_leash[first]:
        units.navigation_leash[rows] = max(fog.sight(world)[first], navigation.SHORTEST_LEASH)
    if half := float(units.half_extent[first]):
        points = units.position[rows]
        world.terrain.stamp_footprints(points, units.half_extent[rows], +1)
        health.mark_for_death(world, motion.evict(world, points, half))
        navigation.notice_change(world, teams_seeing_it_rise(world, rows))


def _free_ground(world: World, rows: Array) -> None:
    units = world.units
    if len(units.having("half_extent")) and len(buildings := rows[units.half_extent[rows].nonzero()[0]]):
        world.terrain.stamp_footprints(units.position[buildings], units.half_extent[buildings], -1)
        navigation.notice_change(world, int(np.bitwise_or.reduce(units.seen_by[buildings])))


MOVEMENT = Feature(
    components=(navigation.Navigation,), left_behind=("navigation_*",), on_spawn=_take_ground, on_remove=_free_ground
)
