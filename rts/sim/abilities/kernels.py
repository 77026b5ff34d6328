"""What is asked of casts and buffs in nearly every tick."""

from typing import NamedTuple

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.handles import SLOT_MASK
from rts.engine.jit.arrays import AnyInts, Bools, Bools2, Cells, Floats, Floats2, Floats3, Ints, Ints2
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.core.status_bits import CASTING, DISPLACED, MORPHING, ROOTED, SILENCED, STUNNED

# Why a unit cannot cast, from the nearest miss to the farthest. 0 is that it can.
BAD_TARGET, NO_MANA, COOLING, UNDER_WAY, IS_ROOTED, IS_SILENCED, HELPLESS, PASSIVE, UNKNOWN = range(1, 10)

ANY_BUFF = -1


class Casters(Columns):
    """Of the side table. A unit's place in it is in `links`."""

    caster_current: Floats
    caster_mana: Floats
    caster_regen: Floats
    caster_ability: Ints
    caster_due: Floats
    caster_until: Floats


class Skills(Columns):
    unit: Ints
    ability: Ints
    learnt: Ints
    lent: Ints
    ready: Floats


class Stacks(Columns):
    """The table of buffs."""

    target: Ints
    buff: Ints
    level: Ints
    suppressed: Bools
    shield: Floats


class Demands(NamedTuple):
    """What it takes to cast, by ability and then by level."""

    mana: Floats2
    moves_caster: Bools2
    is_passive: Bools2


@inline
def _level(s: Skills, skill: int, demands: Demands) -> int:
    return max(0, min(max(s.learnt[skill], s.lent[skill]), demands.mana.shape[1] - 1)) if skill >= 0 else 0


@inline
def _lasting_obstacle(s: Skills, skill: int, demands: Demands) -> int:
    level = _level(s, skill, demands)
    if level == 0:
        return UNKNOWN
    return PASSIVE if demands.is_passive[s.ability[skill], level] else 0


@inline
def _obstacle(
    u: UnitColumns, i: int, c: Casters, place: int, s: Skills, skill: int, demands: Demands, tick: int
) -> int:
    lasting = _lasting_obstacle(s, skill, demands)
    if lasting != 0:
        return lasting
    ability = s.ability[skill]
    level = _level(s, skill, demands)
    if u.unfinished[i] or u.states[i] & (STUNNED | DISPLACED | MORPHING):
        return HELPLESS
    if u.states[i] & SILENCED:
        return IS_SILENCED
    if u.states[i] & ROOTED and demands.moves_caster[ability, level]:
        return IS_ROOTED
    if u.states[i] & CASTING and c.caster_ability[place] == ability:
        return UNDER_WAY
    if s.ready[skill] > tick + EPSILON:
        return COOLING
    return NO_MANA if c.caster_current[place] + EPSILON < demands.mana[ability, level] else 0


@unchecked_kernel
def find_obstacles(
    u: UnitColumns,
    rows: AnyInts,
    c: Casters,
    links: Cells,
    s: Skills,
    skills: Ints,
    demands: Demands,
    tick: int,
    only_lasting: bool,
    found: Ints,
) -> None:
    """For each unit, why it cannot use its skill, which is a row of `s` or -1. Targets and prices are not judged."""
    for index in range(len(rows)):
        i = rows[index]
        if only_lasting:
            found[index] = _lasting_obstacle(s, skills[index], demands)
        else:
            found[index] = _obstacle(u, i, c, links[i], s, skills[index], demands, tick)


@unchecked_kernel
def list_usable(
    u: UnitColumns, places: Ints, c: Casters, links: Cells, s: Skills, demands: Demands, tick: int, found: Ints2
) -> int:
    """List the skills with no obstacle, of the units whose `places` are not -1, and return their number.

    `found` is (3, skills), and gets the place, the ability and the level.
    """
    count = 0
    for skill in range(found.shape[1]):
        i = row_of(u, s.unit[skill])
        if i >= 0 and places[i] >= 0 and not _obstacle(u, i, c, links[i], s, skill, demands, tick):
            found[0, count] = places[i]
            found[1, count] = s.ability[skill]
            found[2, count] = _level(s, skill, demands)
            count += 1
    return count


@unchecked_kernel
def list_due_casts(u: UnitColumns, spawn_order: Ints, c: Casters, links: Cells, tick: int, found: Ints) -> int:
    """List those whose cast takes effect, pulses or ends now."""
    count = 0
    for i in spawn_order:
        if u.states[i] & CASTING and min(c.caster_due[links[i]], c.caster_until[links[i]]) <= tick + EPSILON:
            found[count] = i
            count += 1
    return count


@unchecked_kernel
def list_stacks_on(
    u: UnitColumns, rows: AnyInts, b: Stacks, stacks: Ints, buff: int, is_chosen: Bools, found: Ints
) -> int:
    """List those of the stacks that are of a buff, and on one of these units. `is_chosen` is by slot, and all false."""
    for i in rows:
        is_chosen[u.handle[i] & SLOT_MASK] = True
    count = 0
    for stack in stacks:
        found[count] = stack
        count += is_chosen[b.target[stack] & SLOT_MASK] & ((buff == ANY_BUFF) | (b.buff[stack] == buff))
    return count


@unchecked_kernel
def total_shields(u: UnitColumns, b: Stacks, count: int, totals: Floats) -> None:
    """Add to each unit's total what the stacks in force will still absorb."""
    for stack in range(count):
        if b.shield[stack] > 0 and not b.suppressed[stack]:
            totals[u.row_of[b.target[stack] & SLOT_MASK]] += b.shield[stack]


@unchecked_kernel
def regain_mana(c: Casters, places: Ints, ticks: int) -> None:
    for place in places:
        regained = c.caster_current[place] + c.caster_regen[place] * ticks / TICK_RATE
        c.caster_current[place] = min(regained, c.caster_mana[place])


@unchecked_kernel
def modify_stats(
    u: UnitColumns,
    rows: AnyInts,
    places: Ints,
    b: Stacks,
    stacks: Ints,
    added: Floats3,
    factors: Floats3,
    stats: Ints,
    values: Floats2,
) -> None:
    """Apply those of these units' stacks that are in force. `places` is scratch, by row."""
    for place in range(len(rows)):
        places[rows[place]] = place
    for is_multiplying in (False, True):
        for stack in stacks:
            if b.suppressed[stack]:
                continue
            place = places[u.row_of[b.target[stack] & SLOT_MASK]]
            level = min(b.level[stack], added.shape[1]) - 1
            for line in range(len(stats)):
                if is_multiplying:
                    values[line, place] *= factors[b.buff[stack], level, stats[line]]
                else:
                    values[line, place] += added[b.buff[stack], level, stats[line]]
