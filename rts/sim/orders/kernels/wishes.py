"""Brains' orders that differ in kind from unit to unit, as a learnt policy's do."""

from rts.engine.jit.arrays import Floats2, Ints
from rts.engine.jit.compiler import kernel
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.orders.kinds import AI_LAYER, ATTACK, HOLD, MOVE


@kernel
def set_wishes(
    u: UnitColumns, handles: Ints, kinds: Ints, targets: Ints, points: Floats2, width: int, height: int
) -> None:
    """A target is one that its unit sees. Units that are gone, and kinds other than these three, are passed over."""
    for index in range(len(handles)):
        i = row_of(u, handles[index])
        kind = kinds[index]
        if i < 0 or not (kind == MOVE or kind == ATTACK or kind == HOLD):
            continue
        u.order_kind[i, AI_LAYER] = kind
        u.order_target[i, AI_LAYER] = targets[index]
        u.order_lost[i, AI_LAYER] = False
        u.order_arrive_radius[i, AI_LAYER] = u.radius[i] if kind == MOVE else 0.0
        for axis in range(2):
            side = height if axis else width
            on_map = min(max(points[index, axis], u.radius[i]), side - u.radius[i])
            u.order_point[i, AI_LAYER, axis] = u.order_group_goal[i, AI_LAYER, axis] = on_map
