"""The waves that are out, and how far their units have got."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.modes.waves import stops
from rts.modes.waves.config import Wave
from rts.modes.world import ModeWorld
from rts.sim.core.vectors import lengths
from rts.sim.movement.modes import BY_FIELD
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER
from rts.sim.waves import wave_members


def tables_out(world: ModeWorld) -> dict[int, int]:
    """For the number of each wave of `[[waves]]` that is out, the index of its table."""
    script = world.script_host.data_waves
    return script.tables_out(world.script_host.game) if script else {}


def waves_with_goals(world: ModeWorld) -> dict[int, Wave]:
    """By number, the waves of `[[waves]]` that are out, and are going to a place or to tagged units."""
    waves = {number: world.scene.mission.waves[key] for number, key in tables_out(world).items()}
    return {number: wave for number, wave in waves.items() if stops.has_goal(world, wave)}


def way_left(world: ModeWorld, rows: Array) -> Array:
    """How far each unit still has to go: to its wave's goal, or else to its order's. Infinite for one with neither."""
    units = world.units
    straight = lengths(units.order_point[rows, PLAYER_LAYER] - units.position[rows])
    left = np.where(units.navigation_path_mode[rows] >= BY_FIELD, units.navigation_remaining[rows], straight)
    left[units.order_kind[rows, PLAYER_LAYER] == NO_ORDER] = np.inf
    numbers = wave_members.wave_of(world, rows)
    for number, wave in waves_with_goals(world).items():
        if (is_member := numbers == number).any():
            left[is_member] = stops.way_left(world, wave, rows[is_member])
    return left
