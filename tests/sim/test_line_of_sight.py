"""Sight and fire among rock, trees and heights, against a reference that tries every tile on every line."""

from fractions import Fraction

import numpy as np
import pytest
from worlds import match, run_until, walled

from rts.sim.combat.kernels import weapon_range

ON = {"fog": True, "top": "line_of_sight = true"}
PREFABS = """
[prefabs.bird]
extends = "rifle"
body = { flying = true }
[prefabs.mortar]
extends = "rifle"
attack = { lobs = true }
[prefabs.cannon]
extends = "rifle"
attack = { range = 100 }
"""
WALL = walled(30, 20, (14, 6, 15, 14))
PLATEAU = ["0" * 15 + "2" * 15] * 8 + ["0" * 13 + "11" + "2" * 15] * 4 + ["0" * 15 + "2" * 15] * 8


def random_ground(random, width, height):
    tiles = random.choice(list(".@TW"), (height, width), p=(0.88, 0.05, 0.04, 0.03))
    heights = np.kron(
        random.choice(4, (height // 4 + 1, width // 4 + 1), p=(0.4, 0.4, 0.15, 0.05)), np.ones((4, 4), int)
    )
    return tiles, heights[:height, :width]


def match_on(tiles, heights, extra=PREFABS):
    rows, digits = (["".join(map(str, row)) for row in grid] for grid in (tiles, heights))
    return match(extra, rows=rows, heights=digits, **ON)


def touches(start, end, tile):
    """Whether the segment between two tiles' centres meets a third's closed square: clip it to the square."""
    enter, leave = Fraction(0), Fraction(1)
    for a, b, middle in zip(start, end, tile, strict=True):
        if a != b:
            sides = [Fraction(2 * (middle - a) + side, 2 * (b - a)) for side in (-1, 1)]
            enter, leave = max(enter, min(sides)), min(leave, max(sides))
        elif a != middle:
            return False
    return enter <= leave


def is_clear(tiles, heights, start, end, level):
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, end, strict=True))
    return not any(
        (tiles[y, x] in "@T" or heights[y, x] > level) and touches(start, end, (x, y))
        for y in range(top, bottom + 1)
        for x in range(left, right + 1)
    )


def tiles_under(point):
    x, y = point
    return {(int(x + dx), int(y + dy)) for dx in (-1e-6, 1e-6) for dy in (-1e-6, 1e-6)}


def reference_sight(tiles, heights, eye, radius):
    seen = np.zeros(tiles.shape, bool)
    for y, x in np.ndindex(tiles.shape):
        if np.hypot(*(np.clip(eye, (x, y), (x + 1, y + 1)) - eye)) < radius:
            seen[y, x] = any(is_clear(tiles, heights, at, (x, y), heights[at[::-1]]) for at in tiles_under(eye))
    return seen


def places(random, game, count):
    """Points on open ground, some of which lie exactly between tiles."""
    is_open = game.view("blue").terrain
    points = random.uniform(1, np.subtract(game.map_size, 1), (count * 8, 2))
    points = np.round(np.where(random.random(points.shape) < 0.3, np.round(points), points) * 64) / 64
    corners = (points[:, None] + [(-0.4, -0.4), (-0.4, 0.4), (0.4, -0.4), (0.4, 0.4)]).astype(int)
    return points[is_open[corners[..., 1], corners[..., 0]].all(axis=1)][:count]


@pytest.mark.parametrize(("seed", "size", "radius"), [(0, (24, 24), 9), (1, (24, 24), 5.3), (2, (80, 7), 70)])
def test_sight_matches_the_reference(seed, size, radius):
    random = np.random.default_rng(seed)
    tiles, heights = random_ground(random, *size)
    game = match_on(tiles, heights, f"[prefabs.eye]\nextends = 'dummy'\nvision = {{ range = {radius} }}")
    for point in places(random, game, 10):
        eye = game.spawn("eye", at=point, player="blue")
        assert (game.view("blue").visible == reference_sight(tiles, heights, eye.position[0], radius)).all()
        eye.give_to("red")


def test_lines_of_fire_match_the_reference():
    random = np.random.default_rng(3)
    tiles, heights = random_ground(random, 16, 16)
    game = match_on(tiles, heights)
    points = [game.spawn("cannon", at=point, player="blue").position[0] for point in places(random, game, 25)]
    shooters, targets = np.indices((len(points), len(points))).reshape(2, -1)
    found = np.empty(len(shooters), bool)
    weapon_range.find_in_range(game.world.columns, shooters, targets, np.ones(len(found)), game.world.obstacles, found)
    expected = [
        any(
            is_clear(tiles, heights, start, end, max(heights[start[::-1]], heights[end[::-1]]))
            for start in tiles_under(points[i])
            for end in tiles_under(points[j])
        )
        for i, j in zip(shooters, targets, strict=True)
    ]
    assert found.tolist() == expected and 0.1 < found.mean() < 0.9


def test_a_mirrored_or_turned_map_gives_mirrored_or_turned_sight():
    random = np.random.default_rng(4)
    tiles, heights = random_ground(random, 40, 40)
    game = match_on(tiles, heights)
    points = np.array([game.spawn("walker", at=at, player="blue").position[0] for at in places(random, game, 12)])
    seen = game.view("blue").visible
    for turn, move in [
        (np.fliplr, lambda x, y: (40 - x, y)),
        (np.flipud, lambda x, y: (x, 40 - y)),
        (np.transpose, lambda x, y: (y, x)),
        (np.rot90, lambda x, y: (y, 40 - x)),
    ]:
        twin = match_on(turn(tiles), turn(heights))
        for point in points:
            twin.spawn("walker", at=move(*point), player="red")
        assert (twin.view("red").visible == turn(seen)).all()


@pytest.mark.parametrize(("top", "is_blocked"), [("", False), ("line_of_sight = true", True)])
def test_a_wall_blocks_sight_and_fire_only_if_the_scene_asks(top, is_blocked):
    game = match(rows=WALL, fog=True, top=top)
    game.spawn("rifle", at=(13.6, 10), player="blue").hold()
    victim = game.spawn("dummy", at=(15.4, 10), player="red")
    game.run(1)
    assert (not game.view("blue").enemies) == (victim.health[0] == 100) == is_blocked


def test_with_a_spotter_only_artillery_fires_over_a_wall():
    game = match(PREFABS, rows=WALL, **ON)
    rifle, mortar = (game.spawn(name, at=(12, y), player="blue") for name, y in (("rifle", 9), ("mortar", 11)))
    (rifle | mortar).hold()
    victim = game.spawn("dummy", at=(16, 10), player="red")
    game.run(1)
    assert victim.health[0] == 100
    game.spawn("walker", at=(20, 10), player="blue")
    game.run(1)
    assert victim.health[0] < 100 and mortar.target and not rifle.target


def test_a_flyer_sees_and_is_seen_and_shot_over_a_wall():
    game = match(PREFABS, rows=WALL, **ON)
    pair = game.spawn("rifle", at=(12, 10), player="blue") | game.spawn("bird", at=(16, 10), player="red")
    pair.hold()
    game.run(1)
    assert pair.health[0] == pair.health[1] < 100


@pytest.mark.parametrize("order", ["attack", "attack_move"])
def test_a_unit_walks_round_a_wall_for_a_line_of_fire(order):
    game = match(rows=WALL, top="line_of_sight = true")
    rifle, victim = game.spawn("rifle", at=(12, 10), player="blue"), game.spawn("dummy", at=(16, 10), player="red")
    rifle.attack(victim) if order == "attack" else rifle.attack_move((2, 10))
    run_until(game, lambda: not victim, 12)
    assert abs(rifle.position[0, 1] - 10) > 3


def test_a_target_that_can_be_hit_comes_before_a_nearer_and_armed_one_that_cannot():
    game = match(rows=WALL, top="line_of_sight = true")
    rifle = game.spawn("rifle", at=(13, 10), player="blue")
    rifle.set_stance("aggressive")
    game.spawn("rifle", at=(16, 10), player="red").hold()
    victim = game.spawn("dummy", at=(8, 10), player="red")
    run_until(game, lambda: not victim, 5.2)
    assert rifle.position[0].tolist() == [13, 10]


def test_an_army_marches_past_an_enemy_that_is_walled_in():
    game = match(rows=walled(40, 20, (14, 4, 19, 5), (14, 8, 19, 9), (14, 4, 15, 9), (18, 4, 19, 9)), top=ON["top"])
    rifle = game.spawn("rifle", at=(4, 11), player="blue")
    game.spawn("dummy", at=(16.5, 6.5), player="red")
    rifle.attack_move((36, 11))
    run_until(game, lambda: rifle.position[0, 0] > 35, 16)


def test_high_ground_is_unseen_from_below_but_a_shot_shows_the_shooter_briefly():
    game = match(size=(30, 20), heights=PLATEAU, **ON)
    below, above = game.spawn("rifle", at=(13, 3), player="blue"), game.spawn("rifle", at=(17, 3), player="red")
    (below | above).set_stance("passive")
    game.run(1)
    assert game.view("red").enemies and not game.view("blue").enemies
    assert not game.view("blue").visible[:, 15:].any()
    (below | above).set_stance("hold")
    run_until(game, lambda: above.health[0] < 100, 1)
    assert above.health[0] == 100 - 10 * 0.5
    (below | above).set_stance("passive")
    assert run_until(game, lambda: not game.view("blue").enemies, 2) >= 1


@pytest.mark.parametrize(("gap", "is_hit"), [(6.9, True), (7.1, False)])
def test_a_rifle_reaches_two_tiles_further_downhill(gap, is_hit):
    game = match(size=(30, 20), heights=PLATEAU, **ON)
    above = game.spawn("rifle", at=(17, 3), player="red")
    below = game.spawn("rifle", at=(17 - 0.8 - gap, 3), player="blue")
    (above | below).hold()
    game.run(1)
    assert (below.health[0] < 100) == is_hit and above.health[0] == 100
