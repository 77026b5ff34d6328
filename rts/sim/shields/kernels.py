"""Shields taking hits, and growing back. `places` gives each row's place in the shields' side table."""

from rts.engine.constants import TICK_RATE
from rts.engine.jit.arrays import Cells, Floats, Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.combat.kernels.hits import HitRows
from rts.sim.core.kernels.event_rows import EventRows, write_event
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.shields.components import ShieldColumns


@unchecked_kernel
def absorb(
    u: UnitColumns,
    s: ShieldColumns,
    places: Cells,
    hits: HitRows,
    amounts: Floats,
    tick: int,
    notes: EventRows,
    noted: int,
) -> int:
    """Lessen the hits' amounts, and note those of which nothing is left. Return where the notes now end."""
    for hit in range(len(amounts)):
        j = hits.victims[hit]
        taken = min(amounts[hit], s.shield_current[places[j]])
        if taken <= 0 or u.unfinished[j]:
            continue
        s.shield_current[places[j]] -= taken
        amounts[hit] -= taken
        if amounts[hit] > 0:
            continue
        u.hit_at[j] = tick
        u.hit_by[j] = hits.sources[hit]
        u.hit_seen_by[j] = u.seen_by[j]
        write_event(notes, noted, u, j)
        notes.amount[noted] = 0.0
        notes.source[noted] = hits.sources[hit]
        notes.source_owner[noted] = hits.owners[hit]
        noted += 1
    return noted


@unchecked_kernel
def recharge(u: UnitColumns, s: ShieldColumns, places: Cells, rows: Ints, now: int, period: int) -> None:
    """Give these units' shields what they have gained in the last `period` ticks."""
    for i in rows:
        place = places[i]
        ticks = min(max(now - u.hit_at[i] - s.shield_delay[place] * TICK_RATE, 0.0), period)
        gained = s.shield_regen[place] * ticks / TICK_RATE
        s.shield_current[place] = min(s.shield_current[place] + gained, s.shield_max[place])


@unchecked_kernel
def add_own(u: UnitColumns, s: ShieldColumns, places: Cells, rows: Ints, totals: Floats) -> None:
    """Add to these units' totals what their shields will still absorb."""
    for i in rows:
        if not u.unfinished[i]:
            totals[i] += s.shield_current[places[i]]
