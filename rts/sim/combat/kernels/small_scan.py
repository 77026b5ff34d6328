"""The scan of a small match, as one call. Its steps are the kernels that `attack.scan` calls in a larger one."""

from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints, Shorts3
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import as_part, inline, unchecked_kernel
from rts.sim.combat.kernels import weapons
from rts.sim.combat.kernels.weapons import Scanners
from rts.sim.core.kernels import neighbours, unit_queries
from rts.sim.core.kernels.neighbours import Gathered
from rts.sim.core.kernels.units import UnitColumns

MOST_UNITS = 320
MOST_PAIRS = MOST_UNITS**2 // 4  # of a scanner and a foe, who are on different teams

_list_scanners = as_part(weapons.list_scanners)
_list_foes = as_part(unit_queries.list_foes)
_gather = as_part(neighbours.gather)
_nearest = as_part(neighbours.nearest)
_first_look = as_part(weapons.first_look)
_within = as_part(neighbours.within)
_choose_targets = as_part(weapons.choose_targets)


class Scratch(Columns):
    """It has a row for each unit, and one more."""

    foes: Ints
    nearest: Ints
    distances: Floats
    offsets: Ints
    reach: Floats
    claimed: Floats


@unchecked_kernel
def scan(
    u: UnitColumns,
    spawn_order: Ints,
    neutral: int,
    due: Floats,
    s: Scanners,
    near: Gathered,
    scratch: Scratch,
    candidates: Ints,
    bonus: Floats2,
    has_effects: Bools,
    best: Floats,
    incoming: Floats,
    obstacles: Shorts3,
) -> None:
    for team in range(neutral + _has_armed(u, spawn_order, neutral)):
        count, widest = _list_scanners(u, spawn_order, team, due, s)
        foe_count, girth = _list_foes(u, spawn_order, team, neutral, True, scratch.foes)
        if not count or not foe_count:
            continue
        foes = scratch.foes[:foe_count]
        reach = scratch.reach[:1]
        reach[0] = widest + girth
        nearest = scratch.nearest[:count]
        gathered, _ = _gather(u, foes, s.points[:count], reach, near)
        _nearest(near, gathered, s.points[:count], reach, nearest, scratch.distances)
        unsure = _first_look(u, s, nearest, scratch.distances, girth, bonus, has_effects, best, obstacles)
        if unsure:
            offsets = scratch.offsets[: unsure + 1]
            gathered, _ = _gather(u, foes, s.points[:unsure], s.radii[:unsure], near)
            _within(near, gathered, s.points[:unsure], s.radii[:unsure], offsets, candidates)
            for i in range(len(incoming)):
                scratch.claimed[i] = incoming[i]
            _choose_targets(u, s, offsets, candidates, bonus, has_effects, scratch.claimed, obstacles)


@inline
def _has_armed(u: UnitColumns, rows: Ints, team: int) -> int:
    """1 if any of a team's units is armed, and otherwise 0."""
    for i in rows:
        if u.team[i] == team and u.has_attack[i]:
            return 1
    return 0
