"""Events, as scripts and players read them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rts.api import arguments
from rts.api.arguments import read_only
from rts.api.selection import Authority
from rts.api.units import Units
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core.events import KINDS
from rts.sim.core.world import World

_PRIVATE = ("researched", "refused")
_FROM_AFAR = ("exploded", "burst", "swept", "hopped", "launched")  # their units may be far from where they happen


class Event:
    """One kind of thing that happened to some units in one tick. Its arrays have a value a unit, living or dead.

    Every event has `kind`, `tick`, `handle`, `prefab`, `owner` and `position`. Each kind has details besides:
    see the manual.
    """

    def __init__(self, world: World, record: dict[str, Any], authority: Authority) -> None:
        self._world, self._record, self._authority = world, record, authority

    def __len__(self) -> int:
        return len(self._record["handle"])

    def __repr__(self) -> str:
        return f"<Event: {len(self)} {self.kind} at tick {self.tick}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record or name.endswith("seen_by"):
            raise AttributeError(f"this event has no {name!r}")
        value = self._record[name]
        if name == "prefab":
            value = self._world.catalog.name_of[value]
        elif name in ("owner", "source_owner"):
            value = np.array([*(player.name for player in self._world.scene.players), ""])[value]
        return read_only(value.view()) if isinstance(value, np.ndarray) else value

    @property
    def units(self) -> Units:
        """Those of its units that are still there."""
        return self._selection(self._record["handle"])

    @property
    def sources(self) -> Units:
        """For "damaged" and "died": those who did it, as far as they are still there."""
        return self._selection(self.source)

    def _selection(self, handles: Array) -> Units:
        return Units(self._world, np.unique(handles), self._authority, may_repeat=False)


class Events:
    """What happened in the last tick. Between ticks, it also has what commands have done since."""

    def __init__(self, world: World, authority: Authority) -> None:
        self._world, self._authority = world, authority
        self._records = [*world.past_events] if world.in_tick else [*world.past_events, *world.events]

    def __iter__(self) -> Iterator[Event]:
        return self.of_kind(*KINDS)

    def of_kind(self, *kinds: str) -> Iterator[Event]:
        for kind in kinds:
            arguments.one_of(kind, KINDS, "kind of event")
        records = (self._as_seen(record) for record in self._records if record["kind"] in kinds)
        return (Event(self._world, record, self._authority) for record in records if len(record["handle"]))

    def _as_seen(self, record: dict[str, Any]) -> dict[str, Any]:
        """A player learns only of what its team sees, and not who is shooting or being shot at under the fog."""
        world, player = self._world, self._authority.player
        if player is None:
            return record
        bit = 1 << world.team_of[player]
        seen = record["owner"] == player if record["kind"] in _PRIVATE else record["seen_by"] & bit != 0
        if "aim_seen_by" in record:
            seen &= record["aim_seen_by"] & bit != 0
        record = {key: value[seen] if isinstance(value, np.ndarray) else value for key, value in record.items()}
        if record["kind"] in _FROM_AFAR:
            record["handle"] = np.where(self._in_sight(record["handle"], bit), record["handle"], NOBODY)
        if record["kind"] == "cast":
            record["target"] = np.where(self._in_sight(record["target"], bit), record["target"], NOBODY)
        if "source" in record:
            known = self._in_sight(record["source"], bit)
            record["source"] = np.where(known, record["source"], NOBODY)
            if "source_owner" in record:
                known |= world.team_of[record["source_owner"]] == world.team_of[player]
                record["source_owner"] = np.where(known, record["source_owner"], world.neutral)
        return record

    def _in_sight(self, handles: Array, bit: int) -> Array:
        rows = self._world.units.rows_of(handles)
        seen = rows >= 0
        seen[seen] = self._world.units.seen_by[rows[seen]] & bit != 0
        return seen
