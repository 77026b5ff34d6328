"""What replays of format 1 did not store, worked out as the release that recorded them did.

These are frozen copies of that release's rules. They must not follow the simulation when it changes.
"""

from collections.abc import Iterable

import numpy as np

from rts.api.scenario import Objective
from rts.engine.ecs.plain_data import Stored
from rts.engine.ecs.table import Array
from rts.match.frame import MatchInfo
from rts.match.replay.fog_track import Fog, shape_of_bits, unpacked
from rts.match.replay.track import Chunk

_MOST_STRIPS = 1_000_000  # lit in one go, which bounds the memory that it takes


class Format1Fog:
    """A chunk's fog. It stored what had been explored before it began, and each unit's position and sight."""

    def __init__(self, explored: Array, chunk: Chunk, match_info: MatchInfo) -> None:
        if explored.shape != shape_of_bits(match_info) or explored.dtype != np.int64:
            raise ValueError("the track's fog does not fit its map")
        self._explored = explored
        self._chunk = chunk
        self._team_of = np.array([*(seat.team for seat in match_info.seats), -1])
        self._height, self._width = match_info.tiles.shape
        self._latest: dict[int, tuple[int, Fog]] = {}  # by team, a frame and its fog, for playing to go on from

    def at(self, frame: int, team: int) -> Fog:
        done, fog = self._latest.get(team, (frame + 1, None))
        if fog is None or done > frame:
            explored = unpacked(self._explored[team], self._width)
            done = -1
            fog = Fog(explored, explored)
        for index in range(done + 1, frame + 1):
            visible = self._lit(index, team)
            fog = Fog(visible, fog.explored | visible)
        self._latest[team] = frame, fog
        return Fog(fog.visible.copy(), fog.explored.copy())

    def _lit(self, frame: int, team: int) -> Array:
        units = self._chunk.frame(frame).units
        own = np.flatnonzero(self._team_of[units.owner] == team)
        lit = np.zeros((self._height, self._width), bool)
        step = _MOST_STRIPS // self._height
        for start in range(0, len(own), step):
            some = own[start : start + step]
            lit |= _circles(units.position[some], units.sight[some], self._width, self._height)
        return lit


def _circles(centres: Array, radii: Array, width: int, height: int) -> Array:
    """The tiles that any of these circles reaches into. Each covers one strip of each row that it crosses."""
    tops = np.maximum(centres[:, 1] - radii, 0).astype(np.int64)
    bottoms = np.minimum(np.ceil(centres[:, 1] + radii), height).astype(np.int64)
    counts = np.maximum(bottoms - tops, 0)
    circle = np.arange(len(radii)).repeat(counts)
    row = np.arange(len(circle)) + (tops - counts.cumsum() + counts)[circle]
    x, y = centres[circle].T
    rise = np.maximum(np.maximum(row - y, y - row - 1), 0)
    run = np.sqrt(np.maximum(radii[circle] * radii[circle] - rise * rise, 0))
    starts = (x - run).clip(0, width).astype(np.int64)
    ends = np.ceil(x + run).clip(0, width).astype(np.int64)
    size = height * (width + 1)
    edges = np.bincount(row * (width + 1) + starts, minlength=size)
    edges -= np.bincount(row * (width + 1) + ends, minlength=size)
    return edges.reshape(height, width + 1).cumsum(axis=1)[:, :width] > 0


def announced_objectives(events: Iterable[Stored]) -> list[tuple[int, str, Objective]]:
    """Each one's tick, name and content. Its words were stored only in an announcement, behind a heading."""
    return [
        (event["tick"], str(event["name"]), Objective(event["text"].partition(": ")[2], event["state"]))
        for event in events
        if event["kind"] == "objective"
    ]
