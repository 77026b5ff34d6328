"""Calling the next wave early. The call is noted here, and the script that runs `[[waves]]` answers it."""

from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.commands import command
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World


def is_offered(world: World) -> bool:
    """Whether the scene lets players call waves. A scenario always can."""
    keys = world.scene.keys
    return keys.mazing or keys.lives is not None or keys.early_bonus > 0 or keys.early_bonus_per_second > 0


def bonus(world: World, seconds: float) -> float:
    """The credits for calling a wave that would have come in so many seconds."""
    keys = world.scene.keys
    return keys.early_bonus + int(keys.early_bonus_per_second * seconds)


def bonus_now(world: World) -> float:
    """While a wave waits for the last to be cleared, the time that a call saves is the pause that would follow."""
    upcoming = world.waves.upcoming
    if upcoming is None:
        return bonus(world, 0.0)
    if upcoming["time"] is None:
        return bonus(world, upcoming.get("pause", 0.0))
    return bonus(world, max(upcoming["time"] - world.time, 0.0))


def can_call(world: World, issuer: Authority, player: int) -> CommandResult:
    state = world.waves
    if issuer != SCENARIO:
        if not is_offered(world):
            return CommandResult("Waves cannot be called early in this scene")
        if world.team_of[player] != world.team_of[state.defender]:
            return CommandResult("Only the defenders can call a wave")
    if state.is_next_called:
        return CommandResult("The next wave is on its way already")
    is_before_the_first = world.tick == 0 and not state.wave and world.scene.mission.waves
    if world.outcome or not (is_before_the_first or "pause" in (state.upcoming or {})):
        return CommandResult("There is no wave to call")
    return YES


@command(predicate=can_call, for_brains=False)
def send_next_wave(world: World, issuer: Authority, player: int) -> CommandResult:
    if answer := can_call(world, issuer, player):
        world.waves.is_next_called = True
    return answer
