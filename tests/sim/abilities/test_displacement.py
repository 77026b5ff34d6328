import numpy as np
import pytest
from worlds import match, run_until, walled

MOVES = """
[abilities.rush]
target = "point"
range = 20
effects = [{ dash = 15, along = [{ damage = 10 }], then = [{ area = 1, then = [{ damage = 1 }] }] }]

[abilities.hook]
target = "unit"
range = 20
effects = [{ pull = 20, then = [{ damage = 5 }] }]

[prefabs.giant]
extends = "walker"
body = { radius = 1.2 }
"""


def caster(game, ability):
    unit = game.spawn("walker", at=(10, 10), player="blue")
    unit.add_ability(ability)
    return unit


def test_a_knockback_goes_its_distance_in_its_time_and_the_order_goes_on():
    game = match()
    unit = game.spawn("walker", at=(11, 5), player="blue")
    unit.move((11, 20))
    unit.knock_back((8, 1), distance=4, seconds=0.5)
    game.run(ticks=5)
    assert unit.displaced[0] and unit.position[0] == pytest.approx((12.2, 6.6), abs=0.002)
    game.run(ticks=5)
    assert not unit.displaced[0] and unit.position[0] == pytest.approx((13.4, 8.2), abs=0.002)
    run_until(game, lambda: unit.idle, 5)
    assert unit.distance_to((11, 20))[0] < 0.02


@pytest.mark.parametrize(("distance", "seconds"), [(10, 0), (10, 0.5), (10, 3), (1e9, 0.1)])
def test_a_unit_knocked_toward_a_thin_wall_stops_on_the_near_side_and_can_walk(distance, seconds):
    game = match(rows=walled(30, 20, (12, 2, 13, 20)))
    unit = game.spawn("walker", at=(10, 10), player="blue")
    unit.knock_back((5, 10), distance, seconds)
    run_until(game, lambda: not unit.displaced[0], 3)
    assert 11.5 < unit.position[0, 0] < 11.8 and unit.position[0, 1] == 10
    unit.move((15, 10))
    run_until(game, lambda: unit.idle, 10)
    assert unit.distance_to((15, 10))[0] < 0.02


def test_no_shove_puts_a_body_in_or_beyond_a_wall():
    rows = ["".join("@" if x == y else "." for x in range(24)) for y in range(24)]
    game, random = match(MOVES, rows=rows), np.random.default_rng(1)
    units = game.spawn("walker", 40, at=(16, 6), player="blue") | game.spawn("giant", 2, at=(20, 9), player="blue")
    for _ in range(30):
        units.knock_back(random.uniform(0, 24, (42, 2)), random.uniform(0, 30, 42), random.uniform(0, 0.2, 42))
        game.run(ticks=3)
        x, y = np.floor(units.position).T
        assert ((x > y) & (x < 24) & (y >= 0)).all()


def test_what_cannot_walk_is_not_moved():
    game = match()
    post = game.spawn("dummy", at=(10, 10), player="blue")
    post.knock_back((5, 10), 3)
    game.run(seconds=0.5)
    assert post.position.tolist() == [[10, 10]]


def test_a_dash_lands_once_on_each_unit_in_its_way_and_then_where_it_ends():
    game = match(MOVES)
    unit = caster(game, "rush")
    for place in ((12, 10), (15, 10.7), (15, 12), (21.2, 10)):
        game.spawn("dummy", at=place, player="red")
    unit.cast("rush", (20, 10))
    game.run(seconds=1)
    assert unit.position.tolist() == [[20, 10]]
    assert game.units.owned_by("red").health.tolist() == [90, 90, 100, 99]


def test_a_pull_ends_at_contact():
    game = match(MOVES)
    unit, foe = caster(game, "hook"), game.spawn("walker", at=(17, 10), player="red")
    unit.cast("hook", foe)
    game.run(seconds=0.5)
    assert foe.position[0] == pytest.approx((10.8, 10), abs=0.002) and foe.health[0] == 95


def charger(game):
    hero = game.spawn("outrider", at=(10, 10), player="blue")
    hero.set_stance("passive")
    assert hero.learn("charge")
    return hero


def test_the_charge_stops_on_the_first_enemy_stuns_it_and_knocks_it_back():
    game = match()
    hero = charger(game)
    game.spawn("walker", at=(12, 10), player="blue")
    first, aimed_at = (game.spawn("walker", at=(x, 10), player="red") for x in (14, 17.5))
    hero.cast("charge", aimed_at)
    game.run(seconds=1)
    assert hero.position[0] == pytest.approx((13.1, 10), abs=0.01)
    assert first.position[0] == pytest.approx((15.5, 10), abs=0.01)
    assert (first | aimed_at).stunned.tolist() == [True, False] and (first | aimed_at).health.tolist() == [60, 100]


def test_a_charge_homes_on_a_target_that_runs():
    game = match()
    hero, foe = charger(game), game.spawn("walker", at=(17, 10), player="red")
    foe.move((17, 30))
    hero.cast("charge", foe)
    run_until(game, lambda: foe.stunned[0], 2)
    assert hero.distance_to(foe)[0] == pytest.approx(0.9, abs=0.02) and foe.position[0, 1] > 11.5
