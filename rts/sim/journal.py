"""One tick's events."""

from collections.abc import Iterator
from typing import Any

from rts.ecs.snapshot import Listed
from rts.kernels.columns import Sheet
from rts.kernels.hits import Notes

Record = dict[str, Any]

_WHO = ("handle", "prefab", "owner", "position", "seen_by")
_DETAILS = {
    "shot": ("target", "aim", "aim_seen_by"),
    "damaged": ("amount", "source", "source_owner"),
    "died": ("source", "source_owner"),
}


class Journal(Sheet[Notes], Listed):
    """Iterating gives records, in the order in which they happened.

    Most ticks of a fight have events, and most go unread. So kernels only note them in columns, and a record is
    made of those when it is first asked for.
    """

    def __init__(self) -> None:
        super().__init__(Notes)
        self.entries: list[Any] = []

    def refilled(self, records: list[Record]) -> "Journal":
        self.entries, self.size = records, 0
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
        entries = enumerate(self.entries)
        return [
            self._record(place) for place, entry in entries if entry[0 if type(entry) is tuple else "kind"] in kinds
        ]

    def noted(self, kind: str, tick: int, end: int) -> None:
        """A kernel has added the notes up to here."""
        self.entries.append((kind, tick, self.size, end))
        self.size = end

    def _record(self, place: int) -> Record:
        if type(entry := self.entries[place]) is tuple:
            kind, tick, start, end = entry
            columns = {name: getattr(self.columns, name)[start:end].copy() for name in (*_WHO, *_DETAILS[kind])}
            entry = self.entries[place] = {"kind": kind, "tick": tick, **columns}
        return entry
