"""A replay's table of contents."""

from itertools import pairwise
from typing import Any, NamedTuple

from rts.engine.ecs.plain_data import Stored
from rts.match.replay import recorder
from rts.match.storage.container import CutShortError, Reader, Record


class Span(NamedTuple):
    """A few seconds of the match: its chunk of the track, its outside commands, and a check on its last tick."""

    first: int
    last: int
    chunk: Record
    commands: list[Any]
    check: dict[str, int] | None


def segments(reader: Reader) -> list["Log"]:
    """A replay has a segment for each version of its scene. A last one that a crash left empty is dropped."""
    starts = [index for index, record in enumerate(reader.records) if index and record.tag == recorder.HEAD]
    parts = [reader.records[start:end] for start, end in pairwise([0, *starts, len(reader.records)])]
    if len(parts) > 1 and all(record.tag != recorder.SPAN for record in parts[-1]):
        parts.pop()
    logs = [Log(reader, records) for records in parts]
    if any(later.spans[0].first < earlier.spans[-1].last for earlier, later in pairwise(logs)):
        raise ValueError("its parts are out of order")
    return logs


class Log:
    """One segment, which is laid out as a whole replay is."""

    def __init__(self, reader: Reader, records: list[Record]) -> None:
        self.reader = reader
        self.spans: list[Span] = []
        self.snapshots: list[tuple[int, Record]] = []
        self.is_closed = False
        self.outcome = None
        self.winner = None
        for previous, record in pairwise(records):
            if record.tag == recorder.SPAN:
                self._add_span(reader.read(record), previous)
            elif record.tag in (recorder.SNAPSHOT, recorder.END):
                summary = reader.read(record)
                self.snapshots.append((_tick(summary["tick"]), previous))
                self.is_closed = record.tag == recorder.END
                self.outcome, self.winner = (summary[key] and str(summary[key]) for key in ("outcome", "winner"))
        if not self.spans:
            raise reader.fault or CutShortError(reader.path, "this file is truncated: it ends before the match begins")
        if [tick for tick, _ in self.snapshots[:1]] != [self.spans[0].first]:
            raise ValueError("it does not begin with a snapshot")
        self.head = reader.read(records[0])

    def _add_span(self, data: Stored, chunk: Record) -> None:
        span = Span(_tick(data["first"]), _tick(data["last"]), chunk, list(data["commands"]), data["check"])
        follows = not self.spans or span.first == self.spans[-1].last
        if not (follows and 0 <= span.last - span.first <= 2 * recorder.CHUNK_EVERY):
            raise ValueError("its parts are out of order")
        self.spans.append(span)


def _tick(value: object) -> int:
    if type(value) is not int or not 0 <= value < 2**48:
        raise ValueError("a tick is impossible")
    return value
