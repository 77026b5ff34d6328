"""Components' settings that have no column, such as text, points and lists. A unit has its prefab's."""

from numbers import Real

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import Component
from rts.engine.ecs.table import Array
from rts.sim.core.world import World


@cached()
def setting_by_kind(world: World, component: type[Component], name: str) -> Array:
    """Each prefab's value. Where there is none, text is "", a number or a point is 0, and anything else is None."""
    parts = [prefab.parts.get(component.key) for prefab in world.catalog.prefabs]
    return _as_array([getattr(part, name) if part else None for part in parts])


def _as_array(values: list[object]) -> Array:
    given = [value for value in values if value is not None]
    blank: object
    if all(isinstance(value, str) for value in given):
        blank = ""
    elif all(isinstance(value, Real) for value in given):
        blank = 0
    elif all(_is_point(value) for value in given):
        blank = (0, 0)
    else:
        return np.fromiter(values, object)
    return np.array([blank if value is None else value for value in values])


def _is_point(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(isinstance(number, Real) for number in value)
