"""How a monster comes by its target. The rule is told in `rts.ai.monsters.blackboard`."""

from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Bools, Cells, Floats, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.geometry import length
from rts.sim.combat.kernels.damage import weapon_factor
from rts.sim.core.kernels.units import UnitColumns, acquisition_range, row_of, sees


class Minds(Columns):
    """Columns of the blackboard's side table, which are indexed by a unit's place there and not by its row."""

    mind_target: Ints
    mind_lead: Floats2
    mind_met: Floats


@kernel
def notice(
    u: UnitColumns,
    m: Minds,
    rows: Ints,
    places: Cells,
    bonus: Floats2,
    has_effects: Bools,
    tick: int,
    period: int,
    patience: float,
    hidden: int,
) -> None:
    """`period` and `patience` are ticks, and `hidden` is a mask of states."""
    for index in range(len(rows)):
        i, place = rows[index], places[index]
        held = _if_hostile(u, i, m.mind_target[place], hidden) if tick - m.mind_met[place] <= patience else -1
        attacker = _if_hostile(u, i, u.hit_by[i], hidden) if tick - u.hit_at[i] <= period else -1
        best = _if_hostile(u, i, u.attack_chase_target[i] if u.has_attack[i] else u.vision_enemy[i], hidden)
        best = best if best >= 0 else attacker
        is_new = held < 0 or (best >= 0 and _is_far_better(u, i, best, held, bonus, has_effects))
        j = best if is_new else held
        m.mind_target[place] = u.handle[j] if j >= 0 else NOBODY
        if j < 0:
            continue
        is_met = (
            is_new or j == attacker or (sees(u, i, j) and _distance(u, i, j) <= acquisition_range(u, i) + u.radius[j])
        )
        if is_met:
            m.mind_met[place] = tick
        if is_met or sees(u, i, j):
            m.mind_lead[place, 0], m.mind_lead[place, 1] = u.position[j, 0], u.position[j, 1]


@kernel
def keep_engaged(u: UnitColumns, rows: Ints, targets: Ints, hidden: int) -> int:
    """Move to the front those whose target is still one, and return their number."""
    count = 0
    for index in range(len(rows)):
        i = rows[count] = rows[index]
        count += _if_hostile(u, i, targets[index], hidden) >= 0
    return count


@inline
def _if_hostile(u: UnitColumns, i: int, handle: int, hidden: int) -> int:
    """The row of one that is alive, out of hiding and an enemy; else -1."""
    j = row_of(u, handle)
    return j if j >= 0 and u.team[j] != u.team[i] and not u.states[j] & hidden else -1


@inline
def _is_far_better(u: UnitColumns, i: int, new: int, old: int, bonus: Floats2, has_effects: Bools) -> bool:
    hurts_new = weapon_factor(u, i, new, bonus, has_effects) > 0
    if hurts_new != (weapon_factor(u, i, old, bonus, has_effects) > 0):
        return hurts_new
    return 2 * _distance(u, i, new) < _distance(u, i, old) or (u.has_attack[new] and not u.has_attack[old])


@inline
def _distance(u: UnitColumns, i: int, j: int) -> float:
    return length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
