"""Which of a selection's units take a command, and who may give it."""

from rts.api.selection import Selection
from rts.engine.ecs.table import Array
from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.commands import power_refusal


class Commanded(Selection):
    """The part of `Units` that every verb stands on."""

    def _is_owned(self) -> Array | slice:
        """An index of the entries that take a command: a player's own units, and each of them once."""
        player = self._authority.player
        if player is None:
            return self._is_last_entry() if self._may_repeat else slice(None)
        is_own = self._world.columns.owner[self._rows] == player
        return is_own & self._is_last_entry() if self._may_repeat else is_own

    def _owned_handles(self) -> Array:
        """The handles to give a command. They are distinct and alive, which commands and kernels rely on."""
        return self._world.columns.handle[self._rows[self._is_owned()]]

    def _issuer_for(self, targets: object) -> Authority:
        """Whose order it is. A script that aims a player's units at a selection of its own is not bound by the fog."""
        is_from_script = isinstance(targets, Selection) and targets._authority == SCENARIO
        return SCENARIO if is_from_script and self._authority.player is not None else self._authority

    def _require_scenario(self, power: str) -> Array:
        """`_owned_handles`, for a scenario's power."""
        self._require_power(power)
        return self._owned_handles()

    def _entries(self, power: str) -> Array:
        """Handles that may repeat, for the powers that the rules land as hits, of which a unit can take several."""
        self._require_power(power)
        return self._world.columns.handle[self._rows]

    def _require_power(self, power: str) -> None:
        if self._authority != SCENARIO:
            raise PermissionError(power_refusal(power))
