"""How a match ends by itself: one team is left, none is, or nothing happens any more."""

from typing import Any

import numpy as np

from rts.ecs.table import Array
from rts.kernels.codes import TICK_RATE
from rts.sim import commands

VICTORY, MUTUAL_DESTRUCTION, STALEMATE = "victory", "mutual destruction", "stalemate"


def standing_teams(world: Any) -> Array:
    """The teams that have not lost: those with units, and those with waves to come."""
    units = world.units

    def find() -> Array:
        teams = units.team[units.has_building] if world.scene.keys.victory == "buildings" else units.team
        return np.flatnonzero(np.bincount(teams, minlength=len(world.teams))[: len(world.teams)])

    standing = units.derived("standing", find)
    if len(standing) == len(world.teams) or not world.stage.runners:
        return standing
    return np.array([team for team in range(len(world.teams)) if team in standing or world.stage.has_more_for(team)])


def judge(world: Any) -> None:
    keys = world.scene.keys
    if keys.victory == "none" or len(world.teams) < 2:
        return
    standing = standing_teams(world)
    if len(standing) == 1:
        commands.end(world, VICTORY, world.teams[standing[0]])
    elif len(standing) == 0:
        commands.end(world, MUTUAL_DESTRUCTION, None)
    elif 0 < keys.stalemate * TICK_RATE <= world.tick + 1 - world.last_activity and not world.stage.is_counting_down():
        commands.end(world, STALEMATE, None)
