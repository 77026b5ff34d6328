"""Giving up a match. It is a command, so a replay holds it."""

import numpy as np

from rts.modes.victory import VICTORY, standing_teams
from rts.modes.world import mode_world
from rts.sim.abilities import stowing, tables
from rts.sim.combat import health
from rts.sim.core import off_map, scenario_powers
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts
from rts.sim.teams.forces import has_forces


def allies_fight_on(world: World, player: int) -> bool:
    team = np.flatnonzero(world.team_of == world.team_of[player]).tolist()
    return any(has_forces(world, ally) for ally in team if ally != player)


@command(for_brains=False)
def surrender(world: World, issuer: Authority, player: int) -> CommandResult:
    """End the match or, if others still have it to decide, destroy all that the player has."""
    if player not in range(world.neutral):
        raise ValueError(f"there is no player number {player}")
    has_victory_rule = world.scene.keys.victory != "none"
    teams = standing_teams(mode_world(world)) if has_victory_rule else range(len(world.teams))
    rivals = [team for team in teams if team != world.team_of[player]]
    if allies_fight_on(world, player) or (has_victory_rule and len(rivals) > 1):
        _destroy_forces(world, player)
    elif len(rivals) == 1:
        scenario_powers.set_outcome(world, VICTORY, world.teams[rivals[0]])
    else:
        scenario_powers.set_outcome(world, "defeat", None)
    return YES


def _destroy_forces(world: World, player: int) -> None:
    """Nothing is left to come back: no hero respawns, and no buff has its last effect."""
    waiting = np.flatnonzero(world.off_map.owner == player)
    stowing.discard(world, world.off_map.unit[waiting])
    off_map.release(world, waiting)

    rows = accounts.owned(world, player)
    world.units.hero_respawn[rows] = 0
    world.buffs.remove(tables.stacks_on(world, rows))
    health.mark_for_death(world, rows)
