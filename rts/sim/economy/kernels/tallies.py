"""Counting what each player has, and has on order."""

from rts.engine.jit.arrays import Cells, Ints2
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns


@unchecked_kernel
def count_units(u: UnitColumns, size: int, places: Cells, queues: Ints2, finished: Ints2, coming: Ints2) -> None:
    """Add the units, and what is in their queues, to two tables by player and item. `places` are in `queues`."""
    for i in range(size):
        table = coming if u.unfinished[i] else finished
        table[u.owner[i], u.kind[i]] += 1
        for item in queues[places[i]]:
            if item < 0:
                break
            coming[u.owner[i], item] += 1
