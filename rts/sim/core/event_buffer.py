"""The events of one tick or, for a recorder, of many."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from rts.engine.ecs.snapshot import SavedAsList
from rts.engine.jit.columns import AppendBuffer
from rts.sim.core.kernels import event_rows
from rts.sim.core.kernels.event_rows import EventRows

Record = dict[str, Any]

_WHO = ("handle", "prefab", "owner", "position", "seen_by")
_DETAILS = {
    "shot": ("target", "aim", "aim_seen_by"),
    "damaged": ("amount", "source", "source_owner"),
    "died": ("source", "source_owner"),
}


class EventBuffer(AppendBuffer[EventRows], SavedAsList):
    """Iterating gives records, in the order in which they happened.

    Most ticks of a fight have events, and most go unread. So kernels only note them in columns, and a record is
    made of those when it is first asked for.
    """

    def __init__(self) -> None:
        super().__init__(EventRows)
        self.entries: list[Any] = []

    def refilled(self, records: list[Record]) -> "EventBuffer":
        self.entries = records
        self.size = 0
        return self

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.as_list())

    def as_list(self) -> list[Record]:
        for place in range(len(self.entries)):
            self._record(place)
        return self.entries

    def of_kind(self, *kinds: str) -> list[Record]:
        found = []
        for place, entry in enumerate(self.entries):
            if entry[0 if type(entry) is tuple else "kind"] in kinds:
                found.append(self._record(place))
        return found

    def mentions(self, kind: str, detail: str, values: set[int]) -> bool:
        """Whether a detail of any event of a kind has one of these values. It makes no records."""
        for entry in self.entries:
            if type(entry) is tuple:
                column = getattr(self.columns, detail)[entry[2] : entry[3]] if entry[0] == kind else None
            else:
                column = entry[detail] if entry["kind"] == kind else None
            if column is not None and not values.isdisjoint(column.tolist()):
                return True
        return False

    def noted(self, kind: str, tick: int, end: int) -> None:
        """A kernel has added the notes up to here."""
        self.entries.append((kind, tick, self.size, end))
        self.size = end

    def extend(self, other: "EventBuffer", skipped: int) -> None:
        """Add the events of another, but for its first few."""
        shift = self.size
        if other.size:
            event_rows.copy_events(other.columns, other.size, self.reserve(other.size), shift)
            self.size += other.size
        for each in other.entries[skipped:]:
            self.entries.append((each[0], each[1], each[2] + shift, each[3] + shift) if type(each) is tuple else each)

    def joined(self) -> list[Record]:
        """A record for each kind. Its events' arrays lie end to end, split by `counts`; other details are lists."""
        by_kind: dict[str, list[Any]] = {}
        for entry in self.entries:
            by_kind.setdefault(entry[0 if type(entry) is tuple else "kind"], []).append(entry)
        return list(map(self._join, by_kind.values()))

    def _join(self, entries: list[Any]) -> Record:
        if dict in set(map(type, entries)):
            return _join_records(list(map(self._as_record, entries)))
        kinds, ticks, starts, ends = zip(*entries, strict=True)
        counts = np.subtract(ends, starts)
        rows = np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts)
        columns = {name: getattr(self.columns, name).take(rows, axis=0) for name in (*_WHO, *_DETAILS[kinds[0]])}
        return {"counts": counts, "kind": kinds, "tick": ticks, **columns}

    def _record(self, place: int) -> Record:
        record = self.entries[place] = self._as_record(self.entries[place])
        return record

    def _as_record(self, entry: Any) -> Record:
        if type(entry) is not tuple:
            return entry
        kind, tick, start, end = entry
        columns = {name: getattr(self.columns, name)[start:end].copy() for name in (*_WHO, *_DETAILS[kind])}
        return {"kind": kind, "tick": tick, **columns}


def _join_records(alike: list[Record]) -> Record:
    joined: Record = {"counts": np.array([len(event["handle"]) for event in alike])}
    for name, first in alike[0].items():
        values = list(map(itemgetter(name), alike))
        joined[name] = np.concatenate(values) if isinstance(first, np.ndarray) else values
    return joined
