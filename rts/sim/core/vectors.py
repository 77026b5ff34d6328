"""Arithmetic on (n, 2) arrays. It uses only `+ - * /` and square roots, so every processor agrees."""

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.constants import EPSILON
from rts.engine.ecs.table import Array
from rts.sim.core.kernels import points


def lengths(vectors: Array) -> Array:
    found = np.empty(len(vectors))
    points.measure(np.asarray(vectors, float), found)
    return found


def distances(starts: Array, ends: Array) -> Array:
    """From each point to its own end, or to one end that they all share."""
    found = np.empty(len(starts))
    points.measure_between(starts, ends.reshape(-1, 2), found)
    return found


def middle(places: Array) -> Array:
    """The mean of one point or more."""
    return np.array(points.find_middle(places))


def dots(first: Array, second: Array) -> Array:
    return first[:, 0] * second[:, 0] + first[:, 1] * second[:, 1]


def directions(vectors: Array, otherwise: ArrayLike = (1.0, 0.0)) -> Array:
    """Vectors of length 1. One that has no length is replaced."""
    sizes = lengths(vectors)[:, None]
    return np.where(sizes > 0, vectors / np.maximum(sizes, EPSILON), otherwise)
