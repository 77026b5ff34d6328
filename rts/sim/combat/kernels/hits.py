"""Hits: the list that a tick's damage waits in, how it lands, and whom it kills."""

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Floats, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.combat.kernels.damage import mitigated
from rts.sim.core.kernels.event_rows import EventRows, write_event
from rts.sim.core.kernels.units import UnitColumns, row_of

_UNHURT = -1
_DOOMED = -2


class HitRows(Columns):
    """Damage or healing that lands at the end of this tick."""

    victims: Ints
    amounts: Floats
    codes: Ints
    sources: Ints
    owners: Ints
    kinds: Ints  # the source's, for a weapon's hit


@inline
def add_hit(hits: HitRows, at: int, victim: int, amount: float, code: int, source: int, owner: int, kind: int) -> None:
    hits.victims[at] = victim
    hits.amounts[at] = amount
    hits.codes[at] = code
    hits.sources[at] = source
    hits.owners[at] = owner
    hits.kinds[at] = kind


@unchecked_kernel
def reduce_hits(u: UnitColumns, hits: HitRows, count: int) -> None:
    for hit in range(count):
        hits.amounts[hit] = mitigated(u, hits.victims[hit], hits.amounts[hit], hits.codes[hit])


@unchecked_kernel
def regenerate(u: UnitColumns, rows: Ints) -> None:
    for i in rows:
        u.health_current[i] = min(u.health_current[i] + u.health_regen[i] / TICK_RATE, u.health_max[i])


@unchecked_kernel
def apply_damage(
    u: UnitColumns, hits: HitRows, count: int, tick: int, notes: EventRows, noted: int
) -> tuple[int, bool]:
    """Take reduced hits off their victims, all together, and note those that do harm.

    Return where the notes now end, and whether anyone has been killed.
    """
    is_fatal = False
    for hit in range(count):
        u.health_current[hits.victims[hit]] -= hits.amounts[hit]
    for hit in range(count):
        j = hits.victims[hit]
        u.health_current[j] = min(u.health_current[j], u.health_max[j])
        if hits.amounts[hit] > 0:
            u.hit_at[j] = tick
            u.hit_by[j] = hits.sources[hit]
            u.hit_seen_by[j] = u.seen_by[j]
            is_fatal |= u.health_current[j] <= EPSILON
            write_event(notes, noted, u, j)
            notes.amount[noted] = hits.amounts[hit]
            notes.source[noted] = hits.sources[hit]
            notes.source_owner[noted] = hits.owners[hit]
            noted += 1
    return noted, is_fatal


@unchecked_kernel
def collect_deaths(
    u: UnitColumns,
    spawn_order: Ints,
    hits: HitRows,
    count: int,
    doomed: Ints,
    kills: Ints,
    losses: Ints,
    notes: EventRows,
    noted: int,
    scratch: Ints,
) -> int:
    """Count and note the deaths: of those whom the hits have killed, and then of the doomed, each oldest first.

    The heaviest hit gets the credit. `kills` and `losses` are by player, and the last is nobody. Return how many
    have died, and leave their rows at the start of `scratch`, which has two places a unit.
    """
    dead = 0
    blamed = scratch[len(spawn_order) :]
    for i in range(len(spawn_order)):
        blamed[i] = _UNHURT
    for i in doomed:
        blamed[i] = _DOOMED
    for hit in range(count):
        j = hits.victims[hit]
        amount = hits.amounts[hit]
        if amount > 0 and u.health_current[j] <= EPSILON and (blamed[j] < 0 or amount > hits.amounts[blamed[j]]):
            blamed[j] = hit
    for turn in range(2 if len(doomed) else 1):
        for i in spawn_order:
            hit = blamed[i]
            if hit == _DOOMED if turn else hit >= 0:
                source, owner = (NOBODY, len(kills) - 1) if turn else (hits.sources[hit], hits.owners[hit])
                killer = row_of(u, source)
                if killer >= 0:
                    u.kills[killer] += 1
                kills[owner] += 1
                losses[u.owner[i]] += 1
                write_event(notes, noted + dead, u, i)
                notes.source[noted + dead] = source
                notes.source_owner[noted + dead] = owner
                scratch[dead] = i
                dead += 1
    return dead
