"""The verbs that change what a unit is or where it is: upgrading, selling, morphing and teleporting."""

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.heroes import Heroes
from rts.engine.ecs.table import Array
from rts.sim.core import commands
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.result import CommandResult
from rts.sim.economy import commands as economy_commands
from rts.sim.economy import selling
from rts.sim.morphing import commands as morph_commands
from rts.sim.morphing import packing, upgrades

_NOBODY_SELECTED = CommandResult("Nobody is selected")


class Morphers(Heroes):
    @property
    def upgrades(self) -> list[str]:
        """The prefabs that any of them can be told to become, whether or not that can be paid for."""
        kinds = np.unique(self._world.units.kind[self._rows]).tolist()
        return list(dict.fromkeys(name for kind in kinds for name in upgrades.choices(self._world.catalog, kind)))

    @property
    def can_move(self) -> Array:
        """Whether each would obey `move`: it has a speed, or it is deployed and would pack up."""
        world = self._world
        return arguments.read_only((self.speed > 0) | (packing.packed_kinds(world)[world.units.kind[self._rows]] >= 0))

    def upgrade(self, prefab: str, *, queue: bool = False) -> CommandResult:
        """Have as many as can be paid for become a prefab that their `morph` lists. `cancel` gives the price back.

        Until the time is up they neither move nor shoot, and their orders wait. It is refused only if none can start.
        With `queue`, it follows their other orders, their construction and their upgrades, and is paid for then.
        """
        kind = self._world.catalog.kind(prefab)
        if not self:
            return _NOBODY_SELECTED
        order = morph_commands.queue_upgrade if queue else morph_commands.upgrade
        return order(self._world, self._authority, self._owned_handles(), kind)

    def check_upgrade(self, prefab: str) -> CommandResult:
        """What `upgrade` would answer. It changes nothing."""
        return self._check("upgrade", kind=self._world.catalog.kind(prefab))

    def sell(self) -> CommandResult:
        """Remove those whose `cost` has `sell`, for that share of all that was paid for them. It is no loss."""
        if not self:
            return _NOBODY_SELECTED
        return economy_commands.sell(self._world, self._authority, self._owned_handles())

    def check_sell(self) -> CommandResult:
        """What `sell` would answer. It changes nothing."""
        return self._check("sell")

    @property
    def sell_value(self) -> dict[str, float]:
        """By resource, what `sell` would fetch for them all together."""
        world = self._world
        totals = selling.proceeds(world, selling.for_sale(world, self._rows[self._is_owned()])).sum(axis=0)
        return dict(zip(world.catalog.resources, totals.tolist(), strict=True))

    def morph(self, prefab: str) -> CommandResult:
        """A scenario's power: make them into any prefab, at once and for nothing.

        They keep their handles, tags, orders, buffs and share of health. Those that have no room stay as they are, and
        if that is all of them, it is refused.
        """
        handles = self._require_scenario("morph")
        return morph_commands.morph(self._world, self._authority, handles, self._world.catalog.kind(prefab))

    def teleport(self, to: Where) -> CommandResult:
        """A scenario's power: put them round a point, or each at its own. They go on with their orders from there.

        Those that have no room stay where they are, and if that is all of them, it is refused.
        """
        handles = self._require_scenario("teleport")
        points: Array = arguments.points(self._world, to, len(self))
        if ((points < 0) | (points > (self._world.terrain.width, self._world.terrain.height))).any():
            return CommandResult("That is off the map")
        points = arguments.destination(self._world, points, len(self))
        points = points[self._is_owned()] if points.ndim == 2 else points
        return morph_commands.teleport(self._world, self._authority, handles, points)

    def _check(self, name: str, **more: object) -> CommandResult:
        if not self and "fallen" not in more:
            return _NOBODY_SELECTED
        record = CommandRecord(self._world.tick, self._authority, name, {"handles": self._owned_handles(), **more})
        return commands.check(self._world, record)
