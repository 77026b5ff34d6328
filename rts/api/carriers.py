"""The verbs and readings of transports and garrisons."""

from dataclasses import dataclass

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.morphs import Morphers
from rts.api.selection import Selection, selection_of
from rts.engine.ecs.table import Array
from rts.sim.cargo import commands as cargo_commands
from rts.sim.cargo import holds
from rts.sim.core import public_handles
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World

_NOBODY_SELECTED = CommandResult("Nobody is selected")


@dataclass(frozen=True, eq=False)
class Passengers:
    """Units that are inside others, with a value each, in the order in which they boarded."""

    handle: Array
    prefab: Array
    health: Array
    max_health: Array
    carrier: Array
    """The handle of the unit that it is inside."""

    def __len__(self) -> int:
        return len(self.handle)

    @classmethod
    def of(cls, world: World, places: Array) -> "Passengers":
        table = world.off_map
        return cls(
            public_handles.of(world, table.unit[places]),
            world.catalog.name_of[table.kind[places]],
            table.health_current[places],
            table.health_max[places],
            public_handles.of(world, table.carrier[places]),
        )


class Carriers(Morphers):
    """The part of `Units` that is about boarding and unloading."""

    @property
    def passengers(self) -> Passengers:
        """Those inside these units. They are in no selection until they are out, and only their team knows of them."""
        return Passengers.of(self._world, holds.passengers(self._world, self._private_rows))

    @property
    def cargo_room(self) -> Array:
        """How much each holds when it is full: 0 for those that carry nothing."""
        return read_only(holds.room(self._world, self._rows))

    @property
    def cargo_used(self) -> Array:
        """How much of that its passengers take up."""
        return read_only(holds.room_used(self._world, self._private_rows))

    @property
    def cargo_size(self) -> Array:
        """How much room each would take up as a passenger."""
        return read_only(holds.sizes(self._world)[self._world.units.kind[self._rows]])

    def board(self, carriers: Selection, *, queue: bool = False) -> CommandResult:
        """Walk up to these transports or garrisons, and get in. Each is filled in turn, with the nearest that fit.

        The rest keep their orders. It is refused only if none can go.
        """
        targets = selection_of(self._world, carriers).distinct._table_handles
        if not self:
            return _NOBODY_SELECTED
        issuer = self._issuer_for(carriers)
        return cargo_commands.board(self._world, issuer, self._owned_handles(), targets, bool(queue))

    def check_board(self, carriers: Selection) -> CommandResult:
        """What `board` would answer. It changes nothing."""
        return self._check("board", targets=selection_of(self._world, carriers).distinct._table_handles, queue=False)

    def unload(self, at: Where | None = None, *, only: int | None = None, queue: bool = False) -> CommandResult:
        """Go to a point and let the passengers out; or, with no point, do so on the spot.

        A garrison sends its passengers to the point. `only` is the handle of one passenger, and the rest then stay in.
        """
        if not self:
            return _NOBODY_SELECTED
        point = None if at is None else arguments.destination(self._world, at)
        chosen = None
        if only is not None:
            inside = self._world.off_map.unit[holds.passengers(self._world, self._rows[self._is_owned()])]
            chosen = inside[public_handles.of(self._world, inside) == arguments.whole(only, "a passenger's handle")]
        return cargo_commands.unload(self._world, self._authority, self._owned_handles(), point, chosen, bool(queue))

    def check_unload(self) -> CommandResult:
        """What `unload` would answer. It changes nothing."""
        return self._check("unload", point=None, only=None, queue=False)
