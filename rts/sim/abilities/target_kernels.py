"""Whom an ability or an effect can touch."""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import AnyBools, AnyFloats, AnyFloats2, AnyInts, Ints
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.abilities.kernels import BAD_TARGET
from rts.sim.core.kernels.units import UnitColumns, gap_to, row_of, sees
from rts.sim.core.status_bits import HIDDEN, MAGIC_IMMUNE, UNHURT

ENEMIES, ALLIES, ALL = range(3)
SIDES = {"enemies": ENEMIES, "allies": ALLIES, "all": ALL}


@inline
def _is_open_to(u: UnitColumns, j: int, team: int, pierces: bool) -> bool:
    """Whether a unit can be touched by an effect of a team's. A friendly effect misses only hidden units."""
    if u.team[j] == team:
        return not u.states[j] & HIDDEN
    return not u.states[j] & (UNHURT if pierces else UNHURT | MAGIC_IMMUNE)


@inline
def _is_on_side(u: UnitColumns, j: int, team: int, side: int, buildings: bool, neutral: int) -> bool:
    """Whether a unit has health, and is of the sort that an ability or an effect is meant for."""
    if u.health_max[j] == 0 or (u.has_building[j] and not buildings):
        return False
    if side == ALLIES:
        return u.team[j] == team
    is_bystander = u.team[j] == neutral and not u.has_attack[j]
    return not is_bystander and (side == ALL or u.team[j] != team)


@unchecked_kernel
def list_on_side(u: UnitColumns, rows: Ints, team: int, side: int, buildings: bool, neutral: int, found: Ints) -> int:
    count = 0
    for j in rows:
        found[count] = j
        count += _is_on_side(u, j, team, side, buildings, neutral)
    return count


@kernel
def judge_targets(
    u: UnitColumns,
    rows: AnyInts,
    targets: AnyInts,
    needs_unit: bool,
    side: int,
    buildings: bool,
    pierces: bool,
    needs_sight: bool,
    neutral: int,
    errors: Ints,
) -> None:
    """Give an error to each caster that has none yet, and whose target the ability cannot be cast at."""
    for index in range(len(rows)):
        if errors[index] or (targets[index] == NOBODY and not needs_unit):
            continue
        i = rows[index]
        j = row_of(u, targets[index])
        fits = (
            j >= 0 and _is_on_side(u, j, u.team[i], side, buildings, neutral) and _is_open_to(u, j, u.team[i], pierces)
        )
        if not fits or (needs_sight and not sees(u, i, j)):
            errors[index] = BAD_TARGET


@unchecked_kernel
def list_landing(u: UnitColumns, targets: AnyInts, teams: Ints, pierces: AnyBools, found: Ints) -> int:
    """List the places of the impacts whose target is there, and open to them."""
    count = 0
    for index in range(len(targets)):
        j = row_of(u, targets[index])
        found[count] = index
        count += j >= 0 and _is_open_to(u, j, teams[index], pierces[index])
    return count


@unchecked_kernel
def keep_caught(
    u: UnitColumns, team: int, points: AnyFloats2, radii: AnyFloats, pierces: AnyBools, which: Ints, rows: Ints
) -> int:
    """Of pairs of an impact and a unit, keep those in which its circle touches one that is open to it."""
    count = 0
    for pair in range(len(rows)):
        impact = which[count] = which[pair]
        j = rows[count] = rows[pair]
        touches = gap_to(u, j, points[impact, 0], points[impact, 1], 0.0, 0.0) <= radii[impact] + POSITION_EPSILON
        count += touches and _is_open_to(u, j, team, pierces[impact])
    return count
