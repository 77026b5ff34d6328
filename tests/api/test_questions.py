"""The questions that bots ask before they cast."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import match

from rts.api.areas import best_circles
from rts.spatial import GridIndex, KDTreeIndex

HALVES = st.integers(-16, 16).map(lambda n: n / 2)  # a lattice, so that points coincide and circles just touch
POINTS = st.lists(st.tuples(HALVES | st.floats(-8, 8), HALVES), max_size=7)
CASTERS = st.lists(st.tuples(st.sampled_from([0, 1, 2.5, 6]), st.sampled_from([0.5, 1, 2.5, 4]), POINTS), max_size=3)


def most_by_exhaustion(reach, radius, points, slack):
    """The largest subset that one circle can hold. By Helly's theorem, discs share a point if every three do."""
    discs = [(0j, reach + slack), *((complex(*point), radius + slack) for point in points)]

    def meet(some):
        spots = [centre for centre, _ in some]
        for (a, r), (b, s) in combinations(some, 2):
            if (d := abs(b - a)) > 1e-9 and abs(cosine := (d * d + r * r - s * s) / (2 * d * r)) <= 1:
                spots += [a + (b - a) / d * r * np.exp(turn * np.arccos(cosine)) for turn in (1j, -1j)]
        return any(all(abs(spot - centre) <= r + slack / 10 for centre, r in some) for spot in spots)

    apart = [set(three) for three in combinations([0, *range(len(discs))], 3) if not meet([discs[i] for i in three])]
    subsets = (some for size in range(len(discs)) for some in combinations(range(1, len(discs)), size))
    return max(len(some) for some in subsets if not any(three <= {0, *some} for three in apart))


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(CASTERS, st.sampled_from([KDTreeIndex, GridIndex]))
def test_the_area_search_equals_an_exhaustive_one(casters, index):
    reach, radius = (np.array([caster[column] for caster in casters], float) for column in (0, 1))
    whose = np.array([number for number, caster in enumerate(casters) for _ in caster[2]], int)
    points = np.array([point for caster in casters for point in caster[2]]).reshape(-1, 2)
    aims, hits = best_circles(index, np.full((len(casters), 2), 20.0), reach, radius, whose, points + 20)
    for number, caster in enumerate(casters):
        assert most_by_exhaustion(*caster, 1e-8) <= hits[number] <= most_by_exhaustion(*caster, 1e-5)
        aim = aims[number] - 20
        assert np.hypot(*aim) <= caster[0] + 1e-5
        assert (np.hypot(*(points[whose == number] - aim).T) <= caster[1] + 1e-5).sum() >= hits[number]


def test_the_area_search_leads_walkers_and_heeds_the_health_ceiling():
    game = match()
    mage = game.spawn("walker", at=(10, 10), player="blue")
    for place in ((14, 4), (15, 4), (14.5, 3)):
        game.spawn("dummy", at=place, player="red")
    walkers = game.spawn("walker", at=(14, 14), player="red") | game.spawn("walker", at=(15, 14), player="red")
    walkers.move(walkers.position + np.array([0, 20]))
    walkers.damage(60)
    game.step()
    assert mage.best_area(9, 1).hits[0] == 3
    led = mage.best_area(9, 1, lead=1, below=50)
    assert led.hits[0] == 2 and led.point[0] == pytest.approx((14.5, 17.15), abs=0.3)
    assert mage.best_area(9, 1, lead=3, below=50).hits[0] == 0


def test_the_weakest_nearby_is_seen_near_and_can_be_hurt():
    game = match()
    mage = game.spawn("walker", at=(10, 10), player="blue")
    for x in (12, 13, 14, 30):
        game.spawn("dummy", at=(x, 10), player="red")
    foes = game.units.owned_by("red")
    foes.damage([10, 50, 60, 90])
    foes[2].add_buff("invulnerable")
    assert mage.weakest_enemy(5).handle[0] == foes.handle[1] and not mage.weakest_enemy(0.5)
    assert foes.weakest_ally(1.5).health.tolist() == [50, 50, 50, 10]


def test_every_recent_attacker_is_remembered_for_as_long_as_is_asked():
    game = match()
    victim = game.spawn("walker", at=(10, 10), player="blue")
    for prefab, y in (("rifle", 9), ("rifle", 11), ("walker", 10)):
        game.spawn(prefab, at=(14, y), player="red")
    foes = game.units.owned_by("red")
    game.step()
    foes.set_stance("passive")
    game.run(seconds=2)
    assert victim.enemies_within(9).has_damaged(3).tolist() == [True, True, False]
    assert [victim.damaged_by(foe, 3)[0] for foe in foes] == [True, True, False]
    assert not victim.damaged_by(foes, 1)[0]


@pytest.mark.parametrize("kind", ["physical", "magical", "pure"])
def test_the_damage_that_would_land_is_what_lands(kind):
    game = match()
    hero, foe = game.spawn("bulwark", at=(10, 10), player="blue"), game.spawn("walker", at=(15, 10), player="red")
    hero.add_buff("mending_shield")
    foreseen = foe.weakest_enemy(9).would_take(200, kind)[0]
    hero.damage(200, kind)
    assert hero.max_health[0] - hero.health[0] == pytest.approx(foreseen) and 0 < foreseen <= 140


@pytest.mark.parametrize("part", [slice(None, None, 2), slice(None, None, -1), slice(-2, 1, -3), slice(9, 2)])
def test_a_slice_with_a_step_answers_as_the_same_positions_do(part):
    game = match()
    game.spawn("rifle", 12, at=(17, 20), player="blue"), game.spawn("rifle", 12, at=(23, 20), player="red")
    game.run(1)
    sliced, picked = game.units[part], game.units[np.arange(len(game.units))[part]]
    for ask in (lambda u: u, lambda u: u.nearest_enemy, lambda u: u.target, lambda u: u.weakest_enemy(5)):
        assert np.array_equal(ask(sliced).handle, ask(picked).handle)
