"""Which abilities a unit has, and at what level."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import buffs, tables
from rts.sim.abilities.effect import Impacts
from rts.sim.core.world import World


def grant_abilities(world: World, rows: Array, kind: int) -> None:
    """Give new units of one kind what their prefab says."""
    world.bring_in_abilities()
    prefab = world.catalog.prefabs[kind]
    world.units.hero_home[rows] = world.units.position[rows]
    if prefab.caster:
        for name in prefab.caster.abilities:
            set_level(world, rows, world.ability_catalog.ability(name), 0 if prefab.hero else prefab.caster.level)


def set_level(world: World, rows: Array, ability: int, levels: int | Array, *, owned: bool = True) -> None:
    """Give an ability, change its level or take it away. Its passive buff follows, and a lost toggle goes off."""
    skills = buffs.make_skills(world, rows, ability)
    definition = world.ability_catalog.abilities[ability]
    levels = np.minimum(np.broadcast_to(levels, len(rows)), definition.levels)
    world.skills.learnt[skills] = levels
    world.skills.owned[skills] = owned
    if definition.toggle:
        buffs.remove(world, tables.own_stacks(world, rows[levels == 0], world.ability_catalog.buff(definition.toggle)))
    if definition.passive:
        buff = world.ability_catalog.buff(definition.passive)
        stacks = tables.stacks_on(world, rows, buff)
        own = stacks[world.buffs.source[stacks] == world.buffs.target[stacks]]
        buffs.schedule_on_remove(world, tables.among(world, rows[levels == 0], own))
        buffs.remove_quietly(world, own)
        impacts = Impacts.by(world, rows[levels > 0], levels[levels > 0], definition.pierces_immunity)
        buffs.give(world, buff, impacts, np.inf)


def held_by(world: World, rows: Array) -> list[int]:
    """The abilities that any of these units has or can learn, in the order in which they came."""
    skills = world.skills
    theirs = skills.spawn_order[is_among(skills.unit[skills.spawn_order], world.units.handle[rows])]
    return list(dict.fromkeys(skills.ability[theirs[skills.owned[theirs] | (skills.lent[theirs] > 0)]].tolist()))
