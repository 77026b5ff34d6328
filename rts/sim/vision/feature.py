"""Sight, the fog of war, and what each team remembers under it."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.vision import fog


def _show_to_new_team(world: World, rows: Array, player: int) -> None:
    units = world.units
    memories = world.memories
    team = int(world.team_of[player])
    units.seen_by[rows] |= 1 << team
    memories.remove(np.flatnonzero(is_among(memories.unit, units.handle[rows]) & (memories.team == team)))


VISION = Feature(
    components=(fog.Vision,),
    left_behind=("seen_by", "vision_enemy"),
    tables={"memories": fog.LastSeen},
    on_change_owner=_show_to_new_team,
    after_units_change=fog.update_fog,
)
