"""Paths: against scipy's Dijkstra, published lengths, and random maps."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csgraph
from worlds import match, run_until, walled

import rts
from rts.content.tile_map import TileMap, parse_moving_ai
from rts.lab import nav_bench
from rts.sim.movement.terrain import FlowField, Terrain

MAPS = Path(__file__).parents[3] / "shared" / "maps"
PUBLISHED = [
    "16room_000",
    "Aftershock",
    "Berlin_0_256",
    "BigGameHunters",
    "Sandstorm",
    "arena",
    "den312d",
    "gardenofwar",
]
needs_maps = pytest.mark.skipif(not MAPS.is_dir(), reason="the Moving AI maps are not in ../shared/maps")
BIG = '[prefabs.big]\nextends = "walker"\nbody = {{ radius = {} }}'


def random_ground(seed, side=32):
    rng = np.random.default_rng(seed)
    blocked = rng.random((side, side + 5)) < rng.uniform(0.03, 0.3)
    for _ in range(rng.integers(8)):
        (y, x), (h, w) = rng.integers(side, size=2), rng.permutation([rng.integers(1, 3), rng.integers(3, 20)])
        blocked[y : y + h, x : x + w] = True
    return rng, ~blocked


def rows_of(is_open):
    return ["".join(row) for row in np.where(is_open, ".", "@")]


def clearance(is_open, points):
    """Each point's distance to the nearest blocked tile or edge, by brute force."""
    corners = np.argwhere(~np.pad(is_open, 1))[:, ::-1] - 1
    offsets = np.maximum(np.abs(points[:, None] - corners - 0.5) - 0.5, 0)
    return np.hypot(offsets[..., 0], offsets[..., 1]).min(axis=1)


def published_rows(name, is_open):
    lines = (MAPS / f"{name}.map.scen").read_text().splitlines()[1:]
    rows = [[float(word) for word in line.split()[4:]] for line in lines if line.strip()]
    return [row for row in rows if is_open[int(row[1]), int(row[0])] and is_open[int(row[3]), int(row[2])]]


@pytest.mark.parametrize("seed", range(25))
def test_fields_and_searches_agree_with_scipy(seed):
    rng, is_open = random_ground(seed)
    ground, tiles = Terrain(is_open).ground(1), np.argwhere(is_open)
    goal = tiles[rng.integers(len(tiles))]
    expected = csgraph.dijkstra(nav_bench.grid_graph(is_open), indices=goal @ (is_open.shape[1], 1))[is_open.ravel()]
    nodes, end = (tiles + 1) @ (ground.width, 1), int((goal + 1) @ (ground.width, 1))
    field = FlowField(ground, end)
    field.reach(nodes[:0])
    assert field.distances(nodes) == pytest.approx(expected, rel=1e-5)
    reachable = nodes[np.isfinite(expected)]
    _, distances = ground.paths(reachable, np.full(len(reachable), end), 1)
    assert distances == pytest.approx(expected[np.isfinite(expected)], rel=1e-5)


def test_a_field_costs_the_same_however_much_of_it_is_cached():
    ground = Terrain(np.ones((60, 60), bool)).ground(1)
    near, far = np.array([5 * 62 + 9]), np.array([55 * 62 + 50])
    fresh, used = FlowField(ground, 63), FlowField(ground, 63)
    whole = used.reach(far)
    price = fresh.reach(near)
    assert 0 < price == used.reach(near) < whole / 10
    assert fresh.reach(far, whole - 1) == used.reach(far, whole - 1) == -1
    assert fresh.reach(far, whole) == whole


def test_the_cache_of_fields_is_bounded():
    ground = Terrain(np.ones((30, 30), bool)).ground(1)
    first = ground.field(33)
    assert ground.field(33) is first
    for node in np.flatnonzero(ground.passable)[1 : ground.most_fields + 1]:
        ground.field(int(node))
    assert ground.field(33) is not first


def test_path_length_goes_tile_to_tile_with_no_cut_corners():
    game = match(rows=["..@..", "..@..", ".....", "@@@@@", "....."])
    assert game.path_length((0.2, 0.9), (4.5, 0.5)) == pytest.approx(4 + 2 * math.sqrt(2))
    assert game.path_length((1.1, 1.1), (1.9, 1.9)) == 0
    for nowhere in [(0, 4), (2, 0), (-1, 0), (5, 0)]:
        assert game.path_length((0, 0), nowhere) == math.inf


@needs_maps
@pytest.mark.parametrize("name", PUBLISHED)
def test_path_length_reproduces_every_published_row(name, tmp_path):
    (tmp_path / "scene.toml").write_text(f"[map]\nfile = '{MAPS / name}.map'")
    game = rts.load(tmp_path / "scene.toml")
    rows = published_rows(name, game.world.terrain.static_walkable)
    assert len(rows) > 100
    for x0, y0, x1, y1, length in rows:
        assert abs(game.path_length((x0, y0), (x1, y1)) - length) <= 0.01 + 1e-5 * length


@needs_maps
@pytest.mark.parametrize("name", PUBLISHED)
def test_a_lone_walk_is_no_longer_than_published(name):
    layout = TileMap(parse_moving_ai((MAPS / f"{name}.map").read_text()))
    game, rows = nav_bench.Course(layout).game(), published_rows(name, layout.open)
    for x0, y0, x1, y1, length in rows[len(rows) // 10 :: len(rows) // 4]:
        walked, _, arrived = nav_bench.walk_alone(game, (x0 + 0.5, y0 + 0.5), (x1 + 0.5, y1 + 0.5))
        assert arrived
        assert walked <= 1.02 * length + 1


@needs_maps
@pytest.mark.parametrize("name", ["Aftershock", "BigGameHunters", "Sandstorm"])
def test_an_army_crosses_a_real_map_nearly_as_fast_as_one_unit(name):
    result = nav_bench.march(nav_bench.Course(TileMap(parse_moving_ai((MAPS / f"{name}.map").read_text()))), 500)
    assert result["march_length"] >= 200
    assert result["march_arrived"] == 1
    assert result["march_over_lone_time"] <= 1.3
    assert result["march_overlap"] <= 0.2


@pytest.mark.parametrize("seed", range(60))
def test_every_reachable_order_ends_in_arrival_and_nobody_stands_in_a_wall(seed):
    rng, is_open = random_ground(seed)
    radius = [0.4, 0.5, 0.15, 0.4, 0.8][seed % 5]
    size = math.ceil(2 * radius)
    fits = np.lib.stride_tricks.sliding_window_view(is_open, (size, size)).all(axis=(2, 3))
    regions = ndimage.label(fits)[0]
    places = np.argwhere(regions == np.bincount(regions[fits]).argmax())[:, ::-1] + size / 2
    game = match(BIG.format(radius), rows=rows_of(is_open))
    start, goal = places[rng.integers(len(places), size=2)]
    count = 1 if seed % 2 else min(12, len(places) // 30 + 1)
    units = game.spawn("big", count, at=start, player="blue")
    units.move(goal)

    def done():
        assert clearance(is_open, units.position).min() >= radius - 0.01
        return len(units.idle) == count

    run_until(game, done, 90)
    assert units.distance_to(goal).max() <= (0.02 if count == 1 else 2 * radius * count)


def test_a_unit_walks_straight_where_the_way_is_clear():
    game = match(rows=walled(40, 40, (20, 0, 21, 20)))
    unit = game.spawn("walker", at=(5.5, 10.5), player="blue")
    walked, _, arrived = nav_bench.walk_alone(game, (2.5, 15.5), (36.5, 3.5))
    unit.kill()
    assert arrived
    assert walked < math.dist((2.5, 15.5), (20, 20.4)) + 1 + math.dist((21, 20.4), (36.5, 3.5)) + 1


@pytest.mark.parametrize(("radius", "gap_used"), [(0.5, 5), (0.55, 15), (1.0, 15), (1.2, 30), (1.5, 30), (1.6, None)])
def test_a_large_unit_takes_the_first_gap_that_it_fits(radius, gap_used):
    walls = (20, 0, 22, 5), (20, 6, 22, 15), (20, 17, 22, 30), (20, 33, 22, 40)
    game = match(BIG.format(radius), rows=walled(40, 40, *walls))
    unit = game.spawn("big", at=(5, 5.5), player="blue")
    unit.move((35, 5.5))
    run_until(game, lambda: unit.position[0, 0] > 21 or unit.idle, 20)
    if gap_used is None:
        assert unit.position[0, 0] == pytest.approx(20 - radius, abs=0.01)
    else:
        assert gap_used < unit.position[0, 1] < gap_used + 3
        run_until(game, lambda: unit.idle, 20)
        assert unit.distance_to((35, 5.5))[0] < 0.02


@pytest.mark.parametrize("count", [1, 12])
@pytest.mark.parametrize("fog", [False, True])
def test_paths_react_when_a_building_rises_and_falls(count, fog):
    game = match(rows=walled(40, 60, (20, 0, 22, 9), (20, 11, 22, 55)), fog=fog)
    units = game.spawn("walker", count, at=(5, 10), player="blue")
    units.move((35, 10))
    game.run(1)
    plug = game.spawn("depot", at=(21, 10), player="blue")
    game.run(2)
    assert units.center[1] > 14
    plug.kill()
    turned_at = units.center[1]
    game.run(0.5)
    assert units.center[1] < turned_at
    assert run_until(game, lambda: len(units.idle) == count, 15)
    assert units.position[:, 0].min() > 30


def test_a_thousand_different_goals_make_no_fields():
    game = match(rows=walled(200, 200, (100, 0, 102, 190)))
    units = game.spawn("walker", 1000, at=(50, 50), player="blue")
    units.move(np.random.default_rng(0).uniform((110, 5), (195, 150), (1000, 2)))
    start = units.position
    game.run(1)
    assert not game.world.terrain.ground(1)._fields
    assert np.median(units.position[:, 1] - start[:, 1]) > 2


def test_a_group_on_the_largest_map_gets_its_field_over_several_ticks():
    game = match(rows=walled(2048, 2048, (1000, 0, 1002, 2000)))
    units = game.spawn("walker", 300, at=(30, 30), player="blue")
    start = units.center
    units.move((2000, 30))
    game.run(ticks=2)
    assert np.array_equal(units.center, start)
    twin = game.fork()
    for each in (game, twin):
        each.run(2)
    assert units.center[1] > start[1] + 3
    assert twin.digest() == game.digest()
