"""The one rule for how much of a hit lands. Real hits, the choice of targets and every prediction go through it.

Shields come after it, in `rts.sim.abilities.mitigation`.
"""

from rts.engine.jit.arrays import Bools, Floats, Floats2, Ints
from rts.engine.jit.compiler import inline, kernel
from rts.sim.combat.damage_kinds import HEALING, MAGICAL, PHYSICAL
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.core.status_bits import MAGIC_IMMUNE, UNHURT

PIERCING = HEALING + 1
"""A kind of damage: magical, but magic immunity does not stop it."""

_ARMOUR_FACTOR = 0.06
_LIGHT_PROTECTION = 0.5  # armour or resistance that lets this share through does not sway the choice of a target


@inline
def protected(amount: float, code: int, armour: float, resistance: float) -> float:
    if code == PHYSICAL:
        return amount / (1 + _ARMOUR_FACTOR * armour)
    if code == MAGICAL or code == PIERCING:
        return amount * (1 - resistance)
    return amount


@inline
def mitigated(u: UnitColumns, j: int, amount: float, code: int) -> float:
    """The health that a hit takes after immunity, armour and resistance. It is negative for healing."""
    if code == HEALING:
        return -amount
    if u.states[j] & UNHURT or (code == MAGICAL and u.states[j] & MAGIC_IMMUNE):
        return 0.0
    return protected(amount, code, u.health_armour[j], u.health_magic_resistance[j])


@inline
def weapon_damage(u: UnitColumns, i: int, j: int, bonus: Floats2) -> float:
    """The health that one hit of i's weapon takes from j. `bonus` is the factor by attacker's and victim's kind."""
    return mitigated(u, j, u.attack_damage[i] * bonus[u.kind[i], u.kind[j]], u.attack_damage_code[i])


@inline
def weapon_factor(u: UnitColumns, i: int, j: int, bonus: Floats2, has_effects: Bools) -> float:
    """How well i's weapon suits j: its bonus, lessened by heavy protection, and 0 if it would do nothing at all.

    `has_effects` says by kind whether a weapon brings effects, which are worth landing even where its damage is not.
    """
    share = mitigated(u, j, 1.0, u.attack_damage_code[i])
    if has_effects[u.kind[i]] and (share == 0 or u.attack_damage[i] == 0):
        share = 0.0 if u.states[j] & (UNHURT | MAGIC_IMMUNE) else 1.0
    return bonus[u.kind[i], u.kind[j]] * (1.0 if share >= _LIGHT_PROTECTION else share)


@kernel
def mitigate(u: UnitColumns, victims: Ints, amounts: Floats, codes: Ints) -> None:
    """Turn each amount into the health that it would take."""
    for hit in range(len(victims)):
        amounts[hit] = mitigated(u, victims[hit], amounts[hit], codes[hit])


@kernel
def after_protection(amount: float, code: int, armour: float, resistance: float) -> float:
    """The health that a hit would take from a unit with these stats and no immunity."""
    return protected(amount, code, armour, resistance)
