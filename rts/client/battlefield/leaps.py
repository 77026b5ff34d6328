"""Leaps, as they are seen: the body rises toward the viewer, casts a flyer's shadow, and comes down again."""

import numpy as np

from rts.client.battlefield.visible_units import match
from rts.client.render import Bodies
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.vectors import lengths
from rts.sim.vision.fog_filter import Record

_GROWTH = 0.5  # how much larger a body looks at the top of its leap
_RISE = 0.9  # and how many tiles further up the screen it is


def durations(record: Record) -> Array:
    """The seconds that each leap of a `leapt` event takes."""
    return np.maximum(lengths(record["aim"] - record["position"]) / record["speed"], 1 / TICK_RATE)


class Leaps:
    """The leaps that are under way."""

    def __init__(self) -> None:
        self._records: list[Record] = []

    def note(self, record: Record) -> None:
        if record["kind"] == "leapt":
            self._records.append(record)

    def lifted(self, bodies: Bodies, handles: Array, now: float) -> Bodies:
        """The bodies, with those that are in the air raised. `handles` has one for each, in ascending order."""
        self._records = [record for record in self._records if (_progress(record, now) < 1).any()]
        if not self._records:
            return bodies
        heights = np.zeros(len(handles))
        for record in self._records:
            rows, found = match(handles, record["handle"])
            progress = _progress(record, now)[found].clip(0, 1)
            heights[rows[found]] = 4 * progress * (1 - progress)
        return bodies.moved(
            position=bodies.position - np.outer(heights, (0, _RISE)),
            radius=bodies.radius * (1 + _GROWTH * heights),
            flying=bodies.flying | (heights > 0),
        )


def _progress(record: Record, now: float) -> Array:
    return (now - record["tick"] / TICK_RATE) / durations(record)
