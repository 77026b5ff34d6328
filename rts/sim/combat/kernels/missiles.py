"""Shots that take time to land."""

import math

from rts.engine.jit.arrays import Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.combat.kernels.damage import mitigated
from rts.sim.combat.kernels.hits import HitRows, add_hit
from rts.sim.combat.kernels.weapons import Shots
from rts.sim.combat.projectile_columns import Missiles
from rts.sim.core.kernels.flight import fly_toward
from rts.sim.core.kernels.units import UnitColumns, row_of


@unchecked_kernel
def launch(m: Missiles, rows: Ints, u: UnitColumns, shots: Shots) -> None:
    """Make each of these new rows the missile of a shot. One with no speed arrives in this same tick."""
    for shot in range(len(rows)):
        row = rows[shot]
        i, j = shots.shooters[shot], shots.victims[shot]
        for axis in range(2):
            m.position[row, axis] = u.position[i, axis]
            m.aim[row, axis] = u.position[j, axis]
        m.speed[row] = u.attack_projectile_speed[i] if u.attack_projectile_speed[i] > 0 else math.inf
        m.target[row] = u.handle[j]
        m.amount[row] = shots.amounts[shot]
        m.code[row] = u.attack_damage_code[i]
        m.splash[row] = u.attack_splash[i]
        m.source[row] = u.handle[i]
        m.kind[row] = u.kind[i]
        m.owner[row] = u.owner[i]


@unchecked_kernel
def fly(
    m: Missiles, rows: Ints, u: UnitColumns, team_of: Ints, bonus: Floats2, hits: HitRows, end: int, landed: Ints
) -> tuple[int, int, bool]:
    """Move each missile on, and write the rows of those that arrive to `landed`. All but shells add their hits.

    Return how many have arrived, where the hits now end, and whether there is a shell among them.
    """
    count = 0
    has_shell = False
    for i in rows:
        j = row_of(u, m.target[i])
        if j >= 0 and m.splash[i] == 0:
            m.aim[i, 0], m.aim[i, 1] = u.position[j, 0], u.position[j, 1]
        if fly_toward(m.position, m.aim, i, m.speed[i]):
            landed[count] = i
            count += 1
            has_shell |= m.splash[i] > 0
            if m.splash[i] == 0 and j >= 0 and u.team[j] != team_of[m.owner[i]]:  # it may have changed sides
                _strike(m, i, u, j, bonus, hits, end)
                end += 1
    return count, end, has_shell


@kernel
def strike(m: Missiles, rows: Ints, u: UnitColumns, victims: Ints, bonus: Floats2, hits: HitRows, end: int) -> None:
    """Add a hit for each pair of a missile and a victim."""
    for pair in range(len(rows)):
        _strike(m, rows[pair], u, victims[pair], bonus, hits, end + pair)


@inline
def _strike(m: Missiles, i: int, u: UnitColumns, j: int, bonus: Floats2, hits: HitRows, at: int) -> None:
    add_hit(hits, at, j, _amount(m, i, u, j, bonus), m.code[i], m.source[i], m.owner[i], m.kind[i])


@inline
def _amount(m: Missiles, i: int, u: UnitColumns, j: int, bonus: Floats2) -> float:
    return m.amount[i] * bonus[m.kind[i], u.kind[j]]


@unchecked_kernel
def sum_incoming(m: Missiles, rows: Ints, u: UnitColumns, bonus: Floats2, totals: Floats) -> None:
    """Add to each unit's total the health that the missiles aimed at it would take."""
    for i in rows:
        j = row_of(u, m.target[i])
        if j >= 0:
            totals[j] += mitigated(u, j, _amount(m, i, u, j, bonus), m.code[i])
