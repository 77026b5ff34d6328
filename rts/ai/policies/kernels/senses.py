"""What a unit that learns is shown: a row of `FEATURES` for itself, then for its allies, then for its enemies.

Others come nearest first, and only if they are within its own sight and its team sees them. For a unit whose seat is
`turned`, the map is turned half round, so that one policy can play either side. The map is the `ground` that starts at
a `corner`, which is (0, 0) unless several battles share a match.
"""

from rts.ai.policies.layout import (
    DAMAGE_RATE,
    FIRST_ATTACK,
    HEALTH,
    IN_RANGE,
    MAX_HEALTH,
    MOVES,
    PRESENT,
    RANGE,
    RELOAD,
    SPEED,
    STOP,
    X,
    Y,
)
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Bools, Floats, Floats2, Int8s2, Ints, Ints2, ReadBools2, Shorts3, Singles2, Singles3
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.combat.kernels.weapon_range import is_in_range
from rts.sim.core.kernels.units import UnitColumns, acquisition_range, gap, outer_radius, row_of, sees
from rts.sim.vision.kernels.lines import gap_for_range, has_line_of_fire

_STRIDE = 0.5  # a move is allowed if the ground is open this far beyond the unit's body


class Nearest(Columns):
    """Scratch, with a place for each ally and then for each enemy that a unit is shown."""

    rows: Ints
    squared_distances: Floats


@unchecked_kernel
def observe(
    u: UnitColumns,
    handles: Ints,
    offsets: Ints,
    candidates: Ints,
    turned: Bools,
    neutral: int,
    corner: Floats,
    ground: ReadBools2,
    bonus: Floats2,
    obstacles: Shorts3,
    nearest: Nearest,
    seen: Singles3,
    masks: Int8s2,
    targets: Ints2,
) -> int:
    """Write what each unit sees, what it may do, and the handles of its enemies. Return how many units are alive.

    Unit n looks among `candidates[offsets[n]:offsets[n + 1]]`, or among them all if there are no offsets.
    """
    for place in range(seen.size):
        seen.flat[place] = 0.0
    for place in range(masks.size):
        masks.flat[place] = 0
    alive = 0
    for n in range(len(handles)):
        masks[n, STOP] = 1
        i = row_of(u, handles[n])
        if i < 0:
            continue
        alive += 1
        sign = -1.0 if turned[u.owner[i]] else 1.0
        _describe_on_map(u, i, sign, corner, ground, seen[n], 0)
        _allow_moves(u, i, sign, corner, ground, masks, n)

        most_allies = len(nearest.rows) - targets.shape[1]
        among = candidates[offsets[n] : offsets[n + 1]] if len(offsets) else candidates
        allies, enemies = _find_nearest(u, i, among, neutral, most_allies, nearest)
        for place in range(allies):
            j = nearest.rows[place]
            _describe_other(u, i, j, sign, seen[n], 1 + place)
            seen[n, 1 + place, RELOAD] = _reload(u, j)
        for number in range(enemies):
            place = most_allies + number
            j = nearest.rows[place]
            _describe_other(u, i, j, sign, seen[n], 1 + place)
            can_hurt = u.has_attack[i] and bonus[u.kind[i], u.kind[j]] > 0
            seen[n, 1 + place, IN_RANGE] = can_hurt and _is_in_reach(u, i, j, obstacles)
            masks[n, FIRST_ATTACK + number] = can_hurt
            targets[n, number] = u.handle[j]
    return alive


@kernel
def describe_all(u: UnitColumns, handles: Ints, corner: Floats, ground: ReadBools2, state: Singles2) -> None:
    """Write a row for each of these units that is alive, with no regard to fog."""
    for n in range(len(handles)):
        i = row_of(u, handles[n]) if handles[n] != NOBODY else -1
        if i >= 0:
            _describe_on_map(u, i, 1.0, corner, ground, state, n)


@inline
def _find_nearest(
    u: UnitColumns, i: int, among: Ints, neutral: int, most_allies: int, nearest: Nearest
) -> tuple[int, int]:
    """List the allies and the enemies that i sees, and return how many of each. Of the neutral, the armed are foes."""
    sight = acquisition_range(u, i)
    most_enemies = len(nearest.rows) - most_allies
    allies = enemies = 0
    for j in among:
        squared = (u.position[j, 0] - u.position[i, 0]) ** 2 + (u.position[j, 1] - u.position[i, 1]) ** 2
        if j == i or squared > (sight + outer_radius(u, j)) ** 2 or not sees(u, i, j):
            continue
        if u.team[j] == u.team[i]:
            allies = _insert(nearest, 0, allies, most_allies, j, squared)
        elif u.team[j] != neutral or u.has_attack[j]:
            enemies = _insert(nearest, most_allies, enemies, most_enemies, j, squared)
    return allies, enemies


@inline
def _insert(nearest: Nearest, start: int, count: int, most: int, row: int, squared: float) -> int:
    """Put a row into a sorted list, behind its equals, and return the list's new length."""
    place = start + count
    while place > start and nearest.squared_distances[place - 1] > squared:
        if place < start + most:
            nearest.rows[place] = nearest.rows[place - 1]
            nearest.squared_distances[place] = nearest.squared_distances[place - 1]
        place -= 1
    if place < start + most:
        nearest.rows[place] = row
        nearest.squared_distances[place] = squared
    return min(count + 1, most)


@inline
def _describe_on_map(
    u: UnitColumns, i: int, sign: float, corner: Floats, ground: ReadBools2, rows: Singles2, place: int
) -> None:
    _describe(u, i, rows, place)
    rows[place, X] = sign * _clipped(2 * (u.position[i, 0] - corner[0]) / ground.shape[1] - 1)
    rows[place, Y] = sign * _clipped(2 * (u.position[i, 1] - corner[1]) / ground.shape[0] - 1)
    rows[place, RELOAD] = _reload(u, i)


@inline
def _describe_other(u: UnitColumns, i: int, j: int, sign: float, rows: Singles2, place: int) -> None:
    _describe(u, j, rows, place)
    scale = sign / acquisition_range(u, i)
    rows[place, X] = _clipped(scale * (u.position[j, 0] - u.position[i, 0]))
    rows[place, Y] = _clipped(scale * (u.position[j, 1] - u.position[i, 1]))


@inline
def _describe(u: UnitColumns, j: int, rows: Singles2, place: int) -> None:
    """What anyone who sees a unit can tell of it."""
    rows[place, PRESENT] = 1.0
    if u.health_max[j] > 0:
        rows[place, HEALTH] = _clipped(u.health_current[j] / u.health_max[j])
        rows[place, MAX_HEALTH] = u.health_max[j] / (u.health_max[j] + 100)
    if u.has_attack[j]:
        rows[place, RANGE] = u.attack_range[j] / (u.attack_range[j] + 5)
        rows[place, DAMAGE_RATE] = u.attack_damage[j] / (u.attack_damage[j] + 10 * u.attack_cooldown[j])
    rows[place, SPEED] = u.navigation_speed[j] / (u.navigation_speed[j] + 3)


@inline
def _reload(u: UnitColumns, i: int) -> float:
    """The share of its cooldown that is left."""
    if not u.has_attack[i]:
        return 0.0
    return _clipped(max(u.attack_cooldown_left[i], 0.0) / (u.attack_cooldown[i] * TICK_RATE))


@inline
def _is_in_reach(u: UnitColumns, i: int, j: int, obstacles: Shorts3) -> bool:
    away = gap_for_range(u, i, j, gap(u, i, j), obstacles)
    return is_in_range(u, i, away) and has_line_of_fire(u, i, j, away, obstacles)


@inline
def _allow_moves(
    u: UnitColumns, i: int, sign: float, corner: Floats, ground: ReadBools2, masks: Int8s2, n: int
) -> None:
    if u.navigation_speed[i] > 0:
        for move in range(len(MOVES)):
            x = u.position[i, 0] - corner[0] + sign * MOVES[move, 0] * (u.radius[i] + _STRIDE)
            y = u.position[i, 1] - corner[1] + sign * MOVES[move, 1] * (u.radius[i] + _STRIDE)
            is_on_map = 0 < x < ground.shape[1] and 0 < y < ground.shape[0]
            masks[n, move] = is_on_map and (u.flying[i] or ground[int(y), int(x)])


@inline
def _clipped(value: float) -> float:
    return min(max(value, -1.0), 1.0)
