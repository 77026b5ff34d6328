"""What a click means where a transport or a garrison is concerned."""

from rts.api.units import Units
from rts.sim.core.result import CommandResult


def carriers_among(units: Units) -> Units:
    return units[units.cargo_room > 0].finished


def walkers_among(units: Units) -> Units:
    return units[(units.speed > 0) & ~units.flying & (units.cargo_room == 0)]


def board(units: Units, friend: Units | None, *, queue: bool) -> CommandResult:
    """The selected walkers get into the carrier that was clicked."""
    if not friend or not carriers_among(friend):
        return CommandResult("Choose a transport or a garrison of yours")
    return walkers_among(units).board(friend, queue=queue)


def pick_up(units: Units, friend: Units | None) -> CommandResult:
    """The walker that was clicked gets into the nearest of the selected carriers that has room."""
    if not friend or not walkers_among(friend):
        return CommandResult("Choose a walker of yours")
    carriers = carriers_among(units)
    return friend.board(carriers.closest_to(friend, len(carriers)))
