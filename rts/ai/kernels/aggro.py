"""How a monster comes by its target. The rule is told in `rts.ai.monsters.blackboard`."""

from typing import NamedTuple

from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import AnyInts, Bools, Cells, Floats, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.engine.pathing.geometry import length
from rts.sim.combat.kernels.damage import weapon_factor
from rts.sim.core.kernels.units import UnitColumns, acquisition_range, row_of, sees
from rts.sim.core.status_bits import HIDDEN
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER

NO_BEARING = -1


class Minds(Columns):
    """Columns of the blackboard's side table, which are indexed by a unit's place there and not by its row."""

    mind_target: Ints
    mind_lead: Floats2
    mind_met: Floats
    mind_fights: Bools
    mind_alerted: Bools
    mind_has_turn: Bools
    mind_bearing: Ints


class Packs(NamedTuple):
    spawn_order: Ints
    tags: Ints  # by row
    teams: int  # more than any team's number
    tellers: Ints  # scratch, with a place for each pair of a tag and a team


@unchecked_kernel
def notice(
    u: UnitColumns,
    m: Minds,
    places: Cells,
    rows: Ints,
    before: Ints,
    packs: Packs,
    bonus: Floats2,
    has_effects: Bools,
    tick: int,
    period: int,
    patience: float,
    leash: float,
) -> None:
    """`places` is by row, and `before` is scratch for each of `rows`. `period` and `patience` are ticks."""
    has_pack = False
    for index in range(len(rows)):
        i = rows[index]
        before[index] = m.mind_target[places[i]]
        _look(u, m, i, places[i], bonus, has_effects, tick, period, patience)
        has_pack |= packs.tags[i] > 0
    if has_pack:
        _find_tellers(u, m, places, packs, tick - patience)
    for index in range(len(rows)):
        i = rows[index]
        place = places[i]
        m.mind_alerted[place] = False
        if packs.tags[i] > 0 and (not m.mind_fights[place] or m.mind_met[place] < tick):
            _hear(u, m, i, place, packs.tellers[packs.tags[i] * packs.teams + u.team[i]], leash)
        if m.mind_target[place] != before[index]:
            m.mind_has_turn[place] = False
            m.mind_bearing[place] = NO_BEARING


@kernel
def find_homes(u: UnitColumns, rows: AnyInts, homes: Floats2) -> None:
    for index in range(len(rows)):
        homes[index, 0], homes[index, 1] = _home(u, rows[index])


@inline
def _look(
    u: UnitColumns,
    m: Minds,
    i: int,
    place: int,
    bonus: Floats2,
    has_effects: Bools,
    tick: int,
    period: int,
    patience: float,
) -> None:
    """Choose a target from what the monster itself has seen and felt."""
    held = _if_hostile(u, i, m.mind_target[place]) if tick - m.mind_met[place] <= patience else -1
    attacker = _if_hostile(u, i, u.hit_by[i]) if tick - u.hit_at[i] <= period else -1
    best = _if_hostile(u, i, u.attack_chase_target[i] if u.has_attack[i] else u.vision_enemy[i])
    best = best if best >= 0 else attacker
    is_new = held < 0 or (best >= 0 and _is_far_better(u, i, best, held, bonus, has_effects))
    j = best if is_new else held
    m.mind_target[place] = u.handle[j] if j >= 0 else NOBODY
    if j < 0:
        return
    is_met = is_new or j == attacker or (sees(u, i, j) and _distance(u, i, j) <= acquisition_range(u, i) + u.radius[j])
    if is_met:
        m.mind_met[place] = tick
    if is_met or sees(u, i, j):
        m.mind_lead[place, 0], m.mind_lead[place, 1] = u.position[j, 0], u.position[j, 1]


@inline
def _find_tellers(u: UnitColumns, m: Minds, places: Cells, packs: Packs, since: float) -> None:
    """For each pack, write the place of the fighter who met an enemy last, or -1. Ties go to the youngest."""
    tellers = packs.tellers
    for pack in range(len(tellers)):
        tellers[pack] = -1
    for i in packs.spawn_order:
        place = places[i]
        if m.mind_fights[place] and m.mind_met[place] >= since and _if_hostile(u, i, m.mind_target[place]) >= 0:
            pack = packs.tags[i] * packs.teams + u.team[i]
            if tellers[pack] < 0 or m.mind_met[place] >= m.mind_met[tellers[pack]]:
                tellers[pack] = place


@inline
def _hear(u: UnitColumns, m: Minds, i: int, place: int, teller: int, leash: float) -> None:
    """News from within its leash alerts a monster. It takes the news up unless it has another target, or newer."""
    x, y = _home(u, i)
    if teller < 0 or length(m.mind_lead[teller, 0] - x, m.mind_lead[teller, 1] - y) > leash:
        return
    m.mind_alerted[place] = True
    is_newer = m.mind_target[place] == m.mind_target[teller] and m.mind_met[place] < m.mind_met[teller]
    if is_newer or m.mind_target[place] == NOBODY:
        m.mind_target[place] = m.mind_target[teller]
        m.mind_met[place] = m.mind_met[teller]
        m.mind_lead[place, 0], m.mind_lead[place, 1] = m.mind_lead[teller, 0], m.mind_lead[teller, 1]


@inline
def _home(u: UnitColumns, i: int) -> tuple[float, float]:
    if u.order_kind[i, PLAYER_LAYER] != NO_ORDER:
        return u.position[i, 0], u.position[i, 1]
    return u.navigation_home[i, 0], u.navigation_home[i, 1]


@inline
def _if_hostile(u: UnitColumns, i: int, handle: int) -> int:
    """The row of one that is alive, out of hiding and an enemy; else -1."""
    j = row_of(u, handle)
    return j if j >= 0 and u.team[j] != u.team[i] and not u.states[j] & HIDDEN else -1


@inline
def _is_far_better(u: UnitColumns, i: int, new: int, old: int, bonus: Floats2, has_effects: Bools) -> bool:
    hurts_new = weapon_factor(u, i, new, bonus, has_effects) > 0
    if hurts_new != (weapon_factor(u, i, old, bonus, has_effects) > 0):
        return hurts_new
    return 2 * _distance(u, i, new) < _distance(u, i, old) or (u.has_attack[new] and not u.has_attack[old])


@inline
def _distance(u: UnitColumns, i: int, j: int) -> float:
    return length(u.position[j, 0] - u.position[i, 0], u.position[j, 1] - u.position[i, 1])
