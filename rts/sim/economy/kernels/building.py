"""A shift of building work."""

from rts.engine.constants import EPSILON
from rts.engine.jit.arrays import Cells, Floats, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.orders.kinds import BUILD, PLAYER_LAYER, REPAIR


class Shift(Columns):
    """Scratch. Each column but `hands` is a list of its own length."""

    founders: Ints
    workers: Ints
    hands: Ints  # by row: how many are working on it
    idle: Ints
    menders: Ints
    damaged: Ints  # what each mender is mending
    foundations: Ints
    gains: Floats  # the progress that each foundation has made
    completed: Ints


@unchecked_kernel
def list_workers(u: UnitColumns, rows: Ints, s: Shift) -> tuple[int, int]:
    """List those who have reached a site as `founders`, and those who stand at a building as `workers`."""
    founders = workers = 0
    for i in rows:
        if u.order_at_work[i] and u.order_kind[i, PLAYER_LAYER] == BUILD:
            s.founders[founders] = i
            founders += 1
        elif u.order_at_work[i] and u.order_kind[i, PLAYER_LAYER] == REPAIR:
            s.workers[workers] = i
            workers += 1
    return founders, workers


@unchecked_kernel
def work(
    u: UnitColumns,
    spawn_order: Ints,
    workers: Ints,
    growing: Ints,
    seconds: float,
    build_time: Floats,
    places: Cells,
    progress: Floats,
    s: Shift,
) -> tuple[int, int, int, int]:
    """Have each worker put so many seconds into its foundation. A row's `progress` is at its place in `places`.

    The `growing` foundations gain as much as one worker would give them, whoever is there.
    Return the lengths of the lists `idle`, `menders`, `foundations` and `completed`. The last two are oldest first.
    """
    idle = menders = foundations = completed = 0
    for j in spawn_order:
        s.hands[j] = 0
    for i in workers:
        j = row_of(u, u.order_target[i, PLAYER_LAYER])
        is_friendly = j >= 0 and u.team[j] == u.team[i]
        if is_friendly and u.unfinished[j]:
            s.hands[j] += 1
        elif is_friendly and u.health_current[j] < u.health_max[j]:
            s.menders[menders] = i
            s.damaged[menders] = j
            menders += 1
        else:
            s.idle[idle] = i
            idle += 1
    for j in growing:
        s.hands[j] = 1
    for j in spawn_order:
        if s.hands[j]:
            gain = min(s.hands[j] * seconds / max(build_time[j], EPSILON), 1 - progress[places[j]])
            progress[places[j]] += gain
            s.foundations[foundations] = j
            s.gains[foundations] = gain
            foundations += 1
            if progress[places[j]] >= 1 - EPSILON:
                s.completed[completed] = j
                completed += 1
    return idle, menders, foundations, completed
