"""Buffs' triggers. They answer the last tick's events, so two that set each other off take turns, and cannot loop."""

import numpy as np

from rts.ecs import chance
from rts.ecs.table import Array
from rts.kernels.codes import EPSILON, TICK_RATE
from rts.sim import nearby
from rts.sim.powers import effect, holding
from rts.sim.powers.definitions import Trigger
from rts.sim.powers.effect import Impacts
from rts.sim.world import World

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
    if not buffs.size or not world.past_events:
        return
    firing = []
    for trigger, index, stacks, held_by in buffs.derived("triggers", lambda: _armed(world)):
        kind, holder, other = _OCCASIONS[trigger.when]
        records = [r for r in world.past_events.of_kind(kind) if not held_by.isdisjoint(r[holder].tolist())]
        if records:
            parties = (np.concatenate([record[name] for record in records]) for name in (holder, other))
            if impacts := _set_off(world, trigger, index, stacks, *parties):
                firing.append((trigger, impacts))
    for trigger, impacts in firing:
        effect.run(world, trigger.effects, impacts)


def _armed(world: World) -> list[tuple[Trigger, int, Array, set[int]]]:
    """Each trigger in play and its place in its buff, with the stacks, by their holders' age, and those holders."""
    buffs = world.buffs
    stacks = holding.in_force(world, world.book.buffs_with("triggers").take(buffs.buff).nonzero()[0])
    stacks = stacks[np.lexsort((buffs.handle[stacks], buffs.target[stacks]))]
    return [
        (trigger, index, stacks[places], set(buffs.target[stacks[places]].tolist()))
        for number, places in effect.groups(buffs.buff[stacks])
        for index, trigger in enumerate(world.book.buffs[number].triggers)
    ]


def _set_off(world: World, trigger: Trigger, index: int, stacks: Array, who: Array, others: Array) -> Impacts | None:
    buffs, units = world.buffs, world.units
    order, held_by = who.argsort(kind="stable"), buffs.target[stacks]
    first = order.take(who.searchsorted(held_by, sorter=order), mode="clip")
    if not len(met := ((who[first] == held_by) & (buffs.ready[stacks, index] <= world.tick + EPSILON)).nonzero()[0]):
        return None
    stacks, others = stacks[met], others[first[met]]
    rows, levels = holding.holders(world, stacks), buffs.level[stacks]
    if trigger.chance != 1:
        keys = world.book.number_of(trigger), units.owner[rows], units.serial[rows], nearby.rank_in_group(held_by[met])
        lucky = chance.uniform(world.seed, "trigger", world.tick, *keys) < effect.at_level(trigger.chance, levels)
        stacks, others, rows, levels = stacks[lucky], others[lucky], rows[lucky], levels[lucky]
    buffs.ready[stacks, index] = world.tick + effect.at_level(trigger.every, levels) * TICK_RATE
    return Impacts.by(world, rows, levels)._replace(target=others, pierces=buffs.pierces[stacks])
