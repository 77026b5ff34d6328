"""Finding the walkers that are held up, and the bodies that may be the cause. See `rts.sim.movement.detours`."""

from rts.engine.jit.arrays import Bytes2, Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.movement.modes import MOVING, UNPLANNED
from rts.sim.orders.kinds import HOLD, PLAYER_LAYER


@unchecked_kernel
def list_held_up(u: UnitColumns, spawn_order: Ints, ticks: int, found: Ints) -> int:
    """Write the walkers that have been jammed, or have come no nearer, for so many ticks. Return their number."""
    count = 0
    for i in spawn_order:
        is_under_way = u.navigation_move_state[i] == MOVING and u.navigation_path_mode[i] != UNPLANNED
        if (
            is_under_way
            and not u.flying[i]
            and (u.navigation_blocked_ticks[i] >= ticks or u.navigation_stall[i] >= ticks)
        ):
            found[count] = i
            count += 1
    return count


@unchecked_kernel
def list_blockers(u: UnitColumns, spawn_order: Ints, team: int, found: Ints) -> int:
    count = 0
    for i in spawn_order:
        stands = u.navigation_move_state[i] != MOVING and not u.flying[i] and u.half_extent[i] == 0
        is_firm = u.team[i] != team or u.order_kind[i, PLAYER_LAYER] == HOLD or u.navigation_speed[i] == 0
        if stands and is_firm and u.seen_by[i] >> team & 1:
            found[count] = i
            count += 1
    return count


@unchecked_kernel
def keep_by_walls(u: UnitColumns, rows: Ints, room: Bytes2, width: float) -> int:
    """Move to the front those that leave less than a width between them and a wall, and return their number."""
    count = 0
    for index in range(len(rows)):
        i = rows[index]
        margin = u.radius[i] + width
        x = int(max(u.position[i, 0] - margin + 1, 0.0))
        y = int(max(u.position[i, 1] - margin + 1, 0.0))
        if room[y, x] < 2 * margin + 1:
            rows[count] = i
            count += 1
    return count
