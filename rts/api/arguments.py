"""Turns what authors pass into the checked, plain data that commands take."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from rts.content.report import quote, unknown
from rts.ecs.table import Array
from rts.sim import placing
from rts.sim.world import World
from rts.spatial.arrays import largest, smallest

LONGEST_TEXT = 500

Where = Any
"""A point, a place's name, or a selection, which stands for its centre."""


def points(world: World, where: Where, count: int | None = None) -> Array:
    """One point as (2,), or with `count`, possibly one for each unit as (count, 2)."""
    if isinstance(where, str):
        if where not in world.scene.places:
            raise ValueError(unknown("place", where, world.scene.places))
        where = world.scene.places[where]
    elif not isinstance(where, bytes):
        where = getattr(where, "center", where)
    array = np.asarray(where)
    if array.shape == (1, 2) and count != 1:
        array = array[0]
    if array.dtype.kind not in "iuf" or array.shape not in ((2,), (count, 2)):
        each = "" if count is None else f", or one for each of the {count} units"
        raise ValueError(
            f"a destination should be a point (x, y), a place's name or a selection{each}, not {quote(where)}"
        )
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise ValueError(f"a destination should be finite, not {quote(where)}")
    return array.astype(float, order="C")


def destination(world: World, where: Where, count: int | None = None) -> Array:
    """`points`, moved onto the map."""
    return placing.on_map(world, points(world, where, count))


def direction(value: Any) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" or array.shape != (2,) or not np.isfinite(array).all():
        raise ValueError(f"a facing should be a direction, such as (0, -1) for north, not {quote(value)}")
    return array.astype(float)


def place(world: World, where: Where) -> Array:
    """A point that has to be on the map already."""
    point, size = points(world, where), (world.terrain.width, world.terrain.height)
    if not ((point >= 0) & (point <= size)).all():
        raise ValueError(f"{quote(where)} is off the map, which is {size[0]} by {size[1]}")
    return placing.on_map(world, point)


def amounts(values: Any, count: int, name: str) -> Array:
    """A number that is not negative for each unit."""
    array = np.asarray(values)
    if (
        array.dtype.kind not in "biuf"
        or array.shape not in ((), (count,))
        or (array.size and not 0 <= smallest(array) <= largest(array) < math.inf)
    ):
        raise ValueError(f"{name} should be a finite number, 0 or more, or one for each unit, not {quote(values)}")
    return np.full(count, array, float)


def amount(value: Any, name: str) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} should be a finite number, 0 or more, not {quote(value)}")
    return float(value)


def whole(value: Any, name: str) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise ValueError(f"{name} should be a whole number, 0 or more, not {quote(value)}")
    return int(value)


def player(world: World, name: str) -> int:
    names = [seat.name for seat in world.scene.players]
    if name not in names:
        raise ValueError(unknown("player", name, names))
    return names.index(name)


def one_of(name: Any, options: Any, kind: str) -> Any:
    if name not in options:
        raise ValueError(unknown(kind, name, options))
    return name


def read_only(array: Array) -> Array:
    """What authors get is a copy, so a write to it would be lost. This makes that an error."""
    array.setflags(False)  # type: ignore[call-arg]  # it is `write`, and naming it would double the cost
    return array


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"this should be text, not {quote(value)}")
    return value if len(value) <= LONGEST_TEXT else value[: LONGEST_TEXT - 3] + "..."
