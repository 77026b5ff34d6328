"""Range queries between units, against plain arithmetic. Small ones skip the index, and large ones cull for it."""

import numpy as np
import pytest
from worlds import match

from rts.sim.core.nearby import Nearby, nearest_few


@pytest.fixture(scope="module", params=["kdtree", "grid", "brute"])
def world(request):
    """900 units, many on one lattice so that ties and boundaries are common, whose rows are not in order of age."""
    game, random = match(size=(120, 120), top=f'index = "{request.param}"'), np.random.default_rng(0)
    units = game.spawn("dummy", 1000, at=(60, 60), player="blue")
    units[random.permutation(1000)[:100]].kill()
    game.world.units.position[:] = random.integers(2, 236, (900, 2)) / 2
    return game.world


def agrees(world, nearby, points, reach):
    rows = nearby.rows
    squares = np.square(points[:, None] - world.units.position[rows]).sum(axis=2)
    is_near = squares <= np.square(reach).reshape(-1, 1)
    askers, places = is_near.nonzero()
    found, distances = nearby.nearest(points, reach)
    assert np.array_equal(found, np.where(is_near.any(axis=1), rows[squares.argmin(axis=1)], -1))
    assert np.array_equal(distances, np.where(found >= 0, np.sqrt(squares.min(axis=1)), np.inf))
    assert all(map(np.array_equal, nearby.pairs(points, reach), (askers, rows[places])))
    assert np.array_equal(nearby.count(points, reach), is_near.sum(axis=1))
    return len(askers)


@pytest.mark.parametrize("count", [1, 20, 700])
@pytest.mark.parametrize("is_shared", [True, False])
def test_any_number_of_points_finds_the_units_in_reach_oldest_first(world, count, is_shared):
    random = np.random.default_rng(count)
    points, reach = random.integers(0, 240, (count, 2)) / 2, 7.5 if is_shared else random.integers(6, 24, count) / 2
    assert agrees(world, Nearby(world, world.units.spawn_order), points, reach) > count


def test_a_later_question_beyond_the_first_ones_box_misses_nobody(world):
    nearby, corner = Nearby(world, world.units.spawn_order), np.random.default_rng(1).integers(0, 140, (600, 2)) / 2
    for points, reach in ((corner, 3.0), (corner[:400] / 2, 2.0), (corner + 50, 3.0), (corner, np.inf)):
        assert agrees(world, nearby, points, reach) > 100


def test_with_no_units_or_no_points_nothing_is_found(world):
    nobody, points = Nearby(world, world.units.spawn_order[:0]), np.array([[5.0, 5.0]])
    assert [part.tolist() for part in nobody.nearest(points)] == [[-1], [np.inf]]
    assert [part.tolist() for part in nobody.within(points, 9.0)] == [[0, 0], []]
    assert nobody.count(points, 9.0).tolist() == [0]
    assert [part.tolist() for part in Nearby(world, world.units.spawn_order).pairs(points[:0], 9.0)] == [[], []]


@pytest.mark.parametrize(("others", "count"), [(1, 1), (12, 8), (12, 12), (900, 8)])
def test_the_nearest_few_come_nearest_first_and_then_in_their_order(world, others, count):
    among = world.units.position[:others] // 20
    points = world.units.position[-40:] // 20
    squares = np.square(points[:, None] - among).sum(axis=2)
    assert np.array_equal(nearest_few(world, among, points, count), squares.argsort(kind="stable")[:, :count])
