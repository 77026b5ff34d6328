"""Turning a unit's action into an order."""

from rts.ai.policies.layout import FIRST_ATTACK, MOVES, STOP
from rts.engine.ecs.handles import NOBODY
from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints, Ints2, ReadBools2
from rts.engine.jit.compiler import unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.orders.kinds import ATTACK, HOLD, MOVE


@unchecked_kernel
def make_orders(
    u: UnitColumns,
    handles: Ints,
    actions: Ints,
    enemies: Ints2,
    corner: Floats,
    ground: ReadBools2,
    turned: Bools,
    seconds: float,
    kinds: Ints,
    targets: Ints,
    points: Floats2,
) -> None:
    """Write an order for each allowed action. A move's point lies far enough to last for so many seconds.

    Every point is kept on the `ground`, which starts at the `corner`.
    """
    for n in range(len(handles)):
        i = row_of(u, handles[n])
        action = actions[n]
        j = row_of(u, enemies[n, action - FIRST_ATTACK]) if action >= FIRST_ATTACK else -1
        kinds[n] = HOLD
        targets[n] = NOBODY
        points[n, 0] = points[n, 1] = 0.0
        if i >= 0 and action < STOP:
            kinds[n] = MOVE
            way = (-1.0 if turned[u.owner[i]] else 1.0) * (u.navigation_speed[i] * seconds + 2 * u.radius[i])
            points[n, 0] = u.position[i, 0] + way * MOVES[action, 0]
            points[n, 1] = u.position[i, 1] + way * MOVES[action, 1]
        elif j >= 0:
            kinds[n] = ATTACK
            targets[n] = u.handle[j]
            points[n, 0], points[n, 1] = u.position[j, 0], u.position[j, 1]
        if i >= 0:
            for axis in range(2):
                least, most = corner[axis] + u.radius[i], corner[axis] + ground.shape[1 - axis] - u.radius[i]
                points[n, axis] = min(max(points[n, axis], least), most)
