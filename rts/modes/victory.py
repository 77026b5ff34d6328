"""How a match ends by itself: one team is left, none is, or nothing happens any more."""

import math

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.modes.world import ModeWorld
from rts.sim.core import scenario_powers
from rts.sim.core.authority import SCENARIO
from rts.sim.core.dormancy import DORMANT, NEVER, Dormancy, WakeTick
from rts.sim.core.kernels import unit_queries
from rts.sim.core.world import World

VICTORY = "victory"
MUTUAL_DESTRUCTION = "mutual destruction"
STALEMATE = "stalemate"


def standing_teams(world: ModeWorld) -> list[int]:
    """The teams that have not lost: those with units, and those with waves to come."""
    present = _present(world)
    script_host = world.script_host
    return [
        team
        for team in range(len(world.teams))
        if present >> team & 1 or (script_host.runners and script_host.has_more_for(team))
    ]


@cached("units.version")
def _present(world: World) -> int:
    """A bit for each team that has units."""
    bits = unit_queries.teams_present(world.columns, world.units.size, world.scene.keys.victory == "buildings")
    return bits & ~(1 << len(world.teams))  # the last is nobody's


def check_victory(world: ModeWorld) -> Dormancy | WakeTick | None:
    keys = world.scene.keys
    if keys.victory == "none" or len(world.teams) < 2:
        return DORMANT
    has_rivals = _present(world).bit_count() > 1
    stalls_at = world.last_activity + math.ceil(keys.stalemate * TICK_RATE) - 1 if keys.stalemate else NEVER
    if not has_rivals and len(standing := standing_teams(world)) < 2:
        winner = world.teams[standing[0]] if standing else None
        scenario_powers.end(world, SCENARIO, VICTORY if standing else MUTUAL_DESTRUCTION, winner)
    elif world.tick >= stalls_at and not world.script_host.is_counting_down():
        scenario_powers.end(world, SCENARIO, STALEMATE, None)
    elif has_rivals:
        return stalls_at
    return None
