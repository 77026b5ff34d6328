"""The values that a saved field can hold, which follow from its declaration and from the match."""

import math
from collections.abc import Callable

from rts.engine.ecs.component import StoredDefault
from rts.engine.ecs.schema import Field
from rts.sim.core.world import World
from rts.sim.orders.kinds import KINDS

LIST_LENGTHS: dict[str, Callable[[World], int]] = {
    "prefabs": lambda world: len(world.catalog.prefabs),
    "items": lambda world: len(world.catalog.names),
    "resources": lambda world: len(world.catalog.resources),
    "abilities": lambda world: len(world.ability_catalog.abilities),
    "buffs": lambda world: len(world.ability_catalog.buffs),
    "item_kinds": lambda world: len(world.scene.items),
    "players": lambda world: len(world.team_of),  # the last is the nobody who owns the resources
    "teams": lambda world: len(world.teams) + 1,  # and that one's team
    "tags": lambda world: len(world.tags),
    "waves": lambda world: world.waves.wave + 1,  # they count from 1, and 0 is none
    "orders": lambda world: len(KINDS),
}
"""The lists that `saved(indexes=...)` can name."""


def limits(world: World, field: Field) -> tuple[float, float] | None:
    """The least and the most of a saved field, or None if it declares no range."""
    if not field.is_saved:
        return None
    least = -math.inf if field.least is None else field.least
    most = math.inf if field.most is None else field.most
    if field.indexes is not None:
        least = field.least or 0
        most = min(most, LIST_LENGTHS[field.indexes](world) - 1)
    if field.bits < StoredDefault.bits:
        least = max(least, -(2 ** (field.bits - 1)))
        most = min(most, 2 ** (field.bits - 1) - 1)
    elif field.least is None and field.most is None and field.indexes is None:
        return None
    return least, most
