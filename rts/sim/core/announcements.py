"""Commands by which a scenario speaks to the players. Each is an event that happens to no unit."""

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core import events
from rts.sim.core.commands import scenario_power
from rts.sim.core.constants import EVERYONE
from rts.sim.core.world import World

MOST_OBJECTIVES = 100
_LOG_LENGTH = 100


def announce(
    world: World,
    kind: str,
    text: str,
    at: ArrayLike | None = None,
    player: int | None = None,
    teams: int | None = None,
    **details: object,
) -> None:
    """Tell a player's team, or everyone. `teams`, which has a bit for each, names another audience."""
    audience = EVERYONE if player is None else 1 << int(world.team_of[player])
    if teams is not None:
        audience = teams
    handle = np.array([NOBODY])
    prefab = np.array([0])
    owner = np.array([world.neutral if player is None else player])
    position = np.array([(0.0, 0.0) if at is None else at], float)
    events.record(
        world,
        kind,
        handle,
        prefab,
        owner,
        position,
        np.array([audience]),
        text=text,
        is_placed=at is not None,
        **details,
    )
    if text and player is None and not world.is_dry_run:
        world.mission.log = [*world.mission.log[1 - _LOG_LENGTH :], (world.tick, text)]


@scenario_power()
def say(world: World, text: str, at: Array | None, player: int | None) -> None:
    announce(world, "message", text, at, player)


@scenario_power()
def ping(world: World, at: Array, player: int | None, look: bool) -> None:
    announce(world, "ping", "", at, player, look=look)


@scenario_power()
def set_objective(world: World, name: str, text: str, state: str) -> None:
    """A change of text alone, as in a count that goes down, is not announced."""
    before = world.mission.objectives.get(name)
    world.mission.objectives[name] = {"text": text, "state": state}
    if before is None or before["state"] != state:
        heading = {"open": "New objective", "done": "Objective complete", "failed": "Objective failed"}[state]
        announce(world, "objective", f"{heading}: {text}", name=name, state=state)
