"""The kinds of order, the layers that orders go to, and stances.

A kind's code is its place in `KINDS`, and saves hold it, so a new kind goes at the end. Codes mean nothing else: the
rules ask a kind's flags.
"""

from typing import NamedTuple

import numpy as np

# A unit has one order on each layer: from a player or a script, and from its own brain.
PLAYER_LAYER = 0
AI_LAYER = 1


class OrderKind(NamedTuple):
    name: str
    is_direct: bool = False
    """It silences the unit's brain, which may interrupt any other kind."""
    is_walk: bool = False
    """It ends, or turns round, at its point."""
    is_chore: bool = False
    """A worker walks up to a square, and works there."""


KINDS: list[OrderKind] = []


def _add(kind: OrderKind) -> int:
    KINDS.append(kind)
    return len(KINDS) - 1


NO_ORDER = _add(OrderKind("idle"))
ATTACK_MOVE = _add(OrderKind("attack_move", is_walk=True))
PATROL = _add(OrderKind("patrol", is_walk=True))
ESCORT = _add(OrderKind("escort"))  # keep behind a unit that can fight
MOVE = _add(OrderKind("move", is_direct=True, is_walk=True))
ATTACK = _add(OrderKind("attack", is_direct=True))
FOLLOW = _add(OrderKind("follow", is_direct=True))
HOLD = _add(OrderKind("hold", is_direct=True))
ENGAGE = _add(OrderKind("engage", is_direct=True))  # a brain's: fight as far as the stance allows
FOCUS = _add(OrderKind("focus", is_direct=True))  # a brain's: engage a target of its own choosing
GATHER = _add(OrderKind("gather", is_direct=True, is_chore=True))
BUILD = _add(OrderKind("build", is_direct=True, is_chore=True))
REPAIR = _add(OrderKind("repair", is_direct=True, is_chore=True))
CAST = _add(OrderKind("cast", is_direct=True))  # `rts.sim.abilities.casting` carries it out
UPGRADE = _add(OrderKind("upgrade", is_direct=True))  # `rts.sim.morphing.queued_upgrades` starts it
BOARD = _add(OrderKind("board", is_direct=True))  # `rts.sim.cargo.boarding` finishes these three
UNLOAD = _add(OrderKind("unload", is_direct=True))
LOAD = _add(OrderKind("load", is_direct=True))  # a carrier waits for those who are on their way to it

# The table's columns, which numpy and kernels index by code
IS_DIRECT = np.array([kind.is_direct for kind in KINDS])
IS_WALK = np.array([kind.is_walk for kind in KINDS])
IS_CHORE = np.array([kind.is_chore for kind in KINDS])

# Stances: how far a unit with no order goes for a fight
AUTO, AGGRESSIVE, DEFENSIVE, STAND, PASSIVE = range(5)
