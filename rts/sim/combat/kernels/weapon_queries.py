"""What weapons would do to their victims. Nothing here changes a unit."""

from rts.engine.jit.arrays import Bools, Floats, Floats2, ReadInts
from rts.engine.jit.compiler import kernel
from rts.sim.combat.kernels.damage import weapon_damage, weapon_factor
from rts.sim.core.kernels.units import UnitColumns


@kernel
def find_factors(
    u: UnitColumns, attackers: ReadInts, victims: ReadInts, bonus: Floats2, has_effects: Bools, factors: Floats
) -> None:
    """Each attacker's damage factor against its victim, or 0 where the victim is immune or either is -1."""
    for pair in range(len(factors)):
        i, j = attackers[pair], victims[pair]
        is_of_use = min(i, j) >= 0 and weapon_factor(u, i, j, bonus, has_effects) > 0
        factors[pair] = bonus[u.kind[i], u.kind[j]] if is_of_use else 0.0


@kernel
def find_weapon_damage(u: UnitColumns, attackers: ReadInts, victims: ReadInts, bonus: Floats2, amounts: Floats) -> None:
    """The health that one hit of each attacker's weapon would take from its victim, before shields."""
    for pair in range(len(amounts)):
        amounts[pair] = weapon_damage(u, attackers[pair], victims[pair], bonus)
