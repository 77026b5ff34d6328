"""Crowds: the cases that other games got wrong."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from worlds import match, run_until, walled


def all_idle(*selections):
    return lambda: all(len(units.idle) == len(units) for units in selections)


def deepest_overlap(units):
    return 1 - pdist(units.position).min() / 0.8


def stands_still(game, units, seconds=3):
    before = units.position
    game.run(seconds)
    return np.array_equal(units.position, before)


def test_a_unit_walks_at_its_speed_and_stops_on_the_spot():
    game = match()
    unit = game.spawn("walker", at=(5, 5), player="blue")
    unit.move((17, 14))
    game.run(2)
    assert unit.distance_to((5, 5))[0] == pytest.approx(6, abs=0.02)
    assert run_until(game, all_idle(unit), 4) == pytest.approx(3, abs=0.11)
    assert unit.distance_to((17, 14))[0] < 0.011


@pytest.mark.parametrize("speed", [0.005, 0.1, 3])
def test_snapping_does_not_change_a_units_speed(speed):
    game = match(overrides={"prefabs.walker.navigation.speed": speed})
    unit = game.spawn("walker", at=(2, 5), player="blue")
    unit.move((38, 32))
    game.run(10)
    assert unit.position[0] == pytest.approx((2 + 8 * speed, 5 + 6 * speed), abs=0.002)


@pytest.mark.parametrize("count", [30, 80])
def test_a_crowd_uses_a_two_tile_gap_and_not_the_long_way_round(count):
    game = match(rows=walled(40, 80, (19, 0, 21, 9), (19, 11, 21, 76)))
    crowd = game.spawn("walker", count, at=(8, 10), player="blue")
    crowd.move((32, 10))
    furthest = 0

    def done():
        nonlocal furthest
        furthest = max(furthest, crowd.position[:, 1].max())
        return all_idle(crowd)()

    run_until(game, done, 12 + count / 4)
    assert furthest < 20
    assert crowd.distance_to((32, 10)).max() < 2 + math.sqrt(count) * 0.55


@pytest.mark.parametrize(("width", "count"), [(3, 10), (2, 10), (3, 25), (5, 60)])
@pytest.mark.parametrize("shift", range(3))
def test_two_groups_swap_ends_of_a_corridor(width, count, shift):
    game = match(rows=walled(60, 30, (15, 0, 45, 14), (15, 14 + width, 45, 30)))
    west = game.spawn("walker", count, at=(7, 14 + shift), player="blue")
    east = game.spawn("walker", count, at=(53 - shift / 3, 15), player="blue")
    west.move((53, 15))
    east.move((7, 15))
    run_until(game, all_idle(west, east), 30 + count / 2)
    assert west.distance_to((53, 15)).max() < 7
    assert east.distance_to((7, 15)).max() < 7


@pytest.mark.parametrize("count", [2, 40, 300])
@pytest.mark.parametrize("scattered", [False, True])
@pytest.mark.parametrize("goal", [(40, 40), (59.5, 59.5)])
def test_a_group_sent_to_one_point_settles_and_stays_still(count, scattered, goal):
    game = match(size=(60, 60))
    game.spawn("walker", count, at=(12, 12), player="blue")
    crowd = game.units
    if scattered:
        crowd.move(np.random.default_rng(1).uniform(1, 59, (count, 2)))
        game.run(25)
    crowd.move(goal)
    run_until(game, all_idle(crowd), 45)
    in_corner = goal[0] > 59
    game.run(5)
    assert stands_still(game, crowd)
    assert deepest_overlap(crowd) <= 0.2
    assert crowd.distance_to(goal).max() < 1.5 + math.sqrt(count) * (1.1 if in_corner else 0.65)


@pytest.mark.parametrize("order", ["hold", "stop"])
def test_nobody_squeezes_through_an_enemy_line_that_holds_a_gap(order):
    game = match(rows=walled(70, 50, (40, 0, 42, 23), (40, 27, 42, 50)))
    for y in np.arange(23.4, 27, 0.8):
        game.spawn("walker", at=(41, y), player="red")
    line = game.units
    getattr(line, order)()
    posts = line.position
    crowd = game.spawn("walker", 500, at=(22, 25), player="blue")
    crowd.move((60, 25))
    game.run(40)
    assert crowd.position[:, 0].max() < 41
    assert np.abs(line.position - posts).max() < 0.05
    assert not crowd.idle
    line.kill()
    run_until(game, all_idle(crowd), 80)
    assert crowd.position[:, 0].min() > 42


def test_walled_in_units_go_to_the_nearest_reachable_spot_and_stop():
    game = match(rows=walled(80, 40, (24, 0, 25, 40)))
    crowd = game.spawn("walker", 100, at=(8, 20), player="blue")
    crowd.move((70, 20))
    run_until(game, all_idle(crowd), 15)
    game.run(5)
    assert stands_still(game, crowd)
    assert 23.4 < crowd.position[:, 0].max() < 24
    assert crowd.distance_to((24, 20)).max() < 9


def test_a_walker_pushes_idle_friends_aside_and_does_not_sweep_them_along():
    game = match()
    crowd = game.spawn("walker", 60, at=(20, 20), player="blue")
    before = crowd.position
    unit = game.spawn("walker", at=(5, 20), player="blue")
    unit.move((35, 20))
    assert run_until(game, all_idle(unit), 20) < 12.5
    assert unit.distance_to((35, 20))[0] < 0.1
    assert 0 < np.hypot(*(crowd.position - before).T).max() < 2.5


@pytest.mark.parametrize("player", ["blue", "red"])
def test_a_walker_goes_round_a_line_that_holds(player):
    game = match()
    for y in np.arange(14, 26, 0.8):
        game.spawn("walker", at=(20, y), player=player).hold()
    line = game.units
    posts = line.position
    unit = game.spawn("walker", at=(10, 20), player="blue")
    unit.move((30, 20))
    run_until(game, all_idle(unit), 14)
    assert unit.distance_to((30, 20))[0] < 0.1
    assert np.array_equal(line.position, posts)


def test_a_walker_stops_beside_whatever_stands_on_its_goal():
    game = match()
    game.spawn("dummy", at=(20, 20), player="red")
    unit = game.spawn("walker", at=(10, 20), player="blue")
    unit.move((20, 20))
    run_until(game, all_idle(unit), 6)
    assert 0.7 < unit.distance_to((20, 20))[0] < 1.2


@pytest.mark.parametrize("count", [2, 30, 200])
def test_units_spawned_on_one_spot_beside_a_wall_separate_on_their_own_side(count):
    game = match(rows=walled(40, 40, (20, 0, 21, 40)))
    for _ in range(count):
        game.spawn("walker", at=(19.5, 20), player="blue")
    game.run(4 + count / 12)
    assert deepest_overlap(game.units) <= 0.2
    assert game.units.position[:, 0].max() <= 19.61


@pytest.mark.parametrize(("radius", "least"), [(0.4, 5), (1.5, 12)])
def test_melee_units_wrap_round_their_target(radius, least):
    game = match(f"[prefabs.post]\nbody = {{ radius = {radius} }}\nhealth = {{ max = 1e6 }}")
    post = game.spawn("post", at=(25, 20), player="red")
    pack = game.spawn("sword", 16, at=(10, 20), player="blue")
    pack.attack(post)
    game.run(10)
    hitting = pack[pack.target.exists]
    assert len(hitting) >= least
    assert hitting.position[:, 0].max() > 25 + radius / 2


def test_ranged_units_spread_into_an_arc():
    game = match("[prefabs.post]\nbody = {}\nhealth = { max = 1e6 }")
    post = game.spawn("post", at=(28, 20), player="red")
    squad = game.spawn("rifle", 24, at=(8, 20), player="blue")
    squad.attack(post)
    run_until(game, lambda: squad.target.exists.all(), 18)
    assert squad.distance_to(post).min() > 4


def test_flyers_pass_over_walls_and_walkers_but_keep_apart_from_each_other():
    game = match('[prefabs.bird]\nextends = "walker"\nbody = { flying = true }', rows=walled(40, 40, (15, 0, 25, 40)))
    game.spawn("walker", 20, at=(10, 20), player="red").hold()
    flock = game.spawn("bird", 10, at=(4, 20), player="blue")
    flock.move((20, 20))
    assert run_until(game, all_idle(flock), 7) == pytest.approx(16 / 3, abs=0.3)
    assert deepest_overlap(flock) <= 0.2


def test_a_fast_unit_does_not_jump_a_wall_or_a_line():
    game = match('[prefabs.dart]\nextends = "walker"\nnavigation = { speed = 60 }', rows=walled(40, 6, (30, 0, 31, 6)))
    for y in np.arange(0.4, 6, 0.8):
        game.spawn("dummy", at=(10, y), player="red")
    darts = game.spawn("dart", at=(3, 3), player="blue") | game.spawn("dart", at=(20, 3), player="blue")
    darts.move(np.array([(38, 3), (38, 3)]))
    game.run(5)
    assert darts.position[0, 0] < 10
    assert darts.position[1, 0] < 30


def sized(radius, speed):
    return f'[prefabs.sized]\nextends = "walker"\nbody = {{ radius = {radius} }}\nnavigation = {{ speed = {speed} }}'


@pytest.mark.parametrize(("radius", "gap"), [(0.8, 2), (0.7, 2), (1.0, 2), (0.5, 1), (0.4, 1)])
@pytest.mark.parametrize("speed", [1.5, 4])
@pytest.mark.parametrize("count", [2, 20])
def test_friends_do_not_wedge_in_the_mouth_of_a_gap(radius, gap, speed, count):
    game = match(sized(radius, speed), rows=walled(40, 24, (20, 0, 21, 11), (20, 11 + gap, 21, 24)))
    for index in range(count):
        game.spawn("sized", at=(16 - 2.1 * (index // 4), 11 + gap / 2 + (1, -1, 3, -3)[index % 4]), player="blue")
    game.units.move(np.tile((32, 11 + gap / 2), (count, 1)))
    run_until(game, all_idle(game.units), 20 + 6 * count * radius / speed + count)
    assert game.units.position[:, 0].min() > 21


@pytest.mark.parametrize("player", ["blue", "red"])
@pytest.mark.parametrize(("depth", "count"), [(3, 1), (3, 10), (8, 1)])
def test_walkers_find_their_way_out_of_a_cup_of_units_that_hold(player, depth, count):
    game = match(sized(0.5, 3), size=(60, 60))
    for x, y in [*((30, y) for y in range(24, 36)), *((x, y) for x in range(30 - depth, 30) for y in (24, 35))]:
        game.spawn("sized", at=(x + 0.5, y + 0.5), player=player).hold()
    walkers = game.spawn("walker", count, at=(10, 30), player="blue")
    walkers.move((50, 30))
    run_until(game, all_idle(walkers), 40)
    assert walkers.position[:, 0].min() > 45


@pytest.mark.parametrize(("radius", "speed"), [(0.3, 8), (0.3, 12), (0.15, 30)])
def test_a_fast_crowd_of_small_units_does_not_leak_through_a_line(radius, speed):
    post = '[prefabs.post]\nextends = "walker"\nbody = { radius = 0.5 }\n'
    game = match(post + sized(radius, speed), rows=walled(60, 40, (30, 0, 31, 17), (30, 23, 31, 40)))
    for y in range(17, 23):
        game.spawn("post", at=(30.5, y + 0.5), player="red").hold()
    crowd = game.spawn("sized", 200, at=(14, 20), player="blue")
    crowd.move((50, 20))
    game.run(20)
    assert crowd.position[:, 0].max() < 30.5


@pytest.mark.parametrize(("count", "players", "at"), [(10, ["blue"], (20, 20)), (60, ["blue", "red"], (0.5, 0.5))])
def test_units_that_hold_or_are_enemies_also_separate_from_one_spot(count, players, at):
    game = match()
    for index in range(count):
        game.spawn("walker", at=at, player=players[index % len(players)]).hold()
    game.run(15)
    assert deepest_overlap(game.units) <= 0.151 * len(players)
    before = game.units.position
    game.run(5)
    assert np.abs(game.units.position - before).max() < 0.1


@pytest.mark.parametrize("seed", range(40))
def test_any_crowd_that_fits_a_gap_gets_through_it(seed):
    rng = np.random.default_rng(seed)
    gap, count, speed = int(rng.integers(1, 4)), int(rng.choice([3, 6, 20])), rng.choice([1.5, 2, 3, 5])
    radius = gap / 2 if seed % 4 == 0 else round(rng.uniform(0.27, 0.5) * gap, 2)
    game = match(sized(radius, speed), rows=walled(60, 40, (30, 0, 32, 19), (30, 19 + gap, 32, 40)))
    crowd = game.spawn("sized", count, at=(18, 19 + gap / 2 + 5 * (seed % 2)), player="blue")
    crowd.move(np.tile((48, 19 + gap / 2), (count, 1)))
    run_until(game, all_idle(crowd), 20 + (40 + 6 * count * radius) / speed)
    assert crowd.position[:, 0].min() > 32


POCKET = walled(
    40, 40, (0, 0, 14, 3), (0, 3, 3, 14), (9, 3, 14, 14), (3, 9, 5, 14), (7, 9, 9, 14)
)  # 6 by 6, and a neck


@pytest.mark.parametrize("formation", [None, "box"])
def test_those_who_do_not_fit_in_a_pocket_wait_outside_and_all_rest(formation):
    game = match(rows=POCKET)
    crowd = game.spawn("walker", 130, at=(26, 26), player="blue")
    crowd.move((6, 6), formation=formation)
    run_until(game, all_idle(crowd), 30)
    game.run(12)
    assert stands_still(game, crowd) and deepest_overlap(crowd) <= 0.25
    filled = (crowd.position < 9).all(axis=1).sum() * math.pi * 0.4**2 / 36
    assert 0.65 < filled < 1.0


def test_a_crowd_that_is_sealed_in_too_small_a_room_comes_to_rest():
    game = match(rows=walled(20, 20, (0, 5, 6, 6), (5, 0, 6, 5)))
    crowd = game.spawn("walker", 60, at=(2.5, 2.5), player="blue")
    game.run(30)
    assert stands_still(game, crowd)


@pytest.mark.parametrize(("keeper", "door", "count"), [("blue", 1, 1), ("red", 1, 12), ("red", 2, 30), ("blue", 3, 5)])
@pytest.mark.parametrize(("other", "goal"), [(25, (34, 10)), (15, (24, 4)), (36, (23.5, 10.5))])
def test_walkers_go_by_another_door_when_one_is_held(keeper, door, count, other, goal):
    walls = (20, 0, 21, 10), (20, 10 + door, 21, other), (20, other + 2, 21, 40)
    game = match(rows=walled(40, 40, *walls))
    for y in range(10, 10 + door):
        game.spawn("walker", at=(20.5, y + 0.5), player=keeper).hold()
    crowd = game.spawn("walker", count, at=(12, 9), player="blue")
    crowd.move(goal)
    game.run(6)
    fork = game.fork()
    seconds = run_until(game, all_idle(crowd), 45)
    assert crowd.position[:, 0].min() > 21
    fork.run(seconds)
    assert fork.digest() == game.digest()


@pytest.mark.parametrize(("keeper", "order"), [("blue", "attack"), ("red", "attack"), ("blue", "attack_move")])
@pytest.mark.parametrize("paces", [False, True])
def test_an_attacker_goes_round_a_held_door_to_its_target(keeper, order, paces):
    game = match(rows=walled(40, 40, (20, 0, 21, 10), (20, 11, 21, 16), (20, 18, 21, 40)))
    game.spawn("walker", at=(20.5, 10.5), player=keeper).hold()
    target = game.spawn("walker", at=(25, 10.5), player="red")
    if paces:
        target.patrol((25, 8))
    getattr(game.spawn("sword", at=(15, 10), player="blue"), order)(target)
    run_until(game, lambda: target.health[0] < 100, 20)
