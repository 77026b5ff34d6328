"""What becomes of a unit's powers when it dies, is removed or changes hands.

A hero that is to come back waits off the map, with the columns that survive death. It keeps its skills.
"""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.abilities import effect, states, tables
from rts.sim.abilities.buffs import schedule_on_remove
from rts.sim.abilities.effect import Impacts
from rts.sim.core import off_map
from rts.sim.core.constants import NO_ONE
from rts.sim.core.world import World


def die(world: World, rows: Array) -> None:
    units = world.units
    buffs = world.buffs
    if buffs.size and len(stacks := tables.stacks_on(world, rows)):
        last_words = tables.in_force(world, stacks[world.ability_catalog.buffs_with("on_death")[buffs.buff[stacks]]])
        for number, places in effect.groups(buffs.buff[last_words]):
            at = units.position[tables.holders(world, last_words[places])]
            impacts = Impacts.kept_in(buffs, last_words[places], at)
            effect.schedule(world, world.ability_catalog.buffs[number], impacts, seconds=0.0)
        schedule_on_remove(world, stacks)
        buffs.remove(stacks)
    is_gone = np.zeros(len(units) + 1, bool)  # the last is for those that are off the map
    is_gone[rows] = True
    if world.shoves.size:
        world.shoves.remove(is_gone[units.rows_of(world.shoves.unit)].nonzero()[0])
    if len(heroes := rows[units.hero_respawn[rows] > 0]):
        wait = units.hero_respawn[heroes] + units.hero_respawn_growth[heroes] * (units.hero_level[heroes] - 1)
        off_map.keep_fallen(world, heroes, world.tick + wait * TICK_RATE)
        is_gone[heroes] = False
    if world.skills.size:
        world.skills.remove(is_gone[units.rows_of(world.skills.unit)].nonzero()[0])


def erase(world: World, rows: Array) -> None:
    """These units go without dying, so their buffs' `on_death` does not land, and heroes do not come back."""
    handles = world.units.handle[rows]
    stacks = tables.stacks_on(world, rows)
    schedule_on_remove(world, stacks)
    world.buffs.remove(stacks)
    for table in (world.shoves, world.skills):
        table.remove(np.flatnonzero(is_among(table.unit, handles)))


def change_hands(world: World, rows: Array, player: int) -> None:
    """When units change owner, the buffs that they gave themselves change owner too."""
    buffs = world.buffs
    stacks = tables.stacks_on(world, rows)
    buffs.owner[stacks[(buffs.source[stacks] == buffs.target[stacks]) | (buffs.source[stacks] == NOBODY)]] = player
    world.units.seen_by[rows[world.units.states[rows] & states.HIDDEN != 0]] = NO_ONE
