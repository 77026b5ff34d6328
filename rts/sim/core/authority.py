"""Who is asking. It decides what a selection shows, and which commands are accepted."""

from typing import NamedTuple

from rts.sim.orders.kinds import AI_LAYER, PLAYER_LAYER


class Authority(NamedTuple):
    """A player, the scenario, or the units' own brains."""

    player: int | None  # a player sees through the fog of war, and orders only its own
    layer: int  # the layer that its orders go to


SCENARIO = Authority(None, PLAYER_LAYER)
OWN_BRAIN = Authority(None, AI_LAYER)
