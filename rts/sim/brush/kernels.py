"""Who is hidden by brush, and from whom."""

from rts.engine.jit.arrays import Ints, Ints2
from rts.engine.jit.compiler import inline, kernel
from rts.sim.core.kernels.units import UnitColumns


@kernel
def find_hidden(u: UnitColumns, patches: Ints2, revealed: int, teams_in: Ints, blind: Ints) -> bool:
    """Give each unit in `blind` a bit for every team that brush hides it from, and return whether it hides any.

    `patches` numbers each tile's patch, with 0 for none. `teams_in` has a place for each patch. It and `blind` start
    as zeros. `revealed` is a mask of states.
    """
    for i in range(len(blind)):
        teams_in[_patch_under(u, patches, i)] |= 1 << u.team[i]
    is_any_hidden = False
    for i in range(len(blind)):
        patch = _patch_under(u, patches, i)
        if patch and u.has_navigation[i] and not u.flying[i] and not u.states[i] & revealed:
            blind[i] = ~(teams_in[patch] | u.attack_exposed_to[i])
            is_any_hidden = True
    return is_any_hidden


@inline
def _patch_under(u: UnitColumns, patches: Ints2, i: int) -> int:
    x = min(max(int(u.position[i, 0]), 0), patches.shape[1] - 1)
    y = min(max(int(u.position[i, 1]), 0), patches.shape[0] - 1)
    return int(patches[y, x])
