"""Writing an order into units' columns. Each of an order's arrays has a value a unit, or one for them all."""

from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import AnyFloats, AnyFloats2, AnyInts, Bools, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of, sees
from rts.sim.orders.kinds import AI_LAYER, NO_ORDER


class Pursuers(Columns):
    rows: Ints
    places: Ints  # among the command's handles
    is_lost: Bools  # its team does not see its target
    is_useless: Bools  # it cannot hit that


@unchecked_kernel
def write(
    u: UnitColumns,
    rows: AnyInts,
    layer: int,
    kinds: AnyInts,
    targets: AnyInts,
    radii: AnyFloats,
    points: AnyFloats2,
    goals: AnyFloats2,
) -> None:
    for index in range(len(rows)):
        i = rows[index]
        u.order_kind[i, layer] = kinds[_place(index, len(kinds))]
        u.order_target[i, layer] = targets[_place(index, len(targets))]
        u.order_arrive_radius[i, layer] = radii[_place(index, len(radii))]
        u.order_lost[i, layer] = True  # until the unit has looked
        for axis in range(2):
            u.order_point[i, layer, axis] = points[_place(index, len(points)), axis]
            u.order_group_goal[i, layer, axis] = goals[_place(index, len(goals)), axis]


@inline
def _place(index: int, values: int) -> int:
    return min(index, values - 1)


@unchecked_kernel
def start_afresh(u: UnitColumns, rows: AnyInts, paces: AnyFloats, returns: AnyInts) -> None:
    """These units have a new given order, so they drop what was left of the last, and what their brains wanted."""
    for index in range(len(rows)):
        i = rows[index]
        u.order_kind[i, AI_LAYER] = NO_ORDER
        u.order_pace[i] = paces[_place(index, len(paces))]
        u.navigation_returns[i] = returns[_place(index, len(returns))]
        u.order_at_work[i] = False
        u.navigation_strayed[i] = False
        u.worker_returning[i] = False
        u.worker_depot[i] = NOBODY


@unchecked_kernel
def set_out(u: UnitColumns, rows: AnyInts, ended_states: int) -> None:
    """These units are told to do something at once, from where they stand."""
    for i in rows:
        u.states[i] &= ~ended_states
        u.navigation_home[i, 0], u.navigation_home[i, 1] = u.position[i, 0], u.position[i, 1]
        u.navigation_arrived[i] = False
        u.navigation_stall[i] = 0


@kernel
def list_pursuers(
    u: UnitColumns, handles: AnyInts, targets: AnyInts, is_following: bool, bonus: Floats2, found: Pursuers
) -> tuple[int, int]:
    """List those that can go for their targets at all. Return their number, and how many of them cannot hit theirs."""
    count = useless = 0
    for place in range(len(handles)):
        i = row_of(u, handles[place])
        if i < 0 or handles[place] == targets[place]:
            continue
        is_armed = u.has_attack[i] and not is_following
        if is_armed or u.navigation_speed[i] > 0:
            j = row_of(u, targets[place])
            found.rows[count] = i
            found.places[count] = place
            found.is_lost[count] = j < 0 or not sees(u, i, j)
            found.is_useless[count] = not is_armed or (not found.is_lost[count] and bonus[u.kind[i], u.kind[j]] == 0)
            useless += found.is_useless[count]
            count += 1
    return count, useless
