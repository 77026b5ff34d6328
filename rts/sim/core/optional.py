"""Finding the units that have an optional component, whose name a script's own component may have taken."""

from rts.engine.ecs.component import Component
from rts.engine.ecs.table import Array
from rts.sim.core.world import NO_ROWS, World


def rows_having(world: World, component: type[Component]) -> Array:
    """The rows, oldest first. There are none where the component has given way to a script's."""
    column = world.catalog.flag_of(component)
    return world.units.having(column) if column else NO_ROWS
