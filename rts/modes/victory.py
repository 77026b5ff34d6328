"""How a match ends by itself: one team is left, none is, or nothing happens any more."""

import numpy as np

from rts.ecs.table import Array
from rts.kernels.codes import TICK_RATE
from rts.sim import commands
from rts.sim.world import World

VICTORY, MUTUAL_DESTRUCTION, STALEMATE = "victory", "mutual destruction", "stalemate"


def standing_teams(world: World) -> Array:
    """The teams that have not lost."""
    units = world.units

    def find() -> Array:
        teams = units.team[units.has_building] if world.scene.keys.victory == "buildings" else units.team
        return np.flatnonzero(np.bincount(teams, minlength=len(world.teams))[: len(world.teams)])

    return units.derived("standing", find)


def judge(world: World) -> None:
    keys = world.scene.keys
    if keys.victory == "none" or len(world.teams) < 2:
        return
    standing = standing_teams(world)
    if len(standing) == 1:
        commands.end(world, VICTORY, world.teams[standing[0]])
    elif len(standing) == 0:
        commands.end(world, MUTUAL_DESTRUCTION, None)
    elif keys.stalemate and world.tick + 1 - world.last_activity >= keys.stalemate * TICK_RATE:
        commands.end(world, STALEMATE, None)
