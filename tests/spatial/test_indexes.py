"""Every index against plain Python on small inputs, and against brute force on large ones."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rts.spatial import INDEX_NAMES, BruteIndex, KDTreeIndex, index_named

every_index = pytest.mark.parametrize("kind", [index_named(name) for name in INDEX_NAMES])
fast_indexes = pytest.mark.parametrize("kind", [index_named("kdtree"), index_named("grid")])


def square(a, b):
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy


def listed(result):
    offsets, rows = result
    assert offsets[0] == 0 and offsets[-1] == len(rows)
    return [sorted(rows[start:end].tolist()) for start, end in pairwise(offsets)]


COORDINATES = [
    st.integers(-4, 4),
    st.integers(-6, 6).map(lambda n: 500 + n / 1024),
    st.integers(-3, 3).map(lambda n: n * 1500 + n % 2 / 1024),
    st.integers(-9, 9).map(lambda n: n * 0.1),
    st.integers(-9, 9).map(lambda n: n * 1e-162),
    st.floats(-10, 10),
    st.floats(-1e150, 1e150),
]


@st.composite
def cases(draw):
    """Points, queries, and radii of which many fall on a point or just beside one."""
    ours = draw(st.sampled_from(COORDINATES))
    theirs = draw(st.sampled_from([ours, ours, ours, st.floats(-5, 5)]))
    points = draw(st.lists(st.tuples(ours, ours), max_size=30)) * draw(st.sampled_from([1, 1, 2, 5]))
    queries = draw(st.lists(st.tuples(theirs, theirs), min_size=1, max_size=6))
    radii = []
    for query in queries:
        exact = math.sqrt(square(query, draw(st.sampled_from(points or [query]))))
        near = [exact, math.nextafter(exact, 0), math.nextafter(exact, math.inf)]
        radii.append(draw(st.sampled_from([*near, 0.0, 1.0, math.inf])))
    return points, queries, radii


class AlwaysTheTree(KDTreeIndex):
    def _is_small(self, queries):
        return False


@pytest.mark.parametrize("kind", [BruteIndex, AlwaysTheTree, index_named("grid")])
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(case=cases(), k=st.integers(1, 5))
def test_every_query_equals_plain_python(kind, case, k):
    points, queries, radii = case
    index = kind(points)
    ranked = [
        sorted((square(point, query), row) for row, point in enumerate(points) if square(point, query) <= r * r)
        for query, r in zip(queries, radii, strict=True)
    ]
    assert listed(index.within(queries, radii)) == [sorted(row for _, row in hits) for hits in ranked]
    assert index.count(queries, radii).tolist() == [len(hits) for hits in ranked]

    padded = [(hits + [(math.inf, -1)] * k)[:k] for hits in ranked]
    rows, distances = index.k_nearest(queries, k, radii)
    assert rows.tolist() == [[row for _, row in hits] for hits in padded]
    assert distances.tolist() == [[math.sqrt(squared) for squared, _ in hits] for hits in padded]
    first = index.nearest(queries, radii)
    assert (first[0].tolist(), first[1].tolist()) == (rows[:, 0].tolist(), distances[:, 0].tolist())

    limit = radii[0] * radii[0]
    pairs = [[i, j] for i, j in combinations(range(len(points)), 2) if square(points[i], points[j]) <= limit]
    assert sorted(index.pairs(radii[0]).tolist()) == pairs

    lows, highs = np.minimum(queries, queries[::-1]).tolist(), np.maximum(queries, queries[::-1]).tolist()
    assert listed(index.box(lows, highs)) == [
        [row for row, (x, y) in enumerate(points) if left <= x <= right and top <= y <= bottom]
        for (left, top), (right, bottom) in zip(lows, highs, strict=True)
    ]


WORKLOADS = {
    "uniform": lambda random, n: random.uniform(0, 60, (n, 2)),
    "lattice": lambda random, n: random.integers(0, 40, (n, 2)) * 1.0,
    "tenths": lambda random, n: random.integers(0, 200, (n, 2)) * 0.1,
    "clusters": lambda random, n: random.integers(0, 3, (n, 2)) * 40 + random.normal(0, 1, (n, 2)),
    "one spot": lambda random, n: np.full((n, 2), 7.3),
    "piles": lambda random, n: random.integers(0, 3, (n, 2)) * 1.5,
    "outlier": lambda random, n: np.vstack([random.uniform(0, 9, (n - 1, 2)), [[1e9, -1e9]]]),
    "camps": lambda random, n: random.integers(0, 2, (n, 1)) * 1e5 + random.uniform(0, 20, (n, 2)),
    "line": lambda random, n: random.uniform(0, 500, (n, 2)) * [0, 1],
    "every scale": lambda random, n: 2.0 ** random.uniform(-400, 400, (n, 1)) * random.normal(0, 1, (n, 2)),
}


def keys(result):
    """One sorted number for each (query, row) in a result."""
    offsets, rows = result
    return np.sort(np.arange(len(offsets) - 1).repeat(np.diff(offsets)) << 32 | rows)


@fast_indexes
@pytest.mark.parametrize("snap", [False, True])
@pytest.mark.parametrize("workload", WORKLOADS)
def test_large_sets_equal_brute_force(kind, workload, snap):
    random = np.random.default_rng(1)
    points = WORKLOADS[workload](random, 1200)
    queries = np.vstack([WORKLOADS[workload](random, 150), points[:50] + 0.5, random.uniform(-900, 900, (40, 2))])
    if snap:
        points, queries = np.rint(points * 1024) / 1024, np.rint(queries * 1024) / 1024
    index, brute = kind(points), BruteIndex(points)
    mixed = random.choice([0, 0.5, 1, 1.5, 5, 700], len(queries))
    for radius in (0, 1.5, mixed, math.inf):
        np.testing.assert_equal(index.nearest(queries, radius), brute.nearest(queries, radius))
        np.testing.assert_equal(index.count(queries, radius), brute.count(queries, radius))
        np.testing.assert_equal(keys(index.within(queries, radius)), keys(brute.within(queries, radius)))
    for k in (3, 40):
        np.testing.assert_equal(index.k_nearest(queries, k), brute.k_nearest(queries, k))
    np.testing.assert_equal(*(np.sort(each.pairs(1.5) @ [1 << 32, 1]) for each in (index, brute)))
    highs = queries + np.column_stack([mixed, mixed[::-1]])
    np.testing.assert_equal(keys(index.box(queries, highs)), keys(brute.box(queries, highs)))


@fast_indexes
@pytest.mark.parametrize("snap", [False, True])
@pytest.mark.parametrize("workload", ["tenths", "clusters", "outlier", "camps"])
def test_very_many_queries_equal_brute_force(kind, workload, snap):
    random = np.random.default_rng(2)
    points, queries = WORKLOADS[workload](random, 400), WORKLOADS[workload](random, 5200)
    if snap:
        points, queries = np.rint(points * 1024) / 1024, np.rint(queries * 1024) / 1024
    index, brute = kind(points), BruteIndex(points)
    for places in (queries, queries + 9000):
        np.testing.assert_equal(index.nearest(places), brute.nearest(places))
    np.testing.assert_equal(index.count(queries, 0.5), brute.count(queries, 0.5))


@fast_indexes
def test_a_crowd_asked_at_slightly_different_radii_equals_brute_force(kind):
    random = np.random.default_rng(5)
    points, radii = random.uniform(0, 6, (700, 2)), random.choice([2, 2.1, 3, 4.5], 700)
    np.testing.assert_equal(keys(kind(points).within(points, radii)), keys(BruteIndex(points).within(points, radii)))


@fast_indexes
@pytest.mark.parametrize("distance", [5, 40, 45, 5000])
def test_ties_between_neighbouring_rows_go_to_the_lowest_in_a_large_set(kind, distance):
    random = np.random.default_rng(distance)
    ring = np.array([[3, 4], [4, 3], [-3, 4], [-4, -3], [5, 0], [0, -5], [3, -4], [-5, 0]]) * (distance / 5)
    centres = np.mgrid[:80, :80].reshape(2, -1).T * 3.0 * distance + random.integers(0, 1024, (6400, 2)) / 1024
    points = centres[:, None] + ring[random.random((6400, 8)).argsort()]
    rows, distances = kind(points.reshape(-1, 2)).nearest(centres)
    assert rows.tolist() == list(range(0, 6400 * 8, 8))
    assert set(distances) == {distance}


@fast_indexes
def test_answers_come_back_in_the_order_of_the_queries_in_a_huge_set(kind):
    random = np.random.default_rng(3)
    points, queries = random.uniform(0, 250, (60_000, 2)), random.uniform(0, 250, (6000, 2))
    index, brute, radii = kind(points), BruteIndex(points), random.uniform(0, 3, 6000)
    np.testing.assert_equal([each[:40] for each in index.k_nearest(queries, 2)], brute.k_nearest(queries[:40], 2))
    np.testing.assert_equal(index.count(queries, radii)[:40], brute.count(queries[:40], radii[:40]))
    assert listed(index.within(queries, radii))[:40] == listed(brute.within(queries[:40], radii[:40]))
    assert listed(index.box(queries, queries + 2))[:40] == listed(brute.box(queries[:40], queries[:40] + 2))


@every_index
def test_a_result_found_in_parts_is_whole(kind):
    line = np.column_stack([np.arange(3000), np.zeros(3000)])
    offsets, rows = kind(line).within(line, 1000)
    first, last = np.maximum(np.arange(3000) - 1000, 0), np.minimum(np.arange(3000) + 1000, 2999)
    np.testing.assert_equal(np.diff(offsets), last - first + 1)
    np.testing.assert_equal(np.add.reduceat(rows, offsets[:-1]), (first + last) * (last - first + 1) // 2)


@fast_indexes
def test_many_boxes_found_in_parts_keep_their_own_rows(kind):
    line = np.column_stack([np.arange(6000), np.zeros(6000)])
    middles = np.random.default_rng(4).permutation(6000)
    offsets, rows = kind(line).box(line[middles] - (300, 0), line[middles] + (400, 0))
    first, last = np.maximum(middles - 300, 0), np.minimum(middles + 400, 5999)
    np.testing.assert_equal(np.diff(offsets), last - first + 1)
    np.testing.assert_equal(np.add.reduceat(rows, offsets[:-1]), (first + last) * (last - first + 1) // 2)


@fast_indexes
def test_millions_of_pairs_are_each_found_once(kind):
    size, reach = 20_000, 250
    pairs = kind(np.column_stack([np.arange(size), np.zeros(size)])).pairs(reach)
    np.testing.assert_equal(np.bincount(pairs[:, 1] - pairs[:, 0]), [0, *range(size - 1, size - 1 - reach, -1)])
