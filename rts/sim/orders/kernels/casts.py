"""Finding the units that have been told to cast."""

from rts.engine.jit.arrays import Ints
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.orders.kinds import AI_LAYER, CAST, IS_DIRECT, PLAYER_LAYER


@unchecked_kernel
def list_told_to_cast(u: UnitColumns, size: int, found: Ints) -> int:
    count = 0
    for i in range(size):
        given = u.order_kind[i, PLAYER_LAYER]
        if given == CAST or (u.order_kind[i, AI_LAYER] == CAST and not IS_DIRECT[given]):
            found[count] = i
            count += 1
    return count
