"""The fog of war in a replay: what each team saw and had explored at each stored frame.

It is stored as the world holds it, one bit a tile. A chunk has the whole of its first frame's fog, and then the
words of 64 tiles that changed from each frame to the next.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.table import Array
from rts.match.frame import MatchInfo
from rts.sim.core.world import World


class Fog(NamedTuple):
    """(height, width) booleans."""

    visible: Array
    explored: Array


class FogWriter:
    """Gathers the fog of a chunk's frames."""

    def __init__(self, world: World) -> None:
        self._first = self._latest = _bits_of(world)
        self._places: list[Array] = [np.zeros(0, np.int64)]
        self._words: list[Array] = [np.zeros(0, np.int64)]

    def add_frame(self, world: World) -> None:
        bits = _bits_of(world)
        places = (bits != self._latest).ravel().nonzero()[0]
        self._places.append(places)
        self._words.append(bits.take(places))
        self._latest = bits

    def finish_chunk(self) -> dict[str, Array]:
        """What to store. The last frame also opens the next chunk."""
        packed = {
            "first": self._first,
            "ends": np.cumsum([len(places) for places in self._places]),
            "places": np.concatenate(self._places),
            "words": np.concatenate(self._words),
        }
        self._first = self._latest
        del self._places[1:], self._words[1:]
        return packed


class StoredFog:
    """A chunk's fog, checked against the match that it belongs to."""

    def __init__(self, data: Mapping[str, Array], frames: int, match_info: MatchInfo) -> None:
        self._first = data["first"]
        self._ends = data["ends"]
        self._places = data["places"]
        self._words = data["words"]
        self._width = match_info.tiles.shape[1]
        is_sound = (
            all(part.dtype == np.int64 for part in (self._first, self._ends, self._places, self._words))
            and self._first.shape == (2, *shape_of_bits(match_info))
            and self._ends.shape == (frames,)
            and self._places.shape == self._words.shape == (self._ends[-1],)
            and ((self._places >= 0) & (self._places < self._first.size)).all()
        )
        if not is_sound:
            raise ValueError("the track's fog does not fit its frames")

    def at(self, frame: int, team: int) -> Fog:
        bits = self._first.copy()
        end = self._ends[frame]
        bits.reshape(-1)[self._places[:end]] = self._words[:end]  # of several changes to a word, the last stays
        return Fog(unpacked(bits[0, team], self._width), unpacked(bits[1, team], self._width))


def shape_of_bits(match_info: MatchInfo) -> tuple[int, int, int]:
    """Teams, rows, and words to a row. A match without fog has no teams here."""
    height, width = match_info.tiles.shape
    return len(match_info.teams) if match_info.fog else 0, height, (width + 63) // 64


def unpacked(bits: Array, width: int) -> Array:
    return np.unpackbits(bits.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def _bits_of(world: World) -> Array:
    return np.array((world.visible, world.explored))
