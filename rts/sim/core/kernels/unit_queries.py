"""What is read of the units, in one step where numpy would take several. Nothing here changes them."""

import math

from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import AnyFloats, AnyFloats2, AnyInts, Bools, Floats, Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.engine.jit.extras import nogil_kernel
from rts.sim.core.kernels.units import UnitColumns, acquisition_range, gap, gap_to, outer_radius, row_of, sees, sight_of


@unchecked_kernel
def list_seen(u: UnitColumns, rows: AnyInts, team: int, seen: Ints) -> int:
    count = 0
    for i in rows:
        seen[count] = i
        count += u.seen_by[i] >> team & 1
    return count


@unchecked_kernel
def list_in_states(u: UnitColumns, size: int, states: int, found: Ints) -> int:
    count = 0
    for i in range(size):
        found[count] = i
        count += u.states[i] & states != 0
    return count


@nogil_kernel
def list_foes(
    u: UnitColumns, spawn_order: Ints, team: int, neutral: int, only_seen: bool, foes: Ints
) -> tuple[int, float]:
    """Write the rows of a team's foes. Return their number, and the largest outer radius.

    Of the neutral, only the armed are anyone's foes.
    """
    count = 0
    max_radius = 0.0
    for i in spawn_order:
        is_hostile = (u.team[i] != team) & ((u.team[i] != neutral) | u.has_attack[i])
        counts = is_hostile & (u.seen_by[i] >> team | (not only_seen)) & 1
        foes[count] = i
        max_radius = max(max_radius, outer_radius(u, i) * counts)
        count += counts
    return count, max_radius


@nogil_kernel
def find_seen(u: UnitColumns, rows: AnyInts, handles: Ints, others: Ints, exists: Bools) -> None:
    """For each row, the row of the handle given for it, if that unit is alive and seen; else -1."""
    for index in range(len(rows)):
        i = rows[index]
        handle = handles[index]
        j = row_of(u, handle) if handle != NOBODY else -1
        is_seen = j >= 0 and sees(u, i, j)
        others[index] = j if is_seen else -1
        exists[index] = is_seen


@unchecked_kernel
def teams_present(u: UnitColumns, count: int, only_buildings: bool) -> int:
    """A bit for each team that has a unit."""
    teams = 0
    for i in range(count):
        teams |= (u.has_building[i] | (not only_buildings)) << u.team[i]
    return teams


@unchecked_kernel
def measure_gaps(
    u: UnitColumns, rows: AnyInts, points: AnyFloats2, radii: AnyFloats, squares: AnyFloats, gaps: Floats
) -> None:
    """The distance from each row's body to a body of the given shape."""
    for index in range(len(rows)):
        gaps[index] = gap_to(u, rows[index], points[index, 0], points[index, 1], radii[index], squares[index])


@nogil_kernel
def measure_pairs(u: UnitColumns, rows: AnyInts, others: AnyInts, gaps: Floats) -> None:
    """The distance between the bodies of each pair of rows; infinite where the other is -1."""
    for index in range(len(rows)):
        gaps[index] = gap(u, rows[index], others[index]) if others[index] >= 0 else math.inf


@unchecked_kernel
def measure_extents(u: UnitColumns, outer: Floats, sight: Floats, acquisition: Floats) -> None:
    for i in range(len(outer)):
        outer[i] = outer_radius(u, i)
        sight[i] = sight_of(u, i)
        acquisition[i] = acquisition_range(u, i)
