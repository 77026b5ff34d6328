"""The defender's lives. What is saved is how many were lost and added, so an edit to the scene's applies at once."""

from rts.sim.core import scenario_powers
from rts.sim.core.commands import scenario_power
from rts.sim.core.world import World

MOST_LIVES = 1_000_000_000


def left(world: World) -> int | None:
    """None in a scene that has no `lives`."""
    at_start = world.scene.keys.lives
    if at_start is None:
        return None
    return max(at_start + world.waves.lives_added - sum(world.waves.lives_lost.values()), 0)


def lose(world: World, wave: int, count: int) -> None:
    """A wave takes some lives, or all that are left."""
    if taken := min(count, left(world) or 0):
        world.waves.lives_lost[wave] = world.waves.lives_lost.get(wave, 0) + taken
    world.last_activity = world.tick
    _end_if_none_left(world)


@scenario_power()
def add_lives(world: World, count: int) -> None:
    world.waves.lives_added += max(count, -(left(world) or 0))
    _end_if_none_left(world)


def _end_if_none_left(world: World) -> None:
    if left(world) == 0:
        defending = world.team_of[world.waves.defender]
        others = [name for team, name in enumerate(world.teams) if team != defending]
        if len(others) == 1:
            scenario_powers.set_outcome(world, "victory", others[0])
        else:
            scenario_powers.set_outcome(world, "defeat", None)
