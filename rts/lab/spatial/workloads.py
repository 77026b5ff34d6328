"""Where the points and the queries lie. Generated ones are about a tile apart, as units are, whatever their number."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rts.spatial import KDTreeIndex
from rts.spatial.arrays import Floats

_SNAP = 1024
_CLUSTER, _CAMP = 200, 50  # points in each
_MOST_ON_ONE_SPOT = 300
_SAMPLE = 200
_ON_THE_EDGE = 16  # one query in this many lies exactly one radius from a point


class Workload(NamedTuple):
    name: str
    points: Floats
    places: Floats
    """Of the queries, one for each point."""

    def radius_for(self, neighbours: int) -> float:
        """A round radius within which a typical point has about this many others."""
        sample = self.points[:: len(self.points) // _SAMPLE + 1]
        distances = KDTreeIndex(self.points).k_nearest(sample, min(neighbours + 1, len(self.points)))[1]
        fraction, exponent = math.frexp(np.median(distances[:, -1]))
        return math.ldexp(round(fraction * 32) / 32, exponent)

    def places_for(self, radius: float) -> Floats:
        """The places, with a few moved to where an index that leaves out the boundary goes wrong."""
        places = self.places.copy()
        edge = np.add(self.points[::_ON_THE_EDGE], [radius, 0])
        is_exact = (edge == snapped(edge)).all(axis=1) & (radius == snapped(np.array(radius)))
        places[::_ON_THE_EDGE][is_exact] = edge[is_exact]
        return places


def generated(name: str, size: int, seed: int, snap: bool) -> Workload:
    """With `snap`, coordinates are multiples of 1/1024, as the game's are."""
    both = GENERATORS[name](np.random.default_rng(seed), size)
    return Workload(name, *(snapped(both) if snap else both))


def given(name: str, points: Floats, seed: int) -> Workload:
    """Each query lies between a point and one of its neighbours."""
    random = np.random.default_rng(seed)
    neighbours = points[KDTreeIndex(points).k_nearest(points, min(4, len(points)))[0][:, -1]]
    places = points + (neighbours - points) * random.random((len(points), 1))
    return Workload(name, points, snapped(places) if is_snapped(points) else places)


def _uniform(random: Generator, size: int) -> Floats:
    return random.uniform(0, math.sqrt(size), (2, size, 2))


def _clustered(random: Generator, size: int) -> Floats:
    """Blobs of several sizes, with open ground between them."""
    clusters = max(size // _CLUSTER, 3)
    centres = random.uniform(0, 3 * math.sqrt(size), (clusters, 2))
    spreads = random.uniform(1.5, 5, (clusters, 1))
    homes = random.integers(0, clusters, (2, size))
    return random.normal(centres[homes], spreads[homes])


def _battle(random: Generator, size: int) -> Floats:
    """Two lines whose fronts mingle. One army is in the index, and the other asks."""
    depth = min(math.sqrt(size) / 2, 24)
    both = random.uniform(0, [depth, size / depth], (2, size, 2))
    both[1, :, 0] += depth * 0.75
    return both


def _pile(random: Generator, size: int) -> Floats:
    """One dense heap, with some on exactly one spot at its middle, and one stray far away."""
    both = random.normal(0, math.sqrt(size) / 16, (2, size, 2))
    both[:, random.choice(size, min(size // 10, _MOST_ON_ONE_SPOT), replace=False)] = 0
    both[:, -1] = 100 * math.sqrt(size)
    return both


def _sparse(random: Generator, size: int) -> Floats:
    """Small camps, thousands of tiles apart."""
    camps = max(size // _CAMP, 2)
    centres = random.uniform(0, 2000 * math.sqrt(camps), (camps, 2))
    return random.normal(centres[random.integers(0, camps, (2, size))], 2)


def snapped(points: Floats) -> Floats:
    return np.rint(points * _SNAP) / _SNAP


def is_snapped(points: Floats) -> bool:
    return bool((points == snapped(points)).all())


GENERATORS: dict[str, Callable[[Generator, int], Floats]] = {
    "uniform": _uniform,
    "clustered": _clustered,
    "battle": _battle,
    "pile": _pile,
    "sparse": _sparse,
}
