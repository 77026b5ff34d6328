"""What the base class promises of input and output, whichever index answers."""

import math
import subprocess
import sys

import numpy as np
import pytest

from rts.spatial import INDEX_NAMES, index_named

POINTS = [[0, 0], [3, 4], [6, 8]]


@pytest.fixture(params=INDEX_NAMES)
def kind(request):
    return index_named(request.param)


@pytest.mark.parametrize("points", [0, 1, 200])
@pytest.mark.parametrize("queries", [0, 1, 200])
def test_results_have_fixed_shapes_and_types(kind, points, queries):
    index, places = kind([[1, 1]] * points), [[1, 1]] * queries
    (rows, distances), (k_rows, k_distances) = index.nearest(places), index.k_nearest(places, 3)
    for array, shape, dtype in [
        (rows, (queries,), np.int64),
        (distances, (queries,), np.float64),
        (k_rows, (queries, 3), np.int64),
        (k_distances, (queries, 3), np.float64),
        (index.k_nearest(places, 0)[0], (queries, 0), np.int64),
        (index.count(places, 1), (queries,), np.int64),
        (index.within(places, 1)[0], (queries + 1,), np.int64),
        (index.within(places, 1)[1], (queries * points,), np.int64),
        (index.box(places, places)[0], (queries + 1,), np.int64),
        (index.box(places, places)[1], (queries * points,), np.int64),
        (index.pairs(1), (math.comb(points, 2), 2), np.int64),
    ]:
        assert (array.shape, array.dtype) == (shape, dtype)
        assert array.flags.c_contiguous and array.flags.writeable


@pytest.mark.parametrize(
    "points",
    [
        POINTS,
        np.array(POINTS, np.int16),
        np.array(POINTS, np.float32),
        np.asfortranarray(POINTS, float),
        np.repeat(np.array(POINTS, float), 2, axis=1)[:, ::2],
        np.broadcast_to(np.array(POINTS, float), (3, 2)),
    ],
)
def test_any_array_like_is_accepted(kind, points):
    assert kind(points).count(points, np.array([5, 0, 5, 0, 4, 0])[::2]).tolist() == [2, 3, 1]


def test_an_index_keeps_its_own_points(kind):
    points = np.array(POINTS, float) + 0.1
    index = kind(points)
    points[:] = 99
    assert index.nearest([[3, 4]], 1)[0].tolist() == [1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kind: kind([[1, 2, 3]]), r"points must have shape \(n, 2\)"),
        (lambda kind: kind([[1, 2], [3]]), "points must be an array of numbers"),
        (lambda kind: kind([[0, 0], [1, math.nan]]), r"points\[1\] is \[1.0, nan\]"),
        (lambda kind: kind([[1e200, 0]]), r"at most 1e\+150"),
        (lambda kind: kind(POINTS).nearest([1, 2]), "queries must have shape"),
        (lambda kind: kind(POINTS).nearest([[-math.inf, 2]]), r"queries\[0\].*finite"),
        (lambda kind: kind(POINTS).nearest(POINTS, -1), "max_distance must be zero or more"),
        (lambda kind: kind(POINTS).within(POINTS, math.nan), "radius must be zero or more"),
        (lambda kind: kind(POINTS).count(POINTS, [1, math.nan, 1]), r"radius\[1\] must be zero or more"),
        (lambda kind: kind(POINTS).within(POINTS, [1, 2]), r"one number or have shape \(3,\)"),
        (lambda kind: kind(POINTS).pairs([1, 2, 3]), "radius must be one number"),
        (lambda kind: kind([]).pairs(-1), "radius must be zero or more"),
        (lambda kind: kind(POINTS).k_nearest(POINTS, 1.5), "k must be a whole number"),
        (lambda kind: kind(POINTS).box(POINTS, [[9, 9]]), "the same shape"),
        (lambda kind: kind(POINTS).box([[0, 2]], [[1, 1]]), r"lows\[0\].*past highs\[0\]"),
    ],
)
def test_bad_input_is_named(kind, call, message):
    with pytest.raises(ValueError, match=message):
        call(kind)


def test_a_result_too_large_for_memory_is_refused(kind):
    pile = np.random.default_rng(0).random((100_000, 2))
    index = kind(pile)
    for call in (
        lambda: index.within(pile, 2),
        lambda: index.pairs(2),
        lambda: index.box(pile - 1, pile + 1),
        lambda: index.k_nearest(pile, 100_000),
    ):
        with pytest.raises(ValueError, match="too large for memory"):
            call()


def test_an_estimate_is_near_the_true_size_and_stops_when_it_has_enough(kind):
    points = np.random.default_rng(0).random((5000, 2))
    index = kind(points)
    assert index.estimate(points, 0.05) == pytest.approx(index.count(points, 0.05).sum(), rel=0.1)
    assert 1000 < index.estimate(points, 2, enough=1000) <= 5000**2 == pytest.approx(index.estimate(points, 2))
    assert index.estimate([], 1) == kind([]).estimate(points, 1) == 0


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="'octree': choose from kdtree, grid, brute"):
        index_named("octree")


def test_the_grids_kernels_load_only_when_it_is_named():
    program = """
import sys, rts.spatial
rts.spatial.index_named("kdtree")([[0, 0]]).nearest([[1, 1]])
assert "numba" not in sys.modules
grid = rts.spatial.index_named("grid")
assert "rts.spatial.kernels.nearest" in sys.modules and "rts.spatial.kernels.edits" not in sys.modules
assert grid is rts.spatial.GridIndex and "rts.spatial.kernels.edits" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
