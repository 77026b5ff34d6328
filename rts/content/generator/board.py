"""The generator's geometry and its random numbers.

A point is a complex number, x + yi from the map's centre, so a turn is a product. Both factors of
such a product are first snapped to a binary grid: it is then exact, and every CPU draws the same map.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.engine.ecs.table import Array

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Board:
    """The square of tiles, and the turn that carries the first seat to each seat."""

    size: int
    turns: Points

    @property
    def corner(self) -> complex:
        return -self.size / 2 * (1 + 1j)

    def centres(self) -> Points:
        steps = np.arange(self.size) + 0.5
        return self.corner + steps + 1j * steps[:, None]

    def whole(self, points: Points) -> Points:
        """The nearest tile corners."""
        return snap(points - self.corner, 1) + self.corner

    def for_each_seat(self, point: complex) -> Points:
        """The tile corner nearest to one of the first seat's points, and then each other seat's copy of that."""
        return self.whole(self.whole(np.array([point])) * self.turns)

    def places(self, points: Points) -> tuple[tuple[float, float], ...]:
        return tuple((point.real, point.imag) for point in (points - self.corner).tolist())

    def extent(self, points: Points) -> Floats:
        """Half the side of the smallest centred square that holds a point as every seat has it."""
        extent = np.zeros(points.shape)
        for turn in self.turns:
            turned = points * turn
            extent = np.maximum(extent, np.maximum(np.abs(turned.real), np.abs(turned.imag)))
        return extent

    def index(self, points: Points) -> NDArray[np.intp]:
        """The flat index of the tile nearest each point."""
        x, y = ((part + self.size / 2).astype(np.intp) for part in (points.real, points.imag))
        return y.clip(0, self.size - 1) * self.size + x.clip(0, self.size - 1)

    def discs(self, points: Points, radius: float) -> Mask:
        """The tiles whose centres lie within `radius` of any point."""
        steps = np.arange(-int(radius) - 2, int(radius) + 2) + 0.5
        points = points.reshape(-1, 1, 1)
        near = self.whole(points) + steps + 1j * steps[:, None]
        mask = np.zeros((self.size, self.size), dtype=bool)
        mask.flat[self.index(near[length(near - points) <= radius])] = True
        return mask

    def squares(self, points: Points, side: int) -> Mask:
        """The tiles under a square on each of these tile corners. Its side is an even number."""
        steps = np.arange(side) - (side - 1) / 2
        mask = np.zeros((self.size, self.size), dtype=bool)
        mask.flat[self.index(points.reshape(-1, 1, 1) + steps + 1j * steps[:, None])] = True
        return mask

    def repeat(self, values: Array) -> Array:
        """Copy the wedge east of the centre over every other seat's."""
        source = centres = self.centres()
        for turn in self.turns[1:]:
            turned = centres * turn
            # numpy orders complex numbers by x and then by y, so a tile on a seam has one source too.
            source = np.maximum(source, turned)
        return values.ravel()[self.index(source)]


def uniform(bits: np.random.PCG64, count: int, low: float, high: float) -> Floats:
    """Raw bits are the one random stream that numpy keeps the same from version to version."""
    return low + (high - low) / 2**16 * (bits.random_raw(count) >> 48)


def turn_by(share: ArrayLike) -> Points:
    """The factor that turns a point clockwise by a share of a circle."""
    return snap(np.exp(2j * np.pi * np.asarray(share)), 4096)


def snap(points: Points, steps: int = 64) -> Points:
    return np.asarray(np.rint(points * steps) * (1 / steps), dtype=np.complex128)


def length(points: Points) -> Floats:
    # `abs` calls the platform's hypot, whose last bit varies.
    return np.sqrt(points.real * points.real + points.imag * points.imag)


def distances(points: Points, others: Points) -> Floats:
    """From each of a list of points to the nearest of the others, which may have any shape."""
    return np.asarray(length(points[:, None] - others.ravel()).min(axis=1))
