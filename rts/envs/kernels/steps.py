"""Checking actions, measuring the harm that has been done, and counting who is left."""

from rts.engine.jit.arrays import Floats, Floats2, Int8s2, Ints, Ints2
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of


@unchecked_kernel
def first_refused(actions: Ints, masks: Int8s2) -> int:
    """The first agent whose action is masked or does not exist, or -1."""
    for n in range(len(actions)):
        if not (0 <= actions[n] < masks.shape[1] and masks[n, actions[n]]):
            return n
    return -1


@unchecked_kernel
def reward_harm(
    u: UnitColumns, rows: Ints, losses: Ints, team_of: Ints, factors: Floats2, harm: Floats2, rewards: Floats
) -> None:
    """Write each agent's reward: its `factors` times each team's new harm. `harm` keeps the last two measures.

    A team's harm is how many units it has lost. One that is hurt counts for the share of health that it lacks.
    """
    for team in range(harm.shape[1]):
        harm[0, team] = harm[1, team]
        harm[1, team] = 0.0
    for player in range(len(team_of)):
        harm[1, team_of[player]] += losses[player]
    for i in rows:
        if u.health_max[i] > 0 and not u.unfinished[i]:
            harm[1, u.team[i]] += 1 - u.health_current[i] / u.health_max[i]
    for n in range(len(rewards)):
        rewards[n] = 0.0
        for team in range(harm.shape[1]):
            rewards[n] += factors[n, team] * (harm[1, team] - harm[0, team])


@unchecked_kernel
def count_survivors(u: UnitColumns, handles: Ints2, owners: Ints, losses: Ints2, teams_left: Ints) -> bool:
    """For each row of handles, write each player's losses and a bit for each team that is left.

    Return whether any row has fewer than two teams.
    """
    is_decided = False
    for battle in range(len(handles)):
        for player in range(losses.shape[1]):
            losses[battle, player] = 0
        teams = 0
        for place in range(len(owners)):
            i = row_of(u, handles[battle, place])
            if i < 0:
                losses[battle, owners[place]] += 1
            else:
                teams |= 1 << u.team[i]
        teams_left[battle] = teams
        is_decided |= teams & (teams - 1) == 0
    return is_decided
