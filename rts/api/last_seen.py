"""Enemy units, as a team last saw them."""

import numpy as np

from rts.api import arguments
from rts.api.arguments import Index, read_only
from rts.api.known_structures import Remembered, remembered_column
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.world import World


class SeenUnits(Remembered):
    """The enemy units that a team sees or remembers. One that is out of sight may since have moved or died."""

    def __init__(self, world: World, known: dict[str, Array], tick: int) -> None:
        self._world = world
        self._known = known
        self._tick = tick

    def __getitem__(self, index: Index) -> "SeenUnits":
        picked = arguments.distinct_positions(index, len(self))
        return SeenUnits(
            self._world, {name: values.take(picked, 0) for name, values in self._known.items()}, self._tick
        )

    @property
    def _table_handles(self) -> Array:
        return self._known["unit"].copy()

    velocity = remembered_column("velocity", "Tiles a second, as (n, 2), when each was last seen.")
    health = remembered_column("health")
    attack_damage = remembered_column("attack_damage")
    armour = remembered_column("armour")

    @property
    def age(self) -> Array:
        """Seconds since each was last seen: 0 for those in sight."""
        return read_only(np.subtract(self._tick, self._known["tick"]) / TICK_RATE)
