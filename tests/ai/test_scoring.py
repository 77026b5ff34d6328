"""Curves, considerations and influence maps, against arithmetic."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import match

from rts import consider, curves

SHAPES = {
    "linear": (lambda x: curves.linear(x, 10, 2), lambda x: min(max((10 - x) / 8, 0), 1)),
    "power": (lambda x: curves.power(x, 2, 10, 3), lambda x: min(max((x - 2) / 8, 0), 1) ** 3),
    "logistic": (lambda x: curves.logistic(x, 2, 10), lambda x: 1 / (1 + 99 ** ((6 - x) / 4))),
    "bell": (lambda x: curves.bell(x, 2, 10), lambda x: 0.01 ** (((x - 6) / 4) ** 2)),
    "step": (lambda x: curves.step(x, 6), lambda x: float(x >= 6)),
    "points": (lambda x: curves.points(x, [(2, 0), (6, 1), (10, 0)]), lambda x: max(1 - abs(x - 6) / 4, 0)),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_curve_follows_its_formula_for_numbers_arrays_and_infinity(name):
    curve, formula = SHAPES[name]
    xs = [-3, 2, 3.7, 6, 9.5, 10, 14, math.inf]
    expected = pytest.approx([formula(x) for x in xs], abs=2e-6)
    assert [curve(x) for x in xs] == expected and curve(np.array(xs)).tolist() == expected
    assert type(curve(3.0)) is float


def test_six_considerations_are_compensated_for_their_number():
    assert consider(a=0.9) == 0.9
    assert consider(**dict.fromkeys("abcdef", 0.9)) == pytest.approx(0.975**6)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_any_zero_vetoes_and_compensation_stays_between_the_product_and_one(scores):
    named = {f"s{index}": score for index, score in enumerate(scores)}
    assert consider(**named, veto=0.0) == consider(**named, veto=False) == 0
    assert math.prod(scores) - 1e-12 <= consider(**named) == consider(**named, gate=True) <= 1 + 1e-12


def test_considerations_mix_arrays_and_numbers_and_are_clamped():
    assert consider(a=np.array([2.0, -1.0, 1.0]), b=1.0, c=np.array([True, True, False])).tolist() == [1, 0, 0]


def test_a_selection_or_an_answer_is_a_truth_value():
    game = match()
    me, _ = game.view("blue"), game.spawn("rifle", at=(21, 21), player="blue")
    assert consider(army=me.units, mood=0.5) == 0.5
    assert consider(seen=me.enemies, mood=0.5) == consider(credits=me.can_afford("worker"), mood=0.5) == 0


def test_influence_is_damage_a_second_in_range_and_fades_over_six_tiles():
    game = match()
    game.spawn("rifle", at=(21, 21), player="red"), game.spawn("rifle", at=(21.8, 21), player="red")
    threat, line = game.view("blue").influence("threat"), [(x, 21) for x in (21, 27, 29, 31, 33)]
    assert threat.at(line) == pytest.approx([40, 40, 40 * 2 / 3, 40 / 3, 0], rel=0.02)
    assert np.array_equal(threat.grid, game.view("red").influence("strength").grid)
    assert game.view("red").influence("threat").peak is None


def test_influence_knows_only_what_is_seen_or_remembered():
    game = match(fog=True)
    scout, me = game.spawn("walker", at=(5, 5), player="blue"), game.view("blue")
    game.spawn("turret", at=(31, 31), player="red"), game.spawn("tank", at=(31, 25), player="red")
    assert not me.influence("threat").grid.any()
    spy = game.spawn("walker", at=(27, 28), player="blue")
    assert spy.influence("threat")[0] > 13 / 0.6 and scout.influence("threat")[0] == 0
    spy.kill(), game.run(0.5)
    assert me.influence("threat").at((31, 31)) == pytest.approx(13 / 0.6, rel=0.01)
    assert (me.influence("value").peak, me.influence("value").at((31, 31))) == ((31, 31), 150)
