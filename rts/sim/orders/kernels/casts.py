"""What outranks an order: being halted or rooted, and having been told to cast."""

from rts.engine.jit.arrays import AnyInts, Ints
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.core.status_bits import CASTING, ROOTED
from rts.sim.movement.modes import ANCHORED, MOVING
from rts.sim.orders.kinds import AI_LAYER, CAST, IS_DIRECT, PLAYER_LAYER


@inline
def _is_told_to_cast(u: UnitColumns, i: int) -> bool:
    given = u.order_kind[i, PLAYER_LAYER]
    return given == CAST or (u.order_kind[i, AI_LAYER] == CAST and not IS_DIRECT[given])


@unchecked_kernel
def list_told_to_cast(u: UnitColumns, spawn_order: Ints, halted: int, found: Ints) -> tuple[int, bool]:
    """List those whose order in force is a cast, and that are in none of the `halted` states.

    Return their number, and whether anyone is casting already.
    """
    count = 0
    states = 0
    for i in spawn_order:
        found[count] = i
        count += _is_told_to_cast(u, i) and not u.states[i] & halted
        states |= u.states[i]
    return count, states & CASTING != 0


@unchecked_kernel
def list_given(u: UnitColumns, spawn_order: Ints, kind: int, found: Ints) -> int:
    """List those whose order from a player or a script is of a kind."""
    count = 0
    for i in spawn_order:
        found[count] = i
        count += u.order_kind[i, PLAYER_LAYER] == kind
    return count


@inline
def _plant(u: UnitColumns, i: int) -> bool:
    u.order_at_work[i] = False
    if u.navigation_move_state[i] == ANCHORED:
        return False
    u.navigation_move_state[i] = ANCHORED
    u.navigation_planned[i, 0] = u.navigation_planned[i, 1] = -1e9
    u.navigation_arrived[i] = False
    return True


@kernel
def plant(u: UnitColumns, rows: AnyInts) -> bool:
    """Anchor units where they stand, and return whether any was not anchored yet."""
    has_changed = False
    for i in rows:
        has_changed |= _plant(u, i)
    return has_changed


@unchecked_kernel
def plant_rooted(u: UnitColumns, size: int) -> bool:
    """`plant` the rooted who were about to walk."""
    has_changed = False
    for i in range(size):
        if u.states[i] & ROOTED and u.navigation_move_state[i] == MOVING:
            has_changed |= _plant(u, i)
    return has_changed


@unchecked_kernel
def list_unhindered(u: UnitColumns, spawn_order: Ints, halted: int, has_skills: bool, found: Ints) -> tuple[int, bool]:
    """List those that can obey, and `plant` those in the `halted` states. Return the number, and `plant`'s answer."""
    count = 0
    has_changed = False
    for i in spawn_order:
        if u.states[i] & halted:
            has_changed |= _plant(u, i)
        elif not (has_skills and _is_told_to_cast(u, i)):
            found[count] = i
            count += 1
    return count, has_changed
