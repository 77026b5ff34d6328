"""Readings that are kept while an agent weighs its behaviours."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

T = TypeVar("T")


def once_per_think(read: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keep a reading of a selection while an agent weighs its behaviours. Nothing can change the world meanwhile."""

    def once(self: Any) -> T:
        world = self._world
        if not world.scoring:
            return read(self)
        kept = world.think_cache.get((id(self), read))
        if kept is None:
            kept = world.think_cache[id(self), read] = read(self), self  # so that nothing else can take its id
        return kept[0]

    return once


def cached_per_think(read: Callable[[Any], T]) -> T:
    """`once_per_think`, as a property."""
    return cast(T, property(once_per_think(read), doc=read.__doc__))
