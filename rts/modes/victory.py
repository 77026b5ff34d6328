"""How a match ends by itself: one team is left, none is, or nothing happens any more."""

from typing import Any

from rts.kernels import readings
from rts.kernels.codes import TICK_RATE
from rts.sim import commands
from rts.sim.world import World

VICTORY, MUTUAL_DESTRUCTION, STALEMATE = "victory", "mutual destruction", "stalemate"


def standing_teams(world: Any) -> list[int]:
    """The teams that have not lost: those with units, and those with waves to come."""
    standing = world.units.derived("standing", lambda: _present(world))
    if len(standing) == len(world.teams) or not world.stage.runners:
        return standing
    return [team for team in range(len(world.teams)) if team in standing or world.stage.has_more_for(team)]


def _present(world: World) -> list[int]:
    bits = readings.teams_present(world.columns, world.units.size, world.scene.keys.victory == "buildings")
    return [team for team in range(len(world.teams)) if bits >> team & 1]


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
