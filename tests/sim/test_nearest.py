"""Whatever a unit has to walk to is chosen by the length of the walk."""

import numpy as np
import pytest
from economies import economy
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from worlds import match, run_until, walled

from rts.sim.movement import nearest

WALL = (20, 0, 21, 36)  # on a map 40 high, the way round it is at the bottom


def walks_from(is_open, sources):
    """The reference: each tile's distance from the nearest source, by eight moves that cut no corner."""
    height, width = is_open.shape
    edges = [
        (y * width + x, (y + dy) * width + x + dx, np.hypot(dx, dy))
        for y, x in np.argwhere(is_open)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1))
        if 0 <= x + dx < width and y + dy < height and is_open[[y + dy, y, y + dy], [x + dx, x + dx, x]].all()
    ]
    starts, ends, lengths = zip(*edges, strict=True)
    graph = coo_array((lengths, (starts, ends)), shape=(is_open.size, is_open.size))
    return dijkstra(graph, False, np.flatnonzero(sources & is_open), min_only=True).reshape(is_open.shape)


def rocky(seed, mirrored=False):
    """A world of scattered rock, the middles of its open tiles, and the middles of a dozen of its rocks."""
    random = np.random.default_rng(seed)
    is_open = random.random((20, 24)) > (0.17 if mirrored else 0.33)
    if mirrored:
        is_open &= is_open[::-1, ::-1]
    world = match(rows=["".join(row) for row in np.where(is_open, ".", "@")]).world
    rocks = random.permutation(np.argwhere(~is_open))[:12]
    return world, np.argwhere(is_open)[:, ::-1] + 0.5, rocks[:, ::-1] + 0.5


@pytest.mark.parametrize("seed", range(4))
def test_the_choice_agrees_with_a_plain_search(seed):
    world, points, centres = rocky(seed)
    is_open, (y, x) = world.terrain.open, np.indices((20, 24)) + 0.5
    rings = [np.maximum(abs(x - at[0]), abs(y - at[1])) == 1 for at in centres]
    expected = np.array([walks_from(is_open, ring)[is_open] for ring in rings])
    chosen, lengths = nearest.for_points(world, points, 0.4, False, centres, np.full(12, 0.5))
    least, found = expected.min(axis=0), chosen >= 0
    assert (found == np.isfinite(least)).all() and np.isinf(lengths[~found]).all()
    assert expected[chosen, np.arange(len(points))][found] == pytest.approx(least[found], abs=1.0)
    assert lengths[found] == pytest.approx(least[found], abs=1.0)


@pytest.mark.parametrize("radius", [0.4, 0.9])
def test_opposite_seats_choose_alike_and_no_kept_search_changes_an_answer(radius):
    world, points, centres = rocky(1, mirrored=True)
    points = points + (0.5 if radius > 0.5 else 0.0)
    points = points[world.terrain.room[tuple((points + 0.5 + (radius < 0.5) / 2).astype(int).T[::-1])] >= 2 * radius]
    points, halves = points[(points != (12, 10)).all(axis=1)], np.full(12, 0.5)
    one_by_one = [nearest.for_points(world, at[None], radius, False, centres, halves)[0][0] for at in points]
    assert nearest.for_points(world, (24, 20) - points, radius, False, (24, 20) - centres, halves)[0].tolist() == (
        one_by_one
    )


def test_a_flyer_takes_the_straight_way_and_a_wide_body_the_wide_way():
    world = match(rows=walled(40, 40, (20, 0, 21, 10), (20, 11, 21, 40))).world
    start, centres, halves = np.array([[17.0, 10.5]]), np.array([[24.0, 10.5], [5.0, 10.5]]), np.zeros(2)
    bodies = ((0.4, False), (0.9, False), (0.9, True))
    assert [nearest.for_points(world, start, *body, centres, halves)[0][0] for body in bodies] == [0, 1, 0]


def depots(game, workers):
    return [game.units[game.units.handle == depot].position[0].tolist() for depot in workers.get("worker", "depot")]


@pytest.mark.parametrize("wall", [WALL, (20, 0, 21, 40)])
def test_loads_go_to_the_drop_off_with_the_shortest_walk(wall):
    game, me = economy(rows=walled(40, 40, wall))
    for at in ((24, 5), (6, 5)):
        game.spawn("hall", at=at, player="blue")
    game.spawn("ore", at=(18, 5))
    worker = game.spawn("peon", at=(16, 5), player="blue")
    worker.gather((18, 5))
    run_until(game, lambda: me.credits == 5, 7)
    assert depots(game, worker) == [[6, 5]]


@pytest.mark.parametrize("seconds", [1, 3, 7, 9])
def test_a_nearer_drop_off_is_taken_up_wherever_the_worker_was_when_it_rose(seconds):
    game, _ = economy()
    game.spawn("hall", at=(4, 5), player="blue")
    game.spawn("ore", at=(24, 5))
    worker = game.spawn("peon", at=(22, 5), player="blue")
    worker.gather((24, 5))
    game.run(seconds)
    game.spawn("hall", at=(24, 12), player="blue")
    fork = game.fork()
    for each in (game, fork):
        each.run(16)
    assert depots(game, worker) == [[24, 12]] and fork.digest() == game.digest()


def test_a_loaded_worker_who_is_shut_out_waits_and_goes_on_when_the_way_opens():
    game, me = economy(rows=walled(40, 12, (12, 0, 14, 4), (12, 6, 14, 12)))
    game.spawn("hall", at=(4, 5), player="blue")
    game.spawn("ore", at=(24, 5))
    worker = game.spawn("peon", at=(22, 5), player="blue")
    worker.gather((24, 5))
    game.run(3)
    gate = game.spawn("farm", at=(13, 5), player="blue")
    game.run(10)
    assert me.credits == 0 and not worker.idle
    gate.kill()
    run_until(game, lambda: me.credits == 10, 25)


@pytest.mark.parametrize("wall", [WALL, (20, 0, 21, 40)])
def test_workers_do_not_spread_to_a_field_across_a_wall(wall):
    game, me = economy(rows=walled(40, 40, wall))
    for at in ((18, 5), (23, 5), (18, 12)):
        game.spawn("ore", at=at)
    game.spawn("peon", 6, at=(12, 8), player="blue").gather((18, 5))
    assert me.workers_at(me.fields).tolist() == [3, 0, 3]


def test_workers_on_two_sides_of_a_wall_each_take_the_fields_on_their_own():
    game, me = economy(rows=walled(40, 40, (20, 0, 21, 40)))
    for at in ((18, 5), (23, 5)):
        game.spawn("ore", at=at)
        game.spawn("peon", 2, at=(at[0], 9), player="blue")
    me.workers.gather((18, 5))
    assert me.workers.destination[:, 0].tolist() == [18, 18, 23, 23]


@pytest.mark.parametrize(("wall", "is_busy"), [(WALL, False), ((20, 0, 21, 40), True)])
def test_the_builder_is_the_worker_with_the_shortest_walk(wall, is_busy):
    game, me = economy(100, rows=walled(40, 40, wall))
    game.spawn("peon", at=(22, 5), player="blue")
    farther = game.spawn("peon", at=(6, 5), player="blue")
    if is_busy:
        farther.move((6, 30))
    assert me.build("farm", at=(17, 5))
    assert farther.order.tolist() == ["build"]


@pytest.mark.parametrize(
    ("walls", "rally", "side"),
    [
        ([(13, 0, 16, 7), (13, 10, 16, 30)], (5, 20), "west"),  # set in a wall, with the smaller ground to the west
        ([(13, 0, 16, 7), (13, 10, 16, 30), (3, 18, 7, 22)], (5, 20), "west"),  # the rally point is on a rock
        ([(13, 0, 16, 7), (13, 10, 16, 30)], (30, 20), "east"),
        ([(13, 0, 16, 7), (13, 10, 18, 26), (16, 6, 20, 7), (19, 7, 20, 26), (18, 25, 19, 26)], (25, 8), "west"),
    ],
)
def test_units_leave_by_the_side_that_leads_to_the_rally_point(walls, rally, side):
    game, me = economy(rows=walled(40, 30, *walls))
    game.spawn("works", at=(14.5, 8.5), player="blue").rally(rally)
    assert me.train("walker")
    run_until(game, lambda: me.units.of_type("walker"), 1)
    assert (me.units.of_type("walker").position[0, 0] < 14.5) == (side == "west")


def test_repairs_and_gathering_go_to_the_nearest_by_the_walk_of_those_given():
    game, me = economy(100, rows=walled(40, 40, WALL))
    for x in (23, 4):
        game.spawn("farm", at=(x, 5), player="blue").damage(50)
        game.spawn("ore", at=(x, 12))
    behind, west = (game.spawn("peon", at=(x, 8), player="blue") for x in (22, 18))
    assert west.gather(me.fields) and west.destination.tolist() == [[4, 12]]
    assert west.repair(me.buildings) and west.destination.tolist() == [[4, 5]]
    beside_wall = game.spawn("farm", at=(19, 20), player="blue")
    far_west = game.spawn("peon", at=(2, 20), player="blue")
    assert (behind | far_west).repair(beside_wall, count=1)
    assert (behind.order[0], far_west.order[0]) == ("idle", "repair")
