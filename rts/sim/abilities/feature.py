"""Abilities, buffs, and the effects that both are made of."""

from rts.engine.ecs.table import Array
from rts.sim.abilities import area_effects, death, displacement, mitigation, skills, unit_effects
from rts.sim.abilities.definitions import Caster
from rts.sim.abilities.effect import DelayedEffect
from rts.sim.abilities.states import StatusFlags
from rts.sim.abilities.tables import Skill, Stack
from rts.sim.core.features import Feature
from rts.sim.core.world import World


def _grant_abilities(world: World, rows: Array, is_new: bool) -> None:
    kind = int(world.units.kind[rows[0]])
    if is_new and world.catalog.has_powers[kind]:
        skills.grant_abilities(world, rows, kind)


def _absorb(world: World, victims: Array, amounts: Array) -> None:
    if world.buffs.size:
        mitigation.absorb(world, victims, amounts)


def _die(world: World, rows: Array) -> None:
    if world.has_powers:
        death.die(world, rows)


ABILITIES = Feature(
    components=(Caster,),
    effects=(
        unit_effects.Damage,
        unit_effects.Heal,
        unit_effects.Mana,
        unit_effects.Buff,
        unit_effects.Dispel,
        unit_effects.Interrupt,
        unit_effects.Summon,
        area_effects.Area,
        area_effects.Line,
        area_effects.Chain,
        area_effects.Delay,
        area_effects.Projectile,
        displacement.Dash,
        displacement.Charge,
        displacement.Knockback,
        displacement.Pull,
    ),
    unit_state={StatusFlags: ""},
    tables={
        "skills": Skill,
        "buffs": Stack,
        "pending": DelayedEffect,
        "shoves": displacement.ForcedMove,
        "brushes": displacement.ForcedMoveHit,
    },
    on_spawn=_grant_abilities,
    modify_damage=_absorb,
    on_remove=_die,
    on_change_owner=death.change_hands,
)
