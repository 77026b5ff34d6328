"""Giving up a match. It is a command, so a replay holds it."""

import numpy as np

from rts.modes.victory import VICTORY, standing_teams
from rts.sim import commands, economy, health
from rts.sim.commands import command
from rts.sim.powers import holding
from rts.sim.world import World


def has_forces(world: World, player: int) -> bool:
    """Whether a player has a unit, a building, or a hero that is waiting to come back."""
    return len(economy.owned(world, player)) > 0 or player in world.fallen.owner


def allies_fight_on(world: World, player: int) -> bool:
    team = np.flatnonzero(world.team_of == world.team_of[player]).tolist()
    return any(has_forces(world, ally) for ally in team if ally != player)


@command
def surrender(world: World, player: int) -> None:
    """End the match or, if others still have it to decide, destroy all that the player has."""
    if player not in range(world.neutral):
        raise ValueError(f"there is no player number {player}")
    has_victory_rule = world.scene.keys.victory != "none"
    teams = standing_teams(world) if has_victory_rule else range(len(world.teams))
    rivals = [team for team in teams if team != world.team_of[player]]
    if allies_fight_on(world, player) or (has_victory_rule and len(rivals) > 1):
        _destroy_forces(world, player)
    elif len(rivals) == 1:
        commands.end(world, VICTORY, world.teams[rivals[0]])
    else:
        commands.end(world, "defeat", None)


def _destroy_forces(world: World, player: int) -> None:
    """Nothing is left to come back: no hero respawns, and no buff has its last effect."""
    waiting = np.flatnonzero(world.fallen.owner == player)
    world.skills.remove(np.flatnonzero(np.isin(world.skills.unit, world.fallen.unit[waiting])))
    world.fallen.remove(waiting)
    world.units.set_aside(world.fallen.unit)

    rows = economy.owned(world, player)
    world.units.hero_respawn[rows] = 0
    world.buffs.remove(holding.stacks_on(world, rows))
    health.doom(world, rows)
