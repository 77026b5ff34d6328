"""What every skirmish map promises, whether generated or shipped in scenes/maps."""

import math
import tomllib
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

from rts.content.generator import DEFAULT_SIZES, SMALLEST_SIZES, generate
from rts.content.tile_map import MAX_SIDE, TileMap, parse_rows

DESIGNED = sorted((Path(__file__).parents[2] / "scenes" / "maps").glob("*.toml"))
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
    data = tomllib.loads(source.read_text(encoding="utf-8"))
    starts, fields = (tuple(map(tuple, data[key])) for key in ("starts", "fields"))
    return TileMap(parse_rows(data["rows"]), starts, fields)


def footprint(point, side):
    x, y = (int(part) - side // 2 for part in point)
    return np.s_[y : y + side, x : x + side]


def ground(layout):
    """The tiles that are still open once the fields stand."""
    free = layout.open.copy()
    for field in layout.fields:
        free[footprint(field, 2)] = False
    return free


def clusters(layout):
    count, labels = connected_components(cdist(layout.fields, layout.fields) < 6)
    return [np.array(layout.fields)[labels == label] for label in range(count)]


def walks(layout, places):
    """(starts, places) lengths over the terrain. Steps go 32 ways, as units walk at any angle."""
    # Places are tile corners, so the graph joins the corners that touch open ground.
    free = ndimage.binary_dilation(np.pad(layout.open, (0, 1)), [[0, 0, 0], [0, 1, 1], [0, 1, 1]])
    ys, xs = np.nonzero(free)
    side, padded, edges = free.shape[1], np.pad(layout.open, 4), []
    for dx, dy in [(x, y) for x in range(-3, 4) for y in range(4) if math.gcd(x, y) == 1 and (y or x > 0)]:
        clear = np.ones(len(xs), dtype=bool)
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


@each(DESIGNED + [source for source in GENERATED if source[0] in (2, 4)])
def test_two_and_four_seats_match_tile_for_tile(source):
    layout = load(source)
    seats = len(layout.starts)

    def turned(points):
        return [(layout.width - x, layout.height - y) if seats == 2 else (layout.width - y, x) for x, y in points]

    assert np.array_equal(np.rot90(layout.tiles, 4 // seats), layout.tiles)
    assert turned(layout.starts) == [*layout.starts[1:], layout.starts[0]]
    assert set(turned(layout.fields)) == set(layout.fields)


@each([source for source in GENERATED if source[0] not in (2, 4)])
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
    assert ndimage.label(layout.open)[1] == 1
    assert ndimage.label(ground(layout))[1] == 1


@each(DESIGNED + GENERATED)
def test_wide_ways_join_every_start_and_field(source):
    layout = load(source)
    five_wide = np.hypot(*np.mgrid[-2:3, -2:3]) <= 2.5
    regions, _ = ndimage.label(ndimage.binary_erosion(ground(layout), five_wide))
    [main] = {regions[int(y), int(x)] for x, y in layout.starts}
    assert main
    swept = ndimage.binary_dilation(regions == main, five_wide)
    assert all(swept[footprint(field, 4)].any() for field in layout.fields)


@each(DESIGNED + GENERATED)
def test_fields_stand_apart_on_whole_open_tiles(source):
    layout = load(source)
    assert not (np.array(layout.starts + layout.fields) % 1).any()
    assert layout.open.sum() - ground(layout).sum() == 4 * len(layout.fields)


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
def test_each_seat_has_two_more_clusters_with_room_for_a_base(source):
    layout = load(source)
    groups, seats = clusters(layout), len(layout.starts)
    assert sorted(map(len, groups)) == [4] * seats + [5] * seats + [6] * seats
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


@pytest.mark.parametrize(("players", "checksum"), [(2, 4039324667), (5, 1786603318), (8, 3906262991)])
def test_a_seed_gives_the_same_map_everywhere(players, checksum):
    """Saves and replays rely on this. The checksums are recorded, and change only with the design."""
    layout = generate(players, 7)
    assert layout.width == layout.height == DEFAULT_SIZES[players]
    assert zlib.crc32(layout.tiles.tobytes() + repr((layout.starts, layout.fields)).encode()) == checksum


def test_a_large_map_is_more_than_its_roads():
    assert generate(2, 0, 400).open.mean() > 0.5


def test_seeds_differ():
    seeds = [0, 1, 2, -1, 2**40, np.int64(5)]
    assert len({generate(2, seed).tiles.tobytes() for seed in seeds}) == len(seeds)


def test_more_obstacles_leave_less_ground():
    none, some, most = (generate(4, 0, obstacles=share).open.mean() for share in (0, 0.5, 1))
    assert none > 0.95 > some > most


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
