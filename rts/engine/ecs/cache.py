"""The one way to keep a result: `@cached` on a function of the world, naming what the result depends on.

A dependency is the path of an attribute of the world, usually a counter that goes up with each change, such as
"units.version". A result stands while its dependencies keep the values that they had when it was worked out.
So whoever changes something counts the change, and need not know who has kept what.

A cached function must be a pure function of saved state. `tests/match/test_caches.py` plays the shipped scenes
while it works every hit out again, and so finds a dependency that was left out.
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])
Agreement = Callable[[Any, Any], bool]


@dataclass(frozen=True, eq=False)
class Recipe:
    """A cached function, as it was declared."""

    compute: Callable[..., object]
    read_dependencies: Callable[[object], object]
    agrees: Agreement | None


Key = tuple[Recipe, tuple[object, ...]]
Cache = dict[Key, tuple[object, object]]
"""For each function and its arguments: the values of its dependencies, and its result."""


def cached(
    *dependencies: str, keep: int | None = None, agrees: Agreement | None = None
) -> Callable[[Function], Function]:
    """Keep a function's results in the `cache` of its first argument. The rest are hashable, and given by position.

    With no dependencies, a result follows from the scene and the arguments alone, and stands for the whole match.
    `keep` limits how many results are kept, for a function whose arguments seldom repeat for long.
    `agrees(kept, fresh)` is for the test, where a kept result may serve without being equal to a fresh one.
    """
    # Without dependencies any constant will do, and the owner's type is the cheapest to read.
    read_dependencies = attrgetter(*dependencies) if dependencies else type

    def decorate(compute: Function) -> Function:
        recipe = Recipe(compute, read_dependencies, agrees)

        @functools.wraps(compute)
        def recall(owner: Any, *arguments: object) -> object:
            state = read_dependencies(owner)
            kept = owner.cache.get((recipe, arguments))
            if kept is not None and kept[0] == state:
                return kept[1]
            result = compute(owner, *arguments)
            owner.cache[recipe, arguments] = state, result
            if keep:
                _drop_oldest(owner.cache, recipe, keep)
            return result

        only_key = recipe, ()

        @functools.wraps(compute)
        def recall_only(owner: Any) -> object:
            """Many systems ask in every tick, and without arguments a hit can be found in two thirds of the time."""
            kept = owner.cache.get(only_key)
            return kept[1] if kept is not None and kept[0] == read_dependencies(owner) else recall(owner)

        has_arguments = len(inspect.signature(compute).parameters) > 1
        return cast(Function, recall if has_arguments else recall_only)

    return decorate


def interchangeable(kept: object, fresh: object) -> bool:
    """An `agrees` for working memory and helpers, whose contents do not matter."""
    return type(kept) is type(fresh)


def _drop_oldest(cache: Cache, recipe: Recipe, keep: int) -> None:
    keys = [key for key in cache if key[0] is recipe]
    for key in keys[:-keep]:
        del cache[key]
