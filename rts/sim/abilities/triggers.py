"""Buffs' triggers. They answer the last tick's events, so two that set each other off take turns, and cannot loop."""

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import effect, tables
from rts.sim.abilities.definitions import Trigger
from rts.sim.abilities.effect import Impacts
from rts.sim.core import nearby
from rts.sim.core.world import World

# For each `when`: the kind of event, its detail that names the holder, and the one that names the other party.
_OCCASIONS = {
    "damaged": ("damaged", "handle", "source"),
    "attacked": ("shot", "target", "handle"),
    "attacks": ("shot", "handle", "target"),
    "casts": ("cast", "handle", "target"),
    "kills": ("died", "source", "handle"),
}


def fire(world: World) -> None:
    buffs = world.buffs
    if not buffs.size or not world.past_events.entries:
        return
    firing = []
    for trigger, index, stacks, held_by in _armed(world):
        kind, holder, other = _OCCASIONS[trigger.when]
        if world.past_events.mentions(kind, holder, held_by):
            records = [r for r in world.past_events.of_kind(kind) if not held_by.isdisjoint(r[holder].tolist())]
            parties = (np.concatenate([record[name] for record in records]) for name in (holder, other))
            if impacts := _set_off(world, trigger, index, stacks, *parties):
                firing.append((trigger, impacts))
    for trigger, impacts in firing:
        effect.run(world, trigger.effects, impacts)


@cached("buffs.version")
def _armed(world: World) -> list[tuple[Trigger, int, Array, set[int]]]:
    """Each active trigger, its index in its buff, the stacks that have it (oldest holder first), and their holders."""
    buffs = world.buffs
    stacks = tables.in_force(world, world.ability_catalog.buffs_with("triggers").take(buffs.buff).nonzero()[0])
    stacks = stacks[np.lexsort((buffs.handle[stacks], buffs.target[stacks]))]
    return [
        (trigger, index, stacks[places], set(buffs.target[stacks[places]].tolist()))
        for number, places in effect.groups(buffs.buff[stacks])
        for index, trigger in enumerate(world.ability_catalog.buffs[number].triggers)
    ]


def _set_off(world: World, trigger: Trigger, index: int, stacks: Array, who: Array, others: Array) -> Impacts | None:
    buffs = world.buffs
    units = world.units
    stacks = stacks[buffs.ready[stacks, index] <= world.tick + EPSILON]
    if trigger.every or trigger.spreads_effects:  # areas that answered each other's every hit would multiply
        who, firsts = np.unique(who, return_index=True)
        others = others[firsts]
    else:
        who, others = np.array(sorted(set(zip(who.tolist(), others.tolist(), strict=True)))).T
    starts = who.searchsorted(buffs.target[stacks])
    counts = who.searchsorted(buffs.target[stacks], side="right") - starts
    if not len(met := np.arange(len(stacks)).repeat(counts)):
        return None
    stacks = stacks[met]
    others = others[starts[met] + nearby.rank_in_group(met)]
    rows = tables.holders(world, stacks)
    levels = buffs.level[stacks]
    if trigger.chance != 1:
        turns = nearby.rank_in_group(buffs.target[stacks])
        keys = world.ability_catalog.number_of(trigger), units.owner[rows], units.owner_spawn_index[rows], turns
        lucky = rng.uniform(world.seed, "trigger", world.tick, *keys) < effect.at_level(trigger.chance, levels)
        stacks = stacks[lucky]
        others = others[lucky]
        rows = rows[lucky]
        levels = levels[lucky]
    buffs.ready[stacks, index] = world.tick + effect.at_level(trigger.every, levels) * TICK_RATE
    return Impacts.by(world, rows, levels)._replace(target=others, pierces=buffs.pierces[stacks])
