"""Every cached result is worked out again each time that it is used, while the shipped scenes play."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import rts
from rts.api.selection import Selection
from rts.content.files import shipped_scenes
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Table
from rts.match.frame import frame_of

SECONDS = {"skirmish": 200, "lanes": 70, "dungeon": 40, "survival": 90, "rescue": 60, "classic": 100, "battle": 2}


class CheckedCache(dict):
    """Stands in for an owner's cache, and notes the functions whose kept result was not what they now give."""

    def __init__(self, owner):
        super().__init__()
        self.owner = owner
        self.hits = Counter()
        self.stale = set()

    def get(self, key):
        recipe, arguments = key
        kept = super().get(key)
        if kept is not None and kept[0] == recipe.read_dependencies(self.owner):
            self.hits[recipe.compute.__qualname__] += 1
            agrees = recipe.agrees or same
            if not agrees(kept[1], recipe.compute(self.owner, *arguments)):
                self.stale.add(recipe.compute.__qualname__)
        return kept


class CheckedThinkCache(dict):
    """The same, for the readings that are kept while an agent weighs its behaviours."""

    def __init__(self, stale):
        super().__init__()
        self.stale = stale

    def get(self, key):
        kept = super().get(key)
        if kept is not None and not same(kept[0], key[1](kept[1])):
            self.stale.add(key[1].__qualname__)
        return kept


def same(kept, fresh):
    if kept is fresh:
        return True
    if type(kept) is not type(fresh):
        return False
    if isinstance(kept, np.ndarray):
        return np.array_equal(kept, fresh, equal_nan=kept.dtype.kind == "f")
    if isinstance(kept, Selection):
        return same(kept.handle, fresh.handle)
    if isinstance(kept, tuple | list):
        return len(kept) == len(fresh) and all(map(same, kept, fresh))
    if isinstance(kept, dict):
        return kept.keys() == fresh.keys() and all(same(kept[key], fresh[key]) for key in kept)
    if type(kept).__eq__ is object.__eq__:
        # What an object works out on demand is missing from a fresh one, or None there.
        return all(same(vars(kept)[name], value) for name, value in vars(fresh).items() if value is not None)
    return kept == fresh


def stale_indexes(table):
    """The columns for which `having` or `where` has kept the wrong rows."""
    for key, rows in table._indexes.items():
        is_chosen = table[key] != 0 if isinstance(key, str) else table[key[0]] == key[1]
        if not np.array_equal(rows, table.spawn_order[np.asarray(is_chosen)[table.spawn_order]]):
            yield key


@pytest.mark.slow
@pytest.mark.parametrize("scene", shipped_scenes())
def test_no_kept_result_is_stale(scene):
    game = rts.load(scene, 3, autoplay=True)
    world = game.world
    world.cache = CheckedCache(world)
    world.think_cache = CheckedThinkCache(world.cache.stale)
    tables = [value for value in vars(world).values() if isinstance(value, Table)]
    while game.time < SECONDS.get(scene, 1) and not game.outcome:
        game.run(0.35)
        frame_of(world)
        world.cache.stale.update(key for table in tables for key in stale_indexes(table))
        assert not world.cache.stale, f"at tick {world.tick}"
    assert world.cache.hits


def test_a_result_stands_until_a_dependency_changes_and_one_that_is_left_out_is_found():
    @cached("price")
    def cost(shop, count):
        return [count * shop.price + shop.fee]

    shop = SimpleNamespace(price=2, fee=1)
    shop.cache = CheckedCache(shop)
    assert cost(shop, 3) is cost(shop, 3)
    assert cost(shop, 4) == [9]
    shop.price = 5
    assert cost(shop, 3) == [16]
    assert not shop.cache.stale
    shop.fee = 0
    assert cost(shop, 3) == [16]
    assert shop.cache.stale == {cost.__qualname__}


def test_only_the_latest_results_are_kept_where_there_is_a_limit():
    @cached(keep=2)
    def listed(owner, number):
        return [number]

    owner = SimpleNamespace(cache={})
    first, _, third = (listed(owner, number) for number in range(3))
    assert len(owner.cache) == 2
    assert listed(owner, 2) is third
    assert listed(owner, 0) is not first
