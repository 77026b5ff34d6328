"""What a player's command may refer to. The rules go by the names of the command's arguments.

player    must be the issuer itself
handles   must be the issuer's own living units
targets   must be units that the issuer's team sees, or buildings and fields that it remembers

A refusal reads the same whether a hidden unit is alive or dead, so trying a command tells a player nothing.
"""

from collections.abc import Mapping

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import nearby
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World


def check_arguments(world: World, player: int, arguments: Mapping[str, object]) -> CommandResult:
    if arguments.get("player", player) != player:
        return CommandResult("A player cannot act in another's name")
    if "handles" in arguments:
        handles = np.asarray(arguments["handles"])
        if np.count_nonzero(handles != only_owned(world, player, handles)):
            return CommandResult("A player can only command its own units")
    if "targets" in arguments and not _knows_all(world, player, np.asarray(arguments["targets"])):
        return CommandResult("That target is not in sight")
    return YES


def only_owned(world: World, player: int, handles: Array) -> Array:
    """The handles, with NOBODY in place of each that is not a living unit of the player's."""
    rows = world.units.rows_of(handles)
    return np.where((rows >= 0) & (world.columns.owner[rows] == player), handles, NOBODY)


def _knows_all(world: World, player: int, targets: Array) -> bool:
    team = world.team_of.item(player)
    targets = targets[targets > NOBODY]
    seen = nearby.seen(world, team, world.units.live_rows(targets))
    if len(seen) == len(targets):
        return True
    remembered = world.memories.unit[world.memories.team == team]
    return bool(is_among(targets, np.concatenate((world.units.handle[seen], remembered))).all())
