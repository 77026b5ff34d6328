"""Abilities, buffs, and the effects that both are made of."""

from functools import partial

from rts.engine.ecs.table import Array
from rts.sim.abilities import area_effects, death, displacement, mitigation, skills, stowing, unit_effects, unlocking
from rts.sim.abilities.definitions import Caster
from rts.sim.abilities.effect import DelayedEffect
from rts.sim.abilities.stat_modifiers import apply_buffs
from rts.sim.abilities.states import StatusFlags
from rts.sim.abilities.tables import Skill, Stack
from rts.sim.core import off_map
from rts.sim.core.features import Feature
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World


def _on_spawn(world: World, rows: Array, is_new: bool) -> None:
    kind = int(world.units.kind[rows[0]])
    if not is_new:
        stowing.unstow(world, rows)
    elif world.catalog.uses_abilities[kind]:
        skills.grant_abilities(world, rows, kind)
    unlocking.grant(world, rows)


def _on_change_owner(world: World, rows: Array, player: int) -> FollowUp:
    death.change_hands(world, rows, player)
    return partial(unlocking.review, world, rows, world.units.owner[rows], world.units.kind[rows])


def _absorb(world: World, victims: Array, amounts: Array) -> None:
    if world.buffs.size:
        mitigation.absorb(world, victims, amounts)


def _on_remove(world: World, rows: Array) -> None:
    if not world.uses_abilities:
        return
    if off_map.is_leaving(world, rows):
        stowing.stow(world, rows)
    elif world.is_erasing:
        death.erase(world, rows)
    else:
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
        unit_effects.Remove,
        area_effects.Area,
        area_effects.Line,
        area_effects.Chain,
        area_effects.Delay,
        area_effects.Telegraph,
        area_effects.Projectile,
        displacement.Dash,
        displacement.Leap,
        displacement.Charge,
        displacement.Knockback,
        displacement.Pull,
    ),
    unit_state={StatusFlags: ""},
    left_behind=("states",),
    tables={
        "skills": Skill,
        "buffs": Stack,
        stowing.TABLE: Stack,
        "pending": DelayedEffect,
        "shoves": displacement.ForcedMove,
        "brushes": displacement.ForcedMoveHit,
    },
    on_spawn=_on_spawn,
    modify_damage=_absorb,
    modify_stats=apply_buffs,
    on_remove=_on_remove,
    on_change_owner=_on_change_owner,
)
