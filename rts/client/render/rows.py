"""Everything on the screen is a row of twelve floats.

A row is two points `a` and `b`, a `size`, a `kind`, a `phase`, an `extra` and an RGBA `tint`. Each shader says what
they mean to it.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.float32]

A = slice(0, 2)
B = slice(2, 4)
SIZE = 4
KIND = 5
PHASE = 6
EXTRA = 7
TINT = slice(8, 12)
ALPHA = 11
WIDTH = 12
NO_ROWS: Rows = np.empty((0, WIDTH), np.float32)


class Mark(IntEnum):
    """The kinds in `mark.frag.glsl`."""

    LINE = 0
    RING = 1
    BRACKETS = 2
    BAR = 3
    DOT = 4
    SQUARE = 5
    TILE = 6
    HOOP = 7
    WING = 8


class Effect(IntEnum):
    """The kinds in `effect.frag.glsl`."""

    TRACER = 0
    FLASH = 1
    SLASH = 2
    BEAM = 3
    BLAST = 4
    ORDER = 5
    SHELL = 6
    MISSILE = 7
    SPLASH = 8


class Spell(IntEnum):
    """The kinds in `spell.frag.glsl`."""

    NOVA = 0
    WARNING = 1
    BOLT = 2
    WAVE = 3
    ORB = 4
    HALO = 5
    GATHER = 6
    BUBBLE = 7
    STARS = 8
    THORNS = 9
    HUSH = 10


class View(NamedTuple):
    """The rectangle of the world that fills a picture or GL's viewport, and how many tiles a pixel spans."""

    left: float
    top: float
    right: float
    bottom: float
    pixel: float

    def shows(self, points: NDArray[np.floating], margin: ArrayLike) -> NDArray[np.bool_]:
        """Which of (n, 2) points are within `margin` of the rectangle."""
        across = np.abs(points[:, 0] - (self.left + self.right) / 2) - (self.right - self.left) / 2
        down = np.abs(points[:, 1] - (self.top + self.bottom) / 2) - (self.bottom - self.top) / 2
        return np.less_equal(np.maximum(across, down), margin)


def rows(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    size: ArrayLike = 0,
    kind: ArrayLike = 0,
    phase: ArrayLike = 0,
    extra: ArrayLike = 0,
    tint: ArrayLike = 1,
) -> Rows:
    """A row for each point in `a`. The other arguments give one value for all rows, or one for each."""
    a = np.asarray(a).reshape(-1, 2)
    # Filled column by column, so stored that way.
    out = np.empty((len(a), WIDTH), np.float32, order="F")
    out[:, A] = a
    out[:, B] = out[:, A] if b is None else np.asarray(b).reshape(-1, 2)
    out[:, SIZE] = size
    out[:, KIND] = kind
    out[:, PHASE] = phase
    out[:, EXTRA] = extra
    out[:, TINT] = tint
    return out


def tint_of(colour: ArrayLike, alpha: float) -> Rows:
    """From one RGB colour, or from one for each row, with parts from 0 to 255."""
    rgb = np.reshape(colour, (-1, 3))
    return np.column_stack((rgb / 255, np.full(len(rgb), alpha))).astype(np.float32)
