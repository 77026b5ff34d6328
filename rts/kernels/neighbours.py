"""Who is near whom: what comes before a spatial index is asked, and the questions that are too small for one."""

import math

from rts.kernels.codes import HAIR, NOBODY
from rts.kernels.jit import (
    AnyInts,
    Bools,
    Floats,
    Floats2,
    Ints,
    ReadFloats,
    ReadFloats2,
    ReadInts,
    helper,
    kernel,
    steady_kernel,
)
from rts.kernels.units import Units, gap, gap_to, outer_radius, row_of, sees

Box = tuple[float, float, float, float]


@steady_kernel
def list_seen_foes(u: Units, by_age: Ints, team: int, neutral: int, foes: Ints) -> tuple[int, float]:
    """Write the rows of the foes that a team sees. Return their number, and the largest outer radius."""
    count, girth = 0, 0.0
    for i in by_age:
        is_seen = (u.team[i] != team) & (u.team[i] != neutral) & (u.seen_by[i] >> team) & 1
        foes[count], girth = i, max(girth, outer_radius(u, i) * is_seen)
        count += is_seen
    return count, girth


@helper
def _radius(radii: ReadFloats, point: int) -> float:
    """`radii` has one for each point, or one for them all."""
    return radii[min(point, len(radii) - 1)]


@helper
def _squared_distance(u: Units, i: int, x: float, y: float) -> float:
    dx, dy = u.position[i, 0] - x, u.position[i, 1] - y
    return dx * dx + dy * dy


@steady_kernel
def nearest(u: Units, rows: ReadInts, points: ReadFloats2, radii: ReadFloats, found: Ints, distances: Floats) -> None:
    """For each point, the first of the nearest rows in range and its distance; or -1 and infinity."""
    for point in range(len(points)):
        x, y, best, least = points[point, 0], points[point, 1], -1, math.inf
        for i in rows:
            squared = _squared_distance(u, i, x, y)
            best, least = i if squared < least else best, min(least, squared)
        is_in_range = least <= _radius(radii, point) ** 2
        found[point], distances[point] = (best, math.sqrt(least)) if is_in_range else (-1, math.inf)


@steady_kernel
def within(u: Units, rows: ReadInts, points: ReadFloats2, radii: ReadFloats, offsets: Ints, found: Ints) -> int:
    """Write each point's run of the rows in range, in their order. Return how many there are in all."""
    count = offsets[0] = 0
    for point in range(len(points)):
        x, y, limit = points[point, 0], points[point, 1], _radius(radii, point) ** 2
        for i in rows:
            found[count] = i
            count += _squared_distance(u, i, x, y) <= limit
        offsets[point + 1] = count
    return count


@steady_kernel
def box_round(points: ReadFloats2, radii: ReadFloats) -> Box:
    """Left, top, right and bottom, with a tile to spare for rounding."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for point in range(len(points)):
        x, y, radius = points[point, 0], points[point, 1], _radius(radii, point) + 1
        left, top, right, bottom = (
            min(left, x - radius),
            min(top, y - radius),
            max(right, x + radius),
            max(bottom, y + radius),
        )
    return left, top, right, bottom


@steady_kernel
def list_in_box(u: Units, rows: ReadInts, left: float, top: float, right: float, bottom: float, kept: Ints) -> int:
    count = 0
    for i in rows:
        x, y, kept[count] = u.position[i, 0], u.position[i, 1], i
        count += (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return count


@kernel
def measure_gaps(u: Units, rows: Ints, points: Floats2, radii: Floats, squares: Floats, gaps: Floats) -> None:
    """The distance from each row's body to a body of the given shape."""
    for index in range(len(rows)):
        gaps[index] = gap_to(u, rows[index], points[index, 0], points[index, 1], radii[index], squares[index])


@kernel
def measure_pairs(u: Units, rows: Ints, others: Ints, gaps: Floats) -> None:
    """The distance between the bodies of each pair of rows; infinite where the other is -1."""
    for index in range(len(rows)):
        gaps[index] = gap(u, rows[index], others[index]) if others[index] >= 0 else math.inf


@kernel
def find_seen(u: Units, rows: Ints, handles: Ints, others: Ints, exists: Bools) -> None:
    """For each row, the row of its entry in a column of handles, if that unit is alive and seen; else -1."""
    for index in range(len(rows)):
        i, handle = rows[index], handles[rows[index]]
        j = row_of(u, handle) if handle != NOBODY else -1
        is_seen = j >= 0 and sees(u, i, j)
        others[index], exists[index] = j if is_seen else -1, is_seen


@kernel
def list_seen(u: Units, rows: AnyInts, team: int, seen: Ints) -> int:
    count = 0
    for i in rows:
        seen[count] = i
        count += u.seen_by[i] >> team & 1
    return count


@steady_kernel
def teams_present(u: Units, count: int, only_buildings: bool) -> int:
    """A bit for each team that has a unit."""
    teams = 0
    for i in range(count):
        teams |= (u.has_building[i] | (not only_buildings)) << u.team[i]
    return teams


@steady_kernel
def choose_patients(u: Units, healers: Ints, offsets: Ints, candidates: Ints, reached: Ints) -> None:
    """Give each healer the most hurt of its candidates, from those in range if any are, and the first on a tie.

    `reached` gets the row of a patient that is in range, or -1.
    """
    for index in range(len(healers)):
        i, best, reached[index] = healers[index], -math.inf, -1
        for j in candidates[offsets[index] : offsets[index + 1]]:
            is_in_range = gap(u, i, j) <= u.healer_range[i] + HAIR
            need = is_in_range - u.health_current[j] / u.health_max[j]
            if j != i and need > best:
                best, u.healer_patient[i], reached[index] = need, u.handle[j], j if is_in_range else -1


@kernel
def sort_runs(offsets: Ints, found: Ints, rows: ReadInts, scratch: Ints, askers: Ints) -> None:
    """Sort each run of `found`, which are places in `rows`, and turn them into those rows. It takes linear time.

    `scratch` is zeros, with a place for each row, each run and two more. `askers` is as long as `found`.
    """
    starts, ends = scratch[: len(rows) + 2], scratch[len(rows) + 2 :]
    for place in found:
        starts[place + 2] += 1
    for place in range(len(rows)):
        starts[place + 2] += starts[place + 1]
    for asker in range(len(offsets) - 1):
        ends[asker] = offsets[asker]
        for place in found[offsets[asker] : offsets[asker + 1]]:
            askers[starts[place + 1]] = asker
            starts[place + 1] += 1
    for place in range(len(rows)):
        for asker in askers[starts[place] : starts[place + 1]]:
            found[ends[asker]] = rows[place]
            ends[asker] += 1


@kernel
def find_factors(u: Units, attackers: ReadInts, victims: ReadInts, bonus: Floats2, factors: Floats) -> None:
    """Each attacker's damage factor against its victim, or 0 where either is -1."""
    for pair in range(len(factors)):
        i, j = attackers[pair], victims[pair]
        factors[pair] = bonus[u.kind[i], u.kind[j]] * (min(i, j) >= 0)
