"""Turns what authors pass into the checked, plain data that commands take."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rts.content.diagnostics import quote, unknown
from rts.engine.ecs.table import Array
from rts.sim.core import spawn_placement
from rts.sim.core.world import World
from rts.spatial.arrays import largest, smallest

LONGEST_TEXT = 500
_HUGE = 1e15  # larger numbers are taken as this, so that no sum or product of them overflows


class HasCenter(Protocol):
    @property
    def center(self) -> Array: ...


Where: TypeAlias = ArrayLike | HasCenter
"""A point, a place's name, or a selection, which stands for its centre."""
Index: TypeAlias = ArrayLike | slice
"""A mask, a slice, a position, or several positions."""
Option = TypeVar("Option")


def points(world: World, where: Where, count: int | None = None) -> Array:
    """One point as (2,), or with `count`, possibly one for each unit as (count, 2)."""
    if isinstance(where, str):
        if where not in world.scene.places:
            raise ValueError(unknown("place", where, world.scene.places))
        where = world.scene.places[where]
    elif not isinstance(where, bytes):
        require_same_game(world, where)
        where = getattr(where, "center", where)
    array = np.asarray(where)
    if array.shape == (1, 2) and count != 1:
        array = array[0]
    if array.dtype.kind not in "iuf" or array.shape not in ((2,), (count, 2)):
        each = "" if count is None else f", or one for each of the {count} units"
        raise ValueError(
            f"a destination should be a point (x, y), a place's name or a selection{each}, not {quote(where)}"
        )
    array = array.astype(float, order="C")
    furthest = math.hypot(*array.tolist()) if array.ndim == 1 else np.abs(array).max(initial=0.0)
    if furthest <= _HUGE:
        return array
    if not np.isfinite(array).all():
        raise ValueError(f"a destination should be finite, not {quote(where)}")
    return array.clip(-_HUGE, _HUGE)


def require_same_game(world: World, value: object) -> None:
    """Refuse a selection, sightings or landmarks of another game, whose rows and handles mean nothing here."""
    if getattr(value, "_world", world) is not world:
        raise ValueError(
            "these units are of another game; a fork, a load and a reload each make a new one, so select them from it"
        )


def destination(world: World, where: Where, count: int | None = None) -> Array:
    """`points`, moved onto the map."""
    return spawn_placement.on_map(world, points(world, where, count))


def direction(value: object) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" or array.shape != (2,) or not np.isfinite(array).all():
        raise ValueError(f"a facing should be a direction, such as (0, -1) for north, not {quote(value)}")
    return array.astype(float).clip(-_HUGE, _HUGE)


def place(world: World, where: Where) -> Array:
    """A point that has to be on the map already."""
    point = points(world, where)
    size = (world.terrain.width, world.terrain.height)
    if not ((point >= 0) & (point <= size)).all():
        raise ValueError(f"{quote(where)} is off the map, which is {size[0]} by {size[1]}")
    return spawn_placement.on_map(world, point)


def amounts(values: ArrayLike, count: int, name: str) -> Array:
    """A number that is not negative for each unit."""
    if isinstance(values, float) and 0 <= values <= _HUGE:
        return np.full(count, values)
    array = np.asarray(values)
    if array.dtype.kind in "biuf" and array.shape in ((), (count,)):
        if not array.size or 0 <= smallest(array) <= largest(array) <= _HUGE:
            return np.full(count, array, float)
        if 0 <= smallest(array) <= largest(array) < math.inf:
            return np.full(count, array, float).clip(max=_HUGE)
    raise ValueError(f"{name} should be a finite number, 0 or more, or one for each unit, not {quote(values)}")


def pair_scores(values: ArrayLike, count: int) -> Array:
    """A number of any sign for each pair."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.shape not in ((), (1,), (count,)):
        raise ValueError(f"the scores should be a number for each of the {count} pairs, not {quote(values)}")
    array = np.full(count, array, float)
    if count and math.isnan(largest(array)):
        raise ValueError("a score is NaN")
    return array


def mask(values: ArrayLike, count: int, name: str) -> Array:
    """A truth value for each of `count` things. Of numbers, only 0 is false."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.shape not in ((), (count,)):
        raise ValueError(f"{name} should be true or false for each of the {count}, not {quote(values)}")
    return np.full(count, array, bool)


def positions(index: Index, count: int) -> Array:
    """What a mask, a slice, a position or several positions pick out of `count` things, as a new flat array."""
    if isinstance(index, slice):
        return np.arange(*index.indices(count))
    array = np.asarray(index)
    if array.ndim == 2 and isinstance(index, tuple) and len(index) == 1:  # as `np.where(mask)` gives
        array = array[0]
    if array.ndim > 1 or (array.size and array.dtype.kind not in "biu"):
        raise IndexError(f"pick by a mask, a slice or positions, not by {quote(index)}")
    if array.dtype.kind != "b":
        return np.arange(count)[array.astype(np.int64).reshape(-1)]
    if array.size != count:
        raise IndexError(f"the mask has {array.size} values, and there are {count} to pick from")
    return array.reshape(-1).nonzero()[0]


def plain_positions(index: Index, count: int) -> Array:
    """`positions`, but a zero or a one for each thing is refused, as that may well be meant as a mask."""
    picked = positions(index, count)
    if len(picked) == count > 2 and largest(picked) <= 1:
        raise ValueError(
            "these zeros and ones could be a mask or positions; write `values != 0` for a mask, "
            "`np.unique(values)` for positions, or `units.attack_each(foes, values)` for a target each"
        )
    return picked


def distinct_positions(index: Index, count: int) -> Array:
    """`plain_positions`, without repeats."""
    if type(index) is np.ndarray and index.dtype == bool and index.shape == (count,):
        return index.nonzero()[0]
    picked = plain_positions(index, count)
    if len(set(picked.tolist())) == len(picked):
        return picked
    return picked[np.sort(np.unique(picked, return_index=True)[1])]


def one_position_each(which: ArrayLike, count: int, among: int) -> Array:
    """For each of `count` units, a position among so many targets."""
    array = np.asarray(which)
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise ValueError(f"`which` should be a whole number for each of the {count} units, not {quote(which)}")
    array = array.astype(np.int64)
    if count and not 0 <= smallest(array) <= largest(array) < among:
        unit = int(((array < 0) | (array >= among)).argmax())
        raise ValueError(f"`which[{unit}]` is {array[unit]}, and there are {among} targets, counted from 0")
    return array


def amount(value: object, name: str) -> float:
    if not isinstance(value, (float, int, Real)) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} should be a finite number, 0 or more, not {quote(value)}")
    return min(float(value), _HUGE)


def whole(value: object, name: str) -> int:
    if not isinstance(value, (int, Integral)) or int(value) < 0:
        raise ValueError(f"{name} should be a whole number, 0 or more, not {quote(value)}")
    return int(value)


def flag(value: object, name: str) -> bool:
    """One truth value for a whole selection. Text is refused, since "off" would count as true."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or array.size != 1:
        advice = "; to change only some units, pick them first, as in `units[mask]`" if array.ndim else ""
        raise ValueError(f"{name} should be True or False, not {quote(value)}{advice}")
    return bool(array.item())


def player(world: World, name: str) -> int:
    names = [seat.name for seat in world.scene.players]
    if name not in names:
        raise ValueError(unknown("player", name, names))
    return names.index(name)


def one_of(name: Option, options: Collection[str], kind: str) -> Option:
    if name not in options:
        raise ValueError(unknown(kind, name, options))
    return name


def read_only(array: Array) -> Array:
    """What authors get is a copy, so a write to it would be lost. This makes that an error.

    The array itself stays writable, because it may be shared, and kernels refuse one that is not.
    """
    view = array.view()
    view.setflags(False)  # type: ignore[call-arg]  # it is `write`, and naming it would double the cost
    return view


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"this should be text, not {quote(value)}")
    return value if len(value) <= LONGEST_TEXT else value[: LONGEST_TEXT - 3] + "..."
