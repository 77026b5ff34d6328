"""A small scene for each stock mode."""

import pytest
from worlds import match, run_until

MODES = [f"{name}_mode" for name in ("lane", "farm", "push", "defend", "attack", "roam", "gank", "help", "retreat")]
PREFABS = f"""
[prefabs.knight]
extends = "rifle"
health = {{ max = 400 }}
hero = {{}}

[prefabs.bot]
extends = "knight"
caster = {{}}
brain = {{ behaviours = {MODES}, think_every = 0.25 }}
"""


@pytest.fixture
def game():
    return match(PREFABS, size=(80, 40))


def bot(game, at=20):
    """A blue hero of the lane "mid", whose home is at (4, 20)."""
    hero = game.spawn("bot", at=(4, 20), player="blue", tag="mid")
    hero.knock_back((0, 20), at - 4, 0.05)
    game.step()
    return hero


def put(game, prefab, at, player="red", health=None, tag=None):
    unit = game.spawn(prefab, at=at, player=player, tag=tag)
    unit.set_stance("passive")
    if health:
        unit.damage(unit.health - health)
    return unit


def mode(game, hero):
    with game.inspect(hero) as inspector:
        game.run(ticks=5)
    return inspector.decision.winner


def test_it_goes_to_the_front_of_its_own_lane(game):
    hero, front = bot(game), put(game, "walker", (30, 20), "blue", tag="mid")
    put(game, "walker", (24, 14), "blue", tag="mid")
    put(game, "walker", (50, 30), "blue", tag="top")
    assert mode(game, hero) == "lane_mode"
    run_until(game, lambda: hero.distance_to(front)[0] < 2, 4)


def test_it_farms_the_weakest_of_some_unguarded_creeps(game):
    hero, weakest = bot(game), put(game, "walker", (27, 20), health=20)
    others = put(game, "walker", (26, 18)) | put(game, "walker", (26, 22))
    assert mode(game, hero) == "farm_mode"
    run_until(game, lambda: not weakest, 2)
    assert others.health.min() >= 90


def test_it_pushes_a_tower_only_behind_creeps(game):
    hero, tower = bot(game), put(game, "turret", (30, 20))
    assert mode(game, hero) is None
    put(game, "walker", (26, 24), "blue")
    assert mode(game, hero) == "push_mode"
    run_until(game, lambda: tower.health[0] < 400, 3)


def test_later_on_it_leaves_its_lane_for_the_teams_best_wave(game):
    hero, wave = bot(game), put(game, "walker", (32, 30), "blue", tag="top")
    put(game, "walker", (20, 17), "blue", tag="mid")
    hero.add_experience(3000)
    assert mode(game, hero) == "push_mode"
    run_until(game, lambda: hero.distance_to(wave)[0] < 2, 6)


def test_it_defends_a_building_unless_enough_friends_are_nearer(game):
    hero, depot, raider = bot(game, 26), put(game, "depot", (8, 26), "blue"), put(game, "knight", (8, 30))
    raider.attack(depot)
    game.run(ticks=5)
    assert mode(game, hero) == "defend_mode" and hero.position[0, 0] < 26
    for x in (12, 13):
        put(game, "knight", (x, 24), "blue")
    assert mode(game, hero) != "defend_mode"


def test_it_attacks_a_weaker_hero_and_backs_away_from_three(game):
    hero, foe = bot(game), put(game, "knight", (27, 20), health=150)
    assert mode(game, hero) == "attack_mode"
    run_until(game, lambda: foe.health[0] < 150, 2)
    x = hero.position[0, 0]
    for y in (18, 22):
        put(game, "knight", (27, y))
    assert mode(game, hero) == "retreat_mode" and hero.position[0, 0] < x


def test_from_level_three_it_roams_to_a_hurt_hero(game):
    hero = bot(game)
    put(game, "knight", (45, 20), health=150)
    assert mode(game, hero) is None
    hero.add_experience(230)
    assert mode(game, hero) == "roam_mode" and hero.position[0, 0] > 20


def test_two_gank_together_and_the_first_goes_back_for_the_second(game):
    first, victim = bot(game, 37), put(game, "knight", (50, 20))
    first.add_experience(600)
    assert mode(game, first) != "gank_mode"
    first.teleport((37, 20))
    second = bot(game, 24)
    second.add_experience(600)
    assert mode(game, first) == mode(game, second) == "gank_mode" and first.position[0, 0] < 37
    run_until(game, lambda: victim.damaged_by(first, 2).all() and victim.damaged_by(second, 2).all(), 15)
    assert victim


def test_it_helps_an_ally_that_is_being_hurt(game):
    hero, ally, foe = bot(game), put(game, "knight", (36, 20), "blue", health=200), put(game, "knight", (39, 20))
    foe.attack(ally)
    assert mode(game, hero) == "help_mode"
    run_until(game, lambda: foe.health[0] < 400, 6)


def test_badly_hurt_it_goes_home_and_stays_until_it_is_mended(game):
    hero = bot(game, 12)
    put(game, "walker", (30, 20), "blue", tag="mid")
    hero.damage(300)
    run_until(game, lambda: hero.distance_to((4, 20))[0] < 2, 4)
    hero.heal(200)
    assert mode(game, hero) == "retreat_mode"
    hero.heal(80)
    assert mode(game, hero) == "lane_mode"


def test_what_is_under_the_fog_changes_no_weight():
    weights = []
    for has_foe in (False, True):
        game = match(PREFABS, size=(80, 40), fog=True)
        hero = bot(game)
        hero.add_experience(230)
        put(game, "knight" if has_foe else "dummy", (45, 20), health=50)
        game.run(ticks=10)
        weights.append({name: weight[0] for name, weight in game.weights(hero).items()})
    assert weights[0] == weights[1]
