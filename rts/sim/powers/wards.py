"""What stands between a hit and a unit's health, after armour: its states, and then its shields."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rts.ecs.table import Array
from rts.kernels import hits
from rts.kernels.codes import EPSILON, MAGICAL
from rts.sim import nearby
from rts.sim.powers import holding
from rts.sim.powers.effect import groups
from rts.sim.powers.states import MAGIC_IMMUNE, UNHURT
from rts.sim.world import World


def is_proof(world: World, rows: Array, codes: Array) -> Array:
    """Whether each unit takes nothing from a kind of damage."""
    return world.units.states[rows] & np.where(codes == MAGICAL, UNHURT | MAGIC_IMMUNE, UNHURT) != 0


def landing(world: World, rows: Array, blows: Mapping[int, Array], pierces: Any) -> Array:
    """The health that each unit would lose to amounts of several kinds of damage at once."""
    units, buffs, lost = world.units, world.buffs, np.zeros(len(rows))
    now = units.states.take(rows)
    for code, amounts in blows.items():
        if np.count_nonzero(amounts):
            amounts = amounts * ((now & MAGIC_IMMUNE == 0) | pierces) if code == MAGICAL else amounts.copy()
            hits.reduce_amounts(world.columns, rows, amounts, np.full(len(rows), code))
            lost += amounts
    if len(shields := buffs.shield.nonzero()[0]):
        lost = np.maximum(lost - holding.total(world, rows, shields, buffs.shield[shields]), 0.0)
    return lost * (units.has_health.take(rows) & (now & UNHURT == 0))


def soften(world: World, victims: Array, amounts: Array, codes: Array) -> None:
    """Lessen these hits, in place. Shields are used up oldest first, and all of a unit's hits share in them."""
    buffs = world.buffs
    if np.count_nonzero(world.units.states.take(victims)):
        amounts[is_proof(world, victims, codes) & (amounts > 0)] = 0.0
    if not len(shields := (buffs.shield > 0).nonzero()[0]):
        return
    harm = np.bincount(victims, np.maximum(amounts, 0.0), len(world.units))
    if not len(shields := holding.among(world, victims[amounts > 0], shields)):
        return
    left, rows = harm.copy(), holding.holders(world, shields)
    if np.bincount(rows).max() == 1:
        turns = np.zeros(len(rows), np.int64)
    else:
        order = np.lexsort((buffs.handle[shields], rows))
        shields, rows, turns = shields[order], rows[order], nearby.rank_in_group(rows[order])
    for _, places in groups(turns):
        stacks, theirs = shields[places], rows[places]
        absorbed = np.minimum(buffs.shield[stacks], left[theirs])
        buffs.shield[stacks] -= absorbed
        left[theirs] -= absorbed
    softened = ((amounts > 0) & (left[victims] < harm[victims])).nonzero()[0]
    amounts[softened] = amounts[softened] / harm[victims[softened]] * left[victims[softened]]
    if len(broken := shields[buffs.shield[shields] <= EPSILON]):
        buffs.ends[broken] = world.tick
        buffs.forget("soonest")
