"""Carrying out the commands that were queued for a later tick.

`world.command_queue` holds them by tick, and within a tick in the order in which they were given. Their issuers' rights
were checked then, so a target may since have gone out of sight: it is sought where it was last seen.
"""

import numpy as np

from rts.sim.core import command_rights, commands
from rts.sim.core.announcements import announce
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World


def run_due(world: World) -> None:
    """Call this just before a tick is played. Each command acts exactly as if it had been given at that moment."""
    while world.command_queue and world.command_queue[0]["tick"] <= world.tick:
        record = CommandRecord.from_stored(world.command_queue.pop(0))
        player = record.issuer.player
        arguments = dict(record.arguments)
        if player is not None and "handles" in arguments:  # some may have died or changed sides
            arguments["handles"] = command_rights.only_owned(world, player, np.asarray(arguments["handles"]))
        result = commands.COMMANDS[record.name].carry_out(world, record.issuer, **arguments)
        commands.settle(world)
        if isinstance(result, CommandResult) and not result and player is not None:
            announce(world, "refused", "", player=player, reason=result.reason)


def validate(world: World) -> None:
    """Raise a ValueError if a loaded queue could not have been made."""
    for stored in world.command_queue:
        record = CommandRecord.from_stored(stored)
        commands.validate(record)
        if not commands.COMMANDS[record.name].for_players or record.issuer.player not in (None, *range(world.neutral)):
            raise ValueError(f"a queued {record.name} command is impossible")
