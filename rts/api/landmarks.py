"""Things that do not move, as a team last saw them."""

from typing import Any

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.ecs.table import Array
from rts.sim.vectors import lengths
from rts.sim.world import World


def _column(name: str, doc: str = "") -> Any:
    return property(lambda self: read_only(self._known[name]), doc=doc)


class Landmarks:
    """Buildings or fields that a team sees or remembers. A remembered one may since have changed or gone."""

    def __init__(self, world: World, known: Array) -> None:
        self._world, self._known = world, known

    def __len__(self) -> int:
        return len(self._known)

    def __getitem__(self, index: Any) -> "Landmarks":
        return Landmarks(self._world, self._known.take(np.atleast_1d(np.arange(len(self))[index])))

    handle = _column("handle")
    position = _column("position")
    radius = _column("radius")
    health = _column("health_current")
    amount = _column("resource_left", "The credits left in each field.")
    in_sight = _column("in_sight")

    @property
    def prefab(self) -> Array:
        return read_only(self._world.catalog.name_of[self._known["kind"]])

    @property
    def center(self) -> Array:
        if not self:
            raise ValueError("an empty selection has no centre; test it with `if` first")
        return read_only(self.position.sum(axis=0) / len(self))

    def distance_to(self, where: Where) -> Array:
        return read_only(lengths(self.position - arguments.points(self._world, where)))

    def of_type(self, *prefabs: str) -> "Landmarks":
        return self[self._world.catalog.among(prefabs)[self._known["kind"]]]

    def within(self, point: Where, radius: float) -> "Landmarks":
        return self[self.distance_to(point) <= radius]

    def closest_to(self, point: Where, count: int = 1) -> "Landmarks":
        return self[self.distance_to(point).argsort(kind="stable")[: arguments.whole(count, "the count")]]
