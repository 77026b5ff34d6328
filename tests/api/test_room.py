"""A question about more pairs of units than memory holds is refused before it is answered."""

import tracemalloc

import numpy as np
import pytest
from worlds import match

from rts.api import areas, query_limits
from rts.spatial import INDEX_NAMES

PLAYERS = ["blue", "red", "green", "gold"]


def armies(each, index="kdtree"):
    game = match("[players.green]\n[players.gold]", size=(256, 256), top=f'index = "{index}"')
    for number, player in enumerate(PLAYERS):
        game.spawn("walker", each, at=(40 + 58 * number, 128), player=player)
    game.step()
    return game.units


@pytest.fixture(scope="module", params=INDEX_NAMES)
def crowd(request):
    """No one team has too many pairs of allies, 16 million, but together they have."""
    return armies(4000, request.param)


@pytest.mark.parametrize("question", ["enemies_within", "allies_within", "neighbours", "weakest_enemy", "weakest_ally"])
def test_too_many_pairs_are_refused_before_any_is_listed(crowd, question):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="over 40,000,000 pairs of units: use a shorter distance"):
            getattr(crowd, question)(1000)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_an_area_search_among_too_many_pairs_is_refused(crowd):
    with pytest.raises(ValueError, match="pairs of units"):
        crowd[:1].best_area(1000, 1000)


def test_one_far_sighted_unit_does_not_count_for_all(crowd):
    gaps = np.zeros(len(crowd))
    gaps[0] = 1000
    assert crowd.enemies_within(gaps).count()[0] == 12_000


def test_the_limit_is_on_the_pairs_of_all_teams(monkeypatch):
    units, pairs = armies(100), 400 * 300
    monkeypatch.setattr(query_limits, "MOST_PAIRS", pairs)
    assert len(units.enemies_within(1000)) == pairs
    monkeypatch.setattr(query_limits, "MOST_PAIRS", pairs - 1)
    with pytest.raises(ValueError, match="pairs of units"):
        units.enemies_within(1000)


def test_an_area_search_in_parts_gives_the_same_aims(monkeypatch):
    casters = armies(30)[::20]
    whole = casters.best_area(70, 2)
    monkeypatch.setattr(areas, "_COUNTED", 97)
    parted = casters.best_area(70, 2)
    assert whole.hits.min() > 1 and (parted.hits == whole.hits).all() and (parted.point == whole.point).all()


def heap(index):
    """Two armies on six tiles by six: 1,500 of each makes over 2 million pairs for every question."""
    gunner = '[prefabs.gunner]\nextends = "ranger"\nattack = { damage = 0.01, splash = 9, projectile_speed = 200 }'
    game = match(gunner, size=(6, 6), top=f'index = "{index}"')
    for player in ("blue", "red"):
        game.spawn("gunner", 1500, at=(3, 3), player=player)
    return game


def test_a_bounded_question_in_a_heap_gives_each_unit_its_nearest():
    units = heap("kdtree").units
    blue, red = units[:1500], units[1500:]
    foes = blue.enemies_within(9, bounded=True)
    apart = np.sort(np.linalg.norm(blue.position[:, None] - red.position, axis=2), axis=1)
    assert np.sort(foes.distance.reshape(1500, 64), axis=1) == pytest.approx(apart[:, :64])
    assert blue.neighbours(9, bounded=True).is_itself.sum() == 1500
    assert blue[:100].enemies_within(9, bounded=True).count().min() == 1500


def test_the_rules_and_the_stock_brains_play_a_heap_alike_on_every_index(monkeypatch):
    monkeypatch.setattr(query_limits, "MOST_PAIRS", 1_000_000)
    outcomes = []
    for index in INDEX_NAMES:
        game = heap(index)
        game.run(ticks=6)
        outcomes.append((game.units.health.tolist(), game.units.position.tolist()))
    assert 0 < sum(outcomes[0][0]) < 3000 * 55 and all(outcome == outcomes[0] for outcome in outcomes)
