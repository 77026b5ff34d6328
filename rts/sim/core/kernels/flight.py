"""The flight of projectiles, which is the same for weapons' shots and for effects."""

from rts.engine.constants import TICK_RATE
from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, kernel
from rts.engine.pathing.geometry import length
from rts.sim.core.kernels.units import UnitColumns, row_of


@inline
def fly_toward(positions: Floats2, aims: Floats2, i: int, speed: float) -> bool:
    """Move projectile i one tick toward its aim, and return whether it has arrived."""
    dx, dy = aims[i, 0] - positions[i, 0], aims[i, 1] - positions[i, 1]
    distance = length(dx, dy)
    stride = speed / TICK_RATE
    share = min(stride / max(distance, 1e-9), 1.0)
    positions[i, 0] += dx * share
    positions[i, 1] += dy * share
    return distance <= stride


@kernel
def home_in(
    u: UnitColumns, rows: Ints, targets: Ints, speeds: Floats, positions: Floats2, aims: Floats2, has_arrived: Bools
) -> None:
    """Move these projectiles one tick toward their targets. One whose target is gone keeps its last aim."""
    for i in rows:
        j = row_of(u, targets[i])
        if j >= 0:
            aims[i, 0], aims[i, 1] = u.position[j, 0], u.position[j, 1]
        has_arrived[i] = fly_toward(positions, aims, i, speeds[i])
