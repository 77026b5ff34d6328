"""Things that do not move, as a team last saw them."""

from typing import cast

import numpy as np

from rts.api import arguments
from rts.api.arguments import Index, Where, read_only
from rts.api.selection import Selection
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.sim.core import public_handles
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World


def _column(name: str, doc: str = "") -> Array:
    return cast(Array, property(lambda self: read_only(self._known[name]), doc=doc))


class KnownStructures:
    """Buildings or fields that a team sees or remembers. A remembered one may since have changed or gone."""

    def __init__(self, world: World, known: Array) -> None:
        self._world, self._known = world, known

    def __len__(self) -> int:
        return len(self._known)

    def __contains__(self, other: "KnownStructures | Selection") -> bool:
        """Whether it has all of the other's things, of which there must be some."""
        handles = handles_of(self._world, other)
        return len(handles) > 0 and bool(np.isin(handles, self._table_handles).all())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, KnownStructures | Selection):
            return NotImplemented
        return other._world is self._world and set(other.handle.tolist()) == set(self.handle.tolist())

    def __hash__(self) -> int:
        return hash(frozenset(self.handle.tolist()))

    def __getitem__(self, index: Index) -> "KnownStructures":
        return KnownStructures(self._world, self._known.take(arguments.distinct_positions(index, len(self))))

    @property
    def handle(self) -> Array:
        return read_only(public_handles.of(self._world, self._table_handles))

    @property
    def _table_handles(self) -> Array:
        return self._known["handle"].copy()

    position = _column("position")
    radius = _column("radius")
    health = _column("health_current")
    amount = _column("resource_left", "How much is left in each field.")
    in_sight = _column("in_sight")

    @property
    def prefab(self) -> Array:
        return read_only(self._world.catalog.name_of[self._known["kind"]])

    @property
    def resource(self) -> Array:
        """The name of the resource in each field."""
        catalog = self._world.catalog
        return read_only(np.array(catalog.resources)[catalog.yields[self._known["kind"]]])

    @property
    def center(self) -> Array:
        if not self:
            raise ValueError("an empty selection has no centre; test it with `if` first")
        return read_only(self.position.sum(axis=0) / len(self))

    def distance_to(self, where: Where) -> Array:
        return read_only(lengths(self.position - arguments.points(self._world, where)))

    def of_type(self, *prefabs: str) -> "KnownStructures":
        return self[self._world.catalog.among(prefabs)[self._known["kind"]]]

    def within(self, point: Where, radius: float) -> "KnownStructures":
        return self[self.distance_to(point) <= radius]

    def closest_to(self, point: Where, count: int = 1) -> "KnownStructures":
        return self[self.distance_to(point).argsort(kind="stable")[: arguments.whole(count, "the count")]]


def handles_of(world: World, things: object) -> Array:
    """Check an argument that should be landmarks or a selection of this game, and give the handles for a command."""
    if not isinstance(things, KnownStructures | Selection):
        raise TypeError(f"this should be a selection, not {quote(things)}")
    arguments.require_same_game(world, things)
    return things._table_handles
