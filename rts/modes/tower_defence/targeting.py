"""Towers that have `targeting` choose among the enemies in range by their own rule, after each scan."""

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.modes.tower_defence import creeps
from rts.modes.world import ModeWorld
from rts.sim.combat import attack
from rts.sim.core import nearby
from rts.sim.targeting import kernels
from rts.sim.targeting.components import FIRST, LAST


def choose_targets(world: ModeWorld) -> None:
    if not attack.scan_cadence(world).is_due(world.tick):
        return
    units = world.units
    towers = units.having("has_targeting")
    towers = towers[units.attack_target[towers] != NOBODY]  # the scan has found that the rest have nobody in range
    for team in np.unique(units.team[towers]).tolist():
        rows = towers[units.team[towers] == team]
        rules = np.ascontiguousarray(units.targeting_rule[rows], np.int64)
        enemies, widest = nearby.foes(world, team, seen=True)
        reach = units.attack_range[rows] + nearby.outer_radius(world, rows) + widest
        offsets, candidates = enemies.within(units.position[rows], reach, bounded=True)
        way_left = np.zeros(len(units))
        if ((rules == FIRST) | (rules == LAST)).any():
            in_reach = np.flatnonzero(np.bincount(candidates))
            way_left[in_reach] = creeps.way_left(world, in_reach)
        catalog = world.catalog
        kernels.choose(world.columns, rows, rules, offsets, candidates, way_left, catalog.bonus, catalog.has_effects)
