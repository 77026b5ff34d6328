"""Events, as scripts and players read them."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from rts.api import arguments
from rts.api.arguments import read_only
from rts.api.selection import owner_names
from rts.api.units import Units
from rts.engine.ecs.table import Array
from rts.engine.sets import distinct
from rts.sim.core import public_handles
from rts.sim.core.authority import Authority
from rts.sim.core.event_buffer import EventBuffer, Record
from rts.sim.core.events import KINDS
from rts.sim.core.world import World
from rts.sim.vision import fog_filter


class Event:
    """One kind of thing that happened to some units in one tick. Its arrays have a value a unit, living or dead.

    Every event has `kind`, `tick`, `handle`, `prefab`, `owner` and `position`. Each kind has details besides:
    see the manual.
    """

    kind: str
    tick: int
    handle: Array
    prefab: Array
    owner: Array
    position: Array

    def __init__(self, world: World, record: Record, authority: Authority) -> None:
        self._world = world
        self._record = record
        self._authority = authority

    def __len__(self) -> int:
        return len(self._record["handle"])

    def __repr__(self) -> str:
        return f"<Event: {len(self)} {self.kind} at tick {self.tick}>"

    def __getattr__(self, name: str) -> Any:
        value = self._detail(name)
        if name in public_handles.HANDLES_IN_EVENTS:
            value = public_handles.of(self._world, value)
        elif name == "prefab":
            value = self._world.catalog.name_of[value]
        elif name in ("owner", "source_owner"):
            value = owner_names(self._world, value)
        return read_only(value) if isinstance(value, np.ndarray) else value

    @property
    def units(self) -> Units:
        """Those of its units that are still there."""
        return self._selection(self._record["handle"])

    @property
    def sources(self) -> Units:
        """For "damaged" and "died": those who did it, as far as they are still there."""
        return self._selection(self._detail("source"))

    def _detail(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record or name.endswith("seen_by"):
            raise AttributeError(f"this event has no {name!r}")
        return self._record[name]

    def _selection(self, handles: Array) -> Units:
        return Units(self._world, distinct(handles), self._authority, may_repeat=False)


class Events:
    """What happened in the last tick. Between ticks, it also has what commands have done since.

    While a commander thinks, its `me.events` has all that its team has seen since it last thought, oldest first.
    """

    def __init__(self, world: World, authority: Authority) -> None:
        self._world = world
        self._authority = authority
        budget = world.budget
        self._records: EventBuffer | list[Record]
        if budget and budget.player == authority.player:
            self._records = world.commander_states[budget.player].events
        else:
            self._records = [*world.past_events] if world.in_tick else [*world.past_events, *world.events]

    def __iter__(self) -> Iterator[Event]:
        return self.of_kind(*KINDS)

    def of_kind(self, *kinds: str) -> Iterator[Event]:
        for kind in kinds:
            arguments.one_of(kind, KINDS, "kind of event")
        player = self._authority.player
        held = self._records.of_kind(*kinds) if isinstance(self._records, EventBuffer) else self._records
        records = (record for record in held if record["kind"] in kinds)
        if player is not None:
            records = (fog_filter.event_for_player(self._world, record, player) for record in records)
        return (Event(self._world, record, self._authority) for record in records if len(record["handle"]))


def handlers_of(cls: type) -> list[tuple[str, tuple[str, ...]]]:
    """The name of each method that is marked with `@on`, and its kinds of event."""
    marked = inspect.getmembers(cls, lambda member: inspect.isfunction(member) and hasattr(member, "handles"))
    return [(name, method.handles) for name, method in marked]
