"""Every index is held to a plain model through random edits, and bad edits change nothing."""

import copy
import math
import pickle
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rts.spatial import BruteIndex, GridIndex, KDTreeIndex, SpatialIndex

every_index = pytest.mark.parametrize("kind", [BruteIndex, KDTreeIndex, GridIndex])

SPREADS = {
    "even": lambda random, n: random.uniform(0, 20, (n, 2)),
    "lattice": lambda random, n: random.integers(0, 12, (n, 2)) * 1.0,
    "camps": lambda random, n: random.integers(0, 2, (n, 2)) * 900 + random.normal(0, 2, (n, 2)),
    "piles": lambda random, n: random.integers(0, 2, (n, 2)) * 3.0,
    "line": lambda random, n: random.uniform(0, 90, (n, 2)) * [0, 1],
    "scales": lambda random, n: 10.0 ** random.integers(-170, 140, (n, 1)) * random.normal(0, 1, (n, 2)),
}
MASKS = [None, None, 1, 6, 0, 1 << 63, ~1]


class PlugIn(SpatialIndex):
    """As users write one: it is built from points alone, and knows nothing of edits."""

    def __init__(self, points):
        super().__init__(points)
        self.inner = BruteIndex(self._points)

    def _k_nearest(self, queries, k, radii):
        return self.inner.k_nearest(queries, k, radii)


def listed(result):
    offsets, rows = result
    return [sorted(rows[start:end].tolist()) for start, end in pairwise(offsets)]


def ray_distance(origin, direction, centre, radius):
    to_x, to_y = centre[0] - origin[0], centre[1] - origin[1]
    if to_x * to_x + to_y * to_y <= radius * radius:
        return 0.0
    length = math.sqrt(direction[0] * direction[0] + direction[1] * direction[1])
    dx, dy = direction[0] / length, direction[1] / length
    along, aside = to_x * dx + to_y * dy, to_x * dy - to_y * dx
    if along <= 0 or aside * aside > radius * radius:
        return math.inf
    return max(along - math.sqrt(radius * radius - aside * aside), 0.0)


class EditedIndexes(RuleBasedStateMachine):
    """The model is a dict of rows. One edit or several are followed by every kind of query."""

    @initialize(seed=st.integers(0, 2**32), spread=st.sampled_from(list(SPREADS)))
    def build(self, seed, spread):
        self.random, self.spread = np.random.default_rng(seed), SPREADS[spread]
        self.masks = [MASKS[each] for each in self.random.integers(0, len(MASKS), 2)]
        points, radii, layers = self.circles(self.random.choice([0, 3, 60, 250, 250]))
        self.indexes = [kind(points, radii=radii, layers=layers) for kind in (BruteIndex, KDTreeIndex, GridIndex)]
        self.model = dict(enumerate(map(list, zip(points.tolist(), radii.tolist(), layers, strict=True))))
        self.check()

    def circles(self, count):
        radii = self.random.choice([0, 0.25, 0.5, 0.7, 9], count, p=[0.1, 0.3, 0.4, 0.18, 0.02])
        layers = [(1, 2, 3, 4, 0, 1 << 63)[each] for each in self.random.integers(0, 6, count)]
        return self.spread(self.random, count), radii, layers

    def some_rows(self):
        rows = self.random.permutation(np.array(list(self.model), int))[: self.random.choice([1, 4, 12, 12, 200])]
        return np.sort(rows) if self.random.integers(2) else rows

    @rule(step=st.sampled_from([0.0, 0.3, 0.3, 2.0, None, 1e7]))
    def move(self, step):
        rows = self.some_rows()
        points = self.spread(self.random, len(rows))
        if step is not None and len(rows):
            points = [self.model[row][0] for row in rows] + self.random.integers(-1, 2, (len(rows), 2)) * step
        for index in self.indexes:
            index.move(rows, points)
        for row, point in zip(rows, points.tolist(), strict=True):
            self.model[row][0] = point
        self.sometimes_check()

    @rule(count=st.sampled_from([1, 8, 70]))
    def insert(self, count):
        points, radii, layers = self.circles(count)
        rows, *others = (index.insert(points, radii, layers).tolist() for index in self.indexes)
        assert others == [rows, rows] and min(rows) > max(self.model, default=-1)
        self.model |= dict(zip(rows, map(list, zip(points.tolist(), radii.tolist(), layers, strict=True)), strict=True))
        self.sometimes_check()

    @rule()
    def remove(self):
        rows = self.some_rows()
        for index in self.indexes:
            index.remove(rows)
        for row in rows:
            del self.model[row]
        self.sometimes_check()

    @rule()
    def change(self):
        rows = self.some_rows()
        _, radii, layers = self.circles(len(rows))
        for index in self.indexes:
            index.change(rows, radii, layers)
        for row, radius, bits in zip(rows, radii.tolist(), layers, strict=True):
            self.model[row][1:] = radius, bits
        self.sometimes_check()

    def sometimes_check(self):
        if self.random.integers(3):
            self.check()

    def check(self):
        mask = self.masks[self.random.integers(2)]
        seen = {row: each for row, each in self.model.items() if mask is None or each[2] & mask}
        rows = np.array(list(seen), int)
        points = np.array([each[0] for each in seen.values()]).reshape(-1, 2)
        radii = np.array([each[1] for each in seen.values()])
        queries = np.vstack([self.spread(self.random, 4), points[-2:], [[-7.0, 3.0]]])
        squares = ((queries[:, None] - points) ** 2).sum(axis=2)
        apart = ((points[:, None] - points) ** 2).sum(axis=2)
        order = squares.argsort(kind="stable")[:, :5]
        directions = np.array([[1, 0], [0, -1], [1, 1], [-3, 4], [2, 0.1], [-1, -1], [1, 0.3]])[: len(queries)]
        hits = [
            min(((ray_distance(*ray, *each[:2]), row) for row, each in seen.items()), default=(math.inf, -1))
            for ray in zip(queries.tolist(), directions.tolist(), strict=True)
        ]

        def runs(table):
            return [rows[line].tolist() for line in table]

        def pairs(table):
            return (rows[np.argwhere(np.triu(table, 1))] @ [1 << 32, 1]).tolist()

        for index in self.indexes:
            assert len(index) == len(self.model) and index.rows.tolist() == list(self.model)
            found, distances = index.k_nearest(queries, 5, mask=mask)
            assert found[:, : len(rows)].tolist() == rows[order].tolist() and (found[:, len(rows) :] == -1).all()
            assert (distances[:, : len(rows)] == np.sqrt(np.take_along_axis(squares, order, axis=1))).all()
            nearest = list(zip(found[:, 0].tolist(), distances[:, 0].tolist(), strict=True))
            assert list(zip(*index.nearest(queries, mask=mask), strict=True)) == nearest
            assert [index.nearest_one(x, y, mask=mask) for x, y in queries] == nearest
            assert listed(index.within(queries, 2, mask=mask)) == runs(squares <= 4)
            assert index.count(queries, 30, mask=mask).tolist() == (squares <= 900).sum(axis=1).tolist()
            assert listed(index.touching(queries, 1, mask=mask)) == runs(squares <= (1 + radii) ** 2)
            in_box = ((queries[:, None] <= points) & (points <= queries[:, None] + 3)).all(axis=2)
            assert listed(index.box(queries, queries + 3, mask=mask)) == runs(in_box)
            assert np.sort(index.pairs(1, mask=mask) @ [1 << 32, 1]).tolist() == pairs(apart <= 1)
            touches = apart <= (radii[:, None] + radii) ** 2
            assert np.sort(index.overlaps(mask=mask) @ [1 << 32, 1]).tolist() == pairs(touches)
            met = list(zip(*index.raycast(queries, directions, mask=mask), strict=True))
            assert met == [(row if distance < math.inf else -1, distance) for distance, row in hits]


test_random_edits = EditedIndexes.TestCase
test_random_edits.settings = settings(
    max_examples=20, stateful_step_count=10, deadline=None, derandomize=True, database=None
)


@pytest.mark.parametrize("spread", SPREADS)
def test_a_grid_that_is_edited_in_place_for_long_equals_a_new_one(spread):
    random = np.random.default_rng(0)
    points, queries = SPREADS[spread](random, 1500), SPREADS[spread](random, 60)
    index = GridIndex(points)
    for frame in range(120):
        rows = random.choice(len(points), 40, replace=False)
        points[rows] = SPREADS[spread](random, 40) if frame % 3 else points[rows] + random.normal(0, 0.2, (40, 2))
        index.move(rows, points[rows])
        nearest = index.nearest(queries)
        if frame % 10 == 0:
            new = GridIndex(points)
            np.testing.assert_equal(nearest, new.nearest(queries))
            np.testing.assert_equal(index.k_nearest(queries, 8), new.k_nearest(queries, 8))
            np.testing.assert_equal(index.count(queries, 2000), new.count(queries, 2000))
            assert len(index.pairs(0.1)) == (new.count(points, 0.1).sum() - len(points)) / 2


@pytest.mark.parametrize(
    ("kind", "spread"), [(GridIndex, each) for each in SPREADS] + [(KDTreeIndex, each) for each in list(SPREADS)[:-1]]
)
def test_many_rays_equal_brute_force(kind, spread):
    random = np.random.default_rng(1)
    points, radii = SPREADS[spread](random, 700), random.choice([0, 0.05, 0.1, 2], 700, p=[0.3, 0.4, 0.29, 0.01])
    origins = np.vstack([points[:100], SPREADS[spread](random, 100) * 3 - 5])
    directions = np.vstack([random.normal(0, 1, (140, 2)), [[0, 1], [-1, 0], [1, 1]] * 20])
    for options in ({"ignore": np.arange(200)}, {"max_distance": random.uniform(0, 9, 200)}):
        expected = BruteIndex(points, radii).raycast(origins, directions, **options)
        np.testing.assert_equal(kind(points, radii).raycast(origins, directions, **options), expected)


@every_index
def test_rays_by_arithmetic(kind):
    index = kind([[10, 0], [20, 3], [0, 0]], radii=[2, 5, 1])
    rows, distances = index.raycast([[5, 0], [13, 0], [5, 2], [0, 0], [5, 0]], [[9, 0]] * 4 + [[0, 1e-300]])
    assert (rows.tolist(), distances.tolist()) == ([0, 1, 0, 2, -1], [3, 3, 5, 0, math.inf])
    assert index.raycast_one(0, 0, 1, 0, 8, ignore=2) == (0, 8)
    assert index.raycast_one(0, 0, 1, 0, 7.9, ignore=2) == (-1, math.inf)
    assert index.within_one(5, 0, 5) == [0, 2]


@every_index
def test_each_query_may_have_its_own_mask(kind):
    index = kind([[0, 0], [1, 0], [2, 0]], layers=[1, 2, 4])
    assert index.nearest([[0, 0]] * 4, mask=[4, 1, 8, 6])[0].tolist() == [2, 0, -1, 1]
    assert listed(index.within([[0, 0]] * 4, 9, mask=np.array([4, 3, 8, 6]))) == [[2], [0, 1], [], [1, 2]]
    assert index.count([], 1, mask=[]).tolist() == []


@every_index
def test_a_game_loop_can_remove_a_set_and_ask_whether_a_row_is_left(kind):
    index = kind([[0, 0], [3, 4], [6, 8], [9, 9]])
    index.remove({2, 0})
    index.insert([[1, 1]])
    assert [row for row in (-1, *range(6), 2**70, None) if row in index] == [1, 3, 4]


@pytest.mark.parametrize("kind", [KDTreeIndex, GridIndex])
def test_threads_change_no_answer(kind):
    random = np.random.default_rng(2)
    points, queries = random.uniform(0, 80, (2, 6001, 2))
    one, three = kind(points, 0.4), kind(points, 0.4, threads=3)
    np.testing.assert_equal(three.k_nearest(queries, 16), one.k_nearest(queries, 16))
    np.testing.assert_equal(three.raycast(queries, points, 1), one.raycast(queries, points, 1))
    assert listed(three.within(queries, 1)) == listed(one.within(queries, 1))
    assert sorted(three.overlaps().tolist()) == sorted(one.overlaps().tolist())
    assert [one.nearest_one(*each, 0.5) for each in queries[:99]] == list(
        zip(*one.nearest(queries[:99], 0.5), strict=True)
    )


@every_index
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.move([0, 1], [[5, 5], [6, 6]]), r"rows\[1\] is row 1, which has been removed"),
        (lambda index: index.remove([0, 3]), r"rows\[1\] is row 3, which the index has never had"),
        (lambda index: index.remove(-1), "row -1, which the index has never had"),
        (lambda index: index.remove([2, 0, 2]), "row 2 twice"),
        (lambda index: index.remove([0.0]), "rows must be whole numbers"),
        (lambda index: index.remove([True, False, True]), "rows must be whole numbers"),
        (lambda index: index.move([0, 2], [[5, 5]]), r"shape \(2, 2\)"),
        (lambda index: index.move([0, 2], [[5, 5], [math.nan, 0]]), r"points\[1\]"),
        (lambda index: index.insert([[1, 1], [2, 2]], radii=[1, -1]), r"radii\[1\] must be zero or more"),
        (lambda index: index.insert([[1, 1]], radii=math.inf), r"radii\[0\] must be finite"),
        (lambda index: index.change([0], radii=5, layers=[1, 2]), "layers must be one number or have shape"),
        (lambda index: index.raycast([[0, 0]] * 2, [[1, 0], [0, 0]]), r"directions\[1\].*needs a direction"),
        (lambda index: index.raycast([[0, 0]], [[1, 0]], -1), "max_distance must be zero or more"),
        (lambda index: index.nearest([[0, 0]], mask=1.5), "mask must be a whole number"),
        (lambda index: index.nearest_one(0, math.nan), "x and y must be finite"),
        (lambda index: index.nearest_one(None, 0), "must each be one number"),
        (lambda index: index.nearest_one(0, 0, -1), "max_distance must be zero or more"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(kind, call, message):
    index = kind([[0, 0], [3, 4], [6, 8]], radii=1)
    index.remove(1)
    assert index.nearest_one(5, 8) == (2, 1)
    with pytest.raises(ValueError, match=message):
        call(index)
    assert index.k_nearest([[0, 0]], 3)[1].tolist() == [[0, 10, math.inf]]
    assert index.touching([[0, 2]])[1].tolist() == [] and index.insert([[1, 1]]).tolist() == [3]


@every_index
def test_a_row_that_is_edited_twice_between_queries_is_found_once(kind):
    index = kind(np.mgrid[:9, :9].reshape(2, -1).T)
    index.move(0, (2.5, 2.5))
    index.move(0, (4.5, 4.5))
    assert (index.within_one(2.5, 2.5, 0.1), index.within_one(4.5, 4.5, 0.1)) == ([], [0])


@every_index
def test_rising_rows_are_told_from_removed_ones_after_their_slots_are_dropped(kind):
    index = kind(np.zeros((40, 2)))
    gone = [0, 5, 6, 7, 20, 38]
    index.remove(gone)
    index.insert([[0, 0]])
    for row in [*gone, 41, 2**63 - 1]:
        with pytest.raises(ValueError, match=f"is row {row}, which"):
            index.move(sorted([1, 21, row]), np.ones((3, 2)))
    index.move([1, 8, 21, 40], np.ones((4, 2)))
    assert index.within_one(1, 1, 0) == [1, 8, 21, 40]


def test_a_plug_in_gets_edits_from_its_base_class():
    index = PlugIn([[0, 0], [3, 4], [6, 8]])
    index.remove(0)
    index.move(2, (1, 0))
    assert index.nearest_one(0, 0) == (2, 1) and index.insert([[0, 0]]).tolist() == [3]


@every_index
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda index: pickle.loads(pickle.dumps(index))])
def test_a_copy_goes_its_own_way(kind, duplicate):
    index = kind(np.mgrid[:9, :9].reshape(2, -1).T)
    assert index.nearest_one(0, 0) == (0, 0)
    other = duplicate(index)
    index.move(0, (4.5, 4.5))
    assert (other.nearest_one(0, 0), index.nearest_one(0, 0)) == ((0, 0), (1, 1))


def test_memory_stays_flat_while_points_move_come_and_go():
    random = np.random.default_rng(3)
    index, sizes = GridIndex(random.uniform(0, 45, (2000, 2))), []
    tracemalloc.start()
    for _ in range(240):
        rows = index.rows
        index.move(rows[-200:], random.uniform(0, 45, (200, 2)))
        index.remove(rows[:200])
        index.insert(random.uniform(0, 45, (200, 2)))
        index.nearest_one(1, 1)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert max(sizes[-60:]) < 1.1 * max(sizes[:60])
