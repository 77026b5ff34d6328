"""The track: frames and events, packed a few seconds at a time.

It leans on no rule, so it plays whatever has changed since. Columns are stored by name, end to end for all the frames
of a chunk, at the precision that a picture needs.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from rts.api.scenario import Objective, State
from rts.engine.ecs.table import Array
from rts.match.frame import NO_MISSILES, NO_STUMPS, TOTALS, Frame, LastSeenRows, MatchInfo, StumpRows, UnitRows
from rts.match.replay.hud_track import HudChunk
from rts.match.replay.item_track import ItemChunk
from rts.match.storage.validate_state import check_event
from rts.sim.core.event_buffer import EventBuffer

Columns = TypeVar("Columns", UnitRows, LastSeenRows, StumpRows)

# How each column is stored: its type, and for one of whole numbers that holds fractions, how many steps make 1.
_STORED: dict[str, tuple[str, int]] = {
    "handle": ("i8", 0),
    "kind": ("i2", 0),
    "owner": ("i1", 0),
    "team": ("i1", 0),
    "seen_by": ("i4", 0),
    "position": ("u2", 32),
    "facing": ("i1", 64),
    "built": ("u1", 250),
    "progress": ("u1", 250),
    "health": ("f4", 0),
    "max_health": ("f4", 0),
    "amount": ("f4", 0),
    "sight": ("f4", 0),
    "mana": ("u1", 50),
    "level": ("u1", 0),
    "signs": ("u1", 0),
    "shield": ("f4", 0),
    "max_shield": ("f4", 0),
    "cloaked": ("?", 0),
}
_POWERS = ("mana", "level", "signs", "shield", "max_shield", "cloaked")  # left out of a chunk in which they are all 0
_POINTS = ("position", "facing")


def stored(name: str, values: Array) -> Array:
    dtype, steps = _STORED[name]
    if not steps:
        return values.astype(dtype)
    scaled = values * steps
    return np.rint(scaled, out=scaled).clip(*_limits(dtype), out=scaled).astype(dtype)


@cache
def _limits(dtype: str) -> tuple[float, float]:
    return float(np.iinfo(dtype).min), float(np.iinfo(dtype).max)


def pack(frames: Sequence[Frame], events: EventBuffer) -> dict[str, Any]:
    return {
        "ticks": np.array([frame.tick for frame in frames]),
        "units": _pack_columns([frame.units for frame in frames]),
        "memories": _pack_columns([frame.memories for frame in frames]),
        "stumps": _pack_columns([frame.stumps for frame in frames]) if len(frames[-1].stumps.seen_by) else None,
        "tracked": {name: np.concatenate([frame.tracked[name] for frame in frames]) for name in frames[0].tracked},
        "totals": np.stack([frame.totals for frame in frames]),
        "events": [{name: _narrowed(values) for name, values in alike.items()} for alike in events.joined()],
    }


def _pack_columns(tables: Sequence[UnitRows] | Sequence[LastSeenRows] | Sequence[StumpRows]) -> dict[str, Array]:
    columns = zip(tables[0]._fields, zip(*tables, strict=True), strict=True)
    packed = {name: stored(name, np.concatenate(parts)) for name, parts in columns if not _is_unused(name, parts)}
    packed = {name: values for name, values in packed.items() if name not in _POWERS or np.count_nonzero(values)}
    return {"counts": np.array([len(table.position) for table in tables]), **packed}


def _is_unused(name: str, parts: Sequence[Array]) -> bool:
    """Frames share their arrays of zeros, so there are few to look at."""
    return name in _POWERS and not any(map(np.count_nonzero, {id(part): part for part in parts}.values()))


def _narrowed(values: object) -> object:
    return values.astype(np.float32) if isinstance(values, np.ndarray) and values.dtype.kind == "f" else values


class Chunk:
    """A few seconds of a track, checked against the match that it belongs to."""

    def __init__(self, data: Mapping[str, Any], match_info: MatchInfo) -> None:
        self.ticks: Array = data["ticks"].astype(np.int64)
        totals = data["totals"].astype(float)
        width = len(match_info.total_names)
        fits = totals.shape[:-1] == (len(self.ticks), len(match_info.seats)) and len(TOTALS) <= totals.shape[2] <= width
        if not fits or not len(self.ticks):
            raise ValueError("the track's totals do not fit its frames")
        self.totals: Array = np.zeros((*totals.shape[:2], width))  # a later reload may have added a resource
        self.totals[:, :, : totals.shape[2]] = totals
        if (np.diff(self.ticks) <= 0).any() or not np.isfinite(self.totals).all():
            raise ValueError("the track's frames are out of order")
        self._limits = {
            "kind": len(match_info.kinds),
            "owner": len(match_info.seats) + 1,
            "team": len(match_info.teams) + 1,
        }
        count = len(data["units"]["handle"])
        self._units = {name: np.zeros(count, _STORED[name][0]) for name in _POWERS} | data["units"]
        self._memories = data["memories"]
        self.unit_starts = self._checked(self._units, UnitRows._fields)
        self._memory_starts = self._checked(self._memories, LastSeenRows._fields)
        self._stumps = data.get("stumps")
        self._stump_starts = self._checked(self._stumps, StumpRows._fields) if self._stumps else []
        self.tracked: dict[str, Array] = data.get("tracked", {})
        for name, values in self.tracked.items():
            if "." not in name or values.dtype.kind not in "bif" or len(values) != self.unit_starts[-1]:
                raise ValueError(f"the track's {name} does not fit its frames")
        self._packed_events = data["events"]
        self._objectives = [
            (int(tick), {str(name): _objective(text, state) for name, text, state in listed})
            for tick, listed in data.get("objectives", ())
        ]
        self._lives = [(int(tick), int(count)) for tick, count in data.get("lives", ())]
        self.items = ItemChunk(data.get("items", {}))
        self.hud = HudChunk(data.get("hud", {}), len(match_info.teams))

    def frame(self, index: int) -> Frame:
        rows = slice(*self.unit_starts[index : index + 2])
        units = _unpack(UnitRows, self._units, rows)
        tracked = {name: values[rows].copy() for name, values in self.tracked.items()}
        memories = _unpack(LastSeenRows, self._memories, slice(*self._memory_starts[index : index + 2]))
        stumps = NO_STUMPS
        if self._stumps:
            stumps = _unpack(StumpRows, self._stumps, slice(*self._stump_starts[index : index + 2]))
        return Frame(int(self.ticks[index]), units, memories, NO_MISSILES, self.totals[index], tracked, stumps)

    def objectives(self, tick: int) -> dict[str, Objective] | None:
        """By name, as they stood at a tick. Format 1 did not store them, and gives None."""
        return next((dict(then) for since, then in reversed(self._objectives) if since <= tick), None)

    def lives(self, tick: int) -> int | None:
        return next((count for since, count in reversed(self._lives) if since <= tick), None)

    def all_units(self) -> UnitRows:
        return _unpack(UnitRows, self._units, slice(None))

    def events(self, first: int, last: int) -> list[dict[str, Any]]:
        """Those from tick `first` up to, and not including, `last`."""
        found = []
        for packed in self._packed_events:
            starts = np.concatenate(([0], packed["counts"].cumsum())).tolist()
            for index in (index for index, tick in enumerate(packed["tick"]) if first <= tick < last):
                part = slice(starts[index], starts[index + 1])
                event = {name: _event_part(v, part, index) for name, v in packed.items() if name != "counts"}
                check_event(event, self._limits["kind"], self._limits["owner"])
                found.append(event)
        return sorted(found, key=lambda event: event["tick"])

    def _checked(self, columns: Mapping[str, Array], names: Sequence[str]) -> list[int]:
        """Where each frame's rows start."""
        counts = columns["counts"]
        if (
            counts.shape != self.ticks.shape
            or counts.dtype != np.int64
            or not 0 <= counts.min() <= counts.max() < 2**31
        ):
            raise ValueError("the track's counts do not fit its frames")
        for name in names:
            values = columns[name]
            shape = (counts.sum(), 2) if name in _POINTS else (counts.sum(),)
            is_sound = values.shape == shape and values.dtype == _STORED[name][0]
            if is_sound and values.size and (name in self._limits or values.dtype.kind == "f"):
                is_sound = 0 <= values.min() <= values.max() < self._limits.get(name, np.inf)
            if not is_sound:
                raise ValueError(f"the track's {name} holds an impossible value")
        return [0, *counts.cumsum().tolist()]


def _objective(text: str, state: State) -> Objective:
    if state not in ("open", "done", "failed"):
        raise ValueError("an objective has an impossible state")
    return Objective(str(text), state)


def _event_part(values: Array | list[object], part: slice, index: int) -> object:
    if isinstance(values, np.ndarray):
        return values[part].astype(float if values.dtype.kind == "f" else values.dtype)
    return values[index]


def _unpack(cls: type[Columns], columns: Mapping[str, Array], part: slice) -> Columns:
    def restored(name: str) -> Array:
        values = columns[name][part]
        steps = _STORED[name][1]
        return values / steps if steps else values.astype(float if values.dtype.kind == "f" else np.int64)

    return cls._make(map(restored, cls._fields))


def joined_fields(parts: Sequence[Mapping[str, Array]], lengths: Sequence[int]) -> dict[str, Array]:
    """Chunks' tracked fields, end to end. One that a reload added, removed or reshaped is 0 where it was not there."""
    latest = {name: values for part in parts for name, values in part.items()}
    columns = {}
    for name, last in latest.items():
        pieces = []
        for part, length in zip(parts, lengths, strict=True):
            is_there = name in part and part[name].shape[1:] == last.shape[1:]
            pieces.append(part[name] if is_there else np.zeros((length, *last.shape[1:]), last.dtype))
        columns[name] = np.concatenate(pieces)
    return columns


def between(before: Frame, after: Frame, tick: int, dead: Array, jumping: Array) -> Frame:
    """The frame of a tick between two recorded ones, less the units that are known to have died by then.

    Those in `jumping` are teleported between the two, so they are not shown on their way.
    """
    units = before.units
    tracked = before.tracked
    if len(dead):
        is_alive = ~np.isin(units.handle, dead)
        units = UnitRows._make(column[is_alive] for column in units)
        tracked = {name: values[is_alive] for name, values in tracked.items()}
    if after.tick > before.tick and len(after.units.handle):
        order = after.units.handle.argsort()
        later = order[after.units.handle.searchsorted(units.handle, sorter=order).clip(max=len(order) - 1)]
        share = (after.units.handle[later] == units.handle)[:, None] * (tick - before.tick) / (after.tick - before.tick)
        share[np.isin(units.handle, jumping)] = 0.0
        facing = np.where(share >= 0.5, after.units.facing[later], units.facing)
        units = units._replace(
            position=units.position + (after.units.position[later] - units.position) * share, facing=facing
        )
    return before._replace(tick=tick, units=units, tracked=tracked)
