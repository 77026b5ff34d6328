"""Things that do not move, as a team last saw them."""

from typing import Self, cast

import numpy as np

from rts.api import arguments
from rts.api.arguments import Index, Where, read_only
from rts.api.selection import Selection, owner_names
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import public_handles
from rts.sim.core.vectors import distances, middle
from rts.sim.core.world import World


def remembered_column(name: str, doc: str = "") -> Array:
    return cast(Array, property(lambda self: read_only(self._known[name]), doc=doc))


class Remembered:
    """What all things have that a team sees or remembers. Each array has a value for each thing."""

    def __init__(self, world: World, known: Array) -> None:
        """`known` has a record for each thing."""
        self._world = world
        self._known = known

    def __len__(self) -> int:
        return len(self._known)

    def __getitem__(self, index: Index) -> Self:
        return type(self)(self._world, self._known.take(arguments.distinct_positions(index, len(self))))

    @property
    def _table_handles(self) -> Array:
        return self._known["handle"].copy()

    @property
    def handle(self) -> Array:
        return read_only(public_handles.of(self._world, self._table_handles))

    position = remembered_column("position")
    in_sight = remembered_column("in_sight")

    @property
    def prefab(self) -> Array:
        return read_only(self._world.catalog.name_of[self._known["kind"]])

    @property
    def owner(self) -> Array:
        """Players' names, and "" for what nobody owns."""
        return owner_names(self._world, self._known["owner"])

    @property
    def center(self) -> Array:
        if not self:
            raise ValueError("an empty selection has no centre; test it with `if` first")
        return read_only(middle(self.position))

    def distance_to(self, where: Where) -> Array:
        return read_only(distances(self._known["position"], arguments.points(self._world, where)))

    def of_type(self, *prefabs: str) -> Self:
        return self[self._world.catalog.among(prefabs)[self._known["kind"]]]

    def within(self, point: Where, radius: float) -> Self:
        return self[self.distance_to(point) <= radius]

    def closest_to(self, point: Where, count: int = 1) -> Self:
        return self[self.distance_to(point).argsort(kind="stable")[: arguments.whole(count, "the count")]]


class KnownStructures(Remembered):
    """Buildings or fields that a team sees or remembers. A remembered one may since have changed or gone."""

    def __contains__(self, other: "KnownStructures | Selection") -> bool:
        """Whether it has all of the other's things, of which there must be some."""
        handles = handles_of(self._world, other)
        return len(handles) > 0 and bool(is_among(handles, self._table_handles).all())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, KnownStructures | Selection):
            return NotImplemented
        return other._world is self._world and set(other.handle.tolist()) == set(self.handle.tolist())

    def __hash__(self) -> int:
        return hash(frozenset(self.handle.tolist()))

    radius = remembered_column("radius")
    health = remembered_column("health_current")
    amount = remembered_column("resource_left", "How much is left in each field.")

    @property
    def velocity(self) -> Array:
        """Zeros, as (n, 2)."""
        return read_only(np.zeros((len(self), 2)))

    @property
    def resource(self) -> Array:
        """The name of the resource in each field."""
        catalog = self._world.catalog
        return read_only(np.array(catalog.resources)[catalog.yields[self._known["kind"]]])


def handles_of(world: World, things: object) -> Array:
    """Check an argument that should be landmarks or a selection of this game, and give the handles for a command."""
    if not isinstance(things, KnownStructures | Selection):
        raise TypeError(f"this should be a selection, not {quote(things)}")
    arguments.require_same_game(world, things)
    return things._table_handles
