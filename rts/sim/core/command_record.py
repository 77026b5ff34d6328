"""A command as data: what a replay holds, and what waits for a later tick."""

from collections.abc import Mapping
from typing import NamedTuple, Self, TypedDict

import numpy as np

from rts.content.placements import MOST_UNITS
from rts.sim.core.authority import Authority
from rts.sim.orders.kinds import AI_LAYER, PLAYER_LAYER

_LARGEST_COUNT = 100 * MOST_UNITS


class StoredCommand(TypedDict):
    """A record in the plain form that a snapshot or a replay can hold."""

    tick: int
    player: int | None
    layer: int
    name: str
    arguments: dict[str, object]


class CommandRecord(NamedTuple):
    tick: int
    """It takes effect when this many ticks have been played."""
    issuer: Authority
    name: str
    arguments: Mapping[str, object]
    """By name. They are numbers, text and arrays, with units as handles."""

    def stored(self) -> StoredCommand:
        return {
            "tick": self.tick,
            "player": self.issuer.player,
            "layer": self.issuer.layer,
            "name": self.name,
            "arguments": _copied(self.arguments),
        }

    @classmethod
    def from_stored(cls, stored: StoredCommand) -> Self:
        issuer = Authority(stored["player"], stored["layer"])
        return cls(stored["tick"], issuer, stored["name"], _copied(stored["arguments"]))

    def validate(self) -> None:
        """Raise a ValueError if a record from a file holds what no command could have."""
        is_sound = (
            type(self.tick) is int
            and isinstance(self.issuer.player, int | None)
            and self.issuer.layer in (PLAYER_LAYER, AI_LAYER)
            and all(self._is_possible(value) for value in self.arguments.values())
        )
        if not is_sound:
            raise ValueError(f"a recorded {self.name} command holds an impossible value")

    def _is_possible(self, value: object) -> bool:
        if isinstance(value, int):
            return abs(value) <= _LARGEST_COUNT
        if isinstance(value, float | np.ndarray):
            return self.name == "write" or bool(np.isfinite(value).all())  # a script's own column may be infinite
        return True


def _copied(arguments: Mapping[str, object]) -> dict[str, object]:
    return {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in arguments.items()}
