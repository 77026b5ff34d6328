"""Where a building may stand in a maze, and how creeps go through it."""

import heapq
import math
import random
from itertools import product

import numpy as np
import pytest
from modes.tower_defence.mazes import column, maze, put_walls, wave
from worlds import run_until

import rts
from rts.modes.tower_defence import mazing
from rts.sim.economy import building_placement

WIDTH, HEIGHT = 12, 9


def standing_places(is_open, width):
    """The top left tiles at which a square body fits."""
    tiles = product(range(WIDTH), range(HEIGHT))
    return {(x, y) for x, y in tiles if all((x + dx, y + dy) in is_open for dx, dy in product(range(width), repeat=2))}


def over(tile, width):
    return {(tile[0] - dx, tile[1] - dy) for dx, dy in product(range(width), repeat=2)}


def shortest(is_open, width, starts, goal):
    """Dijkstra's search, with eight moves and no cut corners. It returns the distance to each place over the goal."""
    places, done = standing_places(is_open, width), {}
    queue = sorted((0.0, place) for place in starts & places)
    while queue:
        distance, (x, y) = heapq.heappop(queue)
        if (x, y) not in done:
            done[x, y] = distance
            for dx, dy in product((-1, 0, 1), repeat=2):
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= places:
                    heapq.heappush(queue, (distance + math.hypot(dx, dy), (x + dx, y + dy)))
    return {place: done[place] for place in over(goal, width) if place in done}


def can_walk(is_open, width, starts, stops):
    for stop in stops:
        starts = set(shortest(is_open, width, starts, stop))
    return bool(starts)


@pytest.mark.parametrize("seed", range(4))
def test_a_placement_is_legal_exactly_when_every_wave_and_creep_keeps_a_way(seed):
    rng = random.Random(seed)
    origin, goal = (1, rng.randrange(HEIGHT)), (10, rng.randrange(HEIGHT))
    stops = [(rng.randrange(4, 8), rng.randrange(HEIGHT))] * (seed // 2) + [goal]
    widths = [1, 2] if seed % 2 else [1]
    route = f"from = {list(origin)}\nto = {list(goal)}\nvia = {[list(stop) for stop in stops[:-1]]}"
    groups = '{ prefab = "creep" }, { prefab = "bat" }' + ', { prefab = "ogre", first = 3 }' * (seed % 2)
    game = maze(wave(groups, route=route, more="repeat = 3"), size=(WIDTH, HEIGHT))
    stray = rng.randrange(3, 9), rng.randrange(HEIGHT)
    game.spawn("creep", at=np.add(stray, 0.5), player="red").move(np.add(goal, 0.5))
    is_open, me, verdicts = set(product(range(WIDTH), range(HEIGHT))), game.view("blue"), set()
    for _ in range(130):
        name, side = rng.choice([("wall", 1), ("wall", 1), ("block", 2)])
        x, y = rng.randrange(WIDTH + 1 - side), rng.randrange(HEIGHT + 1 - side)
        tiles = set(product(range(x, x + side), range(y, y + side)))
        if stray in tiles or not tiles <= is_open:
            continue
        left = is_open - tiles
        expected = can_walk(left, 1, {stray}, [goal]) and all(can_walk(left, w, over(origin, w), stops) for w in widths)
        centre = (x + side / 2, y + side / 2)
        length = min(shortest(left, widths[-1], over(origin, widths[-1]), goal).values(), default=math.inf)
        assert me.path_lengths_with(name, [centre], origin, goal, width=widths[-1])[0] == pytest.approx(length, 1e-4)
        assert bool(me.build(name, at=centre, queue=True)) == expected
        verdicts.add(expected)
        if expected:
            is_open = left
            assert me.path_length(origin, goal, buildings=True, width=widths[-1]) == pytest.approx(length, 1e-4)
    assert verdicts == {True, False}


def test_dead_corners_are_legal_and_refusals_say_why():
    game = maze(wave('{ prefab = "creep" }, { prefab = "ogre" }'))
    me = game.view("blue")
    put_walls(game, [(1, 0), *column(10, gaps=(4, 5))])
    assert me.can_place("wall", (0.5, 1.5))
    assert me.can_place("wall", (10.5, 4.5)).reason == "It would leave no way for creeps that are 2 tiles wide"
    assert me.can_place("block", (12, 5)).reason == "It would block the way"
    assert me.can_place("wall", (18.5, 4.5)).reason == "It would block the way"


def test_flyers_and_waves_that_have_passed_need_no_way():
    game = maze(wave(start=0), wave('{ prefab = "bat" }'), top="mazing = true\nlives = 9")
    put_walls(game, column(10, gaps=[4]))
    me = game.view("blue")
    game.step()
    assert me.can_place("wall", (10.5, 4.5)).reason == "It would shut a creep in"
    run_until(game, lambda: game.waves.units().position[0, 0] > 12, 5)
    assert me.can_place("wall", (10.5, 4.5))


def test_two_teams_cannot_close_the_way_together_or_learn_of_hidden_creeps():
    builder = '[players.green]\ncommander = "human"\ncredits = 9\n'
    builder += '[[units]]\nprefab = "builder"\nplayer = "green"\nat = [8, 7]\n'
    game = maze(builder, wave(), fog=True)
    put_walls(game, column(10, gaps=(1, 7)))
    assert game.view("blue").build("wall", at=(10.5, 1.5)) and game.view("green").build("wall", at=(10.5, 7.5))
    game.run(3)
    assert len(game.units.having("building")) == 8
    assert game.path_length((1, 4), (18, 4), buildings=True) < math.inf

    put_walls(game, [(17, 0), (17, 1), (18, 2)], "red")
    game.spawn("creep", at=(19.5, 0.5), player="red").move((18.5, 8.5))
    assert not game.view("blue").enemies.having("attack")
    assert game.view("blue").can_place("wall", (19.5, 2.5))
    truth = building_placement.true_grid(game.world, 0)
    assert mazing.can_place(game.world, truth, np.array((19.5, 2.5)), 0.5).reason == "It would shut a creep in"


@pytest.mark.parametrize("fog", [False, True])
def test_creeps_turn_at_once_and_leave_the_maze_alone(fog, tmp_path):
    groups = '{ prefab = "creep", count = 12 }, { prefab = "ogre" }, { prefab = "bat" }'
    game = maze(wave(groups, start=0), top="mazing = true\nlives = 50", fog=fog)
    put_walls(game, column(7, gaps=(7, 8)))
    game.run(0.5)
    put_walls(game, column(13, gaps=(0, 1)))
    game.save(tmp_path / "maze.save")
    copy = rts.load(tmp_path / "maze.save")
    run_until(game, lambda: not game.waves.left, 20)
    assert game.lives == 50 - 12 - 3 - 1
    assert (game.units.having("building").health == 50).all()
    copy.run(game.time - copy.time)
    assert copy.digest() == game.digest()


def test_creeps_pass_a_defender_in_a_gap_and_hold_their_fire_at_a_waypoint():
    route = "from = [1, 4]\nvia = [[9.5, 1.5]]\nto = [18, 4]"
    game = maze(wave('{ prefab = "creep", count = 5 }', 0, route), top="mazing = true\nlives = 6")
    put_walls(game, column(10, gaps=[4]))
    game.spawn("walker", at=(10.5, 4.5), player="blue").hold()
    run_until(game, lambda: game.lives == 1, 12)
    assert (game.view("blue").units.having("health").health_fraction == 1).all()


def test_with_no_lives_creeps_attack_the_keep_when_they_get_there():
    keep = '[[units]]\nprefab = "block"\nplayer = "blue"\ntag = "keep"\nat = [18, 4]\n'
    game = maze(keep, wave(start=0, route='from = [1, 4]\nto = "keep"'))
    put_walls(game, column(10, gaps=[0]))
    run_until(game, lambda: not game.units.tagged("keep"), 12)
    assert game.units.having("building").health.tolist() == [50] * 8


def test_a_keep_and_a_spawner_need_only_one_open_side():
    ends = "".join(
        f'[[units]]\nprefab = "block"\nplayer = "{player}"\ntag = "{tag}"\nat = {at}\n'
        for player, tag, at in (("red", "den", [2, 1]), ("blue", "keep", [19, 1]))
    )
    game = maze(ends, wave(start=1, route='from = "den"\nto = "keep"'), top="mazing = true\nlives = 5")
    put_walls(game, [(17, 0), (17, 1), (18, 2), (3, 0), (3, 1), (2, 2)])
    assert game.view("blue").can_place("wall", (19.5, 2.5)).reason == "It would block the way"
    assert game.path_length((2, 1), (19, 1), buildings=True) > game.path_length((2, 1), (19, 1)) == 17
    run_until(game, lambda: game.lives == 4, 10)


def test_creeps_break_through_a_wall_that_the_scenario_has_closed():
    game = maze(wave(start=0), top="mazing = true\nlives = 5")
    put_walls(game, column(10))
    assert game.view("blue").can_place("wall", (5.5, 1.5))
    run_until(game, lambda: game.lives == 4, 20)
    assert len(game.units.having("building")) >= 7


def test_flyers_are_drawn_straight_from_stop_to_stop_and_keep_no_way_open():
    game = maze(wave('{ prefab = "bat" }', more="via = [[9.5, 1.5]]"))
    plan = building_placement.known_grid(game.world, 0)
    (corners,) = mazing.drawn_flights(game.world, 0)
    assert corners.tolist() == [[1.5, 4.5], [9.5, 1.5], [18.5, 4.5]]
    assert not mazing.drawn_routes(game.world, plan, plan.is_open)
    assert not mazing.drawn_flights(maze(wave()).world, 0)


def test_the_drawn_route_is_the_shortest_way():
    game = maze(wave())
    put_walls(game, column(10, gaps=[0]))
    plan = building_placement.known_grid(game.world, 0)
    (corners,) = mazing.drawn_routes(game.world, plan, plan.is_open)
    assert corners[[0, -1]].tolist() == [[1.5, 4.5], [18.5, 4.5]]
    assert np.hypot(*np.diff(corners, axis=0).T).sum() == pytest.approx(9 + 8 * math.sqrt(2))
    steps = game.path((1, 4), (18, 4), buildings=True)
    assert len(steps) == 18 and [10.5, 0.5] in steps.tolist()


def test_a_player_s_paths_go_only_round_what_its_team_knows():
    game = maze(fog=True)
    put_walls(game, column(15), "red")
    assert game.path_length((1, 4), (18, 4), buildings=True) == math.inf
    assert not len(game.path((1, 4), (18, 4), buildings=True))
    assert game.view("blue").path_length((1, 4), (18, 4), buildings=True) == 17
    assert game.path_length((1, 4), (-5, 4), buildings=True) == math.inf


def test_the_stock_bot_stands_in_for_a_mazes_defender():
    def stand_in(game):
        (seat,) = (seat for seat in game.world.scene.players if seat.is_human)
        return [part.name for part in seat.commander.parts]

    assert "wall" in stand_in(maze(wave()))
    assert "wall" not in stand_in(maze()) + stand_in(maze(wave(), top=""))
