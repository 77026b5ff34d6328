import random

import pytest

from rts.modes.lanes.draft import assign, draft

LANES = {"mid": ["mid"], "bottom": ["carry", "support"], "top": ["tank", "carry"]}
POOL = {"a": ["mid"], "b": ["carry"], "c": ["carry", "mid"], "d": ["support"], "e": ["tank"], "f": ["mid"], "g": []}
SEATS = list("12345")


def test_no_hero_is_drafted_twice_whoever_has_chosen_and_no_role_is_left_out():
    for seed in range(200):
        rng = random.Random(seed)
        chosen = dict.fromkeys(SEATS) | dict(zip(rng.sample(SEATS, seed % 6), rng.sample(list(POOL), 5), strict=False))
        heroes = draft([chosen], POOL, LANES, rng.choice)
        assert len(set(heroes.values())) == 5 and all(hero in (None, heroes[seat]) for seat, hero in chosen.items())
        assert seed % 6 or {role for hero in heroes.values() for role in POOL[hero]} == {
            "mid",
            "carry",
            "support",
            "tank",
        }


@pytest.mark.parametrize("size", [5, 7, 10, 12])
def test_teams_share_a_hero_only_when_the_pool_has_run_out(size):
    pool = {f"hero{number}": ["carry"] for number in range(size)}
    for seed in range(20):
        teams = [dict.fromkeys("12345"), dict.fromkeys("abcde") | {"e": "hero0"}]
        heroes = draft(teams, pool, LANES, random.Random(seed).choice)
        assert [len({heroes[seat] for seat in team}) for team in teams] == [5, 5]
        assert len(set(heroes.values())) == min(size, 10) and heroes["e"] == "hero0"


def test_a_pool_that_is_too_small_says_so():
    with pytest.raises(ValueError, match="the pool of 2 heroes has none left for 3"):
        draft([dict.fromkeys(SEATS)], {"a": [], "b": []}, LANES, min)


def test_lanes_go_by_role_and_are_fitted_round_those_that_are_chosen():
    roles = dict(zip(SEATS, (POOL[hero] for hero in "bcdea"), strict=True))
    assert list(assign(dict.fromkeys(SEATS), roles, LANES).values()) == ["bottom", "top", "bottom", "top", "mid"]
    lanes = assign(dict.fromkeys(SEATS) | {"5": "top"}, roles, LANES)
    assert lanes["5"] == "top" and sorted(lanes.values()) == ["bottom", "bottom", "mid", "top", "top"]
    assert set(assign(dict.fromkeys(SEATS, "mid"), roles, LANES).values()) == {"mid"}
