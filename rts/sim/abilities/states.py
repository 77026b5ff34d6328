"""What can be the matter with a unit, as bits of one column, and whom effects can touch."""

from typing import Literal, get_args

import numpy as np

from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.core import status_bits
from rts.sim.core.kernels import unit_queries
from rts.sim.core.status_bits import CASTING as CASTING
from rts.sim.core.status_bits import CHANNELLING as CHANNELLING
from rts.sim.core.status_bits import DISARMED as DISARMED
from rts.sim.core.status_bits import DISPLACED as DISPLACED
from rts.sim.core.status_bits import HIDDEN as HIDDEN
from rts.sim.core.status_bits import INVULNERABLE as INVULNERABLE
from rts.sim.core.status_bits import MAGIC_IMMUNE as MAGIC_IMMUNE
from rts.sim.core.status_bits import MORPHING as MORPHING
from rts.sim.core.status_bits import ROOTED as ROOTED
from rts.sim.core.status_bits import SILENCED as SILENCED
from rts.sim.core.status_bits import STUNNED as STUNNED
from rts.sim.core.status_bits import UNHURT as UNHURT
from rts.sim.core.world import World
from rts.sim.orders.kernels import casts

State = Literal[
    "stunned", "silenced", "rooted", "disarmed", "magic_immune", "invulnerable", "hidden", "cloaked", "revealed"
]
Side = Literal["enemies", "allies", "all"]

BITS: dict[str, int] = {name: getattr(status_bits, name.upper()) for name in get_args(State)}
FROM_BUFFS = sum(BITS.values())
HALTED = STUNNED | DISPLACED | CASTING | MORPHING
"""Such a unit neither obeys nor shoots. Its orders wait."""
AFFECTS_SIGHT = HIDDEN | status_bits.CLOAKED | status_bits.REVEALED
MUTED = STUNNED | SILENCED | DISPLACED


class StatusFlags(Schema):
    """Every unit's column."""

    states: int = saved(0, "a bit for each state")


def lacking(world: World, rows: Array, states: int) -> Array:
    """Those of the rows that are in none of these states."""
    return rows[world.units.states.take(rows) & states == 0]


def rows_in(world: World, states: int) -> Array:
    """The rows, in order, of the units that are in any of these states."""
    rows = np.empty(world.units.size, np.int64)
    return rows[: unit_queries.list_in_states(world.columns, len(rows), states, rows)]


def plant(world: World, rows: Array) -> None:
    """Anchor units where they stand. Any walk that they resume is planned again."""
    if casts.plant(world.columns, rows):
        world.movement_asleep = False
