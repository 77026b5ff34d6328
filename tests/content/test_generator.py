"""What every skirmish map promises, whether generated or shipped in scenes/maps."""

import math
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

import rts
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.generator import DEFAULT_SIZES, SMALLEST_SIZES, generate
from rts.content.maps import read_map_file
from rts.content.tile_map import MAX_SIDE

DESIGNED = sorted((Path(__file__).parents[2] / "scenes" / "maps").glob("*.toml"))
SIDES = {"rich_field": 2, "watchtower": 2, "camp": 2, "rocks": 4}
GENERATED = [
    *((players, seed) for players in range(2, 9) for seed in (0, 1)),
    *((players, 2, size) for players, size in SMALLEST_SIZES.items()),
    *((players, 3, 131, obstacles) for players in (2, 3, 4) for obstacles in (0, 1)),
]


def each(sources):
    return pytest.mark.parametrize("source", sources, ids=lambda source: getattr(source, "stem", str(source)))


@cache
def load(source):
    if isinstance(source, tuple):
        return generate(*source)
    return read_map_file(source, SourceLocation(""), Diagnostics())


def things(layout, prefab):
    return [at for name, at in layout.objects if name == prefab]


def every_field(layout):
    return np.array([*layout.fields, *things(layout, "rich_field")])


def is_exact(source):
    """Whether a square grid can hold the map's symmetry."""
    return source[0] in (2, 4) if isinstance(source, tuple) else source.stem != "lagoon"


def footprint(point, side):
    x, y = (int(part) - side // 2 for part in point)
    return np.s_[y : y + side, x : x + side]


def ground(layout, rocks=True):
    """The tiles that are still open once the fields and the other objects stand."""
    free = layout.open.copy()
    for field in layout.fields:
        free[footprint(field, 2)] = False
    for name, at in layout.objects:
        if name in SIDES and (rocks or name != "rocks"):
            free[footprint(at, SIDES[name])] = False
    return free


def clusters(layout):
    fields = every_field(layout)
    count, labels = connected_components(cdist(fields, fields) < 6)
    return [fields[labels == label] for label in range(count)]


def walks(layout, places):
    """(starts, places) lengths with the rocks unbroken. Steps go 32 ways, as units walk at any angle."""
    # Places are tile corners, so the graph joins the corners that touch open ground.
    is_open = layout.open.copy()
    for rocks in things(layout, "rocks"):
        is_open[footprint(rocks, 4)] = False
    free = ndimage.binary_dilation(np.pad(is_open, (0, 1)), [[0, 0, 0], [0, 1, 1], [0, 1, 1]])
    # Nobody can slip between two blocked tiles that meet at a corner, as those of a cliff do.
    rim = np.pad(is_open, 1)
    free &= ~((rim[:-1, :-1] == rim[1:, 1:]) & (rim[:-1, 1:] == rim[1:, :-1]) & (rim[:-1, :-1] != rim[:-1, 1:]))
    ys, xs = np.nonzero(free)
    side, padded, edges = free.shape[1], np.pad(is_open, 4), []
    for dx, dy in [(x, y) for x in range(-3, 4) for y in range(4) if math.gcd(x, y) == 1 and (y or x > 0)]:
        clear = np.pad(free, 4)[ys + 4 + dy, xs + 4 + dx]
        for t in np.arange(0.05, 1, 0.1):
            x, y = dx * t, dy * t
            clear &= (
                padded[ys + 4 + math.floor(y), xs + 4 + math.floor(x)]
                | padded[ys + 3 + math.ceil(y), xs + 3 + math.ceil(x)]
            )
        tails = (ys * side + xs)[clear]
        edges.append((np.full(len(tails), math.hypot(dx, dy)), tails, tails + dy * side + dx))
    lengths, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_matrix((lengths, (tails, heads)), shape=(free.size, free.size))
    starts, places = (np.array(points, dtype=int) @ (1, side) for points in (layout.starts, places))
    return dijkstra(graph, directed=False, indices=starts)[:, places]


def unfairness(layout):
    """The most that a seat's walk differs from the seats' mean for that walk, as a share of it."""
    seats, groups = len(layout.starts), clusters(layout)
    centre = (layout.width // 2, layout.height // 2)
    lengths = walks(layout, [centre, *layout.starts, *np.concatenate(groups)])
    to_starts = [np.roll(row, -seat)[1:] for seat, row in enumerate(lengths[:, 1 : 1 + seats])]
    parts = np.split(lengths[:, 1 + seats :], np.cumsum([len(group) for group in groups])[:-1], axis=1)
    to_clusters = np.sort([part.mean(axis=1) for part in parts], axis=0).T
    table = np.hstack([lengths[:, :1], to_starts, to_clusters])
    return np.abs(table / table.mean(axis=0) - 1).max()


def symmetries(layout):
    """For each seat, how to carry a point and a grid from the first seat to that one."""
    seats, middle = len(layout.starts), np.array((layout.width, layout.height)) / 2
    for seat in range(seats):
        is_mirrored = seats == 8 and seat % 2
        quarters = seat * 4 // seats
        # Eight seats are four pairs, each mirrored in a diagonal.
        matrix = np.linalg.matrix_power([[0, 1], [-1, 0]], quarters)
        matrix = matrix[::-1] if is_mirrored else matrix
        yield (
            lambda points, matrix=matrix: list(map(tuple, (np.reshape(points, (-1, 2)) - middle) @ matrix + middle)),
            lambda grid, flips=is_mirrored, quarters=quarters: np.rot90(grid.T if flips else grid, -quarters),
        )


@each([*filter(is_exact, DESIGNED + GENERATED)])
def test_seats_match_tile_for_tile(source):
    layout = load(source)
    for start, (carry_points, carry_grid) in zip(layout.starts, symmetries(layout), strict=True):
        assert carry_points(layout.starts[0]) == [start]
        assert np.array_equal(carry_grid(layout.tiles), layout.tiles)
        assert np.array_equal(carry_grid(layout.heights), layout.heights)
        for points in layout.fields, *(things(layout, name) for name in (*SIDES, "camp_guard")):
            assert set(carry_points(points)) == set(points)


@each([*filter(is_exact, DESIGNED), (2, 0), (4, 1), (4, 3, 131, 1)])
def test_every_seat_sees_the_same(source):
    layout = load(source)
    spots = np.random.default_rng(0).permutation(np.argwhere(ground(layout)))[:25, ::-1] + 0.5
    seats = {f"p{seat}": carry for seat, carry in enumerate(symmetries(layout))}
    units = [
        {"prefab": "gazer", "player": name, "at": list(map(float, at))}
        for name, (carry, _) in seats.items()
        for at in carry(spots)
    ]
    gazer = {"body": {"radius": 0.01}, "vision": {"range": 11}}
    scene = {
        "map": layout.as_text(),
        "players": {name: {} for name in seats},
        "units": units,
        "prefabs": {"gazer": gazer},
    }
    game = rts.load(scene | {"line_of_sight": True}, 0)
    first = game.view("p0").visible
    assert 0 < first.mean() < 1
    for name, (_, carry_grid) in seats.items():
        assert np.array_equal(game.view(name).visible, carry_grid(first))


@each([source for source in DESIGNED + GENERATED if not is_exact(source)])
def test_other_seats_walk_as_far_as_each_other(source):
    assert unfairness(load(source)) < 0.05


@each(GENERATED)
def test_starts_go_clockwise_at_even_steps(source):
    layout = load(source)
    spokes = (np.array(layout.starts) - layout.width / 2) @ (1, 1j)
    assert len(spokes) == source[0]
    assert np.roll(spokes, -1) / spokes == pytest.approx(np.exp(2j * np.pi / source[0]), abs=0.04)


@each(DESIGNED + GENERATED)
def test_no_open_ground_is_cut_off(source):
    layout = load(source)
    assert ndimage.label(ground(layout, rocks=False))[1] == 1
    assert ndimage.label(ground(layout))[1] == 1


@each(DESIGNED + GENERATED)
def test_wide_ways_join_every_start_and_field(source):
    layout = load(source)
    five_wide = np.hypot(*np.mgrid[-2:3, -2:3]) <= 2.5
    regions, _ = ndimage.label(ndimage.binary_erosion(ground(layout), five_wide))
    [main] = {regions[int(y), int(x)] for x, y in layout.starts}
    assert main
    swept = ndimage.binary_dilation(regions == main, five_wide)
    assert all(swept[footprint(field, 4)].any() for field in every_field(layout))


@each(DESIGNED + GENERATED)
def test_fields_and_objects_stand_apart_on_whole_open_tiles(source):
    layout = load(source)
    assert not (np.array(layout.starts + layout.fields) % 1).any()
    assert layout.open.sum() - ground(layout).sum() == 4 * len(layout.fields) + sum(
        SIDES.get(name, 0) ** 2 for name, _ in layout.objects
    )
    assert all(ground(layout)[int(y), int(x)] for x, y in things(layout, "camp_guard"))


@each(DESIGNED + GENERATED)
def test_a_start_is_above_its_natural_and_has_a_second_way_in_behind_rocks(source):
    layout = load(source)
    naturals = np.concatenate([group for group in clusters(layout) if len(group) == 5]).astype(int)
    for x, y in np.array(layout.starts, int):
        level = layout.heights[y, x]
        assert level >= layout.heights[naturals[:, 1], naturals[:, 0]].max() + 2
        levels, _ = ndimage.label(layout.open & (layout.heights == level))
        edge = ndimage.binary_dilation(levels == levels[y, x])
        below = ndimage.binary_dilation(layout.open & (layout.heights == level - 2))
        ways = []
        for free in ground(layout), ground(layout, rocks=False):
            # A way in has room for a body two tiles wide.
            free = ndimage.binary_opening(free, np.ones((2, 2)))
            ramps, _ = ndimage.label(free & (layout.heights == level - 1))
            ways.append(len((set(ramps[edge]) & set(ramps[below])) - {0}))
        assert ways[1] == ways[0] + 1 >= 2


@each(DESIGNED + GENERATED)
def test_there_are_things_to_contest_and_guards_cannot_see_a_base(source):
    layout = load(source)
    assert things(layout, "watchtower") and things(layout, "rich_field")
    assert cdist(things(layout, "watchtower"), layout.starts).min() > 18
    guards = things(layout, "camp_guard")
    assert guards or isinstance(source, Path)
    if guards:
        assert cdist(guards, every_field(layout)).min() > 8 and cdist(guards, layout.starts).min() > 20


@each(DESIGNED + GENERATED)
def test_a_start_has_room_to_build_and_six_fields_behind_it(source):
    layout = load(source)
    blocked = np.argwhere(~np.pad(layout.open, 1))[:, ::-1] - 0.5
    assert cdist(layout.starts, blocked).min() > 13
    for start in np.array(layout.starts):
        offsets = (layout.fields - start)[cdist([start], layout.fields)[0] < 13]
        assert len(offsets) == 6
        assert all(6.5 <= math.hypot(*offset) <= 8 for offset in offsets)
        assert (offsets @ (start - (layout.width / 2, layout.height / 2)) > 0).all()


@each(DESIGNED + GENERATED)
def test_each_seat_has_a_natural_and_every_cluster_has_room_for_a_base(source):
    layout = load(source)
    groups, seats = clusters(layout), len(layout.starts)
    sizes = list(map(len, groups))
    assert sizes.count(6) == sizes.count(5) == seats and sizes.count(4) >= seats / 2
    middles = [group.mean(axis=0) for group in groups]
    assert np.sort(cdist(middles, middles))[:, 1].min() >= 18
    spots = np.argwhere(ndimage.binary_erosion(ground(layout), np.ones((8, 8))))[:, ::-1]
    for group in groups:
        reach = cdist(spots, group)
        assert ((reach >= 6.5) & (reach <= 8)).all(axis=1).any()


@each(DESIGNED + GENERATED)
def test_each_natural_expansion_is_clearly_one_seats(source):
    layout = load(source)
    naturals = np.concatenate([group for group in clusters(layout) if len(group) == 5])
    lengths = walks(layout, naturals).reshape(len(layout.starts), -1, 5).mean(axis=2)
    assert sorted(lengths.argmin(axis=0)) == list(range(len(layout.starts)))
    nearest, second = np.sort(lengths, axis=0)[:2]
    assert (second > 1.1 * nearest).all()


def test_the_shipped_maps_seat_whom_they_should():
    seats = {path.stem: len(load(path).starts) for path in DESIGNED}
    assert seats.items() >= {"crossing": 2, "highlands": 2, "quadrant": 4}.items()
    assert len(seats) >= 6 and set(seats.values()) == {2, 4, 6, 8}


@pytest.mark.parametrize("ground", [{"file": "quadrant"}, {"generate": {}}])
def test_a_scene_may_use_the_name_of_a_maps_object_for_a_prefab_of_its_own(ground):
    game = rts.load("skirmish", 0, {"map": ground, "prefabs.camp": {"extends": "barracks"}})
    assert game.units.of_type("watchtower") and not game.units.of_type("camp")


@pytest.mark.parametrize(("players", "checksum"), [(2, 2469957559), (5, 3688732688), (8, 2408400697)])
def test_a_seed_gives_the_same_map_everywhere(players, checksum):
    """Saves and replays rely on this. The checksums are recorded, and change only with the design."""
    layout = generate(players, 7)
    assert layout.width == layout.height == DEFAULT_SIZES[players]
    assert zlib.crc32(repr((layout.as_text(), layout.starts, layout.fields, layout.objects)).encode()) == checksum


def test_a_large_map_is_more_than_its_roads():
    assert generate(2, 0, 400).open.mean() > 0.5


def test_seeds_differ():
    seeds = [0, 1, 2, -1, 2**40, np.int64(5)]
    assert len({generate(2, seed).tiles.tobytes() for seed in seeds}) == len(seeds)


def test_more_obstacles_leave_less_ground():
    none, some, most = (generate(4, 0, obstacles=share).open.mean() for share in (0, 0.5, 1))
    assert none > 0.9 > some > most


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"players": 1}, "2 to 8 players"),
        ({"players": 9}, "2 to 8 players"),
        ({"players": 8, "size": 88}, "too small for 8 players"),
        ({"players": 2, "size": 0}, "too small"),
        ({"players": 2, "size": MAX_SIDE + 1}, "too large"),
        ({"players": 2, "obstacles": 30}, "from 0 to 1"),
        ({"players": 2, "obstacles": math.nan}, "from 0 to 1"),
    ],
)
def test_impossible_maps_are_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        generate(seed=0, **arguments)
