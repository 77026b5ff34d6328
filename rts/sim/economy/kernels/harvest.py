"""A beat of gathering, for workers who are at their field or their drop-off."""

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.orders.kinds import GATHER, PLAYER_LAYER

# What a worker cannot settle by itself
NOTHING, NO_DEPOT, NO_FIELD, EMPTIED_FIELD, NEXT_ORDER = range(5)


@unchecked_kernel
def harvest(
    u: UnitColumns,
    rows: Ints,
    seated: Ints,
    yields: Ints,
    credits: Floats,
    earned: Floats,
    others: Floats2,
    others_earned: Floats2,
    needs: Ints,
) -> int:
    """Write what each of the rows needs, and return how many need something.

    `seated` is zeros, by row. `yields` has the resource in each kind of field. `others` and `others_earned` are the
    players' columns for the resources besides credits.
    """
    count = 0
    for has_begun in (True, False):  # those who are part way through a load keep their seats
        for index in range(len(rows)):
            i = rows[index]
            if has_begun:
                needs[index] = -1
            if needs[index] >= 0 or (has_begun and u.worker_dug[i] == 0):
                continue
            needs[index] = NOTHING
            if u.order_at_work[i] and u.order_kind[i, PLAYER_LAYER] == GATHER:
                if u.worker_returning[i]:
                    needs[index] = _deliver(u, i, credits, earned, others, others_earned)
                else:
                    needs[index] = _dig(u, i, seated, yields)
                count += needs[index] != NOTHING
    return count


@inline
def _dig(u: UnitColumns, i: int, seated: Ints, yields: Ints) -> int:
    field = row_of(u, u.order_target[i, PLAYER_LAYER])
    if u.worker_load[i] > 0:
        return _head_home(u, i)
    if field < 0 or u.resource_left[field] <= 0:
        return NO_FIELD if field < 0 else NOTHING
    if u.worker_load_kind[i] != yields[u.kind[field]]:  # its drop-off may not take the new resource
        u.worker_load_kind[i] = yields[u.kind[field]]
        u.worker_depot[i] = NOBODY
    seated[field] += 1
    if seated[field] > u.resource_seats[field]:
        return NOTHING
    u.worker_dug[i] += SLOW_TICK_PERIOD / TICK_RATE
    if u.worker_dug[i] < u.worker_gather_time[i] - EPSILON:
        return NO_DEPOT if _depot_row(u, i) < 0 else NOTHING  # it chooses as it digs, and so loses no time
    is_last = u.resource_left[field] <= u.worker_capacity[i] + EPSILON
    u.worker_load[i] = u.resource_left[field] if is_last else u.worker_capacity[i]
    u.worker_dug[i] = 0.0
    u.resource_left[field] -= u.worker_load[i]
    return EMPTIED_FIELD if is_last else _head_home(u, i)


@inline
def _depot_row(u: UnitColumns, i: int) -> int:
    depot = row_of(u, u.worker_depot[i])
    return depot if depot >= 0 and u.owner[depot] == u.owner[i] else -1


@inline
def _head_home(u: UnitColumns, i: int) -> int:
    depot = _depot_row(u, i)
    if depot < 0:
        return NO_DEPOT
    u.worker_returning[i] = True
    u.order_arrive_radius[i, PLAYER_LAYER] = u.radius[depot]
    u.order_group_goal[i, PLAYER_LAYER, 0], u.order_group_goal[i, PLAYER_LAYER, 1] = (
        u.position[depot, 0],
        u.position[depot, 1],
    )
    return NOTHING


@inline
def _deliver(u: UnitColumns, i: int, credits: Floats, earned: Floats, others: Floats2, others_earned: Floats2) -> int:
    if u.worker_depot[i] != NOBODY and _depot_row(u, i) < 0:  # it is gone; the next beat sends the worker on from here
        u.worker_returning[i] = False
        u.worker_depot[i] = NOBODY
        return NO_DEPOT
    owner = u.owner[i]
    if u.worker_load_kind[i] == 0:
        credits[owner] += u.worker_load[i]
        earned[owner] += u.worker_load[i]
    else:
        others[owner, u.worker_load_kind[i] - 1] += u.worker_load[i]
        others_earned[owner, u.worker_load_kind[i] - 1] += u.worker_load[i]
    field = row_of(u, u.order_target[i, PLAYER_LAYER])
    u.worker_load[i] = 0.0
    u.worker_returning[i] = False
    u.order_arrive_radius[i, PLAYER_LAYER] = u.radius[field] if field >= 0 else 1.0
    u.order_group_goal[i, PLAYER_LAYER, 0], u.order_group_goal[i, PLAYER_LAYER, 1] = (
        u.order_point[i, PLAYER_LAYER, 0],
        u.order_point[i, PLAYER_LAYER, 1],
    )
    return NEXT_ORDER if u.order_queued[i] else NOTHING
