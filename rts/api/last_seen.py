"""Enemy units, as a team last saw them."""

from rts.api.arguments import read_only
from rts.api.known_structures import Remembered, remembered_column
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array


class SeenUnits(Remembered):
    """The enemy units that a team sees or remembers. One that is out of sight may since have moved or died."""

    velocity = remembered_column("velocity", "Tiles a second, as (n, 2), when each was last seen.")
    health = remembered_column("health")
    attack_damage = remembered_column("attack_damage")
    armour = remembered_column("armour")

    @property
    def age(self) -> Array:
        """Seconds since each was last seen: 0 for those in sight."""
        return read_only(self._known["age"] / TICK_RATE)
